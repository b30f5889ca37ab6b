"""A layer that draws nothing is not in the capture, and one that is nearly the same but draws something is."""

import pytest

CARD = "<div style='width:200px;height:100px;background:#000;color:#000;%s'>%s</div>"
WHITE_WORDS = "<b style='color:#fff'>needle</b>"


def card(style, content=WHITE_WORDS):
    return CARD % (style, content)


def svg(shapes):
    return f"<svg xmlns='http://www.w3.org/2000/svg' width='200' height='100'>{shapes}</svg>"


def rect(attributes):
    return f"<rect width='200' height='100' {attributes}/>"


def image(opacity):
    content = svg(rect(f"opacity='{opacity}'"))
    return f'<img src="data:image/svg+xml,{content}">'


def canvas(opacity):
    return f"<canvas id=t></canvas><script>const c = t.getContext('2d'); c.globalAlpha = {opacity}; c.fillRect(0, 0, 99, 99)</script>"


PAIRS = {
    "mask": (card("mask-image:linear-gradient(#0000,#00000008)"), card("mask-image:linear-gradient(#000,#0000)")),
    "luminance mask": (card("mask:linear-gradient(#000,#000) luminance"), card("mask:linear-gradient(#fff,#000) luminance")),
    "polygon": (card("clip-path:polygon(0 0,100% 100%,0 0)"), card("clip-path:polygon(0 0,100% 100%,100% 0,0 100%)")),
    "retraced polygon": (card("clip-path:polygon(0 0,100% 0,100% 100%,100% 0)"), card("clip-path:polygon(0 0,100% 0,100% 100%)")),
    "ellipse": (card("clip-path:ellipse(50% 0)"), card("clip-path:ellipse(50% 50% at 0 0)")),
    "screen": (card("mix-blend-mode:screen", "needle"), card("mix-blend-mode:multiply", "")),
    "multiply": (card("mix-blend-mode:multiply;background:#fff"), card("mix-blend-mode:multiply;background:#fff;border:solid", "")),
    "isolated blend": (card("mix-blend-mode:difference", ""), f"<div style='isolation:isolate'>{card('mix-blend-mode:difference', '')}</div>"),
    "fill": (svg(rect("fill-opacity='0'")), svg(rect("fill-opacity='.1'"))),
    "stroke": (svg(rect("fill='none'")), svg(rect("fill='none' stroke='red'"))),
    "group": (svg(f"<g opacity='.04'>{rect('')}</g>"), svg(f"<g opacity='.5'>{rect('')}</g>")),
    "definition": (svg(f"<defs>{rect('id=r ')}</defs>"), svg(f"<defs>{rect('id=r ')}</defs><use href='#r'/>")),
    "label": (svg("<text y=50 fill-opacity=0>needle</text>"), svg("<text y=50 fill-opacity=0 stroke=red>needle</text>")),
    "image": (image(0.03), image(0.1)),
    "canvas": (canvas(0.03), canvas(0.1)),
}  # fmt: skip


@pytest.mark.parametrize("name", PAIRS)
def test_only_a_layer_that_draws_something_counts(render, name):
    invisible, visible = (
        render(f"<!doctype html><html style='background:#9bd'>{body}").capture for body in PAIRS[name]
    )
    assert not invisible.text
    assert not any(box.paint for box in invisible.boxes[1:])
    assert any(box.paint for box in visible.boxes[1:])


def test_letters_that_a_blend_cuts_out_of_their_box_are_shown(render):
    page = "<body style='background:#246'>" + card("mix-blend-mode:screen;background:#fff", "needle")
    assert render(page).capture.text == "needle"
