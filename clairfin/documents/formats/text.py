"""Plain text. Lines whose figures line up in columns, or are parted by tabs or bars, are a table."""

import re
from itertools import groupby
from pathlib import Path

from unstructured.partition.text import partition_text

from clairfin.documents.formats.decoding import text_of
from clairfin.documents.formats.flow import Flow
from clairfin.documents.formats.prose import flow_items, partitioned, placeholder, without_invisibles
from clairfin.documents.model import Place
from clairfin.documents.tables.raw_grid import EMS_PER_SPACE, Grid, GridCell
from clairfin.finance.figures import parse_figure

_FIELD = re.compile(r"\S+(?: \S+)*")
_RULE = re.compile(r"[-=_+|: \t]*")
_DRAWN = str.maketrans("│┃║─━═┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬\xa0", "|||" + "-" * 21 + " ")
_EDGAR_TAG = re.compile(r"</?(?:TABLE|CAPTION|PAGE|FN)>")
_EDGAR_COLUMNS = re.compile(r"<S>(?:[ \t]*<C>)+")
"""Old filings have this line under a table's header."""
_MAX_LINES_WITHOUT_FIELDS = 3
_MAX_SECTION_LENGTH = 70


def read(path: Path, name: str) -> Flow:
    grids: list[Grid] = []
    text = paragraphs_of(without_invisibles(text_of(path, name)), grids)
    elements = partitioned(partition_text, text=text, paragraph_grouper=False)
    return Flow(list(flow_items(elements, grids, styled=False)))


def paragraphs_of(text: str, grids: list[Grid]) -> str:
    """The text with one paragraph to a line. Each table joins `grids`, and leaves its placeholder."""
    lines = (
        _EDGAR_TAG.sub(lambda tag: " " * len(tag[0]), _EDGAR_COLUMNS.sub("-", text))
        .translate(_DRAWN)
        .splitlines()
    )
    for first, last in _tabular_runs(lines):
        lines[first : last + 1] = _lined_up(lines[first : last + 1])
        grids.append(_grid(lines, first, last))
        lines[first : last + 1] = [f"\n\n{placeholder(len(grids) - 1)}\n\n", *[""] * (last - first)]
    return _paragraphs(lines)


def _lined_up(lines: list[str]) -> list[str]:
    """A tab parts two fields, unless it takes tab stops to bring the figures under each other."""
    if not any("\t" in line for line in lines):
        return lines
    spaced = [re.sub(r"(?<=\S) (?=\S)", "\xa0", line).expandtabs() for line in lines]
    by_stops = {field.start() for line in spaced for field in list(re.finditer(r"[^ ]+", line))[1:]}
    by_tabs = {start for line in lines for _, start, _ in _fields(line)[1:]}
    mixed = any("\t" not in line and len(_fields(line)) > 1 for line in lines)
    return [line.expandtabs() for line in lines] if mixed or len(by_stops) < len(by_tabs) else lines


def _paragraphs(lines: list[str]) -> str:
    """One paragraph to a line. A line that ends a sentence or is short ends its paragraph."""
    wrapped = re.sub(r"(?m)(?<=[^\n]{50})(?<![.:!?])[ \t]*\n[ \t]*(?=[^\s•*-]|-\d)", " ", "\n".join(lines))
    return re.sub(r"(?<=\S)[ \t]*\n[ \t]*(?=[a-z])", " ", wrapped)


def _fields(line: str) -> list[tuple[str, int, int]]:
    """Each field with its start and its span: in fields if the line has separators, else in letters."""
    if _RULE.fullmatch(line):
        return []
    if "\t" in line or "|" in line:
        parts = re.split(r"[\t|]", line.removeprefix("|"))
        return [(part.strip(), column, 1) for column, part in enumerate(parts) if part.strip()]
    spaced = re.sub(r"\.{3,}|(?<=[\d)]) (?=\$)", lambda leader: "\t" * len(leader[0]), line)
    return [(match[0], match.start(), len(match[0])) for match in _FIELD.finditer(spaced)]


def _tabular_runs(lines: list[str]) -> list[tuple[int, int]]:
    """The first and last line of each table."""
    fields = [_fields(line) for line in lines]
    runs: list[list[int]] = []
    for index, found in enumerate(fields):
        if len(found) < 2 or (found[0][0].endswith(".") and not parse_figure(found[-1][0])):
            continue
        between = lines[runs[-1][-1] + 1 : index] if runs else []
        worded = [line.strip() for line in between if not _RULE.fullmatch(line)]
        gap = max((len(list(run)) for blank, run in groupby(between, str.strip) if not blank), default=0)
        sections = all(len(line) <= _MAX_SECTION_LENGTH and line[-1] != "." for line in worded)
        restarts = gap and worded and not any(parse_figure(t) and not t.isdecimal() for t, _, _ in found[1:])
        if runs and sections and gap < 2 and len(worded) <= _MAX_LINES_WITHOUT_FIELDS and not restarts:
            runs[-1].append(index)
        else:
            runs.append([index])
    tables = [run for run in runs if sum(bool(parse_figure(fields[index][-1][0])) for index in run) > 1]
    return [(_with_upper_headers(fields, run), run[-1]) for run in tables]


def _with_upper_headers(fields: list[list[tuple[str, int, int]]], run: list[int]) -> int:
    """A lone line that stands over the figures, right above the table, is part of its header."""
    figures_start = fields[run[-1]][1][1]
    first = run[0]
    while first and len(fields[first - 1]) == 1 and 2 * fields[first - 1][0][1] > figures_start:
        first -= 1
    return first


def _grid(lines: list[str], first: int, last: int) -> Grid:
    rows = {index: _fields(lines[index]) for index in range(first, last + 1)}
    margin = min(row[0][1] for row in rows.values() if row)
    figures_start = min((start for row in rows.values() for _, start, _ in row[1:]), default=0)
    cells = []
    for index, row in rows.items():
        for text, start, span in row:
            place = Place(locator=f"line {index + 1}")
            if (start == row[0][1] and start + span <= figures_start) or start == margin:
                cells.append(GridCell(text, index, margin, place, indent=(start - margin) * EMS_PER_SPACE))
            else:
                cells.append(GridCell(text, index, start, place, column_span=span))
    return Grid(tuple(cells), Place(locator=f"lines {first + 1} to {last + 1}"))
