"""Turns the features of rival answers into the chance that each is the right one.

It is a conditional logistic model, in which "none of them" is always a rival, with a merit of zero.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import exp
from pathlib import Path
from tomllib import loads
from typing import Generic, Literal, TypeVar

from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.prose.sentences import Sentence

Model = Literal["figure", "quotation"]
Answer = TypeVar("Answer")

LEAST_MERIT = -5.0
MOST_EMBEDDED = 4
USUAL_SIMILARITY = 0.6
# A chance becomes a confidence between these, on the scale of a table's matches.
LEAST_CONFIDENCE, BEST_CONFIDENCE = 0.55, 0.95


@cache
def _weights(model: Model) -> dict[str, float]:
    weights: dict[str, float] = loads(Path(__file__).with_name("weights.toml").read_text("utf-8"))[model]
    return weights


@dataclass(frozen=True)
class Contender(Generic[Answer]):
    model: Model
    answer: Answer
    says: Hashable
    """Contenders that say the same are no rivals."""
    sentence: Sentence
    features: dict[str, float]
    chance: float = 0.0
    margin: float = 0.0

    @property
    def merit(self) -> float:
        """The log of its odds against there being no answer."""
        weights = _weights(self.model)
        return weights["bias"] + sum(weights[name] * value for name, value in self.features.items())

    @property
    def confidence(self) -> float:
        return round(LEAST_CONFIDENCE + (BEST_CONFIDENCE - LEAST_CONFIDENCE) * self.chance**2, 3)

    @property
    def shown(self) -> dict[str, float]:
        """What the ledger records, under the same names for every pick in prose."""
        features = self.features
        return {
            "in_prose": 1.0,
            "prose_doubt": 1 - self.chance,
            "margin": self.margin,
            "coverage": 1 + features["led_up_to"],
            "label_coverage": 1 / (1 + features["surplus"]),
            "missing_words": features["missing_words"],
            "period_fit": 1 + features["period"],
            "similarity": USUAL_SIMILARITY + features.get("similarity", 0.0),
        }


def ranked(found: Sequence[Contender[Answer]], question: str, shelf: Shelf) -> list[Contender[Answer]]:
    """The likeliest contenders, best first, each with its chance."""
    likely = sorted((each for each in found if each.merit >= LEAST_MERIT), key=lambda each: -each.merit)
    likely = sorted(_with_similarity(likely, question, shelf), key=lambda each: -each.merit)
    best: dict[Hashable, float] = {}
    for each in likely:
        best.setdefault(each.says, exp(each.merit))
    weighed = []
    for each in likely:
        odds, others = exp(each.merit), [odds for says, odds in best.items() if says != each.says]
        total = 1 + odds + sum(others)
        weighed.append(replace(each, chance=odds / total, margin=(odds - max(others, default=0.0)) / total))
    return weighed


def _with_similarity(likely: list[Contender[Answer]], question: str, shelf: Shelf) -> list[Contender[Answer]]:
    """Word overlap misses rewordings, so the few best sentences are also compared by meaning."""
    texts = list(dict.fromkeys(each.sentence.in_context for each in likely))[:MOST_EMBEDDED]
    if not texts:
        return []
    vectors = shelf.library.embed([question, *texts])
    gains = dict(zip(texts, map(float, vectors[1:] @ vectors[0] - USUAL_SIMILARITY), strict=True))
    return [
        replace(each, features=each.features | {"similarity": gains[each.sentence.in_context]})
        for each in likely
        if each.sentence.in_context in gains
    ]
