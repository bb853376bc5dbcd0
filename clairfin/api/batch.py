"""Answers a file of questions, a line at a time, so that an interrupted run can go on where it stopped."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from clairfin.api.basis import product_key
from clairfin.api.batch_files import AnswerFile, Row
from clairfin.api.documents import entries_for, reports_in
from clairfin.api.engine import Engine
from clairfin.errors import InputError, ModelCallError
from clairfin.exports.saving import Output
from clairfin.library import Entry
from clairfin.library.disk import key_of
from clairfin.library.freshness import fitting
from clairfin.notices import notify
from clairfin.state.answer import Answer
from clairfin.state.method import Method
from clairfin.state.record import Json

# Reading uses every core, so more files at once would only hold more of them in memory.
FILES_READ_AT_ONCE = 2

Answerer = Callable[[str, list[Entry], Method], Awaitable[Answer]]
Progress = Callable[[int, int], None]


class Batch:
    """`answerer` stands in for the engine's graph, as a baseline does."""

    def __init__(
        self,
        engine: Engine,
        method: Method,
        questions: Path,
        folder: Path | None,
        concurrency: int,
        answerer: Answerer | None = None,
    ) -> None:
        if folder is not None and not folder.is_dir():
            raise InputError(f"{folder} is not a folder. Give --docs the folder that holds the documents.")
        self._engine, self._method, self._folder, self._concurrency = engine, method, folder, concurrency
        self._questions, self._origin = questions, key_of(questions.resolve())
        self._answer = answerer or engine.answer
        self._entries: dict[tuple[str, ...], asyncio.Task[list[Entry]]] = {}
        self._reading = asyncio.Semaphore(FILES_READ_AT_ONCE)

    async def run(self, rows: Sequence[Row], output: Output, progress: Progress) -> list[Json]:
        """Returns the rows that failed. A fault of the model's setup or of the library stops the run."""
        output.check_existing()
        out = output.path
        try:
            out.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(out.with_name(f".{out.name}.lock"), timeout=0):
                answers = AnswerFile(out)
                answers.keep_for(rows, self._origin, output.force)
                return await self._fill(rows, answers, progress)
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
                try:
                    await self._settle(row, out, append)
                except (InputError, ModelCallError) as error:
                    failed.append(failure := {"id": row.id, "error": str(error)})
                    if row.id not in out.records:
                        append(failure)
                progress(done := done + 1, len(rows))

        with out.appending([row.id for row in rows]) as append:
            await asyncio.gather(*(work(append) for _ in range(self._concurrency)))
        if kept := sum("error" not in out.records[failure["id"]] for failure in failed):
            notify(f"Of the questions that failed, {kept} keep an earlier run's answer.")
        return failed

    async def _settle(self, row: Row, out: AnswerFile, append: Callable[[Json], None]) -> None:
        """Answers it, unless the file already has its answer."""
        if row.names not in self._entries:
            self._entries[row.names] = asyncio.create_task(self._admit(row.names))
        entries = await self._entries[row.names]
        basis = self._basis(
            entries or await asyncio.to_thread(fitting, self._engine.library, " ".join(row.question.split()))
        )
        if out.has(row, basis):
            out.records[row.id].pop("outdated", None)
            return
        if earlier := out.records.get(row.id):  # It stays, so marked, until an answer takes its place.
            earlier["outdated"] = True
        started = datetime.now(UTC)
        answer = await self._answer(row.question, entries, self._method)
        if answer.failure:
            raise ModelCallError(answer.failure)
        timing = {"started": started.isoformat(), "seconds": (datetime.now(UTC) - started).total_seconds()}
        record = {"id": row.id, "doc": row.doc, "model": self._engine.resources.model, **answer.to_json()}
        append({**record, **timing, "origin": self._origin, "basis": basis})

    def _basis(self, searched: list[Entry]) -> str:
        documents = ((entry.id, entry.profile.corrected and entry.profile) for entry in searched)
        return key_of(product_key(), self._engine.basis, self._method.model_dump_json(), *documents)

    async def _admit(self, names: tuple[str, ...]) -> list[Entry]:
        """A row that names no document is asked of the whole library, with the folder's files in it."""
        folder = self._folder or Path()
        named = [folder / name if (folder / name).exists() else name for name in names]
        async with self._reading:
            if not names and self._folder:
                await asyncio.to_thread(self._add_folder, self._folder)
            entries = await asyncio.to_thread(
                entries_for, named, self._engine.library, None, [self._questions]
            )
        if self._folder and (elsewhere := [name for name in named if isinstance(name, str)]):
            sources = ", ".join(entry.source for entry in entries)
            notify(f"{folder} has no {', '.join(elsewhere)}. The documents used are {sources}")
        return entries

    def _add_folder(self, folder: Path) -> None:
        for file in reports_in(folder, [self._questions]):
            self._engine.library.add(file)
