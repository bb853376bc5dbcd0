"""Reads a page or a picture with a vision model."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations

from clairfin.documents.model import Box, Chart, Place, Point, Series
from clairfin.documents.pdf.page_contents import Item, item_box
from clairfin.documents.pdf.text_blocks import Block
from clairfin.documents.scans.confirm import Line, Witness, confirmed_block, confirmed_grid, key
from clairfin.documents.scans.page_reader import (
    PageReader,
    SeenChart,
    SeenPage,
    SeenPoint,
    SeenSeries,
    SeenTable,
)
from clairfin.documents.tables.agreement import AGREEING_SHARE
from clairfin.documents.tables.raw_grid import Grid
from clairfin.finance.figures import parse_figure
from clairfin.finance.period_parser import period_of
from clairfin.finance.units import Unit, find_unit

ESTIMATE_ERROR = Decimal("0.05")
"""The bound on a value that the model read off an axis, as a share of the series' largest."""


def read_seen(
    reader: PageReader, png: bytes, lines: Sequence[Line], number: int, area: Box, *, strong: bool
) -> list[Item]:
    """`lines` are the words that may confirm it, and `area` is where the image lies on the page."""
    passes = [reader.read_page(png, strong=strong, attempt=0)]
    for attempt in (1, 2):
        if not all(_settled(_readings(passes, table)) for table in passes[0].tables):
            passes.append(reader.read_page(png, strong=strong or attempt == 2, attempt=attempt))
    items: list[Item] = [confirmed_block(p, lines, area) for p in passes[0].paragraphs if p.text.strip()]
    for table in passes[0].tables:
        readings = _readings(passes, table)
        # A table that no other pass saw agrees with nothing.
        grids = [confirmed_grid(seen, lines if len(readings) > 1 else [], number, area) for seen in readings]
        if grids[0].cells:
            _insert(items, grids)
    for chart in reader.read_charts(png) if passes[0].has_chart else ():
        items.append(_chart(chart, [w for line in lines for w in line], Place(number, area)))
    return items


def _insert(items: list[Item], readings: list[Grid]) -> None:
    top = item_box(readings).top
    below = (
        at for at, item in enumerate(items) if isinstance(item, Block) and item.runs and item.box.top > top
    )
    items.insert(next(below, len(items)), readings)


def _readings(passes: Sequence[SeenPage], table: SeenTable) -> list[SeenTable]:
    """The table, and the one most like it in each later pass."""
    cells = {text for row in table.rows for text in row}

    def shared(other: SeenTable) -> int:
        return len(cells & {text for row in other.rows for text in row})

    return [table, *(max(later.tables, key=shared) for later in passes[1:] if later.tables)]


def _settled(readings: Sequence[SeenTable]) -> bool:
    return any(_agree(first, second) for first, second in combinations(readings, 2))


def _agree(first: SeenTable, second: SeenTable) -> bool:
    if list(map(len, first.rows)) != list(map(len, second.rows)):
        return False
    pairs = [pair for rows in zip(first.rows, second.rows, strict=True) for pair in zip(*rows, strict=True)]
    same = [key(a) == key(b) for a, b in pairs if a or b]
    return sum(same) >= AGREEING_SHARE * len(same)


def _chart(seen: SeenChart, witnesses: list[Witness], place: Place) -> Chart:
    series = tuple(
        one for one in (_series(s, seen.title, witnesses, place) for s in seen.series) if one.points
    )
    reason = "" if series else "the vision model read no values that the picture confirms"
    return Chart("", place, seen.title, series, notes=seen.notes, unreadable=reason, origin="vision")


def _series(seen: SeenSeries, title: str, witnesses: list[Witness], place: Place) -> Series:
    values = [(point, figure.value) for point in seen.points if (figure := parse_figure(point.value))]
    error = ESTIMATE_ERROR * max((abs(value) for _, value in values), default=0)
    points = (_point(point, value, error, witnesses, place) for point, value in values)
    unit = find_unit(seen.unit) or find_unit(title) or Unit()
    return Series(seen.name, seen.mark, unit, tuple(point for point in points if point))


def _point(
    seen: SeenPoint, value: Decimal, error: Decimal, witnesses: list[Witness], place: Place
) -> Point | None:
    period = period_of([seen.label])
    if not seen.printed:
        return Point(seen.label, value, place, error, period=period) if error else None
    for witness in witnesses:
        if (figure := parse_figure(witness.text)) and figure.value == value:
            witnesses.remove(witness)
            return Point(
                seen.label, value, Place(place.page, witness.box), printed=witness.text, period=period
            )
    return None
