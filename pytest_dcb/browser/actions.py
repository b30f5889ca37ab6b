"""Clicks, types and chooses on a loaded page with real input events, and lets the page react."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from pytest_dcb.browser.capture import Capture, Control
from pytest_dcb.design import ORIGIN
from pytest_dcb.display import is_phone

if TYPE_CHECKING:
    from pytest_dcb.browser.tab import Tab


class ActionError(Exception):
    """A user could not do this on the page. The message says why."""


class Interaction(NamedTuple):
    """What is done on a page between loading and measuring it."""

    key: str
    perform: Callable[[Actions], Awaitable[None]]


class Target(Struct):
    """A control that was scrolled into view."""

    obstacle: Literal["disabled", "covered"] | None = None
    point: tuple[float, float] = (0, 0)
    chosen: bool = False
    read_only: bool = False
    picked: bool = False
    """Its value comes from a picker of the browser's, as a date's does."""
    options: list[tuple[str, bool]] | None = None
    """For a native select, each option's words and whether it can be chosen."""


class Reaction(Struct):
    paused: bool = False
    destination: str = ""
    storage: str = ""
    """What the page that is left has in its local and session storage, as JSON."""
    form: str | None = None
    """The URL-encoded fields of a form that is posted to the destination."""


class Actions:
    """Controls are those of the latest `look`. Each input is followed by `wait`."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab

    async def look(self) -> Capture:
        return await self._tab.measure_in_place()

    async def aim(self, control: Control) -> Target:
        return msgspec.convert(await self._call("aim", control.box), Target)

    async def click(self, target: Target) -> None:
        """A tap, on a phone."""
        await self.begin()
        if is_phone(self._tab.display.viewport):
            await self._call("expectTap")
            await self._tab.page.touchscreen.tap(*target.point)
            await self._tab.run("dcbTapEnded()")
        else:
            await self._tab.page.mouse.click(*target.point)

    async def fill(self, control: Control, target: Target, text: str, *, commit: bool) -> None:
        """Replaces what the field holds. `commit` sends the change event that leaving the field would."""
        if target.read_only:
            raise ActionError("the field is read-only")
        if target.picked:
            await self.begin()
            if not await self._call("setValue", control.box, text):
                raise ActionError("the field does not take that value. Write a date as 2027-03-14, a time as 15:30")
            return
        await self.click(target)
        if not await self._call("selectAllIn", control.box):
            raise ActionError("the field takes no typing")
        keyboard = self._tab.page.keyboard
        await (keyboard.type(text) if text else keyboard.press("Backspace"))
        if commit and not text.endswith("\n"):
            await self._tab.run("dcbCommit()")

    async def select(self, control: Control, option: int) -> None:
        """A native select opens a window of the browser's, which no input event reaches."""
        await self.begin()
        await self._call("selectOption", control.box, option)

    async def wait(self, *, watch: bool = False) -> list[Capture]:
        """Lets the page react, and follows it to another page of the design.

        With `watch`, returns the page as it stood before each slow timer, such as the one that hides a toast.
        """
        moments = []
        script = f"__dcbReact({json.dumps(watch)})"
        while (reaction := msgspec.convert(await self._tab.evaluate(script), Reaction)).paused:
            moments.append(await self.look())
        if url := reaction.destination:
            if not url.startswith(f"{ORIGIN}/"):
                raise ActionError(f"it leads to another site, {urlsplit(url).hostname}")
            if not await self._tab.follow(url, reaction.storage, reaction.form):
                raise ActionError(f"it leads to {urlsplit(url).path[:200]}, which is no page of the design")
        return moments

    async def begin(self) -> None:
        """Starts the time that the page has to react. Every input does so itself."""
        await self._tab.evaluate("__dcbBeforeInput()")

    async def _call(self, function: str, *arguments: object) -> Any:
        return await self._tab.run(f"dcbTargets.{function}(...{json.dumps(arguments)})")
