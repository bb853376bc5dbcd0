"""Whether a table writes its decimals after a point or a comma."""

import re
from collections.abc import Iterable
from itertools import groupby

from clairfin.documents.tables.raw_grid import Grid
from clairfin.finance.notation import EITHER_WAY, DecimalMark

_SEPARATED = re.compile(r"[^\d.,]{0,6}(\d[\d\s'’]*[.,][\d.,]*\d)[^\d]{0,6}")
_COMMA = re.compile(r"[\d\s'’]+,\d+|\d{1,3}(?:\.\d{3})+(?:,\d+)?")
_POINT = re.compile(r"[\d\s'’]+\.\d+|\d{1,3}(?:,\d{2,3})+(?:\.\d+)?")
_REFERENCES = re.compile(r"notes?|ref\.?|section|item|no\.", re.IGNORECASE)
_HUNDREDS = re.compile(r"[-−–(]?[1-9]\d\d\)?")


def reads_either_way(text: str) -> bool:
    """Whether a figure such as 1.204 needs the decimal mark to be known."""
    number = _SEPARATED.fullmatch(text)
    return bool(number and EITHER_WAY.fullmatch(number[1]))


def decimal_mark(texts: Iterable[str]) -> DecimalMark:
    """The mark that the figures with only one reading use."""
    commas = points = grouped = 0
    for text in texts:
        if not (number := _SEPARATED.fullmatch(text)):
            continue
        if EITHER_WAY.fullmatch(number[1]):
            grouped += "," in number[1]
        elif _COMMA.fullmatch(number[1]):
            commas += 1
        elif _POINT.fullmatch(number[1]):
            points += 1
    # A stray "4,5" among many figures like "1,204" is a list of notes, and must not divide them by 1,000.
    if commas > points and commas >= grouped:
        return "comma"
    return "point" if points else "unknown"


def mark_of_grid(grid: Grid) -> DecimalMark:
    """Notes such as 4.1 say nothing. A row has as many decimals throughout, so 1.204 beside 987 has none."""
    references = {cell.column for cell in grid.cells if _REFERENCES.fullmatch(cell.text)}
    cells = [cell for cell in grid.cells if cell.column not in references]
    if (mark := decimal_mark(cell.text for cell in cells)) != "unknown":
        return mark
    rows = [[cell.text for cell in row] for _, row in groupby(cells, lambda cell: cell.row)]
    beside_hundreds = (text for row in rows if any(map(_HUNDREDS.fullmatch, row)) for text in row)
    groupers = {"." in text for text in beside_hundreds if reads_either_way(text)}
    return "comma" if groupers == {True} else "point" if groupers == {False} else "unknown"
