"""Finds the tables among a page's words."""

from dataclasses import dataclass, replace

from clairfin.documents.pdf.geometry import Rect, bounds
from clairfin.documents.pdf.page import Page, Word
from clairfin.documents.pdf.tables.boxed import Boxed, boxed_tables
from clairfin.documents.pdf.tables.cell_phrases import Phrase, read_phrases, upended_phrases
from clairfin.documents.pdf.tables.extents import Outline, outlines
from clairfin.documents.pdf.tables.glance import may_hold_table
from clairfin.documents.pdf.tables.grid_cells import header_of, width_of
from clairfin.documents.pdf.tables.header_lines import with_asides_unwrapped
from clairfin.documents.pdf.tables.panes import Pane, panes
from clairfin.documents.pdf.tables.phrase_lines import Line, gap_between, lines_of
from clairfin.documents.pdf.tables.rereading import readings_of
from clairfin.documents.pdf.tables.rules import Ruling
from clairfin.documents.pdf.tables.strays import with_strays_attached, without_misread_signs
from clairfin.documents.pdf.tables.titles_and_notes import notes_below, titles_above
from clairfin.documents.tables.raw_grid import Grid

MAX_STACKED_GAP = 5.0
"""In ems. Parts of one exhibit are no further apart than this."""


@dataclass(frozen=True, slots=True)
class FoundTable:
    readings: list[Grid]
    """One, or up to three made in different ways when the first is in doubt."""
    rect: Rect
    words: list[Word]


def find_tables(page: Page) -> list[FoundTable]:
    """Fully ruled tables are read by their boxes, and the rest by how their figures line up."""
    if not may_hold_table(page):
        return []
    ruling = Ruling(page)
    phrases = with_strays_attached(read_phrases(page.words, ruling), page.words)
    if page.origin == "ocr":
        phrases = without_misread_signs(phrases)
    found = []
    upended = upended_phrases(page.words)
    if boxed := list(boxed_tables(page, phrases + upended, ruling)):
        taken = {phrase.words[0] for table in boxed for phrase in table.phrases}
        phrases = [phrase for phrase in phrases if phrase.words[0] not in taken]
        upended = [phrase for phrase in upended if phrase.words[0] not in taken]
        found = _boxed(page, boxed, lines_of(phrases))
    for pane in panes(phrases, ruling):
        found += _pane_tables(page, pane, upended, ruling)
    _claim_leftovers(page, found, {word for phrase in phrases for word in phrase.words})
    return found


def _claim_leftovers(page: Page, tables: list[FoundTable], in_phrases: set[Word]) -> None:
    """Leaders, and the words that they were cut from, are in no phrase but must leave with their table."""
    if not tables:
        return
    known = in_phrases.union(*(table.words for table in tables))
    for word in page.words:
        if word not in known and not word.angle:
            for table in tables:
                left, top, right, bottom = table.rect
                if top < word.baseline < bottom and left - 1 < word.left < right:
                    table.words.append(word)
                    break


def _boxed(page: Page, boxed: list[Boxed], lines: list[Line]) -> list[FoundTable]:
    tables: list[FoundTable] = []
    for grid, phrases, area in sorted(boxed, key=lambda table: table.frame.top):
        over = [
            t
            for t in tables
            if t.rect.bottom < area.top and t.rect.left < area.right and area.left < t.rect.right
        ]
        free = [line for line in lines if not over or line.middle > over[-1].rect.bottom]
        table = _found(page, [grid], phrases, free, area)
        if (
            over
            and not table.readings[0].above
            and area.top - over[-1].rect.bottom < MAX_STACKED_GAP * phrases[0].size
        ):
            table = replace(table, readings=[replace(table.readings[0], above=over[-1].readings[0].above)])
        tables.append(table)
    return tables


def _pane_tables(page: Page, pane: Pane, upended: list[Phrase], ruling: Ruling) -> list[FoundTable]:
    lines, overhead = with_asides_unwrapped(pane.lines), pane.overhead
    tables: list[FoundTable] = []
    earlier: Outline | None = None
    for outline in outlines(lines, ruling):
        phrases = [phrase for line in lines[outline.start : outline.end] for phrase in line.phrases]
        taken = outline.take_headers(upended)
        phrases += taken
        upended[:] = [phrase for phrase in upended if phrase not in taken]
        free = lines[earlier.end :] if earlier else [*overhead, *lines]
        table = _found(page, readings_of(page, outline, ruling), phrases, free)
        if earlier and earlier.end == outline.start:
            stacked = gap_between(lines[earlier.end - 1], lines[outline.start]) < MAX_STACKED_GAP
            tables[-1:] = _stacked(page, tables[-1], table) if stacked else [tables[-1], table]
        else:
            tables.append(table)
        earlier = outline
    return tables


def _found(
    page: Page, readings: list[Grid], phrases: list[Phrase], around: list[Line], frame: Rect | None = None
) -> FoundTable:
    area = bounds(phrases)
    last = max(phrases, key=lambda phrase: phrase.bottom)
    above = titles_above([line for line in around if line.middle < area.top], frame or area, page.height)
    below = notes_below([line for line in around if line.middle > area.bottom], last, frame or area)
    words = [word for phrase in phrases for word in (*phrase.words, *phrase.marks)]
    return FoundTable([replace(grid, above=above, below=below) for grid in readings], area, words)


def _stacked(page: Page, upper: FoundTable, lower: FoundTable) -> list[FoundTable]:
    """Tables with nothing between them share a title and notes, and a header that is only part renewed."""
    first, second = upper.readings[0], lower.readings[0]
    sure = len(upper.readings) == len(lower.readings) == 1
    if sure and width_of(first) == width_of(second) and _renews_part(first, second):
        height = max(cell.row for cell in first.cells) + 1
        cells = (*first.cells, *(replace(cell, row=cell.row + height) for cell in second.cells))
        area = bounds([upper.rect, lower.rect])
        grid = replace(first, cells=cells, place=page.place(area), below=second.below)
        return [FoundTable([grid], area, upper.words + lower.words)]
    return [
        replace(upper, readings=[replace(grid, below=second.below) for grid in upper.readings]),
        replace(lower, readings=[replace(grid, above=first.above) for grid in lower.readings]),
    ]


def _renews_part(first: Grid, second: Grid) -> bool:
    if not second.header_rows:
        return True
    dated = all(any(map(str.isdigit, cell.text)) for cell in header_of(second) if cell.column)
    return second.header_rows == 1 < (first.header_rows or 0) and dated
