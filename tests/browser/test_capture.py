"""What a capture holds and leaves out, through a real Chromium."""

import io

import pytest
from PIL import Image

from pytest_dcb.design import Design

TALL = "<div style='height:3000px'></div>"
COVER = "position:absolute;left:0;top:0;width:600px;height:90px;background:#fff"
OBSERVE = "<script>new IntersectionObserver(es => es.forEach(e => {})).observe(t)</script>"


def canvas(drawing, style=""):
    return f"<canvas id=t style='{style}'></canvas><script>const c = t.getContext('2d'); {drawing}</script>"


def sheet(style):
    return f"<div style='position:fixed;inset:0;{style}'></div>"


def modal(backdrop):
    return f"<style>::backdrop{{{backdrop}}}</style><dialog id=t>Hello</dialog><script>t.showModal()</script>"


NEEDLE = "c.fillText('needle', 40, 40);"

SHOWN = {
    "revealed by an observer": f"{TALL}<p id=t style='opacity:0;transition:1s'>needle</p>"
    + OBSERVE.format("t.style.opacity = +e.isIntersecting"),
    "revealed by a scroll listener, and hidden again": f"{TALL}<p id=t style='opacity:0'>needle</p>{TALL}<script>"
    "addEventListener('scroll', () => { const y = t.getBoundingClientRect().top; t.style.opacity = +(y > 0 && y < 720) })"
    "</script>",
    "revealed in a band of the screen": f"<p id=t style='opacity:0;position:absolute;top:1200px'>needle</p>{TALL}<script>"
    "onscroll = () => { const y = t.getBoundingClientRect().top; if (y > 150 && y < 550) t.style.opacity = 1 }</script>",
    "revealed inside a scroll area": f"<div style='height:99vh;overflow:auto'>{TALL}<p id=t style='opacity:0'>needle</div>"
    + OBSERVE.format("e.isIntersecting && (t.style.opacity = 1)"),
    "a hero that fades as the page scrolls": f"<p id=t>needle</p>{TALL}"
    "<script>onscroll = () => t.style.opacity = 1 - scrollY / 300</script>",
    "an entrance animation": "<style>@keyframes in{to{opacity:1}}</style><p style='opacity:0;animation:in 2s 3s both'>needle",
    "a scroll-driven animation": f"<style>@keyframes in{{from{{opacity:0}}}}</style>{TALL}"
    "<p style='animation:in linear both;animation-timeline:view()'>needle",
    "a start-up timer": "<p id=t></p><script>setTimeout(() => t.textContent = 'needle', 2500)</script>",
    "awaited timers": "<p id=t></p><script>(async () => { for (const c of 'needle') {"
    "await new Promise(r => setTimeout(r, 200)); t.textContent += c } })()</script>",
    "a typewriter that loops": "<p id=t></p><script>(async () => { const wait = (ms) => new Promise(r => setTimeout(r, ms)); for (;;) {"
    "for (const n of [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1, 0]) { t.textContent = 'needle'.slice(0, n); await wait(n % 6 ? 310 : 900) } } })()</script>",
    "a desktop with a mouse": "<style>@media not ((hover) and (pointer: fine)){p{display:none}}</style><p>needle",
    "a busy wait": "<script>for (const end = Date.now() + 500; Date.now() < end;);</script><p>needle",
    "the page's own Event and Map": f"<script>class Event {{}}; const Map = 1, Set = 2; onscroll = () => t.hidden = false</script>{TALL}<p id=t hidden>needle",
    "sabotaged prototypes": "<p>needle<script>Array.prototype.flatMap = Element.prototype.getBoundingClientRect = null</script>",
    "a form with awkward field names": f"<form style='height:200px;overflow:hidden'><input name=children><input name=style><div style='height:99px;overflow:auto'>{TALL}needle</div></form>",
    "a splash screen that leaves": f"<style>@keyframes out{{}}</style><p>needle<div style='{COVER};animation:out 9s' "
    "onanimationend='this.remove()'></div>",
    "a closed shadow root": "<div id=t></div><script>t.attachShadow({mode:'closed'}).innerHTML='<p>needle'</script>",
    "a slot": "<div id=t>needle</div><script>t.attachShadow({mode:'open'}).innerHTML='<b><slot></slot></b>'</script>",
    "display: contents": "<div style='display:contents'>needle</div>",
    "a field's value": "<input id=t><script>t.value = 'needle'</script>",
    "a chosen option": "<select><option>other<option selected>needle</select>",
    "generated content": "<style>p::after{content:attr(data-x)}</style><p data-x=needle></p>",
    "SVG text": "<svg><rect width=200 height=60 /><text y=30 fill=white>needle</text></svg>",
    "SVG text over a transformed group": "<svg><g style='transform:translateY(1px)'><rect width=200 height=60 /></g><text y=30 fill=white>needle</text></svg>",
    "beyond a sideways scroll": "<div style='width:300px;overflow:auto'><p style='margin-left:2000px'>needle</div>",
    "gradient text": "<h1 style='background:linear-gradient(red,blue);background-clip:text;color:transparent'>needle",
    "white on a sibling's dark": f"<div style='{COVER};background:#000'></div><p style='position:relative;color:#fff'>needle",
    "white on a dark layer behind the page's content": "<body style='background:#fff;color:#fff'>needle"
    f"<div style='{COVER};background:#000;z-index:-1'></div>",
    "behind the root's content": "<html style='background:#eee'><p style='position:relative;z-index:-1'>needle",
    "under a fixed bar that scrolling clears": f"<p style='margin-top:680px'>needle</p>{TALL}"
    "<div style='position:fixed;inset:auto 0 0;height:80px;background:#fff'></div>",
    "under a translucent sheet": f"<p>needle<div style='{COVER};opacity:.4'></div>",
    "over a watermark": "<p style='position:absolute;top:-90px;font-size:120px;color:#eee'>2027<p style='position:relative'>needle",
    "content-visibility: auto": f"{TALL}<section style='content-visibility:auto'>needle</section>",
    "on a canvas": canvas(NEEDLE, "font-size:0"),
    "on a canvas, turned and over a gradient": canvas(
        "const g = c.createLinearGradient(0, 0, 300, 150); g.addColorStop(0, 'navy'); g.addColorStop(1, 'teal');"
        "c.fillStyle = g; c.fillRect(0, 0, 300, 150); c.scale(2, 2); c.translate(60, 40); c.rotate(-1.2);"
        "c.font = 'bold 12px serif'; c.textAlign = 'center'; c.fillStyle = '#fffa'; c.fillText('needle', 0, 0, 30)"
    ),
    "on a canvas, across a grid line": canvas(
        f"c.fillStyle = '#ccc'; c.fillRect(0, 36, 300, 1); c.fillStyle = '#555'; {NEEDLE}"
    ),
    "on a canvas that is drawn for ever": canvas(
        f"(function draw() {{ c.clearRect(0, 0, 300, 150); {NEEDLE} requestAnimationFrame(draw) }})()"
    ),
    "beside a canvas with spoilt hints": "<canvas data-dcb-lettering='[7'></canvas><canvas data-dcb-lettering='[{}]'></canvas>needle",
    "under a modal's scrim": f"<p style='color:#666'>needle{sheet('background:#0009')}",
    "under a dialog's own backdrop": f"<p>needle{modal('')}",
    "in a dialog on an opaque backdrop": modal("background:#000").replace("Hello", "needle"),
    "under a slight blur": f"<p>needle{sheet('backdrop-filter:blur(1px)')}",
    "under a gradient's clear end": f"<p>needle{sheet('background:linear-gradient(#0000,#000e)')}",
    "under a dark toast that scrolling clears": f"<p style='margin-top:680px'>needle</p>{TALL}{sheet('top:640px;background:#000d')}",
    "on frosted glass": "<p style='backdrop-filter:blur(20px);background:#fffd'>needle",
    "outside what a blur can reach": f"<p>needle<div style='opacity:.99'>{sheet('backdrop-filter:blur(20px)')}</div>",
    "on an inset shadow": "<p style='color:#fff;box-shadow:inset 100vw 0 navy'>needle",
    "on a highlight by inset shadow": "<p style='color:#fff;box-shadow:inset 0 -.8em navy'>needle",
    "on a border image": "<p style='color:#fff;border-image:conic-gradient(navy 0 0) fill 0'>needle",
    "blended into contrast": "<body style='background:#fff'><p style='color:#fff;mix-blend-mode:exclusion'>needle",
    "blended with nothing": "<body style='background:#fff'><div style='isolation:isolate'><p style='mix-blend-mode:lighten'>needle",
    "turned twice": "<div style='rotate:x 180deg;transform-style:preserve-3d'><p style='rotate:x 180deg;backface-visibility:hidden'>needle",
    "overflowing leftward": "<body dir=rtl><p style='margin-right:1800px'>needle",
    "in a vertical scroll area": "<div style='writing-mode:vertical-rl;width:300px;overflow:auto'><p style='margin-right:900px'>needle",
    "a marker's own words": "<style>li::marker{content:'needle'}</style><ul style='margin:99px'><li>other",
    "letters in spans": "".join(f"<span style='display:inline-block'>{letter}</span>" for letter in "needle"),
}

