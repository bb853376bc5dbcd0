"""The kinds of file that clairfin writes, and how an earlier one is told from a user's own file.

Each is known by its content, so that it can be moved or copied. When a format changes, the files of
earlier releases must still be recognised.
"""

import csv
import io
import json
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any
from zipfile import BadZipFile, ZipFile

OVERLAY_MARK = ("Software", "clairfin overlay")
SEAL = b"clairfin brief, as written: "
"""It ends a brief, with the SHA-256 of all that comes before. An edited brief is somebody's work."""
REVIEW_MARK = "by the reviewer"
"""A grid with these words holds somebody's work, which no run can make again."""


@dataclass(frozen=True)
class Kind:
    name: str
    recognises: Callable[[bytes], bool]
    suffixes: tuple[str, ...] = ()
    """The endings that its name may have. With none, any will do."""


def parsed(text: bytes) -> Any:
    """None for what is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _has(record: Any, *fields: str) -> bool:
    return isinstance(record, dict) and record.keys() >= set(fields)


def is_an_outcome(record: Any) -> bool:
    """A labelled question has an `id` and an `answer` too, and must never be written over."""
    return _has(record, "id", "abstained", "claims") or (_has(record, "id", "error") and len(record) == 2)


def _is_answers(content: bytes) -> bool:
    *lines, last = content.split(b"\n")
    killed_as_it_wrote = parsed(last) is None and b'{"id": '.startswith(last[:7])
    whole = lines if killed_as_it_wrote else [*lines, last]
    return all(is_an_outcome(parsed(line)) for line in whole if line.strip())


def _is_audit_file(content: bytes) -> bool:
    body = content.partition(b"<body>")[2].lstrip()
    return body.startswith('<p class="quiet">Audit file · clairfin '.encode())


def _own_rows(content: bytes) -> list[list[str]]:
    """The rows of a CSV file, if writing them as clairfin does gives the very same bytes."""
    try:
        rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    except (UnicodeDecodeError, csv.Error):
        return []
    again = io.StringIO()
    csv.writer(again).writerows(rows)
    return rows if BOM_UTF8 + again.getvalue().encode() == content else []


def _is_grid_csv(content: bytes) -> bool:
    header = "\0".join(next(iter(_own_rows(content)), []))
    document = r"([^\0]*)\0\1: unit\0\1: period end\0\1: source\0\1: note\0(?:\1: risk\0\1: review\0)?"
    return (
        bool(re.fullmatch(rf"Question\0(?:{document})+Flags", header)) and REVIEW_MARK.encode() not in content
    )


def _is_unedited(content: bytes, sheets: bytes, heading: bytes) -> bool:
    """A spreadsheet program puts its own version in a workbook that it saves, with somebody's edits."""
    try:
        with ZipFile(io.BytesIO(content)) as book:
            about, texts = book.read("docProps/app.xml"), book.read("xl/sharedStrings.xml")
    # The last is for a part that is encrypted, or packed in an unknown way.
    except (BadZipFile, KeyError, ValueError, EOFError, zlib.error, RuntimeError):
        return False
    return (
        bool(re.fullmatch(sheets, b"/".join(re.findall(rb"<vt:lpstr>(.*?)</vt:lpstr>", about))))
        and b"<AppVersion>12.0000<" in about
        and all(title in texts for title in (heading, b">As printed<", b">SHA-256<"))
        and REVIEW_MARK.encode() not in texts
    )


def _is_grid_xlsx(content: bytes) -> bool:
    return _is_unedited(content, b"Worksheets/Grid/Sources", b">Question<")


def _is_spread(content: bytes) -> bool:
    return _is_unedited(content, b"Worksheets/(.*/)?Checks/Sources(/[^/]*!Print_Titles)*", b">Box<")


def _is_overlay(content: bytes) -> bool:
    return content.startswith(b"\x89PNG") and b"tEXt" + "\0".join(OVERLAY_MARK).encode() in content


def _is_figures(content: bytes) -> bool:
    report = parsed(content)
    variants = list(report.values()) if isinstance(report, dict) else []
    return bool(variants) and all(_has(each, "outcomes", "process", "misses") for each in variants)


def _is_plot(content: bytes) -> bool:
    return content.startswith(b"<svg ") and b">Error among the answers given, as the ceiling" in content


def _is_examples(content: bytes) -> bool:
    return all(_has(parsed(line), "run", "reasoner", "claims", "wrong") for line in content.splitlines())


def _is_excerpt(content: bytes) -> bool:
    shape = rb'<!doctype html><meta charset="utf-8">\s(?:\s*<p>[^<]*</p>)*\s*<table>.*</table>\s+'
    return bool(re.fullmatch(shape, content, re.DOTALL))


def _is_brief(content: bytes) -> bool:
    before, _, digest = content.rpartition(SEAL)
    return digest.startswith(sha256(before).hexdigest().encode())


ANSWERS = Kind("answers", _is_answers)
AUDIT_FILE = Kind("an audit file", _is_audit_file, (".html", ".htm"))
BRIEF = Kind("an unedited brief", _is_brief, (".docx", ".html", ".htm"))
GRID = Kind(
    "an unreviewed grid", lambda content: _is_grid_xlsx(content) or _is_grid_csv(content), (".xlsx", ".csv")
)
SPREAD = Kind("an unedited spread", _is_spread, (".xlsx",))
OVERLAY = Kind("an overlay", _is_overlay, (".png",))
# A table has no room for a mark. It is known by its name too, such as report-p6-t2.csv.
TABLE = Kind("a table", lambda content: content == BOM_UTF8 or bool(_own_rows(content)))
FIGURES = Kind("a run's figures", _is_figures)
PLOT = Kind("a plot", _is_plot)
EXAMPLES = Kind("risk examples", _is_examples)
EXCERPT = Kind("an excerpt", _is_excerpt)
RISK_MODEL = Kind("a risk model", lambda content: _has(parsed(content), "reasoner", "intercept", "weights"))
