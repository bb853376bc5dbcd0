"""The probability that a Fact is what an operand asks for, or that a sentence answers a question."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clairfin.facts.model import Fact, Line
from clairfin.finance.periods import period_fit, shift
from clairfin.library.cache import Cache
from clairfin.library.library import Loaded
from clairfin.query.model import Operand, When
from clairfin.ranking.catalogue import MODALITY_OF, Catalogue
from clairfin.ranking.fitting import SAME_SIZE, Field, field_of
from clairfin.ranking.lexicon import Lexicon
from clairfin.ranking.lines import LineMatcher, Shortlist
from clairfin.ranking.models import Rating, Table, shares
from clairfin.ranking.sentences import Embed, Prose
from clairfin.ranking.texts import Texts
from clairfin.ranking.trees import Ints
from clairfin.ranking.weights import Weights
from clairfin.ranking.wording import Wording
from clairfin.state.evidence import Modality

CANDIDATES_KEPT = 36
SHORTLISTS_REMEMBERED, OPERANDS_REMEMBERED = 24, 128


@dataclass(frozen=True)
class Candidate:
    document: str
    line: Line
    fact: Fact
    rating: Rating
    of_set: tuple[float, ...] = ()
    """For a member of a set, how the set fits the question."""

    @property
    def id(self) -> str:
        return self.document + self.fact.id

    @property
    def modality(self) -> Modality:
        return MODALITY_OF[self.line.item[0]]


class Ranker:
    """Ranks within one document."""

    def __init__(self, id: str, loaded: Loaded, embed: Embed, lexicon: Lexicon, weights: Weights) -> None:
        self.id, self.lexicon, self._embed, self._weights = id, lexicon, embed, weights
        self.catalogue = Catalogue(loaded, weights.vectors)
        self._matcher = LineMatcher(self.catalogue, lexicon)
        self._shortlists = Cache[Shortlist](SHORTLISTS_REMEMBERED)
        self._wordings = Cache[Wording](SHORTLISTS_REMEMBERED)
        self._candidates = Cache[list[Candidate]](OPERANDS_REMEMBERED)

    @cached_property
    def prose(self) -> Prose:
        return Prose(self.catalogue)

    def wording(self, words: str, texts: Texts) -> Wording:
        return self._wordings.get((words, id(texts)), lambda: Wording(words, texts, self.lexicon))

    def field(self, operand: Operand) -> Field:
        def shortlist() -> Shortlist:
            texts, words = self.catalogue.texts, operand.words or operand.hints
            hints = self.wording(operand.hints, texts) if operand.hints else None
            return self._matcher.shortlist(self.wording(words, texts), hints, self._embed([words.lower()])[0])

        found = self._shortlists.get((operand.words, operand.hints), shortlist)
        return field_of(operand, found, self.catalogue, self.lexicon)

    def candidates(self, operand: Operand) -> list[Candidate]:
        """Best first."""
        rank = self._earlier if operand.when.back or operand.when.step else self._ranked
        return self._candidates.get(operand, lambda: rank(operand) if self.catalogue.lines else [])

    def _ranked(self, operand: Operand) -> list[Candidate]:
        field, catalogue = self.field(operand), self.catalogue
        scores = self._weights.models["figures"].scores(field.table)
        size = field.table.column("size")
        together = (np.abs(size[:, None] - size) < SAME_SIZE) @ shares(scores)
        best = np.argsort(-scores, kind="stable")[:CANDIDATES_KEPT]
        lines, facts = catalogue.lines, catalogue.facts
        rated = (
            (at, Rating(float(scores[at]), float(together[at]), field.table, at)) for at in best.tolist()
        )
        return [
            Candidate(self.id, lines[field.lines[at]], facts[field.facts[at]], rating) for at, rating in rated
        ]

    def _earlier(self, operand: Operand) -> list[Candidate]:
        """An earlier period with no date is counted back from each figure that could be the later one."""
        when = operand.when
        later = self.candidates(replace(operand, when=replace(when, back=0, step=False)))
        found = [
            replace(each, fact=fact) for each in later if (fact := self.before(each.line, each.fact, when))
        ]
        found += [
            replace(each, line=base, fact=base.facts[0])
            for each in later[:2]
            if (base := self._base_of(each.line))
        ]
        period = later[0].fact.period if later else None
        if period and period.year and not when.step and not (found and found[0].line is later[0].line):
            found += self.candidates(replace(operand, when=When(shift(period, years=-when.back))))
        return sorted(found, key=lambda each: -each.rating.score)

    def _base_of(self, level: Line) -> Line | None:
        """The Y of "rose to X from Y"."""
        lines = (
            self.catalogue.lines[at] for at in self.catalogue.by_item[level.item] if level.role == "level"
        )
        return next((line for line in lines if line.role == "base" and line.block == level.block), None)

    def before(self, line: Line, fact: Fact, when: When) -> Fact | None:
        """The Fact of the same line that is some years, or one printed step, before."""
        period, calendar, order = fact.period, self.catalogue.calendar, self.catalogue.order
        if period is None or period.year is None:
            return None
        dated = [(f, f.period) for f in line.facts if f.period and f.period.months == period.months]
        if when.step:
            earlier = [f for f, p in dated if p.year and order(p) < order(period)]
            return max(earlier, key=lambda each: order(each.period), default=None)
        wanted = replace(shift(period, years=-when.back), day=None)
        fits = [(f, period_fit(wanted, replace(p, day=None), calendar)) for f, p in dated]
        # A year of 52 or 53 weeks may end in the next month.
        spilling = (
            f
            for f, p in dated
            if p.year == wanted.year and p.day and abs((p.month or 0) - (period.month or 0)) <= 1
        )
        return next((f for f, fit in fits if fit in ("exact", "compatible")), next(spilling, None))

    def sentence_field(self, operand: Operand, why: bool) -> tuple[Ints, Table]:
        texts = self.prose.texts
        hints = self.wording(operand.hints, texts) if operand.hints else None
        return self.prose.contenders(operand, why, self.wording(operand.words, texts), hints, self._embed)

    def sentences(self, operand: Operand, why: bool) -> list[tuple[int, Rating]]:
        """Each sentence's place in `prose`, and its rating."""
        if not self.prose.sentences:
            return []
        kept, table = self.sentence_field(operand, why)
        scores = self._weights.models["sentences"].scores(table)
        rated = enumerate(zip(kept.tolist(), scores.tolist(), shares(scores).tolist(), strict=True))
        return [(place, Rating(score, share, table, at)) for at, (place, score, share) in rated]
