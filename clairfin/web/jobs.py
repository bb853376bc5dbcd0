"""Work that runs on the server whatever becomes of the page, and is kept with what it has made so far."""

import logging
import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, RootModel

from clairfin.background import in_background
from clairfin.errors import ClairfinError, InputError
from clairfin.exports.views import for_the_page
from clairfin.library import Entry
from clairfin.library.disk import disk_errors
from clairfin.state.answer import Source
from clairfin.state.record import Json, Record
from clairfin.web.folders import Folders, UnreadableError, new_key
from clairfin.web.responses import UNEXPECTED

Kind = Literal["ask", "upload", "verify", "grid", "statements", "changes", "brief", "unreadable"]
State = Literal["unsent", "running", "done", "stopped", "failed", "interrupted"]

AT_ONCE: dict[Kind, int] = {"ask": 8, "upload": 1}
"""Each kind has its own queue. Uploads go singly, so that each sees what the last one replaced."""
OTHERS_AT_ONCE = 2
MOST_UNFINISHED = 500
"""Each holds a thread and an open file while it waits."""
PASSING: tuple[Kind, ...] = ("ask", "upload")
"""Once done, these live on as an answer in a conversation, or as a report."""
JOB, RESULT, GIVEN, LOCK = "job.json", "result.json", "given", "lock"
LOCK_SECONDS = 0.5
GONE = "That work is no longer kept. Start it again."
LOG = logging.getLogger(__name__)

T = TypeVar("T")
Result = RootModel[Json]


class Job(Record):
    id: str = Field(default_factory=new_key)
    kind: Kind
    title: str
    inputs: Json = Field(default_factory=dict)
    reports: list[Source] = Field(default_factory=list)
    """With none, it looks in whichever fit."""
    state: State = "running"
    progress: Json = Field(default_factory=dict)
    error: str | None = None


def sources_of(entries: Iterable[Entry]) -> list[Source]:
    return [Source(id=each.id, name=each.name, sha256=each.sha256) for each in entries]


class Ended(Exception):
    """Unwinds the work of a job that was stopped."""


class Run:
    """A job at work. Once it has ended, whatever it reports or keeps raises Ended."""

    def __init__(self, job: Job, folders: Folders) -> None:
        self.job, self._folders = job, folders
        self.held = ExitStack()
        """What is let go when it ends."""
        self._guard, self._ended = threading.RLock(), False

    def report(self, **progress: object) -> None:
        self._check()
        self.job = self.job.but(progress=progress)

    def keep(self, name: str, part: BaseModel | bytes) -> None:
        content = part if isinstance(part, bytes) else part.model_dump_json().encode()
        with self.unended():
            self._folders.write(self.job.id, name, content)

    @contextmanager
    def unended(self) -> Iterator[None]:
        """Nothing is written for a job that was stopped, or deleted."""
        with self._guard:
            self._check()
            yield

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        """A job that was stopped costs no more model calls."""
        future: Future[T] = in_background(work)
        with self._guard:
            self.held.callback(future.cancel)
            if self._ended:
                future.cancel()
        return future.result()

    def end(self, state: State, error: str | None) -> None:
        with self._guard, self.held:
            self._ended = True
            self._folders.save(self.job.id, JOB, self.job.but(state=state, error=error))

    def _check(self) -> None:
        if self._ended:
            raise Ended


