"""Tries a question's readings on the tables and charts, and keeps those worth gathering evidence for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from statistics import fmean

from clairfin.finance.calculator import CalculationError, evaluate
from clairfin.finance.quantities import Quantity, agree
from clairfin.reasoners.local.expressions import Calc, Expression, Reading, Term, call, spelled, terms_in
from clairfin.reasoners.local.grounding import Grounder
from clairfin.reasoners.local.lexicon import Lexicon, stems
from clairfin.reasoners.local.options import Binding

MOST_TERMS = 40
FALLBACKS = 2
"""How many readings that no table bears out are left for the prose to bear out."""
FALLBACK_COST = 0.08
SURE = 0.85
BEST_SCORE = 1.05
WEAKEST_TERM_WEIGHT = 0.75
UNWORKABLE, SCATTERED, CUT_NAME = 0.3, 0.08, 0.2
WHOLE = 100
WIDEST_LEAD = 0.15
_JOINED = re.compile(r"(\w+),? (?:and|&) (?=(\w+))")
_SHORTFALL = re.compile(r"\b(?:loss(?:es)?|deficits?|outflows?)\b", re.IGNORECASE)
CONTESTED, CLEAR_MARGIN = 0.04, 0.05
"""A reading whose lines have close rivals gives way to one whose lines have none."""


@dataclass(frozen=True)
class Attempt:
    """A reading, with what the tables and charts have for it."""

    reading: Reading
    bindings: dict[Term, Binding]
    lexicon: Lexicon
    lead: float = WIDEST_LEAD
    """How far its merit is above that of the best reading with other figures."""

    @cached_property
    def sound(self) -> bool:
        return self._found and not self.absurd

    @cached_property
    def _found(self) -> bool:
        return all(term in self.bindings and self.bindings[term].sound for term in self.reading.terms())

    @cached_property
    def absurd(self) -> bool:
        """Whether it takes one row for two metrics, or gives a share above 100% or of a ratio."""
        if not (self.reading.of_a_whole and self._found):
            return self._found and self._cuts_a_name() and self._has_one_label()
        lines = [binding.option.line for binding in self.bindings.values()]
        if len({line.is_rate for line in lines}) > 1:
            return True
        if all(line.is_rate and line.facts[0].quantity.unit.measure != "of GDP" for line in lines):
            return all(b.option.figures()[0].quantity.value != WHOLE for b in self.bindings.values())
        return any(isinstance(value, Quantity) and value.value > WHOLE for value in self._values or ())

    @cached_property
    def merit(self) -> float:
        found = (self.bindings.get(term) for term in self.reading.terms())
        scores = [min(binding.option.score, BEST_SCORE) if binding else 0.0 for binding in found]
        match = WEAKEST_TERM_WEIGHT * min(scores) + (1 - WEAKEST_TERM_WEIGHT) * fmean(scores)
        match -= CONTESTED * any(binding.margin < CLEAR_MARGIN for binding in self.bindings.values())
        unworkable = self.sound and self._values is None
        doubts = UNWORKABLE * unworkable + SCATTERED * self._is_scattered() + CUT_NAME * self._cuts_a_name()
        return match - self.reading.cost - doubts

    def _has_one_label(self) -> bool:
        return len({binding.option.line.row.main for binding in self.bindings.values()}) == 1

    def _cuts_a_name(self) -> bool:
        """Whether it takes for two metrics what a label joins into one, as "research and development"."""
        asked = [set(stems(metric)) for metric in {term.metric for term in self.bindings}]
        labels = (binding.option.line.row.text for binding in self.bindings.values())
        joined = {stems(" ".join(pair)) for label in labels for pair in _JOINED.findall(label)}
        return any(
            len(pair) == 2 and pair[0] in first - second and pair[1] in second - first
            for pair in joined
            for first, second in permutations(asked, 2)
        )

    def _is_scattered(self) -> bool:
        """Figures that go into one result mostly stand in one table, or in a report's main statements."""
        sheets = {binding.option.line.sheet for binding in self.bindings.values()}
        metrics = {term.metric for term in self.bindings}
        return len(metrics) > 1 and len(sheets) > 1 and not any(sheet.primary for sheet in sheets)

    def agrees_with(self, other: "Attempt") -> bool:
        ours, theirs = self._values or [], other._values or []
        return len(ours) == len(theirs) and all(
            agree(a, b) if isinstance(a, Quantity) and isinstance(b, Quantity) else a == b
            for a, b in zip(ours, theirs, strict=True)
        )

    @property
    def sure(self) -> bool:
        return self.sound and self.merit >= SURE

    @cached_property
    def results(self) -> list[Expression]:
        """The reading's results, with the signs that the figures found call for."""
        return [self._signed(result) for result in self.reading.results]

    @cached_property
    def _values(self) -> list[object] | None:
        """None if the figures' units do not go together. A series is left for the audit to try."""
        terms = self.reading.terms()
        if any(term.spread for term in terms):
            return []
        names = {term: f"x{index}" for index, term in enumerate(terms)}
        figures = {names[t]: self.bindings[t].option.facts[t.moment][0].quantity for t in terms}
        try:
            return [evaluate(spelled(result, names.__getitem__), figures) for result in self.results]
        except CalculationError:
            return None

    def _signed(self, expression: Expression, by_size: bool = False) -> Expression:
        """What is printed in brackets throughout counts by its size where it grows."""
        if isinstance(expression, Calc):
            grows = expression.template.startswith(("growth", "cagr")) and self._negative(
                terms_in(expression)
            )
            spent = expression.template.startswith("average") and all(
                map(self._is_spent, terms_in(expression))
            )
            sized = by_size or grows or spent
            return replace(expression, parts=tuple(self._signed(p, sized) for p in expression.parts))
        alike = [term for term in self.reading.terms() if term.subject == expression.subject]
        sized = self._negative(alike) and (by_size or self._is_a_size(expression))
        return call("abs", expression) if sized else expression

    def _is_spent(self, term: Term) -> bool:
        item = self.lexicon.item(term.metric)
        return item is not None and item.outflow

    def _is_a_size(self, term: Term) -> bool:
        """An outflow of a statement or a formula is asked for as a positive amount, and so is a deficit."""
        item, line = self.lexicon.item(term.metric), self.bindings[term].option.line
        in_formula = self.reading.computed and len({each.subject for each in self.reading.terms()}) > 1
        # A lone negative in a line of positive expenses is a credit, and keeps its sign.
        bracketed = 2 * sum(fact.quantity.value < 0 for fact in line.facts) > len(line.facts)
        outflow = item is not None and item.outflow and bracketed and (in_formula or line.sheet.primary)
        ranked = self.reading.form in ("highest", "lowest") and _SHORTFALL.search(term.metric)
        return bool(outflow or ranked) or ("deficit" in term.metric.lower() and "deficit" not in line.stems)

    def _negative(self, terms: Iterable[Term]) -> bool:
        return all(
            term in self.bindings
            and all(fact.quantity.value < 0 for fact in self.bindings[term].option.facts[term.moment])
            for term in terms
        )


