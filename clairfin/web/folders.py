"""Files kept beside the library, in a folder for each key. Each is whole or absent."""

import os
import re
import secrets
import shutil
import time
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, StringConstraints, ValidationError

from clairfin.errors import LibraryError
from clairfin.library.disk import disk_errors

MOST_UNSAVED = 500
"""Past this many folders in memory, the oldest is dropped."""
_KEY = re.compile(r"^[0-9a-f]{24}$")

Key = Annotated[str, StringConstraints(pattern=_KEY.pattern)]
Model = TypeVar("Model", bound=BaseModel)


class UnreadableError(LibraryError):
    """A kept file is there, but is damaged or closed to us."""


def new_key() -> str:
    """Keys sort by the time that they were made."""
    return f"{time.time_ns():016x}{secrets.token_hex(4)}"


def seconds_of(key: str) -> int:
    """When it was made, since 1970."""
    return int(key[:16], 16) // 10**9


class Folders:
    """What a read-only or full library cannot take is held in memory, for as long as the server runs."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._held: dict[str, dict[str, bytes]] = {}
        self._why = ""

    def write(self, key: str, name: str, content: bytes) -> None:
        try:
            _replace(self.root / key / name, content)
        except OSError as error:
            self._why = f"Not saved, since the library cannot be written: {error.strerror}."
            self._held.setdefault(key, {})[name] = content
            for oldest in list(self._held)[:-MOST_UNSAVED]:
                self._held.pop(oldest, None)
        else:
            self._held.get(key, {}).pop(name, None)

    def save(self, key: str, name: str, record: BaseModel) -> None:
        self.write(key, name, record.model_dump_json().encode())

    def unsaved(self, key: str, name: str | None = None) -> str | None:
        """Why this file, or any of this folder, is not on the disk."""
        held = self._held.get(key, {})
        is_held = name in held if name else bool(held)
        return f"{self._why} It lasts until the server stops." if is_held else None

    def read(self, key: str, name: str) -> bytes | None:
        if (held := self._held.get(key, {}).get(name)) is not None:
            return held
        try:
            return (self.root / key / name).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise self._unreadable(key, name, f"cannot be opened: {error.strerror}") from error

    def load(self, key: str, name: str, model: type[Model]) -> Model | None:
        content = self.read(key, name)
        try:
            return None if content is None else model.model_validate_json(content)
        except ValidationError as error:
            raise self._unreadable(key, name, "is damaged, or is from a later release") from error

    def all(self) -> set[str]:
        return set(filter(_KEY.match, (path.name for path in self.root.glob("*")))) | set(self._held)

    def names(self, key: str) -> list[str]:
        on_disk = {path.name for path in (self.root / key).glob("[!.]*")}
        return sorted(on_disk | set(self._held.get(key, ())))

    def delete(self, key: str) -> None:
        self._held.pop(key, None)
        with disk_errors(self.root.parent):
            if (self.root / key).is_dir():
                shutil.rmtree(self.root / key)

    def _unreadable(self, key: str, name: str, cause: str) -> UnreadableError:
        return UnreadableError(
            f"The library's file {self.root.name}/{key}/{name} {cause}. It was left as it is."
        )


def _replace(path: Path, content: bytes) -> None:
    staged = path.with_name(f".{new_key()}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with staged.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
