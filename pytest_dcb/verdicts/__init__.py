"""Rules and the judge: a Capture and criteria in, verdicts out."""
