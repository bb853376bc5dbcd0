"""The days that close the quarters and years of an issuer who counts them in weeks."""

from collections import Counter
from datetime import date, timedelta

from clairfin.documents.profile.clues import Evidence
from clairfin.documents.profile.dates import column_dates, ended_dates
from clairfin.finance.periods import month_number

SAME_WEEKDAY_SHARE = 0.75
NO_MONTH_END_SHARE = 0.1
_WEEKS_A_QUARTER = 13


def closings_of(evidence: Evidence) -> tuple[date, ...]:
    """Empty unless nearly all its periods end on one day of the week, as months do not."""
    ends, balances = ended_dates(evidence.lower), Counter[date]()
    for day, period in column_dates(evidence.tables):
        (ends if (period.months or 0) >= 3 else balances)[day] += 1
    sheets = column_dates([table for table in evidence.tables if table.statement == "balance"])
    # A year's first day is 52 weeks before its last, so an opening balance proves nothing.
    ends.update(day for day, _ in sheets if day.day > 1)
    if not ends:
        return ()
    own = ends.most_common(1)[0][0]
    alike = Counter({day: count for day, count in ends.items() if day.weekday() == own.weekday()})
    odd = sum(count for day, count in alike.items() if (day + timedelta(days=1)).day != 1)
    if alike.total() < SAME_WEEKDAY_SHARE * ends.total():
        return ()
    if odd < NO_MONTH_END_SHARE * alike.total() or not any(_is_quarters_from(day, own) for day in alike):
        return ()
    alike.update({day: count for day, count in balances.items() if _is_quarters_from(day, own)})
    return tuple(sorted({month_number(day): day for day, _ in reversed(alike.most_common())}.values()))


def _is_quarters_from(day: date, closing: date) -> bool:
    """Give or take the week that a 53-week year adds."""
    weeks, days = divmod(abs((day - closing).days), 7)
    return days == 0 and weeks >= _WEEKS_A_QUARTER and weeks % _WEEKS_A_QUARTER <= 1
