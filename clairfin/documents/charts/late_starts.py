"""Lines whose first year label stands under their first point, in whatever month that falls."""

from dataclasses import replace

from clairfin.documents.charts.timelines import Sample, Timeline
from clairfin.documents.model import Chart, Profile, Series
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period

ON_LABEL = 0.3
"""In months."""
USUAL_DELAY = 3
"""Months. Beyond one step of its own, a report's latest data are seldom older."""


def is_start_assumed(samples: list[Sample], timeline: Timeline, titles: list[str]) -> bool:
    """Whether only a year under its first point says that it starts in January."""
    first = samples[0].period if samples else None
    if not first or first.fiscal or not _last_month(first):
        return False
    titled = any(_last_month(found.period) for title in titles for found in find_periods(title))
    return not titled and abs(timeline.months_at(samples[0].mark.x)) < ON_LABEL


def without_late_starts(chart: Chart, profile: Profile) -> Chart:
    kept = tuple(series for series in chart.series if not _stops_short(series, profile))
    if len(kept) == len(chart.series):
        return chart
    cause = "its axis gives only years, and its series seem to start in another month than January"
    return replace(chart, series=kept, unreadable="" if kept else cause)


def _stops_short(series: Series, profile: Profile) -> bool:
    """Counted from January, a series that starts later ends some months before its report does."""
    reported = profile.period
    last = series.points[-1].period if series.start_assumed and series.points else None
    if not (last and last.year and reported and reported.year) or _last_month(last) == 12:
        return False
    end = _last_month(reported) or 12 * (profile.kind == "annual report" and not reported.fiscal)
    delay, step = 12 * (reported.year - last.year) + end - _last_month(last), last.months or 1
    return bool(end) and step + USUAL_DELAY < delay < 12 + step


def _last_month(period: Period) -> int:
    """Zero for a whole year, or for a part of a fiscal one."""
    return period.month or (0 if period.fiscal else 3 * (period.quarter or 0) + 6 * (period.half or 0))
