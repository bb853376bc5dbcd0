"""Small neural networks over the same features as the trees. They err differently, so the mean is better."""

from dataclasses import dataclass

import numpy as np

from clairfin.ranking.trees import Floats, Ints

ABSENT = -9.0
"""A feature from here down does not apply."""
FURTHEST = 4
"""In standard deviations from the mean."""


@dataclass(frozen=True)
class Encoding:
    """Features are standardised, and one that has only a few values also gets a flag for each."""

    centres: Floats
    spreads: Floats
    flagged: Ints
    flag_values: Floats

    def inputs(self, rows: Floats) -> Floats:
        scaled = np.where(
            rows <= ABSENT, 0, np.clip((rows - self.centres) / self.spreads, -FURTHEST, FURTHEST)
        )
        return np.hstack([scaled, rows[:, self.flagged] == self.flag_values], dtype=np.float32)


@dataclass(frozen=True)
class Network:
    """One hidden layer. The mean of several is a wider one."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def scores(self, inputs: Floats) -> Floats:
        found: Floats = (
            np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        )
        return found
