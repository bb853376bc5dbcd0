"""Ties each mark to a category, or to a period on an axis of time with fewer labels than points."""

import cmath
import math
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from clairfin.documents.charts.categories import Category
from clairfin.documents.charts.ink import Ink
from clairfin.documents.charts.line_traces import POINT_RADIUS, height_at
from clairfin.documents.charts.traces import Mark, Plot, Trace
from clairfin.documents.pdf.clustering import clusters, grouped
from clairfin.documents.pdf.geometry import bounds, grown, pitch_of, spot, straight_fit
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period, relabelled, shift

STEPS = (1, 3, 6, 12)
"""The months from one point to the next that a regular series may have."""
ON_BORDER = 0.4
"""A point this far from the middle of its period, as a share of it, is on its border."""


class Sample(NamedTuple):
    label: str
    period: Period | None
    mark: Mark
    spread: float = 0.0
    """In points. How far the line strays from the mark within the period."""


def _length(period: Period) -> int:
    return 3 if period.quarter else 6 if period.half else 1 if period.month else 12


def _start(period: Period) -> float:
    """In months from year zero. A fiscal year counts as if it began in January."""
    into = 3 * (period.quarter - 1) if period.quarter else 6 * ((period.half or 1) - 1)
    months = period.month - 1 if period.month and not period.quarter else into
    days = min(period.day or 1, 30) - 1
    return 12 * (period.year or 0) + months + days / 30


@dataclass(frozen=True, slots=True)
class Timeline:
    first: Period
    last: Period
    slope: float
    """Points to a month."""
    origin: float
    """The place of the first label."""
    spans: bool
    """Whether each label stands in the middle of its period, between two ticks, and not at its start."""
    ticked: bool = True
    """Whether the axis has ticks, which mark where periods start."""

    def months_at(self, x: float) -> float:
        return (x - self.origin) / self.slope


def timeline_of(
    categories: list[Category], periods: list[Period | None], plot: Plot, ink: Ink
) -> Timeline | None:
    dated = [(c.x, p) for c, p in zip(categories, periods, strict=True) if p and p.year]
    if len(dated) < max(2, 0.8 * len(categories)) or len({(_length(p), p.fiscal) for _, p in dated}) > 1:
        return None
    first, last = dated[0][1], dated[-1][1]
    if first.fiscal and first.month:
        return None
    months = [_start(period) - _start(first) for _, period in dated]
    places = [x for x, _ in dated]
    ticks = _ticks(plot, ink)
    if middles := _between_ticks(places, ticks):
        slope, origin, miss = straight_fit(list(zip(months, middles, strict=True)))
        if miss < 1 and abs(slope * _length(first) / pitch_of(ticks) - 1) < 0.1:
            return Timeline(first, last, slope, origin, spans=True)
    pairs = list(zip(months, places, strict=True))
    slope, origin, miss = straight_fit(pairs)
    if miss > 1 and len(pairs) > 3 and _length(first) == 12:
        # A series that starts in mid-year has its first label there, and the others where years open.
        pace, opening, stray = straight_fit(pairs[1:])
        if stray < 1 and opening < places[0] < opening + 12 * pace:
            slope, origin, miss = pace, opening, stray
    if slope <= 0 or miss > max(1.5, 0.3 * slope):
        return None
    # Where ticks are years apart, a label may stand half its period from one.
    half = slope * _length(first) / 2
    gaps = [min(abs(tick - x) for tick in ticks) for x in places] if ticks else []
    spans = sum(abs(gap - half) < 0.2 * half + 0.1 for gap in gaps) > 0.7 * len(places)
    return Timeline(first, last, slope, origin, spans, bool(ticks))


def _between_ticks(places: list[float], ticks: list[float]) -> list[float]:
    """The middle of each label's interval, if labels stand between ticks. One cut short is made whole."""
    if len(ticks) < 2:
        return []
    pitch = (ticks[-1] - ticks[0]) / round((ticks[-1] - ticks[0]) / pitch_of(ticks))
    counts = [(x - ticks[0]) / pitch for x in places]
    if sum(abs(count % 1 - 0.5) < 0.15 for count in counts) < max(1, len(counts) - 2):
        return []
    return [ticks[0] + (math.floor(count) + 0.5) * pitch for count in counts]


def _ticks(plot: Plot, ink: Ink) -> list[float]:
    """The longest ticks along the plot's foot, from left to right."""
    rect = plot.rect
    # Thin bars stand on the same line as ticks.
    bars = (mark for trace in plot.traces if trace.kind == "bar" for mark in trace.marks)
    thin = {round(bar.x, 1) for bar in bars if bar.rect.width < 1.5}
    ticks = [
        rule
        for rule in ink.upright
        if round(rule.at, 1) not in thin
        if rect.left + 1 < rule.at < rect.right - 1 and 1 < rule.end - rule.start < 4 * plot.size
        if rule.start - 1 <= rect.bottom <= rule.end + 1
    ]
    for alike in clusters(ticks, lambda rule: rule.end - rule.start, 0.3)[::-1]:
        places = [group[0] for group in clusters((rule.at for rule in alike), float, 0.3)]
        pitch = pitch_of(places)
        even = all(
            abs(math.remainder(after - before, pitch)) < 0.1 * pitch for before, after in pairwise(places)
        )
        if len(places) > 1 and even and places[-1] - places[0] > (rect.width) / 2 - pitch:
            return places
    return []


