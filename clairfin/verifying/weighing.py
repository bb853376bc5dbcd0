"""Which reading a draft means. The ranker judges by words alone, and here the stated value is evidence too.

A trained model scores each reading against "none of them", as the ranker does.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, cached_property
from itertools import chain
from math import log, log10
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from clairfin.finance.periods import period_fit
from clairfin.finance.quantities import agree, in_units, size_of
from clairfin.finance.units import RATE_SCALES, SCALE_FACTORS, Unit
from clairfin.query import cues
from clairfin.ranking.binding import Rankers
from clairfin.ranking.models import Model, Table, shares
from clairfin.ranking.ranker import Candidate
from clairfin.ranking.stems import stems_of
from clairfin.ranking.weights import load_model
from clairfin.state.verification import Check, Outcome
from clairfin.verifying.comparing import DOUBTS, Relation, allowed, comparable, outcome_of, relation
from clairfin.verifying.reported import Reading

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
SURE: dict[Outcome, float] = {"supported": 0.9, "contradicted": 0.7}
"""The least probability for each ruling. To pass a false figure costs the most."""
PLAUSIBLE = 0.1
"""The least probability, by its words alone, of a figure that is shown."""
TWO_PRINTINGS, ALL_THE_WORDS, FAINT = Decimal("0.02"), 0.99, 0.02
"""Figures under the same words that are this close are one figure, which the report gives in two ways."""
MOST_READINGS, MOST_PLACES = 30, 200
TELLING_DIGITS, TINY = 4, 1e-4
_OF_CHANGES = cues.cue(cues.CHANGES.pattern, r"inflation|returns?|performance")
_OF_THE_RANKER = (
    *("all lacks most", "titled lacks most", "labels covers", "all covers", "own covers", "path is asked"),
    *("all lacks a name", "all lacks a qualifier", "labels lacks what others have", "another line has"),
    *("lacks a modifier", "absent from document", "name absent from document", "clashes", "another scope"),
    *("across adds", "head adds a qualifier", "adds a place", "words", "rough, behind best", "modality"),
    *("fit", "same length", "year asked", "same basis", "measured", "scale borrowed", "is the report's"),
    *(
        "path has last word",
        "path has weightiest word",
        "path is near",
        "near lacks most",
        "statement",
        "role",
    ),
    *("behind best of sentence", "namesakes in exhibit", "months asked", "dated by", "ahead of rivals"),
)


@cache
def shipped_model() -> Model:
    return load_model(WEIGHTS_FILE)


class Weighed(NamedTuple):
    chance: float
    reading: Reading
    relation: Relation


def sure_outcome(weighed: list[Weighed]) -> Outcome | None:
    totals = defaultdict[Outcome, float](float)
    exact = [each for each in weighed if each.relation not in DOUBTS and each.reading.probability > PLAUSIBLE]
    for chance, reading, related in weighed:
        # Another printing of a figure, rounded or at odds with it, counts for that figure.
        rounds = (e for e in exact if related == "inexact" and agree(e.reading.quantity, reading.quantity))
        at_odds = (e for e in exact if e.relation == "agrees" and is_another_printing(reading, e.reading))
        totals[outcome_of(next((each.relation for each in chain(rounds, at_odds)), related))] += chance
    return next((outcome for outcome, least in SURE.items() if totals[outcome] >= least), None)


def is_another_printing(other: Reading, own: Reading) -> bool:
    one, two = (abs(in_units(each.quantity)) for each in (own, other))
    copied = all(each.slack is None and not each.quantity.error for each in (own, other))
    worded_alike = other.weakest.rating["labels covers"] > ALL_THE_WORDS and other.probability > FAINT
    alike = worded_alike and other.evidence[0].modality != own.evidence[0].modality
    close = abs(one - two) < one * TWO_PRINTINGS
    return copied and alike and close and not agree(size_of(own.quantity), size_of(other.quantity))


def _is_among_changes(reading: Reading) -> bool:
    """A rate may be a change that only its table's title calls one. An amount may not."""
    piece, scale = reading.evidence[-1], reading.quantity.unit.scale
    around = " ".join([piece.context, *piece.row, *piece.column, *piece.headings[-1:]])
    return scale in RATE_SCALES - {"percent"} or (
        scale in ("", "percent") and bool(_OF_CHANGES.search(around))
    )


