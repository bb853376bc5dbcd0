"""Puts pages together: running headers leave, headings take effect, and tables get their meaning."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from clairfin.documents.charts.late_starts import without_late_starts
from clairfin.documents.left_out import LeftOut
from clairfin.documents.model import Chart, Document, Passage, Place, Problem, Run, Table, enclosing
from clairfin.documents.pdf.broken_words import Speller
from clairfin.documents.pdf.captions_below import take_captions_from_below
from clairfin.documents.pdf.heading_outline import Outline
from clairfin.documents.pdf.page_breaks import join_cut_sentences
from clairfin.documents.pdf.page_contents import PageContents, item_box, stumble
from clairfin.documents.pdf.running import drop_running
from clairfin.documents.pdf.tables.continued import carry_over
from clairfin.documents.pdf.text_blocks import Block
from clairfin.documents.profile import profile_of
from clairfin.documents.profile.clues import Metadata
from clairfin.documents.profile.fiscal_year import calendar_of
from clairfin.documents.scans.doubts import with_doubts
from clairfin.documents.settling import mark_of_document, with_mark
from clairfin.documents.tables.build import build_table
from clairfin.documents.tables.raw_grid import Grid
from clairfin.finance.figures import find_figures
from clairfin.finance.notation import DecimalMark, Notation
from clairfin.finance.periods import FiscalCalendar

MIN_PAGES_WITH_COVER = 5
MAX_COVER_LETTERS = 600
HEADER_ROWS = 2


def assemble(pages: Sequence[PageContents], metadata: Metadata) -> Document:
    labels, running = drop_running(pages)
    join_cut_sentences(pages)
    blocks = [item for page in pages for item in page.items if isinstance(item, Block)]
    _mend_words(pages, Speller(blocks))
    _continue_tables(pages)
    take_captions_from_below(pages)
    outline = Outline(blocks)
    texts, headers = _texts(pages, outline)
    grids = [item[0] for page in pages for item in page.items if isinstance(item, list)]
    mark = mark_of_document((block.text for block in blocks), grids)
    parts = _Parts(outline, calendar_of("\n".join([*(each.text for each in texts), *headers])), mark)
    for page in pages:
        parts.add(page)
        if page.number == 1 and len(pages) >= MIN_PAGES_WITH_COVER and _is_cover(page):
            parts.outline.close_all()
    problems = tuple(Problem(page.number, message) for page in pages for message in _messages(page))
    problems += tuple(_left_out(pages).problems())
    found = tuple(parts.passages), tuple(parts.tables), tuple(parts.charts)
    banners = {page.number: page.banners for page in pages if page.banners}
    profile = profile_of(Document(len(pages), texts, *found[1:]), running, metadata)
    profile = replace(profile, notation=Notation(mark))
    charts = tuple(without_late_starts(chart, profile) for chart in parts.charts)
    return Document(len(pages), *found[:2], charts, problems, profile, labels, banners)


def _messages(page: PageContents) -> list[str]:
    failure = [f"Page {page.number} was not read: {page.failure}"] if page.failure else []
    return failure + [f"Page {page.number}: {problem}" for problem in page.problems]


def _left_out(pages: Sequence[PageContents]) -> LeftOut:
    left_out = LeftOut()
    for page in pages:
        for kind in page.left_out:
            left_out.add(kind, f"page {page.number}")
    return left_out


def _is_cover(page: PageContents) -> bool:
    """A cover's lines head no section."""
    blocks = [item for item in page.items if isinstance(item, Block)]
    return len(blocks) == len(page.items) and sum(len(block.text) for block in blocks) < MAX_COVER_LETTERS


def _mend_words(pages: Sequence[PageContents], speller: Speller) -> None:
    speller.mend_blocks()
    for page in pages:
        for index, item in enumerate(page.items):
            if isinstance(item, Chart):
                page.items[index] = speller.mended_chart(item)
            elif isinstance(item, list):
                page.items[index] = [speller.mended_grid(grid) for grid in item]


