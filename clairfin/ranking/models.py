"""A table of features, and the trained model that scores its rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from clairfin.ranking.networks import Encoding, Network
from clairfin.ranking.trees import Floats, Trees


@dataclass(frozen=True)
class Table:
    """A row of features for each candidate."""

    names: tuple[str, ...]
    rows: Floats

    @classmethod
    def of(cls, columns: Mapping[str, Any], count: int) -> "Table":
        """A column is an array, or one number for every row."""
        rows = np.empty((count, len(columns)), np.float32)
        for at, column in enumerate(columns.values()):
            rows[:, at] = column
        return cls(tuple(columns), rows)

    def column(self, name: str) -> Floats:
        return self.rows[:, self.names.index(name)]


@dataclass(frozen=True, eq=False)
class Rating:
    score: float
    """Log odds against there being no answer in the document."""
    probability: float
    """That it is what was asked for, here or wherever else it is printed."""
    table: Table
    row: int

    def __getitem__(self, feature: str) -> float:
        return float(self.table.column(feature)[self.row])


@dataclass(frozen=True)
class Model:
    names: tuple[str, ...]
    """The features that it was fitted on, in order."""
    encoding: Encoding
    network: Network
    trees: Trees | None = None

    def scores(self, table: Table) -> Floats:
        """Log odds."""
        if table.names != self.names:
            raise ValueError("The weights were fitted on other features. Rebuild them: python -m training")
        scores = self.network.scores(self.encoding.inputs(table.rows))
        return (scores + self.trees.scores(table.rows)) / 2 if self.trees else scores


def shares(scores: Floats) -> Floats:
    """The probability of each candidate. "None of them" scores zero, and takes what is left."""
    top = max(float(scores.max(initial=0)), 0)
    odds = np.exp(scores - top)
    found: Floats = odds / (odds.sum() + np.exp(-top))
    return found