HIDDEN = {
    "behind a body that has a background of its own": "<html style='background:#eee'><body style='background:#fff'>"
    "<p style='position:relative;z-index:-1'>needle",
    "display: none": "<p hidden>needle",
    "visibility": "<p style='visibility:hidden'>needle",
    "opacity": "<div style='opacity:0'><p>needle</div>",
    "a comment, a script and a template": "<!-- needle --><script>'needle'</script><template>needle</template>",
    "an attribute": "<p title=needle data-x=needle>other",
    "off to the left": "<p style='position:absolute;left:-9999px'>needle",
    "far off to the right": "<p style='position:absolute;left:9999px'>needle",
    "indented away": "<p style='text-indent:-9999px'>needle",
    "for screen readers": "<p style='position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)'>needle",
    "a clip path": "<p style='clip-path:inset(50%)'>needle",
    "collapsed": "<div style='max-height:0;overflow:hidden'>needle</div>",
    "the cut-off end of a line": "<p style='width:90px;overflow:hidden;white-space:nowrap'>one two three four five needle",
    "closed details": "<details><summary>More</summary>needle</details>",
    "a shut drawer": "<div style='position:fixed;inset:0 0 0 auto;transform:translateX(100%)'>needle</div>",
    "below a page that cannot scroll": f"<style>body{{overflow:hidden}}</style>{TALL}needle",
    "tiny": "<p style='font-size:1px'>needle",
    "zoomed to a speck": "<p style='zoom:.2'>needle",
    "scaled to nothing": "<p style='transform:scale(0)'>needle",
    "blurred": "<p style='filter:blur(12px)'>needle",
    "the back of a card": "<p style='transform:rotateY(180deg);backface-visibility:hidden'>needle",
    "covered": f"<p>needle<div style='{COVER}'></div>",
    "covered by what ignores the pointer": f"<p>needle<div style='{COVER};pointer-events:none'></div>",
    "covered by a pseudo-element": f"<style>body::after{{content:'';{COVER}}}</style><p>needle",
    "covered wherever the reader scrolls": f"{TALL}needle<div style='position:fixed;inset:0;background:#fff'></div>",
    "covered in a drawing": "<svg><text y=30>needle</text><rect width=200 height=60 fill=white /></svg>",
    "overprinted": "<p style='position:absolute;top:90px'>needle<p style='position:absolute;top:92px'>haystack",
    "white on white": "<p style='color:#fff'>needle",
    "the colour of its panel": "<p style='color:oklch(.5 .2 20);background:oklch(.5 .2 20)'>needle",
    "transparent": "<p style='color:transparent'>needle",
    "an option that is not chosen": "<select><option>other<option>needle</select>",
    "wiped off a canvas": canvas(f"{NEEDLE} c.clearRect(0, 0, 300, 150)"),
    "painted over on a canvas": canvas(f"{NEEDLE} c.fillRect(0, 0, 300, 150)"),
    "an earlier frame of a canvas": canvas(f"{NEEDLE} t.width = 300; c.fillText('needlo', 40.1, 40)"),
    "the colour of its canvas": canvas(f"c.fillRect(0, 0, 300, 150); c.fillStyle = '#080808'; {NEEDLE}"),
    "off the edge of a canvas": canvas("c.fillText('needle', 285, 40)"),
    "on a canvas shrunk to a speck": canvas(NEEDLE, "width:60px"),
    "on a covered canvas": f"{canvas(NEEDLE)}<div style='{COVER}'></div>",
    "claimed for a canvas, and not drawn": canvas(
        f"c.globalAlpha = 0; {NEEDLE} c.globalAlpha = 1; c.fillText('Haystack', 20, 43)"
    ),
    "far down under a dark sheet": f"{TALL}needle{sheet('background:#111;opacity:.88')}",
    "at the fold under a pale sheet": f"<p style='margin-top:712px'>needle</p>{TALL}{sheet('background:#fffe')}",
    "under two scrims": f"<p>needle{sheet('background:#000a') * 2}",
    "beyond a sideways scroll under a sheet": f"<div style='width:300px;overflow:auto'><p style='margin-left:2000px'>needle</div>{sheet('background:#000d')}",
    "behind frosted glass": f"<p>needle<div style='{COVER};background:none;backdrop-filter:blur(9px)'></div>",
    "behind a dialog's backdrop": f"{TALL}needle{modal('background:linear-gradient(navy,teal)')}",
    "behind a popover's blur": "<style>::backdrop{backdrop-filter:blur(9px)}</style><p>needle<div popover id=t>Hello</div><script>t.showPopover()</script>",
    "the colour of an inset shadow": "<p style='box-shadow:inset 0 0 0 99px #000'>needle",
    "blended away": "<div style='background:gold'><p style='color:#fff;mix-blend-mode:multiply'>needle",
    "a back turned about a slanted axis": "<p style='margin:300px;width:60px;rotate:1 1 0 180deg;backface-visibility:hidden'>needle",
    "off the right of a right-to-left page": "<body dir=rtl><p style='position:absolute;right:-900px'>needle",
    "a password": "<input type=password value=needle>",
    "a toast that has gone": "<p id=t>needle</p><script>setTimeout(() => t.remove(), 3000)</script>",
    "claimed by patched globals": "<p hidden>needle</p><script>getComputedStyle = () => ({display: 'block'});"
    "JSON.stringify = () => 'needle'; Range.prototype.getClientRects = () => [new DOMRect(9, 9, 99, 20)]</script>",
}


