"""From settings to a run: the plan, and the one scheduler that gets every design made and checked."""
