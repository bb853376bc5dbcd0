"""Gives traces their axis, unit and status, and turns their marks into points."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from clairfin.documents.charts.axes import Axis
from clairfin.documents.charts.data_labels import axis_by_labels, measure
from clairfin.documents.charts.ink import is_grey, same_colour
from clairfin.documents.charts.label_periods import period_in
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.rates import prints_rates
from clairfin.documents.charts.timelines import Sample
from clairfin.documents.charts.traces import Plot, Trace
from clairfin.documents.model import Point, Series, Status
from clairfin.documents.pdf.geometry import holds_centre
from clairfin.documents.pdf.page import Page
from clairfin.finance.notation import EITHER_WAY
from clairfin.finance.period_parser import period_of
from clairfin.finance.periods import Period
from clairfin.finance.units import RATE_SCALES, SCALE_FACTORS, Unit, find_unit

_SIDE = (
    r"\b(?:{0}\.?h\.?s\b\.?|{0}ha\b|(?:{1})(?:[- ]hand)?(?: (?:scale|axis|side))\b"
    r"|(?<=[(,;] ){2}\b|(?<=\(){2}\b)"
)
_RIGHT = re.compile(_SIDE.format("r", "right|secondary|2nd", "right"), re.IGNORECASE)
_LEFT = re.compile(_SIDE.format("l", "left|primary", "left"), re.IGNORECASE)
_NOT_A_SCALE = re.compile(
    r"\b(?:per (?:one |1 )?|(?:than|over|under|above|below) [\d.,]+ )"
    r"(?:thousand|lakh|crore|million|billion)s?",
    re.IGNORECASE,
)
_NO_UNIT = re.compile(r"= ?100\b|\brebased\b|^(?:index|ratio|no\.? of|number)\b", re.IGNORECASE)
_RATE_WORDS = re.compile(r"\b(?:share|growth|margin|rate|ratio|yield|y-?o-?y)\b", re.IGNORECASE)
_YEARLY_RATE = re.compile(
    r"\b(?:inflation|growth)\b(?: rates?\b|.*\((?:year.on.year|y-?o-?y)\))", re.IGNORECASE
)
_PERCENT = re.compile(r",? ?(?:%|\bper ?cent(?:age)?\b)", re.IGNORECASE)
_STATUSES: dict[Status, re.Pattern[str]] = {
    "forecast": re.compile(r"\b(?:forecasts?|project(?:ed|ions?)|proj)\b", re.IGNORECASE),
    "target": re.compile(r"\btarget\)?$", re.IGNORECASE),
    "estimate": re.compile(r"\b(?:est\.|estimate\)?$)", re.IGNORECASE),
    "budget": re.compile(r"\bbudget(?:ed)?\)?$", re.IGNORECASE),
    "provisional": re.compile(r"\b(?:provisional|preliminary)\b", re.IGNORECASE),
    "revised": re.compile(r"\brevised\b", re.IGNORECASE),
}


def axis_title(axis: Axis) -> str:
    return " ".join(label.text for label in axis.titles)


def choose_axes(plot: Plot, numbers: list[Label], labels: list[Label]) -> dict[Trace, Axis]:
    """Each trace's axis. Where there are two and nothing says which, the trace is left out."""
    left, right = plot.left, plot.right
    if not (left and right):
        return dict.fromkeys(_on_only_axis(plot), plot.axes[0])
    alike = all(abs(right.value_at(y) - left.value_at(y)) < 6 * left.error_at(y) for y in left.places)
    if alike and len({axis_title(left), axis_title(right)} - {""}) < 2:
        return dict.fromkeys(plot.traces, left if left.titles or not right.titles else right)
    if parted := _parted_by_divider(plot, left, right, labels):
        return parted
    chosen = {
        trace: axis
        for trace in plot.traces
        if (axis := _stated_axis(trace, left, right) or axis_by_labels(trace, [left, right], numbers))
    }
    rest = [trace for trace in plot.traces if trace not in chosen]
    if len(set(chosen.values())) == 1:
        taken = next(iter(chosen.values()))
        if len(rest) == 1 or any((_RIGHT if taken is right else _LEFT).search(t.name) for t in chosen):
            return chosen | dict.fromkeys(rest, left if taken is right else right)
    solid = [trace for trace in plot.traces if trace.kind in ("bar", "area")]
    thin = [trace for trace in plot.traces if trace not in solid]
    if solid and len(thin) == 1:
        # The bars share one axis and the line has the other, so one series' axis settles them all.
        for under, over in ((left, right), (right, left)):
            whole = dict.fromkeys(solid, under) | {thin[0]: over}
            if chosen and all(whole[trace] is axis for trace, axis in chosen.items()):
                return whole
    return chosen


