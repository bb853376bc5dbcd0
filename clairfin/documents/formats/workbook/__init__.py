"""Excel workbooks, with each cell as it is shown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from clairfin.documents.formats.flow import BREAK, Flow, Text
from clairfin.documents.formats.office.archive import opened
from clairfin.documents.formats.regions import sheet_items
from clairfin.documents.formats.serial_dates import with_serial_dates
from clairfin.documents.formats.sheet_dates import with_plain_dates
from clairfin.documents.formats.workbook.across_sheets import in_context
from clairfin.documents.formats.workbook.book import Book
from clairfin.documents.formats.workbook.cell_looks import Styles
from clairfin.documents.formats.workbook.cells import SheetReader
from clairfin.documents.formats.workbook.margins import name_comments, page_lines, text_boxes
from clairfin.documents.formats.workbook.recalculation import Calculator
from clairfin.documents.formats.workbook.sheet_charts import charts_on
from clairfin.documents.tables.build import ABOUT_ALL_FIGURES
from clairfin.documents.tables.phrases import is_unit
from clairfin.documents.tables.raw_grid import Grid
from clairfin.documents.tables.stated_units import caption_unit, magnifies
from clairfin.finance.figures import find_figures
from clairfin.finance.quantities import unit_name

_DEFAULT_NAME = re.compile(r"(?:sheet|tabelle|feuil|hoja|foglio)\s?\d*", re.IGNORECASE)


def read(path: Path, name: str) -> Flow:
    flow = Flow()
    with opened(path, name, "an Excel workbook") as archive:
        book = Book(archive)
        styles, calculator = Styles(book), Calculator(book)
        sheets = {}
        for title, (_, visible) in book.tabs.items():
            if visible:
                reader = SheetReader(book, book.sheet(title), styles, calculator, flow)
                sheets[title] = [*_sheet_items(reader, name), *charts_on(reader.sheet, book, flow)]
            else:
                flow.left_out.add("Hidden sheets", title)
    flow.items += in_context(sheets)
    return flow


def _sheet_items(reader: SheetReader, name: str) -> Iterator[Text | Grid]:
    flow, sheet = reader.flow, reader.sheet
    cells = with_serial_dates(reader.cells(), flow.problems, date1904=reader.book.date1904)
    items = list(sheet_items(with_plain_dates(cells, name)))
    header, footer = (page_lines(sheet, kind) if cells else [] for kind in ("Header", "Footer"))
    boxes = sorted(text_boxes(reader), key=lambda box: box[0])
    items = _with_unit(items, [*header, *footer, *(text for _, text in boxes)])
    name_comments(reader)
    named = cells and not _DEFAULT_NAME.fullmatch(sheet.title)
    yield from [BREAK, *header, *([Text(sheet.title, "heading", 0, sheet.title)] if named else [])]
    for item in items:
        while boxes and isinstance(item, Grid) and boxes[0][0] <= item.cells[0].row:
            yield boxes.pop(0)[1]
        yield item
    yield from [*(text for _, text in boxes), *footer]


def _with_unit(items: list[Text | Grid], margins: list[Text]) -> list[Text | Grid]:
    """A unit outside the cells is a note on every table of the sheet, if it is the only one there."""
    alone = sum(isinstance(item, Grid) for item in items) == 1
    texts = [one.text for one in margins if alone or is_unit(one.text) or ABOUT_ALL_FIGURES.match(one.text)]
    stated = {caption_unit(text) for text in texts if not any(figure.value for figure in find_figures(text))}
    units = {unit for unit in stated if unit.currency or magnifies(unit.scale)}
    if len(units) != 1:
        return items
    note = f"({unit_name(units.pop())})"
    return [replace(item, below=(note,)) if isinstance(item, Grid) else item for item in items]
