"""The group-sequential design of `--dcb-stop-early`: when the gate looks at a run, and at what level it tests.

Early looks test at very strict levels, as in the Haybittle-Peto design. The levels of all looks add up to the
level of the fixed test, so by Bonferroni's inequality looking often raises no more false alarms.
"""

from math import ceil

_FEWEST_TASKS_A_LOOK, _MOST_LOOKS = 4, 20
_FIRST_TEST = 12
"""With fewer tasks, no p is small enough for an early look."""
_EARLY_SHARE = 0.2
"""The most of the level that all early looks together use."""


def look_sizes(planned: int) -> list[int]:
    """The number of tasks at each look. The last is the whole run.

    >>> look_sizes(10)
    [4, 8, 10]
    """
    step = max(_FEWEST_TASKS_A_LOOK, ceil(planned / _MOST_LOOKS))
    return [*range(step, planned, step), planned]


def share_of_level(tasks: int, planned: int) -> float:
    """The share of the false-alarm rate that the look at `tasks` may use. The last look gets what is left."""
    tested = [size for size in look_sizes(planned)[:-1] if size >= _FIRST_TEST]
    # A series that sums to 1 and starts high, since a plain regression shows at the first looks.
    shares = {size: _EARLY_SHARE * 4 / ((number + 4) * (number + 5)) for number, size in enumerate(tested)}
    return 1 - sum(shares.values()) if tasks >= planned else shares.get(tasks, 0.0)


def next_look(tasks: int, planned: int) -> int:
    """The first look with at least this many tasks, or the last look."""
    return next((size for size in look_sizes(planned) if size >= tasks), planned)
