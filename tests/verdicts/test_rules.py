"""Each rule on real pages, in layouts usual and not."""

import pytest

from pytest_dcb.suite import Check
from pytest_dcb.verdicts.rules import Rules


@pytest.fixture
def decide(render):
    return lambda body, **rule: Rules(render(f"<!doctype html>{body}").capture).decide(Check(**rule))


PRICE_LISTS = {
    "rows": "<table><tr><td>Consultation<td>{}<tr><td>Vaccine<td>{}</table>",
    "columns": "<table><tr><th>Consultation<th>Vaccine<tr><td align=center>{}<td align=center>{}</table>",
    "cards": "<div style='display:flex;gap:40px'><div><h2>{}</h2>Consultation</div><div><h2>{}</h2>Vaccine</div></div>",
    "a flat grid": "<dl style='display:grid;grid-template-columns:900px 90px'><dt>Consultation<dd>{}<dt>Vaccine<dd>{}</dl>",
    "a sentence": "<p>The consultation is {}, and the vaccine is {}.",
    "loose parts": "<i style='position:absolute;left:40px;top:40px'>Consultation</i>"
    "<b style='position:absolute;left:60px;top:70px'>{}</b><i style='position:absolute;left:700px;top:400px'>Vaccine</i>"
    "<b style='position:absolute;left:720px;top:430px'>{}</b>",
}


@pytest.mark.parametrize("layout", PRICE_LISTS.values(), ids=PRICE_LISTS)
def test_a_value_stands_by_its_own_label_only(decide, layout):
    assert decide(layout.format("$85", "$40"), shows="$85", by="consultation")
    assert not decide(layout.format("$40", "$85"), shows="$85", by="consultation")


@pytest.mark.parametrize(
    ("body", "met"),
    [
        ("<sup>$</sup><b style='font-size:40px'>1,250</b>", True),
        ("<span>$1,</span><span>250</span><small>.00</small>", True),
        ("<b style='font-size:40px'>$1,250</b><sup>00</sup>", True),
        ("<b style='font-size:40px'>$1,250</b><sup>99</sup>", False),
        ("<span>$1</span><span>1,250</span>", False),
        ("<label>$ <input value=1250></label>", True),
        ("<table cellspacing=0 cellpadding=0><tr><td>$1,250<td>7</table>", True),
    ],
)
def test_markup_does_not_split_or_join_values(decide, body, met):
    assert decide(body, shows="$1,250").met is met


@pytest.mark.parametrize(
    ("body", "met"),
    [
        ("<button>Approve all</button>", True),
        ("<a href=#>Send for approval</a>", True),
        ("<button title=Approve>✓</button>", True),
        ("<span onclick=''>Approve</span>", True),
        ("<p>Approve</p>", False),
        ("<a href=#>Approvals</a>", False),
        ("<input placeholder='Search by name or approval'>", False),
        ("<select aria-label=Status><option>Awaiting approval</select>", False),
        (
            "<button>The claim that Ines sent last week is one of nine that need approval by the end of May</button>",
            False,
        ),
        ("<button>Approved</button>", False),
        ("<button>Disapprove</button>", False),
        ("<button style='color:#fff;background:#fff;border:0' title=Approve>Approve</button>", False),
    ],
)
def test_a_control_for_a_purpose(decide, body, met):
    assert decide(body, control=["approve", "accept"]).met is met


@pytest.mark.parametrize(
    ("body", "met"),
    [
        ("<label>Delivery date <input type=date></label>", True),
        ("<div><p>Delivery</p><input></div>", True),
        ("<div><p>Delivery</p><button>Today</button><button>Later</button></div>", True),
        ("<p>I want delivery on <select><option>Monday</select>", True),
        ("<button>Delivery</button>", False),
        ("<p>Delivery</p>", False),
        ("<p>We charge nothing for delivery in the city</p><label>Name <input></label>", False),
    ],
)
def test_a_field_for_a_purpose(decide, body, met):
    assert decide(body, field="delivery").met is met


