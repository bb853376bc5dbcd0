"""Everything that was learnt. `python -m training` writes these files."""

import json
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from clairfin.ranking.models import Model
from clairfin.ranking.networks import Encoding, Network
from clairfin.ranking.trees import Floats, Ints, Trees

FOLDER = Path(__file__).with_name("weights")
MODELS = ("figures", "sentences", "quotations", "readings", "answers")

Part = TypeVar("Part", Encoding, Network, Trees)


@dataclass(frozen=True)
class WordVectors:
    rows: dict[str, int]
    """Each stem's row. Row 0 is zeros, for a stem that has none."""
    vectors: Floats

    def of(self, stems: list[str]) -> Floats:
        places: Ints = np.array([self.rows.get(stem, 0) for stem in stems], np.int32)
        return self.vectors[places]


@dataclass(frozen=True)
class WordHabits:
    """How each stem behaved in questions whose answers are known."""

    printed: dict[str, float]
    """How often a question's word is printed beside its answer."""
    asked: dict[str, float]
    """How often a word of the answer's label is in the question."""
    units: dict[str, list[float]]
    """How a question's word shifts the log odds of each kind of unit."""
    stand_ins: dict[str, dict[str, float]]
    """The words that labels print for a question's word, and how reliably."""
    answers: dict[str, list[float]] = field(default_factory=dict)
    """How a question's word, or pair of words, shifts the log odds of each kind of answer."""


@dataclass(frozen=True, eq=False)
class Weights:
    vectors: WordVectors
    habits: WordHabits
    models: dict[str, Model]
    """By the names in MODELS."""


@cache
def load_vectors(folder: Path = FOLDER) -> WordVectors:
    with np.load(folder / "words.npz") as stored:
        stems, vectors = stored["stems"].tobytes().decode().split("\n"), stored["vectors"].astype(np.float32)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
    return WordVectors({stem: row for row, stem in enumerate(stems)}, vectors)


@cache
def load_weights(folder: Path = FOLDER) -> Weights:
    habits = WordHabits(**json.loads((folder / "habits.json").read_bytes()))
    return Weights(load_vectors(), habits, {name: load_model(folder / f"{name}.npz") for name in MODELS})


def load_model(path: Path) -> Model:
    with np.load(path) as stored:

        def part(kind: type[Part]) -> Part:
            return kind(*(stored[each.name] for each in fields(kind)))

        trees = part(Trees) if "roots" in stored else None
        return Model(tuple(stored["names"].tolist()), part(Encoding), part(Network), trees)
