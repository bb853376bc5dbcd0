from decimal import Decimal

import pytest

from clairfin.audit.argument import argue
from clairfin.audit.period_check import period_attacks
from clairfin.finance.period_parser import period_of
from clairfin.finance.periods import FiscalCalendar
from clairfin.finance.quantities import Quantity
from clairfin.finance.units import Unit
from clairfin.state.claims import Approach, Claim
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import DraftAnswer, Ledger


def attacked(question, row, formula="a + b"):
    quarters = {
        name: Evidence(
            id=f"d/t0/cell/0.{number}.5",
            source="results.md",
            document="d",
            modality="table",
            kind="cell",
            quote="5",
            row=row.split(" > "),
            quantity=Quantity(Decimal(5), Unit()),
            period=period_of([f"Q{number} 2024"]),
            calendar=FiscalCalendar(12, 31),
        )
        for number, name in enumerate("ab", 1)
    }
    approach = Approach(type="FACT_NUMERIC", formulas=[formula])
    claim = Claim(text=question, approaches=[approach])
    ledger = Ledger(evidence={each.id: each for each in quarters.values()})
    draft = DraftAnswer(approach=approach, bindings={name: [each.id] for name, each in quarters.items()})
    return bool(period_attacks(question, claim, argue(question, claim, draft, ledger), ledger))


@pytest.mark.parametrize("question", ["What was it year to date?", "What was it in H1 2024?"])
@pytest.mark.parametrize(
    ("row", "level"),
    [
        ("Total debt", True),
        ("Cash and cash equivalents", True),
        ("Employees", True),
        ("Weighted average shares", True),
        ("Deferred revenue", True),
        ("Backlog > Europe", True),
        ("Sales > Europe", False),
        ("Free cash flow", False),
        ("Debt repaid", False),
        ("Stores opened", False),
        ("Earnings per diluted share", False),
    ],
)
def test_levels_do_not_add_up_to_a_longer_period(question, row, level):
    assert attacked(question, row) == level


@pytest.mark.parametrize(
    ("question", "formula", "refused"),
    [
        ("What was debt in H1 2024?", "sum(a, b)", True),
        ("What is the sum of debt in Q1 2024 and Q2 2024?", "a + b", False),
        ("How much has debt changed year to date?", "b - a", False),
    ],
)
def test_levels_may_be_added_or_compared_when_that_is_asked(question, formula, refused):
    assert attacked(question, "Debt", formula) == refused
