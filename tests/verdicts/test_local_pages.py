"""Every rule on a booking page in German, French, Japanese, Hindi and Arabic. No font for their scripts is needed."""

from typing import NamedTuple

import pytest

from pytest_dcb.suite import Brief, Check
from pytest_dcb.suite.model import Criterion
from pytest_dcb.verdicts.craft import why_broken
from pytest_dcb.verdicts.rules import Rules

PAGE = """<!doctype html><html lang={tag} dir={direction}><meta charset=utf-8>
<style>body{{font:16px/1.5 sans-serif;max-width:760px;margin:32px auto}}section{{display:flex;gap:48px}}
table{{width:100%;margin:24px 0}}td+td{{text-align:end}}b{{display:block;font-size:20px}}</style>
<h1>{words[0]}</h1><p>{words[1]}</p>
<section><div>{words[2]}<b>{shown[0]}</b></div><div>{words[3]}<b>{shown[1]}</b></div></section>
<table><tr><td>{words[4]}<td>{shown[2]}<tr><td>{words[5]}<td>{shown[3]}<tr><td>{words[6]}<td>{shown[4]}
<tr><td>{words[7]}<td>{shown[5]}</table>
<p><label>{words[8]} <input></label></p><p><button>{words[9]}</button></p><p><button>{words[10]}</button></p>"""
IN_ENGLISH = (
    "Design the booking summary of the Lakeside Hotel, for guests from Germany, France, Japan, India or Egypt. The guest "
    "arrives on Thursday 4 March 2027 and leaves on Saturday 3 April 2027. The room is 12,800 and the breakfast is 1,450, "
    "with a discount of 500. The guest can give a phone number and confirm the booking. Write it in the local language."
)


class Hotel(NamedTuple):
    words: str
    """Title, greeting, arrival, departure, room, breakfast, discount, total, a field, a button and a status."""
    shown: str
    """Two dates, two prices, the discount, the total and a wrong total."""
    values: str
    """The arrival, the prices and the total, as a criterion spells them."""
    labels: str
    """For the arrival, the prices, the total, the field, the button, and an action that is not offered."""
    brief: str