@dataclass(frozen=True)
class Field:
    """The readings that contend for one stated figure."""

    check: Check
    offered: list[Reading]
    rankers: Rankers

    @cached_property
    def _related(self) -> list[tuple[Reading, Relation]]:
        fitting = (each for each in self.offered if self._fits(each))
        related = [(each, self._relation(each)) for each in fitting]
        # Any bound in the report leaves room for most figures, so only a plausible one counts.
        related = [(each, how) for each, how in related if how not in DOUBTS or each.probability > PLAUSIBLE]
        return [pair for at, pair in enumerate(related) if at < MOST_READINGS or pair[1] != "differs"]

    @property
    def readings(self) -> list[Reading]:
        return [reading for reading, _ in self._related]

    @property
    def relations(self) -> list[Relation]:
        return [each for _, each in self._related]

    def _relation(self, reading: Reading) -> Relation:
        check, line = self.check, reading.weakest.line
        related = relation(check, reading.quantity, reading.label_for(check.words), reading.slack)
        # "A cut of 10%" in the report neither bears out nor belies a level of 10%.
        fell = check.kind == "level" and line.role == "change" and line.direction < 0
        unsure = fell and related in ("agrees", "sign") and not cues.GROWS.search(check.words)
        return "sign in doubt" if unsure else related

    def weighed(self, model: Model) -> list[Weighed]:
        """Likeliest first."""
        chances = shares(model.scores(self.table())).tolist() if self.readings else []
        return sorted(map(Weighed, chances, self.readings, self.relations), key=lambda each: -each.chance)

    def _fits(self, reading: Reading) -> bool:
        check, unit = self.check, reading.quantity.unit
        assert check.quantity is not None
        if check.kind == "change" and not reading.is_a_change and not _is_among_changes(reading):
            return False
        if check.counts and unit.currency and reading.slack is None and not reading.weakest.line.sentence:
            # A count in a table of amounts may have been given their currency. Many digits show that it was.
            exact = len(check.quantity.value.normalize().as_tuple().digits) >= TELLING_DIGITS
            return exact and relation(check, reading.quantity) == "agrees"
        return comparable(check, check.quantity.unit, unit)

    @cached_property
    def places(self) -> list[Candidate]:
        """Wherever the reports print the stated figure, whatever for. Each has the best reading's rating."""
        stated, found = self.check.quantity, []
        if stated is None or not self.readings:
            return []
        best, factor = self.readings[0].weakest, SCALE_FACTORS[stated.unit.scale]
        factor = SCALE_FACTORS[best.fact.unit.scale] if stated.unit == Unit() else factor
        least, most = (
            log10(max(float(end * factor), 0) + 1e-6) for end in allowed(replace(stated, hedge=None))
        )
        catalogue = self.rankers.of(best.document).catalogue
        sizes, measured = catalogue.fact_traits["size"], catalogue.fact_traits["measured"]
        for at in np.flatnonzero((sizes >= least - 1e-6) & (sizes <= most + 1e-6) & (measured == 0)).tolist():
            fact, line = (
                catalogue.facts[at],
                catalogue.lines[np.searchsorted(catalogue.starts, at, "right") - 1],
            )
            if comparable(self.check, stated.unit, fact.unit):
                found.append(replace(best, line=line, fact=fact, whole=None))
        return found[:MOST_PLACES]

    def slip(self, reading: Reading) -> tuple[Candidate | None, bool]:
        """Where the stated figure stands beside a reading's, and whether that is in its own line."""
        own = reading.candidates[-1]
        beside = [each for each in self.places if each.line.item == own.line.item and each.id != own.id]
        if in_line := [each for each in beside if each.line is own.line]:
            return in_line[0], True
        line, period = own.line, own.fact.period
        aligned = (
            each
            for each in beside
            if line.sentence
            or each.line.position == line.position
            or (each.fact.period == period and (each.line.across == line.across or each.line.own == line.own))
        )
        return next(aligned, None), False

    def table(self) -> Table:
        rows = [self._of_reading(*pair) for pair in self._related]
        columns = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
        agrees, odds, score = columns["agrees"] > 0, columns["probability"], columns["score"]
        items = np.array([each.weakest.line.item for each in self.readings])
        rivals, floor = agrees[:, None] != agrees, float(score.min()) - 10
        slipped = columns["sign"] + columns["scale"] + columns["swapped"] + columns["in its line"] > 0
        columns |= {
            "ahead of the best": score - score.max(),
            "ahead of the other side": score - np.where(rivals, score, floor).max(axis=1),
            "ahead in its exhibit": score
            - np.where(rivals & (items[:, None] == items), score, floor).max(axis=1),
        }
        overall = {
            "best that agrees": odds[agrees].max(initial=log(TINY) - 1),
            "best that differs": odds[~agrees].max(initial=log(TINY) - 1),
            "best with a slip": odds[slipped].max(initial=log(TINY) - 1),
            "readings that agree": agrees.sum(),
            "times printed": len(self.places),
            "words where printed": max(map(self._shared_words, self.places), default=-1),
            "states a change": self.check.kind == "change",
            "hedged": bool(self.check.quantity and self.check.quantity.hedge),
        }
        return Table.of(columns | overall, len(rows))

    def _shared_words(self, place: Candidate) -> float:
        """The share of the draft's words that stand by a figure, if it may be for the draft's period."""
        line, asked, found = place.line, self.check.when.period, place.fact.period
        calendar = self.rankers.of(place.document).catalogue.calendar
        if asked and found and period_fit(asked, found, calendar) == "different":
            return -0.5
        words = set(stems_of(self.check.words))
        printed = stems_of(line.sentence or f"{line.above} {line.own} {line.across}")
        return len(words.intersection(printed)) / max(len(words), 1)

    def _of_reading(self, reading: Reading, related: Relation) -> dict[str, float]:
        stated, rating = self.check.quantity or reading.quantity, reading.weakest.rating
        (least, most), size = allowed(stated), abs(float(in_units(stated))) + TINY
        found, scale = reading.quantity, SCALE_FACTORS[reading.quantity.unit.scale]
        width = (most - least) * SCALE_FACTORS[stated.unit.scale]
        blur = 2 * scale * (reading.slack or found.error) if related == "agrees" else 0
        place, in_line = self.slip(reading)
        return {
            **{name: related == name for name in get_args(Relation)},
            **{name: rating[name] for name in _OF_THE_RANKER},
            "probability": log(reading.probability + TINY),
            "score": rating.score,
            "telling digits": log10(size / float(max(width, blur) or 1)),
            "distance": min(abs(log10((abs(float(in_units(found))) + TINY) / size)), 3),
            "in its line": in_line,
            "beside it": bool(place) and not in_line,
            "computed": reading.slack is not None,
            "by formula": reading.query.measure != "printed",
            "is a change": reading.is_a_change,
            "lines": len({id(each.line) for each in reading.candidates}),
            "exhibits": len({each.line.item for each in reading.candidates}),
            "same unit": (bool(found.unit.currency), found.unit.measure)
            == (bool(stated.unit.currency), stated.unit.measure),
        }
