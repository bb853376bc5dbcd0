"""What the reports give for a check: the Facts that its Queries find, and what is worked out from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, partial
from math import prod

from clairfin.facts.prose.grammar import pattern
from clairfin.finance.calculator import evaluate
from clairfin.finance.formulas import Formula
from clairfin.finance.quantities import CalculationError, Quantity, leeway, size_of
from clairfin.finance.units import RATE_SCALES
from clairfin.library.mentions import issuer_spans, present_of
from clairfin.library.shelf import Shelf
from clairfin.query.figure_ways import Phrases
from clairfin.query.marks import Marks
from clairfin.query.model import Operand, Query, spelled
from clairfin.ranking.binding import Binding, Rankers, bindings
from clairfin.ranking.period_fits import FITS
from clairfin.ranking.ranker import Candidate
from clairfin.ranking.stems import stems_of
from clairfin.ranking.whole_periods import PLANNED, YEAR
from clairfin.state.evidence import Evidence
from clairfin.state.verification import Check
from clairfin.verifying import worded_signs
from clairfin.verifying.queries import queries_for

_FORESEEN = pattern(r"\b(?:forecast|project(?:ed|ion)|budget(?:ing|ed)|outlook|guidance)")
LEAST_SCORE, UNDATED, HEADINGS_READ = -9.0, -999, 3
NAMES_THE_SEGMENT = 0.9
"""The share of a segment's name that must stand in a figure's labels or headings."""


@dataclass(frozen=True, eq=False)
class Reading:
    query: Query
    candidates: tuple[Candidate, ...]
    evidence: tuple[Evidence, ...]
    quantity: Quantity
    slack: Decimal | None = None
    """For a computed figure, how far its operands' rounding could move it."""

    @property
    def weakest(self) -> Candidate:
        return min(self.candidates, key=lambda each: each.rating.probability)

    @property
    def probability(self) -> float:
        """The ranker's, which knows nothing of the stated value."""
        subjects = zip(self.query.operands(), self.candidates, strict=True)
        return prod({operand.subject: each.rating.probability for operand, each in subjects}.values())

    @property
    def is_a_change(self) -> bool:
        moves = self.query.operation != "lookup"
        return moves or (self.slack is None and bool(self.weakest.rating["is a change"]))

    @property
    def label(self) -> str:
        """The words that say what its sign means."""
        return "" if self.slack is not None else _label(self.evidence[-1])

    def label_for(self, words: str) -> str:
        """Where `words` claim a loss, what it stands under or is worked out from may show that it is one."""
        line, fact = self.candidates[0].line, self.candidates[0].fact
        is_a_loss = any(map(worded_signs.counts_downwards, (line.above, line.own, line.across))) or (
            self.slack is not None and fact.value < 0
        )
        unsigned = not worded_signs.has_a_sign(self.label)
        return "loss" if is_a_loss and unsigned and worded_signs.worded_sign(words) < 0 else self.label


@dataclass(frozen=True)
class Reports:
    """Those that one statement is checked against."""

    shelf: Shelf
    rankers: Rankers
    formulas: Sequence[Formula]

    @cached_property
    def phrases(self) -> Phrases:
        entries = self.shelf.entries
        return Phrases(Marks(partial(issuer_spans, entries=entries), present_of(entries)), self.formulas, {})

    def readings(self, check: Check) -> list[Reading]:
        """Likeliest first. No figure for another period, segment or basis is among them."""
        found = [each for query in queries_for(check, self.phrases) for each in self._of(query, check)]
        found.sort(key=lambda each: (-each.probability, -each.weakest.rating.score))
        distinct = dict[object, Reading]()
        for each in found:
            distinct.setdefault((each.query.operation, *(piece.id for piece in each.evidence)), each)
        return list(distinct.values())

    def _of(self, query: Query, check: Check) -> Iterator[Reading]:
        first, lone = query.operands()[0], isinstance(query.results[0], Operand)
        ways: list[Binding] = [{first: (each,)} for each in self.rankers.candidates(first)] if lone else []
        for binding in ways if lone else bindings(query, self.rankers):
            candidates = tuple(binding[operand][0] for operand in query.operands())
            if not all(_may_be_meant(each, check) for each in candidates):
                continue
            copies = [self.copies(each) for each in candidates]
            if not all(copies):
                continue
            evidence = tuple(piece for each in copies for piece in each)
            if check.segment and not all(
                map(partial(self._is_the_segments, check), query.operands(), copies)
            ):
                continue
            figures = [_figure(*each) for each in zip(candidates, copies, strict=True)]
            if lone:
                yield Reading(query, candidates, evidence, figures[0])
            elif worked := _worked_out(query, figures, [_label(each[-1]) for each in copies]):
                yield Reading(query, candidates, evidence, *worked)

    def _is_the_segments(self, check: Check, operand: Operand, copies: list[Evidence]) -> bool:
        """A segment's name is enough to rank any of its figures, so its line item must be printed too."""
        piece = copies[0]
        headings = piece.headings[-HEADINGS_READ:]
        under = any({*stems_of(check.segment)} <= {*stems_of(heading)} for heading in headings)
        item = self.rankers.of(piece.document).lexicon.item_in(
            stems_of(operand.words.removeprefix(check.segment))
        )
        printed = {*stems_of(" ".join([*piece.row, *piece.column, piece.context, *headings]))}
        named = item is None or any({*stems_of(name)} <= printed for name in item[0].names)
        return named and (under or operand.words.startswith(check.segment))

    def copies(self, candidate: Candidate) -> list[Evidence]:
        ids = [candidate.document + fact.id.replace("/figure/", "/change/") for fact in candidate.cited]
        copied = self.shelf.copies(ids)
        return list(copied.values()) if len(copied) == len(ids) else []