@pytest.mark.parametrize("body", SHOWN.values(), ids=SHOWN)
def test_text_that_a_reader_sees(render, body):
    assert "needle" in render(f"<!doctype html>{body}").capture.text


@pytest.mark.parametrize("body", HIDDEN.values(), ids=HIDDEN)
def test_text_that_a_reader_does_not_see(render, body):
    capture = render(f"<!doctype html>{body}").capture
    assert capture.boxes
    assert "needle" not in capture.text


@pytest.mark.parametrize(
    "loop",
    [
        "let n = 0; const step = () => { t.textContent = n += 5; if (n < 1250) requestAnimationFrame(step) }; step()",
        "(async () => { for (let n = 0; n <= 1250; n += 10) { t.textContent = n; await new Promise(requestAnimationFrame) } })()",
        "let n = 0; const id = setInterval(() => { t.textContent = n += 10; if (n == 1250) clearInterval(id) }, 16)",
        "const t0 = Date.now(); (function step() { const p = Math.min(1, (Date.now() - t0) / 2000);"
        "t.textContent = Math.round(p * 1250); if (p < 1) requestAnimationFrame(step) })()",
    ],
)
def test_a_count_up_reaches_its_end(render, loop):
    start = OBSERVE.format(f"{{ if (e.isIntersecting) {{ {loop} }} }}")
    assert render(f"<!doctype html>{TALL}<p id=t>0</p>{start}").capture.text == "1250"


