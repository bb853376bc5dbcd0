"""The sets of lines that a question can range over: the rows of a section, or the columns of a row."""

from collections import defaultdict
from dataclasses import dataclass

from clairfin.reasoners.local.lexicon import Lexicon, stems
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


def untotalled_sections(sheet: Sheet) -> list[Group]:
    """Headings that have no figure of their own and no total below them, each with its rows."""
    sections = defaultdict(list)
    for line in sheet.lines:
        sections[line.sections, line.column].append(line)
    printed = {line.row.main for line in sheet.lines}
    return [
        _group(lines, path[:-1], path[-1], column, [line.row for line in lines])
        for (path, column), lines in sections.items()
        if len(path) > 1
        and len(lines) > 1
        and path[-1].main not in printed
        and not any(m.total for m in lines)
    ]


def category_fit(noun: str, group: Group, lexicon: Lexicon) -> float:
    """How surely a group's members are what a question calls them. Below zero, they are something else."""
    wanted, category, whole = lexicon.wanted(noun), lexicon.category(noun), group.whole
    sheet = whole.sheet
    # "Sales by region" lists regions, and "Regional operations" lists the parts of one.
    heads = {label.main[-1] for label in (*whole.sections, whole.row, whole.column) if label.main}
    described = heads if category and category.members else whole.stems
    named = max(
        wanted.coverage(group.names | described),
        0.7 * wanted.coverage(sheet.title_stems),
        0.5 * wanted.coverage(sheet.heading_stems),
    )
    if category is None or not category.members:
        return named
    signs = {stem for member in category.members for stem in stems(member)}
    shown = sum(not signs.isdisjoint(member.stems - group.whole.stems) for member in group.members)
    return 1.0 if 2 * shown >= len(group.members) else named if shown or named > 0.5 else -1.5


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
