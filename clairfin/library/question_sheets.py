"""The rows of a text, CSV or XLSX file of questions, and the header over them."""

import csv
import io
import re
import warnings
from itertools import islice
from pathlib import Path

from clairfin.documents.limits import MEGABYTE
from clairfin.errors import InputError

Rows = list[list[str]]

LARGEST_FILE = 5 * MEGABYTE
MOST_ROWS = 10_000
MOST_COLUMNS = 50
SEPARATORS = "\t;|,"
WORKBOOKS = (".xlsx", ".xlsm")
HEADERS = [
    re.compile(rf"(?i)\W*(?:{words})\W*")
    for words in (r"questions?(?:[ _]text)?|quer(?:y|ies)|prompts?", r"metrics?|kpis?|(?:line[ _])?items?")
]


def sheets_of(path: Path, name: str, suffix: str, first: int | None = None) -> list[Rows]:
    """With `first`, only that many lines of each."""
    from clairfin.documents.formats.decoding import text_of  # Slow to load, and most commands never need it.

    if suffix not in (*WORKBOOKS, ".csv", ".tsv", ".txt", ".md", ""):
        raise InputError(f"{name} is not a list of questions. Give a text, CSV or XLSX file first.")
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{name} is over {LARGEST_FILE // MEGABYTE} MB. Save the questions on their own.")
    if suffix in WORKBOOKS:
        sheets = _worksheets(path, name, first or MOST_ROWS + 1)
    else:
        text = "".join(text_of(path, name).splitlines(keepends=True)[:first])
        tabular = suffix in (".csv", ".tsv")
        # A spreadsheet saved as text has tabs between its columns.
        sheets = [
            _delimited(text, name) if tabular else [line.strip().split("\t") for line in text.splitlines()]
        ]
    if any(any(map(any, rows[MOST_ROWS:])) for rows in sheets):
        raise InputError(f"{name} has more than {MOST_ROWS:,} rows. Save the questions on their own.")
    return [[[" ".join(field.split()) for field in row] for row in rows] for rows in sheets]


def _worksheets(path: Path, name: str, first: int) -> list[Rows]:
    from openpyxl.reader.excel import ExcelReader

    from clairfin.documents.formats.office.archive import opened

    with opened(path, name, "an Excel workbook") as archive, warnings.catch_warnings(action="ignore"):
        reader = ExcelReader(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        reader.archive = archive  # Its own would unpack a part of any size.
        reader.read()
        return [
            [
                ["" if value is None else str(value) for value in row]
                for row in islice(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True), first)
            ]
            for sheet in reader.wb.worksheets
            if sheet.sheet_state == "visible"
        ]


def _delimited(text: str, name: str) -> Rows:
    """A file of one column often has bare commas in its questions, and those must not cut them."""
    try:
        readings = {
            separator: list(
                csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
            )
            for separator in SEPARATORS
        }
    except csv.Error as error:
        raise InputError(f"{name} is not a valid CSV file. Look for a quote that is left open.") from error
    for separator, rows in readings.items():
        if (header := header_of(rows)) and len(rows[header[0]]) > 1:
            return _uncut(rows, header[0], name)
        widths = {len(row) for row in rows if any(row)}
        if widths and min(widths) > 1 and (separator != "," or not _commas_are_prose(text)):
            return rows
    return [[",".join(row).strip(",")] for row in csv.reader(io.StringIO(text, newline=""))]


def _commas_are_prose(text: str) -> bool:
    return not re.search(r",(?! |\d{3}\b|,*\r?$)|^\d+,", text, re.MULTILINE)


def _uncut(rows: Rows, header: int, name: str) -> Rows:
    for number, row in enumerate(rows[header:], start=header + 1):
        if any(row[len(rows[header]) :]):
            raise InputError(
                f"{name} has more fields in row {number} than in its header. Put its question in quotes."
            )
    return rows


def header_of(rows: Rows) -> tuple[int, int] | None:
    """The row and column of the header. A title may be the same word, so the last of them counts."""
    for pattern in HEADERS:
        found = [
            (r, c) for r, row in enumerate(rows) for c, field in enumerate(row) if pattern.fullmatch(field)
        ]
        if found:
            return max(found, key=lambda at: (sum(map(bool, rows[at[0]])), -at[0]))
    return None
