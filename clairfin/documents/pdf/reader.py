"""A PDF becomes a Document: its pages are read in parallel, then put together."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clairfin.documents import limits
from clairfin.documents.model import Document
from clairfin.documents.pdf.assembly import assemble
from clairfin.documents.pdf.contents import PageContents
from clairfin.documents.pdf.pages import count_pages, read_pages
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
    return assemble(pages)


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
