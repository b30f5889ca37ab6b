"""Calls hosted models: each provider's API format, retries, budgets and cost."""
