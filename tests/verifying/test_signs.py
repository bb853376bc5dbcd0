from decimal import Decimal

import pytest

from clairfin.finance.quantities import Quantity
from clairfin.finance.units import Unit
from clairfin.state.verification import Check
from clairfin.verifying.comparing import relation
from clairfin.verifying.worded_signs import sign_under


@pytest.mark.parametrize(
    ("label", "printed", "meant"),
    [
        ("Net income (loss)", -1, -1),
        ("Net loss", 1, -1),
        ("Net loss", -1, -1),
        ("Translation (gain) loss", 1, -1),
        ("Translation (gain) loss", -1, 1),
        ("Deficit (surplus)", -1, 1),
    ],
)
def test_a_label_says_what_its_figures_sign_means(label, printed, meant):
    assert sign_under(label, printed) == meant


@pytest.mark.parametrize(
    ("words", "label", "printed", "agrees"),
    [
        ("EBIT", "Loss before interest and tax", -50, False),
        ("EBIT", "Loss before interest and tax", 50, False),
        ("pre-tax result", "Pre-tax loss", -50, False),
        ("Net income (loss)", "Net loss", -50, False),
        ("FFO loss", "FFO", 50, False),
        ("EBIT loss", "Loss before interest and tax", -50, True),
        ("impairment", "Impairment losses", 50, True),
        ("costs before tax", "Costs before tax", -50, True),
    ],
)
def test_only_a_payment_agrees_with_either_sign(words, label, printed, agrees):
    check = Check(kind="level", stated="50", words=words, quantity=Quantity(Decimal(50), Unit()))
    assert (relation(check, Quantity(Decimal(printed), Unit()), label) == "agrees") == agrees
