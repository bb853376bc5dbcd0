"""Planner-Orchestrator: picks the documents, and splits the question into typed claims."""

import asyncio
from functools import partial

from clairfin.audit.figure_check import without_figures
from clairfin.errors import InputError
from clairfin.library import Hit, Library, Search
from clairfin.library.freshness import fitting, named_entries
from clairfin.library.quoted_replies import showing
from clairfin.library.shelf import Shelf
from clairfin.nodes.run_context import RunContext
from clairfin.nodes.staying import thread_of
from clairfin.query.anchoring import understood
from clairfin.query.fragments import outline
from clairfin.reasoners.meter import metering
from clairfin.reasoners.protocol import Plan, PlanRequest
from clairfin.state.answer import Source
from clairfin.state.claims import Approach, Claim, Turn
from clairfin.state.graph import Cell, Inquiry, QuestionState
from clairfin.state.method import Method
from clairfin.state.record import Json
from clairfin.state.turns import asked_by_message, this_turn

CALLS_TO_COMPOSE = 1
NO_ISSUER = "The question fits several issuers in the library. Name the issuer or the document."
UNKNOWN_ISSUER = "No document in the library is from the issuer that the question names."
REMOVED = "The document that the last answer came from was removed or replaced. Add it again, or ask in full."
TOO_MANY_PARTS = "The question has more parts than one answer takes. Ask this part on its own."


async def planner(state: QuestionState, run: RunContext) -> Json:
    typed, history = this_turn(state)
    method = run.method
    with metering("planner", method.max_calls) as meter:
        names = state.get("documents") or []
        if cell := state.get("cell"):
            planned, shelf = await _plan_cell(typed, Cell.model_validate(cell), names, run)
        else:
            planned, shelf = await _plan_in_thread(typed, history, names, run)
    question = planned.question
    plan = _numbered(planned.claims, question, method.max_claims)
    composing = CALLS_TO_COMPOSE if len(plan) > 1 else 0
    inquiry = Inquiry(
        question=question,
        sources=[Source(id=entry.id, name=entry.name, sha256=entry.sha256) for entry in shelf.entries],
        allowance=max(method.max_calls - meter.calls - composing, 0) // len(plan),
        planning=meter.usage(),
        by_message=asked_by_message(state),
        typed=typed if typed != question else "",
        settings=method.changed(),
    )
    return {
        "inquiry": inquiry.to_json(),
        "plan": [claim.to_json() for claim in plan],
        "results": None,
        "history": [turn.to_json() for turn in history],
    }


async def _plan_cell(row: str, cell: Cell, names: list[str], run: RunContext) -> tuple[Plan, Shelf]:
    shelf = await asyncio.to_thread(_shelf, run.library, row, names)
    return Plan(understood(row, cell.period), (await _plan(row, [], shelf, run, cell)).claims), shelf


async def _plan_in_thread(
    typed: str, history: list[Turn], names: list[str], run: RunContext
) -> tuple[Plan, Shelf]:
    """Which documents fit a follow-up is known only once it is understood, which its plan does."""
    library, leans = run.library, bool(history) and outline(typed).leans
    alone = None if leans else await asyncio.to_thread(_shelf, library, typed, names)
    if alone and not (history and run.reasoner.reads_turns):
        return Plan(typed, (await _plan(typed, [], alone, run)).claims), alone
    named = await asyncio.to_thread(named_entries, library, names)
    thread = await asyncio.to_thread(thread_of, library, typed, history, named)
    likely = await asyncio.to_thread(thread.documents, typed)
    if likely is None and not alone:
        return Plan(typed, [_declined(typed, REMOVED)]), Shelf(library, [])
    entries = {each.id: each for each in (*(alone.entries if alone else ()), *(likely or ()))}
    seen = Shelf(library, list(entries.values()))
    plan = await _plan(typed, history, seen, run)
    stands = alone and plan.question == typed
    meant = alone.entries if alone and stands else await asyncio.to_thread(thread.documents, plan.question)
    if meant is None:
        return Plan(plan.question, [_declined(plan.question, REMOVED)]), Shelf(library, [])
    if not run.reasoner.reads_turns:  # It edits the last Query again, and only further reports can help.
        wider = Shelf(library, [*seen.entries, *(each for each in meant if each.id not in entries)])
        moved = likely != thread.own or wider == seen
        return (plan, seen) if moved else (await _plan(typed, history, wider, run), wider)
    if not entries or {each.id for each in meant} == entries.keys():
        return plan, seen
    shelf = Shelf(library, meant)
    return Plan(plan.question, (await _plan(plan.question, [], shelf, run)).claims), shelf


async def _plan(
    question: str, history: list[Turn], shelf: Shelf, run: RunContext, cell: Cell | None = None
) -> Plan:
    if not shelf.entries:
        named = await asyncio.to_thread(run.library.issuers_named, question)
        return Plan(question, [_declined(question, UNKNOWN_ISSUER if named else NO_ISSUER)])
    preview = partial(_preview, shelf, question, run.method)
    # An earlier turn may quote any document.
    with showing([] if history else [entry.sha256 for entry in shelf.entries]):
        to_plan = PlanRequest(question, shelf, preview, history, run.method.max_claims, cell)
        return await run.reasoner.plan(to_plan)


def _shelf(library: Library, question: str, names: list[str]) -> Shelf:
    if named := named_entries(library, names):
        return Shelf(library, named)
    routed = fitting(library, question)
    if not routed and not library.entries():
        raise InputError("The library is empty. Name a file after the question, or run: clairfin ingest FILE")
    return Shelf(library, routed)


def _preview(shelf: Shelf, question: str, method: Method) -> list[Hit]:
    ids, query = [entry.id for entry in shelf.entries], Search(question, retrieval=method.retrieval)
    tables = method.preview_k // 2
    return [
        *(shelf.library.search(ids, query, "table", tables) if tables else []),
        *(shelf.library.search(ids, query, "text", method.preview_k - tables) if method.preview_k else []),
    ]


def _declined(text: str, why: str) -> Claim:
    return Claim(text=text, approaches=[Approach(type="CAUSE_ATTRIBUTION", form="words")], declined=why)


def _numbered(claims: list[Claim], question: str, most: int) -> list[Claim]:
    """Claims past the limit are named as not established, so that none goes missing in silence."""
    if len(claims) > most:
        claims = [*claims[:most], _declined("; ".join(claim.text for claim in claims[most:]), TOO_MANY_PARTS)]
    return [scrubbed(claim, question).but(id=f"c{number}") for number, claim in enumerate(claims, start=1)]


def scrubbed(claim: Claim, question: str) -> Claim:
    """A claim's words are printed in the answer, so they may hold no figure but the question's."""

    def clean(text: str) -> str:
        return without_figures(text, [question])

    operands = [operand.but(metric=clean(operand.metric)) for operand in claim.operands]
    return claim.but(text=clean(claim.text), declined=clean(claim.declined), operands=operands)
