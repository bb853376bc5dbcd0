"""A grid made regular: no empty rows or spacer columns, and each figure whole in one parsed entry."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import Literal, NamedTuple

from clairfin.documents.model import Place, enclosing
from clairfin.documents.tables.decimal_mark import decimal_mark
from clairfin.documents.tables.note_marks import without_marks
from clairfin.documents.tables.phrases import UNITS_HEAD, is_unit
from clairfin.documents.tables.raw_grid import Grid, GridCell
from clairfin.finance.figures import Figure, parse_figure
from clairfin.finance.quantities import Quantity, leeway
from clairfin.finance.units import CURRENCY_PATTERN, Unit

Kind = Literal["figure", "year", "nil", "text"]

_HEADER_CELLS = 200
_OPENERS = frozenset({"$", "US$", "€", "£", "¥", "₹", "(", "$(", "$ (", "△", "▲", "▼"})
_CLOSERS = frozenset({")", "%", ")%", "%)", ") %", "% )"})
_NIL = re.compile(r"[$€£]?\s?(?:[-–—−‒―_.…*]+|n[./]?\s?[am]\.?|nil|n\.?m\.?f\.?)\s?%?", re.IGNORECASE)
_POWERS = {"3": "thousand", "6": "million", "9": "billion"}
_TEN = re.compile(
    rf"(?:(?:^|\(|\bin ){CURRENCY_PATTERN}|\(|\b[Ii]n|×)\s?(10)(?=\s?(?:$|\)|{CURRENCY_PATTERN}))"
)
_SPACED_YEAR = re.compile(r"(?:1 9|2 0) \d \d")
_YEAR = re.compile(r"(?:19[5-9]|20[0-7])\d\s?[A-Za-z]?")


class Said(NamedTuple):
    """What a column or a row of units says of a figure."""

    kind: str
    """What it is headed: "unit", "currency" or "scale"."""
    unit: Unit
    money: bool
    """Whether the figure may be money."""
    whole: bool
    """Whether it leaves no room for a scale from elsewhere."""


@dataclass(slots=True)
class Entry:
    text: str
    label: str
    """The text without footnote marks."""
    marks: tuple[str, ...]
    kind: Kind
    """A "year" is a figure that could also be a year."""
    figure: Figure | None
    row: int
    first: int
    last: int
    """The columns that it covers."""
    source: GridCell
    place: Place
    said: tuple[Said, ...] = ()

    @property
    def stored(self) -> Decimal | None:
        """The number that a spreadsheet holds, if the figure is a rounding of it."""
        stored = self.source.stored
        if stored is None or self.figure is None:
            return None
        shown = Quantity(self.figure.value, self.figure.unit)
        return stored if 0 < abs(stored - shown.value) <= leeway(shown) else None


Row = list[Entry]


def regular_rows(grid: Grid) -> list[Row]:
    cells = sorted(
        (_with_power(cell) for cell in grid.cells if cell.text.strip()), key=lambda c: (c.row, c.column)
    )
    comma = grid.decimal_comma or decimal_mark(cell.text for cell in cells) == "comma"
    units = {c.column for c in cells[:_HEADER_CELLS] if c.column_span == 1 and UNITS_HEAD.fullmatch(c.text)}
    rows = [
        _joined([_entry(cell, index, comma) for cell in group], comma, units)
        for index, (_, group) in enumerate(groupby(cells, key=lambda cell: cell.row))
    ]
    _renumber_columns(rows)
    return rows


def _with_power(cell: GridCell) -> GridCell:
    """The raised digit of a unit such as "EUR 10⁶" marks no footnote."""
    scale = _POWERS.get(cell.marks[0]) if cell.marks and not cell.column else None
    if scale is None or not (ten := _TEN.search(cell.text)):
        return cell
    return replace(
        cell, text=cell.text[: ten.start(1)] + scale + cell.text[ten.end(1) :], marks=cell.marks[1:]
    )


def width_of(rows: Iterable[Row]) -> int:
    return max((entry.last + 1 for row in rows for entry in row), default=0)


def is_braced(text: str) -> bool:
    return text.startswith("{") and text.endswith("}")


def _entry(cell: GridCell, row: int, comma: bool, text: str = "") -> Entry:
    text = text or " ".join(cell.text.split())
    if _SPACED_YEAR.fullmatch(text):
        text = text.replace(" ", "")
    label, marks = (text, ()) if text[-1].isdecimal() and text[0].isdecimal() else without_marks(text)
    figure = parse_figure(
        text[1:-1] if is_braced(text) else text, decimal_comma=comma and cell.stored is None
    )
    # In the top row, "3 months" and "6 months" are headers.
    if cell.measure and row and (bare := parse_figure(text.removesuffix(cell.measure))):
        figure = replace(bare, unit=Unit(measure=cell.measure))
    kind: Kind
    if _YEAR.fullmatch(label):
        kind = "year"
    elif figure:
        kind = "figure"
    elif _NIL.fullmatch(text) or _NIL.fullmatch(label):
        kind, label = "nil", text
    else:
        kind = "text"
    if figure and not any(map(str.isdigit, label)):
        label, marks = text, ()  # The brackets of "$ (5)" are no footnote mark.
    last = cell.column + cell.column_span - 1
    return Entry(text, label, cell.marks + marks, kind, figure, row, cell.column, last, cell, cell.place)


def _joined(row: Row, comma: bool, units: set[int]) -> Row:
    """The row with each detached sign or bracket back on its figure. One among `units` is the whole row's."""
    joined: Row = []
    for entry in row:
        before = joined[-1] if joined else None
        if before and before.source.column == entry.source.column:
            joined[-1] = _entry(before.source, before.row, comma, f"{before.text} {entry.text}")
        elif before and units and any(e.source.column in units and is_unit(e.text) for e in (before, entry)):
            joined.append(entry)
        elif before and _takes_opener(before, entry):
            joined[-1] = _fused(before, entry, entry, comma)
        elif before and entry.text in _CLOSERS and _takes_closer(before, entry):
            joined[-1] = _fused(before, entry, before, comma)
        else:
            joined.append(entry)
    return joined


