import pytest

from pytest_dcb.similarity.training.screens import screen

LIGHT = {
    "background": "#f1f5f9",
    "surface": "#ffffff",
    "ink": "#0f172a",
    "accent": "#2563eb",
    "muted": "#64748b",
    "border": "#cbd5e1",
}
DARK = {
    "background": "#0b1020",
    "surface": "#171e33",
    "ink": "#f1f5f9",
    "accent": "#f59e0b",
    "muted": "#94a3b8",
    "border": "#2c3654",
}


def channels(code):
    return list(bytes.fromhex(code[1:]))


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
@pytest.mark.parametrize("body", ["table", "cards", "form"])
def test_all_six_roles_are_read(sign, palette, body):
    assert sign(screen(**palette, body=body)).palette == palette


@pytest.mark.parametrize(
    ("role", "css", "seen"),
    [
        ("accent", "oklch(62.8% 0.2577 29.23)", "#ff0000"),
        ("accent", "color-mix(in srgb, red, blue)", "#800080"),
        ("accent", "linear-gradient(#e00000, #e06000)", "#e03000"),
        ("background", "linear-gradient(#000020, #000060)", "#000040"),
        ("surface", "rgb(255 255 255 / 10%)", "#232836"),
    ],
)
def test_a_colour_is_what_the_reader_sees(sign, role, css, seen):
    assert channels(sign(screen(**DARK | {role: css})).palette[role]) == pytest.approx(channels(seen), abs=2)


def test_a_wrapper_that_hides_the_canvas_is_the_background(sign):
    page = "<body style='margin: 0'><div style='min-height: 100vh; background: #101820; color: #eee'>Some words</div>"
    assert sign(page).palette["background"] == "#101820"


@pytest.mark.parametrize("accent", ["#2563eb", "#111111"])
def test_avatars_and_status_chips_are_not_the_accent(sign, accent):
    chip = "<td><span style='background: #16a34a; color: #fff; padding: 3px 10px; border-radius: 99px'>Open</span>"
    avatar = "<td><i style='display: inline-grid; place-items: center; width: 36px; height: 36px; background: #db2777; border-radius: 50%'>LW</i> Li Wei"
    html = screen(accent=accent, items=15).html.replace("<td>Open", chip).replace("<td>Li Wei", avatar)
    assert sign(html).palette["accent"] == accent


def test_cutting_coloured_words_into_spans_does_not_move_the_accent(sign):
    page = "<p>Plain words, and many more of them</p><p style='color: #d00'>{}</p><p style='color: #00d'>A much longer blue link</p>"
    cut = "<span>a</span> <span>red</span> <span>one</span>"
    assert {sign(page.format(words)).palette["accent"] for words in ("a red one", cut)} == {"#0000dd"}


def test_a_missing_role_takes_the_published_default(sign):
    assert list(sign("<p>Plain words").palette.values()) == [
        "#ffffff",
        "#ffffff",
        "#000000",
        "#808080",
        "#666666",
        "#cccccc",
    ]
