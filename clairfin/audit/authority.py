"""Asymmetric Evidence Authority: how much each modality counts for each type of claim."""

from collections.abc import Mapping

from clairfin.state.evidence import Authority, Evidence
from clairfin.state.ledger import Docket
from clairfin.state.method import EQUAL_WEIGHTS, Weights

# Weights are rounded after they are summed or multiplied, or 0.45 + 0.3 could fall short of 0.75.
PRECISION = 9


def coverage(confidences: Mapping[Authority, float], weights: Weights) -> float:
    """A(c): the weight of the modalities that support the claim."""
    return round(sum(weights[modality] for modality in confidences), PRECISION)


def docket(confidences: Mapping[Authority, float], weights: Weights) -> Docket:
    scores, equal = _scores(confidences, weights), _scores(confidences, EQUAL_WEIGHTS)
    winner = max(scores, key=scores.__getitem__)
    return Docket(
        scores=scores,
        winner=winner,
        support=scores[winner],
        equal_weights_winner=max(equal, key=equal.__getitem__),
    )


def _scores(confidences: Mapping[Authority, float], weights: Weights) -> dict[Authority, float]:
    return {
        modality: round(weight * confidences[modality], PRECISION)
        for modality, weight in weights.items()
        if modality in confidences
    }


def precedence(first: Evidence, second: Evidence, weights: Weights) -> int:
    """Positive if `first` prevails over `second`, negative if it yields, and zero if nothing decides."""
    if not same_issuer(first, second):
        return 0
    ranks = [
        (weights[first.modality], weights[second.modality]),
        (not first.measured, not second.measured),
        (first.status == "revised", second.status == "revised"),
    ]
    if first.reported and second.reported:
        ranks.insert(2, (first.reported.toordinal(), second.reported.toordinal()))
    return next((1 if ours > theirs else -1 for ours, theirs in ranks if ours != theirs), 0)


def same_issuer(first: Evidence, second: Evidence) -> bool:
    named = bool(first.issuer) and first.issuer.casefold() == second.issuer.casefold()
    return named or first.document == second.document
