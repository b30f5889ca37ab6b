"""The sources of designs: hosted models, agents, folders and saved runs."""
