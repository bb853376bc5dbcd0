"""What the models are fitted to: the right candidates likeliest, or "none of them" where none is right."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from clairfin.ranking.models import Table

STARTING_SCORE = -3.0


@dataclass(frozen=True)
class Contest:
    """The candidates for one question, and which of them are right. Perhaps none is."""

    table: Table
    right: np.ndarray
    fold: int
    weight: float = 1.0


def slopes(contests: Sequence[Contest], alone: bool) -> Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]:
    """From every candidate's score to the loss's slope and curvature. `alone` judges each by itself."""
    right = np.concatenate([each.right for each in contests]).astype(float)
    sizes = np.array([len(each.right) for each in contests])
    starts, weights = np.cumsum(sizes) - sizes, np.repeat([each.weight for each in contests], sizes)

    def at(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(np.clip(scores, -30, 30))
        if alone:
            chance, wanted = odds / (1 + odds), right
        else:
            chance = odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes)
            wanted = odds * right / np.repeat(np.add.reduceat(odds * right, starts) + 1e-30, sizes)
        return weights * (chance - wanted), weights * np.maximum(chance * (1 - chance), 1e-6)

    return at
