"""A batch's files: the questions that go in, and the answers that come out."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, TypeVar

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from clairfin.api.question_files import read_records
from clairfin.errors import InputError
from clairfin.exports.kinds import is_an_outcome, parsed
from clairfin.exports.saving import open_to_append, replace_content
from clairfin.library import Entry
from clairfin.state.record import Json


class Row(BaseModel):
    id: int | str
    question: str
    doc: str | list[str] | None = Field(
        None, validation_alias=AliasChoices("doc", "document", "documents", "file")
    )

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, [self.doc] if isinstance(self.doc, str) else self.doc or ()))


Kind = TypeVar("Kind", bound=Row)


def read_rows(path: Path) -> list[Row]:
    records = enumerate(read_records(path), start=1)
    rows = [row_from(Row, fields_of(record), number, path) for number, record in records]
    check_ids(rows, path)
    return rows


def fields_of(record: Any) -> Json:
    """With "Query Type" as `query_type`. What is no object has none."""
    named = record.items() if isinstance(record, dict) else ()
    return {re.sub(r"\W+", "_", key.strip().lower()): value for key, value in named}


def row_from(kind: type[Kind], fields: Json, number: int, path: Path) -> Kind:
    """A record with no id takes its number."""
    try:
        return kind.model_validate({"id": number} | fields)
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("question",):
            shape = '{"id": "q1", "question": "...", "doc": "report.pdf"}'
            raise InputError(
                f"Record {number} of {path} has no question. Give each the fields of {shape}."
            ) from error
        fault = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        raise InputError(f"Record {number} of {path} is not valid at {fault}. Correct it.") from error


def check_ids(rows: Sequence[Row], path: Path) -> None:
    if not rows:
        raise InputError(f"{path} holds no questions. Write one on each line or row.")
    ((commonest, times),) = Counter(row.id for row in rows).most_common(1)
    if times > 1:
        raise InputError(f"{path} repeats the id {commonest!r}. Give each question its own.")


class AnswerFile:
    """The output, which is also the record of what is done."""

    def __init__(self, path: Path) -> None:
        self._path = path
        lines = path.read_bytes().split(b"\n") if path.exists() else []
        # Any other line is one that a killed run left, or one that the user forced us to write over.
        self.records: dict[int | str, Json] = {
            record["id"]: record for record in map(parsed, lines) if is_an_outcome(record)
        }

    def has(self, row: Row, entries: list[Entry], how: Json) -> bool:
        """Whether the same question was answered in the same way, from files that have not changed."""
        wanted = {"question": " ".join(row.question.split()), "doc": row.doc, **how}
        record = self.records.get(row.id, {})
        read = {source["sha256"] for source in record.get("sources", ())}
        same = all(record.get(key) == value for key, value in wanted.items())
        return same and read == {entry.sha256 for entry in entries}

    @contextmanager
    def appending(self, order: Sequence[int | str]) -> Iterator[Callable[[Json], None]]:
        self._rewrite(order)
        with open_to_append(self._path) as file:
            yield lambda record: self._append(file, record)
        self._rewrite(order)

    def _append(self, file: TextIO, record: Json) -> None:
        self.records[record["id"]] = record
        print(json.dumps(record), file=file, flush=True)

    def _rewrite(self, order: Sequence[int | str]) -> None:
        """In the questions' order, then any answers to questions that are no longer in their file."""
        ids = [id for id in dict.fromkeys([*order, *self.records]) if id in self.records]
        replace_content(self._path, "".join(json.dumps(self.records[id]) + "\n" for id in ids).encode())
