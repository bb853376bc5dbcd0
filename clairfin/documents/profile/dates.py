"""The dates that a report's periods are said to end on, in its text and over its columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from clairfin.documents.model import Table
from clairfin.finance.periods import MONTH_NAMES, Period
from clairfin.finance.spans import YEARS_READ

# The patterns are for lower-cased text, which is searched several times faster.
MONTHS = [name[:3].lower() for name in MONTH_NAMES]
MONTH = rf"({'|'.join(MONTHS)})[a-z]*\.?"
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?\b"
DATE = rf"(?:{_DAY} (?:of )?)?\b{MONTH}(?: {_DAY})?"
"""Its three groups are the day if that comes first, the month, and the day if that comes last."""
_ENDED_ON = re.compile(rf"ended:? (?:on )?{DATE},? (\d{{4}})")


def ended_dates(lower: str) -> Counter[date]:
    found = (
        _date(int(year), MONTHS.index(month) + 1, int(before or after or 0))
        for before, month, after, year in _ENDED_ON.findall(lower)
    )
    return Counter(day for day in found if day)


def periods_of(table: Table) -> list[Period]:
    """The periods that a table gives actual figures for, each once."""
    periods = {id(c.period): c.period for c in table.cells if c.status == "actual" and c.value is not None}
    return list(dict.fromkeys(period for period in periods.values() if period and period.year))


def column_dates(tables: Sequence[Table]) -> Iterator[tuple[date, Period]]:
    for table in tables:
        for period in periods_of(table):
            if day := printed_date(period):
                yield day, period


def printed_date(period: Period) -> date | None:
    if period.fiscal or period.era:
        return None
    return _date(period.year or 0, period.month or 0, period.day or 0)


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if year in YEARS_READ else None
    except ValueError:
        return None
