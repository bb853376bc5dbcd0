import pytest

from clairfin.evaluation.labelled import Labelled
from clairfin.evaluation.metrics import auroc, calibration, risk_coverage
from clairfin.evaluation.scoring import is_right

MILLIONS = {"figures": [{"value": 1577, "scale": "million", "tolerance": 0.5}]}
TWO = {"figures": [{"value": 5, "scale": "percent"}, {"value": -2, "scale": "percent"}]}


@pytest.mark.parametrize(
    ("keys", "short_answer", "right"),
    [
        (MILLIONS, "USD 1,577 million", True),
        (MILLIONS, "USD 1.58 billion", True),
        (MILLIONS, "USD 2 billion", False),
        (MILLIONS, "1,577", False),
        (MILLIONS, "USD -1,577 million", False),
        (MILLIONS, "USD 900 million; USD 1,577 million", False),
        ({"figures": [{"value": 12, "any_scale": True}]}, "$12 thousand", True),
        (
            {"figures": [{"value": -2.2, "scale": "percent", "either_sign": True}]},
            "2.2 percentage points",
            True,
        ),
        (TWO, "-2%; 5%", True),
        (TWO, "5%; 5%", False),
        ({"years": ["2018", "2019"]}, "2019; 2018", True),
        ({"years": ["2019"]}, "2019; 2018", False),
        ({"spans": ["the higher cost of fuel"]}, "higher fuel cost", True),
        ({"spans": ["fuel"]}, "fuel " + "and more " * 9, False),
        ({"terms": [["drought", "dry"]], "not_terms": ["flood"]}, "A drought, not floods", True),
        ({"terms": [["drought", "dry"]], "not_terms": ["flood"]}, "Floods, then a drought", False),
        ({"verdict": "no"}, "No, 0.9", True),
        ({"direction": "up"}, "Upkeep", False),
    ],
)
def test_a_short_answer_is_scored_by_its_questions_keys(keys, short_answer, right):
    assert is_right(Labelled(id=1, question="?", **keys), short_answer) == right


RISKS = [(0.1, False), (0.1, False), (0.4, False), (0.4, True), (0.9, True)]


def test_auroc_counts_a_tie_as_half():
    assert auroc(RISKS) == round(5.5 / 6, 3)
    assert auroc(RISKS[:3]) is None


def test_calibration_sets_each_bands_error_against_its_risk():
    measured = calibration(RISKS)
    assert measured["bands"]["up to 0.5"] == {"answers": 2, "mean_risk": 0.4, "wrong": 0.5}
    assert (measured["brier"], measured["calibration_error"]) == (0.11, 0.1)


def test_error_grows_with_coverage_as_riskier_answers_are_let_through():
    assert risk_coverage(RISKS, questions=10) == [(0.2, 0), (0.4, 0.25), (0.5, 0.4)]
