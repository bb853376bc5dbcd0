"""Fits the model that says which reading a draft's figure means.

It learns from labelled statements, and from true and corrupted figures that code makes of labelled questions.
"""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, partial
from pathlib import Path

import numpy as np

from clairfin.documents.workers import worker_count
from clairfin.facts.model import Fact
from clairfin.finance.figures import numbers_in
from clairfin.finance.formulas import load_formulas
from clairfin.finance.quantities import Quantity, agree, convert, decimals_of, rounded, size_of
from clairfin.finance.units import RATE_SCALES, Unit
from clairfin.query.model import Operand, When
from clairfin.ranking.models import shares
from clairfin.ranking.pool import RankerPool
from clairfin.ranking.ranker import Candidate, Ranker
from clairfin.state.verification import Check
from clairfin.verifying.comparing import SLIPS, outcome_of, relation
from clairfin.verifying.reported import Reading, Reports
from clairfin.verifying.sentence_checks import Context, Sentence
from clairfin.verifying.weighing import SURE, WEIGHTS_FILE, Field
from training import models
from training.contests import Job, fold_weights
from training.data import FOLDS, REPORTS, Report, for_each
from training.examples import Example
from training.losses import Contest

OWN_STATEMENTS = Path(__file__).with_name("statements")
RECIPE = models.Recipe(networks=2, passes=6, trees=150)
QUESTIONS_A_REPORT, WORKED_SHARE, NEAREST_SHARE = 30, 0.45, 0.5
WRITTEN_WEIGHT, ABSENT_WEIGHT = 4.0, 0.6
"""Beside a figure that code corrupted: a statement that was written out, and a question with no answer."""
_SCALES = {"thousand": "million", "million": "billion", "billion": "million", "crore": "lakh"}


@dataclass(frozen=True)
class Case:
    contest: Contest
    outcomes: list[str]
    """What each reading would make of the figure."""
    truth: bool
    written: bool


def statements_on(report: Report) -> list[dict]:
    """Each has a `doc`, a `text`, its `truth`, and a `note` that gives any right figure."""
    files = (OWN_STATEMENTS / f"{report.path.stem}.jsonl", report.path.parents[1] / "statements.jsonl")
    lines = (line for path in files if path.is_file() for line in path.read_bytes().splitlines())
    return [row for row in map(json.loads, lines) if row["doc"] == report.path.name]


@cache
def _examples(job: Job) -> dict[str, list[Example]]:
    return job.load("examples")


def reports_of(job: Job, report: Report) -> Reports:
    shelf = report.shelf()
    return Reports(
        shelf, RankerPool(None, fold_weights(job, report.fold)).rankers(shelf), load_formulas(None)
    )


def cases_of(job: Job, report: Report) -> list[Case]:
    reports, chance = reports_of(job, report), random.Random(report.path.name)
    examples = [
        each
        for each in _examples(job).get(report.path.name, ())
        if each.kind == "figure"
        and each.question.style != "chatty"
        and (each.question.source in REPORTS or each.question.abstain)
    ]
    made = (
        case
        for each in chance.sample(examples, min(len(examples), QUESTIONS_A_REPORT))
        for case in _made(each, reports, chance)
    )
    return [*(case for row in statements_on(report) for case in _written(row, reports, report.fold)), *made]


def _case(
    field: Field, is_meant: Callable[[Reading, str], bool], fold: int, truth: bool, weight: float
) -> Iterator[Case]:
    if field.readings:
        right = np.array([is_meant(*pair) for pair in zip(field.readings, field.relations, strict=True)])
        outcomes = list(map(outcome_of, field.relations))
        yield Case(Contest(field.table(), right, fold, weight), outcomes, truth, weight == WRITTEN_WEIGHT)


def _written(row: dict, reports: Reports, fold: int) -> Iterator[Case]:
    checks = [each for each in Sentence(row["text"], Context()).checks() if each.words]
    absent = row["note"].startswith(("Invented", "Forecast"))
    given = [Quantity(abs(each.value), Unit()) for each in numbers_in(row["note"])]

    def is_meant(reading: Reading, related: str) -> bool:
        if row["truth"]:
            return related not in SLIPS
        digits = Quantity(abs(reading.quantity.value), Unit())
        noted = any(agree(digits, each) for each in given) or related in ("sign", "scale", "swapped")
        return not absent and related != "agrees" and noted

    # A false statement of several parts does not say which of them is false.
    for check in checks if row["truth"] or len(checks) == 1 else ():
        if check.quantity:
            field = Field(check, reports.readings(check), reports.rankers)
            yield from _case(field, is_meant, fold, row["truth"], WRITTEN_WEIGHT)


