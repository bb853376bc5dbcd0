"""Routes for questions: ask, follow up, choose another figure, and look back."""

import asyncio

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict

from clairfin.api.choice import choosable, with_choices
from clairfin.exports.audit_file import audit_html
from clairfin.exports.views import answer_view
from clairfin.nodes.turns import TURNS_REMEMBERED, checked_question, turn_of
from clairfin.state.answer import Answer
from clairfin.state.claims import Turn
from clairfin.state.record import Json
from clairfin.web.conversations import Exchange, Key, new_key
from clairfin.web.replies import Report, reply
from clairfin.web.workspace import Opened, Workspace

router = APIRouter(prefix="/api")


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str
    documents: list[str] = []
    conversation: Key | None = None


class Chosen(BaseModel):
    """Ids alone: no figure is ever taken from a client. With no evidence, the audited claim comes back."""

    model_config = ConfigDict(extra="forbid")

    claim: str
    evidence: str | None


def _current(exchange: Exchange, workspace: Workspace) -> Answer:
    return with_choices(exchange.answer, exchange.chosen, workspace.desk.resources, workspace.method)


def _shown(exchange: Exchange, workspace: Workspace) -> Json:
    return {
        **exchange.model_dump(exclude={"answer"}),
        "choosable": {claim.id: choosable(claim) for claim in exchange.answer.claims},
        "answer": answer_view(_current(exchange, workspace)),
    }


def _history(conversation: str | None, workspace: Workspace) -> list[Turn]:
    earlier = workspace.conversations.exchanges(conversation)[-TURNS_REMEMBERED:] if conversation else []
    return [turn_of(_current(each, workspace), each.typed) for each in earlier]


@router.post("/ask")
async def ask(request: Request, asked: Asked, workspace: Opened) -> Response:
    question = checked_question(asked.question)
    entries = await asyncio.to_thread(workspace.entries, asked.documents)
    history = await asyncio.to_thread(_history, asked.conversation, workspace)

    async def work(report: Report) -> Json:
        answer = await workspace.desk.answer(
            question, entries, workspace.method, history=history, on_step=report
        )
        exchange = Exchange(
            conversation=asked.conversation or new_key(),
            id=new_key(),
            typed=question,
            documents=[entry.id for entry in entries],
            answer=answer,
        )
        exchange = await asyncio.to_thread(workspace.conversations.save, exchange)
        return await asyncio.to_thread(_shown, exchange, workspace)

    return await reply(request, work)


@router.get("/conversations")
def list_conversations(workspace: Opened) -> list[Json]:
    return workspace.conversations.listed()


@router.get("/conversations/{conversation}")
def exchanges(conversation: Key, workspace: Opened) -> list[Json]:
    return [_shown(exchange, workspace) for exchange in workspace.conversations.exchanges(conversation)]


@router.delete("/conversations/{conversation}")
def forget(conversation: Key, workspace: Opened) -> Json:
    workspace.conversations.forget(conversation)
    return {"id": conversation}


@router.post("/conversations/{conversation}/{id}/choice")
def choose(conversation: Key, id: Key, chosen: Chosen, workspace: Opened) -> Json:
    exchange = workspace.conversations.exchange(conversation, id)
    earlier = [each for each in exchange.chosen.get(chosen.claim, []) if each != chosen.evidence]
    choices = exchange.chosen | {chosen.claim: [*earlier, chosen.evidence] if chosen.evidence else []}
    exchange = exchange.but(chosen={claim: ids for claim, ids in choices.items() if ids})
    shown = _shown(exchange, workspace)
    return shown | {"unsaved": workspace.conversations.save(exchange).unsaved}


@router.get("/conversations/{conversation}/{id}/audit")
def audit_file(conversation: Key, id: Key, workspace: Opened) -> Response:
    answer = _current(workspace.conversations.exchange(conversation, id), workspace)
    html = audit_html(answer, workspace.desk.library, workspace.settings.model)
    disposition = {"Content-Disposition": 'attachment; filename="audit.html"'}
    return Response(html, media_type="text/html", headers=disposition)
