"""A PDF becomes a Document: its pages are read in parallel, then put together."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date
from itertools import chain
from pathlib import Path

from clairfin.documents import limits
from clairfin.documents.model import Document
from clairfin.documents.pdf.assembly import assemble
from clairfin.documents.pdf.page_contents import PageContents
from clairfin.documents.pdf.pages import count_pages, read_pages
from clairfin.documents.profile.clues import Metadata
from clairfin.documents.scans.page_reader import PageReader
from clairfin.documents.scans.recovery import recover
from clairfin.documents.workers import WorkerLost, in_child, worker_count
from clairfin.errors import DocumentError

Progress = Callable[[int, int], None]

PAGES_A_TASK = 12
VISION_CALLS = 8
MAX_LOST_PAGES = 3
"""A file that crashes or hangs the reader on more pages than this is refused."""


def read_pdf(
    path: Path, name: str, vision: PageReader | None, ocr: bool, progress: Progress | None
) -> Document:
    count, metadata = _page_count(path, name)
    tasks = [
        range(first, min(first + PAGES_A_TASK, count + 1)) for first in range(1, count + 1, PAGES_A_TASK)
    ]
    pages: dict[int, PageContents] = {}
    pictured: list[PageContents] = []
    lost: list[int] = []

    def finish(page: PageContents) -> None:
        pages[page.number] = page
        if progress:
            progress(len(pages), count)

    with _threads(worker_count()) as threads:
        for page in chain.from_iterable(threads.map(lambda task: _read_task(path, name, task, lost), tasks)):
            needs_image = page.scan or page.unread or (ocr and (page.outlined or page.layered))
            (pictured.append if needs_image else finish)(page)
    if len(pages) == count and all(page.failure for page in pages.values()):
        raise DocumentError(f"No page of {name} can be read. Page 1: {pages[1].failure}")
    with _threads(VISION_CALLS if vision else worker_count()) as threads:
        for page in threads.map(lambda page: recover(path, page, vision, ocr=ocr), pictured):
            finish(page)
    return assemble([pages[number] for number in sorted(pages)], metadata)


@contextmanager
def _threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """Each thread waits on a child or on a model. After an error, the work not yet begun is dropped."""
    threads = ThreadPoolExecutor(count)
    try:
        yield threads
    finally:
        threads.shutdown(cancel_futures=True)


def _page_count(path: Path, name: str) -> tuple[int, Metadata]:
    try:
        [(count, (title, author, created))] = in_child(count_pages, path, name)
    except WorkerLost as error:
        raise DocumentError(f"{name} cannot be opened: {error}. Download or export it again.") from error
    if count > limits.MAX_PAGES:
        raise DocumentError(
            f"{name} has {count:,} pages, and the limit is {limits.MAX_PAGES:,}. Split it into smaller files."
        )
    try:
        return count, Metadata(title, author, date.fromisoformat(created.removeprefix("D:")[:8]))
    except ValueError:
        return count, Metadata(title, author)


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
