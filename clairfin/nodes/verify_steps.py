"""The steps of checking a draft: read its statements, rule on each, and put the rulings together."""

import asyncio

from clairfin.errors import InputError
from clairfin.library import Entry, Library
from clairfin.library.copies import apart_from
from clairfin.library.freshness import fitting, named_entries
from clairfin.library.shelf import Shelf
from clairfin.nodes.run_context import RunContext
from clairfin.reasoners.meter import metering
from clairfin.state.answer import Source, Usage
from clairfin.state.record import Json
from clairfin.state.verification import (
    Examination,
    Statement,
    StatementResult,
    Verification,
    VerificationState,
)

STATEMENTS_A_CALL = 15


async def reader(state: VerificationState, run: RunContext) -> Json:
    library = run.library
    entries = await asyncio.to_thread(named_entries, library, state.get("documents") or [])
    if "to_check" in state and "draft" not in state:
        statements = [Statement.model_validate(statement) for statement in state["to_check"]]
    else:
        statements, entries = await asyncio.to_thread(_read_draft, state, library, entries)
    if statements and not entries and not await asyncio.to_thread(library.entries):
        raise InputError("The library is empty. Name a report after the draft, or run: clairfin ingest FILE")
    parts = (statements[at : at + STATEMENTS_A_CALL] for at in range(0, len(statements), STATEMENTS_A_CALL))
    with metering("reader") as meter:
        read = await asyncio.gather(*map(run.reasoner.read, parts))
    return {
        "documents": [entry.id for entry in entries],
        "to_check": [statement.to_json() for part in read for statement in part],
        "reading": meter.usage().to_json(),
        "rulings": None,
    }


def _read_draft(
    state: VerificationState, library: Library, named: list[Entry]
) -> tuple[list[Statement], list[Entry]]:
    """`verifying` is imported on first use, since every question loads this module with the graphs."""
    from clairfin.verifying.draft_statements import statements_of
    from clairfin.verifying.drafts import draft_from

    draft = draft_from(state.get("draft"))
    entries = list(apart_from(draft, "The draft", library, named))
    return statements_of(draft, library, entries), entries


async def examiner(state: Examination, run: RunContext) -> Json:
    return {"rulings": {str(state["at"]): await asyncio.to_thread(_examined, state, run)}}


def _examined(state: Examination, run: RunContext) -> Json:
    from clairfin.verifying.reported import Reports
    from clairfin.verifying.verdicts import verdict_on

    statement, library = Statement.model_validate(state["statement"]), run.library
    periods = (check.when.period.label for check in statement.checks if check.when.period)
    about = " ".join([statement.issuer, statement.text, *dict.fromkeys(periods)])
    shelf = Shelf(library, [library.resolve(id) for id in state["documents"]] or fitting(library, about))
    reports = Reports(shelf, run.reasoner.rankers(shelf), run.reasoner.formulas)
    sources = [Source(id=each.id, name=each.name, sha256=each.sha256).to_json() for each in shelf.entries]
    return {"result": verdict_on(statement, reports).to_json(), "sources": sources}


async def reporter(state: VerificationState, run: RunContext) -> Json:
    rulings = [state["rulings"][str(at)] for at in range(len(state["to_check"]))]
    sources = {each["id"]: each for ruling in rulings for each in ruling["sources"]}
    return Verification(
        statements=[StatementResult.model_validate(ruling["result"]) for ruling in rulings],
        reasoner=run.reasoner.name,
        usage=Usage.model_validate(state["reading"]),
        sources=[Source.model_validate(each) for each in sources.values()],
    ).to_json()
