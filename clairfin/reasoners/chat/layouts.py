"""Lays a table, passage or chart out as compact text, with a short id for all that can be pointed at."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_lowercase

from clairfin.documents.model import Cell, Chart, Passage, Point, Profile, Series, Table
from clairfin.documents.sentences import sentence_spans
from clairfin.facts.ids import cell_id, change_id, figure_id, label_id, point_id, span_id
from clairfin.facts.model import ITS_OWN, Fact, Facts
from clairfin.facts.prose.passage_figures import prose_figures
from clairfin.finance.quantities import unit_name
from clairfin.finance.units import Unit
from clairfin.reasoners.chat.quoting import clipped, plain

LONGEST_CAPTION = 400
LONGEST_NOTES = 700
LONGEST_CELL = 600
MOST_DATED_ROWS = 6
MOST_POINTS = 48
POINT_DIGITS = 4
# What a cell costs beyond its text: its letter and the bar before it.
CELL_OVERHEAD = 5


@dataclass
class Layout:
    lines: list[str] = field(default_factory=list)
    ids: dict[str, list[str]] = field(default_factory=dict)
    """Evidence ids, by the part of the short id that follows the exhibit's own."""
    columns: dict[str, list[tuple[str, Fact]]] = field(default_factory=dict)
    """By its letter, each column's dated figures, whether shown or not."""
    unsure: bool = False
    """Whether some figure's unit or period is not stated in the exhibit itself."""


