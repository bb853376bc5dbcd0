"""Word documents."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.table import _Cell
from docx.text.run import Run
from unstructured.partition.docx import partition_docx

from clairfin.documents.formats.flow import Flow
from clairfin.documents.formats.office import opening, text_and_marks
from clairfin.documents.formats.prose import flow_items, partitioned, placeholder
from clairfin.documents.model import Place
from clairfin.documents.tables.grid import Grid, GridCell

_POINTS_PER_EM = 10
_EMS_PER_SPACE = 0.25


def read(path: Path, name: str) -> Flow:
    grids: list[Grid] = []
    prose = io.BytesIO()
    with opening(name, "a Word document"), path.open("rb") as file:
        document = docx.Document(file)
        _accept_changes(document.element.body)
        tables: list[Any] = document.tables
        for table in tables:
            grid = _grid(table, f"table {len(grids) + 1}")
            if len({cell.column for cell in grid.cells}) > 1 and len({cell.row for cell in grid.cells}) > 1:
                texts = [placeholder(len(grids))]
                grids.append(grid)
            else:
                texts = [line for cell in grid.cells for line in cell.text.splitlines()]
            for text in texts:
                table._tbl.addprevious(document.add_paragraph(text)._p)
            table._tbl.getparent().remove(table._tbl)
        for run in (run for paragraph in document.paragraphs for run in paragraph.runs):
            if marks := text_and_marks([(run.text, bool(run.font.superscript))])[1]:
                run.text = "".join(f" ({mark}) " for mark in marks)
        document.save(prose)
        elements = partitioned(partition_docx, file=prose)
        title = document.core_properties.title or ""
    return Flow(list(flow_items(elements, grids)), title=title)


def _accept_changes(body: Any) -> None:
    """Unwraps tracked insertions and content controls, whose text the libraries would pass over."""
    for hidden in body.xpath(".//w:del | .//w:moveFrom | .//w:r[w:rPr/w:vanish[not(@w:val='0')]]"):
        hidden.getparent().remove(hidden)
    for wrapper in body.xpath(".//w:sdtContent | .//w:ins | .//w:moveTo"):
        holder = wrapper.getparent() if wrapper.tag.endswith("sdtContent") else wrapper
        for child in list(wrapper):
            holder.addprevious(child)
        holder.getparent().remove(holder)


def _grid(table: Any, locator: str) -> Grid:
    cells = []
    for row, element in enumerate(table._tbl.tr_lst):
        column = element.grid_before
        for tc in element.tc_lst:
            cell = _Cell(tc, table)
            runs = [Run(run, cell) for run in tc.xpath(".//w:r")]
            text, marks = text_and_marks(_pieces(cell))
            if text.strip():
                offset = cell.paragraphs[0].paragraph_format.left_indent
                spaces = len(text) - len(text.lstrip(" \xa0"))
                cells.append(
                    GridCell(
                        text.strip(),
                        row,
                        column,
                        Place(locator=f"{locator}, row {row + 1}, column {column + 1}"),
                        row_span=tc.bottom - row if tc.vMerge == "restart" else 1,
                        column_span=tc.grid_span,
                        indent=(offset.pt if offset else 0) / _POINTS_PER_EM + spaces * _EMS_PER_SPACE,
                        bold=all(run.bold for run in runs if run.text.strip()),
                        marks=marks,
                    )
                )
            column += tc.grid_span
    return Grid(tuple(cells), Place(locator=locator))


def _pieces(cell: Any) -> Iterator[tuple[str, bool]]:
    for paragraph in cell._tc.xpath(".//w:p"):
        for element in paragraph.xpath(".//w:r"):
            run = Run(element, cell)
            yield run.text, bool(run.font.superscript)
        yield "\n", False
