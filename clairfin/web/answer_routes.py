"""Routes for questions: ask, follow up, choose another figure, and look back."""

from contextlib import suppress

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict

from clairfin.api.choice import choosable, with_choices
from clairfin.errors import InputError
from clairfin.exports.audit_file import audit_html
from clairfin.exports.views import answer_view
from clairfin.state.answer import Answer
from clairfin.state.claims import Turn
from clairfin.state.record import Json
from clairfin.state.turns import TURNS_REMEMBERED, checked_question, turn_of
from clairfin.web.conversations import UNREADABLE, Exchange
from clairfin.web.folders import Key, UnreadableError, new_key
from clairfin.web.job_views import listed
from clairfin.web.jobs import Job, Run, sources_of
from clairfin.web.outdated import outdated, successors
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
    return with_choices(exchange.answer, exchange.chosen, workspace.engine.resources, workspace.method)


def _shown(exchange: Exchange, workspace: Workspace) -> Json:
    answer, library = _current(exchange, workspace), workspace.engine.library
    cited = {each.document for c in answer.claims for each in (*c.citations, *c.conflicts, *c.nearest)}
    behind = [each for each in answer.sources if each.id in cited or answer.abstained]
    return {
        **exchange.model_dump(exclude={"answer"}),
        "state": "done",
        "choosable": {claim.id: choosable(claim) for claim in exchange.answer.claims},
        "answer": answer_view(answer),
        "outdated": outdated(behind, library),
        "sources_now": [each.id for each in successors(answer.sources, library)],
        "unsaved": workspace.conversations.unsaved(exchange),
    }


def _history(conversation: str, before: str, workspace: Workspace) -> list[Turn]:
    """An answer that cannot be read is marked in the conversation, and is no context for the next."""
    turns = []
    for id in [each for each in workspace.conversations.ids(conversation) if each < before][
        -TURNS_REMEMBERED:
    ]:
        with suppress(UnreadableError):
            earlier = workspace.conversations.exchange(conversation, id)
            turns.append(turn_of(_current(earlier, workspace), earlier.typed))
    return turns


def _unanswered(conversation: str, workspace: Workspace) -> list[str]:
    return [job.id for job in workspace.jobs.listed() if job.inputs.get("conversation") == conversation]


@router.post("/ask")
def ask(asked: Asked, workspace: Opened) -> Json:
    question, entries = checked_question(asked.question), workspace.entries(asked.documents)
    inputs = {"conversation": asked.conversation or new_key()}
    job = Job(kind="ask", title=question, inputs=inputs, reports=sources_of(entries))
    return _as_a_turn(workspace.start(job, work_out), workspace)


def work_out(run: Run, workspace: Workspace) -> None:
    job, conversation, steps = run.job, run.job.inputs["conversation"], list[Json]()
    entries, history = workspace.reports_of(job), _history(conversation, job.id, workspace)

    def on_step(step: Json) -> None:
        steps.append(step)
        run.report(steps=steps.copy())

    found = run.wait(
        workspace.engine.answer(job.title, entries, workspace.method, history=history, on_step=on_step)
    )
    documents = [entry.id for entry in entries]
    exchange = Exchange(
        conversation=conversation, id=job.id, typed=job.title, documents=documents, answer=found
    )
    with run.unended():
        workspace.conversations.save(exchange)


def _as_a_turn(job: Job, workspace: Workspace) -> Json:
    return listed(job) | {
        "conversation": job.inputs["conversation"],
        "typed": job.title,
        "documents": [each.id for each in job.reports],
        "outdated": outdated(job.reports, workspace.engine.library),
        "sources_now": [each.id for each in successors(job.reports, workspace.engine.library)],
    }


@router.get("/conversations/{conversation}")
def turns(conversation: Key, workspace: Opened) -> list[Json]:
    if not (ids := {*_unanswered(conversation, workspace), *workspace.conversations.ids(conversation)}):
        raise InputError("That conversation is no longer kept. Start a new one.")
    return [turn(conversation, id, workspace) for id in sorted(ids)]


@router.get("/conversations/{conversation}/{id}")
def turn(conversation: Key, id: Key, workspace: Opened) -> Json:
    """An answer, or a question that has none yet. The job is looked for first, since it goes last."""
    conversations, job = workspace.conversations, workspace.jobs.find(id)
    if job and job.kind == "ask" and id not in conversations.ids(conversation):
        return _as_a_turn(job, workspace)
    try:
        return _shown(conversations.exchange(conversation, id), workspace)
    except UnreadableError as error:
        typed = conversations.typed(conversation, id)
        return {
            "conversation": conversation,
            "id": id,
            "typed": typed,
            "state": "unreadable",
            "error": str(error),
            "askable": typed != UNREADABLE,
        }


@router.delete("/conversations/{conversation}")
def forget(conversation: Key, workspace: Opened) -> Json:
    for id in _unanswered(conversation, workspace):
        workspace.jobs.forget(id)
    workspace.conversations.folders.delete(conversation)
    return {"id": conversation}


@router.post("/conversations/{conversation}/{id}/choice")
def choose(conversation: Key, id: Key, chosen: Chosen, workspace: Opened) -> Json:
    exchange = workspace.conversations.exchange(conversation, id)
    earlier = [each for each in exchange.chosen.get(chosen.claim, []) if each != chosen.evidence]
    choices = exchange.chosen | {chosen.claim: [*earlier, chosen.evidence] if chosen.evidence else []}
    exchange = exchange.but(chosen={claim: ids for claim, ids in choices.items() if ids})
    shown = _shown(exchange, workspace)
    workspace.conversations.save(exchange)
    return shown | {"unsaved": workspace.conversations.unsaved(exchange)}


@router.get("/conversations/{conversation}/{id}/audit")
def audit_file(conversation: Key, id: Key, workspace: Opened) -> Response:
    answer = _current(workspace.conversations.exchange(conversation, id), workspace)
    html = audit_html(answer, workspace.engine.library)
    disposition = {"Content-Disposition": 'attachment; filename="audit.html"'}
    return Response(html, media_type="text/html", headers=disposition)
