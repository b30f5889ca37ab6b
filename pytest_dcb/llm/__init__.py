"""Wire formats, retries and cost."""
