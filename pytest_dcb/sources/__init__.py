"""Where a design comes from, and the generation harness."""
