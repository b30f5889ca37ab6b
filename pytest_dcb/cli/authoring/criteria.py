"""Lint checks of criteria: missing categories, unchecked values, and rules that are too easy to meet.

Rules are tried on captures that are built here, so no browser is needed.
"""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from pytest_dcb.browser.capture import Box, Capture, Rect, Text
from pytest_dcb.cli.authoring.findings import Finding
from pytest_dcb.cli.authoring.weak_rules import omitted_figures, unlabelled_figures
from pytest_dcb.display import DESKTOP
from pytest_dcb.suite.model import Brief, Check, Criterion, listed
from pytest_dcb.verdicts.craft.echo import locale_of_prose
from pytest_dcb.verdicts.locales import locale_of
from pytest_dcb.verdicts.mentions import Mention
from pytest_dcb.verdicts.rules import Rules
from pytest_dcb.verdicts.values import Values
from pytest_dcb.verdicts.words import fold

REQUIRED_CATEGORIES = ("scope", "content", "actions", "correctness")

_FIX_IF_PASTED = {
    "actions": "Use `control` or `field`",
    "scope": "Leave it to the judge",
    "correctness": "Check a value that the brief only implies",
}
_LINE_HEIGHT = 24
_CAPITALISED = r"[A-Z][a-z][\w'’-]*"
_BRAND = re.compile(r"(?m)(?<=^Brand: ).+")
# A capital at the start of a sentence marks a name only if another follows.
_NAME = re.compile(rf"{_BRAND.pattern}|{_CAPITALISED}(?: {_CAPITALISED})+|(?<=[a-z,] ){_CAPITALISED}")
# The year of a month and the top of a rating scale frame a value, and are none themselves.
_FRAME = r"(?:(?:(?!)@month) 20\d\d|\b(?:out of@of) (?:5|10))\Z"
_YEAR_AND_MONTH = re.compile(r"20\d\d年|\d\d?月")


def _finding(brief: Brief, kind: str, subject: str, problem: str, fix: str) -> Finding:
    return Finding(f"criteria/{brief.id}.toml", kind, brief.id, subject, problem, fix)


def _page_of(text: str, brief: Brief) -> Rules:
    """A page with a paragraph for each line, and nothing else."""
    lines = text.splitlines()
    boxes, texts = [Box(-1, (0, 0, DESKTOP[0], len(lines) * _LINE_HEIGHT), None)], []
    for number, line in enumerate(filter(str.strip, lines)):
        rect: Rect = (0, number * _LINE_HEIGHT, DESKTOP[0], _LINE_HEIGHT)
        texts.append(Text(len(boxes), "\n", line, rect, [rect], 16, 400, (0, 0, 0, 255), False))
        boxes.append(Box(0, rect, None))
    return Rules(Capture(boxes=boxes, texts=texts), replace(brief, prompt="", criteria=[]))


def _may_pass_empty(criterion: Criterion, rule: Check) -> bool:
    """Only a statement of the form "it is right if shown" or "it is not shown" is true of nothing."""
    kinds = {leaf.rule for leaf in rule.leaves} - {"craft"}
    allowed = {"correctness": {"derived", "total", "lacks"}, "scope": set(), "actions": set()}
    return bool(criterion.applies_if) or kinds <= allowed.get(criterion.category, {"lacks"})


def rule_findings(brief: Brief) -> Iterator[Finding]:
    """Rules that are met by an empty page, or by a page that only repeats the brief."""
    empty, pasted = _page_of("", brief), _page_of(brief.prompt, brief)
    for criterion in brief.criteria:
        if (rule := criterion.rule) is None:
            continue
        if empty.decide(rule):
            if not _may_pass_empty(criterion, rule):
                fix = "Require something with `shows` or `control`, or state the condition in `applies_if`"
                yield _finding(brief, "empty", criterion.id, f"an empty page meets {criterion.id}", fix)
            elif rule.derived and pasted.decide(Check(shows=rule.derived, by=rule.by)):
                problem = f"the brief itself states {rule.derived}, which {criterion.id} takes as derived"
                yield _finding(
                    brief, "pasted", criterion.id, problem, "Take it out of the brief, or check it as content"
                )
        elif criterion.category in _FIX_IF_PASTED and pasted.decide(rule):
            problem = f"the brief's own text, pasted into a page, meets {criterion.id} ({criterion.category})"
            yield _finding(brief, "pasted", criterion.id, problem, _FIX_IF_PASTED[criterion.category])


