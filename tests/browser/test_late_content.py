"""Content that arrives after the page has loaded is waited for, with the clock standing still."""

import pytest

from pytest_dcb.design import Design

FILES = {
    "word.js": "export const word = 'needle'",
    "graph.js": "export { word } from './inner.js'",
    "inner.js": "export { word } from './word.js'",
    "awaits.js": "export const word = await (await fetch('word.txt')).text()",
    "sleeps.js": "await new Promise(r => setTimeout(r, 700)); export const word = 'needle'",
    "large.js": "".join(f"export function f{n}() {{ return {n} }}\n" for n in range(20_000)),
    "classic.js": "window.word = 'needle'",
    "word.txt": "needle",
    "word.json": '"needle"',
    "look.css": "p { --word: needle }",
    "dot.svg": "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>",
    "worker.js": "onmessage = async () => postMessage(await (await fetch('word.txt')).text())",
    "module-worker.js": "import { word } from './graph.js'; onmessage = () => postMessage(word)",
}
HELPERS = """const sleep = (ms) => new Promise(r => setTimeout(r, ms));
const add = (tag, props) => new Promise((r) => document.head.append(Object.assign(document.createElement(tag), props, {onload: r, onerror: r})));
const blob = (code) => URL.createObjectURL(new Blob([code], {type: 'text/javascript'}));
const ask = (worker) => new Promise(r => { worker.onmessage = (e) => r(e.data); worker.postMessage(0) });
const hop = (data) => new Promise(r => { const c = new MessageChannel(); c.port1.onmessage = (e) => r(e.data); c.port2.postMessage(data) });
"""
WAITS = {
    "a module graph": "(await import('./graph.js')).word",
    "top-level await": "(await import('./awaits.js')).word",
    "a module from a blob": "(await import(blob('export default `needle`'))).default",
    "a module from a data address": "(await import('data:text/javascript,export default `needle`')).default",
    "a JSON module": "(await import('./word.json', {with: {type: 'json'}})).default",
    "a script": "await add('script', {src: 'classic.js'}) && window.word",
    "a module script": "await add('script', {src: 'graph.js', type: 'module'}) && 'needle'",
    "a style sheet": "await add('link', {rel: 'stylesheet', href: 'look.css'}) && getComputedStyle(t).getPropertyValue('--word')",
    "a preload": "await add('link', {rel: 'modulepreload', href: 'word.js'}) && 'needle'",
    "an image": "await new Promise(r => Object.assign(new Image(), {onload: () => r('needle'), src: 'dot.svg?' + n}))",
    "an image given an attribute": "await new Promise(r => Object.assign(new Image(), {onload: () => r('needle')}).setAttribute('src', 'dot.svg?' + n))",
    "an image in markup": "await new Promise(r => { window.go = r; t.innerHTML = `<img src=dot.svg?${n} onload=go('needle')>` })",
    "a fetch": "await (await fetch('word.json')).json()",
    "a stream": "(await (await fetch('word.txt')).body.pipeThrough(new TextDecoderStream()).getReader().read()).value",
    "an XMLHttpRequest": "await new Promise(r => { const x = new XMLHttpRequest(); x.open('GET', 'word.txt'); x.onload = () => r(x.response); x.send() })",
    "a message channel": "await hop('needle')",
    "a window message": "await new Promise(r => { onmessage = (e) => r(e.data); postMessage('needle', '*') })",
    "a scheduled task": "await scheduler.postTask(() => 'needle', {priority: 'background'})",
    "a worker": "await ask(new Worker('worker.js'))",
    "a module worker": "await ask(new Worker('module-worker.js', {type: 'module'}))",
    "a database": "await new Promise(r => indexedDB.open('d' + n).onsuccess = () => r('needle'))",
    "a canvas as a blob": "await new Promise(r => document.createElement('canvas').toBlob(r, 'image/jpeg')) && 'needle'",
    "an offscreen canvas as a blob": "await new OffscreenCanvas(9, 9).getContext('2d').canvas.convertToBlob() && 'needle'",
    "a dialog's close": "await new Promise(r => { const d = document.body.appendChild(document.createElement('dialog'));"
    "d.addEventListener('close', () => r(d.returnValue)); d.show(); d.close('needle') })",
    "a toggle": "await new Promise(r => Object.assign(document.head.appendChild(document.createElement('details')), {ontoggle: () => r('needle'), open: true}))",
    "going back": "await new Promise(r => { history.replaceState('needle', ''); history.pushState(0, '', '#b'); onpopstate = (e) => r(e.state); history.go(-1) })",
    "a lock": "await navigator.locks.request('a', {mode: 'shared'}, () => 'needle')",
    "a new key": "await crypto.subtle.generateKey({name: 'AES-GCM', length: 128}, true, ['encrypt']) && 'needle'",
    "a view transition": "await document.startViewTransition(() => {}).finished ?? 'needle'",
    "a broadcast": "await new Promise(r => { new BroadcastChannel('c' + n).onmessage = (e) => r(e.data);"
    "const c = new BroadcastChannel('c' + n); c.postMessage('needle'); c.close() })",
    "a cache": "await (await caches.open('c')).match('x') ?? 'needle'",
}