def _continue_tables(pages: Sequence[PageContents]) -> None:
    endings = [p.items[-1].text if p.items and isinstance(p.items[-1], Block) else "" for p in pages]
    by_page = carry_over([[item for item in page.items if isinstance(item, list)] for page in pages], endings)
    for page, tables in zip(pages, by_page, strict=True):
        carried = iter(tables)
        page.items = [next(carried) if isinstance(item, list) else item for item in page.items]


def _texts(pages: Sequence[PageContents], outline: Outline) -> tuple[tuple[Passage, ...], list[str]]:
    """The passages, and the captions and headers of the tables that are yet to be built."""
    passages, headers = [], []
    for page in pages:
        for item in page.items:
            if isinstance(item, Block):
                passages.append(_passage(item, page.number, outline))
            elif isinstance(item, list):
                grid = item[0]
                top = (cell.text for cell in grid.cells if cell.row < (grid.header_rows or HEADER_ROWS))
                headers.append(" ".join([*grid.above, *top]))
                # A cover's name and address are often laid out like a table.
                if page.number == 1:
                    passages += [_passage(row, 1, outline) for row in _rows_as_blocks(grid)]
    return tuple(passages), headers


def _passage(block: Block, number: int, outline: Outline, id: str = "") -> Passage:
    place = Place(number, block.box)
    return Passage(
        id, block.text, place, outline.kind_of(block), (), block.runs, block.origin, block.overleaf
    )


def _rows_as_blocks(grid: Grid) -> Iterator[Block]:
    for _, cells in groupby(sorted(grid.cells, key=lambda c: (c.row, c.column)), lambda cell: cell.row):
        text, runs = "", []
        for cell in cells:
            if cell.place.box:
                text += " " * bool(text) + cell.text
                runs.append(Run(len(text) - len(cell.text), len(text), cell.place.box))
        if text:
            yield Block(
                text, enclosing(run.box for run in runs), tuple(runs), origin=grid.origin, kind="prose"
            )


class _Parts:
    """Collects the document's passages, tables and charts in reading order."""

    def __init__(self, outline: Outline, calendar: FiscalCalendar, mark: DecimalMark) -> None:
        self.outline, self.calendar, self.mark = outline, calendar, mark
        self.passages: list[Passage] = []
        self.tables: list[Table] = []
        self.charts: list[Chart] = []

    def add(self, page: PageContents) -> None:
        for item in page.items:
            if isinstance(item, Block):
                self._add_passage(item, page.number)
            elif isinstance(item, Chart):
                self.charts.append(replace(item, id=f"c{len(self.charts)}", headings=self.outline.headings))
            else:
                try:
                    self._add_table(item, page)
                except (ArithmeticError, LookupError, ValueError) as error:
                    page.problems.append(f"a table was not read: {stumble(error)}")

    def _add_passage(self, block: Block, number: int) -> None:
        passage = _passage(block, number, self.outline, f"p{len(self.passages)}")
        headings = self.outline.enter(block) if passage.kind == "heading" else self.outline.headings
        self.passages.append(replace(passage, headings=headings))

    def _add_table(self, readings: list[Grid], page: PageContents) -> None:
        first = next((cell for cell in readings[0].cells if cell.row >= (readings[0].header_rows or 0)), None)
        if first and first.bold and sum(cell.row == first.row for cell in readings[0].cells) == 1:
            self.outline.pass_row(first.text)
        table = build_table(
            [replace(with_mark(grid, self.mark), headings=self.outline.headings) for grid in readings],
            id=f"t{len(self.tables)}",
            calendar=self.calendar,
        )
        if table is not None:
            table = replace(table, passages_before=len(self.passages))
            self.tables.append(table if table.origin == "native" else with_doubts(table, page.doubtful))
            # Notes inside its frame are passages too, so that their figures can be cited.
            inner = [
                cell for cell in readings[0].cells if cell.text in table.notes and find_figures(cell.text)
            ]
            for row in (
                _rows_as_blocks(replace(readings[0], cells=tuple(inner))) if table.origin == "native" else ()
            ):
                self._add_passage(replace(row, kind="footnote"), page.number)
        elif readings[0].origin != "vision" and not any(map(item_box(readings).holds, page.doubtful)):
            for row in _rows_as_blocks(readings[0]):
                self._add_passage(row, page.number)
