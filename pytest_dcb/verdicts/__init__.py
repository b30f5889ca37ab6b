"""Decides whether a rendered page meets each criterion, by rules or by asking the judge model."""
