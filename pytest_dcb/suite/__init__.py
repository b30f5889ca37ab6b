"""Briefs and criteria, and their loaders."""

from pytest_dcb.suite.load import load_suite
from pytest_dcb.suite.model import Brief, Check, Criterion, Suite

__all__ = ["Brief", "Check", "Criterion", "Suite", "load_suite"]
