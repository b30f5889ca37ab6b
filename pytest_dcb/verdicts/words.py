"""Normalises text and searches it for words, ignoring case, accents, quotes, dashes and spacing."""

import re
import unicodedata
from bisect import bisect_left
from functools import cached_property, lru_cache
from itertools import accumulate

import Stemmer

Span = tuple[int, int]

MONTHS = "january february march april may june july august september october november december".split()

_PLAIN = str.maketrans(
    {"&": " and ", "×": " x ", "º": "°", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
    | dict.fromkeys("‐‑‒–—―", "-")
    | dict.fromkeys("‘’ʼ′`´", "'")
    | dict.fromkeys("“”„″", '"')
)
# A true minus is never a hyphen or a separator, so it is set apart from a word before it and against its figure.
_TRUE_MINUS = re.compile(r"[−➖](?P<after_word>(?<=[a-z].))?(?:\s(?=[\d$€£¥₹]))?")
_MIXED_FRACTION = re.compile(r"[¼½¾](?<=\d.)")
_ACCENTS = re.compile(r"[\u0300-\u036f\ufe0f]")
# Scripts without spaces have a token for each character. `+` and `#` count only as in C++, A+ and C#.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+|\d+|(?<=\b[a-z])[+#]+(?!\w)")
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
_stemmer = Stemmer.Stemmer("english")


def fold(text: str) -> str:
    """The text in lower case, without accents, and with plain quotes and dashes."""
    text = text.casefold().translate(_PLAIN)
    if text.isascii():
        return text
    text = _MIXED_FRACTION.sub(lambda match: str(unicodedata.numeric(match[0]))[1:], text)
    # Decomposing brings capitals back: ℃ is °C, and ₨ is Rs.
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).lower()
    return _TRUE_MINUS.sub(lambda match: "-" if match["after_word"] is None else " -", text)


@lru_cache(maxsize=2**14)
def stem(word: str) -> str:
    # Both sides of the Atlantic: organise and organize, colour and color.
    return str(_stemmer.stemWord(re.sub(r"(?<=\w{3})is(?=e|ing|ation)", "iz", word).replace("our", "or")))


class Words:
    """The words of a folded text, searchable as phrases."""

    def __init__(self, text: str) -> None:
        self.text = text
        matches = list(_TOKEN.finditer(text))
        self.spans = [match.span() for match in matches]
        self.tokens = [match[0] for match in matches]

    def count(self, span: Span) -> int:
        """The number of words that begin inside the span."""
        return bisect_left(self.spans, (span[1],)) - bisect_left(self.spans, (span[0],))

    @cached_property
    def exact(self) -> "_Joined":
        return _Joined(self.tokens)

    @cached_property
    def usual(self) -> "_Joined":
        return _Joined([_USUAL.get(token, token) for token in self.tokens])

    @cached_property
    def stems(self) -> "_Joined":
        return _Joined([stem(token) for token in self.tokens])

    def find(self, phrase: "Words", *, inflected: bool = False) -> list[Span]:
        """Where the phrase stands as whole words, however it is spaced or hyphenated."""
        if not phrase.tokens:
            return [match.span() for match in re.finditer(re.escape(phrase.text.strip()), self.text)]
        forms = [(self.exact, phrase.exact), (self.stems, phrase.stems) if inflected else (self.usual, phrase.usual)]
        found = {(self.spans[i][0], self.spans[j][1]) for own, other in forms for i, j in own.find(other)}
        return sorted(span for span in found if self._is_whole(span))

    def _is_whole(self, span: Span) -> bool:
        """A code or a number that goes on, such as A1 in A1B or 2.4 in 2.4.1, is another value."""
        start, end = span
        before, inside, after = self.text[max(0, start - 2) : start], self.text[start:end], self.text[end : end + 2]
        if inside[0].isdigit() and re.search(r"(\d[.,']|[a-z]|(?<![\w.])\.)\Z", before):
            return False
        if inside[-1].isdigit():
            return not re.match(r"[.,]\d|[a-z]", after)
        return not (re.search(r"\d[a-z]+$", inside) and after[:1].isdigit())


class _Joined:
    """Tokens run together, so that "check-in", "check in" and "CheckIn" are one, but "1 2" is not "12"."""

    def __init__(self, tokens: list[str]) -> None:
        marked = [f"<{token}>" if token.isdigit() else token for token in tokens]
        self.text = "".join(marked)
        self.token_at = {offset: index for index, offset in enumerate(accumulate(map(len, marked), initial=0))}

    def find(self, phrase: "_Joined") -> list[tuple[int, int]]:
        """The first and last token of each occurrence."""
        found, start = [], self.text.find(phrase.text)
        while start >= 0:
            if start in self.token_at and (end := start + len(phrase.text)) in self.token_at:
                found.append((self.token_at[start], self.token_at[end] - 1))
            start = self.text.find(phrase.text, start + 1)
        return found


@lru_cache(maxsize=1024)
def phrase(text: str) -> Words:
    return Words(fold(text))
