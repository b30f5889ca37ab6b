"""Sends requests through a provider's batch API, at half price, so that a killed run loses and repeats nothing."""
