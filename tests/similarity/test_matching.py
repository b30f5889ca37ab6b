from itertools import permutations, product

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pytest_dcb.errors import UsageError
from pytest_dcb.similarity import Segment, Signature, compare, compare_many, explain
from tests.similarity import literal

V = literal.V


def _stock():
    """Families of vectors whose cosines fall on both sides of 0.45 and of 0.90."""
    rng = np.random.default_rng(0)
    rows = [stem + noise * rng.normal(size=128) for stem in rng.normal(size=(3, 128)) for noise in (0, 0.3, 0.5, 1, 2)]
    return [(127 * row / np.abs(row).max()).astype(np.int8) for row in rows]


STOCK = _stock()


def page(parts, palette=None, calibration=None):
    segments = [Segment((0, 0, 1, 1), 0, "part", area, place) for _, area, place in parts]
    vectors = b"".join(STOCK[kind][: 128 if calibration else 64].tobytes() for kind, _, _ in parts)
    return Signature("test", palette or {}, segments, vectors, calibration)


def pages(most=14, calibration=None):
    areas = st.sampled_from([6007, 50_021, 310_019, 700_001, 2 * V]) | st.integers(6000, V)
    part = st.tuples(st.integers(0, len(STOCK) - 1), areas, st.sampled_from(["first", "first", "below", "overlay"]))
    colours = st.binary(min_size=3, max_size=3).map(lambda rgb: f"#{rgb.hex()}")
    palettes = st.dictionaries(st.sampled_from(list(literal.ROLES)), colours)
    return st.builds(page, st.lists(part, max_size=most), palettes, st.just(calibration))


two_pages = st.sampled_from([None, None, (0.9, 0.04)]).flatmap(lambda line: st.tuples(*[pages(calibration=line)] * 2))


@settings(max_examples=200)
@given(two_pages)
def test_the_fast_score_is_the_literal_one(pair):
    assert compare(*pair) == pytest.approx(literal.compare(*pair), abs=1e-9)


@given(pages(4), pages(4))
def test_no_other_matching_costs_less_or_earns_more_at_the_same_cost(a, b):
    n, m = len(a.segments), len(b.segments)
    w_a, w_b = literal.weights(a, range(n)), literal.weights(b, range(m))

    def worth(matches):
        s = [literal.alike(a, i, b, j) for i, j in matches]
        cost = sum(1 - one for one in s) + (n + m - 2 * len(s)) * (1 - 0.45) / 2
        return round(-cost, 9), sum(min(w_a[i], w_b[j]) * one for (i, j), one in zip(matches, s, strict=True))

    choices = set(permutations([*range(m), *[None] * n], n))
    best = max(worth([(i, j) for i, j in enumerate(choice) if j is not None]) for choice in choices)
    assert worth([(match.a, match.b) for match in explain(a, b).matches]) == pytest.approx(best, abs=1e-6)


@given(two_pages, st.randoms(use_true_random=False))
def test_it_is_symmetric_bounded_blind_to_order_and_one_for_a_copy(pair, random):
    a, b = pair
    order = random.sample(range(len(a.segments)), len(a.segments))
    shuffled = replace(a, segments=[a.segments[i] for i in order], vectors=a.codes[order].tobytes())
    assert compare(a, b) == compare(b, a) == compare(shuffled, b)
    assert all(0 <= part <= 1 for part in compare(a, b))
    assert compare(a, a) == compare(a, shuffled) == (1, 1, 1)


@settings(max_examples=15)
@given(st.lists(pages(), min_size=9, max_size=9))
def test_a_batch_gives_the_same_bits_as_single_pairs(signatures):
    pairs = list(product(signatures, repeat=2))
    assert compare_many(pairs).tolist() == [list(compare(*pair)) for pair in pairs]


@given(two_pages)
def test_an_explanation_adds_up_and_points_at_the_right_segments(pair):
    a, b = pair
    found = explain(a, b)
    if a.segments or b.segments:
        assert sum(match.share for match in found.matches) == pytest.approx(0.9 * found.score.layout)
    assert [m.cosine for m in found.matches] == pytest.approx([literal.alike(a, m.a, b, m.b) for m in found.matches])
    for one, matched, alone in (
        (a, [m.a for m in found.matches], found.only_a),
        (b, [m.b for m in found.matches], found.only_b),
    ):
        assert sorted(matched + alone) == literal.without_repeats(one, matched)


def test_more_of_the_same_card_is_free_and_something_new_is_not():
    card, other = (0, V // 4, "first"), (5, V // 4, "first")
    assert compare(page([card]), page([card] * 3)).layout == 1
    assert compare(page([card]), page([card, other])).layout == 0.5


def test_pages_with_no_segments_are_like_each_other_and_unlike_any_other():
    assert compare(page([]), page([])).layout == 1
    assert compare(page([]), page([(0, V, "first")])).layout == 0
    assert compare_many([]).shape == (0, 3)


def test_scorers_are_never_mixed():
    with pytest.raises(UsageError, match="different scorers cannot be compared: other and test"):
        compare(page([]), replace(page([]), scorer="other"))


@pytest.mark.parametrize("form", [msgspec.json, msgspec.msgpack])
def test_a_signature_survives_saving_and_a_damaged_one_is_refused(form):
    signature = page([(1, V, "first"), (7, 9000, "below")], {"ink": "#102030"}, (0.9, 0.1))
    assert form.decode(form.encode(signature), type=Signature) == signature
    with pytest.raises(msgspec.ValidationError, match="not the vectors of 2 segments"):
        form.decode(form.encode(msgspec.structs.asdict(signature) | {"vectors": b"short"}), type=Signature)
