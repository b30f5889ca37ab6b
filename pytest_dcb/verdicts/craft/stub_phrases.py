"""What error pages, spinners and redirects say in languages other than English, and how a brief asks for them.

They hold under any locale, since a page need not be in its brief's language. Phrases stand between `|`. They match
folded text, and `*` stands for a few characters.
"""

import re
from functools import cached_property

from pytest_dcb.verdicts.words import fold

_PHRASES = {
    "de": {
        "crash": "etwas*schief*gelaufen|etwas*schief*gegangen|fehler*aufgetreten|unerwarteter fehler|serverfehler"
        "|anwendungsfehler",
        "error": "seite*nicht gefunden|seite existiert nicht|konnte*nicht geladen|fehler beim laden"
        "|laden fehlgeschlagen|zugriff verweigert|dienst*nicht verfügbar|seite*nicht erreichbar",
        "error alone": "fehler|nicht gefunden",
        "loading": "bitte warten|javascript*aktivieren|aktiviere*javascript",
        "loading alone": "*wird geladen|*werden geladen|lädt|laden...|lade *...|demnächst verfügbar|im aufbau"
        "|einen moment|einen moment bitte|einen augenblick bitte",
        "redirect": "sie werden*weitergeleitet|du wirst*weitergeleitet",
        "about errors": "fehler|nicht gefunden|wartung|störung|absturz|schiefg|verweigert|fehlgeschlagen|fehlschl",
        "about loading": " lade| warte|demnächst| bald |fortschritt|aufbau",
        "about redirects": "weiterleit|weitergeleitet|umleit",
    },
    "fr": {
        "crash": "erreur*survenue|erreur*s'est produite|problème est survenu|s'est mal passé|erreur inattendue"
        "|erreur interne",
        "error": "page*introuvable|page non trouvée|page*n'existe pas|impossible de charger|échec du chargement"
        "|erreur de chargement|accès refusé|service*indisponible",
        "error alone": "erreur",
        "loading": "veuillez patienter|merci de patienter|activer javascript",
        "loading alone": "chargement|chargement *...|chargement en cours|bientôt disponible|en construction",
        "redirect": "redirection en cours|vous*redirigé",
        "about errors": "erreur|introuvable|panne|échec|échou|indisponible|refus",
        "about loading": "chargement|bientôt|attente|lancement|patienter",
        "about redirects": "redirig",
    },
    "es": {
        "crash": "algo*salió mal|algo ha salido mal|ha ocurrido un error|ocurrió un error|ha producido un error"
        "|error inesperado|error interno",
        "error": "página no encontrada|no se pudo cargar|no se ha podido cargar|error al cargar|acceso denegado"
        "|servicio no disponible",
        "loading": "por favor*espere|espere*por favor",
        "loading alone": "cargando|cargando *...",
        "redirect": "redirigiendo",
        "about errors": "no encontrada|mantenimiento|fallo|denegado",
        "about loading": " carga|espera",
        "about redirects": "redirec|redirig",
    },
    "it": {
        "crash": "qualcosa è andato storto|verificato un errore|errore imprevisto|errore interno",
        "error": "pagina non trovata|impossibile caricare|accesso negato|servizio non disponibile",
        "error alone": "errore",
        "loading": "attendere prego",
        "loading alone": "caricamento|caricamento *...|caricamento in corso",
        "redirect": "reindirizzamento in corso",
        "about errors": "non trovata|manutenzione|negato",
        "about loading": "caricamento|attesa",
        "about redirects": "reindirizz",
    },
    "nl": {
        "crash": "er is iets misgegaan|er ging iets mis|fout opgetreden|onverwachte fout",
        "error": "pagina niet gevonden|kon*niet*geladen|toegang geweigerd",
        "loading": "even geduld",
        "loading alone": "bezig met laden",
        "redirect": "wordt doorgestuurd",
        "about errors": " fout|niet gevonden|onderhoud|geweigerd",
        "about loading": " laad| wacht",
        "about redirects": "doorstu|doorgestuurd|doorverwij",
    },
    "ja": {
        "crash": "エラーが発生|問題が発生しました|予期しないエラー|予期せぬエラー|サーバーエラー|システムエラー",
        "error": "ページ*見つかりません|読み込めません|読み込みに失敗|取得に失敗|アクセスが拒否|ページを表示できません",
        "error alone": "エラー",
        "loading": "javascriptを有効",
        "loading alone": "*読み込み中|*読み込んでいます|ロード中|近日公開|しばらくお待ちください|少々お待ちください",
        "redirect": "リダイレクトし|リダイレクト中|自動的に移動",
        "about errors": "見つか|エラー|障害|失敗|メンテナンス",
        "about loading": "読み込み|ローディング|近日|準備中|ティザー|待ち|待機|スプラッシュ",
        "about redirects": "リダイレクト|転送|移転",
    },
    "hi": {
        "crash": "कुछ गलत हो गया|कुछ गड़बड़ हो गई|त्रुटि हुई|सर्वर त्रुटि",
        "error": "पेज नहीं मिला|पृष्ठ नहीं मिला|लोड नहीं हो|लोड नहीं किया जा|लोड करने में विफल",
        "error alone": "त्रुटि",
        "loading": "कृपया प्रतीक्षा करें|कृपया इंतज़ार करें",
        "loading alone": "*लोड हो रहा है|*लोड हो रही है|जल्द आ रहा है",
        "redirect": "रीडायरेक्ट किया जा रहा",
        "about errors": "नहीं मिल|त्रुटि|गड़बड़|विफल|एरर",
        "about loading": "लोड|जल्द|प्रतीक्षा|इंतज़ार",
        "about redirects": "रीडायरेक्ट",
    },
    "ar": {
        "crash": "حدث خطأ|خطأ غير متوقع|خطأ*في الخادم",
        "error": "الصفحة غير موجودة|لم يتم العثور على الصفحة|تعذر*تحميل|فشل*تحميل|تم رفض الوصول|الخدمة غير متاحة",
        "loading": "يرجى الانتظار|الرجاء الانتظار",
        "loading alone": "جار*تحميل*|قيد الإنشاء",
        "redirect": "جار*إعادة*توجيه",
        "about errors": "غير موجود|خطأ|أخطاء|فشل|صيانة",
        "about loading": "تحميل|قريب|انتظار",
        "about redirects": "توجيه",
    },
}


def _any_of(topic: str) -> str:
    phrases = (phrase for topics in _PHRASES.values() if topic in topics for phrase in fold(topics[topic]).split("|"))
    return "|".join(".{0,30}".join(map(re.escape, phrase.split("*"))) for phrase in phrases)


class Phrases:
    """One topic's phrases in every language. With `alone`, one must be the whole text, punctuation aside."""

    def __init__(self, topic: str, *, alone: bool = False) -> None:
        self._topic, self._alone = topic, alone

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(rf"^\W*(?:{_any_of(self._topic)})\W*$" if self._alone else _any_of(self._topic))

    def search(self, text: str) -> re.Match[str] | None:
        # The spaces let a phrase that begins with one match at the start of the text.
        return self._pattern.search(f" {fold(text)} ")
