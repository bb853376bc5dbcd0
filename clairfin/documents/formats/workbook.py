"""Excel workbooks, with each cell as it is shown."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from clairfin.documents.formats.flow import BREAK, Flow, Text
from clairfin.documents.formats.number_formats import shown
from clairfin.documents.formats.office import opening
from clairfin.documents.formats.regions import sheet_items
from clairfin.documents.formats.sheet_dates import with_plain_dates
from clairfin.documents.limits import MAX_SHEET_CELLS, too_many_cells
from clairfin.documents.model import Place, Problem
from clairfin.documents.tables.grid import EMS_PER_SPACE, GridCell

_DEFAULT_NAME = re.compile(r"(?:sheet|tabelle|feuil|hoja|foglio)\s?\d*", re.IGNORECASE)
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NAMED_CELLS = 3


def read(path: Path, name: str) -> Flow:
    flow = Flow()
    room = MAX_SHEET_CELLS
    with opening(name, "an Excel workbook"), warnings.catch_warnings(), path.open("rb") as file:
        warnings.simplefilter("ignore")  # About styles and extensions, none of which is a figure.
        with closing(_load(file, values=True)) as values, closing(_load(file, values=False)) as formulas:
            for sheet in values.worksheets:
                if sheet.sheet_state != "visible":
                    flow.problems.append(Problem(None, f"Sheet {sheet.title} is hidden, so it was not read."))
                    continue
                cells = []
                for cell in _cells(sheet):
                    cells.append(cell)
                    if len(cells) > room:
                        raise too_many_cells(name)
                room -= len(cells)
                flow.problems += _uncalculated(formulas[sheet.title], sheet)
                named = cells and not _DEFAULT_NAME.fullmatch(sheet.title)
                heading = [Text(sheet.title, "heading", 0, sheet.title)] if named else []
                flow.items += [BREAK, *heading, *sheet_items(with_plain_dates(cells, name))]
    return flow


def _load(file: Any, *, values: bool) -> Any:
    return openpyxl.load_workbook(file, read_only=True, data_only=values, keep_links=False)


def _each_cell(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs declare a size that is too small, or far too large.
    return (cell for row in sheet.iter_rows() for cell in row if hasattr(cell, "row"))


def _cells(sheet: Any) -> Iterator[GridCell]:
    # Streaming keeps a large sheet out of memory, but openpyxl then skips the merges.
    with sheet._get_source() as source:
        merges = [range_boundaries(found.decode()) for found in _MERGE.findall(source.read())]
    ends = {(top, left): (bottom, right) for left, top, right, bottom in merges}
    prefix = sheet.title if sheet.title.isalnum() else f"'{sheet.title}'"
    for cell in _each_cell(sheet):
        text = "" if cell.value is None else shown(cell.value, cell.number_format)
        if text.strip():
            bottom, right = ends.get((cell.row, cell.column), (cell.row, cell.column))
            yield GridCell(
                text.strip(),
                cell.row,
                cell.column,
                Place(locator=f"{prefix}!{cell.coordinate}"),
                bottom - cell.row + 1,
                right - cell.column + 1,
                indent=cell.alignment.indent + (len(text) - len(text.lstrip(" "))) * EMS_PER_SPACE,
                bold=bool(cell.font.b),
            )


def _uncalculated(formulas: Any, values: Any) -> list[Problem]:
    written = {cell.coordinate for cell in _each_cell(formulas) if cell.data_type == "f"}
    cells = _each_cell(values) if written else ()
    # A formula that gives "" is stored as an empty string, and has been calculated.
    missing = [
        c.coordinate for c in cells if c.value is None and c.data_type == "n" and c.coordinate in written
    ]
    if not missing:
        return []
    named = ", ".join(missing[:_NAMED_CELLS]) + (" and others" if len(missing) > _NAMED_CELLS else "")
    message = f"Sheet {values.title} has formulas with no saved result ({named})."
    return [Problem(None, f"{message} Open the file in a spreadsheet program and save it.")]
