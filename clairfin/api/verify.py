"""Checks a draft against reports."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clairfin.api.ask import open_engine
from clairfin.api.documents import Named, entries_for
from clairfin.api.engine import Engine, method_from
from clairfin.api.handing_back import held_apart
from clairfin.background import run_to_completion
from clairfin.documents.reading import SUFFIXES
from clairfin.errors import InputError
from clairfin.exports.review.checked import CheckedDraft
from clairfin.graph.verify_wiring import verification_graph
from clairfin.library import Entry
from clairfin.library.sources import expanded
from clairfin.state.answer import Source
from clairfin.state.method import Method
from clairfin.state.record import Json, Record
from clairfin.state.verification import ReadSubmission, StatementResult
from clairfin.verifying.draft_statements import statements_of

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

OnProgress = Callable[[int, int], None]
"""Told the statements checked, and how many there are."""


class Ruled(Record):
    at: int
    """The statement's place among the draft's."""
    result: StatementResult
    sources: list[Source]


async def check_draft(
    engine: Engine,
    draft: str | Path,
    entries: Sequence[Entry] = (),
    method: Method | None = None,
    *,
    name: str | None = None,
    on_progress: OnProgress | None = None,
    earlier: Iterable[Ruled] = (),
    keep: Callable[[Ruled], None] = lambda ruled: None,
) -> CheckedDraft:
    """A string is always the draft's text, and never a path. `name` stands for a file in messages.

    `keep` is given each ruling as it is made, in a thread. Those given as `earlier` are not made again.
    """
    held, entries = await asyncio.to_thread(held_apart, draft, name, engine.library, entries)
    read = await asyncio.to_thread(statements_of, held.document, engine.library, list(entries))
    rulings = {each.at: each for each in earlier}
    if any(at >= len(read) or read[at].text != each.result.text for at, each in rulings.items()):
        raise InputError("The draft is no longer read as it was when this check began. Run it again.")
    left = [at for at in range(len(read)) if at not in rulings]
    submitted = {
        "to_check": [read[at].to_json() for at in left],
        "documents": [entry.id for entry in entries],
    }
    graph = verification_graph(lambda: engine.resources, ReadSubmission)
    findings: Json = {}
    async for update in graph.astream(submitted, context=method, stream_mode="updates"):
        for number, ruling in update.get("examiner", {}).get("rulings", {}).items():
            at = left[int(number)]
            rulings[at] = Ruled(at=at, **ruling)
            await asyncio.to_thread(keep, rulings[at])
        findings = update.get("reporter", findings)
        if on_progress:
            on_progress(len(rulings), len(read))
    ruled = [rulings[at] for at in sorted(rulings)]
    sources = {source.id: source for each in ruled for source in each.sources}
    whole = {"statements": [each.result for each in ruled], "sources": list(sources.values())}
    return CheckedDraft.of(held, findings | whole)


def verify(
    draft: Named,
    documents: Named | Iterable[Named] = (),
    *,
    model: "str | BaseChatModel | None" = None,
    library: Named | None = None,
    **settings: Any,
) -> CheckedDraft:
    """Check a draft's statements against these files, folders or library entries, or else the whole library.

    `draft` is a Markdown, text, DOCX or PDF file, or the text itself. It never joins the library.
    The result's `save` writes the draft with comments as DOCX, or the results as XLSX.
    The other arguments are those of `ask`. Bad input and failed model calls raise ClairfinError.
    """
    method, engine = method_from(settings), open_engine(model, library)
    is_a_path = isinstance(draft, PathLike) or ("\n" not in draft and draft.lower().endswith(SUFFIXES))
    given = expanded(draft) if is_a_path else str(draft)
    entries = entries_for(documents, engine.library, besides=[given] if isinstance(given, Path) else [])
    return run_to_completion(check_draft(engine, given, entries, method))