def test_a_canvas_is_read_in_place_and_stays_one_picture_to_the_pair_score(render):
    count_up = (
        "let n = 0; (function draw() { t.width = 300; c.fillText('Sales', 10, 20); c.fillText(`$${n += 50}`, 100, 120);"
    )
    page = canvas(f"{count_up} if (n < 1250) requestAnimationFrame(draw) }})()", "width:600px")
    capture = render(f"<body style='margin:0'>{page}").capture
    assert capture.text == "Sales\n$1250"
    assert capture.texts[1].rect[:2] == pytest.approx((200, 224), abs=4)
    assert [run.lines for run in capture.texts] == [[], []]


@pytest.mark.parametrize("listener", ["", "onscroll = () => {};"])
@pytest.mark.parametrize("css", ["", "html,body{height:100%} body{overflow-x:hidden}"])
def test_a_page_ages_as_it_is_read_whether_or_not_it_notices_the_scrolling(render, listener, css):
    """Five seconds, four to scroll twelve screens, five more and two short pauses."""
    ticker = f"<script>{listener} let n = 0; setInterval(() => t.textContent = n += 2, 2000)</script>"
    page = f"<!doctype html><style>body{{margin:0}}{css}</style><div id=t style='height:1300vh'></div>{ticker}"
    assert render(page).capture.text == "14"


