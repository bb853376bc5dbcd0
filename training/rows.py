"""Fits the ranker of a statement's rows, on the labelled statements in `accounts/`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from random import Random

import numpy as np

from clairfin.ranking.rows import Label, RowModel, features, meanings
from clairfin.ranking.weights import load_vectors

FOLDER = Path(__file__).with_name("accounts")
WIDTH, PASSES, BATCH, STEP, DECAY = 96, 10, 128, 0.01, 0.02
VARIANTS = 4
FEATURES_DROPPED, UNITS_DROPPED = 0.25, 0.2
FEWEST_ISSUERS = 2
"""A word that one issuer alone uses may be its name."""
_ROW = re.compile(r"(?P<total>= ?)?(?P<label>.*?)(?: ?\| (?P<figure>.*?))?(?: ?=> (?P<items>[\w ]+))?")


@dataclass
class Labelled:
    issuer: str
    header: list[str]
    rows: list[Label] = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    figures: list[Decimal | None] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return self.header[0]


def statements_in(path: Path) -> list[Labelled]:
    found, issuer, section = list[Labelled](), path.stem, ""
    for line in filter(None, map(str.strip, path.read_text("utf-8").splitlines())):
        if line.startswith("## "):
            found.append(Labelled(issuer, line[3:].split(" | ")))
            section = ""
        elif line.startswith("#"):
            issuer = f"{path.stem} {len(found)}"
        elif line[0] == "[" and line[-1] == "]":
            section = line[1:-1]
        elif row := _ROW.fullmatch(line):
            digits = re.search(r"\d[\d,]*\.?\d*|\.\d+", row["figure"] or "")
            found[-1].rows.append(Label(section, row["label"] or "Total", bool(row["total"])))
            found[-1].items.append(" ".join(sorted((row["items"] or "").split())))
            found[-1].figures.append(Decimal(digits[0].replace(",", "")) if digits else None)
    return found


def _misread(statement: Labelled, chance: Random) -> tuple[list[Label], list[str]]:
    """As a reader might give it: a section lost or left open, an indent taken for one, a row dropped."""
    lost, unmarked = (chance.choice([0, 0, 0.3, 1]) for _ in range(2))
    sections = {row.section: "" if chance.random() < lost else row.section for row in statement.rows}
    rows, items, is_indented = list[Label](), list[str](), chance.random() < 0.15
    for row, item in zip(statement.rows, statement.items, strict=True):
        if chance.random() < 0.06:
            continue
        section = sections[row.section] if len(row.own.split()) > 2 else row.section
        if not row.section and rows and not row.total and is_indented:
            section = rows[-1].section or rows[-1].own
        elif not row.section and rows and chance.random() < 0.25:
            section = rows[-1].section
        rows.append(Label(section, row.own, row.total and chance.random() > unmarked / 3))
        items.append(item)
    return rows, items


def _examples(statements: Sequence[Labelled]) -> Iterator[tuple[str, set[str], np.ndarray, str]]:
    chance = Random(0)
    for each in statements:
        for rows, items in [(each.rows, each.items), *(_misread(each, chance) for _ in range(VARIANTS))]:
            described = zip(features(each.kind, rows), meanings(rows, load_vectors()), items, strict=True)
            yield from ((each.issuer, *row) for row in described)


def fit(statements: Sequence[Labelled]) -> RowModel:
    issuers, described, vectors, tags = zip(*_examples(statements), strict=True)
    pairs = {(issuer, name) for issuer, names in zip(issuers, described, strict=True) for name in names}
    users = Counter(name for _, name in pairs)
    places = {name: at for at, name in enumerate(sorted(n for n in users if users[n] >= FEWEST_ISSUERS))}
    items = tuple(sorted(set(tags)))
    held = [np.array(sorted(places[name] for name in names if name in places)) for names in described]
    layers = _descended(held, np.array(vectors), np.array([items.index(tag) for tag in tags]), len(places))
    return RowModel(places, items, layers[0], layers[1], layers[2], load_vectors())


def _descended(held: list[np.ndarray], vectors: np.ndarray, truth: np.ndarray, size: int) -> list[np.ndarray]:
    """By Adam. Features and units are dropped at random, so that none is relied on alone."""
    chance = np.random.default_rng(0)
    shapes = [(size, WIDTH), (vectors.shape[1], WIDTH), (WIDTH, truth.max() + 1)]
    layers = [
        chance.normal(0, spread, shape).astype(np.float32)
        for shape, spread in zip(shapes, (0.01, 0.1, 0.1), strict=True)
    ]
    means, squares = ([np.zeros_like(each) for each in layers] for _ in range(2))
    batches = [
        b for _ in range(PASSES) for b in np.array_split(chance.permutation(len(held)), len(held) // BATCH)
    ]
    for done, batch in enumerate(batches, start=1):
        used, columns = np.unique(np.concatenate([held[at] for at in batch]), return_inverse=True)
        inputs = np.zeros((len(batch), len(used)), np.float32)
        kept = (chance.random(len(columns)) > FEATURES_DROPPED) / (1 - FEATURES_DROPPED)
        inputs[np.repeat(np.arange(len(batch)), [len(held[at]) for at in batch]), columns] = kept
        hidden = inputs @ layers[0][used] + vectors[batch] @ layers[1]
        active = ((hidden > 0) * (chance.random(hidden.shape) > UNITS_DROPPED) / (1 - UNITS_DROPPED)).astype(
            np.float32
        )
        scores = (hidden * active) @ layers[2]
        slope = np.exp(scores - scores.max(axis=1, keepdims=True))
        slope /= slope.sum(axis=1, keepdims=True)
        slope[np.arange(len(batch)), truth[batch]] -= 1
        inner = slope @ layers[2].T * active
        gradients = (inputs.T @ inner, vectors[batch].T @ inner, (hidden * active).T @ slope)
        step = STEP * (1 - done / (len(batches) + 1))
        for at, (rows, gradient) in enumerate(zip((used, ..., ...), gradients, strict=True)):
            means[at][rows] += 0.1 * (gradient - means[at][rows])
            squares[at][rows] += 0.01 * (gradient**2 - squares[at][rows])
            change = means[at][rows] / (np.sqrt(squares[at][rows]) + 1e-2) + DECAY * layers[at][rows]
            layers[at][rows] -= step * change
    return layers


def save(model: RowModel, path: Path) -> None:
    fineness = np.float32(127 / np.abs(model.by_feature).max())
    np.savez_compressed(
        path,
        features=np.frombuffer("\n".join(model.features).encode(), np.uint8),
        items=np.frombuffer("\n".join(model.items).encode(), np.uint8),
        by_feature=np.round(model.by_feature * fineness).astype(np.int8),
        fineness=fineness,
        by_meaning=model.by_meaning.astype(np.float16),
        output=model.output.astype(np.float16),
    )
