"""The periods that a follow-up counts from the last one: "the year before", "Q3", "the six months"."""

import re
from calendar import month_name, monthrange
from dataclasses import replace

from clairfin.finance.number_words import SMALL_NUMBERS
from clairfin.finance.periods import FiscalCalendar, Period, length_of, month_closed_by, relabelled, shift
from clairfin.finance.relative import YEAR, Present
from clairfin.query import cues
from clairfin.query.model import When

RELATIVE = cues.cue(
    r"(?:the )?(?P<past>(?:prior|previous|last) )?(?P<closing>(?:fiscal )?year[ -]end|(?:start"
    r"|beginning) of the year)",
    r"(?:the )?(?P<same>same|corresponding) \w+ (?:of |in )?(?:the |a |one )?"
    r"(?:(?:last|prior|previous) year|year (?:earlier|before|ago))",
    r"(?:the )?(?:prior|previous|preceding) (?P<several>two|three|four|[2-4]) (?P<units>year|quarter|month)s",
    r"(?:the )?(?P<ago>year[ -]ago) (?:quarter|period|month|figure)",
    r"(?:the )?(?:(?P<back>prior|previous|preceding|last)|next|following|coming)[ -](?:fiscal |financial )?"
    r"(?P<unit>year|yr|quarter|month|period)(?:'s)?(?! end(?:ed|ing)| of)",
    r"(?:(?P<each>the )?(?P<count>\w+) (?=\w+s )|the |a |one )?(?P<span>year|quarter|month|period|one)s? "
    r"(?:(?P<earlier>before|earlier|ago|prior|back)|after|later)(?: (?:to )?that| then)?",
    r"(?P<then>(?:that|(?:the |that )?same) (?:year|quarter|month|period|date|time|point)|(?:back|by) then)",
    r"(?P<before>before) that",
    r"(?:the )?(?:(?:first )?(?P<length>six|nine|6|9)[ -]months?(?! end| to| before| earlier)(?: period)?"
    r"|(?<=the )(?P<half>half(?:[ -]year)?)|(?<!on )the (?P<quarter>quarter(?: alone)?$)"
    r"|(?P<whole>(?:full|whole)[ -]year|year as a whole)|(?P<to_date>year[ -]to[ -]date|YTD))",
)
BOTH = cues.cue(
    r"(?:in|at|for|on) (?:both|(?:those|these|the same|each of those)(?: two)?|the two) "
    r"(?:years|dates|periods|quarters|months)|^both years|both years$"
)


def in_year_of(when: When, last: Period | None, whole_year: bool) -> When:
    """ "And Q3?" keeps the last year, "and 2023?" keeps the last quarter, and either stays fiscal."""
    period = when.period
    years = (
        period.year - last.year
        if period and last and period.label.isdecimal() and period.year and last.year
        else 0
    )
    if years and last and 0 < length_of(last) < YEAR and not whole_year:
        return _years_on(last, years)
    if period and last and last.fiscal and period.label.isdecimal():
        return When(relabelled(replace(period, fiscal=True, era=last.era)))
    if period is None or period.year or last is None or last.year is None:
        return when
    fiscal = last.fiscal and (not period.month or bool(last.month))
    return When(relabelled(replace(period, year=last.year, fiscal=fiscal, era=last.era, split=last.split)))


def _years_on(period: Period, years: int) -> When:
    # A year that is counted in weeks closes on another day each time.
    if period.year and period.month and period.day and period.day != monthrange(period.year, period.month)[1]:
        period = replace(period, month=month_closed_by(period.month, period.day), day=None)
    return When(shift(period, years=years))


def year_of(period: Period) -> Period:
    return relabelled(Period("", period.year, period.fiscal, months=12, split=period.split, era=period.era))


def _lengthened(said: re.Match[str], last: Period) -> When | None:
    """The year of the last period, or the months of it that end with that period."""
    year, length = year_of(last), "6" if said["half"] else said["length"]
    if said["whole"]:
        return When(year)
    if said["quarter"]:
        quarter = replace(last, months=3, half=None, quarter=last.quarter or (last.half and 2 * last.half))
        return When(relabelled(quarter)) if quarter.quarter or quarter.month else None
    months = SMALL_NUMBERS.get(length.lower()) or int(length) if length else 3 * (last.quarter or 0)
    if not months:
        return None
    if last.month:
        return When(relabelled(replace(last, months=months)))
    if said["half"] and (last.quarter or 0) > 2:
        return When(relabelled(replace(year, months=months, half=2)))
    return When(relabelled(replace(year, months=months, half=1 if months == 6 else None)))


def _closing(said: re.Match[str], anchor: When, calendar: FiscalCalendar) -> When:
    """Within a year, "at year end" is the end of the one before."""
    period, month = anchor.period, calendar.end_month or YEAR
    within = period and not period.fiscal and (period.month or 3 * (period.quarter or 0))
    if period and period.year and within and within != month:
        return When(relabelled(Period("", period.year - (month > within), month=month, months=0)))
    return anchor if not said["past"] and said["closing"].lower().endswith("end") else anchor.earlier()


def counted_from(said: re.Match[str], anchor: When, present: Present) -> list[When]:
    """ "Two years before" is one period, and "the two years before" are two. Empty if none can be."""
    if said["closing"]:
        return [_closing(said, anchor, present.calendar)]
    if said["to_date"] and anchor.period and anchor.period.month and not anchor.period.quarter:
        return [When(so_far)] if (so_far := present.to_date(anchor.period, trailing=False)) else []
    count = (said["count"] or said["several"] or "1").lower()
    steps = int(count) if count.isdecimal() and len(count) < 3 else SMALL_NUMBERS.get(count)
    if not steps:
        return []
    whens = [
        _counted(said, anchor, each)
        for each in range(1 if said["each"] or said["several"] else steps, steps + 1)
    ]
    return [each for each in whens if each] if all(whens) else []


def _counted(said: re.Match[str], anchor: When, steps: int) -> When | None:
    if said["then"]:
        return anchor
    if said["length"] or said["half"] or said["quarter"] or said["whole"] or said["to_date"]:
        return _lengthened(said, anchor.period) if anchor.period and anchor.period.year else None
    unit = (said["unit"] or said["units"] or said["span"] or "period").lower()
    unit = "year" if said["same"] or said["ago"] or unit == "yr" else unit
    period, back = (
        anchor.period,
        any(said[name] for name in ("same", "ago", "several", "back", "earlier", "before")),
    )
    if period and period.month and period.year is None and unit == "month":
        month = (period.month - 1 + (-steps if back else steps)) % 12 + 1
        return When(replace(period, label=month_name[month], month=month, day=None))
    if period is None or period.year is None:
        return anchor.earlier(steps) if back and unit == "year" else None
    steps = -steps if back else steps
    if unit == "year":
        return _years_on(period, steps)
    months = {"quarter": 3, "month": 1}.get(unit, length_of(period))
    if period.month and length_of(period) in (0, 1) and months:
        moved = shift(replace(period, months=months), steps=steps)
        return When(relabelled(replace(moved, months=period.months if period.day else 1)))
    return When(shift(period, steps=steps)) if length_of(period) == months else None
