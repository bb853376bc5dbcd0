"""The probability that a statement's row is each standard item, from its label and the rows around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clairfin.ranking.stems import stems_of
from clairfin.ranking.trees import Floats
from clairfin.ranking.weights import FOLDER, WordVectors, load_vectors

WEIGHTS_FILE = FOLDER / "rows.npz"
LONGEST_LABEL, SHORT_LABEL = 16, 3
_ASIDE = re.compile(r"(?i)\((?:[^()]*\d[^()]*|[a-z]|[ivx]+)\)|^\W*(?:[a-z]|[ivx]+)[.)]\s|\bnotes? \d+")


class Label(NamedTuple):
    section: str
    own: str
    total: bool


@dataclass(frozen=True)
class RowModel:
    """One hidden layer over a row's features and the mean vector of its label's words."""

    features: dict[str, int]
    items: tuple[str, ...]
    """The first is empty, for a row that is no item."""
    by_feature: Floats
    by_meaning: Floats
    output: Floats
    vectors: WordVectors

    def probabilities(self, kind: str, rows: Sequence[Label]) -> Floats:
        hidden = meanings(rows, self.vectors) @ self.by_meaning
        for at, names in enumerate(features(kind, rows)):
            hidden[at] += self.by_feature[[self.features[n] for n in names if n in self.features]].sum(axis=0)
        scores = np.maximum(hidden, 0) @ self.output
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        found: Floats = odds / odds.sum(axis=1, keepdims=True)
        return found


@cache
def load_row_model(path: Path = WEIGHTS_FILE) -> RowModel:
    with np.load(path) as stored:
        names, items = (stored[each].tobytes().decode().split("\n") for each in ("features", "items"))
        layers = (stored[each].astype(np.float32) for each in ("by_feature", "by_meaning", "output"))
        by_feature, by_meaning, output = layers
        places = {name: at for at, name in enumerate(names)}
        return RowModel(
            places, tuple(items), by_feature / stored["fineness"], by_meaning, output, load_vectors()
        )


@lru_cache(maxsize=8192)
def _stems(label: str) -> tuple[str, ...]:
    stems = [stem for stem in stems_of(_ASIDE.sub(" ", label)) if not stem[0].isdigit()]
    return tuple(stems[:LONGEST_LABEL])


def _own(row: Label) -> tuple[str, ...]:
    """A total with no name of its own has its section's."""
    own = _stems(row.own)
    return own if set(own) - {"total"} else ("total", *_stems(row.section.rpartition(" > ")[2]))


def meanings(rows: Sequence[Label], vectors: WordVectors) -> Floats:
    """They carry a word that training never met."""
    return np.array([vectors.of([*_own(row)]).mean(axis=0) for row in rows], np.float32)


def features(kind: str, rows: Sequence[Label]) -> Iterator[set[str]]:
    seen = set[str]()
    for at, row in enumerate(rows):
        own, inner = _own(row), _stems(row.section.rpartition(" > ")[2])
        earlier = next((each.own for each in reversed(rows[:at]) if each.total), "")
        later = next((each.own for each in rows[at + 1 :] if each.total), "")
        around = {
            kind: own,
            "own": (*own, *map(" ".join, pairwise(("^", *own, "$"))), f"= {' '.join(own)}"),
            "in": (*_stems(row.section), *map(" ".join, pairwise(inner))),
            "after": _stems(rows[at - 1].own) if at else ("^",),
            "before": _stems(rows[at + 1].own) if rows[at + 1 :] else ("$",),
            "since": _stems(earlier),
            "until": _stems(later),
            "seen": tuple(seen),
            "under": [f"{one} {other}" for one in own or ("",) for other in inner if len(own) <= SHORT_LABEL],
            "is": (kind, f"total {row.total}", f"{min(len(own), 8)} long"),
        }
        yield {f"{place}: {stem}" for place, stems in around.items() for stem in stems}
        seen.update(_LANDMARKS.intersection((*own, *inner) if row.total else inner))


_LANDMARKS = frozenset(
    stems_of(
        "comprehensive discontinued tax gross operating investing financing supplemental end liabilities"
        " equity non-current attributable"
    )
)
"""Words after which a statement is in another part."""
