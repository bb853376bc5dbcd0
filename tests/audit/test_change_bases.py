from decimal import Decimal

import pytest

from clairfin.audit.argument import argue
from clairfin.audit.period_check import period_attacks
from clairfin.finance.period_parser import period_of
from clairfin.finance.quantities import Quantity
from clairfin.finance.units import Unit
from clairfin.state.claims import Approach, Claim
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import DraftAnswer, Ledger

CHANGE = Evidence(
    id="d/t0/cell/0.3.10%",
    source="orders.md",
    document="d",
    modality="table",
    kind="cell",
    quote="10%",
    quantity=Quantity(Decimal(10), Unit("percent")),
    period=period_of(["2024"]),
    base=period_of(["2023"]),
)


@pytest.mark.parametrize(
    ("span", "attacked"), [("from 2022 to 2024", 1), ("from 2023 to 2024", 0), ("in 2024", 0)]
)
def test_a_printed_change_answers_only_for_its_own_base(span, attacked):
    question, approach = f"How did orders change {span}?", Approach(type="FACT_NUMERIC", formulas=["x"])
    claim, ledger = Claim(text=question, approaches=[approach]), Ledger(evidence={CHANGE.id: CHANGE})
    argument = argue(question, claim, DraftAnswer(approach=approach, bindings={"x": [CHANGE.id]}), ledger)
    assert len(period_attacks(question, claim, argument, ledger)) == attacked