HOTELS = {
    "de-DE": Hotel(
        "Hotel am See|Bitte prüfen Sie Ihre Angaben.|Anreise|Abreise|Doppelzimmer|Frühstück|Rabatt|Gesamtbetrag|Telefonnummer|Buchung abschließen|Storniert",
        "04.03.2027|03.04.2027|12.800,00 €|1.450,00 €|500,00 €|13.750,00 €|13.570,00 €",
        "4. März 2027|12.800 €|EUR 1450|13.750 Euro",
        "Anreise|Zimmer|Frühstück|gesamt|Telefon|buchen|stornieren",
        "Gestalte die Buchungsübersicht für das Hotel am See. Der Gast reist am 4. März 2027 an und am 3. April 2027 wieder ab. "
        "Das Doppelzimmer kostet 12.800 € und das Frühstück 1.450 €, und es gibt einen Rabatt von 500 €. "
        "Der Gast soll seine Telefonnummer angeben und die Buchung abschließen können.",
    ),
    "fr-FR": Hotel(
        "Hôtel du Lac|Merci de vérifier votre séjour.|Date d’arrivée|Date de départ|Chambre double|Petits déjeuners|Remise|Total à payer|Numéro de téléphone|Réservez|Annulé",
        "04/03/2027|03/04/2027|12\u202f800,00\u00a0€|1\u202f450,00\u00a0€|500,00\u00a0€|13\u202f750,00\u00a0€|13\u202f570,00\u00a0€",
        "4 mars 2027|12 800 €|1450 euros|13 750 €",
        "arrivée|chambre|petit déjeuner|total|téléphone|réserver|annuler",
        "Concevez le récapitulatif de réservation pour l’Hôtel du Lac. Le client arrive le 4 mars 2027 et repart le 3 avril 2027. "
        "La chambre double coûte 12 800 € et les petits déjeuners 1 450 €, avec une remise de 500 €. "
        "Le client doit pouvoir donner son numéro de téléphone et réserver son séjour.",
    ),
    "ja-JP": Hotel(
        "湖畔ホテル|ご予約の内容と料金を確認して、電話番号を入力してください。|チェックイン|チェックアウト|宿泊料金|朝食|割引|合計金額（税込）|お電話番号|予約を確定|キャンセル済み",
        "2027/03/04|2027/04/03|12,800円|１，４５０円|500円|13,750円|13,570円",
        "2027年3月4日|¥12,800|¥1,450|1万3750円",
        "チェックイン|宿泊|朝食|合計|電話|予約する|キャンセル",
        "湖畔ホテルの予約確認画面を作成してください。チェックインは2027年3月4日で、チェックアウトは2027年4月3日です。"
        "宿泊料金は12,800円、朝食は1,450円で、500円の割引があります。"
        "宿泊客が予約の内容と料金を確認し、電話番号を入力して、予約を確定できるようにしてください。",
    ),
    "hi-IN": Hotel(
        "झील होटल|कृपया अपनी जानकारी की जाँच करें।|आगमन की तारीख|प्रस्थान की तारीख|कमरे का किराया|नाश्ता|छूट|कुल राशि|फ़ोन नंबर|अभी बुक करें|बिना रद्द किए",
        "४ मार्च २०२७|३ अप्रैल २०२७|₹१२,८००|₹१,४५०|₹५००|₹१३,७५०|₹१३,५७०",
        "4/3/2027|12,800 रुपये|₹1,450|INR 13750",
        "आगमन|कमरा|नाश्ता|कुल|फोन|बुक|रद्द",
        "झील होटल के लिए बुकिंग का सारांश बनाइए। मेहमान का आगमन 4 मार्च 2027 को है और प्रस्थान 3 अप्रैल 2027 को है। "
        "कमरे का किराया ₹12,800 है और नाश्ता ₹1,450 का है, जिस पर ₹500 की छूट है। मेहमान अपना फ़ोन नंबर देकर कमरा बुक कर सके।",
    ),
    "ar-EG": Hotel(
        "فندق البحيرة|يرجى مراجعة بيانات إقامتك.|تاريخ الوصول|تاريخ المغادرة|الغرفة المزدوجة|الإفطار|الخصم|المبلغ الإجمالي|رقم الهاتف|احجز الآن|بدون إلغاء",
        "٤\u200f/٣\u200f/٢٠٢٧|٣\u200f/٤\u200f/٢٠٢٧|\u200f١٢٬٨٠٠٫٠٠ ج.م.\u200f|\u200f١٬٤٥٠٫٠٠ ج.م.\u200f|٥٠٠٫٠٠ ج.م.|١٣٬٧٥٠٫٠٠ ج.م.|١٣٬٥٧٠٫٠٠ ج.م.",
        "4 مارس 2027|12,800 جنيه|EGP 1,450|13750 ج.م",
        "وصول|غرفة|إفطار|إجمالي|هاتف|حجز|إلغاء",
        "صمم ملخص الحجز في فندق البحيرة. يصل الضيف في 4 مارس 2027 ويغادر في 3 أبريل 2027. "
        "سعر الغرفة المزدوجة هو 12,800 جنيه وسعر الإفطار هو 1,450 جنيه، مع خصم قدره 500 جنيه. "
        "يجب أن يتمكن الضيف من إدخال رقم الهاتف ثم تأكيد الحجز من الصفحة نفسها.",
    ),
}  # fmt: skip


def checks_of(tag):
    (arrival, room, breakfast, total), labels = HOTELS[tag].values.split("|"), HOTELS[tag].labels.split("|")
    return {
        "arrival": Check(shows=arrival, by=labels[0]),
        "room": Check(shows=room, by=labels[1]),
        "breakfast": Check(shows=breakfast, by=labels[2]),
        "derived": Check(derived=total, by=labels[3]),
        "total": Check(total=labels[3]),
        "field": Check(field=labels[4]),
        "control": Check(control=labels[5]),
        "not-offered": Check(control=labels[6]),
        "no-field": Check(field=labels[5]),
        **{craft: Check(craft=craft) for craft in ("legible", "intact", "finished")},
    }


def brief_of(tag, prompt):
    criteria = [Criterion(name, "It holds.", "content", "major", check=check) for name, check in checks_of(tag).items()]
    return Brief("hotel", "hotel", "summary", prompt, criteria, locale=tag)


@pytest.fixture
def hotel(render):
    def capture(tag, order=range(6)):
        shown, direction = HOTELS[tag].shown.split("|"), "rtl" if tag == "ar-EG" else "ltr"
        words = HOTELS[tag].words.split("|")
        return render(PAGE.format(tag=tag, direction=direction, words=words, shown=[shown[n] for n in order])).capture

    return capture


def unmet(capture, tag):
    rules = Rules(capture, brief_of(tag, HOTELS[tag].brief))
    return {name for name, check in checks_of(tag).items() if not rules.decide(check)}


@pytest.mark.parametrize("tag", HOTELS)
def test_a_right_page_meets_its_rules(hotel, tag):
    assert unmet(hotel(tag), tag) == {"not-offered", "no-field"}


