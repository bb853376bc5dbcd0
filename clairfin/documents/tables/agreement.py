"""The agreement rule for independent readings of one table."""

import re
from collections.abc import Sequence
from itertools import combinations

from clairfin.documents.tables.sheet import Entry, Row, width_of

AGREEING_SHARE = 0.8

Position = tuple[int, int]


def agreeing_pair(readings: Sequence[list[Row]]) -> tuple[int, set[Position]] | None:
    """The earlier reading of the pair that agrees best, and the positions at which that pair differs.

    Two readings agree when their shapes are equal and at least AGREEING_SHARE of their cells match.
    """
    contents = [{(e.row, e.first): _content(e) for row in rows for e in row} for rows in readings]
    shapes = [(len(rows), width_of(rows)) for rows in readings]
    agreeing = []
    for first, second in combinations(range(len(readings)), 2):
        positions = contents[first].keys() | contents[second].keys()
        differing = {at for at in positions if contents[first].get(at) != contents[second].get(at)}
        matching = len(positions) - len(differing)
        if positions and shapes[first] == shapes[second] and matching / len(positions) >= AGREEING_SHARE:
            agreeing.append((first, differing))
    return min(agreeing, key=lambda pair: len(pair[1]), default=None)


def _content(entry: Entry) -> object:
    if entry.figure:
        return entry.figure.value, entry.figure.unit.scale
    return re.sub(r"\W", "", entry.label).lower()
