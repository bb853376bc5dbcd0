"""Finds the tables among a page's words."""

from dataclasses import dataclass

from clairfin.documents.pdf.page import Page, Rect, Word
from clairfin.documents.pdf.tables.bodies import find_bodies
from clairfin.documents.pdf.tables.cells import body_cells, header_cells
from clairfin.documents.pdf.tables.columns import aligned_columns
from clairfin.documents.pdf.tables.headers import find_header
from clairfin.documents.pdf.tables.panes import panes
from clairfin.documents.pdf.tables.phrases import bounds, read_phrases
from clairfin.documents.pdf.tables.rows import join_rows
from clairfin.documents.pdf.tables.rules import Ruling
from clairfin.documents.pdf.tables.spans import Spanner
from clairfin.documents.pdf.tables.surroundings import notes_below, titles_above
from clairfin.documents.tables.grid import Grid


@dataclass(frozen=True, slots=True)
class FoundTable:
    readings: list[Grid]
    """One, or up to three made in different ways when the first is in doubt."""
    rect: Rect
    words: list[Word]


def find_tables(page: Page) -> list[FoundTable]:
    ruling = Ruling(page.shapes)
    found = []
    for lines in panes(read_phrases(page.words, ruling), ruling):
        floor = 0
        for body in find_bodies(lines):
            rows = [line for line in lines[body.first : body.last + 1] if line.values]
            columns = aligned_columns(rows)
            header = find_header(lines, body.first, floor, columns, ruling)
            if len(columns) < 2 or (len(rows) < 2 and not header):
                continue
            start = header.stop if header else body.first
            joined = join_rows(lines[start : body.last + 1], columns, ruling)
            cells, depth = header_cells(page, Spanner(columns, ruling).read([lines[at] for at in header]))
            cells += body_cells(page, joined, columns, depth)
            top = header.start if header else start
            phrases = [p for line in lines[top : body.last + 1] for p in line.phrases]
            area = bounds(phrases)
            above = titles_above(lines[floor:top], area)
            below = notes_below(lines[body.last + 1 :], lines[body.last], area)
            grid = Grid(tuple(cells), page.place(area), depth, above, below, origin=page.origin)
            found.append(FoundTable([grid], area, [w for p in phrases for w in (*p.words, *p.marks)]))
            floor = body.last + 1
    return found
