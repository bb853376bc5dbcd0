"""The probability that a Fact is what an operand asks for, or that a sentence answers a question."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clairfin.documents.tables.phrases import is_period
from clairfin.facts.model import Fact, Line
from clairfin.finance.periods import Period, period_fit, shift
from clairfin.library.cache import Cache
from clairfin.library.library import Library, Loaded
from clairfin.query.model import Operand, When
from clairfin.ranking.catalogue import MODALITY_OF, Catalogue
from clairfin.ranking.lexicon import Lexicon
from clairfin.ranking.lines import LineMatcher, Shortlist
from clairfin.ranking.models import Rating, Table, shares
from clairfin.ranking.period_fits import ALIKE_LABELS, SAME_SIZE, Field, field_of
from clairfin.ranking.perusal import Perusal
from clairfin.ranking.sentence_features import Prose
from clairfin.ranking.texts import Texts
from clairfin.ranking.trees import Ints
from clairfin.ranking.weights import Weights
from clairfin.ranking.whole_periods import RUNNING, Whole, whole_of
from clairfin.ranking.word_matches import Wording
from clairfin.state.evidence import Modality

CANDIDATES_KEPT = 36
PRINTED_WILL_DO = 0.3
"""A figure that is printed for the period, and is this likely, is preferred to one made from its parts."""
OTHER_BASIS = 6
"""Taken from the log odds of a figure, where the one beside it is on the basis that is asked for."""
SHORTLISTS_REMEMBERED, OPERANDS_REMEMBERED = 24, 128


@dataclass(frozen=True)
class Candidate:
    document: str
    line: Line
    fact: Fact
    rating: Rating
    of_set: tuple[float, ...] = ()
    """For a member of a set, how the set fits the question."""
    whole: Whole | None = None
    """Where the line has only shorter periods, those that `fact` stands for."""
    addends: tuple[tuple[Fact, int], ...] = ()
    """For a standard item, the printed figures that make it, each with its sign."""

    @property
    def cited(self) -> tuple[Fact, ...]:
        return self.whole.parts if self.whole else tuple(fact for fact, _ in self.addends) or (self.fact,)

    @property
    def id(self) -> str:
        return self.document + self.fact.id

    @property
    def modality(self) -> Modality:
        return MODALITY_OF[self.line.item[0]]


class Ranker:
    """Ranks within one document."""

    def __init__(self, id: str, loaded: Loaded, library: Library, lexicon: Lexicon, weights: Weights) -> None:
        self.id, self.lexicon, self._embed, self.weights = id, lexicon, library.embed, weights
        self.loaded = loaded
        self.catalogue = Catalogue(loaded, weights.vectors)
        self.perusal = Perusal(self.catalogue, library.comprehension)
        self._matcher = LineMatcher(self.catalogue, lexicon)
        self._shortlists = Cache[Shortlist](SHORTLISTS_REMEMBERED)
        self._wordings = Cache[Wording](SHORTLISTS_REMEMBERED)
        self._candidates = Cache[list[Candidate]](OPERANDS_REMEMBERED)
        self._sentences = Cache[list[tuple[int, Rating]]](SHORTLISTS_REMEMBERED)

    @cached_property
    def prose(self) -> Prose:
        return Prose(self.catalogue, self.perusal.sentences)

    def wording(self, words: str, texts: Texts) -> Wording:
        return self._wordings.get((words, id(texts)), lambda: Wording(words, texts, self.lexicon))

    def field(
        self, operand: Operand, wholes: Mapping[int, Whole] | None = None, also: tuple[int, ...] = ()
    ) -> Field:
        facts = {at: whole.fact for at, whole in (wholes or {}).items()}
        return field_of(operand, self._shortlist(operand, also), self.catalogue, self.lexicon, facts)

    def _shortlist(self, operand: Operand, also: tuple[int, ...] = ()) -> Shortlist:
        def shortlist() -> Shortlist:
            texts, words = self.catalogue.texts, operand.words or operand.hints
            hints = self.wording(operand.hints, texts) if operand.hints else None
            return self._matcher.shortlist(
                self.wording(words, texts), hints, self._embed([words.lower()])[0], also
            )

        return self._shortlists.get((operand.words, operand.hints, also), shortlist)

    def candidates(self, operand: Operand) -> list[Candidate]:
        """Best first."""
        rank = self._earlier if operand.when.back or operand.when.step else self._ranked
        return self._candidates.get(operand, lambda: rank(operand) if self.catalogue.lines else [])

    def lines_of(self, facts: Collection[str]) -> list[Line]:
        """Those that hold the Facts with these ids."""
        items = dict.fromkeys(id.split("/")[1] for id in facts)
        lines = (self.catalogue.lines[at] for item in items for at in self.catalogue.by_item[item])
        return [line for line in lines if any(fact.id in facts for fact in line.facts)]

    def among(self, operand: Operand, lines: Sequence[Line]) -> list[Candidate]:
        """The Facts of these lines alone, best first, whether or not the operand's words would find them."""
        catalogue = self.catalogue
        own = tuple(
            at for each in lines for at in catalogue.by_item[each.item] if catalogue.lines[at] is each
        )
        return self._candidates.get((operand, own), lambda: self._scored(operand, {}, own))

    def _ranked(self, operand: Operand) -> list[Candidate]:
        printed = self._scored(operand, {})
        if not (wholes := self._wholes(operand)):
            return printed
        made = self._scored(operand, wholes)
        best, rival = made[0], printed[0].rating
        will_do = rival.probability > PRINTED_WILL_DO and not rival["ruled out"]
        as_apt = rival["rough"] > best.rating["rough"] - ALIKE_LABELS
        return printed if best.whole is None or (will_do and as_apt) else made

    def _wholes(self, operand: Operand) -> dict[int, Whole]:
        """For the shortlisted lines that print no figure for the period, by the index of their last part."""
        period, catalogue, found = operand.when.period, self.catalogue, {}
        if period is None or operand.spread == "periods":
            return {}
        for at in self._shortlist(operand).lines.tolist():
            line = catalogue.lines[at]
            if operand.spread and is_period(line.own):
                continue  # The members that are asked for may be the quarters themselves.
            if (whole := self.whole(line, period, operand.basis)) and whole.parts[-1] in line.facts:
                found[int(catalogue.starts[at]) + line.facts.index(whole.parts[-1])] = whole
        return found

    def whole(self, line: Line, period: Period, basis: str = "") -> Whole | None:
        catalogue = self.catalogue
        whole = whole_of(period, catalogue.series_of(line), catalogue.calendar, basis)
        printed = (fact.period for fact in line.facts if fact.period and fact.period.months)
        if whole and any(period_fit(period, each, catalogue.calendar) == "exact" for each in printed):
            return whole if whole.obstacle == RUNNING else None
        return whole

    def _scored(
        self, operand: Operand, wholes: Mapping[int, Whole], only: tuple[int, ...] = ()
    ) -> list[Candidate]:
        field, catalogue = self.field(operand, wholes, only), self.catalogue
        scores = self.weights.models["figures"].scores(field.table)
        for at in range(len(scores)) if operand.basis else ():
            fact, line = catalogue.facts[field.facts[at]], catalogue.lines[field.lines[at]]
            if fact.basis != operand.basis and any(
                (each.basis, each.period) == (operand.basis, fact.period) for each in line.facts
            ):
                scores[at] -= OTHER_BASIS
        size = field.table.column("size")
        together = (np.abs(size[:, None] - size) < SAME_SIZE) @ shares(scores)
        best = np.argsort(-scores, kind="stable")
        best = best[np.isin(field.lines[best], only)] if only else best[:CANDIDATES_KEPT]

        def candidate(at: int) -> Candidate:
            rating = Rating(float(scores[at]), float(together[at]), field.table, at)
            whole = wholes.get(int(field.facts[at]))
            fact = whole.fact if whole else catalogue.facts[field.facts[at]]
            return Candidate(self.id, catalogue.lines[field.lines[at]], fact, rating, whole=whole)

        return list(map(candidate, best.tolist()))

    def _earlier(self, operand: Operand) -> list[Candidate]:
        """An earlier period with no date is counted back from each figure that could be the later one."""
        when = operand.when
        later = self.candidates(replace(operand, when=replace(when, back=0, step=False)))
        found = [earlier for each in later if (earlier := self.before(each, when))]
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

    def before(self, later: Candidate, when: When) -> Candidate | None:
        """The same line some years, or one printed step, before."""
        if later.whole is None:
            fact = self._before(later.line, later.fact, when)
            return replace(later, fact=fact) if fact else None
        period = shift(later.whole.period, years=-when.back, steps=-when.step)
        whole = self.whole(later.line, period, later.fact.basis)
        return replace(later, fact=whole.fact, whole=whole) if whole else None

    def _before(self, line: Line, fact: Fact, when: When) -> Fact | None:
        period, calendar, order = fact.period, self.catalogue.calendar, self.catalogue.order
        if period is None or period.year is None:
            return None
        dated = [(f, f.period) for f in line.facts if f.period and f.period.months == period.months]
        if when.step:
            earlier = [f for f, p in dated if p.year and order(p) < order(period)]
            return max(earlier, key=lambda each: order(each.period), default=None)
        wanted = replace(shift(period, years=-when.back), day=None)
        fits = [(f, period_fit(wanted, replace(p, day=None), calendar)) for f, p in dated]
        if fact.part and fact.part.step != "month":
            # Of all that month's days, the nearest to the same one.
            fits.sort(key=lambda pair: abs(((pair[0].period or period).day or 0) - (period.day or 0)))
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
        vector = self._embed([operand.words.lower()])[0]
        return self.prose.contenders(operand, why, self.wording(operand.words, texts), hints, vector)

    def sentences(self, operand: Operand, why: bool) -> list[tuple[int, Rating]]:
        """Each sentence's place in `prose`, and its rating."""
        return self._sentences.get((operand, why), lambda: self._rated(operand, why))

    def _rated(self, operand: Operand, why: bool) -> list[tuple[int, Rating]]:
        if not self.prose.sentences:
            return []
        kept, table = self.sentence_field(operand, why)
        scores = self.weights.models["sentences"].scores(table)
        rated = enumerate(zip(kept.tolist(), scores.tolist(), shares(scores).tolist(), strict=True))
        return [(place, Rating(score, share, table, at)) for at, (place, score, share) in rated]
