"""Chromium in, Capture out."""
