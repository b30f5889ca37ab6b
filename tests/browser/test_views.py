"""Pages that show other words as they are scrolled, through a real Chromium."""

import re

import pytest

from pytest_dcb.suite.model import Check
from pytest_dcb.verdicts.rules import Rules

BASE = "<!doctype html><style>body{margin:0} section{height:100vh;width:100vw;flex:none}</style>"
SLIDES = "".join(f"<section><h2>Room {'ABCD'[n]}</h2><p>Rent</p><p>${n + 700}</p></section>" for n in range(4))
ROWS = "const row = (n) => `<div style='height:90px'><b>Rent</b> <i>$${n + 700}</i></div>`; let n = 0;"
MORE = f"{ROWS} const more = () => {{ for (let k = 0; k < 10 && n < LAST; k++) t.insertAdjacentHTML('beforeend', row(n++)) }}; more();"
FEED = (
    f"<div id=t></div><hr id=e><script>{MORE}"
    "new IntersectionObserver(([e]) => e.isIntersecting && setTimeout(more, 900)).observe(e)</script>"
)

PAGES = {
    "a virtual list drawn at the next frame": (
        40,
        f"<div style='height:3600px'><div id=t></div></div><script>{ROWS} const draw = () => {{ n = Math.floor(scrollY / 90);"
        "t.style.paddingTop = `${n * 90}px`; t.innerHTML = [...Array(Math.min(9, 40 - n)).keys()].map(k => row(n + k)).join('') };"
        "draw(); onscroll = () => requestAnimationFrame(draw)</script>",
    ),
    "a feed that loads after a delay": (50, FEED.replace("LAST", "50")),
    "smooth scrolling": (
        4,
        f"<body style='height:400vh'><main id=t style='position:fixed'>{SLIDES}</main><script>let y = 0; (function go() {{"
        "t.style.top = `${y -= (y + document.documentElement.scrollTop) / 8}px`; requestAnimationFrame(go) })()</script>",
    ),
    "a deck that the wheel turns, with a lock": (
        4,
        f"<body style='overflow:hidden'><main id=t style='display:flex;transition:1s'>{SLIDES}</main><script>let n = 0, busy;"
        "addEventListener('wheel', () => { if (busy) return; busy = setTimeout(() => busy = 0, 1200);"
        "t.style.translate = `${-100 * (n = (n + 1) % 4)}vw` })</script>",
    ),
}


@pytest.mark.parametrize(("count", "body"), PAGES.values(), ids=PAGES)
def test_each_value_is_read_once_with_its_label(render, count, body):
    capture = render(BASE + body).capture
    assert re.findall(r"Rent\s\$(\d+)", capture.text) == [str(700 + n) for n in range(count)]
    assert Rules(capture).decide(Check(shows=f"${699 + count}", by="rent")).met
    assert capture.unread == []
    assert render(f"{BASE}{body}<!-- again -->").capture == capture


def test_the_page_itself_is_measured_as_it_first_stood(render):
    capture = render(BASE + PAGES["a deck that the wheel turns, with a lock"][1]).capture
    assert [run.text for run in capture.texts if run.lines] == ["Room A", "Rent", "$700"]


def test_a_ticker_and_a_gauge_of_scrolling_add_nothing(render):
    capture = render(
        f"{BASE}<body style='height:400vh'><p style='position:fixed'><b id=a></b> <b id=b>0%</b><script>let n = 0;"
        "setInterval(() => a.textContent = `Tick ${n++}`, 300); onscroll = () => b.textContent = `${scrollY / 36 | 0}%`</script>"
    ).capture
    assert re.fullmatch(r"Tick \d+ 0%", capture.text)


def test_an_endless_feed_is_read_in_part_and_says_so(render):
    capture = render(BASE + FEED.replace("LAST", "Infinity")).capture
    assert "$799" in capture.text
    assert capture.unread == ["the end of a very long or endless page"]