def _made(example: Example, reports: Reports, chance: random.Random) -> Iterator[Case]:
    operand, ranker, gold = example.operand, reports.rankers.each[0], example.question.figures
    check = Check(
        kind="level", stated="", words=operand.words, when=operand.when, basis=operand.basis, past=False
    )
    if not gold:
        # What the report lacks is stated with the figure that comes nearest, or with one of its own.
        for near in ranker.candidates(operand)[:1]:
            stated = (
                near.fact.quantity if chance.random() < NEAREST_SHARE else _off(near.fact.quantity, chance)
            )
            check = check.but(quantity=_as_written(stated, chance))
            field = Field(check, reports.readings(check), reports.rankers)
            yield from _case(field, lambda *_: False, example.fold, False, ABSENT_WEIGHT)
        return
    true, slips = Quantity(gold[0].value, Unit(gold[0].scale)), list[Quantity]()
    if right := next((each for each in ranker.candidates(operand) if each.fact.id in example.right), None):
        worked = list(_worked_out(check, right, ranker)) if chance.random() < WORKED_SHARE else []
        check, true = chance.choice(worked) if worked else (check, right.fact.quantity)
        slips = (
            [replace(true, value=-true.value)] * (check.kind == "change")
            if worked
            else _slips(operand, right, ranker, chance)
        )
    if true.unit.scale in _SCALES:
        slips.append(replace(true, unit=replace(true.unit, scale=_SCALES[true.unit.scale])))
    offered = reports.readings(check.but(quantity=true))

    def is_meant(reading: Reading, _: str) -> bool:
        sized = check.but(kind="change", direction=0, quantity=size_of(true))
        return relation(sized, reading.quantity, slack=reading.slack) not in SLIPS

    wrong = chance.sample([*slips, _swapped(true, chance), _off(true, chance)], 2)
    for stated, truth in ((true, True), (true, True), *((each, False) for each in wrong)):
        stating = check.but(quantity=_as_written(stated, chance))
        if truth or relation(stating, true) in SLIPS:
            yield from _case(Field(stating, offered, reports.rankers), is_meant, example.fold, truth, 1.0)


def _slips(operand: Operand, right: Candidate, ranker: Ranker, chance: random.Random) -> list[Quantity]:
    """A figure of another period, one of a row nearby, and one that the words could be taken for."""
    line, fact, catalogue = right.line, right.fact, ranker.catalogue
    nearby = (catalogue.lines[at] for at in catalogue.by_item[line.item])
    beside = [
        f
        for each in nearby
        if abs(each.position - line.position) < 3
        for f in each.facts
        if f.period == fact.period
    ]
    groups = (line.facts, beside, [each.fact for each in ranker.candidates(operand)[:4]])
    return [chance.choice(unlike).quantity for each in groups if (unlike := _unlike(each, fact.quantity))]


def _worked_out(check: Check, right: Candidate, ranker: Ranker) -> Iterator[tuple[Check, Quantity]]:
    """A figure's change, its growth, and its share of its total."""
    line, fact, catalogue = right.line, right.fact, ranker.catalogue
    moved, rate = check.but(kind="change", direction=1), fact.unit.scale in RATE_SCALES
    earlier = ranker.before(right, When(back=1))
    if earlier and fact.value > 0 < earlier.fact.value != fact.value:
        yield (
            moved,
            Quantity(fact.value - earlier.fact.value, Unit("percentage point") if rate else fact.unit),
        )
        if not rate:
            yield moved, Quantity(round((fact.value / earlier.fact.value - 1) * 100, 1), Unit("percent"))
    rows = (catalogue.lines[at] for at in catalogue.by_item[line.item] if line.whole and not line.sentence)
    totals = (
        f for each in rows if (each.position, each.across) == (line.block, line.across) for f in each.facts
    )
    for total in (
        each for each in totals if each.period == fact.period and not rate and 0 < fact.value < each.value
    ):
        yield check.but(whole=line.whole), Quantity(round(fact.value / total.value * 100, 1), Unit("percent"))


def _unlike(facts: Sequence[Fact], true: Quantity) -> list[Fact]:
    return [each for each in facts if each.unit == true.unit and abs(each.value) != abs(true.value)]


def _as_written(figure: Quantity, chance: random.Random) -> Quantity:
    """As printed, or rounded to two or three digits."""
    figure = replace(figure, error=Decimal(0))
    if chance.random() < 0.55 and not (decimals_of(figure.value) > 3):
        return figure
    if abs(figure.value) >= 1000 and figure.unit.scale in ("thousand", "million"):
        figure = convert(figure, _SCALES[figure.unit.scale])
    decimals = chance.choice((1, 2)) - figure.value.adjusted()
    return rounded(figure, max(0, min(decimals, decimals_of(figure.value))))


def _swapped(figure: Quantity, chance: random.Random) -> Quantity:
    sign, (*digits,), exponent = figure.value.as_tuple()
    at = chance.randrange(max(min(len(digits) - 1, 3), 1))
    digits[at : at + 2] = reversed(digits[at : at + 2])
    return replace(figure, value=Decimal((sign, tuple(digits), exponent)))


def _off(figure: Quantity, chance: random.Random) -> Quantity:
    moved = replace(figure, value=figure.value * Decimal(chance.lognormvariate(0, 0.25)))
    return rounded(moved, decimals_of(figure.value))


def fit_verdicts(job: Job, reports: Sequence[Report]) -> None:
    whole = [each for each in reports if any(question.source in REPORTS for question in each.questions)]
    cases = list(for_each(partial(cases_of, job), whole))
    folds = ([each.contest for each in cases if each.contest.fold != fold] for fold in range(FOLDS + 1))
    with ThreadPoolExecutor(worker_count()) as pool:
        fitted = list(pool.map(partial(models.fit, recipe=RECIPE), folds))
    job.save("verdicts", fitted)
    models.save(fitted[FOLDS], WEIGHTS_FILE)
    counts = Counter[tuple[bool, bool, str]]()
    for case in cases:
        chances = shares(fitted[case.contest.fold].scores(case.contest.table))
        sure = (
            each for each, least in SURE.items() if chances[np.array(case.outcomes) == each].sum() >= least
        )
        counts.update([(case.written, case.truth, next(sure, "")), (case.written, case.truth, "all")])
    for written, truth in ((True, True), (True, False), (False, True), (False, False)):
        total = counts[written, truth, "all"]
        rates = ", ".join(f"{counts[written, truth, each] / total:.3f} {each}" for each in SURE)
        print(f"{total} {'written' if written else 'made'} figures, {truth}, publishers left out: {rates}")
