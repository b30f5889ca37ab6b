"""Under a locale, a value is found in any usual local form, and another value is not."""

import datetime
from decimal import Decimal

import pytest
from babel import dates, numbers, units
from hypothesis import given
from hypothesis import strategies as st

from pytest_dcb.verdicts.locales import locale_of
from pytest_dcb.verdicts.values import Values
from pytest_dcb.verdicts.words import fold

# The locale, the value, what shows it, and what does not.
CASES = [
    (None, "CHF 85.00", ["85 CHF", "CHF85"], ["85 SEK", "€85", "85"]),
    (None, "USD 85", ["$85", "US$85"], ["CA$85", "85 AUD", "R$85"]),
    (None, "10", ["Top 10", "try 10 PHP"], []),
    (None, "CVE 2024", ["CVE-2024"], []),
    (None, "¥12,800", ["12,800円", "１２，８００円"], []),
    ("en-US", "4 March 2027", ["03/04/2027"], ["04/03/2027"]),
    ("en-GB", "4 March 2027", ["04/03/2027"], ["03/04/2027"]),
    ("en-CA", "$85", ["CAD 85", "85 Canadian dollars"], ["US$85"]),
    ("de-DE", "1.234", ["1234", "1 234", "1.234,00", "1’234"], ["1,234", "1.234,5", "11.234"]),
    ("de-DE", "1,234", ["1,2340"], ["1.234", "1234"]),
    ("de-DE", "234", [], ["1.234", "1\u202f234", "1,234"]),
    ("de-DE", "1.250 €", ["1.250,00\u00a0€", "€ 1.250", "EUR 1250", "1.250,– €", "1.250 Euro", "1,25 Tsd. €", "1.250 € 1.400 €", "€1,250.00"],
     ["1,250 €", "1.250 $", "1.250 CHF", "1.250,50 €", "1.250 Gäste"]),
    ("de-DE", "1.200.000 €", ["1,2 Mio. €", "1,2 Millionen Euro"], ["1,2 Mrd. €", "12 Mio. €"]),
    ("de-DE", "1.000.000.000", ["1 Milliarde"], ["1 Billion"]),
    ("de-DE", "-140 €", ["−140,00 €", "Rabatt – 140 €"], ["140 €", "Reinigung – 140 €"]),
    ("de-DE", "12,5 %", ["12,50%", "12,5 Prozent"], ["125 %"]),
    ("de-DE", "14. März 2027", ["14.03.2027", "14.3.27", "So., 14. März", "14.03.", "2027-03-14", "12.–14. März", "12.03.2027-14.03.2027", "14\nMÄRZ"],
     ["14. Mai 2027", "14.03.2026", "4. März", "März 2027"]),
    ("de-DE", "4 March", ["04.03.", "04.03", "4.3.2027"], ["03.04", "03.04.", "03.04.2027", "3/4/2027"]),
    ("de-DE", "04.03", ["4. März"], ["3. April"]),
    ("de-DE", "12", ["im Mai 12 Buchungen"], ["12. Mai"]),
    ("de-DE", "Sonntag, 14. März", ["So., 14.03.2027"], ["Mo., 14.03.2027"]),
    ("de-DE", "14:30 Uhr", ["14:30", "14.30 Uhr", "14.30–15.15 Uhr"], ["2:30", "14:35 Uhr", "14,30 €"]),
    ("de-DE", "6", ["6 Bio-Eier"], ["6 Mio."]),
    ("de-DE", "40–85 €", ["40 € bis 85 €", "40,00 – 85,00 €"], ["40 $ bis 85 €"]),
    ("fr-FR", "5 kg", ["au moins 5 kg"], ["−5 kg"]),
    ("ja-JP", "12", ["12京都", "12 万年筆"], ["12万"]),
    ("de-DE", "12:30", ["12:30 am Montag"], []),
    ("de-DE", "90 Minuten", ["1 Std. 30 Min.", "1,5 Stunden"], ["30 Min.", "15 Stunden"]),
    ("de-DE", "42 kg", ["42 Kilogramm"], ["42 Gramm", "-42 Kilogramm"]),
    ("de-DE", "5 m", ["5 Meter"], ["5 Monate"]),
    ("de-DE", "2–5 kg", ["2 bis 5 kg"], ["2,5 kg"]),
    ("de-DE", "29 €/Monat", ["29,00 € pro Monat"], ["29 € pro Jahr"]),
    ("de-CH", "85 CHF", ["CHF 85.00", "Fr. 85.–", "85.– CHF", "85 Franken"], ["85 €", "CHF 85.50"]),
    ("de-CH", "-1250.50 CHF", ["CHF-1’250.50"], ["CHF 1’250.50"]),
    ("fr-FR", "1 234,50 €", ["1\u202f234,50\u00a0€", "1.234,50 €", "1234,5 euros"], ["234,50 €", "1 234,50 $US", "1 234 €"]),
    ("fr-FR", "1 200 000 €", ["1,2 M€", "1,2 M €", "1,2 million d’euros"], ["1,2 Md €"]),
    ("fr-FR", "1er mars 2027", ["01/03/2027", "lun. 1 mars", "du 1er au 3 mars"], ["03/01/2027", "mar. 1 juin"]),
    ("fr-FR", "14 h 30", ["14:30", "14h30"], ["14 h 35", "4 h 30"]),
    ("fr-FR", "09:00", ["9 h", "9h00"], ["19 h"]),
    ("fr-FR", "1 h 30 min", ["90 minutes", "1 heure 30 minutes", "1 h 30"], ["30 min"]),
    ("fr-FR", "5 m", ["5 mètres"], ["5 millions"]),
    ("fr-CA", "85 $", ["85,00 $ CA", "85 dollars"], ["85 $ US"]),
    ("es-ES", "14 March 2027", ["14 de marzo de 2027"], ["14 de marzo de 2026"]),
    ("ja-JP", "¥12,800", ["12,800円", "￥１２，８００", "1万2800円", "1.28万円", "税込12,800円OFF"], ["12,800元", "12,800ドル", "12,800万円", "12,800人"]),
    ("ja-JP", "120,000,000円", ["1億2000万円", "1.2億円"], ["2000万円"]),
    ("ja-JP", "2027年3月4日", ["予約日2027/03/04", "3月4日(木)", "令和9年3月4日", "3/4", "27/03/04"], ["4月3日", "4/3", "3月14日", "2026年3月4日"]),
    ("ja-JP", "日曜日", ["3月14日（日）"], ["3月14日（月）"]),
    ("ja-JP", "14:30", ["午後2時30分", "14時半", "午前9:00 午後2:30"], ["午前2時30分", "14時間30分"]),
    ("ja-JP", "90分", ["所要時間1時間30分", "1時間半"], ["1時30分"]),
    ("ja-JP", "42 kg", ["42キログラム", "４２ｋｇ", "42㎏"], ["42グラム"]),
    ("ja-JP", "2〜5 kg", ["2～5kg"], ["2.5kg"]),
    ("ja-JP", "カート", ["カートに追加", "ｶｰﾄ", "ショッピングカート"], ["スカート", "カード"]),
    ("ja-JP", "パス", [], ["バス", "ハス"]),
    ("hi-IN", "₹4,50,000", ["₹४,५०,०००", "4.5 लाख रुपये", "रु. 450000", "₹4.5 lakh", "4,50,000 रुपए"], ["₹45 लाख", "₹4.5 करोड़", "4,50,000 डॉलर"]),
    ("hi-IN", "14 सितंबर 2027", ["१४ सितम्बर २०२७", "14 सित॰ 2027", "14/9/27"], ["14 दिसंबर 2027"]),
    ("hi-IN", "6 pm", ["शाम 6 बजे", "शाम ६:००"], ["सुबह 6 बजे", "6 रात"]),
    ("hi-IN", "42 kg", ["42 किलोग्राम", "42 कि॰ग्रा॰"], ["42 ग्राम"]),
    ("hi-IN", "राम", ["राम का टिकट"], ["रामू", "आराम", "रोम"]),
    ("ar-EG", "1,250.50 EGP", ["\u200f١٬٢٥٠٫٥٠\u00a0ج.م.\u200f", "1,250.50 جنيهًا", "ج.م 1250.5"], ["١٬٢٥٠٫٥٠ ر.س", "١٬٢٥٠ ج.م", "1,250.50 دولار"]),
    ("ar-EG", "14 March 2027", ["١٤ مارس ٢٠٢٧", "١٤\u200f/٣\u200f/٢٠٢٧"], ["١٤ مايو ٢٠٢٧"]),
    ("ar-EG", "2:30 pm", ["٢:٣٠ م", "2:30 مساءً"], ["٢:٣٠ ص"]),
    ("ar-EG", "12%", ["١٢٪\u061c", "٪١٢"], ["١٢"]),
    ("ar-EG", "-85 EGP", ["\u061c-\u200f٨٥ ج.م."], ["٨٥ ج.م."]),
    ("ar-EG", "القاهرة", ["بالقاهرة", "للقاهرة", "القَاهِرَة", "القـاهرة"], ["الظاهرة"]),
]  # fmt: skip
LABELS = [
    ("de-DE", "buchen", ["Jetzt buchen", "Buchung abschließen"], ["Handbuch", "Buchhaltung"]),
    ("de-DE", "Betrag", ["Gesamtbetrag", "Beträge"], ["Beitrag"]),
    ("de-DE", "Suche", ["Produktsuche", "Suchen"], ["Besucher"]),
    ("fr-FR", "réserver", ["Réservez", "Ma réservation"], ["Préserver"]),
    ("ja-JP", "予約する", ["今すぐ予約"], ["予定"]),
    ("hi-IN", "खोज", ["खोजें"], ["खाज"]),
    ("ar-EG", "حجز", ["احجز الآن", "تأكيد الحجز", "للحجز"], ["حجم"]),
    ("ar-EG", "فاتورة", ["والفاتورة"], []),
]
TAGS = st.sampled_from("de-DE de-CH fr-FR ja-JP hi-IN ar-EG".split())


