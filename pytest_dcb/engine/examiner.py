"""From a page to its verdicts and signature."""

import asyncio
import threading
from functools import cache
from importlib import import_module

from msgspec import Struct

from pytest_dcb.browser.blocked import minor_losses
from pytest_dcb.browser.renderer import Renderer, has_screenshot
from pytest_dcb.design import Design
from pytest_dcb.llm.pending import UnpaidError
from pytest_dcb.similarity import Scorer, Signature
from pytest_dcb.store import key_of
from pytest_dcb.suite import Brief
from pytest_dcb.verdicts.rules import Rules
from pytest_dcb.verdicts.verdict import Verdict
from pytest_dcb.version import code_version


class Findings(Struct):
    """All that is free to know about a design. Stored whole, so a cached run reads one small entry a design."""

    shot: str
    content_key: str
    signature: Signature
    verdicts: dict[str, Verdict]
    losses: list[str]
    rendering: str


@cache
def _import_the_solver() -> None:
    """Matching will need it, and its slow import can pass while the browser starts."""
    threading.Thread(target=import_module, args=["scipy.optimize"]).start()


async def examine(
    renderer: Renderer,
    scorer: Scorer,
    page: Design,
    brief: Brief | None,
    *,
    screenshot: bool,
    half: bool = False,
    rehearsing: bool = False,
) -> Findings:
    """Raises `BrokenDesignError` or `IncompleteError` for a page that cannot be scored."""
    store, shot_key = renderer.store, renderer.known_keys(page)[0]
    stage = (scorer.name, code_version(), brief.digest if brief else None)
    known = store.get("findings", key_of(shot_key, stage), Findings)
    if known and (not screenshot or has_screenshot(store, shot_key, half=half)):
        return known
    # Once Playwright's import is done, or the two would take turns and delay the browser.
    asyncio.get_running_loop().call_soon(_import_the_solver)
    shot = await renderer.render(
        page, screenshot=screenshot or scorer.needs_screenshot, half=half and not scorer.needs_screenshot
    )
    shot.require_scorable()
    if rehearsing and scorer.paid:
        raise UnpaidError
    checks = {criterion.id: rule for criterion in (brief.criteria if brief else []) if (rule := criterion.rule)}
    rules = Rules(shot.capture) if checks else None
    verdicts = {id: rules.decide(check) for id, check in checks.items() if rules}
    signature, losses = await scorer.sign(shot), minor_losses(shot.capture)
    findings = Findings(shot.key, shot.content_key, signature, verdicts, losses, key_of(shot.capture))
    store.put("findings", key_of(shot.key, stage), findings)
    return findings
