"""Answers a file of questions, a line at a time, so that an interrupted run can go on where it stopped."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from clairfin.api.batch_files import AnswerFile, Row
from clairfin.api.desk import Desk
from clairfin.api.documents import entries_for
from clairfin.errors import InputError, ModelCallError
from clairfin.exports.saving import Output
from clairfin.library import Entry, files_under
from clairfin.library.disk import key_of
from clairfin.state.answer import Answer
from clairfin.state.method import Method
from clairfin.state.record import Json

# Reading uses every core, so more files at once would only hold more of them in memory.
FILES_READ_AT_ONCE = 2

Answerer = Callable[[str, list[Entry], Method], Awaitable[Answer]]
Progress = Callable[[int, int], None]


class Batch:
    """`answerer` stands in for the desk's graph, as a baseline does."""

    def __init__(
        self,
        desk: Desk,
        method: Method,
        folder: Path | None,
        concurrency: int,
        answerer: Answerer | None = None,
    ) -> None:
        if folder is not None and not folder.is_dir():
            raise InputError(f"{folder} is not a folder. Give --docs the folder that holds the documents.")
        self._desk, self._method, self._folder, self._concurrency = desk, method, folder, concurrency
        self._answer = answerer or desk.answer
        self._entries: dict[tuple[str, ...], asyncio.Task[list[Entry]]] = {}
        self._reading = asyncio.Semaphore(FILES_READ_AT_ONCE)

    async def run(self, rows: Sequence[Row], output: Output, progress: Progress) -> list[Json]:
        """Returns the rows that failed. A fault of the model's setup or of the library stops the run."""
        output.check_existing()
        out = output.path
        try:
            out.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(out.with_name(f".{out.name}.lock"), timeout=0):
                return await self._fill(rows, AnswerFile(out), progress)
        except Timeout as error:
            raise InputError(
                f"Another run is writing {out}. Wait for it, or choose another --out."
            ) from error
        except OSError as error:
            raise InputError(f"{out} cannot be written: {error.strerror}. Choose another --out.") from error

    async def _fill(self, rows: Sequence[Row], out: AnswerFile, progress: Progress) -> list[Json]:
        # Grouped by document, so that each is loaded once however few fit in memory.
        queue, done, failed = iter(sorted(rows, key=lambda row: row.names)), 0, []

        async def work(append: Callable[[Json], None]) -> None:
            nonlocal done
            for row in queue:
                if record := await self._record(row, out):
                    append(record)
                    failed.extend([record] if "error" in record else [])
                progress(done := done + 1, len(rows))

        with out.appending([row.id for row in rows]) as append:
            await asyncio.gather(*(work(append) for _ in range(self._concurrency)))
        return failed

    async def _record(self, row: Row, out: AnswerFile) -> Json | None:
        """None if the file already has its answer."""
        resources = self._desk.resources
        how = {
            "reasoner": resources.reasoner.name,
            "model": resources.model,
            "settings": self._method.changed(),
        }
        try:
            if row.names not in self._entries:
                self._entries[row.names] = asyncio.create_task(self._admit(row.names))
            entries = await self._entries[row.names]
            searched = await self._searched(row, entries)
            corrected = {each.id: key_of(each.profile) for each in searched if each.profile.corrected}
            if out.has(row, searched, {**how, "corrected_profiles": corrected or None}):
                return None
            started = datetime.now(UTC)
            answer = await self._answer(row.question, entries, self._method)
        except (InputError, ModelCallError) as error:
            return {"id": row.id, "error": str(error)}
        if answer.failure:
            return {"id": row.id, "error": answer.failure}
        timing = {"started": started.isoformat(), "seconds": (datetime.now(UTC) - started).total_seconds()}
        record = {"id": row.id, "doc": row.doc, "model": resources.model, **answer.to_json(), **timing}
        return {**record, "corrected_profiles": corrected} if corrected else record

    async def _searched(self, row: Row, entries: list[Entry]) -> list[Entry]:
        """A question that names no document may fit others, now that the library has changed."""
        return entries or await asyncio.to_thread(self._desk.library.route, " ".join(row.question.split()))

    async def _admit(self, names: tuple[str, ...]) -> list[Entry]:
        """A row that names no document is asked of the whole library, with the folder's files in it."""
        folder = self._folder or Path()
        named = [folder / name if (folder / name).exists() else name for name in names]
        async with self._reading:
            if not names and self._folder:
                await asyncio.to_thread(self._add_folder, self._folder)
            return await asyncio.to_thread(entries_for, named, self._desk.library)

    def _add_folder(self, folder: Path) -> None:
        for file in files_under(folder):
            self._desk.library.add(file)
