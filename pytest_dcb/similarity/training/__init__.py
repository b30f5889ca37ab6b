"""Edits made in the browser, the maps fitted to them, and the checks of a scorer."""
