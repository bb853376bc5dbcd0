"""The audit passes true citations and formulas, and can fail."""

import pytest

import clairfin
from clairfin.evaluation.promise import audit_formulas, audit_quotes


@pytest.fixture(scope="module")
def claim(sample_library):
    question = "What was the change in copper exports from FY24 to FY25, in USD billions?"
    return clairfin.ask(question, library=sample_library).claims[0]


def test_a_formula_gives_its_figure_in_the_scale_asked(claim):
    assert (claim.short_answer, claim.formula) == ("USD 0.463 billion", "(2918 - 2455) / 1000")
    assert vars(audit_formulas([claim])) == {"checked": 1, "faults": []}


@pytest.mark.parametrize("changed", [{"formula": "2918 - 2455"}, {"short_answer": "USD 0.5 billion"}])
def test_a_formula_that_gives_another_figure_is_a_fault(claim, changed):
    assert len(audit_formulas([claim.but(**changed)]).faults) == 1


def test_a_quote_must_be_in_its_own_box(claim, sample):
    assert vars(audit_quotes([claim], lambda _: sample)) == {"checked": 2, "faults": []}
    first, second = claim.citations
    moved = claim.but(citations=[first.but(bbox=second.bbox), second])
    assert audit_quotes([moved], lambda _: sample).faults == [f"sample-report.pdf, page 4: {first.quote}"]
