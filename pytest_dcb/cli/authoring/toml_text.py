"""Writes values as TOML, for the files that `init` makes."""

import json
from typing import Any


def toml_value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{name} = {toml_value(inner)}' for name, inner in value.items())} }}"
    # JSON's strings and arrays are TOML's, but for this one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def toml_text(text: str) -> str:
    """A string that keeps its line breaks, so that it is easy to edit."""
    if "\n" not in text:
        return toml_value(text)
    return '"""\n' + "\n".join(toml_value(line)[1:-1] for line in text.split("\n")) + '"""'
