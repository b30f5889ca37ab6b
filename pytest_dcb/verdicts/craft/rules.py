"""Decides the `craft` rules: legible, intact and finished."""

from functools import cached_property

from pytest_dcb.browser.capture import Capture
from pytest_dcb.suite.model import CraftRule
from pytest_dcb.verdicts.craft.arrangement import arrangement_faults
from pytest_dcb.verdicts.craft.clutter import clutter_faults
from pytest_dcb.verdicts.craft.distortion import distortion_faults
from pytest_dcb.verdicts.craft.fault import Fault
from pytest_dcb.verdicts.craft.finished import finish_faults
from pytest_dcb.verdicts.craft.intact import layout_faults
from pytest_dcb.verdicts.craft.legible import legibility_faults
from pytest_dcb.verdicts.craft.lines import Line, lines_of
from pytest_dcb.verdicts.craft.nesting import nesting_faults
from pytest_dcb.verdicts.craft.proportion import proportion_faults
from pytest_dcb.verdicts.craft.room import room_faults
from pytest_dcb.verdicts.craft.spacing import spacing_faults
from pytest_dcb.verdicts.craft.stray import stray_faults
from pytest_dcb.verdicts.craft.structure import Structure
from pytest_dcb.verdicts.craft.styling import styling_faults
from pytest_dcb.verdicts.locales import ENGLISH, Locale
from pytest_dcb.verdicts.verdict import Verdict

MAX_PLACES = 20

_IF_MET = {
    "legible": "no real share of the text is tiny, faint, squeezed, distorted or obscured, and no value is cut off",
    "intact": "parts line up in order, have room and do not collide, and the page has no spill or huge gap",
    "finished": "it is styled consistently, with no failed value, raw code, filler, empty chart or needless repeat",
}


class Craft:
    """The craft of one captured page. `brief` is its prompt: what that asks for is no fault."""

    def __init__(self, capture: Capture, brief: str = "", locale: Locale = ENGLISH) -> None:
        self.capture, self.brief, self.locale = capture, brief, locale

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.capture.texts)

    @cached_property
    def faults(self) -> dict[CraftRule, list[Fault]]:
        capture, page = self.capture, Structure(self.capture)
        return {
            "legible": [*legibility_faults(capture), *distortion_faults(page), *clutter_faults(page)],
            "intact": [
                *layout_faults(capture),
                *arrangement_faults(page),
                *room_faults(page),
                *spacing_faults(page),
                *proportion_faults(page),
                *nesting_faults(page, self.brief),
            ],
            "finished": [
                *finish_faults(page, self.lines, self.brief, self.locale.language),
                *styling_faults(page, self.brief),
                *stray_faults(page),
            ],
        }

    def decide(self, rule: CraftRule) -> Verdict:
        if not (faults := self.faults[rule]):
            return Verdict(True, _IF_MET[rule])
        places = tuple(place for fault in faults for place in fault.places[: MAX_PLACES // len(faults)])
        evidence = "; ".join(fault.problem for fault in faults)
        return Verdict(False, evidence, place=places[0] if places else None, places=places)