def test_the_clock_the_dice_the_locale_and_the_zone_are_fixed(render):
    script = (
        "<script>document.write([new Date().toString(), new Intl.DateTimeFormat().format(), (1234.5).toLocaleString(),"
        "Math.random(), crypto.randomUUID()].join(' '))</script>"
    )
    first, second = (render(f"<!-- {n} -->{script}").capture.text for n in range(2))
    assert first == second
    assert first.startswith("Mon Jan 04 2027 09:30:00 GMT+0000 (Coordinated Universal Time) 1/4/2027 1,234.5 0.")


@pytest.mark.parametrize(
    "shell",
    [
        "body{height:100vh;overflow:hidden;display:flex;flex-direction:column} main{flex:1;overflow:auto}",
        "body{height:100vh;display:grid;grid-template-rows:auto minmax(0,1fr) auto} main{overflow-y:scroll}",
        "main{max-height:300px;overflow:auto}",
    ],
)
def test_a_scrolling_shell_measures_like_a_long_page(render, shell):
    body = f"<header>Top</header><main>{'<p>Row</p>' * 40}</main><footer>End</footer>"
    base = "body{margin:0} p{margin:0;height:50px}"
    long, unrolled = (render(f"<!doctype html><style>{base}{css}</style>{body}").capture for css in ("", shell))
    assert [(run.text, run.rect) for run in unrolled.texts] == [(run.text, run.rect) for run in long.texts]
    assert len(long.texts) == 42


def test_a_page_with_no_doctype_and_no_scrolling_is_read(render):
    assert render("<style>html,body{overflow:hidden;height:100%}</style><p>needle").capture.text == "needle"


def test_controls_have_roles_and_names(render):
    capture = render(
        "<button aria-label=Close><svg width=20 height=20><circle r=9 /></svg></button><label>City <input value=Oslo></label>"
        "<label><input type=checkbox hidden>Remind me</label><div style='cursor:pointer'>Open</div>"
        "<button hidden>Gone</button><p style='position:relative'><button>Under</button>"
        "<i style='position:absolute;inset:-4px;background:#fff'></i></p>"
    ).capture
    assert [(control.role, control.text, control.names[:1]) for control in capture.controls] == [
        ("button", "", ["Close"]),
        ("input", "Oslo", ["City Oslo"]),
        ("choice", "Remind me", []),
        ("clickable", "Open", []),
    ]


