"""Tells the files that clairfin writes, and those of questions for it, from reports.

An output that was edited or saved again is still no report, so these tests are looser than those that
allow a file to be written over.
"""

import re
from pathlib import Path

from clairfin.documents.limits import check_size
from clairfin.errors import InputError
from clairfin.library.question_sheets import HEADERS, WORKBOOKS, Rows, header_of, sheets_of

BYTES_LOOKED_AT = 32_000
LINES_LOOKED_AT = 60
LONGEST_QUESTION = 1000
COMMENTER = "clairfin"
"""The author of the comments on a draft that was checked."""
LEAST_SHARE_ASKING = 0.6
"""Over a half, which questions with their answers reach."""

_MARKS = {
    "an audit file": r"<body>\s*<p class=.quiet.>Audit file \S+ clairfin ",
    "a brief": r'<meta name="generator" content="clairfin brief">|\A.*\nBrief by clairfin\b',
    "a brief's template": r"\A\W*A template for clairfin brief\.",
    "a grid": r"\A\W*Question\W.*: unit\W.*: period end\W.*: source\W.*: note\W",
    "a file of answers": (
        r'"short_answer": .*\s*"answer": |^  (?:(?:Strongly)?Supported, risk \d|InsufficientEvidence\. )'
        r"|^  (?:\w+ risk of error \(.*%\)|Risk index \S+ \(not a .*|Not established\. Nearest:)$"
    ),
    "a draft's verdicts": r"\A(?:SUPPORTED|CONTRADICTED|NOT FOUND): .*\n(?:  \S.*\n)* {4}\S",
    "a spread": r'\A.*: statements spread by clairfin$|\A\{\s*"issuer": .*\s*"filings": ',
    "an evaluation report": r"\AOutcomes  .*  unscored\b",
}
_DOCX_MARKS = {
    "a checked draft": ("word/comments", f'author="{COMMENTER}"'),
    "a brief": ("docProps/core", ">clairfin brief<"),
}
_TABLE_NAME = re.compile(r"(.+?)(-p\d+)?-t\d+\.csv")
_ASKING = re.compile(
    r"(?i).*\?\W*$|\W*(?:q?\d+\W+)?(?:what|which|why|how|by how|did|was|were|calculate|compute)\b.*[^.:]$"
)
_SENTENCE_END = re.compile(r"(?<=\w{3}[.?]) |(?<=%[.?]) ")
_BOOKKEEPING = re.compile(
    r"(?i)#|(?:\w+[ _]|q)?id|ref|doc(?:ument)?s?(?:[ _]name)?|files?|"
    r"(?:(?:expected|gold|correct)[ _]?)?answers?|expected|gold|tolerance|priority|(?:\w+[ _])?pages?"
)
_FIGURE = re.compile(r"\W*(?:[A-Z]{3} ?)?\d[\d.,' ]*\W*(?:[a-z]{1,8}\W*)?")
_YEAR = re.compile(r"(?:19|20)\d\d")


def own_kind(file: Path, source: Path | None = None) -> str:
    """Such as "an audit file", and empty for a report. `source` is the file that this one is a copy of."""
    source = source or file
    suffix = source.suffix.lower()
    if suffix in (".pdf", ".pptx") or not file.is_file():
        return ""
    try:
        check_size(file, source.name)
        if suffix == ".docx":
            return _kind_of_docx(file, source.name)
        if marked := suffix not in WORKBOOKS and _marked(file, source):
            return marked
        return _kind_of_sheets(sheets_of(file, source.name, suffix, LINES_LOOKED_AT))
    except (InputError, OSError):
        # It is no file of questions. If it is no report either, its reader says so.
        return ""


def is_named_as_a_table(file: Path) -> bool:
    """`read --csv` numbers tables from 0, so "sales-t1.csv" with no "sales-t0.csv" is somebody's quarter."""
    named = _TABLE_NAME.fullmatch(file.name)
    return bool(named and (named[2] or file.with_name(f"{named[1]}-t0.csv").exists()))


def _kind_of_docx(file: Path, name: str) -> str:
    from clairfin.documents.formats.office.archive import opened

    with opened(file, name, "a Word document") as archive:
        for kind, (start, mark) in _DOCX_MARKS.items():
            if any(
                mark.encode() in archive.read(part) for part in archive.namelist() if part.startswith(start)
            ):
                return kind
    return ""


def _marked(file: Path, source: Path) -> str:
    with file.open("rb") as opened:
        start = opened.read(BYTES_LOOKED_AT).decode(errors="replace").replace("\r\n", "\n")
    if start.startswith("\ufeff") and is_named_as_a_table(source):
        return "a table that was read from a report"
    return next((kind for kind, mark in _MARKS.items() if re.search(mark, start, re.MULTILINE)), "")


def _kind_of_sheets(sheets: list[Rows]) -> str:
    if any(row[:1] == ["Question"] and "Period end and notes" in row for rows in sheets for row in rows):
        return "a grid"
    if any({"Place in the draft", "The report gives"} <= {*row} for rows in sheets for row in rows):
        return "a draft's verdicts"
    if any({"As printed", "Box", "SHA-256"} <= {*row} for rows in sheets for row in rows):
        return "a spread"
    asks = any(map(_lists_questions, sheets))
    return "a file of questions" if asks and not any(map(_has_figures, sheets)) else ""


def _lists_questions(rows: Rows) -> bool:
    if header := header_of(rows):
        at, column = header
        others = [title for index, title in enumerate(rows[at]) if title and index != column]
        # "Item" or "Metric" heads many a report's table, and any word may stand alone in a report's text.
        if others and (HEADERS[0].fullmatch(rows[at][column]) or all(map(_BOOKKEEPING.fullmatch, others))):
            return True
        rows = rows[at + 1 :] if at <= 1 else rows
    lines = [row for row in rows if any(row) and not row[0].startswith("#")]
    titled = bool(lines) and not any(_has_number(field) or _asks(field) for field in lines[0])
    return sum(any(map(_asks, row)) for row in lines) > LEAST_SHARE_ASKING * (len(lines) - titled)


def _asks(text: str) -> bool:
    """A question may be followed by an instruction. With a sentence that has a figure, it is a paragraph."""
    sentences = _SENTENCE_END.split(text) if len(text) <= LONGEST_QUESTION else []
    others = [sentence for sentence in sentences if not _ASKING.match(sentence)]
    return len(others) < len(sentences) and not any(map(_has_number, others))


def _has_number(text: str) -> bool:
    return bool(re.search(r"\b\d", _YEAR.sub("", text)))


def _has_figures(rows: Rows) -> bool:
    """As a survey has beside its questions. Ids, years and expected answers do not count."""
    header = header_of(rows)
    titles, body = (rows[header[0]], rows[header[0] + 1 :]) if header else ([], rows)
    for index in range(max(map(len, body), default=0)):
        title = "".join(titles[index : index + 1])
        fields = [field for row in body for field in row[index : index + 1] if _FIGURE.fullmatch(field)]
        numbers_the_rows = index == 0 and all(field.rstrip(".)").isdecimal() for field in fields)
        if not (numbers_the_rows or _BOOKKEEPING.fullmatch(title) or all(map(_YEAR.fullmatch, fields))):
            return True
    return False
