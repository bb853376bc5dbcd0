"""Puts every labelled question through the whole graph, with the weights that left its publisher out."""

import asyncio
from dataclasses import dataclass
from functools import cache

from clairfin.api.engine import Engine
from clairfin.evaluation.scoring import Outcome, outcome_of
from clairfin.finance.formulas import standard_literals
from clairfin.library import Library
from clairfin.reasoners.local.local_reasoner import LocalReasoner
from clairfin.reasoners.resources import Resources
from clairfin.state.answer import Answer
from clairfin.state.method import Method
from training.contests import Job, fold_weights
from training.data import Question, Report


@dataclass(frozen=True)
class Attempt:
    """An answer with no ceiling on its risk."""

    outcome: Outcome
    features: list[dict[str, float]]
    """Of each claim that passed."""
    remark: str


@dataclass(frozen=True)
class Answered:
    question: Question
    publisher: str
    fold: int
    debated: Attempt
    undebated: Attempt


@cache
def _engine(job: Job, fold: int, library: Library) -> Engine:
    return Engine(
        Resources(library, LocalReasoner(weights=fold_weights(job, fold)), standard=standard_literals())
    )


def answers_on(job: Job, report: Report) -> list[Answered]:
    shelf = report.shelf()
    engine = _engine(job, report.fold, shelf.library)

    async def answered(question: Question) -> Answered:
        debated = await engine.answer(question.question, shelf.entries, Method(max_risk=1))
        # A trial in which nothing was attacked goes the same way without a debate.
        attacked = any(each.critique.attacks for claim in debated.claims for each in claim.trial.debate)
        plain = (
            await engine.answer(question.question, shelf.entries, Method(max_risk=1, arc=False))
            if attacked
            else debated
        )
        return Answered(
            question, report.publisher, report.fold, _attempt(question, debated), _attempt(question, plain)
        )

    async def in_turn() -> list[Answered]:
        return [await answered(question) for question in report.questions]

    return asyncio.run(in_turn())


def _attempt(question: Question, answer: Answer) -> Attempt:
    features = [claim.trial.features for claim in answer.claims if claim.passed]
    return Attempt(
        outcome_of(question, answer), features, answer.short_answer or answer.claims[0].cause or ""
    )
