"""Renders the HTML report from its templates, data, styles and scripts."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import msgspec
from markupsafe import Markup

from pytest_dcb.evaluation import Evaluator, display_of
from pytest_dcb.report.blocks import Block
from pytest_dcb.report.changes import flip_lines, gate_blocks
from pytest_dcb.report.html.answer import answer_of, what_got_worse
from pytest_dcb.report.html.environment import TEMPLATES
from pytest_dcb.report.html.leaderboard import leaderboard_of
from pytest_dcb.report.html.page_data import PageData
from pytest_dcb.report.html.pictures import PictureSet
from pytest_dcb.report.html.screenshots import find_screenshots
from pytest_dcb.report.insights import Insights
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.report.summary import TITLE, notes_on, scope_of, unchecked_sentence
from pytest_dcb.scores.gate import GateVerdict
from pytest_dcb.scores.overall import RANGE_WEIGHT
from pytest_dcb.store import write_atomically

_STYLES = ("base.css", "figures.css", "designs.css")
_SCRIPTS = (
    "parts.js",
    "address.js",
    "pictures.js",
    "gallery.js",
    "pair.js",
    "design.js",
    "habits.js",
    "failures.js",
    "changes.js",
    "router.js",
)


def static_text(names: tuple[str, ...]) -> Markup:
    folder = files("pytest_dcb.report.html") / "static"
    return Markup("\n".join((folder / name).read_text("utf-8") for name in names))


def content_policy(style: str, script: str, pictures_beside: bool) -> str:
    """Our one style sheet and our one script may run, and nothing may load but the pictures."""
    style_hash, script_hash = (b64encode(sha256(text.encode()).digest()).decode() for text in (style, script))
    pictures = "data: 'self'" if pictures_beside else "data:"
    return (
        f"default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; img-src {pictures}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _gate_blocks(gate: GateVerdict) -> list[Block]:
    """The summary's, less the flipped criteria, which the page lists at more length."""
    lost = [line for one in gate.comparisons for line in flip_lines([flip for flip in one.flips if not flip.met])]
    return [block for block in gate_blocks(gate) if block not in lost]


def write_report(outcome: Outcome, insights: Insights, path: Path, evaluator: Evaluator) -> Path | None:
    """Returns the folder of pictures, if they do not fit in the page. The browser starts only for a missing picture."""
    run, page_data = outcome.run, PageData(outcome, insights.habits)
    runs = [run, outcome.baseline] if outcome.baseline else [run]
    keys, obstacle = find_screenshots(page_data.designs, runs, evaluator)
    viewports = [display_of(run.brief[design.brief]).viewport for design in page_data.designs]
    album = PictureSet.of(page_data.designs, viewports, keys, evaluator.store, path)
    data = {**page_data.as_json(album.of_design), "pictures": [picture._asdict() for picture in album.pictures]}
    style, script = static_text(_STYLES), static_text(_SCRIPTS)
    page = TEMPLATES.get_template("report.html").render(
        title=TITLE,
        policy=content_policy(style, script, album.folder is not None),
        style=style,
        script=script,
        # With no "<" in it, nothing in the data can end its element.
        data=Markup(msgspec.json.encode(data).replace(b"<", b"\\u003c").decode()),
        run=run,
        scope=scope_of(run),
        notes=list(notes_on(run, outcome.scores)),
        answer=answer_of(outcome),
        worse=what_got_worse(outcome.gate) if outcome.gate else [],
        unchecked=unchecked_sentence(run),
        gate=outcome.gate,
        gate_blocks=_gate_blocks(outcome.gate) if outcome.gate else [],
        compared=outcome.baseline is not None,
        ranking=insights.ranking,
        usual_weight=RANGE_WEIGHT,
        album=album,
        obstacle=obstacle,
        **leaderboard_of(outcome),
    )
    write_atomically(path, page.encode())
    return album.folder
