"""Counts how each word behaves in questions whose answers are known."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from clairfin.facts.model import Facts, Line
from clairfin.ranking.catalogue import UNIT_KINDS, unit_kind
from clairfin.ranking.stems import stems_of
from clairfin.ranking.weights import WordHabits
from training.examples import Example
from training.generated import UNTRAINED

PRIOR_WEIGHT = 2.5
"""The vocabulary's guess at a word counts as this many publishers."""
FEWEST_PUBLISHERS = 2
UNIT_PRIOR_WEIGHT = 12
LEAST_STAND_IN_SHARE = 0.2


@dataclass(frozen=True)
class Sighting:
    """One question beside its answer."""

    publisher: str
    fold: int
    printed: dict[str, bool]
    asked: dict[str, bool]
    unit: int | None


def sighting(example: Example, facts: Facts) -> Sighting | None:
    stems = stems_of(example.operand.words)
    if example.question.source == "generated" or not example.right or example.kind == "variant":
        return None
    if example.kind == "sentence":
        sightings = [_seen(example, stems, sentence, "", None) for sentence in sorted(example.right)]
    else:
        lines = ((line, fact) for line in facts.lines for fact in line.facts if fact.id in example.right)
        sightings = [
            _seen(example, stems, _around(line, facts), _label(line), unit_kind(fact.unit))
            for line, fact in lines
        ]
    # The same digits may stand elsewhere by chance, so the place that has most of the question is meant.
    return max(sightings, key=lambda each: sum(each.printed.values()) - 0.1 * len(each.asked))


def _around(line: Line, facts: Facts) -> str:
    exhibit = facts.exhibits[line.item]
    return " ".join(
        [line.own, line.above, line.across, line.whole, line.sentence, exhibit.title, *exhibit.headings[-2:]]
    )


def _label(line: Line) -> str:
    return "" if line.sentence else f"{line.own} {line.across} {line.above}"


def _seen(example: Example, stems: list[str], around: str, label: str, unit: int | None) -> Sighting:
    there, asked = set(stems_of(around)), set(stems)
    printed = {stem: stem in there for stem in stems}
    for places, other, credit in UNTRAINED.other_wordings(stems):
        if there.issuperset(other) and credit > 0.9:
            printed |= {stems[place]: True for place in places}
            asked.update(other)
    return Sighting(
        example.publisher, example.fold, printed, {stem: stem in asked for stem in stems_of(label)}, unit
    )


def habits_from(sightings: Sequence[Sighting]) -> WordHabits:
    return WordHabits(
        printed=_rates(((each.publisher, each.printed) for each in sightings), UNTRAINED.need),
        asked=_rates(((each.publisher, each.asked) for each in sightings), UNTRAINED.asking),
        units=_units(sightings),
        stand_ins=_stand_ins(sightings),
    )


def _rates(outcomes: Iterable[tuple[str, dict[str, bool]]], prior) -> dict[str, float]:
    """Each publisher counts once for a word, however often it was asked about."""
    seen: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for publisher, stems in outcomes:
        for stem, outcome in stems.items():
            seen[stem][publisher].append(outcome)
    return {
        stem: round(
            (sum(sum(each) / len(each) for each in by.values()) + PRIOR_WEIGHT * prior(stem))
            / (len(by) + PRIOR_WEIGHT),
            2,
        )
        for stem, by in sorted(seen.items())
        if len(by) >= FEWEST_PUBLISHERS
    }


def _units(sightings: Sequence[Sighting]) -> dict[str, list[float]]:
    figures = [each for each in sightings if each.unit is not None]
    overall = Counter(each.unit for each in figures)
    usual = [(overall[kind] + 1) / (len(figures) + len(UNIT_KINDS)) for kind in range(len(UNIT_KINDS))]
    counts: dict[str, Counter[int | None]] = defaultdict(Counter)
    for stem, unit, _ in {(stem, each.unit, each.publisher) for each in figures for stem in each.printed}:
        counts[stem][unit] += 1
    return {
        stem: [
            round(
                math.log(
                    (seen[kind] + UNIT_PRIOR_WEIGHT * share) / (seen.total() + UNIT_PRIOR_WEIGHT) / share
                ),
                2,
            )
            for kind, share in enumerate(usual)
        ]
        for stem, seen in sorted(counts.items())
        if seen.total() > FEWEST_PUBLISHERS
    }


def _stand_ins(sightings: Sequence[Sighting]) -> dict[str, dict[str, float]]:
    """A word that a label lacks, and one that it has unasked, when several publishers show that pair."""
    missing, pairs = defaultdict(set), defaultdict(set)
    for each in sightings:
        for stem in (stem for stem, printed in each.printed.items() if not printed and each.asked):
            missing[stem].add(each.publisher)
            for other in (
                other for other, asked in each.asked.items() if not asked and other not in UNTRAINED.idle
            ):
                pairs[stem, other].add(each.publisher)
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for (stem, other), publishers in sorted(pairs.items()):
        share = len(publishers) / (len(missing[stem]) + 1)
        if len(publishers) >= FEWEST_PUBLISHERS and share >= LEAST_STAND_IN_SHARE:
            found[stem][other] = round(min(1, 0.4 + share), 2)
    return dict(found)
