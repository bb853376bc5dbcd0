"""Gives a grid its meaning: each cell's labels, unit, period and status, and how far to trust the table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from clairfin.documents.model import Cell, RowLabel, Table
from clairfin.documents.tables.agreement import Position, agreeing_pair
from clairfin.documents.tables.body_lines import Line, lines_of
from clairfin.documents.tables.brackets import bracket_meaning, mark_asides, mark_braces
from clairfin.documents.tables.cell_periods import PeriodReader, status_of
from clairfin.documents.tables.cell_units import UnitReader
from clairfin.documents.tables.decimal_mark import decimal_mark
from clairfin.documents.tables.headers import Header, read_header
from clairfin.documents.tables.layout import lay_out, panels_of, values_of
from clairfin.documents.tables.ledger_signs import sign_by_side
from clairfin.documents.tables.note_marks import SOURCE_LINE, notes_by_mark, starts_note
from clairfin.documents.tables.phrases import TOTAL, is_period, is_unit, names_year
from clairfin.documents.tables.raw_grid import Grid
from clairfin.documents.tables.row_paths import assign_paths
from clairfin.documents.tables.sheet import Row, regular_rows, width_of
from clairfin.documents.tables.stated_units import NO_UNIT, caption_unit
from clairfin.documents.tables.statement_titles import statement_of
from clairfin.documents.tables.totals import find_totals
from clairfin.documents.tables.unit_lines import mark_said_units, said_in_notes
from clairfin.finance.hedges import hedged_figure
from clairfin.finance.periods import FiscalCalendar

_UNKNOWN_CALENDAR = FiscalCalendar()
_CONFIRMED = 1.0
_UNCHECKED = 0.95
_TOTALS_FAIL = 0.9
_HEADERLESS_PENALTY = 0.1
_NO_AGREEMENT = 0.3
_REFERENCES = re.compile(r"notes?(?: no\.?| ref\.?)?|pages?(?: no\.?)?|ref\.?|schedule", re.IGNORECASE)
_DATING_LINES = 3
"""Lines further above a table are the page's, and their dates need not be its own."""
_MIN_CONTENTS = 4
_PAGE = re.compile(r"[0-9]{1,3}")
ABOUT_ALL_FIGURES = re.compile(
    r"(?:notes?\W+)?(?:all )?(?:amounts|figures|values|numbers|data)\b", re.IGNORECASE
)


@dataclass(slots=True)
class _Part:
    """Lines under one header."""

    header: Header
    lines: list[Line]
    panel: int
    first_column: int
    """Where its panel starts in the whole grid."""


@dataclass(slots=True)
class _Reading:
    parts: list[_Part]
    titles: list[str]
    notes: list[str]
    height: int

    def lines(self) -> Iterator[Line]:
        return (line for part in self.parts for line in part.lines)


def build_table(
    readings: Sequence[Grid],
    *,
    id: str,
    calendar: FiscalCalendar = _UNKNOWN_CALENDAR,
) -> Table | None:
    """The table that up to three independent readings describe, or None if they describe none."""
    sheets = [regular_rows(grid) for grid in readings]
    pair = agreeing_pair(sheets) if len(sheets) > 1 else (0, set())
    chosen, disputed = pair or (0, set())
    grid, rows = readings[chosen], sheets[chosen]
    if not rows or width_of(rows) < 2:
        return None
    sign_by_side(rows, grid)
    reading = _read(grid, rows)
    cells = [c for part in reading.parts for c in _cells(part, reading, grid, disputed, calendar)]
    if not cells or (len(rows) < 2 and not any(cell.value is not None for cell in cells)):
        return None
    labels = [
        RowLabel(line.index + part.panel * reading.height, line.label, line.place, line.path)
        for part in reading.parts
        for line in part.lines
        if line.label
    ]
    stub = reading.parts[0].header.stub
    titles = [*reversed(reading.titles), *reversed(grid.above), stub, *grid.headings[-1:]]
    return Table(
        id,
        grid.place,
        tuple(cells),
        tuple(labels),
        caption=" ".join(dict.fromkeys([*grid.above, *reading.titles, *_opening_band(reading)])),
        stub=stub,
        headings=grid.headings,
        notes=tuple(reading.notes),
        statement=statement_of(titles, [label.text for label in labels]),
        confidence=_confidence(reading) if pair else _NO_AGREEMENT,
        agreed=pair is not None,
        origin=grid.origin,
    )


def _read(grid: Grid, rows: list[Row]) -> _Reading:
    end = len(rows)
    while end > 2 and len(rows[end - 1]) == 1 and _is_note(rows[end - 1]):
        end -= 1
    reading = _Reading([], [], [*(row[0].text for row in rows[end:]), *grid.below], len(rows))
    meaning = bracket_meaning([*reading.notes, *grid.above])
    panels = panels_of(rows[:end])
    first_column = 0
    for number, panel in enumerate(panels):
        mark_said_units(panel)
        layout = lay_out(panel, grid.header_rows, panel=len(panels) > 1)
        reading.titles += layout.titles
        for block in layout.blocks:
            header = read_header(block.header, layout.labels, layout.width)
            if len(panels) > 1 and header.stub:
                header.paths.update(
                    {column: (header.stub,) for column, path in header.paths.items() if not path}
                )
            figure_columns = {
                e.first for row in block.body for e in values_of(row, layout.labels) if e.figure
            }
            lines = lines_of(block.body, layout.labels, figure_columns)
            _read_hedged(lines, grid)
            _drop_references(lines, header)
            mark_asides(lines, meaning)
            mark_braces(lines, [*reading.notes, *grid.above])
            find_totals(lines)
            assign_paths(lines)
            reading.parts.append(_Part(header, lines, number, first_column))
        first_column += layout.width
    return reading


