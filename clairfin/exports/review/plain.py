"""What was read of a draft, as a plain Word document."""

import re
from collections import defaultdict
from itertools import groupby

import docx
from docx.document import Document as Word
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Emu, Pt

from clairfin.documents.model import Document, Passage, Table

DEEPEST_HEADING = 9
LABELS_WIDTH = 2
"""Of a table's first column, as a multiple of each other one's."""
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BULLET = re.compile(r"^[•◦▪●*–-]\s+")
_NUMBERED = re.compile(r"\(?\w{1,3}[.)]\s")


def writable(text: str) -> str:
    return _NOT_XML.sub(" ", text)


def plain_docx(draft: Document) -> Word:
    word = docx.Document()
    word.styles["Normal"].font.size = Pt(10)
    word.core_properties.author = word.core_properties.comments = ""
    passages = [each for each in draft.passages if each.kind != "cell"]
    tables = defaultdict(list)
    for table in draft.tables:
        tables[_position(table, passages)].append(table)
    for position in range(len(passages) + 1):
        for table in tables[position]:
            _add_table(word, table)
        for passage in passages[position : position + 1]:
            _add_passage(word, passage)
    return word


def _position(table: Table, passages: list[Passage]) -> int:
    """The number of passages before it. On a page, it is read after text that it may stand above."""
    before, box = passages[: table.passages_before], table.place.box
    if box is None:
        return len(before)
    above = (
        (each.place.box.bottom, number)
        for number, each in enumerate(before, start=1)
        if each.place.page == table.place.page and each.place.box and each.place.box.top < box.top
        if each.place.box.left < box.right and box.left < each.place.box.right
    )
    return max(above, default=(0, len(before)))[1]


def _add_passage(word: Word, passage: Passage) -> None:
    text = writable(passage.text)
    if passage.kind == "heading":
        word.add_heading(text, min(len(passage.headings) + 1, DEEPEST_HEADING))
    elif passage.kind == "item":
        word.add_paragraph(_BULLET.sub("", text), "List" if _NUMBERED.match(text) else "List Bullet")
    else:
        word.add_paragraph(text)


def _add_table(word: Word, table: Table) -> None:
    headers = dict(sorted({cell.column_index: cell.column for cell in table.cells}.items()))
    labels = {label.row_index: label.text for label in table.labels}
    cells = {(cell.row_index, cell.column_index): cell for cell in table.cells}
    grid = word.add_table(0, 1 + len(headers), "Table Grid")
    width = sum(column.width or 0 for column in grid.columns) // (LABELS_WIDTH + len(headers))
    for number, each in enumerate(grid.columns):
        each.width = Emu(width if number else width * LABELS_WIDTH)
    figures = {cell.column_index for cell in table.cells if cell.value is not None}
    titles = [table.stub, *(" ".join(part for part, _ in groupby(path)) for path in headers.values())]
    for shown, title in zip(grid.add_row().cells, titles, strict=True) if any(titles) else ():
        shown.paragraphs[0].add_run(writable(title)).bold = True
    for row in sorted({*labels, *(row for row, _ in cells)}):
        first, *rest = grid.add_row().cells
        first.text = writable(labels.get(row, ""))
        for shown, column in zip(rest, headers, strict=True):
            if cell := cells.get((row, column)):
                shown.text = writable(cell.text)
    for line in grid.rows:
        for shown, column in zip(line.cells[1:], headers, strict=True):
            shown.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT if column in figures else None
    word.add_paragraph()  # Word would join it to a table that follows.
