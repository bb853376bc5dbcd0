from decimal import Decimal

import pytest

from clairfin.audit.scope import scope_attacks
from clairfin.finance.period_parser import period_of
from clairfin.finance.periods import FiscalCalendar
from clairfin.finance.quantities import Quantity
from clairfin.finance.units import Unit
from clairfin.state.evidence import Evidence


@pytest.mark.parametrize(
    ("calendar", "attacked"), [(FiscalCalendar(9, 28), True), (FiscalCalendar(12, 28), False)]
)
def test_a_year_whose_last_day_is_not_known_is_still_no_calendar_year(calendar, attacked):
    figure = Evidence(
        id="d/t0/cell/0.1.410",
        source="pumps.md",
        document="d",
        modality="table",
        kind="cell",
        quote="410",
        quantity=Quantity(Decimal(410), Unit("million", "USD")),
        period=period_of(["2024"]),
        calendar=calendar,
    )
    assert bool(scope_attacks("What was revenue in calendar 2024?", [figure], [])) == attacked