class Jobs:
    """A running job's folder is locked. The lock ends with its server, which is how another knows."""

    def __init__(self, root: Path) -> None:
        self.folders = Folders(root)
        self._runs: dict[str, Run] = {}
        self._done: dict[str, Job] = {}
        self._queues = {
            kind: threading.Semaphore(AT_ONCE.get(kind, OTHERS_AT_ONCE)) for kind in get_args(Kind)
        }
        self._guard = threading.RLock()

    def start(
        self, job: Job, work: Callable[[Run], None], given: bytes | None = None, *, is_new: bool = True
    ) -> Job:
        """`given` is its file. In carrying on with an earlier job, `work` skips the parts that are kept."""
        run = Run(job.but(state="running", error=None, progress={}), self.folders)
        with self._guard:
            if not is_new and self._read(job.id) is None:
                raise InputError(GONE)
            if len(self._runs) >= MOST_UNFINISHED:
                raise InputError("The server has too much work waiting. Try again when some has finished.")
            if job.id in self._runs or not self._lock(job.id, run.held, LOCK_SECONDS):
                raise InputError("It is running already. Reload the page to follow it.")
            self.folders.save(job.id, JOB, run.job)
            self._runs[job.id] = run
        started = run.job
        if given is not None:  # After the job, so that no file is ever kept that the lists do not show.
            with suppress(Ended):
                run.keep(GIVEN, given)
        threading.Thread(target=self._work, args=(run, work), name="clairfin-job", daemon=True).start()
        return started

    def find(self, id: str) -> Job | None:
        with self._guard, ExitStack() as held:
            if run := self._runs.get(id):
                return run.job
            job = self._read(id)
            if job and job.state == "running" and self._lock(id, held, 0):
                job = self._read(id)  # Another server may have finished it meanwhile.
                return job.but(state="interrupted") if job and job.state == "running" else job
            return job

    def get(self, id: str) -> Job:
        if job := self.find(id):
            return job
        raise InputError(GONE)

    def listed(self) -> list[Job]:
        """Oldest first."""
        return [job for id in sorted(self.folders.all()) if (job := self._done.get(id) or self.find(id))]

    def result(self, job: Job) -> Json | None:
        found = self.folders.load(job.id, RESULT, Result)
        return found.root if found else None

    def stop(self, id: str) -> None:
        if run := self._runs.get(id):
            self._end(run, "stopped")
        elif (job := self.find(id)) and job.state == "running":
            raise InputError("Another server on this library is running it. Stop it there.")

    def forget(self, id: str) -> None:
        with self._guard:
            self.stop(id)
            self._done.pop(id, None)
            self.folders.delete(id)

    def interrupt(self) -> None:
        for run in list(self._runs.values()):
            self._end(run, "interrupted")

    @contextmanager
    def alone(self, kind: Kind) -> Iterator[None]:
        """Waits until no other server on the library is at work of this kind."""
        with ExitStack() as held:
            with disk_errors(self.folders.root.parent):
                held.enter_context(FileLock(self.folders.root / f"{kind}.{LOCK}"))
            yield

    def _work(self, run: Run, work: Callable[[Run], None]) -> None:
        try:
            with self._queues[run.job.kind]:
                run.report(doing="Working")
                work(run)
        except ClairfinError as error:
            self._end(run, "failed", for_the_page(str(error)))
        except Exception:
            # Nobody waits on this thread, so a fault of ours would leave the job running for ever.
            # One that was stopped comes here too, and has ended already.
            if self._end(run, "failed", UNEXPECTED):
                LOG.exception("%s failed.", run.job.title)
        else:
            self._end(run, "done")

    def _end(self, run: Run, state: State, error: str | None = None) -> bool:
        """False if it had ended already."""
        with self._guard:
            if self._runs.get(run.job.id) is not run:
                return False
            del self._runs[run.job.id]
            run.end(state, error)
            if state == "done" and run.job.kind in PASSING:
                self.folders.delete(run.job.id)
            return True

    def _read(self, id: str) -> Job | None:
        try:
            job = self.folders.load(id, JOB, Job)
        except UnreadableError as error:
            return Job(id=id, kind="unreadable", title="Unreadable work", state="failed", error=str(error))
        if job and job.state == "done":
            self._done[id] = job
        return job

    def _lock(self, id: str, held: ExitStack, seconds: float) -> bool:
        """False if another server has it."""
        with suppress(OSError):  # On a read-only library no server has.
            try:
                held.enter_context(FileLock(self.folders.root / id / LOCK, seconds, thread_local=False))
            except Timeout:
                return False
        return True
