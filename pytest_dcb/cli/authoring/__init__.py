"""Checking and drafting a suite, for `lint` and `init`."""
