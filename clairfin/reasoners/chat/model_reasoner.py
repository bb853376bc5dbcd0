"""Puts each judgement to the model that suits it."""

import asyncio
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from clairfin.errors import ModelSetupError
from clairfin.finance.formulas import Formula, load_formulas
from clairfin.library.shelf import Shelf
from clairfin.ranking.binding import Rankers
from clairfin.ranking.pool import RankerPool
from clairfin.ranking.weights import load_weights
from clairfin.reasoners.chat.asking import Model, Request, Unusable, open_models
from clairfin.reasoners.chat.challenge_requests import attack_request, entail_request
from clairfin.reasoners.chat.definitions import Definitions
from clairfin.reasoners.chat.draft_request import FailsChecks, Move, draft_request
from clairfin.reasoners.chat.evidence_request import UnprintedContext, choice_request
from clairfin.reasoners.chat.exhibits import UnknownId
from clairfin.reasoners.chat.lookups import is_plain_lookup, is_settled_lookup
from clairfin.reasoners.chat.plan_request import plan_request
from clairfin.reasoners.chat.replies import ChoiceReply, ComposeReply
from clairfin.reasoners.chat.shortlist import Shortlist, shortlist_for
from clairfin.reasoners.chat.verify_request import reading_request
from clairfin.reasoners.protocol import Candidates, Case, Plan, PlanRequest, Reasoner
from clairfin.reasoners.survey import Survey, survey
from clairfin.settings import Settings
from clairfin.state.claims import QUOTE
from clairfin.state.evidence import Choice, Pick
from clairfin.state.ledger import Argument, Attack, Critique, DraftAnswer, Entailment
from clairfin.state.verification import Statement

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

# Stands for an id that the model made up. The node finds nothing there, and dismisses the claim.
NOTHING = "nothing"


class ChatReasoner:
    """Requests are built in a thread, since that reads documents."""

    name = "chat"
    knows_synonyms = True
    reads_turns = True

    def __init__(self, exacting: Model, cheap: Model, settings: Settings) -> None:
        self._exacting, self._cheap = exacting, cheap
        self._size, self._vocabulary = settings.request_size, settings.vocabulary
        self._definitions = Definitions(settings.vocabulary)
        self._pool = RankerPool(settings.vocabulary, load_weights())
        self.formulas: Sequence[Formula] = load_formulas(settings.vocabulary)

    async def plan(self, to_plan: PlanRequest) -> Plan:
        request = await asyncio.to_thread(plan_request, to_plan, self._definitions, self._size)
        try:
            return await self._exacting.ask(request)
        except Unusable:
            local = await asyncio.to_thread(self._local)
            return await local.plan(to_plan)

    def _local(self) -> Reasoner:
        from clairfin.reasoners.local.local_reasoner import LocalReasoner

        return LocalReasoner(self._vocabulary)

    async def choose(self, candidates: Candidates) -> Choice:
        request = await asyncio.to_thread(self._choice_request, candidates)
        try:
            return await self._cheap.ask(request) if request else Choice()
        except UnprintedContext as refused:
            return refused.choice
        except UnknownId:
            return Choice(picks=[Pick(operand=QUOTE, evidence=NOTHING, confidence=0)])

    def _choice_request(self, candidates: Candidates) -> Request[ChoiceReply, Choice] | None:
        rankers = self._pool.rankers(candidates.shelf) if candidates.ranked else None
        shortlist = shortlist_for(candidates.claim, rankers) if rankers else Shortlist()
        return choice_request(candidates, shortlist, self._size)

    async def draft(self, case: Case, objections: list[Attack]) -> Move:
        if not objections and is_plain_lookup(case.trial):
            return case.trial.ledger.leading
        request = await asyncio.to_thread(draft_request, case, objections, self._definitions, self._size)
        try:
            return await self._exacting.ask(request)
        except FailsChecks as refused:
            return refused.draft
        except UnknownId:
            return DraftAnswer(approach=case.trial.claim.approaches[0], bindings={QUOTE: [NOTHING]})

    async def attack(self, case: Case, argument: Argument, found: list[Attack]) -> Critique:
        if is_settled_lookup(case.trial):
            return Critique()
        request = await asyncio.to_thread(attack_request, case, argument, found, self._size)
        return await self._exacting.ask(request)

    async def entail(self, case: Case, argument: Argument) -> Entailment:
        return await self._exacting.ask(await asyncio.to_thread(entail_request, case, argument, self._size))

    def survey(self, case: Case) -> Survey:
        claim = case.trial.claim
        asked = {each.name: each.in_query(each.metric) for each in claim.operands}
        used = (re.findall(r"\w+", " ".join(each.formulas)) or [QUOTE] for each in claim.approaches)
        ways = [{name: asked[name] for name in names if name in asked} for names in used]
        return survey(claim.text, ways, self._pool.rankers(case.shelf))

    async def compose(self, question: str, statements: list[str]) -> list[str]:
        reply = await self._cheap.reply("compose", ComposeReply, question=question, statements=statements)
        return reply.statements

    async def read(self, statements: list[Statement]) -> list[Statement]:
        try:
            return await self._exacting.ask(reading_request(statements))
        except Unusable:
            return statements

    def rankers(self, shelf: Shelf) -> Rankers:
        return self._pool.rankers(shelf)


def chat_reasoner(settings: Settings, model: "BaseChatModel | None" = None) -> Reasoner:
    """A model given from Python takes every role, so that nothing is sent anywhere else."""
    if model is not None:
        return ChatReasoner(*open_models(settings, model, None), settings)
    if not settings.model:
        raise ModelSetupError("No model is named. Give --model, or set CLAIRFIN_MODEL.")
    return ChatReasoner(*open_models(settings, settings.model, settings.fast_model), settings)
