"""Design Creativity Bench as a pytest plugin. docs/architecture.md says how the code is laid out."""
