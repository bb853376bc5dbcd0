"""Coverage, authority and the HRI, against values worked out by hand from the published tables."""

import pytest

from clairfin.audit.authority import coverage, docket
from clairfin.audit.hri import hallucination_risk
from clairfin.state.method import Method

METHOD = Method()


@pytest.mark.parametrize(
    ("claim_type", "modalities", "expected"),
    [
        ("FACT_NUMERIC", ["table"], 0.55),
        ("FACT_NUMERIC", ["table", "text", "chart"], 0.70),
        ("FACT_NUMERIC", ["table", "tool_derived"], 0.85),
        ("FACT_TREND", ["table", "text", "tool_derived"], 0.55),
        ("FACT_TREND", ["table", "chart"], 0.90),
        ("CAUSE_ATTRIBUTION", ["text", "chart"], 0.75),
        ("RATIO_IDENTITY", ["text", "tool_derived"], 0.60),
        ("RATIO_IDENTITY", [], 0),
    ],
)
def test_coverage_sums_the_weights_of_supporting_modalities(claim_type, modalities, expected):
    assert coverage(dict.fromkeys(modalities, 0.3), METHOD.weights_for(claim_type)) == expected


@pytest.mark.parametrize(
    ("claim_type", "winner", "support"),
    [("FACT_NUMERIC", "table", 0.33), ("FACT_TREND", "chart", 0.315), ("CAUSE_ATTRIBUTION", "text", 0.675)],
)
def test_the_same_evidence_has_another_winner_for_each_type(claim_type, winner, support):
    entry = docket({"table": 0.6, "text": 0.9, "chart": 0.7}, METHOD.weights_for(claim_type))
    assert (entry.winner, entry.support, entry.equal_weights_winner) == (winner, support, "text")


def test_without_asymmetry_the_most_confident_modality_wins():
    entry = docket({"table": 0.6, "text": 0.9}, Method(aea=False).weights_for("FACT_NUMERIC"))
    assert (entry.winner, entry.support) == ("text", 0.225)


@pytest.mark.parametrize(
    ("entailment", "support", "repairs", "high_attacks", "expected"),
    [
        (1, 1, 0, 0, 0),
        (0.9, 0.495, 0, 0, 0.16625),
        (0.6, 0.4, 1, 2, 0.61),
        (1, 1, 0, 7, 0.15),
        (0, 0, 2, 3, 1),
    ],
)
def test_the_hri_is_the_published_formula(entailment, support, repairs, high_attacks, expected):
    assert hallucination_risk(entailment, support, repairs, high_attacks, METHOD) == expected
