"""The kind of answer that a question's wording leads one to expect, whatever the report holds."""

import re
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from clairfin.finance.units import RATE_SCALES
from clairfin.ranking.readings import Worked

KINDS = ("words", "way", "name", "rate", "number")
_BY_FORM = {"direction": "way", "verdict": "way", "highest": "name", "lowest": "name", "select": "name"}


def phrasings(question: str) -> set[str]:
    words = ["<", *re.findall(r"[a-z]+|0|[%$€£]", re.sub(r"\d+", "0", question.lower())), ">"]
    return {*words, *map(" ".join, pairwise(words))}


def expected_of(question: str, weights: Mapping[str, list[float]]) -> dict[str, float]:
    """The probability of each of KINDS."""
    scores = np.sum([weights[each] for each in sorted(phrasings(question)) if each in weights], axis=0)
    odds = np.exp(scores - scores.max())
    return dict(zip(KINDS, (odds / odds.sum()).tolist(), strict=True))


def kind_of(reading: Worked) -> str:
    if reading.quoted:
        return "words" if reading.query.operation == "quotation" else "way"
    is_a_rate = reading.result and reading.result.unit.scale in RATE_SCALES
    return _BY_FORM.get(reading.query.form, "rate" if is_a_rate else "number")
