"""The faults of `craft = "legible"` in how text is set: mirrored, warped, blurred, crushed, tilted or oversized."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from pytest_dcb.verdicts.craft.fault import Fault, quoted
from pytest_dcb.verdicts.craft.structure import PLAIN, Run, Structure

_FEWEST_LETTERS = 20
_DISPLAY_PX = 28
_DISGUISES = {"symbols": "in a font that draws no letters", "dots": "masked by dots", "backwards": "written backwards"}
_WRITTEN_LEFTWARDS = re.compile(r"[\u0590-\u08ff\ufb1d-\ufefc\U0001e900-\U0001e95f]")
_WRITTEN_DOWNWARDS = re.compile(r"[\u1800-\u18af\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def _fault(page: Structure, runs: list[Run], how: str, allowed: float, ruinous: float = 1) -> Iterator[Fault]:
    """The limits are shares of the page's letters."""
    share = page.share(runs)
    if share > allowed and share * page.letters >= _FEWEST_LETTERS:
        problem = f"{share:.0%} of its text is {how}: {quoted(run.text.text for run in runs)}"
        yield Fault(problem, [run.text.rect for run in runs], share > ruinous)


def _is_reversed(run: Run) -> bool:
    """Text that is also vertical reads upwards, as on an axis. Labels round a wheel are seldom fully turned."""
    return run.lettering.stretch < 0 or (abs(run.lettering.angle) >= 170 and not run.lettering.vertical)


def _reversed(page: Structure) -> list[Run]:
    """A copy of upright text is a reflection, or the far corner of a playing card."""
    found = [run for run in page.runs if run.lettering is not PLAIN and _is_reversed(run)]
    upright = {run.text.text for run in page.runs if not _is_reversed(run)} if found else set()
    return [run for run in found if run.text.text not in upright]


def _line_height(run: Run) -> float:
    """In font sizes. One line, or lines at an angle, count as normal."""
    if len(run.text.lines) < 2 or run.lettering.angle or run.lettering.vertical:
        return 1
    # Text goes up to its next column, and stays level where its direction changes.
    steps = [step for line, after in pairwise(run.text.lines) if (step := after[1] - line[1]) > 1]
    return median(steps) / run.text.size if steps else 1


def _distortion(run: Run, has_dialog: bool) -> str:
    """Empty if there is none. Display type may be set as tightly or as oddly as it likes."""
    lettering = run.lettering
    if lettering is PLAIN and len(run.text.lines) == 1:
        return ""
    if lettering.blur >= 0.07 and (run.text.fixed or not has_dialog):
        return "blurred"
    if run.text.size >= _DISPLAY_PX:
        return ""
    if abs(lettering.slant) > 22 or not 0.62 < abs(lettering.stretch) < 1.65:
        return "warped"
    line_height = _line_height(run)
    if lettering.letter_spacing <= -0.11 or lettering.word_spacing <= -0.2 or line_height < 0.8:
        return "crushed together"
    if lettering.letter_spacing >= 0.45 or lettering.word_spacing >= 1.2 or line_height > 3.5:
        return "pulled apart"
    if lettering.blotted:
        return "blotted out"
    return "doubled by its shadow" if lettering.doubled else ""


def _askew(page: Structure) -> list[Run]:
    """Text that leans this way and that on one surface. A tilted card has one angle, and a fan turns one way."""
    found: list[Run] = []
    if any(run.lettering.angle for run in page.runs):
        for runs in page.panels().values():
            angles = [run.lettering.angle for run in runs]
            steps = [b - a for a, b in pairwise(angles) if a != b]
            if len(set(angles)) >= 3 and sum(a * b < 0 for a, b in pairwise(steps)) >= len(steps) / 3:
                found += [run for run in runs if 4 <= abs(run.lettering.angle) < 80 and run.text.size < _DISPLAY_PX]
    return found


def _is_turned(run: Run) -> bool:
    return abs(run.lettering.angle) >= 7 or (run.lettering.vertical and not _WRITTEN_DOWNWARDS.search(run.text.text))


def _is_broken_up(run: Run) -> bool:
    lines = len(run.text.lines)
    return lines >= 3 and len(run.text.text) < 7 * lines and not _WRITTEN_DOWNWARDS.search(run.text.text)


def distortion_faults(page: Structure) -> Iterator[Fault]:
    runs = page.runs
    # A page may blur what is behind its dialog.
    has_dialog = any(run.text.fixed and not run.lettering.blur for run in runs)
    distorted = [(run, how) for run in runs if (how := _distortion(run, has_dialog))]
    ways = " or ".join(dict.fromkeys(how for _, how in distorted))
    yield from _fault(page, [run for run, _ in distorted], ways, 0.3, 0.7)
    yield from _fault(page, _reversed(page), "mirrored or upside down", 0.03, 0.4)
    for disguise, how in _DISGUISES.items():
        yield from _fault(page, [run for run in runs if run.lettering.disguise == disguise], how, 0.1, 0.4)
    yield from _fault(page, _askew(page), "at random angles", 0.25, 0.5)
    yield from _fault(page, [run for run in runs if _is_turned(run)], "turned", 0.8)
    # A list of finished tasks is struck through on purpose.
    if page.is_widespread(run.text.box for run in runs if run.lettering.struck):
        yield from _fault(page, [run for run in runs if run.lettering.struck], "struck through", 0.7)
    yield from _fault(page, [run for run in runs if _is_broken_up(run)], "in lines of a few letters", 0.6)
    right_to_left = [run for run in runs if run.lettering.right_to_left]
    if right_to_left and not _WRITTEN_LEFTWARDS.search(page.capture.text):
        yield from _fault(page, right_to_left, "set right to left, in a script that is not", 0.8)
    # A poster, a slide or a kiosk has few words, or fits on a screen or two.
    if len(runs) >= 25 and page.capture.height > 3 * page.capture.viewport[1]:
        giant = [run for run in runs if run.text.size >= 36]
        # The lines of a song may all be that large.
        if page.is_widespread(run.text.box for run in giant):
            yield from (fault._replace(page_wide=True) for fault in _fault(page, giant, "36 px or larger", 0.7, 0.9))
