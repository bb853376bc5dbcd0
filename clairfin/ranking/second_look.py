"""Asks the models that read prose whether each of the likeliest figures is the answer to the question."""

import math
from dataclasses import replace

from clairfin.query.parser import Parsed
from clairfin.ranking.binding import Rankers
from clairfin.ranking.ranker import Candidate
from clairfin.ranking.readings import SECOND_LOOK, Worked

FIGURES_READ, LEAST_READ = 3, 0.01


def looked_at_again(parsed: Parsed, readings: list[Worked], rankers: Rankers) -> list[Worked]:
    """`readings` come likeliest first."""
    lone = [each.candidates[0] for each in readings if _is_one_figure(each)]
    figures = {each.id: each for each in lone if each.modality == "text"}
    looks = {id: _look(parsed.in_full, figures[id], rankers) for id in list(figures)[:FIGURES_READ]}
    return [
        replace(each, second_look=looks.get(each.candidates[0].id, {})) if _is_one_figure(each) else each
        for each in readings
    ]


def _is_one_figure(reading: Worked) -> bool:
    is_copied = reading.query.form == "figure" and len(reading.candidates) == 1
    return is_copied and reading.weakest.probability >= LEAST_READ


def _look(question: str, figure: Candidate, rankers: Rankers) -> dict[str, float]:
    perusal = rankers.of(figure.document).perusal
    if not (held := perusal.holding(figure.fact)):
        return {}
    perused = perusal.perused(question, held[0])
    odds, share = (
        perused.pointing.best()[0],
        perused.pointing.share_around(perused.offsets[held[0]] + held[1]),
    )
    found = (perusal.relevance(question, held[0]), odds, share, odds + math.log(share + 1e-6))
    return dict(zip(SECOND_LOOK, found, strict=True))
