"""Fits the small networks, with Adam, in NumPy."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from clairfin.ranking.networks import ABSENT, Encoding, Network
from training.losses import STARTING_SCORE, Contest, slopes

WIDTH, BATCH = 80, 64
STEP, DECAY, DROPPED = 0.004, 0.0015, 0.05
MOST_FLAGS = 9
LEAST_SPREAD = 0.15


def encoding_of(contests: Sequence[Contest]) -> Encoding:
    rows = np.concatenate([each.table.rows for each in contests[:: len(contests) // 2000 + 1]])
    present = np.ma.masked_less_equal(rows, ABSENT)
    values = [np.unique(column) for column in rows.T]
    flags = [
        (at, value)
        for at, each in enumerate(values)
        if 2 < len(each) <= MOST_FLAGS and not (each % 1).any()
        for value in each
    ]
    centres, spreads = (
        each.filled(0).astype(np.float32) for each in (present.mean(axis=0), present.std(axis=0))
    )
    return Encoding(
        centres,
        spreads + LEAST_SPREAD,
        np.array([at for at, _ in flags], np.int32),
        np.array([v for _, v in flags], np.float32),
    )


def fit(
    contests: Sequence[Contest], encoding: Encoding, count: int, passes: int, alone: bool = False
) -> Network:
    inputs = [encoding.inputs(each.table.rows) for each in contests]
    hidden, biases, outputs, offsets = zip(
        *(astuple(_one(contests, inputs, passes, alone, seed)) for seed in range(count)), strict=True
    )
    return Network(np.hstack(hidden), np.hstack(biases), np.hstack(outputs) / count, np.mean(offsets, axis=0))


def _one(
    contests: Sequence[Contest], inputs: list[np.ndarray], passes: int, alone: bool, seed: int
) -> Network:
    chance, size = np.random.default_rng(seed), inputs[0].shape[1]
    start = (
        chance.normal(0, size**-0.5, (size, WIDTH)),
        np.zeros(WIDTH),
        chance.normal(0, 0.3 * WIDTH**-0.5, WIDTH),
        [STARTING_SCORE],
    )
    weights = [np.array(each, np.float32) for each in start]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    batches = [
        b
        for _ in range(passes)
        for b in np.array_split(chance.permutation(len(contests)), len(contests) // BATCH)
    ]
    for done, batch in enumerate(batches, start=1):
        kept = ((chance.random(size) > DROPPED) / (1 - DROPPED)).astype(np.float32)
        gradients = _gradients(
            weights, np.concatenate([inputs[at] for at in batch]), kept, [contests[at] for at in batch], alone
        )
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= (
                STEP * (1 - done / (len(batches) + 1)) * mean / (np.sqrt(square / (1 - 0.99**done)) + 1e-6)
            )
    return Network(*weights)


def _gradients(
    weights: list[np.ndarray], rows: np.ndarray, kept: np.ndarray, batch: list[Contest], alone: bool
) -> list[np.ndarray]:
    """`kept` drops some features for the whole batch, so that none is relied on alone."""
    hidden, bias, output, offset = weights
    active = np.maximum(rows @ (hidden * kept[:, None]) + bias, 0)
    slope = (slopes(batch, alone)(active @ output + offset)[0] / len(batch)).astype(np.float32)
    inner = slope[:, None] * output * (active > 0)
    return [
        kept[:, None] * (rows.T @ inner) + DECAY * hidden,
        inner.sum(axis=0),
        active.T @ slope + DECAY * output,
        slope.sum(keepdims=True),
    ]
