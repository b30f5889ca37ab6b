"""Evaluates one design against one brief. The plugin, every command and the Python API go through it."""

from pytest_dcb.evaluation.display import display_of
from pytest_dcb.evaluation.evaluator import Evaluator
from pytest_dcb.evaluation.result import Evaluation, Status

__all__ = ["Evaluation", "Evaluator", "Status", "display_of"]
