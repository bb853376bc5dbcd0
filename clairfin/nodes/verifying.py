"""The steps of checking a draft: read its statements, rule on each, and put the rulings together."""

import asyncio
from functools import partial

from clairfin.documents.model import Document
from clairfin.errors import InputError
from clairfin.library import Entry, Library
from clairfin.library.copies import apart_from
from clairfin.library.freshness import fitting
from clairfin.library.shelf import Shelf
from clairfin.nodes.court import Court
from clairfin.nodes.planner import named_entries
from clairfin.reasoners.meter import metering
from clairfin.state.answer import Source, Usage
from clairfin.state.record import Json
from clairfin.state.verification import DraftState, Examination, Statement, StatementResult, Verification
from clairfin.verifying.drafts import draft_from
from clairfin.verifying.readings import Reports
from clairfin.verifying.statements import statements_in
from clairfin.verifying.verdicts import verdict_on

MOST_CHECKS = 1000
STATEMENTS_A_CALL = 15


async def reader(state: DraftState, court: Court) -> Json:
    library = court.library
    entries = await asyncio.to_thread(named_entries, library, state.get("documents") or [])
    if "to_check" in state and "draft" not in state:
        statements = [Statement.model_validate(statement) for statement in state["to_check"]]
    else:
        draft = await asyncio.to_thread(draft_from, state.get("draft"))
        entries = list(await asyncio.to_thread(apart_from, draft, "The draft", library, entries))
        statements = await asyncio.to_thread(statements_of, draft, library, entries)
    if statements and not entries and not await asyncio.to_thread(library.entries):
        raise InputError("The library is empty. Name a report after the draft, or run: clairfin ingest FILE")
    parts = (statements[at : at + STATEMENTS_A_CALL] for at in range(0, len(statements), STATEMENTS_A_CALL))
    with metering("reader") as meter:
        read = await asyncio.gather(*map(court.reasoner.read, parts))
    return {
        "documents": [entry.id for entry in entries],
        "to_check": [statement.to_json() for part in read for statement in part],
        "reading": meter.usage().to_json(),
        "rulings": None,
    }


def statements_of(draft: Document, library: Library, entries: list[Entry]) -> list[Statement]:
    statements = statements_in(draft, partial(_issuers, library, entries))
    if sum(len(statement.checks) for statement in statements) > MOST_CHECKS:
        raise InputError(f"The draft has over {MOST_CHECKS:,} figures to check. Check it in parts.")
    return statements


def _issuers(library: Library, entries: list[Entry], words: str) -> list[str]:
    """Those of the documents' issuers that these words name, where it matters who is meant."""
    held = {entry.id: entry.profile.issuer for entry in entries or library.entries()}
    named = [name for name in library.issuers_named(words) if any(e.id in held for e in library.route(name))]
    # With one issuer it matters only that a name such as 3M is no figure.
    return named if len(set(held.values())) > 1 else [name for name in named if name[0].isdigit()]


async def examiner(state: Examination, court: Court) -> Json:
    return {"rulings": {str(state["at"]): await asyncio.to_thread(_examined, state, court)}}


def _examined(state: Examination, court: Court) -> Json:
    statement, library = Statement.model_validate(state["statement"]), court.library
    periods = (check.when.period.label for check in statement.checks if check.when.period)
    about = " ".join([statement.issuer, statement.text, *dict.fromkeys(periods)])
    shelf = Shelf(library, [library.resolve(id) for id in state["documents"]] or fitting(library, about))
    reports = Reports(shelf, court.reasoner.rankers(shelf), court.reasoner.formulas)
    sources = [Source(id=each.id, name=each.name, sha256=each.sha256).to_json() for each in shelf.entries]
    return {"result": verdict_on(statement, reports).to_json(), "sources": sources}


async def reporter(state: DraftState, court: Court) -> Json:
    rulings = [state["rulings"][str(at)] for at in range(len(state["to_check"]))]
    sources = {each["id"]: each for ruling in rulings for each in ruling["sources"]}
    return Verification(
        statements=[StatementResult.model_validate(ruling["result"]) for ruling in rulings],
        reasoner=court.reasoner.name,
        usage=Usage.model_validate(state["reading"]),
        sources=[Source.model_validate(each) for each in sources.values()],
    ).to_json()
