"""Puts each judgement to the model that suits it."""

import asyncio
from typing import TYPE_CHECKING

from clairfin.errors import ModelSetupError
from clairfin.reasoners.chat.asking import Model, Unusable, open_models
from clairfin.reasoners.chat.choosing import choice_request
from clairfin.reasoners.chat.definitions import Definitions
from clairfin.reasoners.chat.drafting import FailsChecks, Move, draft_request, is_plain_lookup
from clairfin.reasoners.chat.exhibits import UnknownId
from clairfin.reasoners.chat.hearing import attack_request, entail_request
from clairfin.reasoners.chat.planning import plan_request
from clairfin.reasoners.chat.replies import ComposeReply
from clairfin.reasoners.protocol import Brief, Candidates, Case, Reasoner
from clairfin.settings import Settings
from clairfin.state.claims import QUOTE, Claim
from clairfin.state.evidence import Choice, Pick
from clairfin.state.ledger import Argument, Attack, Critique, Draft, Entailment

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

# Stands for an id that the model made up. The node finds nothing there, and dismisses the claim.
NOTHING = "nothing"


class ChatReasoner:
    """Requests are built in a thread, since that reads documents."""

    name = "chat"
    knows_synonyms = True

    def __init__(self, exacting: Model, cheap: Model, settings: Settings) -> None:
        self._exacting, self._cheap = exacting, cheap
        self._size, self._vocabulary = settings.request_size, settings.vocabulary
        self._definitions = Definitions(settings.vocabulary)

    async def plan(self, brief: Brief) -> list[Claim]:
        request = await asyncio.to_thread(plan_request, brief, self._definitions, self._size)
        try:
            return await self._exacting.ask(request)
        except Unusable:
            return await (await asyncio.to_thread(self._local)).plan(brief)

    def _local(self) -> Reasoner:
        from clairfin.reasoners.local.reasoner import LocalReasoner

        return LocalReasoner(self._vocabulary)

    async def choose(self, candidates: Candidates) -> Choice:
        try:
            return await self._cheap.ask(await asyncio.to_thread(choice_request, candidates, self._size))
        except UnknownId:
            return Choice(picks=[Pick(operand=QUOTE, evidence=NOTHING, confidence=0)])

    async def draft(self, case: Case, objections: list[Attack]) -> Move:
        if not objections and is_plain_lookup(case.trial):
            return case.trial.ledger.leading
        request = await asyncio.to_thread(draft_request, case, objections, self._definitions, self._size)
        try:
            return await self._exacting.ask(request)
        except FailsChecks as refused:
            return refused.draft
        except UnknownId:
            return Draft(approach=case.trial.claim.approaches[0], bindings={QUOTE: [NOTHING]})

    async def attack(self, case: Case, argument: Argument, found: list[Attack]) -> Critique:
        request = await asyncio.to_thread(attack_request, case, argument, found, self._size)
        return await self._exacting.ask(request)

    async def entail(self, case: Case, argument: Argument) -> Entailment:
        return await self._exacting.ask(await asyncio.to_thread(entail_request, case, argument, self._size))

    async def compose(self, question: str, statements: list[str]) -> list[str]:
        reply = await self._cheap.reply("compose", ComposeReply, question=question, statements=statements)
        return reply.statements


def chat_reasoner(settings: Settings, model: "BaseChatModel | None" = None) -> Reasoner:
    """A model given from Python takes every role, so that nothing is sent anywhere else."""
    if model is not None:
        return ChatReasoner(*open_models(settings, model, None), settings)
    if not settings.model:
        raise ModelSetupError("No model is named. Give --model, or set CLAIRFIN_MODEL.")
    return ChatReasoner(*open_models(settings, settings.model, settings.fast_model), settings)
