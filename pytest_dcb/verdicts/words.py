"""Normalises text and searches it for words, ignoring case, accents, quotes, dashes and spacing."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

from pytest_dcb.verdicts.stems import stem, without_article

__all__ = ["LETTERS", "MONTHS", "UNSPACED", "Span", "Words", "fold", "length_of", "phrase", "stem"]

Span = tuple[int, int]

MONTHS = "january february march april may june july august september october november december".split()

LETTERS = r"a-z\u0370-\u0dff\u10a0-\u10ff"
"""For a character class: the letters and vowel signs of the scripts that put spaces between words, once folded."""
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
"""For a character class: the scripts with no spaces, and Korean, which writes particles onto its words."""

_PLAIN = str.maketrans(
    {"&": " and ", "×": " x ", "º": "°", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
    | dict.fromkeys("‐‑‒–—―", "-")
    | dict.fromkeys("‘’ʼ′`´", "'")
    | dict.fromkeys("“”„″", '"')
    | dict(zip("٫٬٪،؛؟।॰ةىँ", ".'%,;?..هيं", strict=True))
)
# A true minus is never a hyphen or a separator, so it is set apart from a word before it and against its figure.
_TRUE_MINUS = re.compile(r"[−➖](?P<after_word>(?<=[a-z].))?(?:\s(?=[\d$€£¥₹]))?")
_MIXED_FRACTION = re.compile(r"[¼½¾](?<=\d.)")
# Accents, Hebrew and Arabic vowel marks, the Hindi nukta, and what has no width: soft hyphens, joiners and bidi marks.
_UNSEEN = re.compile(
    r"[\u0300-\u036f\ufe0f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0640\u093c"
    r"\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
_NATIVE_DIGIT = re.compile(r"[^\D0-9]")
_MARKS = "".join(chr(code) for code in range(0x900, 0xE00) if unicodedata.category(chr(code))[0] == "M")
_LETTER = rf"[^\W\d_{UNSPACED}]"
# Scripts without spaces have a token for each character. `+` and `#` count only as in C++, A+ and C#.
_TOKEN = re.compile(rf"{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*|\d+|[{UNSPACED}]|(?<=\b[a-z])[+#]+(?!\w)")
_UNSPACED = re.compile(f"[{UNSPACED}]")
# One more kana makes another word, as スカート (skirt) is to カート (cart). Several more make a compound.
_ONE_KANA_BEFORE = re.compile(r"(?<![ァ-ヺー])[ァ-ヺ]\Z")
_ONE_KANA_AFTER = re.compile(r"[ァ-ヺ](?![ァ-ヺー])|[ァィゥェォャュョッン]")
_JAPANESE_ENDING = re.compile(
    r"(?:(?<=[\u3400-\u9fff]{2})|(?<=[\u3400-\u9fff][ぁ-ゖ][\u3400-\u9fff]))[ぁ-ゖ]+$|(?<=..)する$"
)
_COMPOUNDING = ("de", "nl", "sv", "da", "no", "nb", "nn", "fi")
_SHORTEST_PART, _SHORTEST_REST = 5, 4
_SPELLINGS = (
    "kg kgs kilogram kilograms kilo kilos, g gram grams, mg milligram milligrams, lb lbs pounds, t tonne tonnes, "
    "km kilometre kilometres kilometer kilometers, m metre metres meter meters, cm centimetres centimeters, "
    "mm millimetres millimeters, mi mile miles, ft feet foot, l litre litres liter liters, ml millilitres milliliters, "
    "ha hectare hectares, gb gigabytes, tb terabytes, mb megabytes, ms milliseconds, "
    "d day days, wk wks week weeks, mo mos mth month months, yr yrs year years, "
    "dr doctor, st street, rd road, ave avenue, sep sept september, "
    "mon monday, tue tues tuesday, wed wednesday, thu thur thurs thursday, fri friday, sat saturday, sun sunday"
)
_USUAL = {month[:3]: month for month in MONTHS} | {
    word: group.split()[-1] for group in _SPELLINGS.split(", ") for word in group.split()
}


def fold(text: str) -> str:
    """The text in lower case, without accents, and with plain digits, quotes and dashes."""
    if text.isascii() and "&" not in text and "`" not in text:
        return text.lower()
    text = text.casefold().translate(_PLAIN)
    if text.isascii():
        return text
    text = _MIXED_FRACTION.sub(lambda match: str(unicodedata.numeric(match[0]))[1:], text)
    # Decomposing brings capitals back: ℃ is °C, and ₨ is Rs.
    text = unicodedata.normalize("NFC", _UNSEEN.sub("", unicodedata.normalize("NFKD", text)).lower())
    # Hindi spells this sound in two ways: सितम्बर and सितंबर.
    text = _NATIVE_DIGIT.sub(lambda match: str(int(match[0])), text).replace("म्ब", "ंब")
    return _TRUE_MINUS.sub(lambda match: "-" if match["after_word"] is None else " -", text)


def _share_of_a_word(token: str) -> float:
    """A Chinese or Korean character is about half a word, and a letter of another unspaced script a quarter."""
    if not _UNSPACED.match(token):
        return 1
    return 0.5 if token >= "\u3400" else 0.25


def length_of(text: str) -> float:
    """The words between its spaces, or about as many as there would be if its script had spaces."""
    if text.isascii():
        return len(text.split())
    return len(_UNSPACED.sub(" ", text).split()) + sum(map(_share_of_a_word, _UNSPACED.findall(text)))


class Words:
    """The words of a folded text, searchable as phrases."""

    def __init__(self, text: str, language: str = "en") -> None:
        self.text, self.language = text, language
        self.tokens: list[str] = _TOKEN.findall(text)

    @cached_property
    def spans(self) -> list[Span]:
        return [match.span() for match in _TOKEN.finditer(self.text)]

    @cached_property
    def _starts(self) -> list[int]:
        return [start for start, _ in self.spans]

    @cached_property
    def _words_before(self) -> Sequence[float]:
        if not _UNSPACED.search(self.text):
            return range(len(self.tokens) + 1)
        return list(accumulate(map(_share_of_a_word, self.tokens), initial=0))

    def count(self, span: Span) -> float:
        """The number of words that begin inside the span."""
        starts, before = self._starts, self._words_before
        return before[bisect_left(starts, span[1])] - before[bisect_left(starts, span[0])]

    @cached_property
    def exact(self) -> "_Joined":
        return _Joined(self.tokens)

    @cached_property
    def usual(self) -> "_Joined":
        if self.language == "ar":
            return _Joined([without_article(token) for token in self.tokens])
        return _Joined([_USUAL.get(token, token) for token in self.tokens])

    @cached_property
    def stems(self) -> "_Joined":
        return _Joined([stem(token, self.language) for token in self.tokens])

    def find(self, phrase: "Words", *, inflected: bool = False) -> list[Span]:
        """Where the phrase stands as whole words, however it is spaced or hyphenated."""
        if not phrase.tokens:
            return [match.span() for match in re.finditer(re.escape(phrase.text.strip()), self.text)]
        if inflected and self.language == "ja" and (ending := _JAPANESE_ENDING.search(phrase.text)):
            phrase = Words(phrase.text[: ending.start()], self.language)
        forms = [(self.exact, phrase.exact), (self.stems, phrase.stems) if inflected else (self.usual, phrase.usual)]
        found = {(self.spans[i][0], self.spans[j][1]) for own, other in forms for i, j in own.find(other)}
        if inflected and self.language in _COMPOUNDING:
            found.update(self._compounds_with(phrase))
        return sorted(span for span in found if self._is_whole(span))

    def _compounds_with(self, phrase: "Words") -> Iterator[Span]:
        """The words that begin or end with it, as Gesamtbetrag does with "gesamt" and "Betrag"."""
        for own, part in ((self.exact, phrase.exact.text), (self.stems, phrase.stems.text)):
            if len(part) >= _SHORTEST_PART and part in own.text:
                for word, span in zip(own.tokens, self.spans, strict=True):
                    if len(word) >= len(part) + _SHORTEST_REST and (word.startswith(part) or word.endswith(part)):
                        yield span

    def _is_whole(self, span: Span) -> bool:
        """A code or a number that goes on, such as A1 in A1B or 2.4 in 2.4.1, is another value."""
        start, end = span
        before, inside, after = self.text[max(0, start - 2) : start], self.text[start:end], self.text[end : end + 2]
        if "ァ" <= inside[0] <= "ー" and _ONE_KANA_BEFORE.search(before):
            return False
        if "ァ" <= inside[-1] <= "ー" and _ONE_KANA_AFTER.match(after):
            return False
        if inside[0].isdigit() and re.search(r"(\d[.,']|[a-z]|(?<![\w.])\.)\Z", before):
            return False
        if inside[-1].isdigit():
            return not re.match(r"[.,]\d|[a-z]", after)
        return not (re.search(r"\d[a-z]+$", inside) and after[:1].isdigit())


class _Joined:
    """Tokens run together, so that "check-in", "check in" and "CheckIn" are one, but "1 2" is not "12"."""

    def __init__(self, tokens: list[str]) -> None:
        marked = [f"<{token}>" if token.isdigit() else token for token in tokens]
        self.tokens, self.text = tokens, "".join(marked)
        self._marked = marked

    @cached_property
    def token_at(self) -> dict[int, int]:
        return {offset: index for index, offset in enumerate(accumulate(map(len, self._marked), initial=0))}

    def find(self, phrase: "_Joined") -> list[tuple[int, int]]:
        """The first and last token of each occurrence."""
        found, start = [], self.text.find(phrase.text)
        while start >= 0:
            if start in self.token_at and (end := start + len(phrase.text)) in self.token_at:
                found.append((self.token_at[start], self.token_at[end] - 1))
            start = self.text.find(phrase.text, start + 1)
        return found


@lru_cache(maxsize=4096)
def phrase(text: str, language: str = "en") -> Words:
    return Words(fold(text), language)
