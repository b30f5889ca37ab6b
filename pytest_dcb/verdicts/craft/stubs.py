"""Recognises what stands in place of a design: an error, a redirect, a spinner, or a page of dead controls."""

import math
import re

from pytest_dcb.browser.capture import Capture, Paint
from pytest_dcb.display import is_phone
from pytest_dcb.verdicts.craft.lines import Line, lines_of
from pytest_dcb.verdicts.craft.stub_phrases import Phrases
from pytest_dcb.verdicts.words import length_of

DEAD_SHARE = 0.8

_ACTIONS = ("button", "link", "clickable")
_FEWEST_DEAD = 5
_SHORT_PAGE_WORDS, _STUB_WORDS = 80, 30
_TAB_BAR_HEIGHT, _MOST_TABS = 120, 6
_CRASH = re.compile(
    r"\b(?:Type|Reference|Syntax|Range|Module(?:NotFound)?)Error\b|Traceback \(most recent|\[plugin:"
    r"|\bat \S+ \(\S+:\d+:\d+\)"
    r"|(?i:\bunhandled (?:runtime |promise )?(?:error|rejection|exception)|\buncaught (?:runtime )?(?:error|exception)"
    r"|\bfailed to compile|\bcompiled with problems|\bapplication error|\binternal server error|\bsomething went wrong"
    r"|\bcannot read propert|\b(?:build|runtime) error\b|\bunexpected error|\ban error (?:has )?occurred)"
)
_ERROR_PAGE = re.compile(
    r"(?i)^\W*error\W*$|^cannot get /"
    r"|\b(?:40[0134]|50[0234])\W+(?:error|not found|forbidden|unauthori[sz]ed|bad request)|\berror\W+(?:40[0134]"
    r"|50[0234])\b"
    r"|\b(?:page|file) (?:was |could )?not (?:be )?found|^not found\W*$|\bbad gateway"
    r"|\bservice (?:temporarily )?unavailable"
    r"|\bgateway time-?out|\baccess denied|\bcan.t be reached|\b(?:failed|unable) to (?:load|fetch)|\bcould(?:n.t"
    r"| not) (?:be )?load"
)
_STATUS_CODE = re.compile(r"^\W*(?:40[0134]|50[0234])\W*$")
_APOLOGY = re.compile(
    r"(?i)sorry|oops|try again|reload|find|found|exist|wrong|error|server|\bhome\b|fehler|erreur"
    r"|nicht gefunden|introuvable|見つかりません|エラー|नहीं मिला|त्रुटि|غير موجود|خطأ"
)
_REDIRECT = re.compile(
    r"(?i)\bredirect(?:ing|ed)\b|\b(?:page|document|site) (?:has )?moved|\bmoved (?:permanently|here)|\btaking you to\b"
)
_LOADING = re.compile(
    r"(?i)^\W*(?:loading|fetching|initiali[sz]ing|preparing)\b(?:.{0,50}(?:…|\.\.\.)|\W*\d*%?)$|\b(?:please wait"
    r"|one moment|just a moment)\b"
    r"|\benable javascript\b|^\W*(?:coming soon|under construction)\W*$"
)
_ASKS_FOR_CRASH = re.compile(
    r"(?i)\berror (?:page|screen|state|dialog|overlay|modal|boundary|track|monitor)"
    r"|exception|crash|stack ?trace|debug|went wrong"
)
_ABOUT_ERRORS = re.compile(
    r"(?i)(?<![\d$€£,.])\b(?:40[0134]|50[0234])\b(?![,.]\d)|error|not.found|outage|maintenance|offline"
    r"|denied|unavailable|empty state|fail|status page|incident|\bexist|missing page|broken link|dead link"
)
_ASKS_FOR_REDIRECT = re.compile(r"(?i)redirect|interstitial|\bmoved\b|hand-?off")
_ASKS_FOR_LOADING = re.compile(r"(?i)\bload(?:ing|er)|preloader|spinner|splash|skeleton")
_ABOUT_WAITING = re.compile(r"(?i)\bwait|progress|processing|queue|\bsoon\b|construction|launch|teaser|holding page")
_LOCAL_CRASH, _LOCAL_ERROR, _LOCAL_LOADING, _LOCAL_REDIRECT = map(Phrases, ("crash", "error", "loading", "redirect"))
_ERROR_ALONE, _LOADING_ALONE = Phrases("error alone", alone=True), Phrases("loading alone", alone=True)
_LOCAL_ABOUT_ERRORS, _LOCAL_ABOUT_LOADING = Phrases("about errors"), Phrases("about loading")
_LOCAL_ABOUT_REDIRECTS = Phrases("about redirects")


def _words_in(lines: list[Line]) -> float:
    return sum(length_of(line.text) for line in lines)


def _saying(lines: list[Line], *patterns: re.Pattern[str] | Phrases) -> str:
    return next((f'"{line.text[:80]}"' for one in patterns for line in lines if one.search(line.text)), "")


def _has_figures(lines: list[Line]) -> bool:
    """Beside figures, "Fehler" may head a count of mistakes, and "Wird geladen" may be said of a battery."""
    return any(re.search(r"\d", line.text) for line in lines)


