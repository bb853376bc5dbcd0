"""The fitted probability that a claim is wrong: a logistic model over features of its ledger."""

import math
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from clairfin.errors import InputError
from clairfin.finance.quantities import Quantity
from clairfin.state.ledger import Argument, Trial
from clairfin.state.record import Record

BUILT_IN = Path(__file__).with_name("risk-local.json")


class RiskModel(Record):
    reasoner: str
    """The reasoner whose answers it was fitted on. It says nothing about another's."""
    intercept: float
    weights: dict[str, float]

    def risk(self, features: Mapping[str, float]) -> float:
        score = self.intercept + sum(weight * features.get(name, 0) for name, weight in self.weights.items())
        return round(0.5 + 0.5 * math.tanh(score / 2), 4)


def load_risk_model(reasoner: str, path: Path | None = None) -> RiskModel | None:
    """The user's model, else the built-in one. None if neither was fitted on this reasoner's answers."""
    for file in filter(None, (path, BUILT_IN if BUILT_IN.exists() else None)):
        try:
            model = RiskModel.model_validate_json(file.read_bytes())
        except (OSError, ValidationError) as error:
            raise InputError(
                f"{file} is not a risk model. Fit one with clairfin fit-risk, or unset it."
            ) from error
        if model.reasoner == reasoner:
            return model
    return None


def _lacks_a_scale(figure: Quantity) -> bool:
    """Reports seldom count money in ones, so a scale was probably stated where it was not found."""
    return not (figure.unit.scale or figure.unit.measure)


def ledger_features(trial: Trial, argument: Argument, entailment: float) -> dict[str, float]:
    """A claim is as weak as its weakest operand, so each feature of the picks is taken at its lowest."""
    ledger, draft = trial.ledger, argument.draft
    picks, cited = ledger.picks_behind(draft), ledger.cited(draft)
    attacks = trial.debate[-1].critique.attacks if trial.debate else []
    figures = [result.quantity for result in argument.results if result.quantity]
    weakest = min(pick.confidence for pick in picks)
    names = sorted({name for pick in picks for name in pick.features})
    return {
        **{name: min(pick.features[name] for pick in picks if name in pick.features) for name in names},
        f"form_{draft.approach.form}": 1.0,
        **{f"from_{piece.modality}": 1.0 for piece in cited},
        "confidence": weakest,
        "outranked": max([0.0, *(rival.confidence - weakest for rival in ledger.rivals)]),
        "entailment": entailment,
        "computed": float(any(result.arithmetic for result in argument.results)),
        "corroborated": float(any(edge.kind == "SAME_AS" for edge in ledger.edges)),
        "conflicted": float(bool(ledger.conflicts)),
        "table_confidence": min(piece.reliability for piece in cited),
        "several_results": float(len(figures) > 1),
        "negative": float(any(figure.value < 0 for figure in figures)),
        "from_negatives": float(any(piece.quantity.value < 0 for piece in cited if piece.quantity)),
        "unscaled": float(any(map(_lacks_a_scale, figures))),
        "scattered": float(len({(piece.modality, piece.page) for piece in cited}) > 1),
        "attacks": float(len(attacks)),
        "rounds": float(trial.rounds),
    }
