"""CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from itertools import islice, pairwise
from pathlib import Path

from clairfin.documents.formats.decoding import text_of
from clairfin.documents.formats.flow import Flow
from clairfin.documents.formats.regions import sheet_items
from clairfin.documents.formats.serial_dates import with_serial_dates
from clairfin.documents.formats.sheet_dates import with_plain_dates
from clairfin.documents.limits import MAX_SHEET_CELLS, too_many_cells
from clairfin.documents.model import Place
from clairfin.documents.tables.decimal_mark import decimal_mark, reads_either_way
from clairfin.documents.tables.phrases import is_period
from clairfin.documents.tables.raw_grid import EMS_PER_SPACE, GridCell
from clairfin.errors import DocumentError
from clairfin.finance.figures import parse_figure

_SEPARATORS = "\t;|,"
"""Where two fit equally, the earlier wins: a comma is the likeliest to be part of a figure."""
_SAMPLE_ROWS = 200
_EXCEL_HINT = re.compile(r"sep=(.)\r?\n")
_EXPONENT = re.compile(r"-?\d(?:[.,]\d+)?[eE][-+]\d\d?")
_TEXT_GUARD = re.compile(r"^'(?=[-+]\d|[1-9][\d,.]{2,}$)")
"""Not the apostrophe of '24 or '000."""
_FLAG = re.compile(r"(?<=\d) ([bdepsu])$")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９．，－％", "0123456789.,-%")


def read(path: Path, name: str) -> Flow:
    text = text_of(path, name)
    try:
        hint = _EXCEL_HINT.match(text)
        separator = hint[1] if hint else max(_SEPARATORS, key=lambda one: _evenness(text, one))
        cells = _cells(text, separator, name, skip=bool(hint))
    except csv.Error as error:
        raise DocumentError(f"{name} is not a valid CSV file. Look for a quote that is left open.") from error
    flow = Flow()
    cells = with_plain_dates(with_serial_dates(_with_flags_bracketed(cells), flow.problems), name)
    mark = decimal_mark(cell.text for cell in cells)
    _refuse_doubt(cells, separator, mark != "unknown", name)
    flow.items += sheet_items(cells, decimal_comma=mark == "comma")
    return flow


def _evenness(text: str, separator: str) -> int:
    """How many rows the separator cuts into the same number of fields. A title line defeats csv.Sniffer."""
    rows = islice(csv.reader(io.StringIO(text, newline=""), delimiter=separator), _SAMPLE_ROWS)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _cells(text: str, separator: str, name: str, *, skip: bool) -> list[GridCell]:
    cells: list[GridCell] = []
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    lines = io.StringIO(text, newline="").readlines()
    header_width = 0
    for row, fields in islice(enumerate(rows), skip, None):
        if not any(parse_figure(field) and not is_period(field) for field in fields[1:]):
            header_width = max(header_width, len(fields))
        elif separator == "," and len(fields) > header_width > 1 and _is_cut(fields, header_width):
            raise DocumentError(
                f"{name} has more fields in row {row + 1} than in its header, so a comma in a figure "
                "may have cut it in two. Put such figures in quotes, or save the file as XLSX."
            )
        line = lines[rows.line_num - 1].lstrip('"')
        for column, field in enumerate(fields):
            if field.strip():
                indent = 0 if column else (len(line) - len(line.lstrip(" "))) * EMS_PER_SPACE
                place = Place(locator=f"row {row + 1}, column {column + 1}")
                cells.append(GridCell(_as_shown(field.strip()), row, column, place, indent=indent))
        if len(cells) > MAX_SHEET_CELLS:
            raise too_many_cells(name)
    return cells


def _is_cut(fields: list[str], width: int) -> bool:
    return any(fields[width:]) and any(a[-1:].isdigit() and b[:1].isdigit() for a, b in pairwise(fields))


def _as_shown(field: str) -> str:
    """Exports write large numbers as 1.2E+07, and ="007" or '-75 to keep a field as text."""
    field = _TEXT_GUARD.sub("", _TERMINAL_COLOUR.sub("", field).translate(_WIDE_DIGITS))
    if _EXPONENT.fullmatch(field):
        return f"{Decimal(field.replace(',', '.')):f}".replace(".", "," if "," in field else ".")
    return field[2:-1] if len(field) > 3 and field.startswith('="') and field.endswith('"') else field


def _with_flags_bracketed(cells: list[GridCell]) -> list[GridCell]:
    """Beside other such letters, or ":" for a gap, the b of "41.2 b" flags a break and is no billion."""
    flags = {flag[1] for cell in cells if cell.text[-2:-1] == " " and (flag := _FLAG.search(cell.text))}
    if "b" not in flags or (len(flags) < 2 and all(cell.text != ":" for cell in cells)):
        return cells
    return [replace(cell, text=_FLAG.sub(r" (\1)", cell.text)) for cell in cells]


def _refuse_doubt(cells: list[GridCell], separator: str, settled: bool, name: str) -> None:
    """Files with semicolons mostly come from places where 1.204 is a thousand and more, but not always."""
    doubtful = next((cell for cell in cells if reads_either_way(cell.text)), None)
    if separator == ";" and doubtful and not settled:
        raise DocumentError(
            f"{name} has {doubtful.text} at {doubtful.place.locator}, and nothing shows whether that mark "
            "groups thousands or starts decimals. Save it as XLSX, or as CSV with commas between fields."
        )