def _may_be_meant(candidate: Candidate, check: Check) -> bool:
    rating, fact = candidate.rating, candidate.fact
    elsewhere = bool(check.segment) and rating["all covers hints"] < NAMES_THE_SEGMENT
    partial_sum = bool(candidate.whole and candidate.whole.obstacle)
    # The X of "from X to Y in 2025" is for some period before, whichever it was given.
    dated_earlier = rating["months from report"] < 0 and (
        fact.period or FITS[int(rating["fit"])] == "likeliest"
    )
    earlier = candidate.line.role == "base" and not dated_earlier
    ruled_out = rating["ruled out"] or elsewhere or partial_sum or (earlier and not check.is_base)
    return rating.score > LEAST_SCORE and not ruled_out and not (check.past and _is_foreseen(candidate))


def _is_foreseen(candidate: Candidate) -> bool:
    """Whether it is a plan or a forecast, by its mark, its words or its date."""
    line, fact, ahead = candidate.line, candidate.fact, candidate.rating["months from report"]
    if fact.basis in PLANNED:
        return not fact.period or not UNDATED < ahead < -2 * YEAR
    labelled = _FORESEEN.search(line.above if line.sentence else f"{line.above} {line.own} {line.across}")
    estimated = fact.basis == "estimate" and bool(ahead or line.sentence)
    return ahead > YEAR or (ahead >= 0 and bool(labelled or (estimated and fact.period)))


def _figure(candidate: Candidate, copies: list[Evidence]) -> Quantity:
    return candidate.fact.quantity if candidate.whole else copies[0].quantity or candidate.fact.quantity


def _label(piece: Evidence) -> str:
    return piece.row[-1] if piece.row else worded_signs.sign_words_near(piece.context, piece.quote)


def _worked_out(query: Query, figures: list[Quantity], labels: list[str]) -> tuple[Quantity, Decimal] | None:
    """The result, and how far rounding could move it. None where the figures allow no such result."""
    operands = query.operands()
    meant, named = list(map(worded_signs.as_meant, figures, labels)), {}
    for at, operand in enumerate(operands):
        below = all(q.value < 0 for o, q in zip(operands, meant, strict=True) if o.subject == operand.subject)
        named[f"x{at}"] = (
            size_of(meant[at]) if below and worded_signs.counts_by_size(operand.words) else meant[at]
        )
    formula = spelled(query.results[0], lambda operand: f"x{operands.index(operand)}")
    rates = "percent(" in formula or all(each.unit.scale in RATE_SCALES for each in figures)
    bounded = any(each.hedge and not each.hedge.approximate for each in figures)
    if bounded or (rates and "growth" in query.operation):
        return None
    nudged = ({name: replace(q, value=q.value + leeway(q))} for name, q in named.items())
    try:
        results = [evaluate(formula, named | each) for each in ({}, *nudged)]
    except CalculationError:
        return None
    exact, *moved = (each for each in results if isinstance(each, Quantity))
    return replace(exact, error=Decimal(0)), sum(
        (abs(each.value - exact.value) for each in moved), Decimal(0)
    )
