"""Ties cached model replies to the documents that they may quote, so that they go when a document does."""

import sqlite3
from collections.abc import Iterable, Iterator, Set
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path

from clairfin.library.catalog import Listing

FILE_NAME = "replies.sqlite"
BUSY_SECONDS = 5

_shown: ContextVar[frozenset[str]] = ContextVar("shown", default=frozenset())


@contextmanager
def showing(hashes: Iterable[str]) -> Iterator[None]:
    """Says which files the calls made within may show. A reply tied to none goes with any document."""
    token = _shown.set(frozenset(hashes))
    try:
        yield
    finally:
        _shown.reset(token)


def shown() -> frozenset[str]:
    return _shown.get()


def hashes_in(listing: Listing) -> frozenset[str]:
    return frozenset(record.sha256 for record in listing.records.values())


def label(model: str) -> str:
    """What a reply is filed under: its model, then the files shown."""
    return " ".join([model, *sorted(shown())])


def forget_replies(root: Path, held: Set[str]) -> None:
    """Keep only the replies whose files are all held. The caller holds the library's lock."""

    def is_kept(label: str) -> bool:
        files = label.split()[1:]
        return bool(files) and all(file in held for file in files)

    path = root / FILE_NAME
    if not path.exists():
        return
    try:
        with closing(sqlite3.connect(path, BUSY_SECONDS, isolation_level=None)) as database:
            database.create_function("is_kept", 1, is_kept)
            database.execute("DELETE FROM full_llm_cache WHERE NOT is_kept(llm)")
            database.execute("VACUUM")  # A deleted row's text stays in the file until it is written afresh.
    except sqlite3.Error:
        # Damaged, busy or on a full disk. To lose every reply costs only calls.
        for suffix in ("-journal", ""):
            path.with_name(FILE_NAME + suffix).unlink(missing_ok=True)
