"""Reads files of questions as people save them: text, CSV or XLSX, and JSON where each has fields."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from clairfin.documents.formats.decoding import text_of
from clairfin.documents.limits import check_size
from clairfin.errors import InputError
from clairfin.library.question_sheets import HEADERS, WORKBOOKS, Rows, header_of, sheets_of
from clairfin.library.sources import expanded

_LIST_MARK = re.compile(
    r"(?i)(?:[-*–]|\(?q?\d{1,3}[.):]|\d{1,3} [-–]|\(?(?:[a-z]|[ivx]+)[.)])\s+|[•◦▪]\s*|\d{1,3}[.)](?=[a-z])"
)
_BARE_NUMBER = re.compile(r"(?i)\d{1,3}(?:\.\d{1,2})*\.?\s+(?![-–]|(?:year|yr|month|week|day|quarter)s?\b)")
_NOT_A_QUESTION = re.compile(r"#|```|sep=.$|\W*$")
_WORD = re.compile(r"[^\W\d_]{3}")


def read_questions(path: Path, name: str | None = None) -> list[str]:
    name, suffix = name or str(path), path.suffix.lower()
    with _opening(name):
        check_size(expanded(path), name)
        return _questions(sheets_of(expanded(path), name, suffix), name)


def read_records(path: Path) -> list[Any]:
    """JSON's values, or a sheet's rows by their headers. In a plain list, each question is a record."""
    name, suffix = str(path), path.suffix.lower()
    with _opening(name):
        text = "" if suffix in (*WORKBOOKS, ".pdf", ".docx", ".xls") else text_of(path, name)
        if suffix in (".json", ".jsonl") or text.lstrip().startswith(("[", "{")):
            return _json_values(text, name)
        sheets = sheets_of(path, name, suffix or ".csv")
    for rows in sheets:
        if header := header_of(rows):
            at, column = header
            titles = [*rows[at][:column], "question", *rows[at][column + 1 :]]
            filled = (row for row in rows[at + 1 :] if any(row) and row != rows[at])
            return [
                {title: field for title, field in zip(titles, row, strict=False) if field} for row in filled
            ]
    return [{"question": question} for question in _questions(sheets, name)]


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}. Name a file of questions.") from error


def _json_values(text: str, name: str) -> list[Any]:
    """One array or object, however it is laid out, or else one value on each line."""
    with suppress(ValueError):
        whole = json.loads(text)
        return whole if isinstance(whole, list) else [whole]
    values = []
    parts = [text] if text.lstrip().startswith("[") else re.split(r"\r\n?|\n", text)
    for before, part in enumerate(parts):
        try:
            values += [json.loads(part)] if part.strip() else []
        except json.JSONDecodeError as error:
            place = f"line {before + error.lineno}, column {error.colno}"
            raise InputError(f"{name} is not valid JSON at {place}: {error.msg}. Correct it.") from error
    return values


def _questions(sheets: list[Rows], name: str) -> list[str]:
    headed = [found for rows in sheets if (found := _under_header(rows))]
    filled = [rows for rows in sheets if any(map(any, rows))]
    lines = headed[0] if headed else _without_title(_only_column(filled[0], name)) if filled else []
    questions = unlisted([line for line in lines if not _NOT_A_QUESTION.match(line)])
    if not questions:
        raise InputError(f"{name} holds no questions. Write one on each line or row.")
    return questions


def _under_header(rows: Rows) -> list[str]:
    if (header := header_of(rows)) is None:
        return []
    at, column = header
    fields = [row[column] for row in rows[at + 1 :] if len(row) > column]
    return [field for field in fields if not any(pattern.fullmatch(field) for pattern in HEADERS)]


def _only_column(rows: Rows, name: str) -> list[str]:
    """With no header, the one column that has question marks, or else the one that has words."""
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(max(map(len, rows)))]
    worded = [column for column in columns if any(map(_WORD.search, column))]
    asking = [column for column in worded if any("?" in field for field in column)]
    if len(asking or worded) > 1:
        raise InputError(f"Several columns of {name} could hold the questions. Head the right one Question.")
    return next(iter(asking or worded), columns[-1])


def _without_title(lines: list[str]) -> list[str]:
    """Opening lines that ask nothing, set apart by an empty one from a list in which every line asks."""
    first = next((at for at, line in enumerate(lines) if "?" in line), 0)
    set_apart = first and (not lines[first - 1] or lines[first - 1].endswith(":"))
    return lines[first:] if set_apart and all("?" in line for line in lines[first:] if line) else lines


def unlisted(lines: list[str]) -> list[str]:
    """Without their bullets and numbers. A bare number is a list's only if every line has one."""
    numbered = len(lines) > 1 and all(map(_BARE_NUMBER.match, lines))
    marks = map((_BARE_NUMBER if numbered else _LIST_MARK).match, lines)
    return [line[mark.end() :] if mark else line for line, mark in zip(lines, marks, strict=True)]