@pytest.mark.parametrize(
    ("body", "met"),
    [
        ("<p>Balance: $12,480", True),
        ("<p>Balance: $12.5k", True),
        ("<p>Nothing of the kind", True),
        ("<p>Check your balance</p><p>We sent a reminder about the other invoice, which was for $7, last week", True),
        ("<p>Balance: $12,840", False),
        ("<p>Your balance after last week's payment is now $12,840", False),
        ("<p>Balance: $12,840</p><p>" + "Other news. " * 20 + "</p><p>A van costs $12,480", False),
        ("<div><h2>$12,840</h2><p>Balance</div>", False),
    ],
)
def test_a_derived_value_is_right_if_shown(decide, body, met):
    assert decide(body, derived="$12,480", by="balance").met is met


@pytest.mark.parametrize(
    ("rows", "met"),
    [
        ("Visit $85|Vaccine $40|Total $125", True),
        ("Visit $85|Vaccine $40|Subtotal $125|Tax $10|Total $135", True),
        ("Visit $85|Vaccine $40|Deposit $25|Total $100", True),
        ("Visit $85|Vaccine $40|Member −$5|Total $120", True),
        ("Total $125", True),
        ("Visit $85|Vaccine $40|Total $135", False),
        ("Visit $85|Vaccine $40|Total $45", False),
        ("Visit $85|Vaccine $40|Chip $20|Total $60", False),
    ],
)
def test_a_total_agrees_with_its_rows(decide, rows, met):
    table = "".join(f"<tr><td>{row.replace(' ', '<td>')}" for row in rows.split("|"))
    assert decide(f"<table>{table}</table>", total="total").met is met


def test_a_derived_value_is_not_mistaken_for_a_known_one(decide):
    page, rule = "<p>The van came to $12,000 before tax", {"derived": "$12,480", "by": "total"}
    assert decide(page, **rule)
    assert not decide(page, **rule, about="van")
    assert decide(page, **rule, about="van", besides="$12,000")


def test_a_label_may_open_a_line_with_a_number(decide):
    assert decide("<p>Riverwest<p>418 Juniper Street<p>$1,720", shows="$1,720", by="418 Juniper")


def test_rules_combine_and_give_their_evidence(decide):
    page = "<p style='margin-top:200px'>Miso is OVERDUE</p>"
    assert decide(page, shows_any=["late", "overdue"]).evidence == '"overdue" is shown in "Miso is OVERDUE"'
    assert decide(page, shows=["Miso", "Rex"]).evidence == '"Rex" is not shown'
    assert decide(page, shows="Miso").place[1] == 200
    assert decide(page, lacks=["NaN"])
    assert not decide(page, lacks=["NaN", "overdue"])
    assert decide(page, any=[Check(shows="Rex"), Check(shows="Miso")])
    assert not decide(page, all=[Check(shows="Rex"), Check(shows="Miso")])


@pytest.mark.parametrize(
    ("body", "value", "met"),
    [
        ("<p>6 nights at €245 come to €1,470 for the lodge", "€1,600", True),
        ("<p>6 nights at €245 come to €1,570 for the lodge", "€1,600", False),
        ("<p>The lodge has 25 of 30 beds taken, or 83%", "85%", True),
        ("<p>The lodge has 25 of 30 beds taken, or 88%", "85%", False),
        ("<p>The lodge is 14 minutes away", "16", True),
        ("<p>Total: €400</p><p>Total: €700", "€1,600", True),
        ("<p>Total: €400", "€1,600", False),
        ("<p>" + "News. " * 30 + "<p>Total for your whole stay<p>€2,100", "€1,600", False),
    ],
)
def test_a_figure_that_answers_another_question_is_no_wrong_answer(decide, body, value, met):
    assert decide(body, derived=value, by="total", about="lodge").met is met


def test_a_word_in_a_row_does_not_name_its_buttons(decide):
    row = "<tr><td>Ada Moss<td>Type Rating<td width=300>Expires soon<td><button>Remind</button><button>Open</button>"
    assert not decide(f"<table>{row}</table>", field="type")