def _figures(text: Values) -> list[Mention]:
    """Each once, in its longest reading. A number in words, as in "one of them", is seldom a value."""
    figures: list[Mention] = []
    for mention in sorted(text.mentions, key=lambda mention: (mention.span[0], -mention.span[1])):
        follows = not figures or figures[-1].span[1] <= mention.span[0]
        if follows and not mention.guess and re.search(r"\d", text.text[slice(*mention.span)]):
            figures.append(mention)
    return figures


def _is_frame(text: Values, figure: Mention) -> bool:
    start, end = figure.span
    return bool(text.locale.pattern(_FRAME).search(text.text, 0, end) or _YEAR_AND_MONTH.match(text.text, start))


def _stated(text: Values) -> list[str]:
    """The figures of a text, as it spells them."""
    return [
        text.text[slice(*figure.span)].strip(" .-")
        for figure in _figures(text)
        if not (figure.kind == "number" and _is_frame(text, figure))
    ]


def _weak_rules(brief: Brief) -> Iterator[Finding]:
    locale = locale_of(brief.locale)
    of_brief = locale_of_prose(brief.prompt, locale)
    for criterion in brief.criteria:
        if (rule := criterion.rule) is None:
            continue
        if figures := list(unlabelled_figures(rule, locale)):
            problem = f"{criterion.id} is met by {', '.join(figures)} anywhere on the page, whatever it stands for"
            yield _finding(brief, "unlabelled", criterion.id, problem, "Give its labels in `by`")
        stated = _stated(Values(fold(criterion.text), of_brief))
        figures = list(omitted_figures(rule, stated, locale, of_brief))
        # A derived value's text may also show how it is worked out.
        if figures and (not rule.conditional or figures == stated):
            problem = f"the text of {criterion.id} states {', '.join(figures)}, and its rule does not"
            yield _finding(brief, "omitted", criterion.id, problem, "Add it to the rule, or leave it to the judge")


def _unchecked_values(brief: Brief) -> Iterator[str]:
    said = [f"{criterion.text} {criterion.applies_if or ''}" for criterion in brief.criteria]
    for leaf in (leaf for criterion in brief.criteria if criterion.check for leaf in criterion.check.leaves):
        said += [*listed(leaf.shows), *listed(leaf.shows_any), *listed(leaf.derived), *listed(leaf.by)]
    locale = locale_of(brief.locale)
    of_brief = locale_of_prose(brief.prompt, locale)
    criteria, prompt = Values(fold(" ;\n".join(said)), of_brief), Values(fold(brief.prompt), of_brief)
    # A brief in English may have rules in the page's own spelling.
    local = set() if of_brief is locale else {mention.value for mention in Values(criteria.text, locale).mentions}
    for value in _stated(prompt):
        if not criteria.find(value) and local.isdisjoint(figure.value for figure in Values(value, of_brief).mentions):
            yield value
    # German gives every noun a capital, and a page in another language than its brief's may translate a name.
    names = _BRAND if locale.language == "de" or of_brief is not locale else _NAME
    # One word of a name is enough, since a page may give only the surname.
    for name in names.findall(re.sub(r"(?m)^Domain: .*", "", brief.prompt)):
        if not criteria.find_label(re.sub(r"['’]s\b", "", name).split()):
            yield name


def criteria_findings(brief: Brief) -> Iterator[Finding]:
    if not brief.own_criteria:
        fix = "Write some, or draft them with `pytest-dcb init --model SOURCE`"
        yield _finding(brief, "no-criteria", "", "the brief has no criteria, so nothing checks its content", fix)
        return
    for category in REQUIRED_CATEGORIES:
        if not any(criterion.category == category and criterion.scored for criterion in brief.criteria):
            yield _finding(brief, "category", category, f"no scored criterion has the category {category}", "Add one")
    for value in dict.fromkeys(_unchecked_values(brief)):
        problem = f'the brief states "{value}", and no criterion names it'
        yield _finding(brief, "value", value, problem, "Add a content criterion, or take it out of the brief")
    yield from rule_findings(brief)
    yield from _weak_rules(brief)
