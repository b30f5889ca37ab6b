"""The `Prompting` type: what a suite or a variant sends around each brief, in place of our default prompt."""

from dataclasses import dataclass
from pathlib import Path

from pytest_dcb.errors import UsageError
from pytest_dcb.files import read_text

TOOL_NAME = "submit_design"
BRIEF = "{brief}"


@dataclass(frozen=True)
class Prompting:
    wrapper: str | None = None
    """The user message, with `{brief}` where the brief goes. None is our default wrapper."""
    system: str = ""
    """A hosted model's system prompt, unless its variant has one."""
    tool: str = TOOL_NAME
    """The name of the tool through which a hosted model hands its design over."""
    published: bool = False
    """Whether this is the prompt that the paper's panel was given."""


DEFAULT_PROMPTING = Prompting()


def declared_prompting(wrapper: str | None, wrapper_file: str | None, folder: Path, where: str) -> Prompting | None:
    """Reads the fields `wrapper` and `wrapper_file` of a suite or a variant. None if neither is set."""
    if wrapper is not None and wrapper_file is not None:
        raise UsageError(f"{where} has both `wrapper` and `wrapper_file`. Keep one.")
    if wrapper == "default":
        return DEFAULT_PROMPTING
    if wrapper_file is not None:
        wrapper, where = read_text(folder / wrapper_file), str(folder / wrapper_file)
    if wrapper is None:
        return None
    if BRIEF not in wrapper:
        raise UsageError(
            f"{where}: the wrapper has no place for the brief. Write {BRIEF} where it goes; "
            f'wrapper = "{BRIEF}" sends the brief alone.'
        )
    return Prompting(wrapper.strip())
