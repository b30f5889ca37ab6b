"""The faults of `craft = "finished"`: failed values, template braces, filler, empty charts and repeated sections."""

import re
from collections.abc import Iterator

from pytest_dcb.browser.capture import Capture
from pytest_dcb.verdicts.craft.fault import Fault, quoted
from pytest_dcb.verdicts.craft.lines import Line, lines_of, runs_by_box
from pytest_dcb.verdicts.craft.structure import Structure
from pytest_dcb.verdicts.craft.wording import wording_faults

RUINOUS_LEFTOVERS, RUINOUS_SHARE = 6, 0.12
"""A page is unusable with this many lines of leftovers, if they also come to this share of its lines."""
RUINOUS_REPEAT = 0.45
"""Of its letters, the share that is in second and later copies of a section."""

_FAILED_VALUE = re.compile(
    r"(?<![A-Za-z])NaN|\[object \w+\]|Invalid Date|[$€£¥]\s?-?(?:undefined|null|Infinity)|Infinity\s?%"
    r"|#(?:REF!|VALUE!|DIV/0!|NAME\?)"
    r"|\[missing .{1,80} translation\]|(?i:\btranslation missing: )"
)
# UTF-8 that was read as Windows-1252: accented letters, signs, quotes, and Japanese, Hindi and Arabic.
_GARBLED = re.compile(r"Ã[¡¢£¤¥§¨©ª«®¯±³´µ¶¸¹º¼Ÿœ]|Â[£§©°·]|â‚¬|â€[™œ“”¢¦]|ã[ƒ‚]|à[¤¥].?à[¤¥]|Ø§Ù")
_TRANSLATION_KEY = re.compile(r"[a-z]\w*(?:[.:][a-zA-Z]\w*)+")
_FEWEST_BROKEN_IMAGES = 3
_FEWEST_KEYS, _KEY_SHARE = 5, 0.8
_EMPTY_VALUE = re.compile(r"(?<![A-Za-z/._-])(?:undefined|null)(?![A-Za-z_-])")
_AS_A_WORD = re.compile(
    r"(?i)\b(?:null (?:and void|hypothes|result|value|pointer|check|rate|count|island|set|space)"
    r"|undefined (?:behavio|term|variable|value|at\b|for\b|when\b)|(?:an?|is|are|be|not|of|or|if|ist|auf"
    r"|bei) (?:null|undefined))"
)
# "null" is German for zero.
_GERMAN_ZERO = re.compile(
    r"(?i:\b(?:von|unter|über|gleich|fast|nahezu) null\b)|(?:,|\b(?:[Mm]it|und|aber|dank)) null [A-ZÄÖÜ]"
)
_TEMPLATE = re.compile(
    r"\{\{\s*[\w$][^{}]{0,80}\}\}|\$\{[\w$][^{}]{0,80}\}|\{%[^{}]{1,80}%\}|<%=?[^<>]{1,80}%>|\{[a-z]\w*\.[\w.]+\}"
)
_ABOUT_TEMPLATES = re.compile(r"(?i)\btemplat|\bvariables?\b|\bmerge (?:tag|field)|\bplaceholders?\b")
_FILLER = re.compile(
    r"(?i:\blorem ipsum\b|\bdolor sit amet\b|\bconsectetur\b|\badipiscing\b|\beiusmod tempor\b|\bminim veniam\b"
    r"|\bduis aute\b|\bexcepteur sint\b|\b(?:text|content|title|heading|description|chart|copy) goes here\b"
    r"|^(?:placeholder|dummy|sample|filler) (?:text|content|title)\W*$|^your (?:text|content|title|headline) here\W*$"
    r"|\[(?:insert|placeholder|your) [^\]]{2,40}\]|\b(?:blah ){2,}|\basdf)|\b(?:TODO|FIXME): [a-z]"
)
_LOOKS_LIKE_CODE = re.compile(
    r"""[=;]\s*$|[\w)\]] ?(?:===?|!==?|=>|=) |["']\s?:\s|\w\(.*\)[;.]|\b\w+Error\b|^(?:return|const|let) """
)


