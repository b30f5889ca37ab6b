"""The pytest marks on the generated cases (priority, category, archetype), for selecting with `-m`."""

from functools import cache
from typing import get_args

import pytest

from pytest_dcb.suite.model import Category, Priority

_FIXED = {
    "dcb": "a case of Design Creativity Bench",
    "renders": "the design gives a page that shows something",
    **{name: f"a criterion of {name} priority" for name in get_args(Priority)},
    **{name: f"a criterion of the category {name}" for name in get_args(Category)},
}
# An archetype is any word, and these words would change how a test runs.
_ACTIVE = {"skip", "skipif", "xfail", "parametrize", "usefixtures", "filterwarnings", "timeout", "asyncio", "flaky"}


@cache
def archetype_marks(archetype: str) -> tuple[str, ...]:
    """`form-flow` can be selected as it is written or as `form_flow`."""
    word = "".join(letter if letter.isalnum() or letter == "-" else "_" for letter in archetype)
    if word in _ACTIVE or word in _FIXED or word.startswith("_"):
        word = f"archetype_{word}"
    return tuple(dict.fromkeys([word, word.replace("-", "_")]))


@cache
def marks_named(*names: str) -> tuple[pytest.MarkDecorator, ...]:
    return tuple(getattr(pytest.mark, name) for name in names)


def register_marks(config: pytest.Config, archetypes: set[str]) -> None:
    names = {name: "a brief of this archetype" for archetype in archetypes for name in archetype_marks(archetype)}
    for name, meaning in {**_FIXED, **names}.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
