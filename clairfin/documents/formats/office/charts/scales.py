"""The unit of a series. Formats, display units and titles may all speak of one scale, which counts once."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from clairfin.documents.charts.series_points import completed
from clairfin.documents.charts.unit_notes import is_money
from clairfin.documents.formats.office.charts.plotted import Mark, Plotted, Unclear
from clairfin.documents.formats.office.number_formats import Display
from clairfin.documents.tables.stated_units import (
    NO_UNIT,
    caption_unit,
    label_unit,
    magnifies,
    states_whole_units,
)
from clairfin.finance.figures import Figure, find_figures, parse_figure
from clairfin.finance.hedges import hedge_around
from clairfin.finance.units import RATE_SCALES, SCALE_FACTORS, Unit

_HUNDREDTH = Decimal("0.01")
_DIVISORS = (Decimal(1), _HUNDREDTH, *(Decimal(1000) ** power for power in range(1, 5)))
_SCALE_NAMES = {factor: name for name, factor in SCALE_FACTORS.items() if factor > 1}
_ASIDE = re.compile(r"\([^()]*\)")
_CLAUSE_END = re.compile(r"(?<=\))\s*(?:,|;|&|\band\b|\bvs\b\.?)|(?:\band\b|&|;)(?![^(]*\))")


class Scaling(NamedTuple):
    """A stored value, divided by `divisor`, is a number of `unit`."""

    divisor: Decimal
    unit: Unit


class Reading(NamedTuple):
    """A label's figure, and what the stored value was divided by to give it."""

    text: str
    figure: Figure
    divisor: Decimal


def label_reading(mark: Mark) -> Reading | None:
    """None where a mark has no label, or a typed one that does not give its value in any scale."""
    if mark.label:
        return _formatted(mark.label, mark.value)
    whole = parse_figure(mark.typed)
    for figure in [whole] if whole else find_figures(mark.typed):
        rounding = Decimal(1).scaleb(int(figure.value.as_tuple().exponent)) / 2
        for divisor in _DIVISORS[:2] if figure.unit.scale in RATE_SCALES else _DIVISORS:
            if figure.value and abs(abs(mark.value / divisor) - abs(figure.value)) <= rounding:
                # Whoever types the label of a bar that hangs down may leave out the minus.
                signed = replace(figure, value=-abs(figure.value)) if mark.value < 0 else figure
                printed = hedge_around(mark.typed, figure) or figure
                return Reading(mark.typed[printed.start : printed.end], signed, divisor)
    return None


def _formatted(seen: Display | None, value: Decimal) -> Reading | None:
    if not (seen and seen.stored):
        return None
    figure = parse_figure(seen.text) or next(iter(find_figures(seen.text)), None)
    divisor = Decimal(f"{abs(value / seen.stored):.9g}").normalize()
    return Reading(seen.text, figure, divisor) if figure else None


def _as_labelled(series: Plotted) -> Scaling | None:
    """By its largest labelled value, since a format may choose a scale by size."""
    marks = sorted(series.marks, key=lambda mark: -abs(mark.value))
    reading = next(filter(None, (label_reading(mark) for mark in marks)), None)
    return reading and Scaling(reading.divisor, reading.figure.unit)


def _scalings(series: Plotted, chart: list[Plotted]) -> Iterator[Scaling]:
    """Each way in which the chart shows values on this series' axis."""
    axis, labelled = series.axis, _as_labelled(series)
    largest = max((abs(mark.value) for mark in series.marks), default=Decimal(0))
    if labelled:
        yield labelled
    for number_format in filter(None, (axis.number_format, "" if labelled else series.source_format)):
        if reading := _formatted(axis.shows(largest, number_format), largest):
            yield Scaling(reading.divisor, reading.figure.unit)
    yield Scaling(axis.divisor, NO_UNIT)
    if not labelled:
        others = (_as_labelled(one) for one in chart if one.axis is axis and one is not series)
        yield from (one for one in others if one and one.unit.scale not in RATE_SCALES)


def scaling_of(series: Plotted, chart: list[Plotted], title: str, around: list[str]) -> Scaling:
    scalings = list(_scalings(series, chart))
    rates = (one for one in scalings if one.unit.scale in RATE_SCALES)
    divisor, written = next(rates, None) or max(
        scalings, key=lambda one: (one.divisor != 1, one.divisor, bool(one.unit.scale))
    )
    if written.scale not in RATE_SCALES:
        written = replace(written, currency=next((x.unit.currency for x in scalings if x.unit.currency), ""))
    axis = series.axis
    by_label = Unit(_SCALE_NAMES.get(axis.divisor, "")) if axis.divisor_label == "" else NO_UNIT
    own = [
        written,
        by_label,
        *map(caption_unit, (axis.divisor_label or "", axis.title)),
        label_unit(series.name),
        _title_unit(title, series, chart),
    ]
    further = _further_units(series, chart, title, around)
    if divisor == 1 and states_whole_units(series.name):
        return Scaling(divisor, completed(written, [label_unit(series.name)]))
    unit = completed(written, [*own, *further])
    if divisor > 1 and magnifies(unit.scale):
        currency = next((one.currency for one in (unit, *own) if one.currency), "")
        return Scaling(divisor, Unit(_agreed_scale(own, unit, divisor), currency, unit.measure))
    if divisor == 1 or unit.scale:
        return Scaling(divisor, unit)
    scale = _SCALE_NAMES.get(divisor, "")
    return Scaling(divisor if scale else Decimal(1), replace(unit, scale=scale))


def _further_units(series: Plotted, chart: list[Plotted], title: str, around: list[str]) -> list[Unit]:
    """Those of the heading and the notes. Millions of a currency there are not for a count or a ratio."""
    own = [series.name, title, series.axis.title]
    headed = _title_unit(around[0], series, chart)
    foreign = headed.currency and magnifies(headed.scale) and not is_money(_ASIDE.sub("", x) for x in own)
    noted = around[1:] if is_money(own if any(own) else around[:1]) else []
    return [*([] if foreign else [headed]), *([] if series.axis.secondary else map(caption_unit, noted))]


def _agreed_scale(own: list[Unit], nearest: Unit, divisor: Decimal) -> str:
    """Each stated scale must be that of the figures shown, or that of the stored values before dividing."""
    stated = [unit.scale for unit in own if magnifies(unit.scale)] or [nearest.scale]
    fixed = any(magnifies(unit.scale) for unit in own[:3])
    scale = stated[0] if fixed else max(stated, key=SCALE_FACTORS.__getitem__)
    factor = SCALE_FACTORS[scale]
    if factor < divisor or any(SCALE_FACTORS[one] not in (factor, factor / divisor) for one in stated):
        raise Unclear(f"It divides its values by {divisor:,f}, which does not fit the scale that it states.")
    return scale


def _title_unit(title: str, series: Plotted, chart: list[Plotted]) -> Unit:
    """ "Sales ($m) and margin (%)" gives each series the unit of its own part."""
    clauses = _CLAUSE_END.split(title)
    units = [caption_unit(clause.strip()) for clause in clauses]
    words = set(re.findall(r"[a-z]{3,}", series.name.lower()))
    shared = [len(words & set(re.findall(r"[a-z]{3,}", clause.lower()))) for clause in clauses]
    two_axes = any(one.axis.secondary for one in chart)
    if not two_axes and len(set(units) - {NO_UNIT}) < 2:
        return caption_unit(title)
    if len(clauses) > 1 and shared.count(max(shared)) == 1:
        return units[shared.index(max(shared))]
    return NO_UNIT if series.axis.secondary else units[0]
