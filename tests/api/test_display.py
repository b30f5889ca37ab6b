import pytest

from pytest_dcb import api
from tests.project import META_VIEWPORT, design, phone_design

LEGIBLE = [{"text": "It can be read.", "check": {"craft": "legible"}}]


def test_viewport_and_locale_decide_how_a_design_is_shown(evaluator):
    on_desktop, on_phone = (
        evaluator.score(design(), "Prices.", criteria=LEGIBLE, viewport=v) for v in (None, "390x844")
    )
    assert (on_desktop.appropriateness, on_phone.appropriateness) == (1, 0)
    with pytest.raises(api.UsageError, match="at 1280x720 and at 390x844"):
        api.compare(on_desktop.signature, on_phone.signature)
    page = (
        design() + "<p id=p></p><script>p.textContent = new Date().toLocaleString(undefined, {month: 'long'})</script>"
    )
    criteria = [{"text": "The month.", "check": {"shows": "janvier"}}]
    assert [evaluator.score(page, "Prices.", criteria=criteria, locale=tag).reward for tag in (None, "fr")] == [0.5, 1]


@pytest.mark.parametrize("mistake", [{"viewport": "wide"}, {"viewport": (390, 844)}, {"locale": "xx-YY"}])
def test_a_mistaken_display_is_refused(evaluator, mistake):
    with pytest.raises(api.UsageError, match="such as"):
        evaluator.score(design(), "t0a", **mistake)


def test_similarity_and_parts_on_a_phone(evaluator):
    def signature(page):
        return evaluator.score(page, "t0a", viewport="390x844").signature

    cards = signature(phone_design())
    form = META_VIEWPORT + design("form").replace("380px", "300px").replace("340px", "280px")
    assert api.compare(cards, signature(phone_design(rows=11).replace("Visit", "Lesson"))).similarity > 0.9
    assert evaluator.compare(phone_design(), form, viewport="390x844").similarity < 0.6
    assert "top bar" in cards.parts
    assert not {"left sidebar", "right-hand panel"} & cards.parts.keys()
    assert cards.segments[0].weight > 0.9
