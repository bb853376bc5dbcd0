"""Tells a balance at a date from a flow over a period, by its labels.

`python -m training` writes the weights.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Literal

from clairfin.documents.model import Cell, Table

WEIGHTS_FILE = Path(__file__).with_name("balance_weights.json")
STEM_LETTERS = 7
WORDS_OF_A_CAPTION = 25

Features = dict[str, float]
End = Literal["opening", "closing", ""]

_OF_PERIOD = r"(?: of(?: the)?)?(?: fiscal| financial| reporting| half)?[ -](?:year|period|quarter|month)\b"
_BALANCE = r"(?:net |carrying )?(?:balance|book|cash|amount|value)"
_OPENING = re.compile(
    rf"(?i)\b(?:(?:beginning|start){_OF_PERIOD}|(?:beginning|opening) {_BALANCE}|brought forward"
    r"|(?:balances?|equivalents)\W+(?:at )?(?:the )?beginning|^(?:beginning|opening)$)"
    r"|(?:\b(?:at|of|on)|,) (?:1(?:st)? (?:jan|apr|jul|oct)[a-z]*|(?:jan|apr|jul|oct)[a-z]*\.? 1)\b"
    r"|\bat 0?1\.0?[147]\."
)
_CLOSING = re.compile(
    rf"(?i)\b(?:(?:end|close){_OF_PERIOD}|(?:ending|closing) {_BALANCE}|(?:balances?|total) carried forward"
    r"|at (?:the )?(?:year|period|quarter)[- ]end|(?:balances?|equivalents)\W+ending|^(?:ending|closing)$)"
    r"|\b(?:at|as of) (?:3[01](?:st|th)? [a-z]{3,9}|[a-z]{3,9}\.? 3[01]|3[01]\.\d\d?)\b"
)
_WORD = re.compile(r"[a-z]{3,}")
# These say what a header says, and the tagger is for tables where no header does.
_SAY_WHEN = frozenset(
    """the and for year years ended ending months month three six nine twelve weeks fiscal quarter january
    february march april may june july august september october november december jan feb mar apr jun jul aug
    sep oct nov dec millions thousands million thousand dollars following table follows were was are
    consolidated unaudited""".split()  # noqa: SIM905
)


@lru_cache(maxsize=16384)
def end_named(label: str) -> End:
    """Whether a label is that of the balance that opens or closes a period."""
    opens, closes = _OPENING.search(label), _CLOSING.search(label)
    return "" if bool(opens) == bool(closes) else "opening" if opens else "closing"


class Tagger:
    """The log odds that each figure of one table is a balance."""

    def __init__(self, table: Table) -> None:
        self._table, self._weights = table, _shipped()
        self._rows: dict[tuple[str, ...], float] = {}
        self._columns: dict[tuple[str, ...], float] = {}

    def odds(self, cell: Cell) -> float:
        return self._of_table + self.own_odds(cell)

    def own_odds(self, cell: Cell) -> float:
        """By its row and column alone, whatever the rest of the table is."""
        if cell.row not in self._rows:
            self._rows[cell.row] = self._weighed(row_features(cell.row))
        if cell.column not in self._columns:
            self._columns[cell.column] = self._weighed(column_features(cell.column))
        return self._rows[cell.row] + self._columns[cell.column]

    @cached_property
    def _of_table(self) -> float:
        return self._weighed(table_features(self._table))

    def _weighed(self, features: Features) -> float:
        return sum(self._weights.get(name, 0.0) * value for name, value in features.items())


def table_features(table: Table) -> Features:
    labels = Counter(stem for label in table.labels for stem in set(_stems(label.text)))
    rows = max(len(table.labels), 1)
    titles = [*_stems(table.caption)[-WORDS_OF_A_CAPTION:], *_stems(" ".join(table.headings[-1:]))]
    return {
        **_bag("title", [*titles, *_stems(table.stub)]),
        **{f"rows {stem}": (count / rows) ** 0.5 / 2 for stem, count in labels.items()},
    }


def row_features(row: Sequence[str]) -> Features:
    own = _stems("".join(row[-1:]))
    ends = {f"first {own[0]}": 0.7, f"last {own[-1]}": 0.7} if own else {}
    return {**_bag("row", own), **_bag("above", _stems(" ".join(row[:-1]))), **ends}


def column_features(column: Sequence[str]) -> Features:
    return _bag("row", _stems(" ".join(column)))


def _bag(kind: str, stems: Sequence[str]) -> Features:
    distinct = dict.fromkeys(stems)
    return {f"{kind} {stem}": len(distinct) ** -0.5 for stem in distinct}


@lru_cache(maxsize=16384)
def _stems(text: str) -> tuple[str, ...]:
    words = (word for word in _WORD.findall(text.lower()) if word not in _SAY_WHEN)
    return tuple(word.removesuffix("s")[:STEM_LETTERS] for word in words)


@cache
def _shipped() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return weights
