"""Names and dates that stand to the right of their figures."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from clairfin.documents.tables.phrases import UNITS_HEAD, is_period, is_serial, is_unit, names_year
from clairfin.documents.tables.raw_grid import GridCell
from clairfin.finance.figures import parse_figure

_WORD = re.compile(r"[^\W\d_]{2}")
_NAMES_ROWS = re.compile(
    r"(?:line[ _])?(?:item|metric|indicator|description|label|name|account)s?", re.IGNORECASE
)
_SAMPLE_ROWS = 200


def labels_first(cells: Sequence[GridCell], *, exported: bool = False) -> tuple[GridCell, ...]:
    """Moves them ahead. Unless the table is `exported`, that takes a period over its first column."""
    margin = min((cell.column for cell in cells), default=0)
    first = [cell for cell in cells if cell.column == margin][:_SAMPLE_ROWS]
    if len(first) < 2 or not (exported or (_is_dated(first[0]) and parse_figure(first[-1].text))):
        return tuple(cells)
    columns: dict[int, list[GridCell]] = defaultdict(list)
    for cell in cells:
        if len(columns[cell.column]) < _SAMPLE_ROWS:
            columns[cell.column].append(cell)
    order = _labels(dict(sorted(columns.items())))
    places = {number: margin - len(order) + at for at, number in enumerate(order)}
    return tuple(
        replace(cell, column=places[cell.column]) if cell.column in places else cell for cell in cells
    )


def _labels(columns: dict[int, list[GridCell]]) -> list[int]:
    """The columns to put ahead of the others, in order. None where they are in place."""
    margin, first = next(iter(columns.items()))
    kinds = {number: _kind(column) for number, column in columns.items()}
    figures, dates = ([number for number in kinds if kinds[number] == kind] for kind in ("figures", "dates"))
    names = [number for number in kinds if kinds[number] == "names" and 2 * len(columns[number]) > len(first)]
    if not figures or (
        names[:1] == [margin + 1] and figures[1:] and figures[0] == margin and not _is_dated(first[0])
    ):
        return []  # Numbers right before the names only count the rows.
    ahead = [number for number in kinds if number < figures[0] and kinds[number] != "units"]
    titled = [number for number in names if _NAMES_ROWS.fullmatch(columns[number][0].text)]
    # Beside a column of dates, words on the right may be only remarks.
    late = [] if set(names) & set(ahead) else (titled or ([] if margin in dates else names))[:1]
    # Dates label the rows where the figures come first, or where a name has a row for each date.
    repeats = len({cell.text for cell in first}) < len(first)
    undated = not any(names_year(columns[number][0].text) for number in figures)
    if undated and not set(dates) & set(ahead) and (margin in figures or repeats):
        late += dates[:1]
    return sorted([*ahead, *late], key=dates.__contains__) if late or kinds[margin] == "units" else []


def _is_dated(cell: GridCell) -> bool:
    return is_period(cell.text) and names_year(cell.text)


def _kind(column: list[GridCell]) -> str:
    head, body = column[0], column[1:] or column
    if not _is_dated(head) and all(map(_is_dated, body)):
        return "dates"
    if UNITS_HEAD.fullmatch(head.text) and any(is_unit(cell.text) for cell in body):
        return "units"
    numbers = sum(parse_figure(cell.text) is not None for cell in body)
    words = [cell.text for cell in body if _WORD.search(cell.text) and not parse_figure(cell.text)]
    if numbers and numbers >= len(words):
        return "figures"
    named = [text for text in words if not is_unit(text) and not is_serial(text)]
    return "names" if 2 * len(named) > len(body) else ""
