"""Encoders that look at a picture of each segment."""