def _leftover_in(line: Line, edits_templates: bool, language: str) -> re.Match[str] | None:
    text = line.text
    if filler := _FILLER.search(text):
        return filler
    found = _FAILED_VALUE.search(text) or _GARBLED.search(text)
    if not found and not edits_templates:
        found = _TEMPLATE.search(text)
    if not found and (empty := _EMPTY_VALUE.search(text)) and not _AS_A_WORD.search(text):
        found = None if language == "de" and _GERMAN_ZERO.search(text) else empty
    return None if found and _LOOKS_LIKE_CODE.search(text) else found


def _leftovers(capture: Capture, every: list[Line], lines: list[Line], brief: str, language: str) -> Iterator[Fault]:
    text = capture.text
    edits_templates = bool(_TEMPLATE.search(text) and _ABOUT_TEMPLATES.search(f"{brief}\n{text}"))
    asked_for = brief.casefold()
    found = [
        line
        for line in lines
        if (match := _leftover_in(line, edits_templates, language))
        and not re.search(rf"(?<!\w){re.escape(match[0].casefold())}(?!\w)", asked_for)
        and not (match.re is _FILLER and re.search("lorem|placeholder (?:text|copy)", asked_for))
    ]
    if found:
        ruinous = len(found) >= max(RUINOUS_LEFTOVERS, RUINOUS_SHARE * len(every))
        problem = f"it shows failed values, template code or filler: {quoted(line.text for line in found)}"
        yield Fault(problem, [line.rect for line in found], ruinous)


def _translation_keys(lines: list[Line]) -> Iterator[Fault]:
    """A few may be files, hosts or events. When the heading and nearly all else are, the translations did not load."""
    worded = [line for line in lines if re.search(r"[^\W\d_]{2}", line.text)]
    keys = [line for line in worded if _TRANSLATION_KEY.fullmatch(line.text)]
    if len(keys) >= max(_FEWEST_KEYS, _KEY_SHARE * len(worded)) and max(worded, key=lambda line: line.size) in keys:
        problem = f"it shows translation keys in place of words: {quoted(line.text for line in keys)}"
        yield Fault(problem, [line.rect for line in keys])


def _repeated_sections(capture: Capture) -> Iterator[Fault]:
    """Tall boxes that say the same at the same size, their first words aside. A thumbnail or a ticker is neither."""
    held = runs_by_box(capture, [run for run in capture.texts if run.lines and not run.fixed])
    first_with: dict[tuple[tuple[str, float], ...], int] = {}
    repeated: set[int] = set()
    copies = []
    for box, runs in sorted(held.items()):
        if len(runs) < 5 or capture.boxes[box].rect[3] < 100 or id(runs[-1]) in repeated:
            continue
        wording = tuple((run.text, run.size) for run in runs[1:])
        if len(set(wording)) < 4 or sum(len(text) for text, _ in set(wording)) < 120:
            continue
        original = first_with.setdefault(wording, box)
        beside = abs(capture.boxes[original].rect[1] - capture.boxes[box].rect[1]) < 2
        # Side by side, with headings of their own, they are options to compare.
        if held[original][-1] is not runs[-1] and not (beside and held[original][0].text != runs[0].text):
            copies.append(box)
            repeated.update(map(id, runs))
    if copies:
        letters = sum(len(run.text) for run in capture.texts)
        share = sum(len(run.text) for run in capture.texts if id(run) in repeated) / letters
        problem = f"a section stands twice: {quoted(held[box][0].text for box in copies)}"
        yield Fault(problem, [capture.boxes[box].rect for box in copies], share > RUINOUS_REPEAT)


def finish_faults(page: Structure, lines: list[Line], brief: str, language: str) -> Iterator[Fault]:
    capture = page.capture
    # Code may say anything, but a page is not excused by being marked up as code from top to bottom.
    plain = [run for run in capture.texts if not run.code]
    prose = lines_of(plain) if 0 < len(plain) < len(capture.texts) else lines
    yield from _leftovers(capture, lines, prose, brief, language)
    yield from wording_faults(page, prose, brief)
    yield from _translation_keys(lines)
    if capture.empty_charts:
        yield Fault("a chart or drawing is empty", capture.empty_charts)
    if len(images := capture.broken_images or []) >= _FEWEST_BROKEN_IMAGES:
        yield Fault(f"{len(images)} images are broken", [capture.boxes[box].rect for box in images])
    yield from _repeated_sections(capture)
