"""Tunes the word vectors so that an everyday wording lands near the label that reports print for it."""

from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from clairfin.finance.terms import terms, words
from clairfin.ranking.texts import unit

FOLDER = Path(__file__).with_name("glossary")
FEWEST_USES = 3
PASSES, BATCH, LONGEST = 12, 512, 10
STEP, TEMPERATURE = 0.003, 0.12


@cache
def entries() -> list[list[str]]:
    """Each is a printed label and then its other wordings."""
    return [
        line.split("\t")
        for path in sorted(FOLDER.glob("*.tsv"))
        for line in path.read_text("utf-8").splitlines()
    ]


def frequent_words() -> list[str]:
    counts = Counter(word for entry in entries() for word in set(words(" ".join(entry))))
    return [word for word, count in counts.items() if count >= FEWEST_USES]


def tuned(vectors: np.ndarray, stems: list[str], glossary: list[list[str]] | None = None) -> np.ndarray:
    """Adam on a contrastive loss: each wording must pick its own label out of a batch."""
    glossary = glossary or entries()
    table = np.vstack([np.zeros(vectors.shape[1]), unit(vectors)]).astype(np.float32)
    chance = np.random.default_rng(1)
    wordings, labels = (
        bags([text for entry in glossary for text in side(entry)], stems)
        for side in (lambda e: e[1:], lambda e: e[:1] * (len(e) - 1))
    )
    mean, square = np.zeros_like(table), np.zeros_like(table)
    for _ in range(PASSES):
        for batch in np.array_split(chance.permutation(len(labels)), len(labels) // BATCH):
            slope = _slope(table, wordings[batch], labels[batch])
            mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
            step = STEP * mean / (np.sqrt(square) + 0.02)
            table = unit(table - step)
    return table[1:]


def bags(texts: list[str], stems: list[str]) -> np.ndarray:
    rows = {stem: row for row, stem in enumerate(stems, start=1)}
    return np.array(
        [([rows[stem] for stem in terms(text) if stem in rows] + [0] * LONGEST)[:LONGEST] for text in texts]
    )


def _slope(table: np.ndarray, wordings: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = [table[side].sum(axis=1) for side in (wordings, labels)]
    asked, printed = map(unit, sums)
    odds = np.exp(asked @ printed.T / TEMPERATURE)
    same = (labels[:, None] == labels).all(axis=2)
    error = (odds / odds.sum(axis=1, keepdims=True) - same / same.sum(axis=1, keepdims=True)) / TEMPERATURE
    slope = np.zeros_like(table)
    for side, total, own, pull in (
        (wordings, sums[0], asked, error @ printed),
        (labels, sums[1], printed, error.T @ asked),
    ):
        across = (pull - own * (pull * own).sum(axis=1, keepdims=True)) / np.maximum(
            np.linalg.norm(total, axis=1, keepdims=True), 0.5
        )
        np.add.at(slope, side, across[:, None, :].astype(np.float32))
    slope[0] = 0
    return slope
