"""Fits a softmax over a question's words and pairs of words, for the kind of answer that it has."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from clairfin.finance.units import RATE_SCALES
from clairfin.ranking.expectations import KINDS, phrasings
from training.data import Question

FEWEST_QUESTIONS, PENALTY = 4, 0.3


def answered_with(question: Question) -> str:
    if question.figures:
        return "rate" if question.figures[0].scale in RATE_SCALES else "number"
    if question.direction or question.verdict:
        return "way"
    return "words" if question.query_type in ("cause", "description", "fact", "span") else "name"


def fit_expectations(questions: Iterable[Question]) -> dict[str, list[float]]:
    known = [(phrasings(q.question), KINDS.index(answered_with(q))) for q in questions if not q.abstain]
    counts = Counter(each for said, _ in known for each in said)
    columns = {each: at for at, each in enumerate(sorted(e for e in counts if counts[e] >= FEWEST_QUESTIONS))}
    places = np.array(
        [(row, columns[e]) for row, (said, _) in enumerate(known) for e in said if e in columns]
    )
    has, wanted = csr_array((np.ones(len(places)), places.T)), np.eye(len(KINDS))[[kind for _, kind in known]]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(has @ flat.reshape(-1, len(KINDS)), axis=1)
        slope = (has.T @ (np.exp(logs) - wanted)).ravel() + PENALTY * flat
        return PENALTY * flat @ flat / 2 - (logs * wanted).sum(), slope

    fitted = minimize(loss, np.zeros(len(columns) * len(KINDS)), jac=True, method="L-BFGS-B").x
    return dict(zip(columns, fitted.reshape(-1, len(KINDS)).round(2).tolist(), strict=True))
