"""The figures that a run reports."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, groupby
from statistics import fmean, median

from clairfin.evaluation.outcomes import Result
from clairfin.state.record import Json

RISK_BANDS = (0.05, 0.1, 0.2, 0.35, 0.5, 1.0)

Risks = Sequence[tuple[float, bool]]
"""Each answer's risk, and whether it was wrong."""


def mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return round(fmean(listed), 3) if listed else None


def outcomes(results: Sequence[Result]) -> Json:
    scored = [
        result for result in results if result.question.abstain or result.published.outcome != "unscored"
    ]
    counts = Counter(result.published.outcome for result in results)
    return {
        "questions": len(results),
        "correct": mean(r.published.outcome == "correct" for r in scored if _is_scorable(r)),
        "precision": mean(r.published.outcome == "correct" for r in scored if r.published.given),
        "refused": mean(r.published.outcome == "refused" for r in scored if r.question.abstain),
        "evidence_recall": mean(_saw_gold_page(r) for r in results if r.question.pages),
        "failed": counts["failed"],
        "unscored": counts["unscored"],
    }


def _is_scorable(result: Result) -> bool:
    return not result.question.abstain and (result.question.keyed or result.judged)


def _saw_gold_page(result: Result) -> bool:
    shown = {page for claim in result.published.claims for _, page in claim.trial.shown}
    return not shown.isdisjoint(result.question.pages)


def outcomes_by(results: Sequence[Result], key: Callable[[Result], str]) -> Json:
    return {name: outcomes(list(group)) for name, group in groupby(sorted(results, key=key), key) if name}


def process(results: Sequence[Result]) -> Json:
    """How the answers were reached."""
    claims = [claim for result in results for claim in result.published.claims]
    dockets = [claim.trial.docket for claim in claims if claim.trial.docket]
    usages = [result.published.answer.usage for result in results if result.published.answer]
    seconds = [result.seconds for result in results if result.seconds is not None]
    return {
        "faithfulness": mean(result.faithful for result in results if result.faithful is not None),
        "claims_debated": mean(claim.escalated for claim in claims),
        "claims_rebutted": mean(claim.rounds > 0 for claim in claims),
        "claims_repaired": mean(claim.repairs > 0 for claim in claims),
        "winner_changed_by_aea": mean(entry.winner != entry.equal_weights_winner for entry in dockets),
        "calls_a_question": mean(usage.model_calls for usage in usages),
        "tokens_a_question": mean(usage.input_tokens + usage.output_tokens for usage in usages),
        "median_seconds": round(median(seconds), 3) if seconds else None,
    }


def risks_of(results: Iterable[Result], score: str = "risk") -> Risks:
    """`score` is `risk` or `hri`."""
    given = (result.uncapped for result in results if result.uncapped.given)
    return [
        (max(getattr(claim, score) for claim in each.claims if claim.passed), each.outcome == "wrong")
        for each in given
    ]


def auroc(risks: Risks) -> float | None:
    """The chance that a wrong answer has a higher risk than a right one. A tie counts half."""
    wrong = sum(is_wrong for _, is_wrong in risks)
    if wrong in (0, len(risks)):
        return None
    right_below, wins = 0, 0.0
    for _, tied in groupby(sorted(risks), key=lambda pair: pair[0]):
        counts = Counter(is_wrong for _, is_wrong in tied)
        wins += counts[True] * (right_below + counts[False] / 2)
        right_below += counts[False]
    return round(wins / (wrong * (len(risks) - wrong)), 3)


def calibration(risks: Risks) -> Json:
    """Within each band of risk, the share that is wrong should be the mean risk."""
    banded = groupby(sorted(risks), key=lambda pair: next(top for top in RISK_BANDS if pair[0] <= top))
    bands = [(top, list(members)) for top, members in banded]
    gaps = [abs(sum(risk - is_wrong for risk, is_wrong in members)) for _, members in bands]
    return {
        "answers": len(risks),
        "auroc": auroc(risks),
        "brier": mean((risk - is_wrong) ** 2 for risk, is_wrong in risks),
        "calibration_error": round(sum(gaps) / len(risks), 3) if risks else None,
        "bands": {
            f"up to {top:g}": {
                "answers": len(members),
                "mean_risk": mean(risk for risk, _ in members),
                "wrong": mean(is_wrong for _, is_wrong in members),
            }
            for top, members in bands
        },
    }


def risk_coverage(risks: Risks, questions: int) -> list[tuple[float, float]]:
    """For each ceiling: the share of questions answered, and the share of those answers that is wrong."""
    steps = [[is_wrong for _, is_wrong in tied] for _, tied in groupby(sorted(risks), lambda pair: pair[0])]
    totals = zip(accumulate(map(len, steps)), accumulate(map(sum, steps)), strict=True)
    return [(given / questions, wrong / given) for given, wrong in totals]
