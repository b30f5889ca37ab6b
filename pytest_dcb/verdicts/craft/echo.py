"""Compares a page's words with its brief's, to find one that shows almost nothing of it, or nothing but it."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from pytest_dcb.browser.capture import Capture
from pytest_dcb.verdicts.craft.lines import Line
from pytest_dcb.verdicts.locales import ENGLISH, Locale
from pytest_dcb.verdicts.mentions import mentions_in
from pytest_dcb.verdicts.words import UNSPACED, Words, fold, stem

_FUNCTION_WORDS = frozenset(
    """a an the and or but of to in on at by for from with without as is are was were be been has have had it
    its this that these those they them their he she his her you your we our i so than then not no can may
    will would should must which who what how when where while each every any all both also only into over
    under out up per if there s""".split()
)
# What briefs say about the task of making a page, and no page is expected to show.
_INSTRUCTION_WORDS = frozenset(
    map(
        stem,
        """goal domain brand content user users screen page app html css file single create build make design generate
        following requirements features name title prompt ui please include use display show see""".split(),
    )
)
_ENGLISH = frozenset("the and of with your you for is are this that from our".split())
_LABEL = re.compile(r"(?m)^\W*(?:Goal|Domain|Brand|Content|Title|Prompt|Name|Features):")
_SENTENCE_END = re.compile(r"(?<=[.!?;।؟])\s+|[\n。]+")
_QUOTED = re.compile(
    r'"[^"]*"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|「[^」]*」|(?<!\w)[\'‘][^\n]{12,}?[\'’](?!\w)|```.*?```|^>[^\n]*', re.S | re.M
)
_COPY_FOLLOWS = re.compile(
    r"(?i)\b(?:copy|te[xs]t[eo]?|wording|words|headline|heading|tagline|body|paragraphs?|message|poem|notice|letter|reads?|says?)"
    r"\b[^.:\n]{0,40}:|\bverbatim\b|\bword for word\b|\b(?:this|these|following|exact) (?:copy|text|wording|words)\b"
    r"|\w \w+:[ \t]*\n\s*(?=[^\W\d])"
    r"|(?:本文|文章|文言|コピー|पाठ|संदेश|نص)[^.。:：\n]{0,40}[:：]|wörtlich|mot pour mot|そのまま"
)
# With no spaces to go by, a word is about two Chinese characters, a run of one kind of kana, or four Thai letters.
_UNSPACED_WORD = re.compile(rf"([\u3400-\u9fff]{{1,2}}|[ぁ-ゖ]+|[ァ-ヺー]+|[\uac00-\ud7a3]+|[{UNSPACED}]{{1,4}})")
_FIGURE = re.compile(r"(?<![A-Za-z\d#])\d[\d,.]*\d(?![A-Za-z\d]| ?(?:px|ms)\b)")
_NATIVE = re.compile(r"[^\D0-9]+|[٫٬，．]")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}|(?<=^Brand: )\w+", re.M)

_SENTENCE_WORDS = 6
_LONG_BRIEF_WORDS = 35
_FEWEST_VALUES = 3
"""This many figures that stand on their own, outside the brief's sentences, are the start of an interface."""
_ECHO, _CLOSE_ECHO = 0.5, 0.75
"""Of a sentence's content words, the share that a line must have to retell it loosely, or closely."""


def _tokens(text: str) -> list[str]:
    if text.isascii():
        return Words(fold(text)).tokens
    # The split leaves the unspaced words at the odd places.
    pieces = _UNSPACED_WORD.split(fold(text))
    return [token for place, piece in enumerate(pieces) for token in ([piece] if place % 2 else Words(piece).tokens)]


@cache
def _function_words(locale: Locale) -> frozenset[str]:
    return _FUNCTION_WORDS.union(locale.words("small"))


def _is_function_word(token: str, locale: Locale) -> bool:
    """Japanese writes its particles and endings in hiragana."""
    return token in _function_words(locale) or "ぁ" <= token[0] <= "ゖ"


def _content(tokens: list[str], locale: Locale) -> set[str]:
    return {stem(token, locale.language) for token in set(tokens) if not _is_function_word(token, locale)}


def _in_ascii(match: re.Match[str]) -> str:
    return fold(match[0])


def _figures(text: str) -> set[str]:
    """Digits alone, since each language groups them in its own way."""
    joined = re.sub(
        r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}\b)", "", text if text.isascii() else _NATIVE.sub(_in_ascii, text)
    )
    return {re.sub(r"[.,]00$|\D", "", figure) for figure in _FIGURE.findall(joined)}


