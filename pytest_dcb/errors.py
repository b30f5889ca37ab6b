"""The errors that pytest-dcb raises on purpose. Each message names the cause and, where there is one, the fix."""


class DcbError(Exception):
    """The root of the tree."""


class UsageError(DcbError):
    """A mistake in an option, a suite or another file that the user gave. Raised before any work."""


class BrokenDesignError(DcbError):
    """The model's fault: a refusal, no HTML, a hanging page or a blank one. It is scored as broken."""


class IncompleteError(DcbError):
    """Not the model's fault: an outage, a missing file, the budget. Nothing is scored, and the run is incomplete."""


class FatalError(IncompleteError):
    """Every further request would fail in the same way (a bad key, a spent quota), so the run stops at once."""
