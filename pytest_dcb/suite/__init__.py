"""A suite's briefs and criteria: their types, and the code that loads them."""

from pytest_dcb.suite.load import load_suite
from pytest_dcb.suite.model import Brief, Check, Criterion, Suite

__all__ = ["Brief", "Check", "Criterion", "Suite", "load_suite"]
