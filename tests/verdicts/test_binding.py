"""Figures belong to their labels: a moved one fails, and one that a design words its own way does not."""

import pytest

from pytest_dcb.suite import Check
from pytest_dcb.suite.model import Brief, Criterion
from pytest_dcb.verdicts.rules import Rules

RAISED = Check(shows="$61,200", by=["raised", "given"])
GOAL = Check(shows="$85,000", by=["goal", "target"])
TO_GO = Check(derived="$23,800", by=["to go", "still needed"])
DONORS = Check(shows="136", by=["donor", "supporter"])
INVITED = Check(shows="160", by=["invited", "total"])
CHECKS = [RAISED, GOAL, TO_GO, DONORS, INVITED]
BRIEF = Brief(
    "appeal",
    "appeal",
    "dashboard",
    "",
    [Criterion(f"C{n}", "Text", "content", "major", check=c) for n, c in enumerate(CHECKS)],
)
TILES = "<div style='display:flex;gap:200px'>{}</div>"


@pytest.fixture
def rules(render):
    return lambda body: Rules(render(f"<!doctype html>{body}").capture, BRIEF)


def tiles(*pairs):
    return TILES.format("".join(f"<div><p>{label}</p><h2>{figure}</h2></div>" for label, figure in pairs))


@pytest.mark.parametrize(
    ("figures", "met"),
    [
        (("$61,200", "$85,000", "$23,800"), [True, True, True]),
        (("$85,000", "$61,200", "$23,800"), [False, False, True]),
        (("$23,800", "$85,000", "$61,200"), [False, True, False]),
    ],
)
def test_only_the_figures_that_traded_places_fail(rules, figures, met):
    page = rules(tiles(*zip(("Raised", "Goal", "To go"), figures, strict=True)))
    assert [page.decide(check).met for check in (RAISED, GOAL, TO_GO)] == met


def test_a_design_may_use_its_own_words(rules):
    page = rules(tiles(("In the kitty", "$61,200"), ("The summit", "$85,000")))
    assert page.decide(RAISED)
    assert page.decide(GOAL)
    assert not page.decide(Check(shows="$61,200", by="raised"))
    assert not page.decide(Check(shows="$61,200", by=["Biscuit", "dog"]))


def test_a_figure_fails_under_the_label_of_another(rules):
    assert not rules(tiles(("Goal", "$61,200"), ("In the kitty", "$85,000"))).decide(RAISED)


def test_a_figure_with_no_words_by_it_fails(rules):
    assert not rules("<h1>Appeal</h1><p style='margin-top:400px'>$61,200").decide(RAISED)


def test_a_count_cannot_exceed_its_whole(rules):
    assert rules("<p>136 of 160 donors").decide(DONORS)
    assert not rules("<p>160 of 136 donors").decide(DONORS)


@pytest.mark.parametrize(("headline", "met"), [("$16,200", False), ("$61,200", True)])
def test_small_print_does_not_rescue_a_wrong_headline(rules, headline, met):
    page = tiles(("Raised", headline), ("Goal", "$85,000")) + "<p style='font-size:10px'>We have raised $61,200"
    assert rules(page).decide(RAISED).met is met


@pytest.mark.parametrize(
    ("readings", "on_bar", "met"),
    [(("4.3", "36.9"), "", True), (("36.9", "4.3"), "", False), (("4.3", "36.9"), "5.1", False)],
)
def test_a_figure_over_a_bar_belongs_to_the_name_under_it(rules, readings, on_bar, met):
    def row(cells, style=""):
        columns = "".join(f"<div style='width:200px;text-align:center;{style}'>{cell}</div>" for cell in cells)
        return f"<div style='display:flex;gap:40px'>{columns}</div>"

    notes = f"<p style='position:absolute;left:900px;top:0'>{'Every store is checked twice a day. ' * 40}</p>"
    bars = row([on_bar, ""], "height:300px;background:gold")
    page = rules(row(readings) + bars + notes + row(["Archive<br>2 to 6", "Incubator<br>36 to 38"]))
    assert page.decide(Check(shows="4.3", by="Archive")).met is met


def test_another_spelling_does_not_rescue_a_misplaced_figure(rules):
    page = rules(tiles(("Target", "62%"), ("Charge", "85%")))
    assert not page.decide(Check(shows_any=["85%", "85"], by=["target", "goal"]))


@pytest.mark.parametrize(
    ("body", "value", "label", "met"),
    [
        ("Net profit: $125", "-$125", "net profit", False),
        ("Net profit: −$125", "-$125", "net profit", True),
        ("Net profit: ($125)", "-$125", "net profit", True),
        ("Net loss: $125", "-$125", "net", True),
        ("Net profit: −$125", "$125", "net profit", False),
        ("Discount: −$125", "$125", "discount", True),
        ("Change: −5.3%", "+5.3%", "change", False),
        ("Change: ▼ 5.3%", "+5.3%", "change", False),
        ("Change: −5.3%", "+5.28%", "change", False),
        ("Change: 5.3%", "+5.3%", "change", True),
        ("Average: −18 °C", "18 °C", "average", False),
        ("Average: −18 °C", "18", "average", False),
        ("Average: 18 °C", "18 °C", "average", True),
        ("Average – 18 °C", "18 °C", "average", True),
    ],
)
def test_a_derived_value_keeps_its_sign(rules, body, value, label, met):
    assert rules(f"<p>{body}").decide(Check(derived=value, by=label)).met is met


@pytest.mark.parametrize(
    "body", ["<select><option>No reply yet</select>", "<label>Reason, if replying <input></label>"]
)
def test_a_control_that_only_speaks_of_an_action_does_not_offer_it(rules, body):
    assert not rules(body).decide(Check(control="reply"))


@pytest.mark.parametrize(("first", "second", "met"), [("$61,200", "$85,000", True), ("$85,000", "$61,200", False)])
def test_a_caption_may_run_on_from_its_figure(rules, first, second, met):
    assert rules(f"<div><h2>{first}</h2><p>raised toward a goal of {second}</div>").decide(RAISED).met is met


def test_a_word_on_a_button_is_no_caption(rules):
    page = tiles(("In the kitty", "$61,200")) + "<div style='margin-top:300px'><{0}>Raised</{0}><h2>$50</h2></div>"
    assert rules(page.format("button")).decide(RAISED)
    assert not rules(page.format("p")).decide(RAISED)


@pytest.mark.parametrize(("other", "met"), [("30 days", True), ("30", False)])
def test_a_measurement_does_not_stand_in_for_a_count(render, other, met):
    brief = Brief("appeal", "appeal", "dashboard", "So far 136 people have given.", BRIEF.criteria)
    page = render(f"<!doctype html>{tiles(('Our friends', '136'), ('Donor', other))}").capture
    assert Rules(page, brief).decide(DONORS).met is met
