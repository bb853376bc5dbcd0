"""The periods that an axis's labels name, read together since each alone may be cut short."""

import re
from dataclasses import replace
from itertools import pairwise

from clairfin.documents.charts.categories import Category
from clairfin.finance.period_parser import find_periods, period_of
from clairfin.finance.period_runs import spelt_out, with_years
from clairfin.finance.periods import MONTH_NAMES, FiscalCalendar, Period, relabelled

LAST_SHORT_YEAR = 50
RECENT_YEARS = range(2015, 2037)
"""Bare numbers such as 16 18 20 are years only if the last would be one of these."""
_MONTH = "|".join(name[:3] for name in MONTH_NAMES)
_MONTH_AND_NUMBER = re.compile(rf"(?i:((?:{_MONTH})[a-z]*)\.?)[ /,-]*['’]?(\d\d)")
_NUMBER_AND_PART = re.compile(rf"(\d\d)[ :-]?([QH][1-4]|(?i:{_MONTH}))")
_NUMBERED_MONTH = re.compile(r"(0?[1-9]|1[0-2])/(\d\d)")
_TO_DATE = re.compile(r"\b(?:ytd|year.to.date)\b", re.IGNORECASE)
_SHORT_RUN = re.compile(r"(\d\d)[-–](\d\d)")
_SHORT_YEAR = re.compile(r"['’‘]?(\d\d)([A-Za-z]?)")


def periods_of(categories: list[Category]) -> list[Period | None]:
    return periods_under([one.label.text for one in categories], [one.group for one in categories])


def periods_under(labels: list[str], outer: list[str]) -> list[Period | None]:
    """`outer` has each label's group, such as the year of a quarter, or an empty text."""
    texts, groups = _in_full(labels), _in_full(outer)
    if any(groups):
        texts = _parts_in_full(texts)
    spelt = spelt_out(texts)
    periods = [period_in(spelt.get(text, text), group) for group, text in zip(groups, texts, strict=True)]
    # A year to date runs to the quarter that it is shown with.
    quarters = {f"Q{period.quarter}" for period in periods if period and period.quarter}
    for index, label in enumerate(map(" ".join, zip(groups, texts, strict=True))):
        if len(quarters) == 1 and periods[index] is None and _TO_DATE.search(label):
            periods[index] = period_of([*quarters, label])
    return with_years(periods, FiscalCalendar())


def with_runs_in_full(categories: list[Category]) -> list[Category]:
    """ "97–99, 00–09, 10–19" are runs of years. Ages and sizes have no leading zero."""
    runs = [_SHORT_RUN.fullmatch(category.label.text) for category in categories]
    # "08-09, 09-10" are fiscal years, and are left as printed.
    if sum(map(bool, runs)) < 2 or not any(r and r[1][0] == "0" and int(r[2]) > int(r[1]) + 1 for r in runs):
        return categories
    return [
        replace(one, label=replace(one.label, text=f"{_year(run[1])}–{run[2]}")) if run else one
        for one, run in zip(categories, runs, strict=True)
    ]


def in_era_of(titles: list[str], periods: list[Period | None]) -> list[Period | None]:
    """Bare years under a title that says "since EFY2005" are counted as that one is."""
    years = {period.year for period in periods if period}
    named = (mention.period for title in titles for mention in find_periods(title))
    era = next((period.era for period in named if period.era and period.year in years), "")
    return [
        relabelled(replace(p, era=era, fiscal=True))
        if era and p and p.year and p.months == 12 and not p.fiscal
        else p
        for p in periods
    ]


def period_in(text: str, group: str = "") -> Period | None:
    """A label is a period only if little else is in it: "Bonds due 2030" is a category."""
    named = sum(mention.end - mention.start for mention in find_periods(text))
    period = period_of([group, text])
    return (
        period
        if period and (2 * named >= len(text) or (len(text) <= 9 and not named and not group))
        else None
    )


def _in_full(texts: list[str]) -> list[str]:
    """Axes shorten years in ways that only a run of labels explains: 16 18 20, May/25, 23Q1."""
    short = [_SHORT_YEAR.fullmatch(text) for text in texts]
    if all(match or re.fullmatch(r"\d{4}[A-Za-z]?", text) for match, text in zip(short, texts, strict=True)):
        full = [
            _year(match[1]) + match[2] if match else text for match, text in zip(short, texts, strict=True)
        ]
        years = [int(text[:4]) for text in full]
        steps = {after - before for before, after in pairwise(years)}
        marked = any(len(text) > 2 or text[0] == "0" for text in texts)
        ordered = steps == {-1} or (steps and min(steps) >= 0)
        if ordered and (marked or (max(steps) <= 5 and max(years) in RECENT_YEARS)):
            return full
        return texts
    if months := _numbered_months(texts):
        return months
    numbers = [match[2] for text in texts if (match := _MONTH_AND_NUMBER.fullmatch(text))]
    # Days of the month fall back as the months pass; years never do.
    steps = {int(_year(after)) - int(_year(before)) for before, after in pairwise(numbers)}
    one_month = len({text[:3] for text in texts}) == 1
    if numbers and (steps <= {0, 1} or (one_month and len(steps) == 1 and max(steps) <= 5)):
        texts = [f"{m[1]} {_year(m[2])}" if (m := _MONTH_AND_NUMBER.fullmatch(t)) else t for t in texts]
    return [f"{m[2]} {_year(m[1])}" if (m := _NUMBER_AND_PART.fullmatch(t)) else t for t in texts]


def _numbered_months(texts: list[str]) -> list[str]:
    """ "9/22, 12/22, 3/23" are months if they keep step. "08/09, 09/10" do not, and are fiscal years."""
    dates = [(int(_year(m[2])), int(m[1])) for text in texts if (m := _NUMBERED_MONTH.fullmatch(text))]
    steps = {abs(12 * (year - before[0]) + month - before[1]) for before, (year, month) in pairwise(dates)}
    regular = len(dates) == len(texts) and steps in ({1}, {3}, {6}, {12})
    return [f"{MONTH_NAMES[month - 1]} {year}" for year, month in dates] if regular else []


def _year(digits: str) -> str:
    return ("20" if int(digits) <= LAST_SHORT_YEAR else "19") + digits


def _parts_in_full(texts: list[str]) -> list[str]:
    """Under a year, I to IV and 1 to 4 are quarters, and 1 to 12 or a run of initials are months."""
    quarters = {"I": "Q1", "II": "Q2", "III": "Q3", "IV": "Q4", "1": "Q1", "2": "Q2", "3": "Q3", "4": "Q4"}
    if set(texts) <= set(quarters) and len(set(texts)) == 4:
        return [quarters[text] for text in texts]
    if all(text.isdigit() and 1 <= int(text) <= 12 for text in texts) and max(map(int, texts)) > 4:
        return [MONTH_NAMES[int(text) - 1] for text in texts]
    initials = "".join(name[0] for name in MONTH_NAMES) * (len(texts) // 12 + 2)
    if (
        len(texts) > 3
        and all(len(text) == 1 for text in texts)
        and (at := initials.find("".join(texts))) >= 0
    ):
        return [MONTH_NAMES[(at + index) % 12] for index in range(len(texts))]
    return texts
