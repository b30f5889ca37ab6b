"""Reduces a folded word to its stem, in any language that has a Snowball stemmer."""

import re
from functools import cache, lru_cache
from typing import Any

import Stemmer

# "And", "with" and "the" are written as part of the next word.
_ARABIC_PREFIX = re.compile(r"^(?:[وف]?(?:[بك]?ال|لل)(?=..)|و+(?=...))")
_GERMAN_ACTION = re.compile(r"(?<=\w{4})ung(?:en)?$")
_BRITISH_IS = re.compile(r"(?<=\w{3})is(?=e|ing|ation)")


@cache
def _stemmer(language: str) -> Any:
    try:
        return Stemmer.Stemmer({"nb": "no", "nn": "no"}.get(language, language))
    except KeyError:
        return None


def without_article(word: str) -> str:
    return _ARABIC_PREFIX.sub("", word)


@lru_cache(maxsize=2**14)
def stem(word: str, language: str = "en") -> str:
    """`language` is an ISO 639 code. With no stemmer for it, a word is its own stem."""
    if language == "en":
        # Both sides of the Atlantic: organise and organize, colour and color.
        word = _BRITISH_IS.sub("iz", word).replace("our", "or")
    elif language == "de":
        word = _GERMAN_ACTION.sub("en", word)
    elif language == "fr":
        # Without its accents, "déjeuners" would not have the stem of "déjeuner".
        word = word.removesuffix("s")
    elif language == "ar":
        # A command is its verb's three letters after an alef: احجز is "book!" and حجز "booking".
        word = re.sub(r"^ا(?=...$)", "", without_article(word))
    stemmer = _stemmer(language)
    return (str(stemmer.stemWord(word)) if stemmer else "") or word
