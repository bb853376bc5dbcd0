"""Child processes for native code, so that its crash or hang costs one page and never the caller.

They are plain subprocesses: multiprocessing would import the caller's script again, or fork its threads.
"""

import atexit
import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from clairfin.documents import limits

Result = TypeVar("Result")

MAX_WORKERS = 8
IDLE_SECONDS = 60.0
OBJECTS_BETWEEN_COLLECTIONS = 50_000
# The package's own __init__ is left unrun: it loads the settings, which no child needs.
# NumPy would start a thread for each core in every child.
_START = (
    "import os, sys, importlib.util as u; sys.path[:] = sys.argv[1:]; "
    "os.putenv('OPENBLAS_NUM_THREADS', '1'); "
    "sys.modules['clairfin'] = u.module_from_spec(u.find_spec('clairfin')); "
    f"from {__name__} import serve; serve()"
)


class WorkerLost(Exception):
    """The child crashed, or was stopped for taking too long. The message says which."""


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_WORKERS)


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", _START, *map(str, sys.path)]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.replies.close()
        with suppress(BrokenPipeError):
            self.requests.close()


class _Pool:
    """Keeps children for a while after their work, because starting one costs as much as ten pages."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        # One more than a file takes, so that drawing a page need not wait for a long ingestion.
        self.places = threading.BoundedSemaphore(worker_count() + 1)
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._timer: threading.Timer | None = None

    def take(self) -> _Worker:
        with self._lock:
            while self._idle:
                worker = self._idle.pop()
                if worker.process.poll() is None:
                    return worker
                worker.stop()
        return _Worker()

    def keep(self, worker: _Worker) -> None:
        with self._lock:
            self._idle.append(worker)
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(IDLE_SECONDS, self.stop_idle)
            self._timer.daemon = True
            self._timer.start()

    def stop_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().stop()


_pool = _Pool()
atexit.register(_pool.stop_idle)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.reset)


def stop_idle_workers() -> None:
    _pool.stop_idle()


def in_child(steps: Callable[..., Iterator[Result]], *arguments: Any, seconds: float = 0) -> Iterator[Result]:
    """Runs a module-level generator in a child. Each step may take `seconds`, or a page's limit."""
    seconds = seconds or limits.MAX_PAGE_SECONDS
    with _pool.places:
        worker, kind, value = _pool.take(), "", None
        started = time.monotonic()
        try:
            pickle.dump((steps, arguments, seconds), worker.requests)
            worker.requests.flush()
            while True:
                kind, value = pickle.load(worker.replies)
                if kind != "step":
                    break
                started = time.monotonic()
                yield value
        except (EOFError, BrokenPipeError, pickle.UnpicklingError) as error:
            slow = time.monotonic() - started >= seconds
            cause = f"it took more than {seconds:g} seconds, the limit" if slow else "it crashed the reader"
            raise WorkerLost(cause) from error
        finally:
            if kind in ("done", "error"):
                _pool.keep(worker)
            else:
                worker.stop()
    if isinstance(value, Exception):
        raise value


def serve() -> None:
    """The child's loop. It ends when the parent closes the pipe."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if sys.platform == "linux":
        import resource

        allowed = resource.getrlimit(resource.RLIMIT_DATA)
        if allowed[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (limits.MAX_READER_BYTES, allowed[1]))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not land among the replies.

    def reply(kind: str, value: object) -> None:
        faulthandler.cancel_dump_traceback_later()
        replies.write(pickle.dumps((kind, value), pickle.HIGHEST_PROTOCOL))
        replies.flush()

    while True:
        steps, arguments, seconds = pickle.load(sys.stdin.buffer)
        try:
            # This watchdog needs no interpreter, so it also ends a hang inside native code.
            faulthandler.dump_traceback_later(seconds, exit=True)
            for result in steps(*arguments):
                reply("step", result)
                faulthandler.dump_traceback_later(seconds, exit=True)
        except MemoryError:
            return
        except Exception as error:  # noqa: BLE001 - raised again in the parent
            error.add_note(traceback.format_exc())
            reply("error", error)
        else:
            reply("done", None)
