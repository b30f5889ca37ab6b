"""Loads a design in Chromium, and records what a reader sees there as a `Capture`."""
