"""The parts of a page that hold words, and which of them are peers: parts of one kind, such as rows or cards."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pytest_dcb.browser.capture import Capture, Lettering, Text

PLAIN = Lettering()
HEADINGS = {"h1", "h2", "h3", "h4"}

_WORD = re.compile(r"\w")
_DRAWN = {"text", "tspan", "textPath"}
_MOST_LETTERS_OF_A_RUN = 120
_MOST_WEIGHT_OF_A_KIND, _LEAST_WEIGHT = 5, 20
_FEWEST_KINDS, _IRREGULAR = 3, 0.25


class Run(NamedTuple):
    """A text with words in it, outside any drawing."""

    text: Text
    lettering: Lettering
    font: str
    letters: int
    """Capped, so that one long paragraph does not outweigh many labels."""


class Structure:
    """Boxes are named by their index in the capture. A drawing's labels are left out, since its data places them."""

    def __init__(self, capture: Capture) -> None:
        self.capture, boxes = capture, capture.boxes
        self.tags = tags = [*(capture.tags or []), *[""] * (len(boxes) - len(capture.tags or []))]
        letterings = capture.letterings or {}
        fonts = {index: font for font, indexes in (capture.fonts or {}).items() for index in indexes}
        self.runs = [
            Run(text, letterings.get(n, PLAIN), fonts.get(n, ""), min(len(text.text), _MOST_LETTERS_OF_A_RUN))
            for n, text in enumerate(capture.texts)
            if text.lines and text.box >= 0 and tags[text.box] not in _DRAWN and _WORD.search(text.text)
        ]
        self.letters = sum(run.letters for run in self.runs)
        self.first_run: dict[int, Run] = {}
        self.children: dict[int, list[int]] = {}
        """For each box that holds words at any depth, those of its children that do."""
        for run in self.runs:
            self.first_run.setdefault(box := run.text.box, run)
            while box >= 0 and box not in self.children:
                self.children[box] = []
                box = boxes[box].parent
        self.holders = sorted(self.children)
        for box in self.holders:
            if (parent := boxes[box].parent) >= 0:
                self.children[parent].append(box)
        self.column: dict[int, int] = {}
        """How many peers come before each box in its parent."""
        self.peers = self._find_peers()

    def _find_peers(self) -> list[list[int]]:
        """Peers have the same tag, hold the same tags, and have one parent or parents that are peers."""
        kinds: dict[tuple[int, str, frozenset[str]], list[int]] = defaultdict(list)
        first_peer = {-1: -1}
        boxes, tags = self.capture.boxes, self.tags
        for box in self.holders:
            parent = boxes[box].parent
            peers = kinds[first_peer[parent], tags[box], frozenset([tags[child] for child in self.children[box]])]
            self.column[box] = self.column[peers[-1]] + 1 if peers and boxes[peers[-1]].parent == parent else 0
            peers.append(box)
            first_peer[box] = peers[0]
        return [peers for peers in kinds.values() if len(peers) > 1]

    def is_widespread(self, boxes: Iterable[int]) -> bool:
        """Whether they are several kinds of part. One or two may be a list's own data."""
        return self.count_kinds(boxes) >= _FEWEST_KINDS

    def count_kinds(self, boxes: Iterable[int]) -> int:
        """How many kinds of part they are, by the tags around them."""
        paths = set()
        for box in boxes:
            tags = []
            while box >= 0:
                tags.append(self.tags[box])
                box = self.capture.boxes[box].parent
            paths.add(tuple(tags))
        return len(paths)

    def share(self, runs: Iterable[Run]) -> float:
        """Of the page's letters."""
        return sum(run.letters for run in runs) / max(self.letters, 1)

    def panels(self) -> dict[int, list[Run]]:
        """The runs on each filled or framed box. Those on none are under the root."""
        nearest = {-1: 0}
        for index in self.holders:
            box = self.capture.boxes[index]
            is_panel = box.paint and (box.paint.fill or box.paint.picture or box.paint.sides == 15)
            nearest[index] = index if is_panel else nearest[box.parent]
        panels = defaultdict(list)
        for run in self.runs:
            panels[nearest[run.text.box]].append(run)
        return panels


def irregularity(kinds: Sequence[tuple[float, int]]) -> float:
    """From 0 to 1 for the page, given the share of odd peers and the number of comparisons in each kind of part.

    A design varies one or two kinds of part on purpose, as in a heat map or a timeline. Damage varies them all.
    """
    if sum(share > _IRREGULAR for share, _ in kinds) < _FEWEST_KINDS:
        return 0
    weighted = [(share, min(count, _MOST_WEIGHT_OF_A_KIND)) for share, count in kinds]
    return sum(share * weight for share, weight in weighted) / max(_LEAST_WEIGHT, sum(weight for _, weight in weighted))
