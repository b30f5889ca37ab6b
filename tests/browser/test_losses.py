"""Which missing scripts and style sheets a page is scored without."""

import pytest

from pytest_dcb.browser.blocked import minor_losses, ruinous_loss
from pytest_dcb.browser.capture import Blocked, Capture
from pytest_dcb.errors import IncompleteError


def loss_of(url):
    return ruinous_loss(Capture(blocked=[Blocked(url, "stylesheet" if "css" in url else "script")]))


@pytest.mark.parametrize(
    "name", ["analytics-dashboard.js", "analytics.js", "lucide.js", "clipboard.js", "icons.css", "fonts/fonts.css"]
)
def test_a_missing_file_of_the_pages_own_is_never_excused(render, name):
    tag = f"<script src={name}></script>" if name.endswith(".js") else f"<link rel=stylesheet href={name}>"
    with pytest.raises(IncompleteError, match=f"needs {name} for"):
        render(f"{tag}<h1>Dashboard</h1>").require_scorable()


@pytest.mark.parametrize(
    "start",
    [
        "new Worker('sums').onerror = (event) => event.preventDefault()",
        "new Worker('sums', {type: 'module'})",
        "new Worker(URL.createObjectURL(new Blob([`importScripts('${location}sums')`])))",
    ],
)
def test_a_missing_worker_script_is_never_excused(render, start):
    with pytest.raises(IncompleteError, match="needs sums for"):
        render(f"<h1>Dashboard</h1><script>{start}</script>").require_scorable()


def test_a_missing_hint_or_sprite_is_excused(render):
    hints = "<link rel=prefetch href=next.js><link rel=icon href=i.ico><link rel=manifest href=m.json>"
    assert ruinous_loss(render(f"{hints}<h1>Dashboard</h1><svg><use href='s.svg#a' /></svg>").capture) is None


@pytest.mark.parametrize(
    ("body", "losses"),
    [
        ("<iframe srcdoc='Total $40'></iframe>", ["the words in a frame"]),
        ("<iframe srcdoc='Total $40' hidden></iframe>", []),
        ("<p>\U00030000", ["a font for some of its letters"]),
        ("<p>Привет, κόσμε", []),
    ],
)
def test_what_cannot_be_read_is_listed(render, body, losses):
    assert minor_losses(render(f"<h1>Dashboard</h1>{body}").capture) == losses


@pytest.mark.parametrize(
    "url",
    [
        "https://cdn.test/analytics-dashboard.js",
        "https://analytics.shop.test/app.js",
        "https://cdn.test/icons/app.js",
        "https://cdn.test/theme.css?font=inter",
        "https://cdn.test/plausible.io/app.js",
        "https://notplausible.io/app.js",
        "https://unpkg.com/clipboard-manager-ui",
        "https://unpkg.com/some-kit@1/dist/lucide.js",
        "https://unpkg.com/lucide-react@0.453.0/dist/umd/lucide-react.js",
        "https://esm.sh/canvas-confetti",
        "https://cdn.jsdelivr.net/npm/canvas-confetti@1/+esm",
    ],
)
def test_a_remote_file_is_not_excused_by_a_word_in_its_address(url):
    assert "--dcb-allow-" in loss_of(url)


@pytest.mark.parametrize(
    "url",
    [
        "https://fonts.googleapis.com/css2?family=Inter",
        "https://api.fontshare.com/v2/css?f[]=satoshi",
        "https://cdn.jsdelivr.net/npm/@fontsource/inter@5/index.css",
        "https://cdnjs.cloudflare.com/ajax/libs/font-awesome/6.5.1/css/all.min.css",
        "https://kit.fontawesome.com/abc.js",
        "https://unpkg.com/lucide@latest",
        "https://unpkg.com/@phosphor-icons/web",
        "https://unpkg.com/ionicons@7/dist/ionicons/ionicons.esm.js",
        "https://www.googletagmanager.com/gtag/js?id=G-1",
        "https://cdn.jsdelivr.net/npm/canvas-confetti@1.9.2/dist/confetti.browser.min.js",
        "https://cdnjs.cloudflare.com/ajax/libs/FileSaver.js/2.0.5/FileSaver.min.js",
    ],
)
def test_a_known_host_or_package_is_excused(url):
    assert loss_of(url) is None
