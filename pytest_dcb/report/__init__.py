"""Writes a run's results as a terminal summary, JSON, Markdown and HTML."""
