"""What the routes work with. Nothing is opened until a request needs it."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from clairfin.api.basis import settings_key
from clairfin.api.batch import FILES_READ_AT_ONCE
from clairfin.api.desk import Desk
from clairfin.api.grid_review import Reviewing
from clairfin.api.questions import open_desk
from clairfin.errors import InputError
from clairfin.library import Entry
from clairfin.library.cache import Cache
from clairfin.nodes.planner import named_entries
from clairfin.settings import Settings, load_settings
from clairfin.state.method import Method
from clairfin.web.conversations import Conversations
from clairfin.web.uploads import delete_abandoned

CELLS_KEPT = 10_000
"""Past this many, the grid that was least recently used can no longer be reviewed or downloaded."""


class Workspace:
    """Its properties and methods read the disk, so they are never first used on the event loop."""

    def __init__(self, model: str | None = None, library: Path | None = None, method: Method | None = None):
        self._model, self._library = model, library
        self.method = method or Method()
        self.grids = Cache[Reviewing](CELLS_KEPT, lambda each: each.size)
        # Its own threads, so that a queue of uploads never holds up a question.
        self.readers = ThreadPoolExecutor(FILES_READ_AT_ONCE, thread_name_prefix="clairfin-upload")

    @cached_property
    def settings(self) -> Settings:
        return load_settings(model=self._model, library=self._library)

    @cached_property
    def desk(self) -> Desk:
        delete_abandoned()
        return open_desk(self._model, self._library)

    def reopen(self) -> None:
        """The files of formulas and the risk model may have been edited since the last request."""
        if self.desk.basis != settings_key(self.settings):
            self.desk = open_desk(self._model, self._library)

    @cached_property
    def conversations(self) -> Conversations:
        return Conversations(self.settings.library / "conversations")

    def entries(self, names: list[str]) -> list[Entry]:
        """A caller names library entries, never paths."""
        if not self.desk.library.entries():
            raise InputError("There are no reports yet. Add one, then try again.")
        return named_entries(self.desk.library, names)


def _opened(request: Request) -> Workspace:
    """FastAPI runs this in a thread."""
    workspace: Workspace = request.app.state.workspace
    workspace.reopen()
    workspace.conversations  # noqa: B018
    return workspace


Opened = Annotated[Workspace, Depends(_opened)]
