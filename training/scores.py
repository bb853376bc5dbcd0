"""Prints the cross-validated scores, and fits the risk model on the answers behind them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from rich.console import Console
from rich.table import Table

from clairfin.audit.risk import RiskModel
from clairfin.evaluation import risk_fit
from clairfin.evaluation.metrics import auroc
from clairfin.ranking.models import Model
from clairfin.state.method import Method
from training.answering import Answered, Attempt
from training.data import FOLDS, REPORTS, Question
from training.examples import Example
from training.losses import Contest
from training.misses import STAGES

SURE_BELOW = 0.1


def _groups(question: Question) -> list[str]:
    if question.source not in REPORTS:
        return [question.source]
    return [
        "reports",
        f"reports, {question.style}",
        f"reports, type {question.query_type}",
        f"reports, format {question.format}",
    ]


def _print(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table("", *columns, title=title, box=None)
    for row in rows:
        table.add_row(
            *("" if each is None else f"{each:.3f}" if isinstance(each, float) else str(each) for each in row)
        )
    Console(width=120).print(table)


def print_ranking(kind: str, contests: Sequence[tuple[Example, Contest]], models: Sequence[Model]) -> None:
    """Of the single figures that were read, or of the sentences that answer a question in words."""
    found = defaultdict(list)
    for example, contest in contests:
        question = example.question
        if (
            example.kind == kind
            and example.right
            and question.source != "generated"
            and bool(question.figures) == (kind == "figure")
        ):
            right = contest.right[np.argsort(-models[contest.fold].scores(contest.table), kind="stable")]
            for group in _groups(question):
                found[group].append((right[0], right[:5].any(), right.any()))
    rows = ((name, len(each), *np.mean(each, axis=0)) for name, each in sorted(found.items()))
    _print(f"The right {kind}", ("questions", "first", "in five", "a candidate"), rows)


def fit_risk(answers: Iterable[Answered]) -> RiskModel:
    return risk_fit.fit(
        [
            risk_fit.Example(
                run=_groups(each.question)[0],
                document=each.publisher,
                reasoner="local",
                claims=each.debated.features,
                wrong=each.debated.outcome == "wrong",
            )
            for each in answers
            if each.debated.features
        ]
    )


def _risk_models(answers: Sequence[Answered]) -> list[RiskModel]:
    return [fit_risk(each for each in answers if each.fold != fold) for fold in range(FOLDS)]


def missed(answers: Sequence[Answered]) -> set[str]:
    """The ids of the answerable questions on reports that get no right answer under the default ceiling."""
    models = _risk_models(answers)
    return {
        each.question.id
        for each in answers
        if each.question.source in REPORTS and not each.question.abstain
        if each.debated.outcome == "wrong"
        or max(map(models[each.fold].risk, each.debated.features), default=1.0) > Method().max_risk
    }


def print_misses(misses: Sequence[tuple[Question, str]]) -> None:
    counts = defaultdict(Counter)
    for question, stage in misses:
        for group in _groups(question):
            counts[group][stage] += 1
    rows = ((name, *(each[stage] for stage in STAGES)) for name, each in sorted(counts.items()))
    _print("Misses, by the stage that lost them", STAGES, rows)


def print_answers(answers: Sequence[Answered]) -> None:
    models = _risk_models(answers)

    def row(
        name: str, some: Sequence[Answered], attempt: Callable[[Answered], Attempt]
    ) -> tuple[object, ...]:
        risks = [
            (max(map(models[each.fold].risk, attempt(each).features), default=1.0), each) for each in some
        ]
        given = [
            (risk, attempt(each).outcome == "wrong") for risk, each in risks if risk <= Method().max_risk
        ]
        unanswerable = [risk > Method().max_risk for risk, each in risks if each.question.abstain]
        right, sure = (
            sum(not wrong for _, wrong in given),
            [not wrong for risk, wrong in given if risk < SURE_BELOW],
        )
        answerable = len(some) - len(unanswerable)
        shares = (
            (right, answerable),
            (right, len(given)),
            (sum(unanswerable), len(unanswerable)),
            (sum(sure), answerable),
            (sum(sure), len(sure)),
        )
        return (
            name,
            len(some),
            right,
            len(given) - right,
            *(part / whole if whole else None for part, whole in shares),
            auroc(given),
        )

    grouped = defaultdict(list)
    for each in answers:
        for group in _groups(each.question):
            grouped[group].append(each)
    rows = [row(name, some, lambda each: each.debated) for name, some in sorted(grouped.items())]
    rows += [
        row(f"{name}, no debate", grouped[name], lambda each: each.undebated) for name in ("reports", "tatqa")
    ]
    _print(
        "Answers",
        ("questions", "right", "wrong", "correct", "precision", "refused", "sure", "sure right", "AUROC"),
        rows,
    )
