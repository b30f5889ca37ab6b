"""Recognises what stands in place of a design: an error, a redirect, a spinner, or a page of dead controls."""

import re

from pytest_dcb.browser.capture import VIEWPORT_HEIGHT, VIEWPORT_WIDTH, Capture
from pytest_dcb.verdicts.craft.lines import Line, lines_of

DEAD_SHARE = 0.8

_SCREEN = VIEWPORT_WIDTH * VIEWPORT_HEIGHT
_SHORT_PAGE_WORDS, _STUB_WORDS = 80, 30
_CRASH = re.compile(
    r"\b(?:Type|Reference|Syntax|Range|Module(?:NotFound)?)Error\b|Traceback \(most recent|\[plugin:|\bat \S+ \(\S+:\d+:\d+\)"
    r"|(?i:\bunhandled (?:runtime |promise )?(?:error|rejection|exception)|\buncaught (?:runtime )?(?:error|exception)"
    r"|\bfailed to compile|\bcompiled with problems|\bapplication error|\binternal server error|\bsomething went wrong"
    r"|\bcannot read propert|\b(?:build|runtime) error\b|\bunexpected error|\ban error (?:has )?occurred)"
)
_ERROR_PAGE = re.compile(
    r"(?i)^\W*(?:(?:http )?error\W*)?(?:40[0134]|50[0234])\W*$|^\W*error\W*$|^cannot get /"
    r"|\b(?:40[0134]|50[0234])\W+(?:error|not found|forbidden|unauthori[sz]ed|bad request)|\berror\W+(?:40[0134]|50[0234])\b"
    r"|\b(?:page|file) (?:was |could )?not (?:be )?found|^not found\W*$|\bbad gateway|\bservice (?:temporarily )?unavailable"
    r"|\bgateway time-?out|\baccess denied|\bcan.t be reached|\b(?:failed|unable) to (?:load|fetch)|\bcould(?:n.t| not) (?:be )?load"
)
_REDIRECT = re.compile(
    r"(?i)\bredirect(?:ing|ed)\b|\b(?:page|document|site) (?:has )?moved|\bmoved (?:permanently|here)|\btaking you to\b"
)
_LOADING = re.compile(
    r"(?i)^\W*(?:loading|fetching|initiali[sz]ing|preparing)\b(?:.{0,50}(?:…|\.\.\.)|\W*\d*%?)$|\b(?:please wait|one moment|just a moment)\b"
    r"|\benable javascript\b|^\W*(?:coming soon|under construction)\W*$"
)
_ASKS_FOR_ERROR = re.compile(
    r"(?i)\b(?:40[0134]|50[0234])\b(?![,.]\d)|error|fehler|erreur|exception|crash|not.found|outage|maintenance|offline"
    r"|denied|unavailable|went wrong|stack ?trace|debug|empty state|fail"
)
_ASKS_FOR_REDIRECT = re.compile(r"(?i)redirect|interstitial|has moved|hand-?off")
_ASKS_FOR_LOADING = re.compile(
    r"(?i)\bload(?:ing|er)|spinner|splash|skeleton|\bwait|progress|processing|coming.soon|under construction|launch|teaser"
)


def _words_in(lines: list[Line]) -> int:
    return sum(len(line.text.split()) for line in lines)


def _saying(pattern: re.Pattern[str], lines: list[Line]) -> str:
    return next((f'"{line.text[:80]}"' for line in lines if pattern.search(line.text)), "")


def _largest(lines: list[Line]) -> list[Line]:
    """The lines in the two largest sizes."""
    sizes = sorted({line.size for line in lines})[-2:]
    return [line for line in lines if line.size in sizes]


def _overlay_lines(capture: Capture) -> list[Line]:
    """What is written on a sheet that covers the screen and lies above the page."""
    for index, box in reversed(list(enumerate(capture.boxes))):
        paint = box.paint
        if (
            paint
            and paint.fixed
            and paint.fill
            and paint.fill[3] >= 64
            and paint.rect[2] * paint.rect[3] >= 0.8 * _SCREEN
        ):
            return lines_of(run for run in capture.texts if run.fixed and run.box >= index)
    return []


def stub_reason(capture: Capture, brief: str) -> str:
    """Empty if the page is none of these, or if its brief is about such a state."""
    lines, overlay = lines_of(capture.texts), _overlay_lines(capture)
    words = _words_in(lines)
    has_fields = any(control.role in ("input", "select", "choice", "slider") for control in capture.controls)
    if not _ASKS_FOR_ERROR.search(brief):
        if words <= _SHORT_PAGE_WORDS and (
            said := _saying(_CRASH, _largest(lines)) or _saying(_ERROR_PAGE, _largest(lines))
        ):
            return f"the page is an error page: it says {said}"
        if said := _saying(_CRASH, overlay[:3]):
            return f"an error overlay covers the page: it says {said}"
        if said := _saying(_CRASH, [line for line in lines[:2] if not capture.controls]):
            return f"the page is an error page: it says {said}"
    if words <= _STUB_WORDS and not has_fields and not _ASKS_FOR_REDIRECT.search(brief):
        if said := _saying(_REDIRECT, lines):
            return f"the page is a redirect stub: it says {said}"
    if _ASKS_FOR_LOADING.search(brief):
        return ""
    if words <= _STUB_WORDS and not has_fields and (said := _saying(_LOADING, lines)):
        return f"the page is a spinner or a holding page: it says {said}"
    if _words_in(overlay) <= 10 and (said := _saying(_LOADING, overlay)):
        return f"a spinner covers the page: it says {said}"
    return ""


def dead_controls_reason(capture: Capture) -> str:
    """A form may disable its submit button, a dialog the page behind it, and a booking page most of its slots."""
    controls = capture.controls
    live = [control for control in controls if not control.dead]
    if not live:
        return f"all {len(controls)} of its controls are dead: disabled or out of reach" if len(controls) > 1 else ""
    in_overlay = {run.box for run in capture.texts if run.fixed}
    if any(
        control.box in in_overlay or ((paint := capture.boxes[control.box].paint) and paint.fixed) for control in live
    ):
        return ""
    if any(control.role not in ("button", "link", "clickable") for control in live):
        return ""
    dead = {c.text for c in controls if c.dead and c.role in ("button", "link") and not re.search(r"\d", c.text)}
    if len(live) <= 2 and len(dead) > DEAD_SHARE * (len(dead) + len(live)):
        return f"{len(controls) - len(live)} of its {len(controls)} controls are dead: disabled or out of reach"
    return ""
