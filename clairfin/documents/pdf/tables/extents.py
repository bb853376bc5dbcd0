"""Settles which lines make up each table, and which of them are its header."""

from collections.abc import Iterator
from dataclasses import dataclass

from clairfin.documents.pdf.tables.bodies import Body, find_bodies, heads_columns
from clairfin.documents.pdf.tables.cell_phrases import Phrase
from clairfin.documents.pdf.tables.column_edges import (
    Column,
    aligned_columns,
    columns_under,
    with_crowded_figures_freed,
)
from clairfin.documents.pdf.tables.header_lines import find_header, is_aside, stub_edge
from clairfin.documents.pdf.tables.lookalikes import is_table
from clairfin.documents.pdf.tables.phrase_lines import Line, gap_between, line_of
from clairfin.documents.pdf.tables.rules import Ruling
from clairfin.documents.pdf.tables.tall_cells import TallCell, without_tall_cells
from clairfin.documents.pdf.tables.titles_and_notes import starts_note
from clairfin.documents.pdf.tables.wrapped_rows import divided, join_rows

# In ems.
MAX_TAIL_GAP = 1.3
MAX_UPENDED_GAP = 2.0

MAX_LEADING_LINES = 3


@dataclass(slots=True)
class Outline:
    start: int
    end: int
    """It takes `lines[start:end]` of its pane."""
    header: list[Line]
    rows: list[list[Line]]
    columns: list[Column]
    tall_cells: list[TallCell]

    def take_headers(self, upended: list[Phrase]) -> list[Phrase]:
        """Adds to the header the upward text that stands on the columns, and returns it."""
        first = self.rows[0][0]
        top = min([first.top - MAX_UPENDED_GAP * first.size, *(line.top for line in self.header)])
        left, right = stub_edge(self.columns), self.columns[-1].right + first.size
        taken = [p for p in upended if top < p.bottom < first.middle and left < p.centre < right]
        if taken:
            beside = (
                self.header.pop().phrases if self.header and self.header[-1].bottom > taken[0].top else []
            )
            self.header.append(line_of(sorted(beside + taken, key=lambda phrase: phrase.left)))
        return taken


def outlines(lines: list[Line], ruling: Ruling) -> Iterator[Outline]:
    floor = 0
    bodies = find_bodies(lines)
    for index, body in enumerate(bodies):
        ceiling = bodies[index + 1].first if index + 1 < len(bodies) else len(lines)
        if outline := _outline(lines, body, range(floor, ceiling), ruling):
            yield outline
            floor = outline.end


def _outline(lines: list[Line], body: Body, free: range, ruling: Ruling) -> Outline | None:
    first, end = body.first, body.last + 1
    columns = aligned_columns([line for line in lines[first:end] if line.values])
    if _figures_head(lines, first, end, columns, ruling):
        first = next(at for at in range(first + 1, end) if lines[at].values)
    columns = _columns(lines, first, end, free.start)
    if len(columns) < 2:
        return None
    header = find_header(lines, first, free.start, columns, ruling)
    start = header.stop if header else min(_leading_labels(lines, first, free.start, columns), body.first)
    tail = _tail(lines, body, free.stop, columns, ruling)
    inner, tall_cells = without_tall_cells(lines[start:tail], ruling)
    freed = [with_crowded_figures_freed(line, columns) for line in inner]
    if tall_cells or freed != inner:
        columns = aligned_columns([line for line in freed if line.values], [c.phrases for c in tall_cells])
    rows = join_rows(freed, columns, ruling)
    while len(rows[-1]) == sum(len(line.phrases) for line in rows[-1]) and not any(
        x.values for x in rows[-1]
    ):
        tail -= len(rows.pop())
    head = lines[header.start : header.stop]
    if len(columns) < 2 or not is_table(head, rows, columns, ruling.drawings):
        return None
    return Outline(header.start if header else start, tail, head, rows, columns, tall_cells)


def _columns(lines: list[Line], first: int, end: int, floor: int) -> list[Column]:
    """From the rows of figures, and from the labels that are set half a line above or below theirs."""
    rows = []
    for at in range(max(first - 1, floor), min(end + 1, len(lines))):
        line = lines[at]
        beside = [lines[near] for near in (at - 1, at + 1) if first <= near < end and lines[near].values]
        unlabelled = [row for row in beside if line.right < row.left and row.phrases[0] is row.values[0]]
        if (line.values and first <= at < end) or any(
            abs(r.middle - line.middle) < 1.5 * r.size for r in unlabelled
        ):
            rows.append(line)
    return aligned_columns(rows)


def _figures_head(lines: list[Line], first: int, end: int, columns: list[Column], ruling: Ruling) -> bool:
    """Figures such as "+1%" and "-1%" may head columns. They have no label, and a rule or bold type."""
    line = lines[first]
    later = [other for other in lines[first + 1 : end] if other.values]
    worded = [
        p for p in line.phrases[1:] if p.kind == "text" and columns[columns_under(p, columns)[0]].numeric
    ]
    if later and len(worded) > len(line.values) and not any(p.text[0].isdigit() for p in worded):
        return True
    if not later or columns[0].numeric or line.left < columns[0].right:
        return False
    if gap_between(line, lines[first + 1]) < 0 or (first and gap_between(lines[first - 1], line) < 0):
        return False
    words = [phrase for phrase in line.phrases if phrase.kind == "text"]
    whole = all(
        value.text[:2].isdigit() and "," not in value.text and "." not in value.text for value in line.values
    )
    if len(line.values) < len(line.phrases) / 2 or (words and whole and words[-1] is line.phrases[-1]):
        return True
    rates = all(value.text.endswith(("%", "bp", "bps", "points")) for value in line.values)
    ruled = ruling.across(line.values[-1].centre, line.middle, lines[first + 1].middle)
    return rates and bool(ruled or line.values[0].bold) and later[0].left < columns[0].right


def _leading_labels(lines: list[Line], first: int, floor: int, columns: list[Column]) -> int:
    """With no header to bound it, a table starts with the section rows set close over its first figures."""
    start = first
    while start > max(floor, first - MAX_LEADING_LINES):
        line = lines[start - 1]
        inside = line.right <= stub_edge(columns) and line.left > columns[0].left - 3 * line.size
        if not inside or gap_between(line, lines[start]) > MAX_TAIL_GAP / 2 or line.text.endswith("."):
            break
        if (len(line.phrases[0].words) > 7 and line.text.endswith(":")) or is_aside(line.phrases[0]):
            break
        start -= 1
    return start


def _tail(lines: list[Line], body: Body, ceiling: int, columns: list[Column], ruling: Ruling) -> int:
    """Lines after the last figures that may finish its last row, or be rows of words."""
    end = body.last + 1
    while end < ceiling:
        above, line = lines[end - 1], lines[end]
        gap = gap_between(above, line)
        if gap > MAX_TAIL_GAP or line.values or starts_note(line) or line.left < columns[0].left - line.size:
            break
        spans = [columns_under(phrase, columns) for phrase in line.phrases]
        if any(len(span) > 1 for span in spans) or heads_columns(body, line, gap > MAX_TAIL_GAP / 2):
            break
        if len(spans) == 1 and (columns[spans[0][0]].numeric or divided(above, line, line.left + 2, ruling)):
            break
        end += 1
    return end
