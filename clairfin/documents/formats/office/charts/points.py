"""A series' points as a person reads them: from its label where a point has one, and else from its mark."""

import re
from dataclasses import replace
from decimal import Decimal

from clairfin.documents.charts.label_periods import periods_under
from clairfin.documents.charts.series_points import dated, status_of, without_side
from clairfin.documents.formats.office.charts.plotted import ChartSpace, Mark, Plotted
from clairfin.documents.formats.office.charts.scales import Scaling, label_reading, scaling_of
from clairfin.documents.model import Point, Series
from clairfin.documents.tables.phrases import TOTAL
from clairfin.finance.figures import Figure, find_figures, parse_figure
from clairfin.finance.hedges import hedge_around, hedged_figure
from clairfin.finance.units import RATE_SCALES, SCALE_FACTORS, Unit

_SHARE = Unit("percent")
_MAX_SUBJECT_WORDS = 3
"""A longer title is a headline, and no name for what is stacked."""
MAX_REVISION = 2
"""A typed figure further than this factor from what the axis gives may be about something else."""


def series_of(
    series: Plotted, chart: list[Plotted], title: str, around: list[str], part: ChartSpace
) -> list[Series]:
    """One Series for each unit that is shown, such as a pie's amounts and its shares."""
    scaling = scaling_of(series, chart, title, around)
    name = without_side(series.name)
    periods = periods_under([mark.category for mark in series.marks], [mark.group for mark in series.marks])
    points: dict[Unit, list[Point]] = {}
    for mark, own_period in zip(series.marks, periods, strict=True):
        label, period = dated(f"{mark.group} {mark.category}".strip(), own_period, name, [title, around[0]])
        for unit, value, printed in _figures(mark, series, scaling, part):
            point = Point(
                label, value, part.place, Decimal(0), printed, period, status_of(period, label, name)
            )
            points.setdefault(unit, []).append(
                point if unit != scaling.unit else _with_stored(point, mark, scaling)
            )
    names = {_SHARE: f"{name} share"} if name and scaling.unit.scale not in RATE_SCALES else {}
    return [Series(names.get(unit, name), series.kind, unit, tuple(held)) for unit, held in points.items()]


def total_of(parts: list[Series], title: str) -> Series | None:
    """The top of each stack. Parts that never share a category, such as actual and forecast, have none."""
    stacks: dict[str, list[Point]] = {}
    for point in (point for part in parts for point in part.points):
        stacks.setdefault(point.label, []).append(point)
    sizes = [len(stack) for stack in stacks.values()]
    alike = len({part.unit for part in parts}) == 1 and all(part.points for part in parts)
    if not alike or not 1 < max(sizes) <= len(parts) or any(TOTAL.search(part.name) for part in parts):
        return None
    if any(point.value < 0 for stack in stacks.values() for point in stack):
        return None
    totals = ((stack[0], sum((x.stored or x.value for x in stack), Decimal(0))) for stack in stacks.values())
    points = tuple(replace(first, value=total, printed="", stored=None) for first, total in totals)
    subject = re.split(r"[(,]|\b(?:by|in)\b", title)[0].split()
    name = " ".join(
        ["Total", *(subject if len(subject) <= _MAX_SUBJECT_WORDS and not TOTAL.search(title) else ())]
    )
    return Series(name, parts[0].mark, parts[0].unit, points)


def _figures(
    mark: Mark, series: Plotted, scaling: Scaling, part: ChartSpace
) -> list[tuple[Unit, Decimal, str]]:
    unit, reading = scaling.unit, label_reading(mark)
    share = mark.share or ("" if reading or series.kind != "slice" else _typed_share(mark))
    shares = (
        [(_SHARE, figure.value, share)] if (figure := parse_figure(share) or hedged_figure(share)) else []
    )
    if reading:
        ratio = reading.divisor / scaling.divisor
        value = reading.figure.value if ratio == 1 else _plain(reading.figure.value * ratio)
        return [(unit, value, reading.text), *([] if unit.scale in RATE_SCALES else shares)]
    if shares:
        part.leave_out("Amounts behind a chart's percentages")
        return shares
    drawn = _plain(mark.value / scaling.divisor)
    if typed := _in_place_of_value(mark, unit):
        stated = replace(unit, scale=typed.unit.scale or unit.scale)
        size = (
            abs(typed.value) * SCALE_FACTORS[stated.scale if unit.scale else ""] / SCALE_FACTORS[unit.scale]
        )
        near = size / MAX_REVISION <= abs(drawn) <= size * MAX_REVISION
        if near or not (mark.drawn and series.axis.number_format):
            return [(stated, typed.value, mark.typed)]
        part.causes.append(f"The label {mark.typed} is far from what is drawn.")
        return []
    if find_figures(mark.typed):
        part.causes.append("Some labels give figures other than the values drawn.")
    # A zero under a label such as "n/a" only holds the place.
    shown = (mark.drawn or mark.label) and (mark.value or not mark.typed)
    return [(unit, drawn, f"{drawn:f}")] if shown else []


def _in_place_of_value(mark: Mark, unit: Unit) -> Figure | None:
    """A remark, a change or a rate over an amount is about something else."""
    figure = None if mark.typed.startswith(("+", "▲", "▼")) else parse_figure(mark.typed)
    figure = figure or hedged_figure(mark.typed)
    return figure if figure and (unit.scale in RATE_SCALES or figure.unit.scale not in RATE_SCALES) else None


def _with_stored(point: Point, mark: Mark, scaling: Scaling) -> Point:
    """What a label rounds. A label that says something else has nothing stored behind it."""
    stored = _plain(mark.value / scaling.divisor).copy_sign(point.value)
    return replace(point, stored=stored) if stored != point.value and label_reading(mark) else point


def _typed_share(mark: Mark) -> str:
    rates = [figure for figure in find_figures(mark.typed) if figure.unit.scale == "percent"]
    if len(rates) != 1:
        return ""
    printed = hedge_around(mark.typed, rates[0]) or rates[0]
    return mark.typed[printed.start : printed.end]


def _plain(number: Decimal) -> Decimal:
    """With no exponent, and no zeros that dividing left."""
    return Decimal(f"{number.normalize():f}")
