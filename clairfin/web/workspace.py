"""What the routes work with. Nothing is opened until a request needs it."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from clairfin.api.ask import open_engine
from clairfin.api.basis import settings_key
from clairfin.api.batch import FILES_READ_AT_ONCE
from clairfin.api.engine import Engine
from clairfin.errors import InputError
from clairfin.exports.grid_contents import GridCell
from clairfin.library import Entry
from clairfin.library.cache import Cache
from clairfin.library.freshness import named_entries
from clairfin.settings import Settings, load_settings
from clairfin.state.method import Method
from clairfin.web.conversations import Conversations
from clairfin.web.jobs import Job, Jobs, Run
from clairfin.web.uploads import delete_abandoned

CELLS_KEPT = 10_000
"""So many of the grids' cells stay in memory, to save reading their files again."""


class Workspace:
    """Its properties and methods read the disk, so they are never first used on the event loop."""

    def __init__(self, model: str | None = None, library: Path | None = None, method: Method | None = None):
        self._model, self._library = model, library
        self.method = method or Method()
        self.cells = Cache[GridCell](CELLS_KEPT)
        self._opening = threading.Lock()
        # Its own threads, so that a queue of uploads never holds up a question.
        self.readers = ThreadPoolExecutor(FILES_READ_AT_ONCE, thread_name_prefix="clairfin-upload")

    @cached_property
    def settings(self) -> Settings:
        return load_settings(model=self._model, library=self._library)

    @cached_property
    def engine(self) -> Engine:
        delete_abandoned()
        return open_engine(self._model, self._library)

    def reopen(self) -> None:
        """The files of formulas and the risk model may have been edited since the last request."""
        if self.engine.basis != settings_key(self.settings):
            self.engine = open_engine(self._model, self._library)

    @cached_property
    def conversations(self) -> Conversations:
        return Conversations(self.settings.library / "conversations")

    @cached_property
    def jobs(self) -> Jobs:
        return Jobs(self.settings.library / "jobs")

    def open(self) -> None:
        """Requests that come together must share one list of what is running."""
        with self._opening:
            self.reopen()
            self.conversations, self.jobs  # noqa: B018

    def close(self) -> None:
        if "jobs" in vars(self):
            self.jobs.interrupt()

    def start(self, job: Job, work: "Work", given: bytes | None = None) -> Job:
        return self.jobs.start(job, lambda run: work(run, self), given)

    def carry_on(self, job: Job, work: "Work", given: bytes | None = None) -> Job:
        """One that was deleted meanwhile stays deleted."""
        return self.jobs.start(job, lambda run: work(run, self), given, is_new=False)

    def reports_of(self, job: Job) -> list[Entry]:
        """The very versions that it began with, so that no result mixes two."""
        held = self.engine.library.listing().entries
        if gone := [each.name for each in job.reports if each.id not in held]:
            raise InputError(f"{gone[0]} was replaced or removed before this was finished. Run it again.")
        return [held[each.id] for each in job.reports]

    def entries(self, names: list[str]) -> list[Entry]:
        """A caller names library entries, never paths."""
        if not self.engine.library.entries():
            raise InputError("There are no reports yet. Add one, then try again.")
        return named_entries(self.engine.library, names)


def _opened(request: Request) -> Workspace:
    """FastAPI runs this in a thread."""
    workspace: Workspace = request.app.state.workspace
    workspace.open()
    return workspace


Work = Callable[[Run, Workspace], None]
Opened = Annotated[Workspace, Depends(_opened)]
