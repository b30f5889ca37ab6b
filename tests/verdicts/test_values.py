"""A value matches whole, in any usual spelling."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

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


@given(st.text("abM $€%0123,.:/-", min_size=1).filter(str.strip))
def test_any_value_is_found_in_its_own_spelling(value):
    assert shows(value.strip(), value)
