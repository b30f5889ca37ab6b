"""What a run says: terminal, JSON, Markdown and HTML."""