def _is_english(tokens: list[str]) -> bool:
    return sum(token in _ENGLISH for token in tokens) >= max(2, 0.03 * len(tokens))


def locale_of_prose(text: str, locale: Locale) -> Locale:
    """The locale in which to read a brief's own figures: one in English may ask for a German page."""
    return ENGLISH if locale.language != "en" and _is_english(_tokens(text)) else locale


def _values(text: str, locale: Locale) -> set[Decimal]:
    return {mention.value for mention in mentions_in(fold(text), locale) if not mention.guess and mention.value > 9}


class _Brief(NamedTuple):
    keywords: set[str]
    figures: set[str]
    names: set[str]
    is_english: bool
    prose: list[str]
    """Its words, less the copy that it supplies."""
    prose_words: set[str]
    sentences: list[set[str]]
    """The content words of each sentence of that prose."""
    copy: set[str]


@lru_cache(maxsize=256)
def _read_brief(brief: str, locale: Locale) -> _Brief:
    text = _LABEL.sub("", brief)
    prose = _QUOTED.sub(" ", text)
    if cue := _COPY_FOLLOWS.search(prose):
        prose = prose[: cue.end()]
    tokens, prose_tokens = _tokens(text), _tokens(prose)
    said = map(_tokens, _SENTENCE_END.split(prose))
    sentences = [_content(words, locale) for words in said if len(words) >= _SENTENCE_WORDS]
    return _Brief(
        keywords={word for word in _content(tokens, locale) - _INSTRUCTION_WORDS if not word.isdigit()},
        figures=_figures(brief),
        names=_content(_tokens(" ".join(_NAME.findall(brief))), locale),
        is_english=_is_english(tokens),
        prose=prose_tokens,
        prose_words=_content(prose_tokens, locale),
        sentences=[words for words in sentences if len(words) >= 3],
        copy=_content(tokens, locale) - _content(prose_tokens, locale),
    )


def _runs(tokens: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*(tokens[start:] for start in range(_SENTENCE_WORDS)), strict=False))


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _length(tokens: list[str]) -> int:
    """In words. A figure is none."""
    return sum(not token.isdigit() for token in tokens)