def attempts_at(readings: Iterable[Reading], grounder: Grounder, lexicon: Lexicon) -> list[Attempt]:
    """The reading that the tables bear out best, then the plainest ones, which prose may bear out."""
    feasible = (reading for reading in readings if 0 < len(reading.terms()) <= MOST_TERMS)
    attempts: list[Attempt] = []
    best: Attempt | None = None
    for reading in sorted(feasible, key=lambda reading: reading.cost):
        # A reading that could not win even with perfect matches is not looked for.
        hopeless = best is not None and best.merit >= BEST_SCORE - reading.cost
        attempts.append(
            attempt := Attempt(reading, {} if hopeless else grounder.bind(reading.terms()), lexicon)
        )
        if attempt.sound and (best is None or attempt.merit > best.merit):
            best = attempt
    attempts = [attempt for attempt in attempts if not attempt.absurd]
    plain = [attempt for attempt in attempts if not attempt.reading.speculative]
    plain = [a for a in plain if a is not best and a.reading.cost <= plain[0].reading.cost + FALLBACK_COST]
    if best is None:
        return plain[: FALLBACKS + 1] or attempts[:1]
    if best.sure:
        plain = [attempt for attempt in plain if _would_corroborate(attempt.reading, best.reading)]
    rivals = (each.merit for each in attempts if each.sound and not each.agrees_with(best))
    lead = min(WIDEST_LEAD, best.merit - max(rivals, default=0.0))
    return [replace(best, lead=lead), *plain[:FALLBACKS]]


def _would_corroborate(printed: Reading, computed: Reading) -> bool:
    return computed.computed and not printed.computed and len(printed.results) == len(computed.results)