def page(tag, text):
    return Values(fold(text), locale_of(tag))


@pytest.mark.parametrize(("tag", "value", "right", "wrong"), CASES, ids=[f"{case[0]} {case[1]}" for case in CASES])
def test_a_value(tag, value, right, wrong):
    assert [text for text in [value, *right, *wrong] if page(tag, text).find(value)] == [value, *right]


@pytest.mark.parametrize(("tag", "label", "right", "wrong"), LABELS)
def test_a_label(tag, label, right, wrong):
    assert [text for text in [*right, *wrong] if page(tag, text).find_label([label])] == right


@given(
    TAGS,
    st.integers(1, 10**9),
    st.permutations(["EUR", "CHF", "INR", "EGP", "USD", "GBP"]),
    st.sampled_from(["standard", "name"]),
)
def test_babels_amounts(tag, cents, codes, style):
    amount = Decimal(cents).scaleb(-2)
    text = numbers.format_currency(
        amount, codes[0], locale=locale_of(tag).data, format_type=style, numbering_system="default"
    )
    assert page(tag, text).find(f"{codes[0]} {amount}")
    assert not page(tag, text).find(f"{codes[1]} {amount}")
    assert not page(tag, text).find(f"{codes[0]} {amount * 10}")


@given(TAGS, st.integers(10, 99), st.integers(2, 10), st.sampled_from(["short", "long"]))
def test_babels_compact_numbers(tag, digits, power, width):
    text = numbers.format_compact_decimal(
        digits * 10**power, format_type=width, locale=locale_of(tag).data, fraction_digits=1
    )
    assert page(tag, text).find(str(digits * 10**power))
    assert not page(tag, text).find(str(digits * 10 ** (power + 1)))


