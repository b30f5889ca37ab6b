"""The public Python API, which docs/api.md describes. No other module is public."""

from pytest_dcb.api.evaluators import AsyncEvaluator, Evaluator
from pytest_dcb.api.pairs import PairScore, compare
from pytest_dcb.api.result import Result
from pytest_dcb.api.runs import firmness, habits, load, write_report
from pytest_dcb.errors import BrokenDesignError, DcbError, FatalError, IncompleteError, UsageError
from pytest_dcb.report.outcome import Outcome
from pytest_dcb.scores.firmness import Firmness
from pytest_dcb.scores.habits import Habits
from pytest_dcb.scores.intervals import Estimate
from pytest_dcb.scores.rank_correlation import overall_scores, range_weight_from, rank_correlation
from pytest_dcb.sources.outputs import AgentOutput
from pytest_dcb.sources.running import Url
from pytest_dcb.verdicts.verdict import Verdict

__all__ = [
    "AgentOutput",
    "AsyncEvaluator",
    "BrokenDesignError",
    "DcbError",
    "Estimate",
    "Evaluator",
    "FatalError",
    "Firmness",
    "Habits",
    "IncompleteError",
    "Outcome",
    "PairScore",
    "Result",
    "Url",
    "UsageError",
    "Verdict",
    "compare",
    "firmness",
    "habits",
    "load",
    "overall_scores",
    "range_weight_from",
    "rank_correlation",
    "write_report",
]