def _takes_opener(opener: Entry, entry: Entry) -> bool:
    """A currency sign in the table's corner is its unit, and makes no amount of the year beside it."""
    in_corner = opener.source.column == 0 and entry.kind == "year"
    return opener.text in _OPENERS and bool(entry.figure or entry.kind == "nil") and not in_corner


def _takes_closer(before: Entry, closer: Entry) -> bool:
    if closer.text.startswith(")"):
        return "(" in before.text
    return before.kind in ("figure", "nil") and closer.first == before.last + 1 and "%" not in before.text


def _fused(left: Entry, right: Entry, number: Entry, comma: bool) -> Entry:
    entry = _entry(number.source, number.row, comma, left.text + right.text)
    entry.first, entry.last = left.first, number.last
    if left.place.box and right.place.box:
        entry.place = Place(left.place.page, enclosing([left.place.box, right.place.box]))
    return entry


def _renumber_columns(rows: list[Row]) -> None:
    """Keeps the fewest columns that leave every entry one, so that spacers and sign columns go."""
    figures = {(entry.first, entry.last) for row in rows for entry in row if entry.kind == "figure"}
    anchors = _piercing(figures, [])
    owners: dict[int, int] = {}
    for first, last in figures:
        inside = anchors[bisect_left(anchors, first) : bisect_right(anchors, last)]
        if len(inside) == 1 and first < last:
            owners.update(dict.fromkeys(range(first, last + 1), inside[0]))
    for row in rows if owners else ():
        _join_owners(row, owners)
    anchors = _piercing({(entry.first, entry.last) for row in rows for entry in row}, anchors)
    for entry in (entry for row in rows for entry in row):
        last = bisect_right(anchors, entry.last) - 1
        # A figure stands where its digits do, and not where its sign does.
        start = entry.source.column if entry.figure else entry.first
        entry.first, entry.last = min(bisect_left(anchors, start), last), last


def _join_owners(row: Row, owners: dict[int, int]) -> None:
    """A header over only a part of a column's figures, such as their detached sign, heads that column."""
    for entry in row:
        anchor = owners.get(entry.last, owners.get(entry.first))
        if anchor is not None and not any(other.first <= anchor <= other.last for other in row):
            entry.first, entry.last = min(entry.first, anchor), max(entry.last, anchor)


def _piercing(spans: set[tuple[int, int]], given: list[int]) -> list[int]:
    """The given columns, and as few others as it takes for every span to hold one."""
    anchors = list(given)
    for first, last in sorted(spans, key=lambda span: span[1]):
        position = bisect_left(anchors, first)
        if position == len(anchors) or anchors[position] > last:
            anchors.insert(position, last)
    return anchors
