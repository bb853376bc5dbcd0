"""The header parts over each column, including spans that the source lost or drew too short."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from clairfin.documents.tables.phrases import CHANGE, is_period, is_unit, names_year, status_named
from clairfin.documents.tables.sheet import Entry, Row

_GROUPS_COLUMNS = re.compile(r"\b(?:by|using|due|attributable to)\b", re.IGNORECASE)
_ORDINALS = ("first", "second", "third", "fourth")

Path = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Header:
    paths: dict[int, Path]
    marks: dict[int, tuple[str, ...]]
    stub_parts: Path

    @property
    def stub(self) -> str:
        return " ".join(self.stub_parts)


def read_header(rows: list[Row], labels: int, width: int) -> Header:
    columns = range(labels, width)
    paths: dict[int, Path] = dict.fromkeys(columns, ())
    marks: dict[int, tuple[str, ...]] = dict.fromkeys(columns, ())
    levels = [
        [_within(entry, labels, width) for entry in row if entry.last >= labels and entry.kind != "nil"]
        for row in rows
    ]
    levels = [level for level in levels if level]
    if len(levels) > 1 and _dates_from_below(levels[-1], levels[:-1], columns):
        levels.insert(0, levels.pop())
    for level in reversed(levels):
        spans = _leaf_spans(levels, columns) if level is levels[-1] else _spans(level, paths, columns)
        quarters = level is levels[-1] and {entry.label.lower() for entry in level}.issuperset(_ORDINALS)
        for entry, span in zip(level, spans, strict=True):
            label = f"{entry.label} Quarter" if quarters and entry.label.lower() in _ORDINALS else entry.label
            for column in span:
                paths[column] = _under(label, paths[column])
                marks[column] += entry.marks
    _date_companions(paths)
    return Header(paths, marks, tuple(entry.label for row in rows for entry in row if entry.last < labels))


def _date_companions(paths: dict[int, Path]) -> None:
    """In "2024, % of total, 2023, % of total", each repeated column belongs to the year before it."""
    counts = Counter(paths.values())
    for column, path in list(paths.items()):
        before = paths.get(column - 1, ())
        undated = not any(names_year(part) or CHANGE.search(part) for part in path)
        if path and counts[path] > 1 and undated and counts[before] == 1 and before and is_period(before[-1]):
            paths[column] = tuple(dict.fromkeys((*before, *path)))


def _dates_from_below(level: Row, above: list[Row], columns: range) -> bool:
    """Whether the lowest row only dates groups of columns, as a row above them more often does."""
    covered = sum(entry.last - entry.first + 1 for entry in level)
    undated = not any(is_period(entry.label) for row in above for entry in row)
    grouping = 2 * len(level) <= len(above[-1]) and covered < len(columns)
    return grouping and undated and all(is_period(e.label) and names_year(e.label) for e in level)


def _within(entry: Entry, labels: int, width: int) -> Entry:
    glued_mark = entry.kind == "figure" and len(entry.text) == 5 and names_year(entry.text[:4])
    if glued_mark and entry.text.isdecimal():
        entry = replace(entry, label=entry.text[:4], marks=(entry.text[4],))
    return replace(entry, first=max(entry.first, labels), last=min(entry.last, width - 1))


def _under(label: str, path: Path) -> Path:
    """The path with a part on top. A part that runs on in lower case is one wrapped phrase."""
    if path and path[0] == label:
        return path
    if path and path[0][0].islower() and not is_unit(path[0]) and not is_period(label):
        return (f"{label} {path[0]}", *path[1:])
    return (label, *path)


def _leaf_spans(levels: list[Row], columns: range) -> list[range]:
    """The lowest header row. A column with no header at all shares that of the column before it."""
    headed = {column for level in levels for entry in level for column in range(entry.first, entry.last + 1)}
    spans = []
    for entry in levels[-1]:
        first, last = entry.first, entry.last
        while last + 1 in columns and last + 1 not in headed:
            last += 1
        if len(levels) == len(levels[0]) == 1 and is_period(entry.label):
            first = columns.start
        spans.append(range(first, last + 1))
    return spans


def _spans(level: Row, below: dict[int, Path], columns: range) -> list[range]:
    """The columns under each entry of an upper header row."""
    printed = [range(entry.first, entry.last + 1) for entry in level]
    if sum(map(len, printed)) >= len(columns):
        return printed
    dated = {column: any(map(is_period, below[column])) for column in columns}
    if (
        len(level) == 1
        and is_period(level[0].label)
        and not names_year(level[0].label)
        and any(dated.values())
    ):
        found = [column for column in columns if dated[column]]
        return [range(found[0], found[-1] + 1)]
    counts = Counter(below.values())
    repeated = {column: bool(below[column]) and counts[below[column]] > 1 for column in columns}
    reaches = [_reach(entry, level, below, dated, repeated) for entry in level]
    for index in range(len(level) - 1):
        left, right = reaches[index : index + 2]
        if left.stop > right.start:
            border = _border(level[index], level[index + 1], left, right, below)
            reaches[index : index + 2] = range(left.start, border), range(border, right.stop)
    return reaches


def _reach(
    entry: Entry, level: Row, below: dict[int, Path], dated: dict[int, bool], repeated: dict[int, bool]
) -> range:
    """The widest run of columns that an entry could head. A line of a wrapped header heads only its own."""
    own = entry.first
    taken = {c for other in level if other is not entry for c in range(other.first, other.last + 1)}
    free = {column for column in below if below[column] and column not in taken}
    status = status_named(entry.label)
    if not below[own] or entry.source.row_span > 1:
        fitting = set()
    elif status and not names_year(entry.label) and not repeated[own]:
        # Projections run to the table's end, and their header is centred over them.
        right = len([column for column in free if column > entry.last and dated[column]])
        fitting = {column for column in free if dated[column] and column >= own - right}
        fitting = fitting if status == "forecast" and entry is level[-1] else set()
    elif (
        is_period(entry.label)
        or (len(level) == 1 and names_year(entry.label) and not dated[own])
        or CHANGE.search(entry.label)
        or _GROUPS_COLUMNS.search(entry.label)
    ):
        fitting = {column for column in free if dated[column] == dated[own]}
        if is_period(entry.label) and not repeated[own]:
            fitting -= {column for column in free if CHANGE.search(below[column][0]) and not repeated[column]}
        if len(level) == 1 and names_year(entry.label):
            fitting |= {column for column in free if below[column] == ("Total",)}
        if dated[own] and repeated[own]:
            fitting |= {column for column in free if repeated[column]}
    elif repeated[own]:
        fitting = {column for column in free if repeated[column]}
    elif is_unit(entry.label) or (dated[own] and is_period(below[own][0]) and len(level) == 1):
        fitting = {column for column in free if dated[column] == dated[own]}
    else:
        fitting = set()
    first, last = entry.first, entry.last
    while first - 1 in fitting:
        first -= 1
    while last + 1 in fitting:
        last += 1
    return range(first, last + 1)


def _border(left: Entry, right: Entry, left_reach: range, right_reach: range, below: dict[int, Path]) -> int:
    """The first column of the right entry, where both could head the columns between them."""
    start = left_reach.start
    centred = left.last + 1 + (left.first - start) if left.first > start else right.first
    kinds = {column: bool(CHANGE.search(" ".join(path))) for column, path in below.items()}

    def merit(column: int) -> tuple[bool, ...] | tuple[int, ...]:
        earlier = [below[other] for other in range(start, column)]
        distinct = len(set(earlier)) == len(earlier)
        splits_parent = len(below[column]) > 1 and below[column][0] == below[column - 1][0]
        turns = kinds[column] != kinds[column - 1]
        return distinct, below[column] in earlier, not splits_parent, turns, -abs(column - centred)

    return max(range(max(left.last + 1, right_reach.start), min(right.first, left_reach.stop) + 1), key=merit)
