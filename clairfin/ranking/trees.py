"""Boosted decision trees, evaluated with NumPy."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int32]


@dataclass(frozen=True)
class Trees:
    """Every tree's nodes, end to end. A leaf is its own child, so that all walks can take as many steps."""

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
        for _ in range(int(self.depth)):
            nodes = self.children[2 * nodes + (flat[starts + self.features[nodes]] > self.thresholds[nodes])]
        scores: Floats = self.values[nodes].sum(axis=1)
        return scores