@pytest.fixture(scope="module")
def read(render, tmp_path_factory):
    """The text of a page that runs a script, beside the files."""
    folder = tmp_path_factory.mktemp("app")
    for name, text in FILES.items():
        (folder / name).write_text(text)

    def read(script):
        html = f"<!doctype html><p id=t>Loading</p><script>{HELPERS}(async () => {{ {script} }})()</script>"
        return render(Design(html, path=folder / "index.html")).capture.text

    return read


@pytest.mark.parametrize("wait", WAITS.values(), ids=WAITS)
def test_work_between_timers_takes_no_time_on_the_clock(read, wait):
    script = f"""const start = performance.now(), words = [];
    for (let n = 0; n < 3; n++) {{ words.push({wait}); await sleep(100) }}
    t.textContent = `${{words}} ${{Math.round(performance.now() - start)}}`"""
    assert read(script) == "needle,needle,needle 300"


@pytest.mark.parametrize(
    "script",
    [
        "await sleep(50); t.textContent = await import('./gone.js').catch(() => 'needle')",
        "t.textContent = (await import('./sleeps.js')).word",
        "t.textContent = await ask(new Worker(blob('onmessage = () => setTimeout(postMessage, 4000, `needle`)')))",
        "t.textContent = await scheduler.postTask(() => 'needle', {delay: 4000})",
        "t.textContent = await new Response(new ReadableStream({ async start(c) {"
        "await sleep(99); c.enqueue(new TextEncoder().encode('needle')); c.close() } })).text()",
        "AbortSignal.timeout(4000).onabort = (e) => t.textContent = e.target.reason.name == 'TimeoutError' && 'needle'",
        "t.textContent = ''; navigator.locks.request('a', () => sleep(900).then(() => t.append('nee')));"
        "navigator.locks.request('a', {ifAvailable: true}, (lock) => lock && t.append('!'));"
        "navigator.locks.request('a', () => t.append('dle'))",
        "history.pushState(0, '', '#b'); history.back(); history.back(); await sleep(99); history.back(); t.textContent = 'needle'",
        "for (let n = 0; n < 500; n++) await hop(); t.textContent = 'needle'",
        "for (let n = 0; n < 25; n++) { await import('./word.js?' + n); await hop(); await fetch('word.txt'); await sleep(9) }"
        "t.textContent = 'needle'",
    ],
)
def test_work_that_needs_the_clock_or_many_steps_ends(read, script):
    assert read(script) == "needle"


def test_results_arrive_in_the_order_of_asking(read):
    script = """t.textContent = '';
    for (const name of ['large.js', 'word.js']) import('./' + name).then(() => t.append(`import ${name} `));
    for (const name of ['large.js', 'word.js']) fetch(name).then(r => r.text()).then(() => t.append(`fetch ${name} `))"""
    assert read(script) == "import large.js import word.js fetch large.js fetch word.js"


@pytest.mark.parametrize(
    "step",
    [
        "await hop()",
        "await fetch('word.txt')",
        "await fetch('word.txt'); await sleep(0)",
        "await new Promise(r => Object.assign(new Image(), {onerror: r, src: 'gone.png?' + n}))",
        "await ask(window.w ??= new Worker(blob('onmessage = () => postMessage(1)')))",
    ],
)
def test_an_endless_exchange_is_read_at_the_same_point_and_starves_nothing(read, step):
    script = f"""sleep(3000).then(() => import('./word.js')).then(({{ word }}) => t.before(word));
    for (let n = 0; ; n++) {{ {step}; t.textContent = n }}"""
    first, second = (read(f"/* {run} */ {script}") for run in range(2))
    assert first == second
    word, count = first.split()
    assert word == "needle"
    assert int(count) > 50


def test_a_worker_that_never_rests_does_not_hold_up_the_page(read):
    assert read("new Worker(blob('for (;;);')); await sleep(100); t.textContent = 'needle'") == "needle"
