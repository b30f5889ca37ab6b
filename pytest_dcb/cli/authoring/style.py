"""Finds words in a brief that prescribe a look or layout. Most have other senses, so context decides."""

import re

_ALWAYS = (
    r"side ?bars?|nav ?bars?|(?:navigation|tab|top|progress) bars?|breadcrumbs?|drop-?downs?|tooltips?|modals|"
    r"modal (?:dialog|window)s?|pop-?up (?:dialog|window)s?|kanban|bento (?:grid|layout)|hamburger menus?|"
    r"hero (?:section|image|banner)s?|(?:bar|pie|line|donut|area) (?:chart|graph)s?|sparklines?|heat ?maps?|"
    r"data (?:table|grid)s?|(?:kpi|stat|summary) (?:card|tile)s?|(?:left|right|side) panels?|tabbed|"
    r"(?:single|two|three|[23])[- ]columns?|split[- ]screen|rounded corners|drop shadows?|white ?space|"
    r"minimalist(?:ic)?|brutalist|\w+morphism|sans[- ]serif|monospaced?|colou?r (?:scheme|palette)s?|"
    r"tailwind css|material design|above the fold"
)
_PART = r"(?:card|table|grid|list|tab|chart|graph|column|row|panel|tile|modal|wizard|carousel|accordion|dashboard)s?"
_LOOK = (
    r"(?:clean|modern|minimal|dark|light|bold|sleek|elegant|playful|vibrant|colou?rful|pastel|muted|flat|retro|airy|"
    r"dense|compact|beautiful|serif|gradient|red|orange|yellow|green|teal|blue|navy|purple|pink|black|white|gr[ae]y)"
)
_LOOKS = rf"{_LOOK}(?:(?:,? and|,)? {_LOOK}){{0,3}}"
_SOME = rf"(?:(?:an?|two|three|four|\d) )?(?:(?:{_LOOK}|sortable|scrollable|responsive|simple|separate) )?"
_SURFACE = r"look|ui|interface|theme|mode|layout|aesthetic|palette|typography|font|background|accent|button|header"
_STYLE = re.compile(
    r"\b(?:"
    rf"(?P<always>{_ALWAYS})"
    rf"|(?P<part>{_PART}[- ](?:layout|view|based))"
    rf"|(?:show|display|present|arrange|organi[sz]e|render|list|put|group|lay|laid)\w* [^.\n]{{0,60}}?"
    rf"\b(?P<arranged>(?:as|in|into) {_SOME}{_PART})(?! \d)"
    rf"|(?P<used>(?<![^.:\n] )use {_SOME}{_PART})"
    rf"|(?P<many>(?:grid|row|list) of (?:card|tile|thumbnail)s)"
    rf"|(?P<surface>{_LOOKS} (?:(?:{_SURFACE})s?|(?:design|style|page|screen|dashboard)(?=[.,;]| with| for|$)))"
    rf"|(?:(?:make|keep) (?:it|the (?:page|design|screen))|should (?:look|feel)) (?P<manner>{_LOOKS})"
    r")\b",
    re.IGNORECASE | re.MULTILINE,
)


def style_words(text: str) -> list[str]:
    """The style words in a text. A capitalised one in mid-sentence is a name, such as a firm called Kanban."""
    found = [(match[match.lastgroup or 0], match.start(match.lastgroup or 0)) for match in _STYLE.finditer(text)]
    plain = [words for words, start in found if not (words.istitle() and re.search(r"(\w|Brand:) \Z", text[:start]))]
    return list(dict.fromkeys(words.lower() for words in plain))
