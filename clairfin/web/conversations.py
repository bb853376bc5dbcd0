"""Earlier answers, kept beside the library: a folder for each conversation and a file for each answer."""

from contextlib import suppress
from pathlib import Path

from pydantic import Field

from clairfin.errors import InputError
from clairfin.state.answer import Answer
from clairfin.state.record import Record
from clairfin.web.folders import Folders, UnreadableError

SUFFIX = ".json"
UNREADABLE = "An unreadable answer"


class Opening(Record):
    typed: str
    """The question as it was typed, before a follow-up was written out."""


class Exchange(Opening):
    conversation: str
    id: str
    documents: list[str]
    answer: Answer
    """As audited. The user's choices are applied each time that it is shown."""
    chosen: dict[str, list[str]] = Field(default_factory=dict)
    """The evidence ids that the user chose for each claim, in the order of choosing."""


class Conversations:
    def __init__(self, root: Path) -> None:
        self.folders = Folders(root)
        self._typed: dict[str, str] = {}

    def save(self, exchange: Exchange) -> None:
        self.folders.save(exchange.conversation, exchange.id + SUFFIX, exchange)

    def unsaved(self, exchange: Exchange) -> str | None:
        return self.folders.unsaved(exchange.conversation, exchange.id + SUFFIX)

    def ids(self, conversation: str) -> list[str]:
        """Its answers', oldest first."""
        return [
            name.removesuffix(SUFFIX) for name in self.folders.names(conversation) if name.endswith(SUFFIX)
        ]

    def typed(self, conversation: str, id: str) -> str:
        """A question can often be read when its answer cannot."""
        with suppress(UnreadableError):
            if id not in self._typed and (opening := self.folders.load(conversation, id + SUFFIX, Opening)):
                self._typed[id] = opening.typed
        return self._typed.get(id, UNREADABLE)

    def find(self, conversation: str, id: str) -> Exchange | None:
        return self.folders.load(conversation, id + SUFFIX, Exchange)

    def exchange(self, conversation: str, id: str) -> Exchange:
        if found := self.find(conversation, id):
            return found
        raise InputError("That answer is no longer kept. Ask the question again.")
