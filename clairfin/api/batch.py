"""Answers a file of questions, a line at a time, so that an interrupted run can go on where it stopped."""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from clairfin.api.desk import Desk
from clairfin.api.documents import entries_for
from clairfin.errors import InputError, ModelCallError
from clairfin.library import Entry, files_under
from clairfin.state.method import Method
from clairfin.state.record import Json

# Reading uses every core, so more files at once would only hold more of them in memory.
FILES_READ_AT_ONCE = 2

Progress = Callable[[int, int], None]


class Row(BaseModel):
    id: int | str
    question: str
    doc: str | list[str] | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, [self.doc] if isinstance(self.doc, str) else self.doc or ()))


def read_rows(path: Path) -> list[Row]:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    rows: dict[int | str, Row] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            row = Row.model_validate_json(line)
        except ValidationError as error:
            shape = '{"id": "q1", "question": "...", "doc": "report.pdf"}'
            raise InputError(f"Line {number} of {path} is not a question. Write each as {shape}.") from error
        if rows.setdefault(row.id, row) is not row:
            raise InputError(f"Line {number} of {path} repeats the id {row.id!r}. Give each its own.")
    if not rows:
        raise InputError(f"{path} holds no questions. Write one JSON object on each line.")
    return list(rows.values())


class AnswerFile:
    """The output, which is also the record of what is done."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines = dict(self._earlier())

    def _earlier(self) -> Iterator[tuple[int | str, Json]]:
        *lines, last = self._path.read_bytes().split(b"\n") if self._path.exists() else [b""]
        for line in filter(bytes.strip, [*lines, last]):
            try:
                record = json.loads(line)
            except ValueError:
                if line is last and b'{"id": '.startswith(line[:7]):
                    return  # A run was killed as it wrote this line.
                record = None
            if not isinstance(record, dict) or "id" not in record or not {"answer", "error"} & set(record):
                raise InputError(f"{self._path} holds something other than answers. Choose another --out.")
            yield record["id"], record

    def has(self, row: Row, entries: list[Entry], how: Json) -> bool:
        """Whether the same question was answered in the same way, from files that have not changed."""
        wanted = {"question": " ".join(row.question.split()), "doc": row.doc, **how}
        record = self._lines.get(row.id, {})
        read = {source["sha256"] for source in record.get("sources", ())}
        same = all(key in record and record[key] == value for key, value in wanted.items())
        return same and read >= {entry.sha256 for entry in entries}

    @contextmanager
    def appending(self, order: Sequence[int | str]) -> Iterator[Callable[[Json], None]]:
        self._rewrite(order)
        with self._path.open("a", encoding="utf-8") as file:
            yield lambda record: self._append(file, record)
        self._rewrite(order)

    def _append(self, file: TextIO, record: Json) -> None:
        self._lines[record["id"]] = record
        print(json.dumps(record), file=file, flush=True)

    def _rewrite(self, order: Sequence[int | str]) -> None:
        """In the questions' order, then any answers to questions that are no longer in their file."""
        staged = self._path.with_name(f".{self._path.name}.new")
        with staged.open("w", encoding="utf-8") as file:
            for id in dict.fromkeys([*order, *self._lines]):
                if id in self._lines:
                    print(json.dumps(self._lines[id]), file=file)
        staged.replace(self._path)


class Batch:
    def __init__(self, desk: Desk, method: Method, folder: Path | None, concurrency: int) -> None:
        if folder is not None and not folder.is_dir():
            raise InputError(f"{folder} is not a folder. Give --docs the folder that holds the documents.")
        self._desk, self._method, self._folder, self._concurrency = desk, method, folder, concurrency
        self._entries: dict[tuple[str, ...], asyncio.Task[list[Entry]]] = {}
        self._reading = asyncio.Semaphore(FILES_READ_AT_ONCE)

    async def run(self, rows: list[Row], out: Path, progress: Progress) -> list[Json]:
        """Returns the rows that failed. A fault of the model's setup or of the library stops the run."""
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

    async def _fill(self, rows: list[Row], out: AnswerFile, progress: Progress) -> list[Json]:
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
        how = {"reasoner": self._desk.resources.reasoner.name, "settings": self._method.changed()}
        try:
            if row.names not in self._entries:
                self._entries[row.names] = asyncio.create_task(self._admit(row.names))
            entries = await self._entries[row.names]
            if out.has(row, entries, how):
                return None
            answer = await self._desk.answer(row.question, entries, self._method)
        except (InputError, ModelCallError) as error:
            return {"id": row.id, "error": str(error)}
        if answer.failure:
            return {"id": row.id, "error": answer.failure}
        return {"id": row.id, "doc": row.doc, **answer.to_json()}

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
