"""Fits the tagger that tells a balance from a flow.

Nobody labels for it. A figure's XBRL tag, its statement, or a header such as "Year ended" says which it is.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clairfin.documents.model import Cell, Document, Table
from clairfin.documents.reading import ReadOptions, read_document
from clairfin.facts.balances import (
    WEIGHTS_FILE,
    Features,
    column_features,
    end_named,
    row_features,
    table_features,
)
from training.data import FOLDS, Report, for_each

WHOLE_REPORTS = ("corpus", "wide", "reports")
STEPS = 300
STEP_SIZE = 0.1
PENALTY = 0.15
FEWEST_PUBLISHERS = 2
"""A word that one publisher alone uses may be its name."""
SMALLEST_WEIGHT = 0.05
_ENDED = re.compile(r"(?i)\b(?:years?|months|weeks|quarters?) end(?:ed|ing)\b")
_AS_AT = re.compile(r"(?i)^(?:as )?(?:at|of)\b|\bas (?:at|of)\b|^[a-z]+\.? \d\d?,")


class Example(NamedTuple):
    features: Features
    balance: bool
    publisher: str
    tagged: bool


def examples_of(document: Document, publisher: str) -> Iterator[Example]:
    for table in document.tables:
        shared = table_features(table)
        labelled = {
            (cell.row, tuple(column_features(cell.column))): (cell, balance)
            for cell in table.cells
            if cell.value is not None and (balance := _is_balance(table, cell)) is not None
        }
        for cell, balance in labelled.values():
            features = Counter(shared)
            features.update(row_features(cell.row))
            features.update(column_features(cell.column))
            yield Example(dict(features), balance, publisher, bool(cell.concept))


def _is_balance(table: Table, cell: Cell) -> bool | None:
    if cell.period is None or end_named("".join(cell.row[-1:])):
        return None
    if cell.concept:
        return cell.period.months == 0 if cell.period.day else None
    if table.statement and table.statement != "equity":
        return table.statement == "balance"
    header = " ".join(cell.column)
    if _ENDED.search(header):
        return False if cell.period.months else None
    return True if cell.period.months == 0 and _AS_AT.search(header) else None


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """A logistic regression with no bias, so that unknown words say nothing."""
    users = Counter(
        name for name, _ in {(name, each.publisher) for each in examples for name in each.features}
    )
    names = {name: at for at, name in enumerate(sorted(n for n in users if users[n] >= FEWEST_PUBLISHERS))}
    entries = [
        (row, names[name], value)
        for row, each in enumerate(examples)
        for name, value in each.features.items()
        if name in names
    ]
    rows, columns, values = (np.array(each) for each in zip(*entries, strict=True))
    truth = np.array([each.balance for each in examples], float)
    weights, speed, size = np.zeros((3, len(names)))
    for _ in range(STEPS):
        odds = np.bincount(rows, values * weights[columns], len(examples))
        errors = 1 / (1 + np.exp(-odds)) - truth
        slope = np.bincount(columns, values * errors[rows], len(names)) + PENALTY * weights
        speed, size = 0.9 * speed + 0.1 * slope, 0.99 * size + 0.01 * slope**2
        weights = weights - STEP_SIZE * speed / (np.sqrt(size) + 1e-8)
    return {
        name: round(float(weights[at]), 2)
        for name, at in names.items()
        if abs(weights[at]) >= SMALLEST_WEIGHT
    }


def left_out_odds(examples: Sequence[Example]) -> Iterator[tuple[Example, float]]:
    """Each example's log odds, by weights that were fitted without its publisher."""
    publishers = sorted({each.publisher for each in examples})
    for fold in range(FOLDS):
        left_out = set(publishers[fold::FOLDS])
        weights = fit([each for each in examples if each.publisher not in left_out])
        for each in examples:
            if each.publisher in left_out:
                yield each, sum(weights.get(name, 0.0) * value for name, value in each.features.items())


def _examples_in(report: Report) -> list[Example]:
    """Read outside the library, whose Facts must be made with the weights that this fits."""
    return list(examples_of(read_document(report.path, options=ReadOptions(ocr=False)), report.publisher))


def fit_tagger(reports: Sequence[Report]) -> None:
    whole = [each for each in reports if each.path.parts[-3] in WHOLE_REPORTS]
    examples = list(for_each(_examples_in, whole))
    right = [(odds > 0) == each.balance for each, odds in left_out_odds(examples) if each.tagged]
    print(f"Balance or flow: right on {sum(right)} of {len(right)} tagged rows, with publishers left out.")
    WEIGHTS_FILE.write_text(json.dumps(fit(examples), indent=0) + "\n", "utf-8")
