from datetime import date

import pytest

from clairfin.finance.period_parser import period_of
from clairfin.finance.periods import FiscalCalendar
from clairfin.finance.relative import Present
from clairfin.query.anchoring import meant_by

DECEMBER, JUNE = FiscalCalendar(12, 31), FiscalCalendar(6, 30)
WEEKS = FiscalCalendar(2, 2, closings=(date(2024, 1, 28), date(2025, 2, 2)))
SECOND_QUARTER = "three months ended June 30, 2025"


@pytest.mark.parametrize(
    ("own", "calendar", "row", "rest", "period"),
    [
        ("FY24", JUNE, "Revenue, previous year", "Revenue", "FY2023"),
        ("FY24", JUNE, "What was the prior year's revenue?", "What was revenue?", "FY2023"),
        ("FY24", JUNE, "Revenue (full year)", "Revenue", "FY24"),
        ("FY24", JUNE, "Revenue in the latest quarter", "Revenue", "Q4 FY2024"),
        ("FY24", JUNE, "Revenue growth vs prior year", "Revenue growth vs prior year", "FY24"),
        ("Q1 2025", DECEMBER, "Revenue, prior quarter", "Revenue", "Q4 2024"),
        ("Q3 2025", DECEMBER, "Full-year revenue", "revenue", "2024"),
        ("Q4 2025", DECEMBER, "Full-year revenue", "revenue", "2025"),
        ("Q4 2025", DECEMBER, "Revenue, previous full year", "Revenue", "2024"),
        ("H1 FY25", JUNE, "Revenue, full year", "Revenue", "FY2024"),
        (SECOND_QUARTER, DECEMBER, "Revenue, previous year", "Revenue", "3 months ended June 30, 2024"),
        (SECOND_QUARTER, DECEMBER, "Revenue, prior quarter", "Revenue", "3 months ended March 31, 2025"),
        (SECOND_QUARTER, DECEMBER, "Debt at prior year end", "Debt", "year ended December 31, 2024"),
        (SECOND_QUARTER, JUNE, "Revenue, full year", "Revenue", "year ended June 30, 2025"),
        ("three months ended December 31, 2024", JUNE, "Q1 revenue", "revenue", "Q1 FY2025"),
        ("year ended February 2, 2025", WEEKS, "Sales a year ago", "Sales", "year ended January 28, 2024"),
        (SECOND_QUARTER, FiscalCalendar(), "Revenue, full year", "Revenue, full year", None),
        (SECOND_QUARTER, DECEMBER, "Full-year revenue guidance", "Full-year revenue guidance", None),
    ],
)
def test_a_rows_period_is_counted_from_its_columns(own, calendar, row, rest, period):
    question, found = meant_by(row, Present(period_of([own]), calendar))
    assert (question, found and found.label) == (rest, period)
