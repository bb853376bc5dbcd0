"""Keeps on the disk what the published models made of each text, since later stages ask again."""

import pickle
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path

from clairfin.library.comprehension import Comprehension, Pointing
from clairfin.library.disk import key_of


class Remembering(Comprehension):
    def __init__(self, file: Path) -> None:
        super().__init__(None)
        self._store = sqlite3.connect(file, timeout=60, isolation_level=None, check_same_thread=False)
        self._store.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
            "CREATE TABLE IF NOT EXISTS known (key TEXT PRIMARY KEY, value BLOB)"
        )

    def relevance(self, question: str, text: str) -> float:
        return self._known(key_of("relevance", question, text), partial(super().relevance, question, text))

    def pointing(self, question: str, text: str) -> Pointing:
        return self._known(key_of("pointing", question, text), partial(super().pointing, question, text))

    def _known(self, key: str, work_out: Callable):
        if rows := self._store.execute("SELECT value FROM known WHERE key = ?", [key]).fetchall():
            return pickle.loads(rows[0][0])
        value = work_out()
        self._store.execute("INSERT OR IGNORE INTO known VALUES (?, ?)", [key, pickle.dumps(value)])
        return value
