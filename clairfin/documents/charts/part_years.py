"""Narrow bars for the latest halves, quarters or months, after annual ones."""

from dataclasses import replace

from clairfin.documents.charts.label_periods import period_in
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.timelines import Sample, Timeline
from clairfin.documents.charts.traces import Trace
from clairfin.finance.periods import Period, relabelled

LABEL_REACH = 1.2
"""In ems. How far to the side of a bar its "H1" or "Q1" may be."""


def part_year_samples(trace: Trace, timeline: Timeline | None, remarks: list[Label]) -> list[Sample]:
    """A bar counts if a label by it names a part of the year, and it stands in that part."""
    if not trace.narrow or timeline is None or not timeline.spans or timeline.first.months != 12:
        return []
    first = timeline.first
    parts = [(x, part) for x in remarks if (part := period_in(x.text)) and not part.year and not part.day]
    samples = []
    for mark in trace.narrow:
        years, month = divmod(timeline.months_at(mark.x) + 6, 12)
        named = {
            part
            for label, part in parts
            if abs(label.rect.centre_x - mark.x) < LABEL_REACH * label.size and _covers(part, month, first)
        }
        if len(named) == 1:
            year = (first.year or 0) + int(years)
            period = replace(named.pop(), year=year, fiscal=first.fiscal, split=first.split, era=first.era)
            period = relabelled(period)
            samples.append(Sample(period.label, period, mark))
    labels = [sample.label for sample in samples]
    return [sample for sample in samples if labels.count(sample.label) == 1]


def _covers(part: Period, month: float, year: Period) -> bool:
    end = 3 * (part.quarter or 0) or 6 * (part.half or 0) or (0 if year.fiscal else part.month or 0)
    return end - (part.months or 0) <= month <= end
