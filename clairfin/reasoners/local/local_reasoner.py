"""Each judgement that the graph asks for, made from the ranked readings of the question."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from clairfin.finance.formulas import Formula
from clairfin.library.shelf import Shelf
from clairfin.query.fragments import outline
from clairfin.query.request import read_request
from clairfin.query.topics import Topic
from clairfin.ranking.binding import Rankers
from clairfin.ranking.weights import Weights, load_weights
from clairfin.reasoners.local.claim_notes import asked_in, earlier_in, followed_in, noted
from clairfin.reasoners.local.debating import attacks_on, entailment_of, next_draft
from clairfin.reasoners.local.following import Earlier, Followed, Follower, UnfollowableError
from clairfin.reasoners.local.query_claims import claim_of, unanswered
from clairfin.reasoners.local.ranked_evidence import choice_in, survey_of, with_namesakes
from clairfin.reasoners.local.study import Student, Study
from clairfin.reasoners.protocol import Candidates, Case, Plan, PlanRequest
from clairfin.reasoners.survey import Survey
from clairfin.state.claims import NOT_ESTABLISHED, Approach, Claim, Turn
from clairfin.state.evidence import Choice
from clairfin.state.graph import Cell
from clairfin.state.ledger import Argument, Attack, Critique, DraftAnswer, Entailment
from clairfin.state.verification import Statement

LONGEST_PART = 600
MOST_PARTS = 12
TOO_LONG = "The question is too long for the local reasoner. Ask it in fewer words, or name a model."


class LocalReasoner:
    name = "local"
    knows_synonyms = False
    reads_turns = False

    def __init__(self, vocabulary: Path | None = None, weights: Weights | None = None) -> None:
        self._student = Student(vocabulary, weights or load_weights())
        self.formulas: Sequence[Formula] = self._student.formulas

    async def plan(self, to_plan: PlanRequest) -> Plan:
        return await asyncio.to_thread(
            self._plan, to_plan.question, to_plan.history, to_plan.shelf, to_plan.cell
        )

    def _plan(self, question: str, history: list[Turn], shelf: Shelf, cell: Cell | None = None) -> Plan:
        shelf.library.comprehension.fetch()
        if history and outline(question).leans:
            return self._plan_follow_up(question, history, shelf)
        request = read_request(question)
        texts = (*request.parts, *request.definitions.values())
        if len(request.parts) > MOST_PARTS or any(len(text) > LONGEST_PART for text in texts):
            return Plan(question, [_declined("The question", TOO_LONG)])
        if cell:
            return self._plan_cell(question, cell, shelf)
        claims = [
            self._claim(study, shelf, None, part=part, piece=piece)
            for part in range(len(request.parts))
            for piece, study in enumerate(self._student.pieces(question, part, shelf))
        ]
        return Plan(question, claims)

    def _plan_cell(self, row: str, cell: Cell, shelf: Shelf) -> Plan:
        studies = self._student.of_cell(row, cell.period, shelf)
        return Plan(
            row, [self._claim(each, shelf, None, cell=noted(Followed(each.parsed))) for each in studies]
        )

    def _plan_follow_up(self, typed: str, history: list[Turn], shelf: Shelf) -> Plan:
        try:
            parts = Follower(self._student, shelf).follow(typed, partial(self._recalled, history, shelf))
        except UnfollowableError as why:
            return Plan(typed, [_declined(typed, str(why))])
        claims = [
            self._claim(
                self._student.weigh(each.parsed, shelf, each.pins), shelf, each.topic, edit=noted(each)
            )
            for each in parts
        ]
        return Plan(" ".join(each.parsed.text for each in parts), claims)

    def _recalled(self, history: list[Turn], shelf: Shelf) -> Iterator[tuple[list[Earlier], bool]]:
        """A turn that has only its text is planned again. One that had no reading leaves nothing to edit."""
        for at, turn in reversed(list(enumerate(history))):
            asked, leans = turn.asked, outline(turn.question).leans
            if not asked:
                held = [each for each in shelf.library.entries() if {each.id, each.name} & {*turn.documents}]
                plan = self._plan(turn.question, history[:at], Shelf(shelf.library, held or shelf.entries))
                asked = [reading for claim in plan.claims for reading in claim.readings[:1]]
                if NOT_ESTABLISHED in turn.answer or "[1]" not in turn.answer:
                    asked = [each.but(evidence={}) for each in asked]
            yield [earlier_in(each) for each in asked], turn.follows or leans

    def _claim(self, study: Study, shelf: Shelf, topic: Topic | None, **notes: object) -> Claim:
        drafts = [each.draft for each in study.proposals]
        claim = claim_of(study.parsed, drafts) if drafts else unanswered(study.parsed)
        return claim.but(notes=notes, readings=asked_in(study, topic, self._student.phrases(shelf).marks))

    async def choose(self, candidates: Candidates) -> Choice:
        def choose() -> Choice:
            study = self._study(candidates.question, candidates.claim, candidates.shelf)
            modality, rankers = candidates.modality, self._student.rankers(candidates.shelf)
            choice = choice_in(modality, candidates.claim, study, rankers)
            return (
                with_namesakes(choice, modality, study, rankers)
                if "cell" in candidates.claim.notes
                else choice
            )

        return await asyncio.to_thread(choose)

    async def draft(self, case: Case, objections: list[Attack]) -> DraftAnswer | Claim | None:
        return next_draft(await self._study_of(case), case.trial)

    async def attack(self, case: Case, argument: Argument, found: list[Attack]) -> Critique:
        return Critique(attacks=attacks_on(argument.draft, await self._study_of(case)))

    async def entail(self, case: Case, argument: Argument) -> Entailment:
        return entailment_of(argument.draft, await self._study_of(case), case.trial)

    def survey(self, case: Case) -> Survey:
        if not case.trial.claim.notes:
            return Survey()
        study = self._study(case.question, case.trial.claim, case.shelf)
        return survey_of(study, self._student.rankers(case.shelf))

    async def compose(self, question: str, statements: list[str]) -> list[str]:
        return statements

    async def read(self, statements: list[Statement]) -> list[Statement]:
        return statements

    def rankers(self, shelf: Shelf) -> Rankers:
        return self._student.rankers(shelf)

    async def _study_of(self, case: Case) -> Study:
        return await asyncio.to_thread(self._study, case.question, case.trial.claim, case.shelf)

    def _study(self, question: str, claim: Claim, shelf: Shelf) -> Study:
        if "cell" in claim.notes:
            return self._student.on_statements(followed_in(claim.notes["cell"])[0], shelf)
        if "edit" in claim.notes:
            parsed, pins = followed_in(claim.notes["edit"])
            return self._student.weigh(parsed, shelf, pins)
        part, piece = (int(str(claim.notes.get(name, 0))) for name in ("part", "piece"))
        return self._student.pieces(question, part, shelf)[piece]


def _declined(text: str, why: str) -> Claim:
    return Claim(text=text, approaches=[Approach(type="FACT_NUMERIC")], declined=why)
