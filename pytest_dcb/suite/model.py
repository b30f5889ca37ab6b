"""The types of a suite: `Suite`, `Brief`, `Criterion` and `Check`. The last two are the schema of a criteria file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from pytest_dcb.display import DESKTOP
from pytest_dcb.errors import UsageError
from pytest_dcb.store import key_of
from pytest_dcb.suite.prompting import DEFAULT_PROMPTING, Prompting

Category = Literal["scope", "content", "actions", "correctness", "domain", "goal", "craft"]
CraftRule = Literal["legible", "intact", "finished"]
Priority = Literal["critical", "major", "minor"]

ID_PATTERN = r"^\w[\w.-]*\Z"
Id = Annotated[str, Meta(pattern=ID_PATTERN)]
Words = Annotated[str, Meta(pattern=r"\S")]
OneOrMore = Words | Annotated[list[Words], Meta(min_length=1)]

RULES = (
    "shows",
    "shows_any",
    "derived",
    "control",
    "field",
    "total",
    "lacks",
    "craft",
    "colours",
    "fonts",
    "any",
    "all",
)


def listed(values: str | list[str] | None) -> list[str]:
    return [values] if isinstance(values, str) else values or []


def viewport_of(text: str) -> tuple[int, int]:
    """Raises `ValueError` unless the text is a width and a height, such as "390x844"."""
    if size := re.fullmatch(r"\s*([0-9]{3,4})\s*[xX×]\s*([0-9]{3,4})\s*", text):
        width, height = int(size[1]), int(size[2])
        if min(width, height) >= 200 and max(width, height) <= 4000:
            return width, height
    raise ValueError('`viewport` is a width and a height of 200 to 4000 px, such as "390x844"')


def rgb_of(code: str) -> tuple[int, ...]:
    """Raises `ValueError` unless the text is a hex colour."""
    if not (digits := re.fullmatch(r"\s*#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6})\s*", code)):
        raise ValueError(f'`{code}` is no colour. Write three or six hex digits, such as "#0b5fff"')
    return tuple(bytes.fromhex(digits[1] if len(digits[1]) == 6 else "".join(2 * digit for digit in digits[1])))


class Check(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A rule as a criteria file declares it. docs/rules.md is the vocabulary."""

    shows: OneOrMore | None = None
    shows_any: OneOrMore | None = None
    derived: Words | None = None
    control: OneOrMore | None = None
    field: OneOrMore | None = None
    total: OneOrMore | None = None
    lacks: OneOrMore | None = None
    any: Annotated[list[Check], Meta(min_length=1)] | None = None
    all: Annotated[list[Check], Meta(min_length=1)] | None = None
    by: OneOrMore | None = None
    besides: OneOrMore | None = None
    about: OneOrMore | None = None
    craft: CraftRule | None = None
    colours: OneOrMore | None = None
    colors: OneOrMore | None = None
    """Another spelling. It is moved to `colours` on loading."""
    fonts: OneOrMore | None = None

    def __post_init__(self) -> None:
        if self.colors is not None:
            self.colours, self.colors = [*listed(self.colours), *listed(self.colors)], None
        for code in listed(self.colours):
            rgb_of(code)
        named = [rule for rule in RULES if getattr(self, rule) is not None]
        if len(named) != 1:
            raise ValueError(f"a check needs exactly one of {', '.join(RULES)}. Join several with `all = [...]`")
        if self.by is not None and named[0] not in ("shows", "shows_any", "derived"):
            raise ValueError("`by` goes only with shows, shows_any or derived. Remove it")
        if (self.besides or self.about) and self.derived is None:
            raise ValueError("`besides` and `about` go only with derived. Remove them")
        if self.derived is not None and self.by is None:
            raise ValueError('`derived` needs the labels that the value would carry. Add `by = ["..."]`')

    @property
    def rule(self) -> str:
        return next(rule for rule in RULES if getattr(self, rule) is not None)

    @property
    def leaves(self) -> list[Check]:
        """The rules inside its `any` and `all`, at any depth, or else itself."""
        return [leaf for inner in self.any or self.all or [] for leaf in inner.leaves] or [self]

    @property
    def final(self) -> bool:
        """Whether the rule measures what a judge cannot see better, so that no judge is asked."""
        return self.craft is not None or all(leaf.colours or leaf.fonts for leaf in self.leaves)

    @property
    def conditional(self) -> bool:
        """Whether the rule is met by a page that does not show its subject at all."""
        if self.any or self.all:
            return (any if self.any else all)(check.conditional for check in self.any or self.all or [])
        return self.rule in ("derived", "total", "lacks", "craft")


