"""Boosted decision trees, evaluated with NumPy."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]


@dataclass(frozen=True)
class Trees:
    """Every tree's nodes, end to end. A leaf is its own child, so that all walks can take as many steps."""

    names: tuple[str, ...]
    """The features, in the order of a matrix's columns."""
    roots: Ints
    features: Ints
    thresholds: Floats
    children: Ints
    """Each node's left child, then its right."""
    values: Floats
    depth: int

    def scores(self, rows: Floats) -> Floats:
        flat, starts = rows.ravel(), np.arange(len(rows))[:, None] * rows.shape[1]
        nodes = np.broadcast_to(self.roots, (len(rows), len(self.roots)))
        for _ in range(self.depth):
            nodes = self.children[2 * nodes + (flat[starts + self.features[nodes]] > self.thresholds[nodes])]
        scores: Floats = self.values[nodes].sum(axis=1)
        return scores


@dataclass(frozen=True)
class Table:
    """A row of features for each candidate."""

    names: tuple[str, ...]
    rows: Floats

    @classmethod
    def of(cls, columns: Mapping[str, object], count: int) -> "Table":
        """A column is an array, or one number for every row."""
        rows = np.empty((count, len(columns)), np.float32)
        for at, column in enumerate(columns.values()):
            rows[:, at] = column
        return cls(tuple(columns), rows)

    def column(self, name: str) -> Floats:
        return self.rows[:, self.names.index(name)]

    def scored(self, trees: Trees) -> Floats:
        if trees.names != self.names:
            raise ValueError("The weights were fitted on other features. Run: python -m training")
        return trees.scores(self.rows)


def shares(scores: Floats) -> Floats:
    """The probability of each candidate. "None of them" scores zero, and takes what is left."""
    top = max(float(scores.max(initial=0)), 0)
    odds = np.exp(scores - top)
    found: Floats = odds / (odds.sum() + np.exp(-top))
    return found