def _is_note(row: Row) -> bool:
    entry = row[0]
    return entry.kind == "text" and bool(
        entry.first == 0 or starts_note(entry.text) or SOURCE_LINE.match(entry.text)
    )


def _read_hedged(lines: list[Line], grid: Grid) -> None:
    """Only under the header is ">90" or "2-3%" a figure. Above, and among the labels, it names a band."""
    texts = (entry for line in lines for entry in line.values if entry.kind == "text")
    if hedged := [entry for entry in texts if hedged_figure(entry.label)]:
        comma = grid.decimal_comma or decimal_mark(cell.text for cell in grid.cells) == "comma"
        for entry in hedged:
            entry.figure = hedged_figure(entry.label, comma)


def _drop_references(lines: list[Line], header: Header) -> None:
    """The numbers in a "Note" column, and the pages in a list of contents, are text."""
    columns = {column for column, path in header.paths.items() if path and _REFERENCES.fullmatch(path[-1])}
    last = max(header.paths, default=0)
    pages = [entry.text for line in lines for entry in line.values if entry.figure]
    if len(pages) >= _MIN_CONTENTS and not any(header.paths.values()) and all(map(_PAGE.fullmatch, pages)):
        columns |= {last} if pages == sorted(pages, key=int) else set()
    for line in lines if columns else ():
        for entry in line.values:
            if entry.first in columns:
                entry.figure = None


def _opening_band(reading: _Reading) -> list[str]:
    """A unit line under the header belongs in the caption, unless others follow it."""
    bands = [line for line in reading.lines() if line.band and is_unit(line.label)]
    return [bands[0].label] if len(bands) == 1 and bands[0] is next(reading.lines()) else []


def _cells(
    part: _Part, reading: _Reading, grid: Grid, disputed: set[Position], calendar: FiscalCalendar
) -> Iterator[Cell]:
    header, first = part.header, reading.parts[0].header
    captions = [*reversed(reading.titles), *reversed(grid.above)]
    general_notes = [note for note in reading.notes if is_unit(note) or ABOUT_ALL_FIGURES.match(note)]
    stated = [
        header.stub,
        *_opening_band(reading),
        *captions,
        first.stub,
        *general_notes,
        *grid.headings[-1:],
    ]
    units = UnitReader(part.lines, [text for text in stated if text], header.paths.values())
    # A repeated header often leaves out the stub's "Year ended June 30".
    stub = header.stub_parts or (first.stub_parts if part.panel == 0 and not names_year(first.stub) else ())
    periods = PeriodReader(header.paths.values(), stub, captions[:_DATING_LINES], part.lines, calendar)
    notes = notes_by_mark(reading.notes)
    for line in part.lines:
        if line.band and caption_unit(line.label) != NO_UNIT:
            units.enter_band(line.label)
        periods.enter_row(line)
        labels = tuple(label for label in reversed(line.path) if label[-1] == ")" or is_period(label))
        total = bool(line.parts or TOTAL.search(line.label))
        for entry in line.values:
            column = header.paths.get(entry.first, ())
            period = periods.period(column)
            marks = entry.marks + _glued_letter(entry.text) + line.marks + header.marks.get(entry.first, ())
            if marks and not entry.said:
                entry.said = said_in_notes(notes.get(mark, "") for mark in marks)
            unit, amount = units.read(entry, line, column)
            status = status_of(labels, column, marks, notes, period)
            yield Cell(
                entry.text,
                entry.place,
                line.index + part.panel * reading.height,
                entry.first + part.first_column,
                line.path,
                column,
                value=entry.figure.value if entry.figure else None,
                unit=unit,
                amount=amount,
                period=period,
                status=grid.status if status == "actual" else status,
                footnotes=tuple(dict.fromkeys(notes[mark] for mark in marks if notes.get(mark))),
                total=total,
                disputed=(entry.row, entry.first + part.first_column) in disputed,
                stored=entry.stored,
            )


def _glued_letter(text: str) -> tuple[str, ...]:
    """The P of "12.4P"."""
    return (text[-1],) if text[-1] in "PREF" and text[:-1].rstrip()[-1:].isdigit() else ()


def _totals_hold(reading: _Reading) -> bool | None:
    """True if some rows add up to another, False if none does although one says "Total", else None."""
    if any(line.parts for line in reading.lines()):
        return True
    return False if any(line.values and TOTAL.search(line.label) for line in reading.lines()) else None


def _confidence(reading: _Reading) -> float:
    confidence = {True: _CONFIRMED, None: _UNCHECKED, False: _TOTALS_FAIL}[_totals_hold(reading)]
    paths = reading.parts[0].header.paths
    headerless = len(paths) > 1 and not any(paths.values())
    return round(confidence - _HEADERLESS_PENALTY * headerless, 2)