class Step(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One thing that a user does before a criterion is checked. The control is named by its words."""

    click: OneOrMore | None = None
    fill: OneOrMore | None = None
    choose: OneOrMore | None = None
    text: str | None = None
    """What `fill` types, or the option that `choose` picks."""

    def __post_init__(self) -> None:
        if sum(words is not None for words in (self.click, self.fill, self.choose)) != 1:
            raise ValueError("a step needs exactly one of click, fill, choose")
        if self.click is not None and self.text is not None:
            raise ValueError("`text` goes only with fill or choose. Remove it")
        if self.fill is not None and self.text is None:
            raise ValueError('`fill` needs the words to type. Add `text = "..."`')


class Criterion(Struct, forbid_unknown_fields=True, omit_defaults=True):
    id: Id
    text: Words
    category: Category
    priority: Priority
    source: Literal["explicit", "implied"] = "explicit"
    applies_if: str | None = None
    check: Check | None = None
    steps: list[Step] = []

    @property
    def scored(self) -> bool:
        """Whether it counts for appropriateness. Minor criteria that the brief only implies do not."""
        return self.source == "explicit" or self.priority != "minor"

    @property
    def rule(self) -> Check | None:
        """The check, if it can decide without the judge. Most checks cannot tell whether an `applies_if` holds."""
        return self.check if self.check and (not self.applies_if or self.check.conditional) else None


class Brief(Struct, dict=True):
    """One prompt to design a screen for, with its criteria. The briefs of a task share a goal, in different domains."""

    id: str
    task: str
    archetype: str
    prompt: str
    criteria: list[Criterion] = []
    vertical: str = ""
    shared: int = 0
    """How many of its criteria, at the end, come from `suite.toml`."""
    viewport: tuple[int, int] | None = None
    """Width and height in CSS pixels. None is the default desktop."""
    locale: str | None = None
    """A BCP 47 tag, such as de-DE. None is English."""
    route: str | None = None
    """The path at which an app is opened. None is the design's own."""

    @property
    def window(self) -> tuple[int, int]:
        """Its viewport, or the default one."""
        return self.viewport or DESKTOP

    @property
    def own_criteria(self) -> list[Criterion]:
        return self.criteria[: len(self.criteria) - self.shared]

    def with_shared(self, criteria: Sequence[Criterion], where: str) -> Brief:
        """Adds a suite's shared criteria. Raises `UsageError`, naming `where`, if an id is then taken twice."""
        if taken := {own.id for own in self.criteria} & {criterion.id for criterion in criteria}:
            raise UsageError(f"{where}: `{min(taken)}` is the id of a criterion in suite.toml too. Rename one.")
        return replace(self, criteria=[*self.criteria, *criteria], shared=len(criteria))

    @cached_property
    def digest(self) -> str:
        # Unset fields add nothing, so that the digests in saved runs stay valid.
        shown_as = {"viewport": self.viewport, "locale": self.locale, "route": self.route}
        given = [(name, value) for name, value in shown_as.items() if value]
        return key_of(self.id, self.task, self.archetype, self.prompt, self.criteria, *given)


@dataclass(frozen=True)
class Suite:
    """The briefs that a run can choose from, with the name and version that reports show."""

    name: str
    version: str
    briefs: list[Brief]
    folder: Path
    builtin: bool = False
    shared_criteria: Sequence[Criterion] = ()
    """Those of `suite.toml`. Each brief's criteria end with them."""
    prompting: Prompting = DEFAULT_PROMPTING
    """It is no part of the digest, so that a change of prompt can be gated against a baseline."""

    @cached_property
    def digest(self) -> str:
        """Changes with any brief or criterion, and not with comments, line endings or the folder's name."""
        return key_of(sorted(brief.digest for brief in self.briefs))[:16]

    @cached_property
    def tasks(self) -> dict[str, list[Brief]]:
        """In the fixed order: one task of each archetype in turn, by name, so that any first N are balanced."""
        by_archetype: dict[str, dict[str, list[Brief]]] = {}
        for brief in sorted(self.briefs, key=lambda brief: (brief.archetype, brief.task)):
            by_archetype.setdefault(brief.archetype, {}).setdefault(brief.task, []).append(brief)
        turns = zip_longest(*(tasks.items() for tasks in by_archetype.values()))
        return dict(task for turn in turns for task in turn if task)
