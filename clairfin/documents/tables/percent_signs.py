"""Figures with no percent sign: those that share one printed elsewhere, and those that are fractions."""

import re
from collections import Counter, defaultdict
from decimal import Decimal
from functools import cached_property

from clairfin.documents.tables.body_lines import Line
from clairfin.finance.figures import Figure

_LARGEST_IMPLIED = 1000
_LARGEST_GROWTH = 40
_SAYS_GROWTH = re.compile(r"(?:growth|change).*\((?:in )?(?:%|per ?cent)[^()]*\)", re.IGNORECASE)
_KIND_OF_RATE = re.compile(r"margin|growth|yield|inflation|volatility|return|rate|occupancy", re.IGNORECASE)
_NEVER_UNDER_ONE_PERCENT = re.compile(
    r"^(?:gross (?:profit )?margin|ebitda margin|(?:effective )?tax rate|occupancy(?: rate)?)"
    r"(?:\W|percent|pct)*$",
    re.IGNORECASE,
)


class Fractions:
    """A margin of 0.45 may be 45% or 0.45%, so it is given as printed. One of 45 beside it settles that."""

    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines

    @cached_property
    def _largest(self) -> dict[str | int, Decimal]:
        """Of the figures with no sign, by their kind of rate and by their column."""
        largest: dict[str | int, Decimal] = defaultdict(Decimal)
        for line in self._lines:
            kind = _kind(line)
            for entry in line.values:
                if entry.figure and entry.kind == "figure" and not _is_percent(entry.figure):
                    for group in (kind, entry.first):
                        largest[group] = max(largest[group], abs(entry.figure.value))
        return largest

    def hold(self, line: Line, column: int, header: tuple[str, ...], *, guessed: bool) -> bool:
        """Exports also put fractions under "%", which shows where no such rate could be so small."""
        if not guessed and not any(map(_NEVER_UNDER_ONE_PERCENT.match, (*line.path, *header))):
            return False
        by_column = any(map(_KIND_OF_RATE.search, header))
        return 0 < self._largest[column if by_column else _kind(line)] <= 1


def _kind(line: Line) -> str:
    named = _KIND_OF_RATE.search(" ".join(reversed(line.path)))
    return named[0].lower() if named else line.label


def implied_percents(lines: list[Line], *, scaled: bool) -> set[tuple[int, int]]:
    """The line and column of each such figure. `scaled` says that the caption promises amounts."""
    rows = [(line, {e.first: e.figure for e in line.values if e.figure}) for line in lines]
    columns = Counter(column for _, row in rows for column, figure in row.items() if _is_percent(figure))
    implied: set[tuple[int, int]] = set()
    for column in columns:
        for run in _runs(rows, column):
            if _shares_sign(run, column, scaled):
                implied.update((line.index, column) for line, _ in run)
    for line, row in rows if columns else ():
        if not row or not _is_percent(next(iter(row.values()))):
            continue
        (first, lead), *rest = row.items()
        # A column of rates beside a column of counts says nothing about the counts.
        lead_fills_column = 2 * columns[first] > len(rows)
        if all(_could_follow(lead, figure) for _, figure in rest):
            fitting = [
                column for column, _ in rest if not lead_fills_column or 2 * columns[column] > len(rows)
            ]
            implied.update((line.index, column) for column in fitting)
    return implied if scaled else implied | _under_first_label(rows)


_Row = tuple[Line, dict[int, Figure]]


def _under_first_label(rows: list[_Row]) -> set[tuple[int, int]]:
    """After "GDP growth (percent)" on the first row come its parts, up to a row with another unit or look."""
    filled = [(line, row) for line, row in rows if row]
    if not filled or not _SAYS_GROWTH.search(filled[0][0].label):
        return set()
    (first, leads), *rest = filled
    lead, implied = next(iter(leads.values())), set[tuple[int, int]]()
    for line, row in rest:
        alike = all(_could_follow(lead, each) and abs(each.value) < _LARGEST_GROWTH for each in row.values())
        if not alike or "(" in line.label or line.path[:-1] not in (first.path[:-1], first.path):
            break
        implied.update((line.index, column) for column in row)
    return implied


def _is_percent(figure: Figure) -> bool:
    return figure.unit.scale == "percent"


def _could_follow(lead: Figure, figure: Figure) -> bool:
    if _is_percent(figure):
        return True
    same_decimals = figure.value.as_tuple().exponent == lead.value.as_tuple().exponent
    bare = not figure.unit.currency and not figure.unit.scale
    return bare and abs(figure.value) < _LARGEST_IMPLIED and (same_decimals or not figure.value)


def _runs(rows: list[_Row], column: int) -> list[list[_Row]]:
    """Each stretch of a column that opens the table or a section with a percent sign."""
    runs: list[list[_Row]] = []
    opening, running = True, False
    for line, row in rows:
        figure = row.get(column)
        if figure is None:
            opening = opening or not line.values
            continue
        if running and _could_follow(runs[-1][0][1][column], figure):
            runs[-1].append((line, row))
        elif running := opening and _is_percent(figure):
            runs.append([(line, row)])
        opening = False
    return runs


def _shares_sign(run: list[_Row], column: int, scaled: bool) -> bool:
    if any(not _is_percent(figure) for figure in run[0][1].values()):
        return True  # Beside amounts, so it is the column that holds rates.
    unsigned = [line for line, row in run if not _is_percent(row[column])]
    if any(line.summed for line in unsigned) and run[0][0].summed:
        return True
    closed = _is_percent(run[-1][1][column]) and len(unsigned) * 2 >= len(run)
    return closed or (not scaled and len(unsigned) == len(run) - 1)
