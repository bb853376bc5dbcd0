"""The risk model for chat answers.

A capable model is wrong too seldom to fit slopes on. So the signs of doubt that mean the same for any
reasoner keep the weights fitted on the local one's answers, and only the level is fitted on a model's.
"""

from collections.abc import Sequence
from pathlib import Path

from clairfin.audit.risk import RiskModel, load_risk_model
from clairfin.evaluation.metrics import calibration
from clairfin.evaluation.risk_fit import EXAMPLES_FILE, FOLDS, Example
from clairfin.state.record import Json

ANSWERS = Path(__file__).with_name("chat") / EXAMPLES_FILE
SIGNS_OF_DOUBT = (
    *("unlikeliness", "contested", "weak_pick", "doubt"),
    *("rebutted", "attacks", "conflicted", "undated", "unscaled_money"),
)
LOWEST, HIGHEST, HALVINGS = -10.0, 10.0, 30


def chat_answers() -> list[Example]:
    return [Example.model_validate_json(line) for line in ANSWERS.read_bytes().splitlines()]


def fit_level(answers: Sequence[Example]) -> RiskModel:
    """The likeliest intercept is the one at which the risks add up to the number of wrong answers."""
    local = load_risk_model("local").weights
    weights = {name: local[name] for name in SIGNS_OF_DOUBT if name in local}
    low, high, wrong = LOWEST, HIGHEST, sum(each.wrong for each in answers)
    for _ in range(HALVINGS):
        model = RiskModel(reasoner="chat", intercept=round((low + high) / 2, 3), weights=weights)
        expected = sum(max(map(model.risk, each.claims)) for each in answers)
        low, high = (model.intercept, high) if expected < wrong else (low, model.intercept)
    return model


def out_of_fold(answers: Sequence[Example]) -> Json:
    """Calibration, with each answer scored by a level that saw nothing of its document."""
    documents = sorted({each.document for each in answers})
    risks = []
    for held in (set(documents[fold::FOLDS]) for fold in range(FOLDS)):
        model = fit_level([each for each in answers if each.document not in held])
        risks += [(max(map(model.risk, e.claims)), e.wrong) for e in answers if e.document in held]
    return calibration(risks)
