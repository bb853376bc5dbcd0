from decimal import Decimal

import pytest

from clairfin.audit.fusion import fuse
from clairfin.finance.quantities import Quantity
from clairfin.finance.units import Unit
from clairfin.state.claims import Approach, Claim, Operand
from clairfin.state.evidence import Choice, Evidence, Pick
from clairfin.state.ledger import Finding, Ledger
from clairfin.state.method import Method


def finding(id, modality, kind, millions, **fields):
    quantity = Quantity(Decimal(millions), Unit("million", "USD"))
    place = {"source": "report.pdf", "document": "d", "quote": str(millions)}
    evidence = Evidence(id=id, modality=modality, kind=kind, quantity=quantity, **place, **fields)
    choice = Choice(picks=[Pick(operand="a", evidence=id, confidence=0.9)])
    return Finding(modality=modality, choice=choice, evidence=[evidence])


@pytest.mark.parametrize(("in_prose", "conflicts"), [(880, 1), (90, 0)])
def test_a_far_smaller_figure_in_prose_is_a_part_of_a_statements_line(in_prose, conflicts):
    approach = Approach(type="FACT_NUMERIC", formulas=["a"])
    claim = Claim(text="Revenue", operands=[Operand(name="a", metric="revenue")], approaches=[approach])
    cell = finding("d/t0/cell/0.0.900", "table", "cell", 900, statement="income")
    sentence = finding("d/p0/figure/0", "text", "figure", in_prose)
    assert len(fuse(claim, [cell, sentence], Ledger(), Method()).conflicts) == conflicts
