"""A value matches whole, in any usual spelling."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_dcb.verdicts.page_text import PageText
from pytest_dcb.verdicts.sums import total
from pytest_dcb.verdicts.values import Values
from pytest_dcb.verdicts.words import fold

# The value, what shows it, and what does not.
CASES = [
    ("$1,250", ["$1,250.00", "$ 1,250", "$\n1,250", "USD 1250", "1,250 USD", "$1.25k", "(-$1,250)", "$1,250/mo", "US$1,250."],
     ["$11,250", "$1,250.50", "€1,250", "$1.3k", "$1,250,000", "1,250 users", "$1,250k", "$12,50"]),
    ("$85", ["$85", "$85.00", "Price ($)\n85", "Total $9\n85.00", "$40–$85"], ["$850", "$8.5", "$85.99", "85%", "$9\n85", "$185"]),
    ("€1,234.50", ["1.234,50 €", "1 234,50 €", "EUR 1,234.5"], ["€1,234", "$1,234.50"]),
    ("12.5%", ["12.50 %", "12.5 percent", "+12.5%"], ["112.5%", "12.5", "12.55%", "2.5%"]),
    ("1,840", ["1840", "1 840", "1.84k", "1,840 members"], ["18,400", "1,840.5", "21,840", "1.840.000", "A1840"]),
    ("3", ["three rooms", "3×", "Qty: 3"], ["13", "3.5", "3 March", "3:15 pm"]),
    ("-18", ["−18 °C"], ["18 °C"]),
    ("-$140", ["−$140", "$-140", "($140.00)", "$(140)", "$ (140.00)", "(140 USD)", "Fees: ($140)", "Refund ($140)", "$140.00-",
               "▼ $140", "$140 CR", "– $140", "Fee − $140", "Discount - $140", "a loss of $140", "Net ($)\n(140)"],
     ["$140", "+$140", "Total ($140)", "Cleaning - $140", "Cleaning—$140", "- $140 for cleaning", "$90–$140", "$90 - $140",
      "$140-$190", "$140- $190", "($140 a night)", "$140 ▼ 4%", "$140 - paid", "±$140", "Deposit $90 - $140"]),
    ("($140)", ["-$140", "($140.00)"], ["$140"]),
    ("Balance -$140", ["Balance: ($140)"], ["Balance $140"]),
    ("$140", ["Total ($140)", "($140)", "-$140", "$140-", "140USD", "$140 M L XL"], ["$140k/yr", "$140 million", "$140MM", "140¢"]),
    ("-4.2%", ["▼ 4.2%", "↓4.2%", "▼\n4.2%", "4.2% ▼", "(4.2%)", "down 4.2%", "a 4.2% drop"],
     ["▲ 4.2%", "4.2%", "3%–4.2%", "40 (4.2%)", "down to 4.2%", "▼ +4.2%", "+/-4.2%", "1% ▼\n4.2%"]),
    ("+5.3%", ["+5.3%", "5.3%", "▲ 5.3%", "Growth – 5.3%", "Growth (5.3%)"], ["−5.3%", "▼ 5.3%", "(5.3%)", "down by 5.3%"]),
    ("+12 seats", ["12 seats"], ["-12 seats"]),
    ("20%", ["-20%", "20% off"], []),
    ("18 °C", ["18℃", "Store – 18 °C", "Store—18 °C", "- 18 °C", "12–18 °C", "12°-18°C", "12 - 18 °C", "(18 °C)", "↓ 18 °C", "−18 °C+"],
     ["−18 °C", "-18°C", "–18 °C", "Store − 18 °C", "Store−18 °C", "minus 18 °C", "-18\n°C", "-22 to -18 °C", "18 °C below zero",
      "Freezer 2 −18 °C", "−18 °C\n+ Add a sensor"]),
    ("-18 °C", ["− 18 °C", "minus 18°C", "-22–-18 °C", "4°/-18°C", "－18℃"], ["Store – 18 °C", "- 18 °C", "12°–18°C", "(18 °C)"]),
    ("18", ["-18", "Inbox (18)"], ["-18°", "−18 dB"]),
    ("-312", ["(312)", "– 312", "down 312"], ["★ 4.7 (312)", "Inbox (312)", "(312) 555-0100", "Declined 312", "– 312\n+", "A-312"]),
    ("-5 min", ["−5 minutes"], ["5 min", "2-5 min"]),
    ("2.5 kg", ["2,5 kg", "2½ kg"], ["2-5 kg", "2/5 kg", "2 5 kg", "-2.5 kg"]),
    ("5 kg", ["2–5 kg"], [".5 kg", "-5 kg"]),
    ("2-5 kg", ["2–5kg", "2 to 5 kg", "2 kg – 5 kg", "between 2 and 5 kg"], ["2.5 kg", "2,5 kg", "2/5 kg", "2\n5 kg", "2-50 kg"]),
    ("2-5", ["2 – 5"], ["2.5"]),
    ("$40 to $85", ["$40–85", "$40.00 - $85.00"], ["$40\n$85", "$40–$850", "$40–€85"]),
    ("10–15%", ["10% to 15%"], ["10.15%"]),
    ("-22 to -18 °C", ["−22 °C – −18 °C"], ["22–18 °C", "-22 to 18 °C"]),
    ("555-010-4477", ["555.010.4477", "(555) 010 4477"], []),
    ("1,375 kg", ["1375 kg", "1 375 kg", "1’375 kg"], ["1.375 kg", "1-375 kg"]),
    ("1.375 kg", ["1.3750 kg"], ["1,375 kg"]),
    ("375 kg", [], ["1’375 kg", "0,375 kg"]),
    ("₹450,000", ["₹4,50,000", "₹4.5 lakh", "₹4.5L", "Rs. 4.5 lacs", "4.5 lakh rupees", "₹0.045 Cr", "₨ 450000", "Rs.4,50,000/-"],
     ["₹45 lakh", "4.5 L", "hrs 450,000", "RS\n450,000"]),
    ("₹45", ["Rs45", "45 Rs"], ["₹45 lakh", "₹45 crore", "₹45 Cr", "₹45 L"]),
    ("₹4,500", ["₹4,500.00 Cr"], []),
    ("RS-232", ["RS232", "RS 232"], ["₹232"]),
    ("¥85,000", ["85,000円", "8.5万円", "8万5000円", "￥85,000", "税込85,000円 2点", "85000元"], ["85,000万円", "1万85,000円"]),
    ("$0.99", ["99¢", "99 cents", "$.99"], ["99p", "9.9¢", "99 per cent"]),
    ("99¢", ["$0.99"], ["$99", "99"]),
    ("£0.50", ["50p", "50 pence"], ["50 pages", "50¢"]),
    ("$1,200,000", ["$1.2 M", "$1.2MM", "$1.2m/yr", "$1.2-million"], ["1.2 mm"]),
    ("42 kg", ["42kg", "42.0 kilograms", "42\nKG"], ["420 kg", "42 lb", "1.42 kg"]),
    ("14 March 2027", ["Mar 14, 2027", "2027-03-14", "14/03/2027", "3/14/27", "March 14th", "Sun 14 Mar", "12–14 March", "14\nMAR"],
     ["14 March 2026", "4 March", "14 May", "March 2027", "March 1", "2026-03-14", "$14 March"]),
    ("March 14, 2027", ["14 March 2027", "the 14th of March"], ["March 15, 2027"]),
    ("01/02/2027", ["01/02/2027"], ["2 January 2027"]),
    ("2:30 pm", ["14:30", "2.30 PM", "2:30–3:15 pm", "2:30p.m."], ["12:30 pm", "2:30 am", "02:30", "2:35 pm"]),
    ("9:00 am", ["9am", "09:00", "9–11 am", "9:00–1:00 pm"], ["9 pm", "19:00", "9 apples"]),
    ("1 h 30 min", ["90 minutes", "1h 30m", "1.5 hours", "1h30"], ["30 min", "1 hour"]),
    ("O'Neil & Sons", ["O’NEIL and sons"], ["O'Neill & Sons"]),
    ("Zoë Müller-Brandt", ["ZOE MULLER–BRANDT"], ["Zoë Müller"]),
    ("Miso", ["Miso's visit", "“miso”"], ["Misophonia"]),
    ("INV-2041", ["#INV 2041", "inv2041"], ["INV-20411", "INV-2041.5"]),
    ("v2.4", ["V2.4"], ["v2.4.1", "v24"]),
    ("C++", ["c++ tutor"], ["C tutor"]),
    ("$29/month", ["$29.00 per month", "$29 / mo"], ["$29/year", "$290/month"]),
    ("東京", ["東京都"], ["京都"]),
    ("✓", ["✓ done"], ["done"]),
]  # fmt: skip


def shows(text, value):
    return bool(Values(fold(text)).find(value))


@pytest.mark.parametrize(("value", "text"), [(value, text) for value, texts, _ in CASES for text in texts])
def test_shown(value, text):
    assert shows(text, value)


@pytest.mark.parametrize(("value", "text"), [(value, text) for value, _, texts in CASES for text in texts])
def test_not_shown(value, text):
    assert not shows(text, value)


@given(st.integers(1, 10**10), st.integers(1, 10**10), st.sampled_from(["${:,.2f}", "$ {:.2f}", "{:,.2f} USD"]))
def test_an_amount_matches_only_itself(cents, other, spelling):
    assert shows(f"Due: {spelling.format(other / 100)}.", f"${cents / 100:,.2f}") == (cents == other)
    assert shows(f"Due: {spelling.format(cents / 100)}.", f"${cents / 100:,.2f}")


@given(
    st.dates(datetime.date(2000, 1, 1), datetime.date(2090, 1, 1)),
    st.sampled_from(["%d %B %Y", "%a, %b %d, %Y", "%Y-%m-%d", "%Y-%m-%dT10:00"]),
)
def test_a_date_matches_only_itself(day, spelling):
    assert shows(day.strftime(spelling), day.strftime("%d %B %Y"))
    assert not shows((day + datetime.timedelta(1)).strftime(spelling), day.strftime("%d %B %Y"))


NEGATIVES = ["-{}", "−{}", "− {}", "({})", "{}-", "▼ {}", "{} ↓", "minus {}"]
NOT_NEGATIVES = ["{}", "+{}", "▲ {}", "Item – {}", "Item ({})", "- {} each", "{} – final"]


@given(
    st.integers(1, 10**8),
    st.sampled_from(["${:,.2f}", "{:,.2f} €", "{:.2f}%"]),
    st.sampled_from(NEGATIVES + NOT_NEGATIVES),
)
def test_a_signed_amount_matches_its_own_sign_and_an_unsigned_one_either(cents, spelling, marks):
    amount = spelling.format(cents / 100)
    text = f"Heading\n{marks.format(amount)}\nNext"
    assert shows(text, amount)
    assert shows(text, f"-{amount}") == (marks in NEGATIVES)
    assert shows(text, f"+{amount}") == (marks in NOT_NEGATIVES)


@given(st.integers(-999, 999), st.sampled_from(["°C", "kg", "m", "dB", "V", "metres"]))
def test_a_measurement_does_not_flip(number, unit):
    assert shows(f"Reading {number} {unit}", f"{number} {unit}")
    assert shows(f"Reading {-number} {unit}", f"{number} {unit}") == (number == 0)


@given(st.integers(1, 999), st.integers(1, 999), st.permutations(["-", ".", "/"]))
def test_a_range_a_decimal_and_a_fraction_differ(first, second, marks):
    value, other = (f"{first}{mark}{second} kg" for mark in marks[:2])
    assert shows(value, value)
    assert not shows(other, value) or marks[:2] == ["/", "-"]


@given(st.text("abM $€%0123,.:/-", min_size=1).filter(str.strip))
def test_any_value_is_found_in_its_own_spelling(value):
    assert shows(value.strip(), value)


@pytest.mark.parametrize(
    ("amounts", "met"),
    [
        (["$85", "$40", "$5.00-", "$120"], True),
        (["$85", "$40", "-$5", "$130"], False),
        (["– $85", "– $40", "$5", "$130"], True),
        (["$2", "$3", "99¢", "$5.99"], True),
        (["₹2 lakh", "₹50,000", "₹1.5 lakh", "₹4 lakh"], True),
    ],
)
def test_a_total_adds_its_rows_in_any_spelling(render, amounts, met):
    rows = "".join(
        f"<tr><td>{name}<td>{amount}" for name, amount in zip(["A", "B", "C", "Total"], amounts, strict=True)
    )
    page = PageText(render(f"<!doctype html><meta charset=utf-8><table>{rows}</table>").capture)
    assert total(page, ["total"]).met is met
