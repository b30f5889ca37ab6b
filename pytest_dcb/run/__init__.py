"""A run: everything that scores are computed from, and the file that it is saved in."""

from pytest_dcb.run.record import DesignKey, DesignResult, ModelInfo, Role, Run, SuiteInfo
from pytest_dcb.run.saved import load_run, save_run

__all__ = ["DesignKey", "DesignResult", "ModelInfo", "Role", "Run", "SuiteInfo", "load_run", "save_run"]
