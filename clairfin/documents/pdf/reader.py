"""A PDF becomes a Document: its pages are read in parallel, then put together."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from clairfin.documents import limits
from clairfin.documents.model import Chart, Document, Passage, Place, Problem, Table
from clairfin.documents.pdf.contents import PageContents
from clairfin.documents.pdf.layout import Block
from clairfin.documents.pdf.outline import Outline
from clairfin.documents.pdf.pages import count_pages, read_pages
from clairfin.documents.pdf.running import drop_running
from clairfin.documents.pdf.spelling import mend_broken_words
from clairfin.documents.pdf.tables.continued import carry_over
from clairfin.documents.profile import profile_of
from clairfin.documents.profile.money import DeclaredScale
from clairfin.documents.tables.build import build_table
from clairfin.documents.tables.grid import Grid
from clairfin.documents.workers import WorkerLost, in_child, worker_count
from clairfin.errors import DocumentError

PAGES_A_TASK = 12
MAX_LOST_PAGES = 3
"""A file that crashes or hangs the reader on more pages than this is refused."""


def read_pdf(path: Path, name: str, progress: Callable[[int, int], None] | None) -> Document:
    count = _page_count(path, name)
    pages: list[PageContents] = []
    lost: list[int] = []
    tasks = [
        range(first, min(first + PAGES_A_TASK, count + 1)) for first in range(1, count + 1, PAGES_A_TASK)
    ]
    threads = ThreadPoolExecutor(worker_count())
    try:
        for done in threads.map(lambda numbers: _read_task(path, name, numbers, lost), tasks):
            pages += done
            if progress:
                progress(len(pages), count)
    finally:
        threads.shutdown(cancel_futures=True)
    if all(page.failure for page in pages):
        raise DocumentError(f"No page of {name} can be read. Page 1: {pages[0].failure}")
    return _assemble(pages)


def _page_count(path: Path, name: str) -> int:
    try:
        [count] = in_child(count_pages, path, name)
    except WorkerLost as error:
        raise DocumentError(f"{name} cannot be opened: {error}. Download or export it again.") from error
    if count > limits.MAX_PAGES:
        raise DocumentError(
            f"{name} has {count:,} pages, and the limit is {limits.MAX_PAGES:,}. Split it into smaller files."
        )
    return count


def _read_task(path: Path, name: str, numbers: range, lost: list[int]) -> list[PageContents]:
    pages: list[PageContents] = []
    while len(pages) < len(numbers):
        if len(lost) > MAX_LOST_PAGES:
            raise DocumentError(f"{name} is too damaged to read. Download or export it again.")
        try:
            for page in in_child(read_pages, path, name, numbers[len(pages) :]):
                pages.append(page)
        except WorkerLost as error:
            for number in numbers[len(pages) :][:1]:
                lost.append(number)
                pages.append(PageContents(number, failure=f"{error}. Export the file again."))
    return pages


def _assemble(pages: Sequence[PageContents]) -> Document:
    labels, running = drop_running(pages)
    blocks = [item for page in pages for item in page.items if isinstance(item, Block)]
    mend_broken_words(blocks)
    outline = Outline(blocks)
    carried = carry_over([[item for item in page.items if isinstance(item, list)] for page in pages])
    next_grids = (readings for page in carried for readings in page)
    passages: list[Passage] = []
    grids: list[tuple[list[Grid], str]] = []
    declared = DeclaredScale()
    charts: list[Chart] = []
    for page in pages:
        for item in page.items:
            if isinstance(item, Block):
                passages.append(_passage(item, f"p{len(passages)}", page.number, outline))
                declared.see(passages[-1])
            elif isinstance(item, Chart):
                charts.append(replace(item, id=f"c{len(charts)}", headings=outline.headings))
            else:
                grids.append(
                    ([replace(grid, headings=outline.headings) for grid in next(next_grids)], declared.scale)
                )
    problems = [Problem(p.number, f"Page {p.number} was not read: {p.failure}") for p in pages if p.failure]
    document = Document(len(pages), tuple(passages), (), tuple(charts), tuple(problems), page_labels=labels)
    profile = profile_of(
        document, running=running, headers=[_header_text(readings[0]) for readings, _ in grids]
    )
    tables: list[Table] = []
    for readings, scale in grids:
        if table := build_table(
            readings, id=f"t{len(tables)}", currency=profile.currency, default_scale=scale
        ):
            tables.append(table)
    return replace(document, tables=tuple(tables), profile=profile)


def _passage(block: Block, id: str, number: int, outline: Outline) -> Passage:
    kind = outline.kind_of(block)
    if kind == "heading":
        outline.close_for(block)
    passage = Passage(
        id, block.text, Place(number, block.box), kind, outline.headings, block.runs, block.origin
    )
    if kind == "heading":
        outline.open(block)
    return passage


def _header_text(grid: Grid) -> str:
    return " ".join([*grid.above, *(cell.text for cell in grid.cells if cell.row < (grid.header_rows or 2))])
