"""The object that the `dcb_design` fixture gives a test: a design's text, capture, verdicts and signature."""

from functools import cached_property
from pathlib import Path

from pytest_dcb.browser.capture import Capture
from pytest_dcb.design import read_design
from pytest_dcb.errors import BrokenDesignError, IncompleteError
from pytest_dcb.evaluation.after_steps import narrowed
from pytest_dcb.files import convert
from pytest_dcb.run import DesignResult
from pytest_dcb.similarity import Signature
from pytest_dcb.store import Store
from pytest_dcb.suite import Brief, Check
from pytest_dcb.verdicts.rules import Rules
from pytest_dcb.verdicts.verdict import Verdict


class CheckedDesign:
    """One model's design of one brief. Reading the page of a broken design raises `BrokenDesignError`."""

    def __init__(self, result: DesignResult, brief: Brief, store: Store, cwd: Path) -> None:
        self.result, self.brief, self._store = result, brief, store
        self.model, self.sample = result.model, result.sample
        self.path = cwd / result.path if result.path else None

    def __repr__(self) -> str:
        return f"<design {self.model}/{self.brief.id} at {self.result.path}>"

    @property
    def broken(self) -> bool:
        return self.result.status == "broken"

    @property
    def damaged(self) -> str:
        """The defects that change how the whole page looks, or "" for none."""
        return self.result.damaged

    @cached_property
    def html(self) -> str:
        if self.path is None:
            raise BrokenDesignError(self.result.reason)
        return read_design(self.path).html

    @cached_property
    def capture(self) -> Capture:
        """Its boxes, texts and controls."""
        if self.broken:
            raise BrokenDesignError(self.result.reason)
        if (capture := self._store.get("captures", self.result.capture_key, Capture)) is None:
            raise IncompleteError("the store has lost this design's capture. Run `pytest-dcb store prune`.")
        return capture

    @property
    def text(self) -> str:
        """What a reader sees."""
        return self.capture.text

    @property
    def signature(self) -> Signature:
        """Its segments and palette, for `pytest_dcb.api.compare`."""
        if self.result.signature is None:
            raise BrokenDesignError(self.result.reason)
        return self.result.signature

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        """What the rules say of the brief's criteria, by id, whichever cases are selected and whatever a judge says.

        Criteria with steps are left out: this is the page as first shown.
        """
        return {c.id: self._rules.decide(c.rule) for c in self.brief.criteria if c.rule and not c.steps}

    def check(self, **rule: object) -> Verdict:
        """Decide any rule of docs/rules.md: `assert dcb_design.check(control=["export", "download"])`."""
        return self._rules.decide(convert(rule, Check, "dcb_design.check"))

    def shows(self, value: str, by: str | list[str] | None = None) -> Verdict:
        return self.check(shows=value, by=by)

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self.capture, narrowed(self.brief))
