"""The faults of `craft = "finished"` in a page's words: leaked source, a model's chatter, loops and gibberish."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from string import ascii_lowercase

from pytest_dcb.browser.capture import Text
from pytest_dcb.verdicts.craft.fault import Fault, quoted
from pytest_dcb.verdicts.craft.lines import Line
from pytest_dcb.verdicts.craft.structure import Structure

SOURCE_SHARES, SOURCE_SHARES_ABOUT_CODE = (0.05, 0.3), (0.5, 1.0)
GIBBERISH_SHARES = IDENTIFIER_SHARES = LOOP_SHARES = (0.2, 0.5)
"""Of the lines: the share that may have the fault, and the share that makes the page unusable."""
UNSPACED_SHARES = (0.6, 1.0)
REFRAIN_SHARE = 0.7
FEWEST_VOWELS = 0.27
"""Of the letters. English has 0.4."""

_FEWEST_LINES, _FEWEST_REFRAINS, _FEWEST_CONTROLS = 4, 12, 4
_LONG_PASSAGE, _FEWEST_NON_WORDS = 200, 6
# Each pattern starts with one of a few characters, which lets the search skip the rest of the text quickly.
_SOURCE = re.compile(
    r"""</[a-zA-Z]\w*>|<[a-zA-Z]\w* [\w-]+=["'{]|<(?:br|hr|p|div|span|li|b|strong) ?/?>|<!--"""  # tags
    r"|&(?:[a-z]{2,6}|#\d+|#x[\da-fA-F]+);"  # entities
    r"|\*\*\w[^*\n]*\*\*|`[^`\n]+`|\]\((?:http|[#/])|\n#{2,4} \w|\| ?:?---"  # Markdown
    r"""|\{ ?[a-z-]+: ?[^{}\n]+[;}]|; ?[a-z]+-[a-z]+: ?\S+;|"\w+": ?["\d\[{tfn]|\{'\w+':"""  # CSS and JSON
    r"|\) ?=> ?[{(\w]|\) ?\{|\.\w+\([^()\n]*\);"  # JavaScript
    r"|\\(?:[nt](?![a-z]+\\)|u[\da-fA-F]{4}|x[\da-f]{2}|\"|text\w*\{|frac\{)|%20\w|%2[CF]"  # escapes
    r"|\.\d{9}|:\d\d\.\d{3}Z|:\d\d GMT[+-]\d{4}"  # unformatted numbers and dates
)
_ABOUT_CODE = re.compile(
    r"(?i)\b(?:develop(?:er|ers)|dev|programm(?:ing|ers?)|coding|source code|code (?:editor|review|snippet|sample)s?"
    r"|markdown|json|api|sdk|cli|regex|sql|latex|(?:html|css) (?:editor|tutorial|course)|log (?:viewer|line)s?)\b"
)
_CHATTER = re.compile(
    r"```|</?think(?:ing)?>|<\|\w+\|>|As an AI\b"
    r"|Here(?:['’]s| is) (?:the|an?|your) [^.\n]{0,80}\b(?:HTML|implementation)\b"
)
# These two are searched for in lower case.
_ABOUT_THE_TASK = re.compile(
    r"the (?:user (?:wants|asked|is asking|said|requested|would like)|(?:prompt|brief) (?:says|asks|wants|mentions))\b"
    r"|\b(?:i|we)(?:['’]ll| will| need to| should) (?:\w+ ){1,6}(?:html|css|flexbox|tailwind)\b"
)
_DELIBERATION = re.compile(
    r"\b(?:let me \w+|let['’]s \w+|(?:i|we) (?:should|need to|ought to|must|could|will)|(?:i|we)['’]ll|maybe|perhaps"
    r"|on second thought|not sure|(?:wait|hmm|okay|alright|actually|alternatively)(?=,))\b"
)
_FEWEST_DELIBERATIONS, _SHORTEST_THOUGHT = 3, 40
_ABOUT_CHAT = re.compile(r"(?i)\b(?:chat\w*|assistant|llm|ai|language model)\b")
_IDENTIFIER = re.compile(
    r"\n(?:[a-zA-Z]+(?:_[a-zA-Z\d]+)+|[a-z]{2,}(?:[A-Z][a-z]+)+|[\da-f]{8}-[\da-f-]{27}|[\d-]{10}T[\d:]{8}\S*)(?=\n)"
)
_NO_WORD = re.compile(r"[b-df-hj-np-tv-xz]{6}|([a-z])\1{3}|(?:[a-z][A-Z]){3}")
_ADDRESS = re.compile(r"[/@]|\.[a-z]|^[\da-fx]+$")
_WORD = re.compile(r"[^\W\d_]+")
_SAID_AGAIN = re.compile(r" (\S\S+(?: \S+){0,15}?) \1 ")


