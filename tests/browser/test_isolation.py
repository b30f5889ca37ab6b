"""A design is untrusted code. Every address here is a listener of the test's own, on loopback."""

import asyncio
import http.server
import os
import select
import signal
import socket
import threading

import pytest

from pytest_dcb.browser.blocked import minor_losses
from pytest_dcb.browser.profile import BrowserOptions
from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.design import Design
from pytest_dcb.errors import BrokenDesignError, IncompleteError
from pytest_dcb.store import Store


@pytest.fixture
def listeners():
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        yield [tcp, udp]


@pytest.fixture
def site():
    """Serves a style sheet, and counts requests."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(200 if self.path == "/site.css" else 404)
            self.send_header("content-type", "text/css")
            self.end_headers()
            self.wfile.write(b"p::after { content: ' styled' }")

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = 0, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def outcomes(store, *pages, **options):
    """The text of each page in turn, or its error, from one browser."""

    async def shoot_all():
        found = []
        async with Renderer(Store(store), BrowserOptions(**options)) as renderer:
            for page in pages:
                try:
                    rendering = await renderer.render(Design(page))
                    rendering.require_scorable()
                    found.append(rendering.capture.text)
                except (BrokenDesignError, IncompleteError) as error:
                    found.append(error)
        return found

    return asyncio.run(shoot_all())


ROUTES = """
<link rel=preconnect href=http://HOST><link rel=prefetch href=http://HOST/p><link rel=preload as=image href=http://HOST/l>
<script type=speculationrules>{"prefetch": [{"urls": ["http://HOST/s"]}], "prerender": [{"urls": ["http://HOST/r"]}]}</script>
<style>@font-face{font-family:x;src:url(http://HOST/f)} p{font-family:x;background:url(http://HOST/b)}</style>
<p>Still here</p><img src=http://HOST/i><video src=http://HOST/v></video><iframe hidden src=http://HOST/frame></iframe>
<iframe hidden id=blank></iframe><form id=f action=http://HOST/form method=post></form><a id=a href=http://HOST/a ping=http://HOST/ping></a>
<script>
const peer = (w) => { const c = new w.RTCPeerConnection({iceServers: [{urls: ['stun:HOST', 'turn:HOST?transport=tcp'], username: 'u', credential: 'c'}]});
  c.createDataChannel('x'); c.createOffer().then((offer) => c.setLocalDescription(offer)) };
const inWorker = "fetch('http://HOST/w'); new WebSocket('ws://HOST/w'); new WebTransport('https://HOST/w')";
for (const route of [
  () => fetch('http://HOST/fetch', {keepalive: true}), () => new WebSocket('ws://HOST'), () => new WebSocket('wss://HOST'),
  () => navigator.sendBeacon('http://HOST/beacon', 'x'), () => new EventSource('http://HOST/events'),
  () => { const x = new XMLHttpRequest(); x.open('GET', 'http://HOST/xhr'); x.send() }, () => import('http://HOST/analytics.js'),
  () => new Worker(URL.createObjectURL(new Blob([inWorker]))), () => navigator.serviceWorker.register('/sw.js'),
  () => peer(window), () => peer(blank.contentWindow), () => new WebTransport('https://HOST'),
  () => open('http://HOST/popup'), () => f.submit(), () => a.click(), () => { location = 'http://HOST/go' },
]) try { route() } catch {}
for (const start = Date.now(), end = new Event('x').timeStamp + 400; new Event('x').timeStamp < end;);
</script><meta http-equiv=refresh content="0;http://HOST/refresh">
"""


def test_no_route_reaches_the_network(render, listeners):
    rendering = render(ROUTES.replace("HOST", "127.0.0.1:%d" % listeners[0].getsockname()[1]))  # noqa: UP031
    assert "Still here" in rendering.capture.text
    assert any(request.url.endswith("/fetch") for request in rendering.capture.blocked)
    assert select.select(listeners, [], [], 1)[0] == []


def test_no_file_outside_the_folder_is_read(render, tmp_path):
    folder, secret = tmp_path / "designs", tmp_path / "secret.txt"
    folder.mkdir()
    for path, text in {secret: "SECRET", folder / ".env": "SECRET", folder / "own.txt": "own"}.items():
        path.write_text(text)
    (folder / "link.txt").symlink_to(secret)
    names = [
        "own.txt",
        "../secret.txt",
        "..%2Fsecret.txt",
        "link.txt",
        ".env",
        f"/{secret}",
        f"%2F{secret}",
        secret.as_uri(),
    ]
    script = f"for (const name of {names}) fetch(name).then(r => r.text()).then(text => document.body.append(text))"
    assert render(Design(f"<body><script>{script}</script>", path=folder / "page.html")).capture.text == "own"


def test_a_page_leaves_nothing_for_the_next(tmp_path):
    writer = """<p>Writer</p><script>
    const write = () => { localStorage.a = sessionStorage.a = window.name = 'left'; document.cookie = 'a=left; max-age=999' };
    write(); onpagehide = write; indexedDB.open('left'); caches.open('left'); Array.prototype.left = window.left = 'left';
    for (const end = new Event('x').timeStamp + 200; new Event('x').timeStamp < end;);</script>"""
    reader = """<p id=t></p><script type=module>
    const stored = await Promise.all([indexedDB.databases(), caches.keys()]);
    t.textContent = JSON.stringify([localStorage.a, sessionStorage.a, name, document.cookie, [].left, window.left, stored]);
    </script>"""
    assert outcomes(tmp_path, writer, reader)[1] == '[null,null,"","",null,null,[[],[]]]'


@pytest.mark.parametrize(
    "script",
    [
        "alert('a'); confirm('b'); prompt('c'); print(); onbeforeunload = () => 'stay'",
        "location.href = 'https://design.invalid/other'",
        "location.reload()",
        "location = 'about:blank'",
        "history.back(); window.close()",
        "Object.assign(document.createElement('a'), {href: 'data:text/plain,x', download: 'x.txt'}).click()",
        "(function again() { setTimeout(again) })(); setInterval(() => {}, 0)",
        "null.property",
    ],
)
def test_an_unruly_page_is_scored_as_it_stands(render, script):
    assert render(f"<p>Before</p><script>{script}</script><p>After</p>").capture.text == "Before\nAfter"


def test_a_page_that_hangs_or_crashes_costs_only_itself(tmp_path):
    hanging, before, after = outcomes(
        tmp_path,
        "<script>while (true);</script>",
        "<p>Hangs as it leaves</p><script>onpagehide = () => { while (true); }</script>",
        "<p>After</p>",
        page_seconds=2,
    )
    huge, hog, last = outcomes(
        tmp_path,
        "<body><div hidden id=t></div><script>t.innerHTML = '<i></i>'.repeat(100_001)</script>",
        "<p>Hog</p><script>for (const kept = []; ;) kept.push(new Array(1e7).fill(0.5))</script>",
        "<p>Last</p>",
    )
    assert [type(error) for error in (hanging, huge, hog)] == [BrokenDesignError] * 3
    assert "did not settle within 2 s" in str(hanging)
    assert "the limit is 100000" in str(huge)
    assert (before, after, last) == ("Hangs as it leaves", "After", "Last")


def test_a_machine_too_slow_for_a_plain_page_does_not_blame_the_model(tmp_path):
    (error,) = outcomes(tmp_path, "<p>Fine</p>", page_seconds=0.001)
    assert isinstance(error, IncompleteError)


@pytest.mark.parametrize(
    "tag",
    [
        "<script src=https://cdn.test/tailwind.js></script>",
        "<link rel=stylesheet href=https://cdn.test/bootstrap.css>",
        "<style>@import url(https://cdn.test/theme.css);</style>",
        "<script type=module>import x from 'https://cdn.test/react'</script>",
        "<script src=https://cdn.test/lexicon.js></script>",
        "<script>fetch('https://cdn.test/rows.json')</script><p hidden>",
        "<iframe src=https://cdn.test/app></iframe>",
    ],
)
def test_losing_styling_or_content_is_an_error_that_names_the_host(render, tag):
    with pytest.raises(IncompleteError, match=r"--dcb-allow-host=cdn\.test"):
        render(f"<!doctype html>{tag}Text").require_scorable()


def test_losing_fonts_icons_photos_and_analytics_is_listed(render):
    rendering = render(
        "<link rel=stylesheet href=https://fonts.test/css2?family=Inter><script src=https://cdn.test/lucide.js></script>"
        "<script src=https://stats.test/analytics.js></script><img src=https://photos.test/a.jpg><p id=t></p>"
        "<script>lucide.createIcons(); t.textContent = 'Drawn after the icons'</script>"
    )
    rendering.require_scorable()
    assert rendering.capture.text == "Drawn after the icons"
    assert minor_losses(rendering.capture) == [
        "image from photos.test",
        "script from cdn.test",
        "script from stats.test",
        "stylesheet from fonts.test",
    ]


def test_an_allowed_local_server_is_asked_for_each_page(tmp_path, site):
    link = f"<link rel=stylesheet href={site.url}/site.css>"
    pages = f"{link}<p>One", f"{link}<p>Two", link.replace("site.css", "gone.css") + "<p>Three"
    one, two, three = outcomes(tmp_path, *pages, allow_hosts=["127.0.0.1"])
    assert (one, two, type(three), site.requests) == ("One styled", "Two styled", IncompleteError, 3)
    assert isinstance(outcomes(tmp_path, pages[0])[0], IncompleteError)


def test_a_browser_that_dies_is_started_again(tmp_path):
    async def shoot_across_a_crash():
        async with Renderer(Store(tmp_path)) as renderer:
            await renderer.render(Design("<p>Before"))
            session = await (await renderer.chromium.browser()).new_browser_cdp_session()
            processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
            os.kill(next(process["id"] for process in processes if process["type"] == "browser"), signal.SIGKILL)
            return await asyncio.gather(*(renderer.render(Design(f"<p>After {n}")) for n in range(3)))

    assert [rendering.capture.text for rendering in asyncio.run(shoot_across_a_crash())] == [
        "After 0",
        "After 1",
        "After 2",
    ]
