"""Dates as exports write them, which only the rest of their sheet explains."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby

from clairfin.documents.tables.raw_grid import GridCell
from clairfin.errors import DocumentError
from clairfin.finance.periods import MONTH_NAMES

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = r"(?P<month>0?[1-9]|1[0-2])"
_DAY = r"0?[1-9]|[12]\d|3[01]"
_TIME = r"(?:[ T]\d\d?:\d\d.*)?"
_YEAR_LAST = re.compile(rf"(?P<first>{_DAY})(?P<mark>[-/.])(?P<second>{_DAY})(?P=mark){_YEAR}{_TIME}")
_YEAR_FIRST = re.compile(rf"{_YEAR}[-/.]{_MONTH}[-/.](?P<day>{_DAY}){_TIME}")
_PADDED = re.compile(r"\d{4}\D\d\d\D\d\d")
"""The period parser reads this one as it is."""
_MONTH_THEN_YEAR = re.compile(rf"{_MONTH}[-/]{_YEAR}")
_YEAR_THEN_PAIR = re.compile(rf"{_YEAR}/(?P<month>\d\d?)")
_YEAR_AS_AMOUNT = re.compile(r"(?:19|20)\d\d\.0|(?:1,9|2,0)\d\d")
_RUN_TOGETHER = re.compile(rf"{_YEAR}(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])?")
_NAMES_DATES = re.compile(r"(?:[a-z]+[ _])?date|(?:year[ _]?)?month|period", re.IGNORECASE)
_MAX_DATE_COLUMNS = 3
_NAMES_YEARS = re.compile(r"(?:(?:fiscal|financial)[ _])?year|fy", re.IGNORECASE)


def with_plain_dates(cells: list[GridCell], name: str) -> list[GridCell]:
    """`cells` are in reading order. Dates that could be misread are put in words, and years made bare."""
    plain = _years(cells) | _months(cells) | _run_together(cells) | _days(cells, name)
    return [replace(cell, text=plain[at]) if at in plain else cell for at, cell in enumerate(cells)]


def _matches(pattern: re.Pattern[str], cells: list[GridCell]) -> dict[int, re.Match[str]]:
    return {at: match for at, cell in enumerate(cells) if (match := pattern.fullmatch(cell.text))}


def _in_words(year: str, month: str, day: str = "") -> str:
    return f"{MONTH_NAMES[int(month) - 1]} {f'{int(day)}, ' if day else ''}{year}"


def _years(cells: list[GridCell]) -> dict[int, str]:
    """A year stored as a number may show as 2024.0 or 2,024: under "Year", or in a run over the figures."""
    found = {at: cells[at].text.replace(",", "")[:4] for at in _matches(_YEAR_AS_AMOUNT, cells)}
    if not found:
        return {}
    columns = {cell.column for cell in cells if _NAMES_YEARS.fullmatch(cell.text)}
    years = {at: year for at, year in found.items() if cells[at].column in columns}
    rows = (list(row) for _, row in groupby(range(len(cells)), lambda at: cells[at].row))
    header = next((row for row in rows if len(row) > 1), [])
    run = sorted(int(found[at]) for at in header if at in found)
    if len(run) > 1 and run == list(range(run[0], run[0] + len(run))):
        years |= {at: found[at] for at in header if at in found}
    return years


def _months(cells: list[GridCell]) -> dict[int, str]:
    """2011/12 is a month beside 2011/11, and a fiscal year beside 2012/13 or 2010/11."""
    pairs = _matches(_YEAR_THEN_PAIR, cells)
    numbers = [(int(match["year"]), int(match["month"])) for match in pairs.values()]
    fiscal = all(pair == (year + 1) % 100 for year, pair in numbers)
    monthly = not fiscal and all(1 <= pair <= 12 for _, pair in numbers)
    found = _matches(_MONTH_THEN_YEAR, cells) | (pairs if monthly else {})
    return {at: _in_words(match["year"], match["month"]) for at, match in found.items()}


def _run_together(cells: list[GridCell]) -> dict[int, str]:
    """202403 and 20240331, where they fill a column that is named for dates."""
    plain: dict[int, str] = {}
    for head in [cell for cell in cells if _NAMES_DATES.fullmatch(cell.text)][:_MAX_DATE_COLUMNS]:
        under = [at for at, cell in enumerate(cells) if cell.column == head.column and cell.row > head.row]
        dates = {at: match for at in under if (match := _RUN_TOGETHER.fullmatch(cells[at].text))}
        # 202401 to 202404 may be quarters, and a "period" may be counted from any month.
        months = "month" in head.text.lower() or all(date["day"] for date in dates.values())
        if months and all(at in dates or not cells[at].text.isdecimal() for at in under):
            plain |= {at: _in_words(*date.groups("")) for at, date in dates.items()}
    return plain


def _days(cells: list[GridCell], name: str) -> dict[int, str]:
    plain = {
        at: _in_words(*match.group("year", "month", "day"))
        for at, match in _matches(_YEAR_FIRST, cells).items()
        if not _PADDED.match(match[0])
    }
    dates = _matches(_YEAR_LAST, cells)
    doubtful = {at: match for at, match in dates.items() if _reads_either_way(match)}
    if order := _month_and_day(list(dates.values())):
        return plain | {at: _in_words(*match.group("year", *order)) for at, match in doubtful.items()}
    _refuse_doubt(cells, dates, doubtful, name)
    return plain


def _reads_either_way(date: re.Match[str]) -> bool:
    first, second = int(date["first"]), int(date["second"])
    return first != second and max(first, second) <= 12


def _month_and_day(dates: list[re.Match[str]]) -> tuple[str, str] | None:
    """Which number is the month and which the day. Dates with points put the day first."""
    day_first = any(int(date["first"]) > 12 for date in dates)
    month_first = any(int(date["second"]) > 12 for date in dates)
    if day_first == month_first:
        return ("second", "first") if not day_first and all(date["mark"] == "." for date in dates) else None
    return ("second", "first") if day_first else ("first", "second")


def _refuse_doubt(
    cells: list[GridCell], dates: dict[int, re.Match[str]], doubtful: dict[int, re.Match[str]], name: str
) -> None:
    """Such a date gives only its year, which will do unless its row or column has another in that year."""
    lines = {
        at: [("row", cells[at].row, date["year"]), ("column", cells[at].column, date["year"])]
        for at, date in dates.items()
    }
    counts = Counter(line for line, _ in {(line, cells[at].text) for at in dates for line in lines[at]})
    for at in doubtful:
        if any(counts[line] > 1 for line in lines[at]):
            raise DocumentError(
                f"{name} has {cells[at].text} at {cells[at].place.locator}, and nothing shows whether the "
                "day or the month comes first. Write its dates year first, as in 2024-03-31."
            )