def _matching(pattern: re.Pattern[str], lines: list[Line]) -> list[Line]:
    """One search of the whole text is quicker than one for each line."""
    text = "\n".join(["", *(line.text for line in lines), ""])
    if not (starts := [match.start() for match in pattern.finditer(text)]):
        return []
    ends = list(accumulate(len(line.text) + 1 for line in lines))
    return [lines[n] for n in sorted({bisect(ends, start) for start in starts})]


def _fault(found: list[Line], lines: list[Line], problem: str, shares: tuple[float, float]) -> Iterator[Fault]:
    share = len(found) / max(len(lines), 1)
    if share > shares[0] and len({line.text for line in found}) >= _FEWEST_LINES:
        examples = quoted(line.text for line in found)
        yield Fault(f"{share:.0%} of its lines {problem}: {examples}", [line.rect for line in found], share > shares[1])


def _widespread(page: Structure, found: list[Line]) -> list[Line]:
    """None if they are only a column of data or the lines of a song: usernames, codes, a chorus."""
    return found if page.is_widespread(line.box for line in found) else []


def _stray_passages(page: Structure, problem: str, passages: Sequence[Line | Text]) -> Fault:
    """They change the page's look if they take a quarter of the first screen's height."""
    rects, screen = [passage.rect for passage in passages], page.capture.viewport[1]
    taken = sum(min(top + height, screen) - top for _, top, _, height in rects if top < screen)
    return Fault(f"{problem}: {quoted(passage.text for passage in passages)}", rects, page_wide=taken >= screen / 4)


def _leaks(page: Structure, lines: list[Line], brief: str) -> Iterator[Fault]:
    source, names, chatter = (_matching(pattern, lines) for pattern in (_SOURCE, _IDENTIFIER, _CHATTER))
    if not (source or names or chatter):
        return
    if _ABOUT_CODE.search(brief):
        tagged = [line for line in source if "</" in line.text]
        yield from _fault(tagged, lines, "show raw tags", SOURCE_SHARES_ABOUT_CODE)
        return
    yield from _fault(source, lines, "show source code or unformatted values", SOURCE_SHARES)
    yield from _fault(
        _widespread(page, [line for line in names if line.text not in brief]),
        lines,
        "are identifiers",
        IDENTIFIER_SHARES,
    )
    if dumps := [line for line in source if len(line.text) > _LONG_PASSAGE and len(_SOURCE.findall(line.text)) > 5]:
        yield _stray_passages(page, "it shows a block of source code", dumps)
    if chatter and not _ABOUT_CHAT.search(brief):
        yield _stray_passages(page, "it shows a model's reply", chatter)


def _reasoning(page: Structure, lines: list[Line], brief: str) -> Iterator[Fault]:
    """A diary or a review also thinks aloud, but not about the user's request or the page's code."""
    sentences = [line for line in lines if len(line.text) >= _SHORTEST_THOUGHT]
    text = "\n".join(line.text for line in sentences).lower()
    if not (task := _ABOUT_THE_TASK.search(text)) or _ABOUT_CHAT.search(brief) or task[0] in brief.lower():
        return
    if len(set(_DELIBERATION.findall(text))) >= _FEWEST_DELIBERATIONS:
        found = [line for line in sentences if _DELIBERATION.search(line.text.lower())]
        yield _stray_passages(page, "it shows a model's reasoning", found)


