"""A published model, tuned on our questions, reads the ranker's best few Facts beside the operand.

The ranker counts matching words. This one reads them in order, so it errs differently.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from clairfin.facts.model import Exhibit, Fact, Line
from clairfin.finance.quantities import format_quantity
from clairfin.query.model import Operand
from clairfin.ranking.trees import Floats

FACTS_READ = 5
HOPELESS = -5.0
"""In log odds. No second opinion rescues an operand whose best Fact scores less."""
LABEL_WORDS, SENTENCE_WORDS, OPERAND_WORDS = 16, 45, 30


def asked_as(operand: Operand) -> str:
    period = operand.when.period
    words = _clipped(f"{operand.words} {operand.hints}", OPERAND_WORDS)
    return " ".join(filter(None, [operand.basis, words, period.label if period else ""]))


def shown_as(fact: Fact, line: Line, exhibit: Exhibit) -> str:
    when, unit = fact.period.label if fact.period else "", fact.unit
    if line.sentence:
        parts = [f"{format_quantity(fact.quantity)} {when}", _clipped(line.own)]
        return " | ".join([*parts, _clipped(line.sentence, SENTENCE_WORDS)])
    row = f"{' '.join(line.above.split()[-LABEL_WORDS:])} : {_clipped(line.own)}"
    title = _clipped(exhibit.title or " ".join(exhibit.headings[-1:]))
    return f"{row} | {_clipped(line.across)} {when} | {unit.currency} {unit.scale} {unit.measure} | {title}"


def _clipped(text: str, words: int = LABEL_WORDS) -> str:
    return " ".join(text.split()[:words])


def blended(scores: Floats, read: Sequence[int], opinions: Sequence[float], adapter: Path) -> Floats:
    """A Fact that was not read counts as the worst of those that were."""
    of_score, of_opinion, offset = _blend(adapter)
    every = np.full(len(scores), min(opinions), np.float32)
    every[read] = opinions
    return of_score * scores + of_opinion * every + offset


@cache
def _blend(adapter: Path) -> list[float]:
    with np.load(adapter) as stored:
        return list(stored["blend"].tolist())
