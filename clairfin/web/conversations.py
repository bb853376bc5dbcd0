"""Earlier answers, kept beside the library: a folder for each conversation and a file for each answer."""

import secrets
import shutil
import time
from pathlib import Path
from typing import Annotated

from pydantic import Field, StringConstraints, ValidationError

from clairfin.errors import InputError
from clairfin.library.disk import disk_errors
from clairfin.state.answer import Answer
from clairfin.state.record import Json, Record

CONVERSATIONS_LISTED = 100

Key = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{24}$")]


def new_key() -> str:
    """Keys sort by the time that they were made."""
    return f"{time.time_ns():016x}{secrets.token_hex(4)}"


class Exchange(Record):
    conversation: str
    id: str
    typed: str
    """The question as it was typed, before a follow-up was written out."""
    documents: list[str]
    answer: Answer
    """As audited. The user's choices are applied each time that it is shown."""
    chosen: dict[str, list[str]] = Field(default_factory=dict)
    """The evidence ids that the user chose for each claim, in the order of choosing."""


class Conversations:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def save(self, exchange: Exchange) -> None:
        path = self._folder / exchange.conversation / f"{exchange.id}.json"
        staged = path.with_name(f".{new_key()}")
        with disk_errors(self._folder.parent):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                staged.write_text(exchange.model_dump_json(), "utf-8")
                staged.replace(path)
            finally:
                staged.unlink(missing_ok=True)

    def listed(self) -> list[Json]:
        """The latest conversations, newest first, each under its first question."""
        folders = sorted(self._folder.glob("[0-9a-f]*"), reverse=True)[:CONVERSATIONS_LISTED]
        openings = (_loaded(path) for folder in folders for path in sorted(folder.glob("*.json"))[:1])
        return [{"id": first.conversation, "title": first.typed} for first in openings if first]

    def exchanges(self, conversation: str) -> list[Exchange]:
        found = list(filter(None, map(_loaded, sorted((self._folder / conversation).glob("*.json")))))
        if not found:
            raise InputError("That conversation is no longer kept. Start a new one.")
        return found

    def exchange(self, conversation: str, id: str) -> Exchange:
        found = _loaded(self._folder / conversation / f"{id}.json")
        if found is None:
            raise InputError("That answer is no longer kept. Ask the question again.")
        return found

    def forget(self, conversation: str) -> None:
        with disk_errors(self._folder.parent):
            if (self._folder / conversation).is_dir():
                shutil.rmtree(self._folder / conversation)


def _loaded(path: Path) -> Exchange | None:
    """None for one that was deleted meanwhile, or whose trial has a shape that this release cannot show."""
    try:
        return Exchange.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