def samples_of(
    trace: Trace, categories: list[Category], periods: list[Period | None], timeline: Timeline | None
) -> list[Sample]:
    places = [category.x for category in categories]
    pitch, step = pitch_of(places), _step(trace)
    borders = [(before + after) / 2 for before, after in pairwise(places)]
    nearest = [bisect(borders, mark.x) for mark in trace.marks]
    misses = [abs(places[index] - mark.x) for index, mark in zip(nearest, trace.marks, strict=True)]
    slack = (0.47 if trace.kind in ("bar", "marker") else 0.2) * pitch
    one_each = len(set(nearest)) == len(nearest) and max(misses) <= slack
    smooth = step < pitch / 4.5 and _runs_between(trace, places) and len(places) > 3
    if timeline and not one_each and not (smooth and _is_spline(trace, step, pitch, timeline)):
        return _on_timeline(trace, timeline, step)
    if one_each:
        marks = dict(zip(nearest, trace.marks, strict=True))
    elif trace.kind in ("line", "area") and smooth:
        marks = {
            i: _at(trace, x)
            for i, x in enumerate(places)
            if trace.marks[0].x - 1 <= x <= trace.marks[-1].x + 1
        }
    else:
        near = min(step, pitch) * (0.47 if trace.kind == "bar" else 0.3)
        close = [
            (i, mark) for i, mark, miss in zip(nearest, trace.marks, misses, strict=True) if miss <= near
        ]
        tied = len(dict(close)) == len(close) and len(close) >= len(places) / 2
        marks = dict(close) if tied and step and not _in_groups(trace, step) else {}
    samples = [
        Sample(f"{categories[index].group} {categories[index].label.text}".strip(), periods[index], mark)
        for index, mark in marks.items()
    ]
    # Nothing tells apart two points under the same label.
    counts = Counter(sample[:2] for sample in samples)
    return [sample for sample in samples if counts[sample[:2]] == 1]


