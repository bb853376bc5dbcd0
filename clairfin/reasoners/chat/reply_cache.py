"""Model replies, kept in the library's folder. The only importer of langchain-community."""

import logging
import threading
import warnings
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path

from langchain_core.caches import BaseCache
from langchain_core.outputs import Generation

from clairfin.library.catalog import Catalog
from clairfin.library.quoted_replies import FILE_NAME, hashes_in, label, shown

_log = logging.getLogger(__name__)


class ReplyCache:
    """It blocks, so async code calls it in a thread. Requests are stored only as hashes."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._catalog = Catalog(folder)
        self._lock = threading.Lock()
        self._warned = False

    def quotable(self) -> Set[str]:
        """The files that a reply to a request made now may quote."""
        with self._guarded():
            return shown() or hashes_in(self._catalog.listing())
        return set()

    def get(self, request: str, model: str) -> str | None:
        found = None
        with self._guarded():
            if self._path.exists():
                with self._opened() as store:
                    found = store.lookup(request, label(model))
        return found[0].text if found else None

    def put(self, request: str, model: str, reply: str, quotable: Set[str]) -> None:
        """A reply that comes after its document was removed is not kept."""
        with self._guarded(), self._catalog.locked():
            if quotable <= hashes_in(self._catalog.listing()):
                with self._opened() as store:
                    store.update(request, label(model), [Generation(text=reply)])

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """A read-only library or a damaged cache costs calls, and no answers."""
        from sqlalchemy.exc import SQLAlchemyError

        with self._lock:
            try:
                yield
            except (SQLAlchemyError, OSError):
                if not self._warned:
                    _log.warning("Replies cannot be cached. Delete %s, or make it writable.", self._path)
                self._warned = True

    @contextmanager
    def _opened(self) -> Iterator[BaseCache]:
        """For one use, so that a server holds on to no file that a removal has deleted."""
        # The package announces its retirement on import, and its own use of `loads` on each lookup.
        warnings.filterwarnings("ignore", message=r".*langchain-community.*")
        warnings.filterwarnings("ignore", module=r"langchain_community\.cache")
        from langchain_community.cache import SQLiteCache

        store = SQLiteCache(str(self._path))
        try:
            yield store
        finally:
            store.engine.dispose()