def test_an_action_is_not_a_status(decide):
    assert not decide("<button>Send and resolve</button>", control="resolved")
    assert decide("<button>Resolved</button>", control="resolved")


@pytest.mark.parametrize(("style", "met"), [("", False), ("text-shadow:0 0 1px red", True), ("color:#fff", True)])
def test_words_on_a_picture_need_ink(decide, style, met):
    picture = "<svg width=400 height=200 style='position:absolute'><circle r=500 /></svg>"
    title = f"<h1 style='position:relative;width:300px;color:transparent;{style}'>Salt Road</h1>"
    assert decide(picture + title, shows="Salt Road").met is met


def radios(legend, *options):
    choices = "".join(f"<label><input type=radio name=r>{option}</label>" for option in options)
    return f"<fieldset><legend>{legend}</legend>{choices}</fieldset>"


@pytest.mark.parametrize(
    ("body", "met"),
    [
        (radios("Delivery", "Post", "Courier"), True),
        (radios("Delivery") + radios("Payment", "Card", "Cash"), False),
        ("<p>Hi<p>Delivery</p><div role=group aria-label=Speed><button>Slow</button><button>Fast</button></div>", True),
        ("<p>Hi<p>Delivery</p><label><input type=checkbox>Cover the card fee</label>", False),
        ("<p>Hi<p>Delivery</p><input placeholder='Any day that suits you'>", True),
        ("<p>Hi<p>Delivery</p><label>Coupon <input></label>", False),
        ("<div><h3>Delivery</h3><label>From <input></label></div>", True),
        ("<div><h3>Delivery</h3><label>Why you are cancelling <input></label></div>", False),
    ],
)
def test_a_label_does_not_rename_a_field_that_has_another(decide, body, met):
    assert decide(body, field="delivery").met is met


def test_a_clickable_row_is_named_by_its_title(decide):
    row = "<tr onclick=''><td>Trail Shoe<td>270 left in four shops<td>Order today"
    assert decide(f"<table>{row * 6}</table>", control="shoe")
    assert not decide(f"<table>{row * 6}</table>", control="order")


@pytest.mark.parametrize(("beside", "met"), [("", True), ("<button>−</button>", False)])
def test_the_plus_of_a_stepper_adds_nothing(decide, beside, met):
    assert decide(f"<div>{beside}<button title=More>+</button></div>", control="add").met is met


def test_a_typed_message_does_not_name_its_box(decide):
    message = "We are sorry that the wait for Housing is now up to an hour, and thank you for your patience"
    assert not decide(f"<textarea aria-label=Notice cols=120>{message}</textarea>", control="housing")


@pytest.mark.parametrize(("pay", "met"), [("$989", True), ("", True), ("$919", False)])
def test_a_wrong_derived_value_is_found_by_its_row_and_column(decide, pay, met):
    rows = [("Ana Tupou", "$410"), ("Sione Fifita", "$350"), ("Mateo Quispe", pay)]
    cells = "".join(f"<tr><td>{name}<td>Picker<td>$21.50<td>{amount}" for name, amount in rows)
    table = f"<table cellpadding=12><tr><th>Name<th>Role<th>Rate<th>Pay{cells}</table>"
    assert decide(table, derived="$989", by="gross pay", about="Quispe").met is met


def test_what_is_raised_is_not_what_is_left_to_raise(decide):
    assert decide("<p>Raised: $5,000", derived="$5,400", by="left to raise")
    assert not decide("<p>Left to raise: $5,000", derived="$5,400", by="left to raise")


@pytest.mark.parametrize(("text", "met"), [("Pick one.", True), ("We bring it to your door. " * 5, False)])
def test_the_actions_on_a_card_are_not_options_of_its_title(decide, text, met):
    card = f"<div><h3>Delivery</h3><p>{text}</p><button>Save</button><button>Share</button></div>"
    assert decide(card, field="delivery").met is met
