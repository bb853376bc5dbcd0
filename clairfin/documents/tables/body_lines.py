"""The body of a table as lines: a label and the values beside it."""

import re
from dataclasses import dataclass, field
from statistics import median

from clairfin.documents.model import Place
from clairfin.documents.tables.layout import values_of
from clairfin.documents.tables.phrases import is_period, is_serial, is_unit
from clairfin.documents.tables.sheet import Entry, Row

INDENT_STEP = 0.3
"""In ems. Less than this is the same indent."""
_INDENT_PER_COLUMN = 4.0
_SAME_CENTRE = 0.003
_CENTRED_SHARE = 0.7
_STARTS_ITEM = re.compile(r"\w{1,3}[.)]\s|of which|o/w|[a-z][A-Z]|e-|net\b|less\b")
_LEFT_HANGING = re.compile(r"(?:\b(?:and|of|to|for|in|from|by|the|on|with|before|or)|[,&])$")


@dataclass(slots=True)
class Line:
    index: int
    label: str
    place: Place
    values: Row
    indent: float = 0.0
    bold: bool = False
    marks: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    """Labels in the label columns to the left of its own."""
    band: bool = False
    """Whether it stands over the figures, or states a unit, and so holds until the next band."""
    path: tuple[str, ...] = ()
    parts: list["Line"] = field(default_factory=list)
    """The lines that add up to it."""
    summed: bool = False
    """Whether it takes part in a sum or a difference that holds."""
    closes: bool = False
    """Whether it is the sum or the difference of lines above it."""
    since: int = 0
    """The index of the first of those."""
    aside: str = ""
    """For bracketed figures that comment on the line above, what they are."""
    in_table_unit: bool = False
    """Whether such figures are amounts like those above, as targets are."""


def lines_of(body: list[Row], labels: int, figure_columns: set[int]) -> list[Line]:
    lines: list[Line] = []
    carried: dict[int, str] = {}
    for row in body:
        line = _line(row, labels, figure_columns, carried)
        if lines and _finishes(lines[-1], line):
            lines[-1].label += f" {line.label}"
            continue
        if lines and _runs_on(lines[-1], line):
            start = lines.pop()
            line.label, line.indent = f"{start.label} {line.label}", start.indent
            line.marks = start.marks + line.marks
        lines.append(line)
    _spread_groups(lines, body, labels)
    if _are_centred([line for line in lines if line.values and line.label]):
        for line in lines:
            line.indent = 0.0
    return lines


def _are_centred(lines: list[Line]) -> bool:
    """Labels that are centred or set flush right start at indents that mean nothing."""
    boxes = [line.place.box for line in lines if line.place.box]
    if len(boxes) < 3 or len({round(line.indent / INDENT_STEP) for line in lines}) < 3:
        return False
    for edges in ([(box.left + box.right) / 2 for box in boxes], [box.right for box in boxes]):
        usual = median(edges)
        if sum(abs(edge - usual) < _SAME_CENTRE for edge in edges) >= len(edges) * _CENTRED_SHARE:
            return True
    return False


def _spread_groups(lines: list[Line], body: list[Row], labels: int) -> None:
    """A group's label may stand beside the middle of its lines, and must then not be carried down."""
    figures = [line for line in lines if line.values]
    printed = {row[0].row for row in body if len(row) > 1 and row[1].first < labels}
    starts = [line for line in figures if line.groups and line.index in printed]
    if not starts or starts[0] is figures[0] or len(starts) * 2 > len(figures):
        return
    cycles: list[list[Line]] = [[]]
    seen: set[str] = set()
    for line in figures:
        if line.label in seen:
            cycles.append([])
            seen.clear()
        seen.add(line.label)
        cycles[-1].append(line)
    if len({line.label for line in starts}) == 1 and starts[0].label == cycles[-1][0].label:
        return  # Each stands by its first line, and the first group began on an earlier page.
    for cycle in cycles:
        named = [line.groups for line in cycle if line.index in printed and line.groups]
        for line in cycle:
            if len(named) == 1 and len(cycles) > 1:
                line.groups = named[0]
            elif line.index not in printed:
                line.groups = ()


def _line(row: Row, labels: int, figure_columns: set[int], carried: dict[int, str]) -> Line:
    values = values_of(row, labels)
    names = row[: len(row) - len(values)]
    if len(row) == 1 and values and _is_band(row[0], figure_columns):
        return Line(row[0].row, row[0].label, row[0].place, [], marks=row[0].marks, band=True)
    if len(names) > 1:
        names = [e for e in names if e is names[-1] or e.kind == "year" or not is_serial(e.label)]
    if not names:
        return Line(row[0].row, "", row[0].place, values)
    own = names[-1]
    for column in [column for column in carried if column >= names[0].first]:
        del carried[column]
    carried.update({entry.first: entry.label for entry in names[:-1]})
    groups = tuple(carried.values())
    label = own.label
    if len(values) == 1 and values[0].kind == "text" and is_unit(values[0].label):
        label, values = f"{label} {values[0].label}", []
    return Line(
        own.row,
        label,
        own.place,
        values,
        indent=own.source.indent + _INDENT_PER_COLUMN * own.first,
        bold=own.source.bold,
        marks=tuple(mark for entry in names for mark in entry.marks),
        groups=groups,
        band=not values and is_unit(label) and not label.endswith(":"),
    )


def _is_band(entry: Entry, figure_columns: set[int]) -> bool:
    if entry.kind == "year":
        return is_period(entry.label)
    return entry.kind == "text" and (entry.first in figure_columns or entry.last > entry.first)


def _finishes(start: Line, line: Line) -> bool:
    """Whether the words on this line end a label that was left hanging beside its figures."""
    hanging = start.values and _LEFT_HANGING.search(start.label)
    return bool(hanging) and not line.values and not line.band and line.label[:1].islower()


def _runs_on(start: Line, line: Line) -> bool:
    """Whether a label that the source broke over two rows goes on in this line."""
    if start.values or start.band or line.band or not line.label or start.label.endswith(":"):
        return False
    if line.label[0].islower():
        return not _STARTS_ITEM.match(line.label) and not is_period(start.label)
    return bool(_LEFT_HANGING.search(start.label)) and line.label[0].isdigit()