def _controls_beside_tabs(capture: Capture) -> int:
    """A phone app keeps its tab bar, at the foot of the screen, when its content fails."""
    if not is_phone(capture.viewport):
        return len(capture.controls)
    foot = capture.viewport[1]
    tabs = sum(
        control.role in _ACTIONS and foot - _TAB_BAR_HEIGHT <= capture.boxes[control.box].rect[1] < foot
        for control in capture.controls
    )
    return len(capture.controls) - min(tabs, _MOST_TABS)


def _loading_said(lines: list[Line]) -> str:
    return _saying(lines, _LOADING, _LOCAL_LOADING) or ("" if _has_figures(lines) else _saying(lines, _LOADING_ALONE))


def _is_sheet(paint: Paint | None, capture: Capture) -> bool:
    """Whether it is fixed over most of the screen and dims what is behind it."""
    if paint is None or paint.fill is None:
        return False
    return paint.fixed and paint.fill[3] >= 64 and paint.rect[2] * paint.rect[3] >= 0.8 * math.prod(capture.viewport)


def _overlay_lines(capture: Capture) -> list[Line]:
    """What is written on the last such sheet, or in the dialog that follows it."""
    sheets = [index for index, box in enumerate(capture.boxes) if _is_sheet(box.paint, capture)]
    return lines_of(run for run in capture.texts if sheets and run.fixed and run.box >= sheets[-1])


def _error_said(capture: Capture, lines: list[Line]) -> str:
    """The error that the page leads with, if it has little else."""
    if not capture.controls and (said := _saying(lines[:2], _CRASH, _LOCAL_CRASH)):
        return said
    if _words_in(lines) > _SHORT_PAGE_WORDS or _controls_beside_tabs(capture) > 5:
        return ""
    largest = max((line.size for line in lines), default=0)
    leading = [line for place, line in enumerate(lines) if place < 3 or line.size == largest]
    # A large 500 alone may be a count or a room.
    code = _saying(leading, _STATUS_CODE) if _saying(lines, _APOLOGY, _LOCAL_CRASH, _LOCAL_ERROR) else ""
    word = "" if _has_figures(lines) else _saying(leading, _ERROR_ALONE)
    return _saying(leading, _CRASH, _ERROR_PAGE, _LOCAL_CRASH, _LOCAL_ERROR) or code or word


def stub_reason(capture: Capture, lines: list[Line], brief: str) -> str:
    """Empty if the page is none of these, or if its brief is about such a state."""
    overlay = _overlay_lines(capture)
    if not _ASKS_FOR_CRASH.search(brief):
        said = _error_said(capture, lines)
        if said and not (_ABOUT_ERRORS.search(brief) or _LOCAL_ABOUT_ERRORS.search(brief)):
            return f"the page is an error page: it says {said}"
        local = _saying(overlay[:3], _LOCAL_CRASH)
        if local and (_ABOUT_ERRORS.search(brief) or _LOCAL_ABOUT_ERRORS.search(brief)):
            local = ""
        if said := _saying(overlay[:3], _CRASH) or local:
            return f"an error overlay covers the page: it says {said}"
    is_stub = _words_in(lines) <= _STUB_WORDS and all(control.role in _ACTIONS for control in capture.controls)
    said = _saying(lines, _REDIRECT, _LOCAL_REDIRECT) if is_stub else ""
    if said and not (_ASKS_FOR_REDIRECT.search(brief) or _LOCAL_ABOUT_REDIRECTS.search(brief)):
        return f"the page is a redirect stub: it says {said}"
    if _ASKS_FOR_LOADING.search(brief):
        return ""
    said = _loading_said(lines) if is_stub else ""
    if said and not (_ABOUT_WAITING.search(brief) or _LOCAL_ABOUT_LOADING.search(brief)):
        return f"the page is a spinner or a holding page: it says {said}"
    said = _loading_said(overlay) if _words_in(overlay) <= 10 and _words_in(lines) > _STUB_WORDS else ""
    if said and not _LOCAL_ABOUT_LOADING.search(brief):
        return f"a spinner covers the page: it says {said}"
    return ""


def dead_controls_reason(capture: Capture) -> str:
    """A form may disable its submit button, a dialog the page behind it, and a booking page most of its slots."""
    controls = capture.controls
    live = [control for control in controls if not control.dead]
    if not live:
        return f"all {len(controls)} of its controls are dead: disabled or out of reach" if len(controls) > 1 else ""
    if any(control.role not in _ACTIONS for control in live) or any(
        _is_sheet(box.paint, capture) for box in capture.boxes
    ):
        return ""
    dead = {c.text for c in controls if c.dead and c.role in ("button", "link") and not re.search(r"\d", c.text)}
    working = sum(control.role != "link" for control in live)
    if len(dead) >= _FEWEST_DEAD and len(dead) > DEAD_SHARE * (len(dead) + working):
        return f"{len(controls) - len(live)} of its {len(controls)} controls are dead: disabled or out of reach"
    return ""