@given(
    TAGS,
    st.dates(datetime.date(2000, 1, 1), datetime.date(2090, 1, 1)),
    st.sampled_from(["short", "medium", "long", "full"]),
)
def test_babels_dates(tag, day, width):
    text = dates.format_date(day, width, locale_of(tag).data)
    assert page(tag, text).find(day.isoformat())
    assert page(tag, day.isoformat()).find(text) or width == "full"
    assert not page(tag, text).find((day + datetime.timedelta(1)).isoformat())
    if day.month != day.day <= 12:
        assert not page(tag, text).find(day.replace(month=day.day, day=day.month).isoformat())


@given(TAGS, st.integers(0, 23), st.integers(0, 59))
def test_babels_times(tag, hour, minute):
    text = dates.format_time(datetime.time(hour, minute), "short", locale=locale_of(tag).data)
    assert page(tag, text).find(f"{hour:02}:{minute:02}")
    assert not page(tag, text).find(f"{(hour + 12) % 24:02}:{minute:02}")


@given(
    TAGS,
    st.integers(3, 9999),
    st.permutations([("kilogram", "kg"), ("kilometer", "km"), ("liter", "l"), ("day", "days")]),
    st.sampled_from(["short", "long"]),
)
def test_babels_units(tag, number, pairs, width):
    text = units.format_unit(number, pairs[0][0], width, locale=locale_of(tag).data)
    assert page(tag, text).find(f"{number} {pairs[0][1]}")
    assert not page(tag, text).find(f"{number} {pairs[1][1]}")


@pytest.mark.parametrize("tag", ["de-DE", "fr-FR", "ja-JP", "hi-IN", "ar-EG"])
def test_any_value_is_found_in_its_own_spelling(tag):
    pieces = "1H5 1.250 1,5 -3 14.03. 3/4 9:30 € % h m 円 3月4日 2時 ४५० रु. ٨٥ م A".split()
    values = [f"{first} {second}" for first in pieces for second in pieces]
    assert [value for value in values if not page(tag, value).find(value)] == []
