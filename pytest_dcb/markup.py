"""Scans HTML to find where a page ends in a text that may go on after it. `extract.py` is its main user."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass

_THINKING = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad|analysis)"
THINKING_OPENS = rf"(?:<{_THINKING}(?:\s[^<>]*+)?>|\[think\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis)"
THINKING_CLOSES = rf"(?:</{_THINKING}\s*+>|\[/think\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>)"
FENCE = r"^[ \t]*+(?:`{3,}+|~{3,}+)"
DOCUMENT_OPENS = r"<(?:!doctype\s++html|html(?=[\s>]))[^<>]*+>"
FLAGS = re.IGNORECASE | re.MULTILINE

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_RAW_TEXT = {"script", "style", "textarea", "title", "xmp", "iframe", "noscript"}
_VERBATIM = {"pre", "code", "template"}
_UNSEEN = {"!--", "html", "head", "base", "link", "meta", "script", "style", "title"}
_ELEMENT = re.compile(
    "a|abbr|address|article|aside|audio|b|blockquote|body|button|canvas|caption|center|cite|datalist|dd|del|details|"
    "dialog|div|dl|dt|em|fieldset|figcaption|figure|font|footer|form|h[1-6]|header|hgroup|i|ins|kbd|label|legend|li|"
    "main|map|mark|math|menu|meter|nav|object|ol|option|p|picture|progress|q|s|samp|search|section|select|small|span|"
    r"strong|sub|summary|sup|svg|table|tbody|td|tfoot|th|thead|time|tr|u|ul|var|video|\w+-[\w-]*|"
    + "|".join(_VOID | _RAW_TEXT | _VERBATIM | _UNSEEN)
)
_TOKEN = re.compile(
    r"(?P<comment><!--)"
    r"""|<(?P<slash>/?)(?P<name>[a-z][\w:-]*+)(?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>"""
    rf"|(?P<doctype><!doctype\s++html[^<>]*+>)|(?P<fence>{FENCE})|{THINKING_CLOSES}",
    FLAGS,
)
_CLOSES = {name: re.compile(rf"</{name}(?:\s[^<>]*+)?>", FLAGS) for name in _RAW_TEXT} | {"!--": re.compile("--!?>")}
_THINKING_CLOSES = re.compile(THINKING_CLOSES, FLAGS)
_INTERRUPTION = re.compile(f"{FENCE}|{THINKING_CLOSES}", FLAGS)
_BEFORE_LAST_DOCTYPE = re.compile(r".*^(?=<!doctype\s++html)", FLAGS | re.DOTALL)
_HTML_CLOSES = re.compile(r"<\\?/html", FLAGS)
_NOTE_OPENS = re.compile(
    r"<(?:p|h[1-6]|[uod]l|div|span|details|blockquote|pre|code|table|[hb]r|b|i|em|strong|small)(?:\s++open)?\s*+/?>",
    FLAGS,
)
_END_OR_NEW_START = re.compile(
    rf"(?P<end>(?<![`'\"])</body\s*+>(?=\s*+</html\s*+>[ \t]*+$))|{FENCE}|{THINKING_CLOSES}|<(?:!doctype|html|body)\b",
    FLAGS,
)
_NO_PROSE = re.compile(r"\s*+(?:<|```|~~~|\Z)")
_SPACE = re.compile(r"\s*+")
# A search that fails has read the rest of the text. Only so many may, which keeps the time linear.
_FAILED_SEARCHES = 16


@dataclass(frozen=True)
class Extent:
    """Where a page ends, as an offset into the text."""

    end: int
    closed: bool = False
    """It has its `</body>` or `</html>`."""


def _name_of(token: re.Match[str]) -> str:
    return "!--" if token["comment"] else (token["name"] or "").lower()


class Markup:
    """Finds positions in one text. `html.parser` gives no offsets, and cannot start again after a cut-off page."""

    def __init__(self, text: str) -> None:
        self._text, self._failures = text, 0
        self._never_closed: set[str] = set()

    def begins_at(self, at: int) -> bool:
        """Whether HTML begins here, as against prose or a tag such as `<answer>`."""
        if not (token := _TOKEN.match(self._text, at)):
            return self._text.startswith(("<?", "<!"), at)
        return bool(token["comment"] or token["doctype"] or _ELEMENT.fullmatch(_name_of(token)))

    def page_at(self, start: int) -> Extent:
        """Find the end of the page that begins at `start`.

        It ends at `</html>`, a code fence, a closing thinking tag or a new document, unless that lies inside an element
        that is closed later.
        """
        text, at, closed, has_content = self._text, start, False, False
        unclosed: Counter[str] = Counter()
        while token := _TOKEN.search(text, at):
            name, closing = _name_of(token), bool(token["slash"])
            has_content = has_content or bool(text[at : token.start()].strip() and not text.startswith("<?", at))
            at = self._past(token)
            if closing and name in ("body", "html"):
                at, closed = self._past_trailing_markup(at, name == "html"), True
                unclosed[name] = 0
                if not (closer := self._closer_after_end(token, at, unclosed) or self._later_end(at)):
                    return Extent(at, closed)
                at = closer.start()
            elif closing and unclosed[name]:
                unclosed[name] -= 1
            elif (
                token["fence"]
                or _THINKING_CLOSES.fullmatch(token[0])
                or (has_content and not closing and self._restarts(token, unclosed))
            ):
                if not (closer := self._closer(token.start(), set(+unclosed))):
                    return Extent(token.start(), closed)
                at = closer.start()
            elif name and not closing:
                has_content = has_content or name not in _UNSEEN
                if name not in _VOID and name not in _CLOSES:
                    unclosed[name] += 1
                elif name in _CLOSES and (cut := self._cut_off_in(token, at)):
                    return Extent(cut.start())
        return Extent(len(text), closed)

    def _closer_after_end(self, end_tag: re.Match[str], at: int, unclosed: Counter[str]) -> re.Match[str] | None:
        """The end tag of an element that spans this `</body>` or `</html>`."""
        if _name_of(end_tag) == "html" or not _HTML_CLOSES.search(self._text, end_tag.end(), at):
            return self._closer(at, set(+unclosed))
        if closer := self._closer(at, _VERBATIM & set(+unclosed)):
            return closer
        # After both tags, an open element was most likely never closed, unless the document ends once more.
        closer = self._closer(at, set(+unclosed) - {"html", "body"})
        return closer if closer and self._closer(closer.end(), {"html", "body"}) else None

    def _later_end(self, at: int) -> re.Match[str] | None:
        """The `</body>` with which this document ends once more, which shows that an earlier end was a stray one."""
        if self._failures >= _FAILED_SEARCHES:
            return None
        found = _END_OR_NEW_START.search(self._text, at)
        if found and found["end"]:
            return found
        self._failures += 1
        return None

    def _restarts(self, token: re.Match[str], unclosed: Counter[str]) -> bool:
        opens = token["doctype"] or (_name_of(token) == "html" and not unclosed["html"] and not unclosed["body"])
        quoted = self._text[token.start() - 1] in "`'\""
        return bool(opens and not quoted and _NO_PROSE.match(self._text, token.end()))

    def _past(self, token: re.Match[str]) -> int:
        """The end of a token, or of the comment or raw text that it opens if that is closed."""
        name = _name_of(token)
        if name in _CLOSES and not token["slash"] and name not in self._never_closed:
            if close := _CLOSES[name].search(self._text, token.start() + 2 if token["comment"] else token.end()):
                return close.end()
            self._never_closed.add(name)
        return token.end()

    def _cut_off_in(self, token: re.Match[str], end: int) -> re.Match[str] | None:
        """Where a draft was abandoned inside a script or style, whose end tag then belongs to the next document."""
        if not (cut := _INTERRUPTION.search(self._text, token.end(), end)) or self._failures >= _FAILED_SEARCHES:
            return None
        if not (lead := _BEFORE_LAST_DOCTYPE.match(self._text, cut.start(), end)):
            return None
        following = self._text[lead.end() : end].lower()
        if f"<{_name_of(token)}" not in following or "<\\/" in following or "</html" in following:
            return None
        self._failures += 1
        return cut

    def _tags(self, at: int) -> Iterator[re.Match[str]]:
        while token := _TOKEN.search(self._text, at):
            at = self._past(token)
            if token["name"]:
                yield token

    def _closer(self, at: int, names: Container[str], *, before_prose: bool = False) -> re.Match[str] | None:
        """The next end tag of one of these elements, which were opened before `at`."""
        if not names or self._failures >= _FAILED_SEARCHES:
            return None
        depth: Counter[str] = Counter()
        for tag in self._tags(at):
            name = _name_of(tag)
            if name in ("html", "body") and any(depth[holder] for holder in _VERBATIM):
                continue
            if not tag["slash"]:
                depth[name] += 1
            elif depth[name]:
                depth[name] -= 1
            elif name in names:
                # The tag may also belong to a later document, or be named in a sentence.
                own = not depth["html"] and (before_prose or _NO_PROSE.match(self._text, tag.end()))
                if own or name in _VERBATIM:
                    return tag
        self._failures += 1
        return None

    def _past_trailing_markup(self, end: int, after_html: bool) -> int:
        """Scripts and dialogs after `</html>` are part of the page. A plain paragraph or list there is a note."""
        while (space := _SPACE.match(self._text, end)) and (token := _TOKEN.match(self._text, space.end())):
            name = _name_of(token)
            if not name or not self.begins_at(token.start()) or (name == "html" and not token["slash"]):
                break
            if after_html and _NOTE_OPENS.fullmatch(token[0]):
                break
            after_html = after_html or name == "html"
            if token["slash"] or name in _VOID or self._past(token) > token.end():
                end = self._past(token)
            elif closer := self._closer(token.end(), {name}, before_prose=True):
                end = closer.end()
            else:
                break
        return end
