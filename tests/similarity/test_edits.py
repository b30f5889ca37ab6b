import asyncio

import pytest

from pytest_dcb.browser.renderer import Renderer
from pytest_dcb.design import Design
from pytest_dcb.llm.client import Client
from pytest_dcb.similarity import compare, load_scorer
from pytest_dcb.similarity.training.edits import NUISANCES, STRUCTURAL, Edit, variants_of
from pytest_dcb.similarity.training.pairs import pairs_in
from pytest_dcb.similarity.training.screens import screen
from pytest_dcb.store import Store

ENTRANCE = "<style>.panel { animation: in 1s } @keyframes in { from { opacity: 0 } } * { transition: all 1s }</style>"
PAGE = Design(screen(aside=True).html + ENTRANCE)
FAMILIES = [*NUISANCES, *STRUCTURAL, "markup"]


@pytest.fixture(scope="module")
def edited(shared_store):
    """The variants and signatures of the page as it is, after each family, and as it is again."""

    async def edit():
        async with Renderer(Store(shared_store)) as renderer:
            edits = [Edit(), *(Edit((family,), 3) for family in FAMILIES), Edit()]
            variants = await variants_of(PAGE, edits, renderer)
            return variants, [
                await load_scorer(None, renderer.store, Client()).sign(variant.rendering) for variant in variants
            ]

    return asyncio.run(edit())


@pytest.mark.parametrize("family", NUISANCES)
def test_a_nuisance_edit_changes_the_page_and_not_its_design(edited, family):
    (variants, signatures), number = edited, FAMILIES.index(family) + 1
    assert variants[number].rendering.capture != variants[0].rendering.capture
    assert compare(signatures[0], signatures[number]).layout > 0.8


@pytest.mark.parametrize("family", STRUCTURAL)
def test_a_structural_edit_changes_the_layout(edited, family):
    (variants, signatures), number = edited, FAMILIES.index(family) + 1
    assert {target.family for target in variants[number].targets} == {family}
    assert compare(signatures[0], signatures[number]).layout < 0.99


def test_markup_edits_change_the_tree_and_no_score(edited):
    variants, signatures = edited
    assert len(variants[-2].rendering.capture.boxes) > len(variants[0].rendering.capture.boxes) + 10
    assert compare(signatures[0], signatures[-2]).similarity > 0.999


def test_edits_are_undone(edited):
    variants, _ = edited
    assert variants[-1].rendering.capture == variants[0].rendering.capture


def test_segments_are_followed_by_their_content(edited):
    variants, signatures = edited
    pairs = pairs_in(variants, [signature.segments for signature in signatures])
    themed = [(pair.anchor, pair.segment) for pair in pairs.nuisance if pair.family == "theme"]
    assert themed == [(n, n) for n in range(len(signatures[0].segments))]
    assert {pair.family for pair in pairs.nuisance} == set(NUISANCES)
    assert {pair.family for pair in pairs.structural} >= {"axis", "reorder"}
