"""The small words that rules look for and Babel does not have, by language.

The English ones are in the rules' own patterns. Each entry lists words between spaces, with `_` for a space inside one.
"""

WORDING: dict[str, dict[str, str]] = {
    "de": {
        "to": "bis bis_zum",
        "of": "von",
        "joins": "um am pro je im",
        "and": "und",
        "clock": "Uhr",
        "denial": "kein keine keinen ohne nicht falls wenn",
        "deduction": "Rabatt Nachlass Gutschein Gutschrift Skonto Anzahlung Erstattung abzüglich abzgl "
        "bezahlt Ersparnis",
        "loss": "Verlust Defizit Rückgang Fehlbetrag",
        "gain": "Gewinn Wachstum Anstieg Überschuss",
        "subtotal": "Summe gesamt netto",
        "search": "suchen Suche",
        "add": "hinzufügen",
        "delete": "löschen entfernen",
        "edit": "bearbeiten",
        "close": "schließen entfernen",
        "small": "der die das den dem des ein eine einen einem einer und oder in im an am auf für von vom mit "
        "zu zum zur ist sind wird werden hat haben soll kann sie er es wir ihr ihre sich nicht "
        "auch als bei aus nach dass",
    },
    "fr": {
        "to": "à au",
        "of": "sur",
        "joins": "à par le la",
        "and": "et",
        "ordinal": "er",
        "denial": "aucun aucune sans si pas_de non",
        "deduction": "remise réduction rabais acompte arrhes avoir rembours déduction payé",
        "loss": "perte déficit baisse recul",
        "gain": "bénéfice hausse croissance excédent",
        "subtotal": "sous-total",
        "search": "rechercher chercher",
        "add": "ajouter",
        "delete": "supprimer",
        "edit": "modifier",
        "close": "fermer retirer",
        "small": "le la les l un une des de du d et ou à au aux en dans sur pour par avec est sont il elle ils nous "
        "vous son sa ses votre vos ce cette qui que qu ne pas se doit peut",
    },
    "ja": {
        "to": "から",
        "joins": "の",
        "minus": "マイナス △",
        "deduction": "割引 値引 クーポン 返金 控除 前払 内金 ポイント利用",
        "loss": "損失 赤字 減少",
        "gain": "利益 黒字 増加",
        "subtotal": "小計 合計",
        "search": "検索",
        "add": "追加",
        "delete": "削除",
        "edit": "編集",
        "close": "閉じる 削除",
    },
    "hi": {
        "to": "से",
        "joins": "को प्रति",
        "and": "और",
        "clock": "बजे",
        "denial": "बिना नहीं यदि अगर",
        "deduction": "छूट कटौती कूपन रिफ़ंड अग्रिम बचत",
        "loss": "हानि घाटा नुकसान गिरावट कमी",
        "gain": "लाभ मुनाफ़ा वृद्धि",
        "subtotal": "कुल योग उप-योग",
        "search": "खोजें",
        "add": "जोड़ें",
        "delete": "हटाएँ",
        "edit": "संपादित",
        "close": "बंद हटाएँ",
        "small": "का की के को में से पर और या है हैं था थी हो एक यह वह इस उस लिए ने भी तो कि जो",
    },
    "ar": {
        "to": "إلى حتى",
        "of": "من من_أصل",
        "joins": "في لكل الساعة",
        "and": "و",
        "minus": "سالب",
        "denial": "لا بدون دون إذا لم",
        "deduction": "خصم تخفيض قسيمة كوبون استرداد عربون مدفوع",
        "loss": "خسارة عجز انخفاض تراجع",
        "gain": "ربح أرباح نمو زيادة فائض",
        "subtotal": "المجموع الإجمالي",
        "search": "بحث",
        "add": "إضافة أضف",
        "delete": "حذف",
        "edit": "تعديل",
        "close": "إغلاق إزالة",
        "small": "في من إلى على عن مع و أو أن هذا هذه التي الذي هو هي لا ما كل ثم",
    },
}

SCALES: dict[str, dict[str, int]] = {"de": {"Tsd.": 3}, "fr": {"Mds": 9, "Mrd": 9}, "ar": {"ملايين": 6, "مليارات": 9}}
CURRENCY_SIGNS: dict[str, dict[str, str]] = {
    "de": {"Fr.": "CHF", "SFr.": "CHF"},
    "fr": {"Fr.": "CHF"},
    "hi": {"रु.": "INR", "रू.": "INR", "रुपये": "INR", "रुपयों": "INR"},
    "ko": {"원": "KRW"},
}
# The endings that make a control's one word a status ("Annulé"), and a link's the name of a section ("Buchungen").
PARTICIPLES = {"fr": r"(?i)\W*\w+ée?s?\W*"}
PLURALS = {"de": r"ungen[\W\d]*$"}
