"""Computes scores, confidence intervals and the gate's verdict from a run's results."""
