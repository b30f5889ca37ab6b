"""Ladders: three cumulative edits, at each of which S must move strictly the right way."""

from itertools import pairwise, product
from pathlib import Path

from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.design import read_design
from pytest_dcb.similarity.matching import compare
from pytest_dcb.similarity.scorer import Scorer
from pytest_dcb.similarity.signature import Signature
from pytest_dcb.similarity.training.edits import Edit, variants_of
from pytest_dcb.similarity.training.pairs import seed_of
from pytest_dcb.similarity.training.screens import Ladder

KINDS = {"style": ("restyle",), "structure": ("rearrange",), "both": ("restyle", "rearrange")}
_PLANS = list(product((False, True), KINDS))


def is_monotone(anchor: Signature, rungs: list[Signature], *, toward: bool) -> bool:
    scores = [compare(anchor, rung).similarity for rung in rungs]
    return all(later > earlier if toward else later < earlier for earlier, later in pairwise(scores))


async def check_written_ladder(ladder: Ladder, renderer: Renderer, scorer: Scorer) -> bool:
    renderings = [
        await renderer.render(page, screenshot=scorer.needs_screenshot) for page in (ladder.anchor, *ladder.rungs)
    ]
    anchor, *rungs = [await scorer.sign(rendering) for rendering in renderings]
    return is_monotone(anchor, rungs, toward=ladder.toward)


async def check_generated_ladder(
    path: Path, number: int, renderer: Renderer, scorer: Scorer, seed: int
) -> tuple[str, bool] | None:
    """The kind of the numbered ladder on this page and whether it holds, or None if the page has too few parts.

    A ladder moves away from the original, or toward the page that a fourth edit gives.
    """
    page, (toward, kind) = read_design(path), _PLANS[number % len(_PLANS)]
    edits = [Edit(KINDS[kind], seed_of(page.digest, seed, number, rung), rung) for rung in range(3 + toward)]
    original, *steps = await variants_of(page, [Edit(), *edits], renderer, screenshots=scorer.needs_screenshot)
    if kind != "style" and not all(step.targets for step in steps):
        return None
    anchor, *rungs = [
        await scorer.sign(variant.rendering) for variant in (steps[3] if toward else original, *steps[:3])
    ]
    return kind, is_monotone(anchor, rungs, toward=toward)
