"""Calculations and comparisons that code asks about a document's Facts, with answers that it works out."""

import random
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from clairfin.evaluation.labelled import GoldFigure
from clairfin.facts.model import Fact, Facts, Line
from clairfin.finance.calculator import CalculationError, evaluate
from clairfin.finance.formulas import load_formulas
from clairfin.finance.periods import FiscalCalendar, time_order
from clairfin.finance.quantities import Quantity
from clairfin.finance.vocabulary import load_vocabulary
from clairfin.query.model import Operand, operands_in, spelled
from clairfin.query.worded_arithmetic import arithmetic
from clairfin.ranking.stems import stems_of
from training.data import Question
from training.generated import FEWEST_LINES, clear_lines, near_misses, when

OF_A_REPORT, OF_AN_EXCERPT = 10, 3
FORMULAS = 8
TOLERANCE = Decimal("0.011")


def worked_questions(path: Path, facts: Facts) -> list[Question]:
    chance = random.Random(f"{path.name} worked")
    count = OF_A_REPORT if len(facts.lines) >= FEWEST_LINES else OF_AN_EXCERPT
    lines = clear_lines(facts, chance)
    choices = ([*_through_time(line), *_with_others(line, lines, facts)] for line in lines[:count])
    return (
        [chance.choice(each) for each in choices if each]
        + near_misses(facts, chance, count // 3)
        + list(_by_formula(facts, chance))[:FORMULAS]
    )


def _question(text: str, value: Decimal | None = None, scale: str = "", **key: object) -> Question:
    figures = [] if value is None else [GoldFigure(value=value, scale=scale, tolerance=TOLERANCE)]
    return Question.model_validate(
        {
            "id": text,
            "question": text,
            "source": "generated",
            "query_type": "calculation",
            "figures": figures,
            **key,
        }
    )


def _by_formula(facts: Facts, chance: random.Random) -> Iterator[Question]:
    """A standard ratio, where the statements print each of its items under one of that item's own names."""
    for formula in chance.sample(load_formulas(), len(load_formulas())):
        for expression in (
            arithmetic(formula.definitions[0], lambda piece: [Operand(piece)]) if facts.period else ()
        ):
            figures = {each: _stated(each.words, facts) for each in operands_in(expression)}
            if None in figures.values():
                continue
            names = {each: f"x{at}" for at, each in enumerate(figures)}
            try:
                result = evaluate(
                    spelled(expression, names.get), {names[each]: figure for each, figure in figures.items()}
                )
            except CalculationError:
                continue
            yield _question(
                f"What was the {chance.choice(formula.names)} in FY{facts.period.year}?",
                result.value,
                result.unit.scale,
            )


def _stated(words: str, facts: Facts) -> Quantity | None:
    name = words.removeprefix("average ")
    item = next((each for each in load_vocabulary().item if name.lower() in map(str.lower, each.names)), None)
    for label in map(stems_of, item.names if item else ()):
        for line in facts.lines:
            if (
                facts.exhibits[line.item].statement == item.statement
                and not line.across
                and stems_of(line.own) == label
            ):
                yearly = [
                    each
                    for each in line.facts
                    if each.period and each.period.year and each.period.months in (0, 12)
                ]
                last = sorted(yearly, key=lambda each: -each.period.year)[: 1 + (name != words)]
                if not last or last[0].period.year != facts.period.year or len(last) < 1 + (name != words):
                    return None
                value = sum(each.value for each in last) / len(last)
                return Quantity(abs(value) if item.outflow else value, last[0].unit)
    return None


def _series(line: Line) -> list[Fact]:
    alike = [fact for fact in line.facts if fact.period and fact.period.months == line.facts[0].period.months]
    return sorted(alike, key=lambda fact: time_order(fact.period, FiscalCalendar()))


def _through_time(line: Line) -> Iterator[Question]:
    series, name = _series(line), line.own.lower()
    if len(series) < 2 or series[-1].value == series[-2].value or any(fact.value < 0 for fact in series):
        return
    old, new = series[-2:]
    rose, scale, span = new.value > old.value, new.unit.scale, f"from {when(old)} to {when(new)}"
    yield _question(f"Did {name} rise or fall {span}?", direction="up" if rose else "down")
    yield _question(f"Did {name} improve {span}?", verdict="yes" if rose else "no")
    yield _question(f"Was {name} lower in {when(new)} than in {when(old)}?", verdict="no" if rose else "yes")
    if scale == "percent":
        moved, way = abs(new.value - old.value), "higher" if rose else "lower"
        yield from [
            _question(
                f"How much {way} was {name} in {when(new)} than in {when(old)}, in percentage points?",
                moved,
                "percentage point",
            )
        ] * 3
        yield from [
            _question(
                f"What was the change in {name} {span}, in basis points?",
                100 * (new.value - old.value),
                "basis point",
            )
        ] * 3
    elif rose and new.period.year == old.period.year + 1:
        yield from [
            _question(
                f"By how much did {name} grow in {when(new)}?", 100 * (new.value / old.value - 1), "percent"
            )
        ] * 2
    if len(series) > 2:
        whole = f"from {when(series[0])} to {when(new)}"
        yield from [
            _question(f"At what level did {name} peak {whole}?", max(fact.value for fact in series), scale)
        ] * 2
        yield _question(f"How low did {name} go {whole}?", min(fact.value for fact in series), scale)
        if scale != "percent" and (years := new.period.year - series[0].period.year) > 1:
            growth = 100 * ((new.value / series[0].value) ** (1 / Decimal(years)) - 1)
            yield from [_question(f"What was the CAGR of {name} {whole}?", growth, "percent")] * 2


def _with_others(line: Line, lines: list[Line], facts: Facts) -> Iterator[Question]:
    fact, name = _series(line)[-1], line.own.lower()

    def beside(other: Line) -> Fact | None:
        same = (
            each
            for each in other.facts
            if (each.period, each.unit) == (fact.period, fact.unit) and each.value > 0
        )
        return next(same, None) if other.item == line.item and other is not line and fact.value > 0 else None

    if fact.unit.scale == "percent" or line.total or " and " in name:
        return
    for other in [each for each in lines if beside(each) and not each.total and " and " not in each.own][:1]:
        value, other_name = beside(other).value, other.own.lower()
        yield _question(
            f"What did {name} and {other_name} add up to in {when(fact)}?",
            fact.value + value,
            fact.unit.scale,
        )
        yield _question(
            f"Was {name} higher than {other_name} in {when(fact)}?",
            verdict="yes" if fact.value > value else "no",
        )
    for whole in [each for each in lines if each.position == line.block and beside(each)][:1]:
        share = 100 * fact.value / beside(whole).value
        yield from [
            _question(
                f"What share of {whole.own.lower()} came from {name} in {when(fact)}?", share, "percent"
            )
        ] * 3