def _repeats(page: Structure, lines: list[Line]) -> Iterator[Fault]:
    """Figures are left out of the comparison, but part the words on their two sides."""
    worded = [(line, words) for line in lines if (words := _WORD.findall(line.text.lower()))]
    loops = [
        line
        for line, words in worded
        if len(set(words)) < len(words) and _SAID_AGAIN.search(f" {re.sub(r'[.,!?]', '', line.text[:600].lower())} ")
    ]
    yield from _fault(_widespread(page, loops), [line for line, _ in worded], "repeat their own words", LOOP_SHARES)
    phrases = Counter(phrase for _, words in worded for phrase in set(zip(words, words[1:], words[2:], strict=False)))
    for phrase, count in phrases.most_common(1):
        if count < max(_FEWEST_REFRAINS, REFRAIN_SHARE * len(worded)):
            continue
        if found := _widespread(page, [line for line, words in worded if set(phrase) <= set(words)]):
            yield Fault(f'{count} of its {len(worded)} lines say "{" ".join(phrase)}"', [line.rect for line in found])


def _endless_passages(page: Structure) -> Iterator[Fault]:
    """A ticker repeats itself on one line, and a backdrop is faint."""
    long = [run.text for run in page.runs if len(run.text.lines) >= 4 and run.text.contrast >= 4.5]
    if found := [text for text in long if 6 * len(set(words := _WORD.findall(text.text))) < len(words) - 20]:
        yield _stray_passages(page, "a passage says the same over and over", found)


def _same_labels(page: Structure) -> Iterator[Fault]:
    """Each row of a list may have the same button. Buttons in unlike parts of the page do different things."""
    by_label = defaultdict(list)
    for control in page.capture.controls:
        if control.role in ("button", "link") and len(control.text) > 1:
            by_label[control.text].append(control.box)
    label, boxes = max(by_label.items(), key=lambda item: len(item[1]), default=("", []))
    are_most = len(boxes) >= max(_FEWEST_CONTROLS, 0.9 * sum(map(len, by_label.values())))
    if are_most and page.is_widespread(boxes):
        yield Fault(f'nearly every control says "{label[:40]}"', [page.capture.boxes[box].rect for box in boxes])


def _gibberish(page: Structure, lines: list[Line]) -> Iterator[Fault]:
    """Capitals are left out, since codes are written in them. So is a language with many accented vowels."""
    found = _widespread(page, _matching(_NO_WORD, lines))
    text = "".join(line.text for line in lines) if found else ""
    letters, vowels = (sum(map(text.count, kind)) for kind in (ascii_lowercase, "aeiouy"))
    is_plain = len(text.encode("ascii", "ignore")) > 0.97 * len(text)
    lacks_vowels = is_plain and letters > _LONG_PASSAGE and vowels < FEWEST_VOWELS * letters
    if lacks_vowels:
        yield from _fault(found, lines, "have gibberish", (0, GIBBERISH_SHARES[1]))
    # A real word can have six consonants in a row, as "Rechtsschutz" has, but then the same few come back.
    elif len({match[0] for line in found for match in _NO_WORD.finditer(line.text)}) >= _FEWEST_NON_WORDS:
        yield from _fault(found, lines, "have gibberish", GIBBERISH_SHARES)
    long = [line for line in lines if len(line.text) >= 20 and line.text.isascii()]
    unspaced = [line for line in long if " " not in line.text and not _ADDRESS.search(line.text)]
    yield from _fault(_widespread(page, unspaced), long, "of 20 letters or more have no spaces", UNSPACED_SHARES)


def wording_faults(page: Structure, lines: list[Line], brief: str) -> Iterator[Fault]:
    """`lines` are those that are not marked up as code."""
    yield from _leaks(page, lines, brief)
    yield from _reasoning(page, lines, brief)
    yield from _gibberish(page, lines)
    yield from _repeats(page, lines)
    yield from _endless_passages(page)
    yield from _same_labels(page)
