"""What the local reasoner makes of a question. Each step of a trial asks for it, so it is remembered."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from weakref import ref

from clairfin.finance.formulas import load_formulas, standard_literals
from clairfin.finance.periods import Period
from clairfin.library.cache import Cache
from clairfin.library.mentions import issuer_spans, present_of
from clairfin.library.shelf import Shelf
from clairfin.query.anchoring import anchored
from clairfin.query.figure_ways import Phrases
from clairfin.query.marks import Marks
from clairfin.query.model import Operand
from clairfin.query.parser import Parsed, parse
from clairfin.query.request import read_request
from clairfin.ranking.binding import Rankers
from clairfin.ranking.pool import RankerPool
from clairfin.ranking.ranker import Candidate
from clairfin.ranking.restating import restated
from clairfin.ranking.weights import Weights
from clairfin.reasoners.local.dividing import pieces_of
from clairfin.reasoners.local.line_items import OnStatements, as_one_item
from clairfin.reasoners.local.proposals import Proposal, weighed, worked_out

QUESTIONS_REMEMBERED = 64
LEAST_PROPOSED, LEAST_PAST_AN_OBSTACLE = 0.04, 0.2
"""What stopped a sure reading tells the user more than an unlikely one does."""
MOST_PROPOSED, MOST_UNLIKELY = 4, 3

Pins = tuple[tuple[Operand, tuple[str, ...]], ...]
"""Operands that an earlier answer settled, each with the ids of the evidence that it cited."""


@dataclass(frozen=True)
class Study:
    """One part of a question."""

    parsed: Parsed
    proposals: list[Proposal]
    """The readings worth putting forward, likeliest first."""
    unlikely: list[Proposal]
    """The next few, which show what came nearest."""
    obstacle: str


class _Pinned(Rankers):
    def __init__(self, rankers: Rankers, pins: Pins) -> None:
        super().__init__(rankers.each, rankers.issuers)
        self._pins, self._standard = dict(pins), OnStatements(rankers, strict=True)

    def candidates(self, operand: Operand) -> list[Candidate]:
        found = [*self._standard.candidates(operand)]
        found += (each for ranker in self.serving(operand) for each in ranker.candidates(operand))
        cited = [id.replace("/change/", "/figure/") for id in self._pins[operand]]
        own = (each for each in found if [each.document + fact.id for fact in each.cited] == cited)
        # The user has seen it, and now asks about that very figure.
        return [replace(each, rating=replace(each.rating, probability=1.0)) for each in own]


class Student:
    def __init__(self, vocabulary: Path | None, weights: Weights) -> None:
        self._weights, self.rankers = weights, RankerPool(vocabulary, weights).rankers
        self.formulas, self.standard = load_formulas(vocabulary), standard_literals(vocabulary)
        self._studies = Cache[Study](QUESTIONS_REMEMBERED)
        self._pieces = Cache[list[Study]](QUESTIONS_REMEMBERED)

    def phrases(self, shelf: Shelf) -> Phrases:
        marks = Marks(partial(issuer_spans, entries=shelf.entries), present_of(shelf.entries))
        return Phrases(marks, self.formulas, {})

    def parts(self, question: str, shelf: Shelf) -> list[Parsed]:
        parts = parse(read_request(question), self.phrases(shelf).marks, self.formulas)
        return [self.restated(each, shelf) for each in parts]

    def restated(self, parsed: Parsed, shelf: Shelf) -> Parsed:
        rankers = self.rankers(shelf)
        return replace(parsed, queries=tuple(dict.fromkeys(restated(q, rankers) for q in parsed.queries)))

    def study(self, question: str, part: int, shelf: Shelf) -> Study:
        return self._remembered((question, part), question, lambda: self.parts(question, shelf)[part], shelf)

    def pieces(self, question: str, part: int, shelf: Shelf) -> list[Study]:
        """The part's own study, or one for each thing that it asks for, if they are better tried apart."""
        rankers = self.rankers(shelf)

        def divided() -> list[Study]:
            whole = self.study(question, part, shelf)
            pieces = pieces_of(whole.parsed, whole.proposals, rankers)
            return [self.weigh(each, shelf) for each in pieces] or [whole]

        return self._pieces.get((question, part, *map(ref, rankers.each)), divided)

    def of_cell(self, row: str, period: Period | None, shelf: Shelf) -> list[Study]:
        """One for each thing that a grid's row asks for, with its column's period on its operands."""
        marks, rankers, studies = self.phrases(shelf).marks, self.rankers(shelf), list[Study]()
        marks.present = replace(marks.present, period=period or marks.present.period)
        for part in parse(read_request(row), marks, self.formulas):
            parsed = self.restated(anchored(part, marks.present) if period else part, shelf)
            item = as_one_item(parsed, rankers.each[0].lexicon)
            whole = self.on_statements(item or parsed, shelf)
            pieces = [] if item else pieces_of(parsed, whole.proposals, rankers)
            studies += [self.on_statements(each, shelf) for each in pieces] or [whole]
        return studies

    def on_statements(self, parsed: Parsed, shelf: Shelf) -> Study:
        rankers = OnStatements(self.rankers(shelf), strict=True)
        return self._remembered((parsed, OnStatements), parsed.text, lambda: parsed, shelf, rankers)

    def weigh(self, parsed: Parsed, shelf: Shelf, pins: Pins = ()) -> Study:
        """For Queries that come from a follow-up or a piece, and from no question's text."""
        rankers = _Pinned(self.rankers(shelf), pins) if pins else None
        return self._remembered((parsed, pins), parsed.text, lambda: parsed, shelf, rankers)

    def _remembered(
        self,
        key: Hashable,
        question: str,
        read: Callable[[], Parsed],
        shelf: Shelf,
        own: Rankers | None = None,
    ) -> Study:
        rankers = own or OnStatements(self.rankers(shelf))

        def studied() -> Study:
            parsed = read()
            proposals, obstacle = worked_out(question, parsed, rankers, shelf, self.standard)
            proposals = weighed(parsed, proposals, self._weights)
            if proposals and (stopped := proposals[0].reading.obstacle):
                return Study(parsed, [], proposals[:1], stopped)
            proposals = [each for each in proposals if not each.reading.obstacle]
            least = LEAST_PAST_AN_OBSTACLE if obstacle else LEAST_PROPOSED
            count = min(sum(each.draft.confidence >= least for each in proposals), MOST_PROPOSED)
            return Study(parsed, proposals[:count], proposals[count:][:MOST_UNLIKELY], obstacle)

        return self._studies.get((key, *map(ref, rankers.each)), studied)