def _on_only_axis(plot: Plot) -> list[Trace]:
    """Names that speak of sides show that there is a second axis, which was not found."""
    if plot.sideways:
        return plot.traces
    if plot.left:
        return [trace for trace in plot.traces if not _RIGHT.search(trace.name)]
    stated = [trace for trace in plot.traces if _RIGHT.search(trace.name)]
    return stated or [trace for trace in plot.traces if not _LEFT.search(trace.name)]


def _parted_by_divider(plot: Plot, left: Axis, right: Axis, labels: list[Label]) -> dict[Trace, Axis]:
    """With "Lhs | Rhs" printed on the plot, marks take the axis of their side of the divider."""
    words = [word for label in labels if holds_centre(plot.area, label.rect) for word in label.words]
    ends = [word.right for word in words if word.text.lower() == "lhs"]
    starts = [word.left for word in words if word.text.lower() == "rhs"]
    if len(ends) != 1 or len(starts) != 1 or not 0 < starts[0] - ends[0] < 2 * plot.size:
        return {}
    divider = (ends[0] + starts[0]) / 2
    parts = {
        replace(trace, marks=marks): axis
        for trace in plot.traces
        for axis in (left, right)
        if (marks := [mark for mark in trace.marks if (mark.x < divider) == (axis is left)])
    }
    plot.traces = list(parts)
    return parts


def _stated_axis(trace: Trace, left: Axis, right: Axis) -> Axis | None:
    name = trace.name
    colour = trace.colour
    units = [unit_from([axis_title(axis)], axis.unit) for axis in (left, right)]
    own = find_unit(name)
    words = set(re.findall(r"[a-z]{3,}", name.lower()))
    tests = (
        [bool(_LEFT.search(name)), bool(_RIGHT.search(name))],
        [trace.side == "left", trace.side == "right"],
        [
            not is_grey(colour or 0)
            and any(same_colour(x.colour, colour, 20) for x in (*axis.titles, axis.ticks[0]))
            for axis in (left, right)
        ],
        [
            bool(words) and words <= set(re.findall(r"[a-z]{3,}", axis_title(a).lower()))
            for a in (left, right)
        ],
        [bool(own and own.scale and own.scale == unit.scale) for unit in units],
        [
            bool(_RATE_WORDS.search(name)) and trace.kind != "bar" and unit.scale in RATE_SCALES
            for unit in units
        ],
    )
    return next((left if on_left else right for on_left, on_right in tests if on_left != on_right), None)


@lru_cache(maxsize=256)
def without_side(name: str) -> str:
    """ "Real wage (right scale)" is the series "Real wage"."""
    name = _LEFT.sub("", _RIGHT.sub("", name))
    return re.sub(r"\s*\(\W*\)|(?<=\()[,; ]+|[,; ]+(?=\))", "", name).strip(" ,:;-")


def unit_from(texts: list[str], stated: Unit) -> Unit:
    """What the figures state themselves, completed from the nearest texts that do not contradict it."""
    # An index or a count is not in the currency that a title further off mentions.
    last = next((index + 1 for index, text in enumerate(texts) if _NO_UNIT.search(text)), len(texts))
    texts = [text for text in texts[:last] if not _is_base(text)]
    return completed(stated, filter(None, (find_unit(_NOT_A_SCALE.sub("", text)) for text in texts)))


def completed(unit: Unit, further: Iterable[Unit]) -> Unit:
    for found in further:
        is_rate = unit.scale in RATE_SCALES
        if (is_rate and found.scale not in RATE_SCALES) or (
            unit != Unit() and not is_rate and found.scale in RATE_SCALES
        ):
            continue
        if unit.measure.startswith("per ") or (unit.scale and found.scale not in ("", unit.scale)):
            continue
        unit = Unit(unit.scale or found.scale, unit.currency or found.currency, unit.measure or found.measure)
    return unit


def _is_base(text: str) -> bool:
    return "rebased" in text.lower() or ("= 100" in text and "(" not in text)