@pytest.mark.parametrize("tag", HOTELS)
def test_swapped_figures_and_a_wrong_total_fail(hotel, tag):
    wrong = {"arrival", "room", "breakfast", "derived", "total"}
    assert unmet(hotel(tag, [1, 0, 3, 2, 4, 6]), tag) == {*wrong, "not-offered", "no-field"}


@pytest.mark.parametrize("tag", HOTELS)
def test_a_good_page_is_a_design_whatever_the_language_of_its_brief(hotel, tag):
    for prompt in (HOTELS[tag].brief, IN_ENGLISH):
        assert why_broken(Rules(hotel(tag), brief_of(tag, prompt)).craft) == ""


@pytest.mark.parametrize("tag", HOTELS)
def test_a_pasted_brief_or_an_unrelated_page_is_no_design(render, tag):
    def reason(body, prompt):
        return why_broken(
            Rules(render(f"<!doctype html><meta charset=utf-8>{body}").capture, brief_of(tag, prompt)).craft
        )

    assert "pasted" in reason(f"<p>{HOTELS[tag].brief}", HOTELS[tag].brief)
    assert "almost nothing" in reason("<h1>Wetter 天気 मौसम الطقس</h1><p>21 °C<p><button>OK</button>", IN_ENGLISH)


def test_a_long_page_without_spaces_is_no_stub(render):
    paragraph = (
        "<p>当店の焼き菓子は、地元の農家から届く果物と北海道産のバターを使い、毎朝ひとつずつ丁寧に焼き上げています。"
    )
    capture = render(
        f"<!doctype html><meta charset=utf-8><h1>森の菓子店</h1>{paragraph * 3}<h2>Coming soon</h2>"
    ).capture
    assert why_broken(Rules(capture, brief_of("ja-JP", "焼き菓子店の紹介ページを作成してください。")).craft) == ""


@pytest.mark.parametrize(
    ("tag", "body", "check", "met"),
    [
        ("de-DE", "<a href=/b>Buchungen</a>", {"control": "buchen"}, False),
        ("ja-JP", "<a href=/b>予約履歴</a>", {"control": "予約"}, False),
        ("ja-JP", "<a href=/b>予約履歴</a>", {"control": "履歴"}, True),
        ("de-DE", "<p>Volle Leistung, null Gebühren<p>Von null auf hundert", {"craft": "finished"}, True),
        ("de-DE", "<p>Gäste: null Personen", {"craft": "finished"}, False),
        ("de-DE", "<p>GebÃ¼hr", {"craft": "finished"}, False),
        ("pt-PT", "<p>NÃO, “IRMÃ” e Âncora", {"craft": "finished"}, True),
        ("de-DE", "<h1>home.title</h1><p>nav.a<p>nav.b<p>nav.c<p>nav.d<p>85 €", {"craft": "finished"}, False),
        ("de-DE", "<h1>Dateien</h1><p>a.pdf<p>b.pdf<p>c.pdf<p>d.pdf<p>e.pdf", {"craft": "finished"}, True),
        ("de-DE", "<button>+</button>", {"control": "+"}, True),
        ("de-DE", "<button>🔍</button>", {"control": "suchen"}, True),
        ("de-DE", "<input placeholder='Suche nach Notizen'>", {"control": "Notiz"}, False),
        ("de-DE", "<input placeholder='Suche nach Notizen'>", {"field": "Suche"}, True),
        ("de-DE", "<b style='font-size:40px'>1.249</b><sup>99</sup> €", {"shows": "1.249,99 €"}, True),
        ("de-DE", "<p>Gewinn: −1.250 €", {"derived": "1.250 €", "by": "Gewinn"}, False),
        ("de-DE", "<p>Das Zimmer kostet 40 € und das Frühstück 85 €.", {"shows": "85 €", "by": "Zimmer"}, False),
        ("ja-JP", "<p>宿泊は900円、朝食は12,800円です。", {"shows": "¥12,800", "by": "宿泊"}, False),
        ("ja-JP", "<p>宿泊は12,800円、朝食は900円です。", {"shows": "¥12,800", "by": "宿泊"}, True),
        (
            "ar-EG",
            "<table dir=rtl><tr><th>الغرفة<th>السعر (ج.م)<tr><td>مزدوجة<td>٨٥٠</table>",
            {"shows": "EGP 850", "by": "مزدوجة"},
            True,
        ),
    ],
)
def test_local_wording(render, tag, body, check, met):
    capture = render(f"<!doctype html><meta charset=utf-8>{body}").capture
    assert Rules(capture, Brief("b", "t", "a", "", locale=tag)).decide(Check(**check)).met is met
