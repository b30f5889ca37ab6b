"""Does a criterion's steps on a page: finds each control by its words, as the rules do, and operates it."""

from collections.abc import Iterable, Sequence

from pytest_dcb.browser.actions import ActionError, Actions, Target
from pytest_dcb.browser.capture import Capture, Control
from pytest_dcb.suite import Brief
from pytest_dcb.suite.model import Step, listed
from pytest_dcb.verdicts.controls import Controls
from pytest_dcb.verdicts.rules import Rules
from pytest_dcb.verdicts.words import fold

_MAX_TRIED = 20
_OPTIONS_LISTED = 15

Named = tuple[Control, str]
"""A control, and the name by which it was found."""


def describe(step: Step) -> str:
    """Such as `fill "email" with "a@b.example"`."""
    words = " or ".join(f'"{word}"' for word in listed(step.click or step.fill or step.choose))
    if step.click:
        return f"click {words}"
    if step.fill:
        return f'fill {words} with "{step.text}"'
    return f'choose "{step.text}" for {words}' if step.text else f"choose {words}"


def _is_exactly(name: str, words: list[str]) -> bool:
    return fold(name).strip() in map(fold, words)


def _closest_first(found: Iterable[Named], words: list[str]) -> list[Named]:
    """Whole names before longer ones, and among equals the first on the page."""
    return sorted(found, key=lambda named: (not _is_exactly(named[1], words), len(named[1].split()) > 4))


class StepRunner:
    """Does one list of steps, and records how that went."""

    def __init__(self, steps: Sequence[Step], brief: Brief) -> None:
        self._steps, self._brief = steps, brief
        self.current = "loading the page"
        """The step that was begun last."""
        self.failure = ""
        self.before = Capture()
        """The page before the last step."""
        self.moments: list[Capture] = []
        """The page at points during its reaction to the last step."""

    async def perform(self, actions: Actions) -> None:
        self.failure = ""
        for number, step in enumerate(self._steps, 1):
            self.current, is_last = f"step {number}, {describe(step)},", number == len(self._steps)
            try:
                self.before = await actions.look()
                await self._do(actions, step, is_last)
                self.moments = await actions.wait(watch=is_last)
            except ActionError as error:
                self.failure = f"{self.current} failed: {error}"
                return

    def _controls_on(self, capture: Capture) -> Controls:
        if capture.excess:
            raise ActionError(f"the page {capture.excess}")
        return Rules(capture, self._brief).controls

    async def _do(self, actions: Actions, step: Step, is_last: bool) -> None:
        controls, words = self._controls_on(self.before), listed(step.click or step.fill or step.choose)
        if step.choose:
            await self._choose(actions, controls, words, step.text)
        elif step.fill:
            fields = [named for named in controls.fields_named(words) if _takes_text(named[0])]
            if not fields:
                raise ActionError(_none_named("field to type in", self.before))
            control, target = await _reach(actions, _closest_first(fields, words))
            await actions.fill(control, target, step.text or "", commit=is_last)
        else:
            found = _closest_first(controls.controls_named(words), words)
            if not found:
                raise ActionError(_none_named("control", self.before))
            # "Search" means the button, where a field beside it has that name too.
            pressed = [named for named in found if named[0].role != "input" and not named[0].options]
            await actions.click((await _reach(actions, pressed or found))[1])

    async def _choose(self, actions: Actions, controls: Controls, words: list[str], text: str | None) -> None:
        """With no `text`, the words name the option itself."""
        wanted = [text] if text else words
        fields = _closest_first([*controls.fields_named(words), *controls.controls_named(words)], words)
        if not fields:
            raise ActionError(_none_named("field", self.before))
        boxes = {control.box for control, _ in fields}
        options = [named for named in _options(controls, wanted) if _is_within(self.before, named[0].box, boxes)]
        # A closed menu shows its value, which is no option to click.
        options = [named for named in options if named[0].role == "choice" or not _is_opener(named[0], words)]
        if options:
            await _pick(actions, options)
            return
        if not text and not any(control.options for control, _ in fields):
            await _pick(actions, fields)
            return
        menus = [named for named in fields if named[0].role != "choice"]
        if not menus:
            raise ActionError(_no_option(control.text or " ".join(control.names[:1]) for control, _ in fields))
        control, target = await _reach(actions, [named for named in menus if named[0].role == "select"] or menus)
        if target.options is not None:
            await actions.select(control, _native_option(controls, target.options, wanted))
            return
        await actions.click(target)
        await actions.wait()
        opened, known = await actions.look(), {(one.role, one.text) for one in self.before.controls}
        new = [one for one in opened.controls if (one.role, one.text) not in known]
        if not (options := [named for named in _options(self._controls_on(opened), wanted) if named[0] in new]):
            raise ActionError(_no_option(one.text for one in new))
        await _pick(actions, options)


def _takes_text(control: Control) -> bool:
    return control.role in ("input", "slider") or (control.role == "select" and not control.options)


def _is_opener(control: Control, words: list[str]) -> bool:
    """Whether it has the field's name itself, as a menu's button has and one of a row of chips has not."""
    return any(fold(word) in fold(name) for word in words for name in (control.text, *control.names))


def _is_within(capture: Capture, box: int, holders: set[int]) -> bool:
    while box >= 0 and box not in holders:
        box = capture.boxes[box].parent
    return box >= 0


def _options(controls: Controls, words: list[str]) -> list[Named]:
    found = [named for named in controls.controls_named(words) if named[0].role not in ("input", "select", "slider")]
    return _closest_first(found, words)


def _native_option(controls: Controls, options: list[tuple[str, bool]], words: list[str]) -> int:
    numbers = [n for n, (label, _) in enumerate(options) if _is_exactly(label, words)]
    numbers = numbers or [n for n, (label, _) in enumerate(options) if controls.is_named(label, words)]
    if not numbers:
        raise ActionError(_no_option(label for label, _ in options))
    label, enabled = options[numbers[0]]
    if not enabled:
        raise ActionError(f'the option "{label[:80]}" is disabled')
    return numbers[0]


def _some(names: Iterable[str]) -> str:
    distinct = [name[:30] for name in dict.fromkeys(names) if name]
    return ", ".join(distinct[:_OPTIONS_LISTED]) + (", …" if len(distinct) > _OPTIONS_LISTED else "") or "none"


def _no_option(names: Iterable[str]) -> str:
    return f"no option has that name. The options are: {_some(names)}"


def _none_named(what: str, capture: Capture) -> str:
    names = (control.text or " ".join(control.names[:1]) for control in capture.controls)
    return f"no visible {what} has that name. The controls are: {_some(names)}"


async def _pick(actions: Actions, options: list[Named]) -> None:
    _, target = await _reach(actions, options)
    if target.chosen:
        # A click would untick it.
        await actions.begin()
    else:
        await actions.click(target)


async def _reach(actions: Actions, found: list[Named]) -> tuple[Control, Target]:
    """The first that a user could operate. One behind a dialog gives way to any other, a disabled one to its twins."""
    problem, disabled = "", None
    for control, name in found[:_MAX_TRIED]:
        if disabled not in (None, name):
            continue
        target = await actions.aim(control)
        if target.obstacle is None:
            return control, target
        if target.obstacle == "disabled":
            problem, disabled = f'the {control.role} "{name[:80]}" is disabled', name
        problem = problem or f'the {control.role} "{name[:80]}" is covered, or out of reach'
    raise ActionError(problem)
