"""The sets of lines that a question can range over: the rows of a section, or the columns of a row."""

from collections import defaultdict
from dataclasses import dataclass

from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.sheets import Label, Line, Sheet

_TOTALS = frozenset({"total", "consolid", "subtot", "worldwid", "overal"})


@dataclass(frozen=True)
class Group:
    whole: Line
    """A line with the labels that the members share, to be scored as the metric."""
    members: tuple[Line, ...]
    names: frozenset[str]
    """The stems of the labels that tell the members apart."""
    across: bool = False
    """Whether the members are columns."""


def groups_in(sheet: Sheet, lexicon: Lexicon) -> list[Group]:
    rows, columns, sections = defaultdict(list), defaultdict(list), defaultdict(list)
    for line in sheet.lines:
        if line.row and not line.total and _TOTALS.isdisjoint(line.row.main[:1]):
            rows[line.sections, line.column, line.block, line.is_rate].append(line)
        if lexicon.says_something(line.column.main) and _TOTALS.isdisjoint(line.column.main):
            columns[line.sections, line.row, line.is_rate].append(line)
        if line.sections and _TOTALS.isdisjoint(line.sections[-1].main[:1]):
            row = line.row if not line.total else Label(text="Total")
            sections[line.sections[:-1], row, line.column, line.is_rate].append(line)
    groups = [
        *(_of_rows(lines) for lines in rows.values()),
        *(_group(lines, lines[0].sections, row, Label(), [m.column for m in lines], across=True)
          for (_, row, _), lines in columns.items()),
        *(_group(lines, outer, row, column, [m.sections[-1] for m in lines])
          for (outer, row, column, _), lines in sections.items()),
    ]  # fmt: skip
    return [group for group in groups if len(group.members) > 1]


def _of_rows(lines: list[Line]) -> Group:
    first = lines[0]
    name = Label() if first.sections else first.family
    return _group(lines, first.sections, name, first.column, [line.row for line in lines])


def _group(
    lines: list[Line],
    sections: tuple[Label, ...],
    row: Label,
    column: Label,
    names: list[Label],
    across: bool = False,
) -> Group:
    first = lines[0]
    common = frozenset.intersection(*(frozenset(name.main) for name in names))
    column = Label(column.main, (*column.aside, *common), column.text)
    whole = Line(first.sheet, sections, row, column, first.facts, family=first.family)
    return Group(whole, tuple(lines), frozenset(stem for name in names for stem in name.main), across)