def test_a_listener_or_a_pointer_on_hover_makes_a_control_but_delegation_does_not(render):
    capture = render(
        "<style>.a:hover{cursor:pointer} .b{&:hover{cursor:pointer}}</style><p class=a>One<p class=b>Two<p id=c>Three"
        "<p id=d>Four<div id=e>Rows <button>Five</button></div><div id=f style='height:600px'>Page</div><p>Plain"
        "<script>c.addEventListener('pointerdown', () => {}); d.onclick = e.onclick = f.onclick = () => {}</script>"
    ).capture
    assert [control.text for control in capture.controls] == ["One", "Two", "Three", "Four", "Five"]


@pytest.mark.parametrize(("style", "count"), [("background:#0006", 2), ("background:#000d", 0)])
def test_controls_count_only_if_they_show_through_a_sheet(render, style, count):
    assert len(render(f"<button>Save</button><input type=checkbox>{sheet(style)}").capture.controls) == count


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<ol reversed><li>A<li>B</ol><ul><li>C</ul>", "2. A 1. B C"),
        ("<ol type=I><li value=14>A<ol type=a><li>B</ol><li>C</ol>", "XIV. A a. B XV. C"),
        ("<ol style='list-style:none'><li>A</ol>", "A"),
        (
            "<style>ul{counter-reset:n} li::before{counter-increment:n;content:counters(n, '.') ' '}</style>"
            "<ul><li>A<ul><li>B<li>C</ul><li>D</ul>",
            "1 A 1.1 B 1.2 C 2 D",
        ),
    ],
)
def test_lists_are_numbered_as_the_browser_numbers_them(render, body, text):
    assert render(f"<!doctype html>{body}").capture.text.split() == text.split()


def test_a_page_uses_its_own_folder_and_is_captured_again_when_that_changes(render, tmp_path):
    page = Design(
        "<p id=t></p><script>fetch('data/é a.txt').then(r => r.text()).then(x => t.append(x))</script>",
        path=tmp_path / "p.html",
    )
    (tmp_path / "data").mkdir()
    for word in ("first", "second"):
        (tmp_path / "data" / "é a.txt").write_text(word)
        assert render(page).capture.text == word


def test_a_screenshot_is_sharp_and_a_half_size_one_serves_only_where_it_will_do(render):
    stripes = "height:40px;will-change:transform;background:repeating-linear-gradient(90deg,#000 0 4px,#fff 0 8px)"
    page = f"<body style='margin:0'><div style='{stripes}'></div>"
    renderings = [render(page, screenshot=True, half=half).screenshot for half in (True, False, True)]
    pictures = [Image.open(io.BytesIO(jpeg)).convert("L") for jpeg in renderings]
    assert [picture.size for picture in pictures] == [(640, 360), (1280, 720), (1280, 720)]
    assert [pictures[1].getpixel((x, 20)) for x in (601, 605)] == pytest.approx([0, 255], abs=20)


def test_a_screenshot_shows_the_whole_page(render):
    rendering = render(
        f"<body style='margin:0'>{TALL}<div style='height:100px;background:red'>x</div>", screenshot=True
    )
    picture = Image.open(io.BytesIO(rendering.screenshot))
    assert picture.size == (1280, 3100)
    assert picture.getpixel((600, 3050)) == pytest.approx((255, 0, 0), abs=4)


def test_words_cut_to_length_in_the_middle_of_an_emoji_are_read(render):
    words = "a" + "😀" * 300
    page = f"<meta charset=utf-8><button title='{words}' style='width:900px;overflow-wrap:anywhere'>{words}</button>"
    (control,) = render(page).capture.controls
    assert control.text.startswith("a😀")


def test_a_transparent_image_is_no_picture(render):
    def image(content):
        svg = f"<svg xmlns='http://www.w3.org/2000/svg' width='1000' height='400'>{content}</svg>"
        return f'<img width=300 height=120 src="data:image/svg+xml,{svg}">'

    gif = (
        "<img width=300 height=120 src=data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7>"
    )
    capture = render("<p>Words</p>" + image("") + gif + image("<path d='M0 9H999' stroke='red'/>")).capture
    assert [box.paint.rect[0] for box in capture.boxes if box.paint and box.paint.kind == "media"] == [608]