def letters(index: int) -> str:
    """a to z, then aa."""
    return (letters(index // 26 - 1) if index >= 26 else "") + ascii_lowercase[index % 26]


def lay_out_passage(document: str, passage: Passage, facts: Facts, profile: Profile) -> Layout:
    layout, parts = Layout(), []
    stated = sorted(prose_figures(passage, profile), key=lambda each: each.figure.start)
    for number, (start, end) in enumerate(sentence_spans(passage.text), start=1):
        layout.ids[str(number)] = [span_id(document, passage.id, start, end)]
        sentence, at = f"⟦{number}⟧ ", start
        for index, each in enumerate(each for each in stated if start <= each.figure.start < end):
            fall = each.signed_value != each.figure.value
            pointer = (change_id if fall else figure_id)(document, passage.id, each.figure.start)
            layout.ids[f"{number}{letters(index)}"] = [pointer]
            fact = facts.by_id.get(figure_id("", passage.id, each.figure.start))
            scale = fact.unit.scale if fact and fact.unit.scale != each.figure.unit.scale else ""
            guessed = "".join(f" {word}?" for word in (scale, each.status) if word not in ("", "actual"))
            sentence += f"{plain(passage.text[at : each.figure.end])}⟦{letters(index)}{'-' * fall}{guessed}⟧"
            at = each.figure.end
        parts.append((sentence + plain(passage.text[at:end])).strip())
    layout.lines.append(" ".join(parts))
    return layout


def lay_out_table(
    document: str, table: Table, facts: Facts, banners: Sequence[str], wanted: Sequence[int], room: int
) -> Layout:
    """Whole if it fits. Otherwise the rows nearest to the wanted ones, which are always shown."""
    read = [facts.by_id.get(cell_id("", table.id, cell)) for cell in table.cells]
    cells = [
        replace(c, unit=f.unit, period=f.period) if f else c for c, f in zip(table.cells, read, strict=True)
    ]
    table, figures = replace(table, cells=tuple(cells)), list(filter(None, read))
    guessed = _guesses(figures)
    layout = Layout([clipped(table.caption, LONGEST_CAPTION), guessed])
    layout.unsure = bool(guessed) or any(fact.unit == Unit() or fact.period is None for fact in figures)
    if layout.unsure and banners:
        layout.lines.append(f"page header: {clipped('; '.join(banners), LONGEST_CAPTION)}")
    rows: dict[int, list[Cell]] = {label.row_index: [] for label in table.labels}
    for cell in table.cells:
        rows.setdefault(cell.row_index, []).append(cell)
    labels = {label.row_index: label for label in table.labels}
    paths = {at: cells[0].row if cells else labels[at].path for at, cells in rows.items()}
    columns = {at: letters(n) for n, at in enumerate(sorted({cell.column_index for cell in table.cells}))}
    for cell, fact in zip(table.cells, read, strict=True):
        if fact and fact.period:
            member = cell_id(document, table.id, cell), fact
            layout.columns.setdefault(columns[cell.column_index], []).append(member)
    units = _column_units(table)
    kept = _rows_that_fit(rows, paths, wanted, room)
    headers: dict[int, tuple[str, ...]] = {}
    section: tuple[str, ...] = ()
    for at in kept:
        if any(headers.get(cell.column_index) != cell.column for cell in rows[at]) or not headers:
            # A table may change its headers part of the way down.
            firsts = {c.column_index: c for row in reversed(kept) if row >= at for c in rows[row]}
            headers = {index: cell.column for index, cell in firsts.items()}
            named = (f"{columns[i]} {_header(firsts[i], table, units.get(i))}" for i in sorted(firsts))
            layout.lines.append(" | ".join([f"columns: {plain(table.stub)}".strip(), *named]))
        above, label = paths[at][:-1], paths[at][-1] if paths[at] else ""
        if above != section and (above or rows[at]):
            layout.lines.append(f"under: {plain(' > '.join(above[-2:])) or '(no section)'}")
        section = above if rows[at] else paths[at]
        if at in labels:
            layout.ids[str(at)] = [label_id(document, table.id, at)]
        marked = list(_lettered(rows[at], columns))
        layout.ids |= {f"{at}{mark}": [cell_id(document, table.id, cell)] for mark, cell in marked}
        layout.lines.append(_row(f"{at} {clipped(label, LONGEST_CELL)}", marked, units))
    if len(kept) < len(rows):
        layout.lines.append(f"({len(rows) - len(kept)} more rows are not shown)")
    if table.notes:
        layout.lines.append(f"notes: {clipped(' '.join(table.notes), LONGEST_NOTES)}")
    return layout


def rows_of_years(table: Table, years: Collection[int]) -> list[int]:
    """Where time runs down a table, the rows for the years sought, or else its last."""
    dated = {(cell.row_index, cell.period.year) for cell in table.cells if cell.period}
    if len({row for row, _ in dated}) < len(dated) or len({year for _, year in dated}) < 2:
        return []
    return sorted(row for row, year in dated if year in years or not years)[-MOST_DATED_ROWS:]


def _guesses(facts: list[Fact]) -> str:
    taken = {
        "unit": any(fact.unit.scale and fact.scaled_by not in ITS_OWN for fact in facts),
        "period": any(fact.period and fact.dated_by not in ("own", "tag", "title") for fact in facts),
    }
    parts = " and ".join(part for part, guessed in taken.items() if guessed)
    return f"(code took the {parts} from outside this table)" if parts else ""


def _rows_that_fit(
    rows: dict[int, list[Cell]], paths: dict[int, tuple[str, ...]], wanted: Sequence[int], room: int
) -> list[int]:
    kept: list[int] = []
    marks = sorted(wanted)

    def distance(at: int) -> int:
        after = bisect_left(marks, at)
        return min((abs(at - row) for row in marks[max(after - 1, 0) : after + 1]), default=at)

    for at in sorted(rows, key=distance):
        room -= len("".join(paths[at][-1:])) + sum(len(cell.text) + CELL_OVERHEAD for cell in rows[at])
        if room < 0 and kept and at not in wanted:
            break
        kept.append(at)
    return sorted(kept)


def _column_units(table: Table) -> dict[int, Unit]:
    counts = Counter((cell.column_index, cell.unit) for cell in table.cells if cell.value is not None)
    return {column: unit for (column, unit), _ in reversed(counts.most_common())}


def _header(cell: Cell, table: Table, unit: Unit | None) -> str:
    """As printed, with what was read of it. A period or a status that varies by row is left to the rows."""
    printed = " / ".join(cell.column)
    under = [c for c in table.cells if (c.column_index, c.column) == (cell.column_index, cell.column)]
    dated = cell.period and cell.period.label not in printed and len({c.period for c in under}) == 1
    read = [
        cell.period.label if cell.period and dated else "",
        cell.status if cell.status != "actual" and len({c.status for c in under}) == 1 else "",
        unit_name(unit) if unit else "",
    ]
    return plain(f"{printed} [{', '.join(filter(None, read))}]" if any(read) else printed)


def _lettered(cells: list[Cell], columns: dict[int, str]) -> Iterator[tuple[str, Cell]]:
    """Two figures can share a printed cell. A disputed one is never evidence, so it is left out."""
    seen: Counter[int] = Counter()
    for cell in cells:
        seen[cell.column_index] += 1
        repeat = str(seen[cell.column_index]) if seen[cell.column_index] > 1 else ""
        if not cell.disputed:
            yield columns[cell.column_index] + repeat, cell


def _row(label: str, cells: list[tuple[str, Cell]], units: dict[int, Unit]) -> str:
    """A unit other than its column's is given once for the row if it can be, else with each cell."""
    figures = [cell for _, cell in cells if cell.value is not None]
    odd = [cell for cell in figures if cell.unit != units[cell.column_index]]
    if odd and len({cell.unit for cell in figures}) == 1:
        label, odd = f"{label} [{plain(unit_name(odd[0].unit))}]", []
    shown = (
        f"{mark} {clipped(cell.text, LONGEST_CELL)}" + f" [{plain(unit_name(cell.unit))}]" * (cell in odd)
        for mark, cell in cells
    )
    return " | ".join([label, *shown])


def lay_out_chart(
    document: str, chart: Chart, facts: Facts, years: Collection[int], cited: Collection[str]
) -> Layout:
    layout = Layout([clipped(chart.title, LONGEST_CAPTION)])
    for number, series in enumerate(chart.series, start=1):
        ids = [point_id(document, chart.id, number - 1, index) for index in range(len(series.points))]
        pointed = [index for index, id in enumerate(ids) if id in cited]
        kept = _points_that_fit(series, years, pointed)
        layout.ids[str(number)] = ids
        layout.ids |= {f"{number}{letters(index)}": [ids[index]] for index in kept}
        thinned = ", a sample with its ends, peak and trough" if len(kept) < len(ids) else ""
        first = facts.by_id.get(point_id("", chart.id, number - 1, 0))
        name = plain(f"{number} {series.name} [{series.mark}, {unit_name((first or series).unit)}{thinned}]")
        points = (f"{letters(index)} {_point(series.points[index])}" for index in kept)
        layout.lines.append(" | ".join([name, *points]))
    if chart.notes:
        layout.lines.append(f"notes: {clipped(' '.join(chart.notes), LONGEST_NOTES)}")
    return layout


def _points_that_fit(series: Series, years: Collection[int], pointed: list[int]) -> list[int]:
    points = series.points
    every = list(range(len(points)))
    if len(points) <= MOST_POINTS:
        return every
    by_value = sorted(every, key=lambda index: points[index].value)
    timely = [index for index in every if (period := points[index].period) and period.year in years]
    samples = (group[:: len(group) // (MOST_POINTS // 2 + 1) + 1] for group in (every, timely, pointed))
    return sorted({0, every[-1], by_value[0], by_value[-1], *timely[-1:]}.union(*samples))


def _point(point: Point) -> str:
    decimals = max(POINT_DIGITS - 1 - point.value.adjusted(), 0) if point.value else 0
    value = point.printed or f"~{round(point.value, decimals).normalize():f}"
    status = f" [{point.status}]" if point.status != "actual" else ""
    return plain(f"{point.label}: {value}{status}")
