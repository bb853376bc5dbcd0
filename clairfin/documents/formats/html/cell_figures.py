"""Figures that are spread over two cells, so that their signs or their decimals line up."""

import re
from collections import defaultdict
from dataclasses import replace

from clairfin.documents.tables.raw_grid import GridCell
from clairfin.finance.figures import parse_figure

_YEAR = re.compile(r"(?:19|20)\d\d")
_SIGN = re.compile(r"[-−–+△▲]")
_DECIMALS = re.compile(r"[.,]\d+\s?[)%]*")
_UNSIGNED = re.compile(r"\d.*")
_WHOLE = re.compile(r"\D*\d+(?:[,.]\d{3})*")


def joined_figures(cells: list[GridCell]) -> list[GridCell]:
    """A column with no header, and only signs or only decimals in it, is part of its neighbour's figures."""
    columns: dict[int, list[GridCell]] = defaultdict(list)
    for cell in cells:
        if cell.column_span == 1:
            columns[cell.column].append(cell)
    placed = {(cell.row, cell.column): cell for cell in cells}
    for column, parts in columns.items():
        if all(_DECIMALS.fullmatch(part.text) for part in parts):
            step, fits = -1, _WHOLE
        elif all(_SIGN.fullmatch(part.text) for part in parts):
            step, fits = 1, _UNSIGNED
        else:
            continue
        joined = [
            replace(main, text=main.text + part.text if step < 0 else part.text + main.text)
            for part in parts
            if (main := placed.get((part.row, column + step))) and fits.fullmatch(main.text)
        ]
        if len(joined) == len(parts) and _is_headed(cells, joined[0]):
            placed.update({(cell.row, cell.column): cell for cell in joined})
            for part in parts:
                del placed[part.row, column]
    return list(placed.values())


def _is_headed(cells: list[GridCell], figure: GridCell) -> bool:
    """In a table with no header at all, a lone dash is nil."""
    return any(
        cell.row < figure.row
        and cell.column <= figure.column < cell.column + cell.column_span
        and (_YEAR.search(cell.text) or not parse_figure(cell.text))
        for cell in cells
    )
