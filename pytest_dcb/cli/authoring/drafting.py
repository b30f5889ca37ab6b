"""Asks a model to draft a brief's criteria file, for `pytest-dcb init --model`."""

from typing import Literal

import msgspec
from msgspec import Struct, structs

from pytest_dcb.cli.authoring.criteria import rule_findings
from pytest_dcb.cli.authoring.toml_text import toml_value
from pytest_dcb.errors import IncompleteError, UsageError
from pytest_dcb.files import convert
from pytest_dcb.llm.client import Client
from pytest_dcb.llm.endpoint import Endpoint
from pytest_dcb.llm.paid_results import PaidEntry, PaidRecord
from pytest_dcb.llm.structured import ask_through
from pytest_dcb.store import Store, key_of
from pytest_dcb.suite.model import Brief, Category, Check, Criterion, Priority

KIND = "criteria"
DRAFT_MARK = "# DRAFT, written by a model. Review each criterion, run `pytest-dcb lint`, then delete this line."

_INSTRUCTIONS = """\
A designer will turn the brief below into one static HTML screen. Write 15 to 24 true-or-false criteria for that screen.
Each states one fact, can be decided without a click, and is true of every good design, however unusual.
Never require a layout, a component or a style. Cover these categories:
- scope: it is the right kind of screen.
- content: one for each name, amount, date and other value that the brief states.
- actions: one for each workflow that the brief names.
- correctness: values that the brief only implies, worked out exactly; repeated values agree.
- domain, goal: where they add something.
A criterion is critical if the screen cannot do its job without it, and explicit if the brief says it.
`applies_if` is the condition under which it applies, or "". Give a rule only where it really decides the criterion:
- shows: all of `values` are on the page, in their shortest form; beside one of the labels in `by`, if any are given.
- shows_any: one of `values` is on the page.
- control: a button or link is named by one of `values`, which are 4 to 9 synonyms. field: the same, for an input.
- derived: the one implied figure in `values` is right if shown. It needs its labels in `by`, and an `applies_if`.
- none: a judge decides. Use it for scope, domain and goal.

The brief:
"""


class Proposal(Struct):
    """Flat, since providers enforce no recursive schema."""

    text: str
    category: Category
    priority: Priority
    source: Literal["explicit", "implied"]
    applies_if: str
    rule: Literal["none", "shows", "shows_any", "control", "field", "derived"]
    values: list[str]
    by: list[str]


class Proposals(Struct):
    criteria: list[Proposal]

    def __post_init__(self) -> None:
        self.criteria = [proposal for proposal in self.criteria if proposal.text.strip()]
        if not self.criteria:
            raise ValueError("it holds no criterion")


class _Stored(PaidRecord):
    proposals: Proposals


async def _proposals(brief: Brief, endpoint: Endpoint, client: Client, store: Store) -> Proposals:
    prompt = _INSTRUCTIONS + brief.prompt
    entry = PaidEntry(store, KIND, key_of(endpoint.identity, prompt))
    async with entry.claimed():
        if (stored := entry.read(_Stored)) is None:
            try:
                proposals = await ask_through(client, endpoint, Proposals, prompt)
            except IncompleteError as error:
                raise type(error)(f"{brief.id}: {error}") from None
            entry.write(stored := _Stored(proposals))
    return stored.proposals


def _criterion(id: str, proposal: Proposal, brief: Brief) -> tuple[Criterion, str]:
    """With the reason, if its rule was dropped."""
    fields = {name: getattr(proposal, name) for name in ("text", "category", "priority", "source")}
    criterion = convert({"id": id, "applies_if": proposal.applies_if.strip() or None, **fields}, Criterion, brief.id)
    if proposal.rule == "none":
        return criterion, ""
    values = proposal.values[0] if len(proposal.values) == 1 else proposal.values
    try:
        check = convert({proposal.rule: values, "by": proposal.by or None}, Check, "its rule")
    except UsageError:
        return criterion, f"it is no valid `{proposal.rule}` rule"
    ruled = structs.replace(criterion, check=check)
    if fault := next(rule_findings(structs.replace(brief, criteria=[ruled], shared=0)), None):
        return criterion, fault.problem
    return ruled, ""


async def draft_for(brief: Brief, endpoint: Endpoint, client: Client, store: Store) -> str:
    """The text of a criteria file."""
    proposals = await _proposals(brief, endpoint, client, store)
    lines = [DRAFT_MARK]
    for number, proposal in enumerate(proposals.criteria, 1):
        criterion, dropped = _criterion(f"C{number:02}", proposal, brief)
        lines += ["", "[[criteria]]", *(f"{k} = {toml_value(v)}" for k, v in msgspec.to_builtins(criterion).items())]
        if dropped:
            lines.append(f"# Left to the judge. The drafted rule was dropped: {toml_value(dropped)}")
    return "\n".join([*lines, ""])
