"""Model replies, kept in the library's folder. The only importer of langchain-community."""

import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from langchain_core.caches import BaseCache
from langchain_core.outputs import Generation

FILE_NAME = "replies.sqlite"

_log = logging.getLogger(__name__)


class ReplyCache:
    """It blocks, so async code calls it in a thread. Requests are stored only as hashes."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._lock = threading.Lock()
        self._store: BaseCache | None = None
        self._warned = False

    def get(self, request: str, model: str) -> str | None:
        found = None
        with self._guarded():
            found = self._opened().lookup(request, model)
        return found[0].text if found else None

    def put(self, request: str, model: str, reply: str) -> None:
        with self._guarded():
            self._opened().update(request, model, [Generation(text=reply)])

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
                self._store, self._warned = None, True

    def _opened(self) -> BaseCache:
        if self._store is None:
            # The package announces its retirement on import, and its own use of `loads` on each lookup.
            warnings.filterwarnings("ignore", message=r".*langchain-community.*")
            warnings.filterwarnings("ignore", module=r"langchain_community\.cache")
            from langchain_community.cache import SQLiteCache

            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._store = SQLiteCache(str(self._path))
        return self._store