def as_titled(samples: list[Sample], titles: list[str]) -> list[Sample]:
    """A year on the axis may stand under any of its months. A title that gives the span says which."""
    named = [found.period for title in titles for found in find_periods(title) if found.period.year]
    periods = [sample.period for sample in samples if sample.period and sample.period.year]
    if len(named) != 2 or len(periods) < len(samples) or not periods:
        return samples
    (opening, closing), length = named, _length(periods[0])
    late = _start(opening) - _start(periods[0])
    alike = {(_length(one), one.fiscal, one.day) for one in (*named, *periods)} == {(length, False, None)}
    if not (alike and 0 < late < 12 and _start(closing) - _start(periods[-1]) == late):
        return samples
    moved = (shift(period, steps=int(late) // length) for period in periods)
    return [
        one._replace(label=period.label, period=period) for one, period in zip(samples, moved, strict=True)
    ]


def _in_groups(trace: Trace, step: float) -> bool:
    """Bars that bunch are several series drawn alike, and not one series with some labels left out."""
    gaps = [after.x - before.x for before, after in pairwise(trace.marks)]
    least = min(gaps, default=step)
    return trace.kind == "bar" and sum(abs(gap - least) > 0.15 * least for gap in gaps) > len(gaps) / 3


def _step(trace: Trace) -> float:
    """The usual distance between points, taken over the whole series to even out rounding."""
    places = [group[0] for group in clusters([mark.x for mark in trace.marks], float, 0.01)]
    usual = pitch_of(places)
    overall = (places[-1] - places[0]) / max(1, len(places) - 1)
    if usual < 1 and all(after - before < overall + 0.3 for before, after in pairwise(places)):
        return overall
    steady = [b - a for a, b in pairwise(places) if abs(b - a - usual) < 0.3 * usual]
    return sum(steady) / len(steady) if steady else usual


def _runs_between(trace: Trace, places: list[float]) -> bool:
    return all(min(abs(mark.x - x) for x in places) < 1 for mark in (trace.marks[0], trace.marks[-1]))


def _is_spline(trace: Trace, step: float, pitch: float, timeline: Timeline) -> bool:
    """A smoothed line may come as many short segments, which are no data. It has no corners."""
    slopes = [math.atan2(b.end - a.end, b.x - a.x) for a, b in pairwise(trace.marks)]
    bends = [after - before for before, after in pairwise(slopes)]
    reversals = sum(a * b < -1e-4 for a, b in pairwise(bends))
    months = step / timeline.slope
    regular = any(abs(months - usual) < 0.03 * usual for usual in STEPS)
    return not regular and reversals <= 2 * (trace.marks[-1].x - trace.marks[0].x) / pitch


def _at(trace: Trace, x: float) -> Mark:
    """The line at a category: its own point if it has one there, since labels are centred only roughly."""
    nearest = min(trace.marks, key=lambda mark: abs(mark.x - x))
    if abs(nearest.x - x) < 0.5:
        return nearest
    end = height_at(trace.marks, x)
    feet = [replace(mark, end=mark.start) for mark in trace.marks if mark.start is not None]
    rect, start = grown(spot(x, end), POINT_RADIUS), height_at(feet, x) if feet else None
    return replace(nearest, x=x, end=end, rect=rect, start=start, printed=None)


def _on_timeline(trace: Trace, timeline: Timeline, step: float) -> list[Sample]:
    length = _length(timeline.first)
    months = step / timeline.slope
    whole = round(months / 12) * 12
    every = next((usual for usual in (*STEPS, whole) if abs(months - usual) < 0.08 * usual), None)
    if every is None or (timeline.first.fiscal and every == 1):
        return _by_month(trace, timeline) if trace.kind in ("line", "area") and months < 1.1 else []
    unit = min(every, length)
    if unit < length and not timeline.spans:
        opening, closing = (timeline.months_at(trace.marks[at].x) for at in (0, -1))
        labelled = _start(timeline.last) - _start(timeline.first)
        # Whole years that end under their labels are drawn just like years that start there and are cut.
        if abs(opening + length - unit) < unit / 4 > abs(closing - labelled):
            return []
        centred = not timeline.ticked and abs(opening + (length - unit) / 2) < unit / 4
        timeline = replace(timeline, spans=centred)
    # Steps are counted from the first label's own point, or from the middle of its period's first part.
    lead = (length - unit) / 2 if timeline.spans else 0
    counts = [(timeline.months_at(mark.x) + lead) / unit for mark in trace.marks]
    phase = cmath.phase(sum(cmath.rect(1, math.tau * count) for count in counts)) / math.tau
    doubtful = False
    if abs(phase) > ON_BORDER and trace.kind != "bar":
        # Points on the borders between periods close them, unless the series starts where a year does.
        opens = round(counts[0] + 0.5) * unit % 12 == 0
        ends_year = round(counts[-1] + 0.5) * unit % 12 == 0
        if unit == length:
            opens = counts[-1] < (_start(timeline.last) - _start(timeline.first)) / unit and counts[0] < 0
        phase = phase % 1 - (opens and (unit == length or not timeline.spans))
        doubtful = unit < length and (not timeline.spans or (opens and not ends_year))
    samples: dict[int, Sample] = {}
    for index, (count, mark) in enumerate(zip(counts, trace.marks, strict=True)):
        steps = round(count - phase)
        if steps in samples and trace.kind in ("bar", "marker"):
            return []
        period = _stepped(timeline.first, steps, unit)
        beside = trace.marks[max(index - 1, 0) : index + 2] if doubtful else [mark]
        samples[steps] = Sample(
            period.label, period, mark, max(abs(other.end - mark.end) for other in beside)
        )
    return list(samples.values())


@lru_cache(maxsize=4096)
def _stepped(first: Period, steps: int, months: int) -> Period:
    """The period of that many months that is some steps after the first one in a label's period."""
    if months == _length(first) and not first.day:
        return shift(first, steps=steps)
    year, into = divmod(int(_start(first)) + steps * months, 12)
    part = into // months + 1
    whole = Period("", year, first.fiscal, months=months, split=first.split, era=first.era)
    if months == 1:
        return relabelled(replace(whole, month=part))
    return relabelled(
        replace(whole, quarter=part if months == 3 else None, half=part if months == 6 else None)
    )


def _by_month(trace: Trace, timeline: Timeline) -> list[Sample]:
    """A daily or weekly line gives each month one level that it took, with an error that covers the rest."""
    first = timeline.first
    months = 12 if first.fiscal else 1
    lead = _length(first) / 2 if timeline.spans else _start(first) % 1
    by_period = grouped(trace.marks, lambda m: math.floor((timeline.months_at(m.x) + lead) / months + 0.01))
    periods = [_stepped(first, steps, months) for steps in by_period]
    ends = [[mark.end - (mark.start or 0) for mark in marks] for marks in by_period.values()]
    samples = []
    for period, marks, own, end in zip(
        periods, by_period.values(), ends, _levels(periods, ends), strict=True
    ):
        start = marks[0].start
        mark = replace(marks[0], end=end + (start or 0), rect=bounds(m.rect for m in marks), printed=None)
        samples.append(Sample(period.label, period, mark, max(end - min(own), max(own) - end)))
    return samples


def _levels(periods: list[Period], ends: list[list[float]]) -> list[float]:
    """The middle of each range, but the extreme where a year peaks or bottoms out, and the last value."""
    levels = [(min(own) + max(own)) / 2 for own in ends]
    levels[-1] = ends[-1][-1]
    for _, year in groupby(range(len(periods)), lambda index: periods[index].year):
        indexes = list(year)
        for extreme in (min, max) if len(indexes) > 2 else ():
            level, index = extreme((extreme(ends[index]), index) for index in indexes)
            # A year's high in December may only be a step on the way up.
            if level == extreme(end for own in ends[max(index - 1, 0) : index + 2] for end in own):
                levels[index] = level if 0 < index < len(levels) - 1 else levels[index]
    return levels
