"""Measures, intervals, panels and gates: pure functions of a run."""