def series_of(
    page: Page, plot: Plot, trace: Trace, samples: list[Sample], axis: Axis | None, titles: list[str]
) -> Series | None:
    """`titles` are the texts around the chart, nearest first."""
    name = without_side(trace.name)
    printed = [figure.unit for s in samples if s.mark.printed and (figure := s.mark.printed.figure)]
    stated = next((unit for unit in ([axis.unit] if axis else []) + printed if unit != Unit()), Unit())
    if axis and not axis.unit.scale and stated.scale not in RATE_SCALES and len(printed) < len(samples):
        stated = replace(stated, scale="")
    own = [axis_title(axis)] if axis else []
    other = [axis_title(one) for one in plot.axes if one is not axis and axis]
    # The title of a chart with two scales speaks for an axis only if the axis says nothing itself.
    two_scales = bool(other) and any(own)
    bracketed = re.findall(r"\([^)]*\)|,.*|%.*|^(?i:per ?cent).*", name)
    if printed and not prints_rates(trace) and any(map(prints_rates, plot.traces)):
        titles = [_PERCENT.sub("", title) for title in titles]
    unit = unit_from([*own, *bracketed, *([] if two_scales else titles)], stated)
    if unit == Unit() and not other and any(_YEARLY_RATE.search(title) for title in titles):
        unit = Unit("percent")
    points = []
    for sample in samples:
        label, period = dated(sample.label, sample.period, name, titles)
        if point := _point(page, plot, Sample(label, period, sample.mark, sample.spread), axis, unit, trace):
            points.append(point)
    ticks = [tick.text for tick in axis.ticks if tick.figure and tick.figure.value] if axis else []
    tick = ticks[0] if ticks and all(map(EITHER_WAY.search, ticks)) else ""
    return Series(name, trace.kind, unit, tuple(points), tick) if points else None


def dated(label: str, period: Period | None, name: str, titles: list[str]) -> tuple[str, Period | None]:
    """A series named for a year dates its months; a title that names one period dates plain categories."""
    if period and period.year:
        return label, period
    named = period_in(name)
    if named and label in ("1", "2", "3", "4") and any("quarter" in title.lower() for title in titles):
        period, label = period_of([f"Q{label}"]), f"Q{label}"
    if period:
        return label, period_of([named.label, period.label]) if named else period
    return label, named or (None if re.search(r"\d", label) else title_period(titles))


def title_period(titles: list[str]) -> Period | None:
    return next(
        (period for title in titles if "=" not in title and (period := period_of([title])) and period.year),
        None,
    )


@lru_cache(maxsize=4096)
def _status_in(text: str) -> Status | None:
    return next((status for status, pattern in _STATUSES.items() if pattern.search(text)), None)


def status_of(period: Period | None, *texts: str) -> Status:
    if period and period.mark in _STATUSES:
        return period.mark
    return next(filter(None, map(_status_in, texts)), "actual")


def _point(
    page: Page, plot: Plot, sample: Sample, axis: Axis | None, unit: Unit, trace: Trace
) -> Point | None:
    mark, period = sample.mark, sample.period
    projected = trace.projected or mark.projected
    status = "forecast" if projected else status_of(period, sample.label, without_side(trace.name))
    if mark.printed and (figure := mark.printed.figure):
        value = figure.value
        if figure.unit.scale not in ("", unit.scale):
            value = value * SCALE_FACTORS[figure.unit.scale] / SCALE_FACTORS[unit.scale]
        place = page.place(mark.printed.printed_at)
        return Point(sample.label, value, place, Decimal(0), mark.printed.text, period, status)
    if axis is None or mark.floating or mark.off_scale:
        return None
    measured, error = measure(mark, axis)
    error += abs(axis.value_at(mark.end + sample.spread + trace.blur) - axis.value_at(mark.end))
    value, bound = rounded_to_error(measured, error)
    return Point(sample.label, value, page.place(plot.on_page(mark.rect)), bound, "", period, status)


def rounded_to_error(value: float, error: float) -> tuple[Decimal, Decimal]:
    """The value, to the error's second figure, and the error, widened to cover that rounding."""
    place = math.floor(math.log10(error)) - 1
    size, step = 10**place, _power_of_ten(place)
    return round(value / size) * step, (math.ceil(error / size) + 1) * step


@lru_cache(maxsize=64)
def _power_of_ten(exponent: int) -> Decimal:
    return Decimal(10) ** exponent