class Echo:
    """A page's words beside its brief's."""

    def __init__(self, capture: Capture, lines: list[Line], brief: str, locale: Locale) -> None:
        self._capture, self._prompt, self._locale = capture, brief, locale
        self._brief = _read_brief(brief, locale)
        self._lines = {line.text: _tokens(line.text) for line in lines}
        self._tokens = [token for line in self._lines.values() for token in line]
        self._content = _content(self._tokens, locale)

    def absence_reason(self) -> str:
        """Empty unless the page shows almost nothing of its brief. A short or vague brief leaves the page free."""
        brief, capture = self._brief, self._capture
        names = _content(
            _tokens(" ".join({name for control in capture.controls for name in control.names})), self._locale
        )
        hits = len(brief.keywords & (self._content | names))
        if hits >= min(12, 0.3 * len(brief.keywords)):
            return ""
        if self._may_be_translated():
            if reason := self._missing_values():
                return reason
        elif (
            sum(len(figure) > 2 for figure in brief.figures) >= 2
            and (facts := len(brief.figures) + len(brief.names)) >= 6
        ):
            shown = len(brief.figures & _figures(capture.text)) + len(brief.names & self._content)
            if shown < max(3, 0.25 * facts) and not (shown and self._has_form()):
                return f"the page shows almost nothing of its brief: {shown} of its {facts} names and figures"
        is_unrelated = hits <= 1 and len(brief.keywords) >= 15 and brief.is_english and _is_english(self._tokens)
        if (is_unrelated and len(self._tokens) <= 60 and len(capture.controls) <= 2) or self._is_bare():
            return f"the page shows almost nothing of its brief: {hits} of its {len(brief.keywords)} key words"
        return ""

    def _may_be_translated(self) -> bool:
        """Whether the brief asks for another language than English, or the page is mostly in another script."""
        return self._locale.language != "en" or 2 * sum(token >= "\u0370" for token in self._tokens) > _length(
            self._tokens
        )

    def _missing_values(self) -> str:
        """Only values are the same in any language. Months are translated, and names may be in another script."""
        brief, text = self._brief, self._capture.text
        stated = _values(self._prompt, locale_of_prose(self._prompt, self._locale))
        if len(stated) < 4 or sum(len(figure) > 2 for figure in brief.figures) < 2:
            return ""
        values = max(len(stated & _values(text, self._locale)), len(brief.figures & _figures(text)))
        shown = values + len(brief.names & self._content)
        if shown >= max(2, 0.25 * len(stated)) or self._has_form():
            return ""
        return f"the page shows almost nothing of its brief: {values} of its {len(stated)} figures"

    def _has_form(self) -> bool:
        """Whether it may be the first step of a flow, which shows the brand and asks before it tells."""
        fields = sum(control.role in ("input", "select", "choice") for control in self._capture.controls)
        return fields >= 2 and len(self._tokens) <= 80

    def _is_bare(self) -> bool:
        """A few words or a small icon, with nothing to use or look at, where the brief asks for much."""
        capture = self._capture
        paints = [box.paint for box in capture.boxes if box.paint]
        has_picture = any((paint.kind == "media" or paint.picture) and min(paint.rect[2:]) > 200 for paint in paints)
        has_content = any(map(str.isdigit, self._tokens)) or bool(self._content & self._brief.copy)
        is_empty = len(self._tokens) <= 8 and len(paints) <= 12 and not (capture.controls or has_picture or has_content)
        return is_empty and len(self._brief.keywords) >= 8

    def pasted_reason(self) -> str:
        """Empty unless the brief's own sentences, as they are or lightly reworded, stand in place of an interface."""
        prose, known = self._brief.prose, self._brief.prose_words
        echoes, dominance, values = self._echoes()
        verbatim, own = self._verbatim_share(), _share(len(self._content - known), len(self._content))
        pasted = f"the page is its brief pasted in place of an interface: it repeats {verbatim:.0%} of it word for word"
        if verbatim >= 0.9 and len(prose) >= 8 and dominance >= 0.5 and values < _FEWEST_VALUES:
            return pasted
        # A page may well say just what a brief of a sentence or two says.
        if _length(prose) < _LONG_BRIEF_WORDS:
            return ""
        lacks_interface = dominance >= 0.9 or (dominance >= 0.5 and values < _FEWEST_VALUES)
        if verbatim >= 0.5 and (lacks_interface or own < 0.15):
            return pasted
        retold = self._retold_share(echoes, _ECHO)
        if (retold >= 0.5 and dominance >= 0.85 and own < 0.4) or (
            lacks_interface and self._retold_share(echoes, _CLOSE_ECHO) >= 0.5
        ):
            return f"the page is its brief reworded in place of an interface: it retells {retold:.0%} of it"
        # Labels drop the small words that join a sentence, and scraps of the brief keep them.
        joining = _share(sum(_is_function_word(token, self._locale) for token in self._tokens), _length(self._tokens))
        if own < 0.1 and joining >= 0.3 and len(self._content & known) >= 0.7 * len(known):
            return f"the page is its brief cut up in place of an interface: {own:.0%} of its words are its own"
        return ""

    def _echoes(self) -> tuple[list[set[str]], float, int]:
        """The sentences made of the brief's words, their share of the page, and the figures that stand outside them."""
        known = self._brief.prose_words
        labels = {control.text for control in self._capture.controls if len(control.text) < 50}
        echoes, echoed, interface, values = [], 0.0, 0, 0
        for text, line in self._lines.items():
            words = _content(line, self._locale)
            if _length(line) >= _SENTENCE_WORDS - 1 and len(words & known) >= _ECHO * len(words):
                echoes.append(words)
                echoed += _length(line)
                continue
            # A card's number, such as 01, is no value.
            values += any(figure[0] != "0" for figure in _figures(text))
            if text not in labels:
                # Capped, since a paragraph of padding makes no more of an interface than a label does.
                interface += min(len(words - known), 3)
        return echoes, _share(echoed, echoed + interface), values

    def _retold_share(self, echoes: list[set[str]], closeness: float) -> float:
        """Of the brief's sentences, by length, the share that one line or two in a row retell."""
        sentences, told = self._brief.sentences, [*echoes, *(first | second for first, second in pairwise(echoes))]
        found = [words for words in sentences if any(len(words & echo) >= closeness * len(words) for echo in told)]
        return _share(sum(map(len, found)), sum(map(len, sentences)))

    def _verbatim_share(self) -> float:
        """Of the brief's words, the share that the page has in runs of six."""
        prose, shown = self._brief.prose, set(_runs(self._tokens))
        starts = [start for start, run in enumerate(_runs(prose)) if run in shown]
        return _share(len({start + n for start in starts for n in range(_SENTENCE_WORDS)}), len(prose))
