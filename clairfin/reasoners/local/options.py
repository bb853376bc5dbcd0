"""Chooses among the lines that could stand for a reading's terms, so that they fit one another."""

from dataclasses import dataclass, replace

from clairfin.finance.quantities import Quantity, agree
from clairfin.reasoners.local.expressions import Moment
from clairfin.reasoners.local.matching import Match
from clairfin.reasoners.local.sheets import Fact, Line

ACCEPTED = 0.55
"""The least score at which a line is taken for the metric."""
TIED = 0.012
"""Lines that score this close, with different figures, cannot be told apart."""
ANCHORS_TRIED = 4
OPTIONS_WEIGHED = 12
WIDEST_MARGIN = 0.5
SAME_SHEET, ALIGNED, CORROBORATED, OTHER_UNIT = 0.05, 0.03, 0.015, 0.08


@dataclass(frozen=True)
class Option:
    """A line, or a group of them, with its figures for each moment wanted."""

    match: Match
    facts: dict[Moment, tuple[Fact, ...]]
    fit: float
    score: float

    @property
    def line(self) -> Line:
        return self.match.line

    def figures(self) -> list[Fact]:
        return [fact for facts in self.facts.values() for fact in facts]

    def agrees_with(self, other: "Option") -> bool:
        ours, theirs = self.figures(), other.figures()
        return len(ours) == len(theirs) and all(
            _same_figure(a.quantity, b.quantity) for a, b in zip(ours, theirs, strict=True)
        )


def _same_figure(first: Quantity, second: Quantity) -> bool:
    """One table may print in brackets, or with no scale, what another does not."""
    first, second = (replace(each, value=abs(each.value)) for each in (first, second))
    return first.value == second.value or agree(first, second)


@dataclass(frozen=True)
class Binding:
    option: Option
    margin: float
    """Its lead over the best line with another figure."""
    others: tuple[Option, ...]

    @property
    def tied(self) -> bool:
        return self.margin < TIED

    @property
    def sound(self) -> bool:
        return self.option.score >= ACCEPTED and not self.tied


def chosen_together(slots: list[list[Option]]) -> list[Binding | None]:
    if not slots:
        return []
    trials = [_completed(anchor, slots[1:]) for anchor in slots[0][:ANCHORS_TRIED]]
    best = max(trials, key=lambda trial: sum(_among(o, _without(trial, i)) for i, o in enumerate(trial) if o))
    return [
        _binding(options, _without(best, index)) if best[index] else None
        for index, options in enumerate(slots)
    ]


def _without(trial: list[Option | None], index: int) -> list[Option]:
    return [option for other, option in enumerate(trial) if option and other != index]


def _completed(anchor: Option, slots: list[list[Option]]) -> list[Option | None]:
    trial: list[Option | None] = [anchor]
    for options in slots:
        chosen = [option for option in trial if option]
        trial.append(max(_unused(options, chosen), key=lambda option: _among(option, chosen), default=None))
    return trial


def _unused(options: list[Option], chosen: list[Option]) -> list[Option]:
    used = {
        fact.id for other in chosen if len(other.figures()) == len(other.facts) for fact in other.figures()
    }
    return [option for option in options if not used.issuperset(fact.id for fact in option.figures())]


def _among(option: Option, chosen: list[Option]) -> float:
    """An option's score, raised if it stands in the same table and row or column as the others chosen."""
    line = option.line
    neighbours = [other.line for other in chosen if other.line.sheet is line.sheet]
    aligned = any(
        (other.column == line.column and other.is_rate == line.is_rate)
        or (other.row == line.row and other.sections == line.sections)
        for other in neighbours
    )
    same_section = any(other.sections == line.sections for other in neighbours)
    unlike = bool(chosen) and not any(_counts_alike(line, other.line) for other in chosen)
    closeness = SAME_SHEET * bool(neighbours) + ALIGNED * aligned + ALIGNED / 2 * same_section
    return option.score + closeness - OTHER_UNIT * unlike


def _counts_alike(first: Line, second: Line) -> bool:
    ours, theirs = (line.facts[0].quantity.unit for line in (first, second))
    return first.is_rate == second.is_rate and bool(ours.currency) == bool(theirs.currency)


def _binding(options: list[Option], chosen: list[Option]) -> Binding:
    free = _unused(options, chosen)[:OPTIONS_WEIGHED]

    def standing(option: Option) -> float:
        agreeing = {o.line.sheet for o in free if o.score >= ACCEPTED and o.agrees_with(option)}
        return _among(option, chosen) + CORROBORATED * min(len(agreeing - {option.line.sheet}), 2)

    standings = [(standing(option), option) for option in free]
    (top, best), *rest = sorted(standings, key=lambda pair: -pair[0])
    document = best.line.sheet.setting.document
    # Another document's figure is a second reading, which the ledger weighs, and not a rival line.
    rivals = (s for s, o in rest if o.line.sheet.setting.document == document and not o.agrees_with(best))
    return Binding(best, min(top - next(rivals, 0.0), WIDEST_MARGIN), tuple(option for _, option in rest))
