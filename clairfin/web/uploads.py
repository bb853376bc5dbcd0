"""Receives a file that is sent as a request's body. Its name is a label, and never part of a path."""

import asyncio
import errno
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, gettempdir
from typing import Annotated, TypeVar

from fastapi import Query, Request
from filelock import FileLock

from clairfin.documents.reading import SUFFIXES
from clairfin.errors import DocumentError, LibraryError

PREFIX = "clairfin-upload-"

Read = TypeVar("Read")
FileName = Annotated[str, Query(min_length=1, max_length=255)]


@dataclass(frozen=True)
class Upload:
    name: str
    path: Path
    folder: ExitStack
    """Closing it deletes the file."""

    async def read(self, reader: Callable[[Path, str], Read], threads: Executor | None = None) -> Read:
        """Reads it once, to the end even if the client leaves, and then deletes it."""

        def read_and_delete() -> Read:
            with self.folder:
                return reader(self.path, self.name)

        return await asyncio.shield(asyncio.get_running_loop().run_in_executor(threads, read_and_delete))


def checked_name(name: str) -> str:
    label = PurePosixPath(name.replace("\\", "/"))
    if label.suffix.lower() not in SUFFIXES:
        raise DocumentError(
            f"{label.name} is not in a format that is read. Save it as one of {', '.join(SUFFIXES)}."
        )
    return label.name


async def receive(request: Request, name: str) -> Upload:
    name = checked_name(name)
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise DocumentError(f"{name} was sent as a form. Send the file's bytes as the body.")
    upload = await asyncio.to_thread(_begun, name)
    try:
        async for chunk in request.stream():
            await asyncio.to_thread(_append, upload.path, chunk)
    except BaseException:
        await asyncio.to_thread(upload.folder.close)
        raise
    return upload


@contextmanager
def as_a_file(name: str, content: bytes | None) -> Iterator[Path]:
    """A job keeps its file with no suffix, so that it is never taken for a report. A reader needs one."""
    if content is None:
        raise DocumentError(f"The server does not have {name}. Send it again.")
    upload = _begun(name)
    with upload.folder:
        _append(upload.path, content)
        yield upload.path


def _begun(name: str) -> Upload:
    """Its folder is locked for as long as it is wanted. The lock ends with the process, if that is killed."""
    delete_abandoned()
    with ExitStack() as held:
        folder = Path(held.enter_context(TemporaryDirectory(prefix=PREFIX)))
        held.enter_context(FileLock(folder / "lock", thread_local=False))
        _append(path := folder / f"upload{PurePosixPath(name).suffix.lower()}", b"")
        return Upload(name, path, held.pop_all())


def delete_abandoned() -> None:
    """The uploads of any server that was killed."""
    for folder in Path(gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):  # It is in use, or another user's.
            if not folder.is_symlink() and any(folder.glob("upload.*")):
                FileLock(folder / "lock", timeout=0).acquire().lock.release()
                shutil.rmtree(folder)


def _append(path: Path, chunk: bytes) -> None:
    try:
        with path.open("ab") as file:
            file.write(chunk)
    except OSError as error:
        remedy = "Free some space" if error.errno == errno.ENOSPC else "Check its temporary folder"
        raise LibraryError(f"The server cannot hold the upload: {error.strerror}. {remedy}.") from error
