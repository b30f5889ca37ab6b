"""The fault of `craft = "finished"` that surplus controls cause: heaps of fields that say nothing of their purpose."""

from collections import Counter
from collections.abc import Iterator

from pytest_dcb.browser.capture import FIELD_ROLES
from pytest_dcb.verdicts.craft.fault import Fault
from pytest_dcb.verdicts.craft.structure import Structure

FEWEST_STRAYS, STRAYS_PER_TEXT = 20, 0.25

_FEWEST_ROLES, _FEWEST_IN_LINE = 3, 4


def stray_faults(page: Structure) -> Iterator[Fault]:
    """A puzzle or a seat map has one or two sorts of field. In a table or a mixing desk, those of a sort line up."""
    capture = page.capture
    unlabelled = [
        (control.role, capture.boxes[control.box].rect)
        for control in capture.controls
        if control.role in FIELD_ROLES and not (control.text or control.names or control.group)
    ]
    columns = Counter((role, x, width) for role, (x, _, width, _) in unlabelled)
    rows = Counter((role, y, width) for role, (_, y, width, _) in unlabelled)
    strays = [
        (role, (x, y, width, height))
        for role, (x, y, width, height) in unlabelled
        if max(columns[role, x, width], rows[role, y, width]) < _FEWEST_IN_LINE
    ]
    are_many = len(strays) >= max(FEWEST_STRAYS, STRAYS_PER_TEXT * len(page.runs))
    if are_many and len({role for role, _ in strays}) >= _FEWEST_ROLES:
        yield Fault(
            f"{len(strays)} fields with no label are scattered over it", [rect for _, rect in strays], page_wide=True
        )
