"""Checks a draft against reports."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clairfin.api.desk import Desk, method_from
from clairfin.api.documents import Named, entries_for
from clairfin.api.questions import open_desk
from clairfin.background import run_to_completion
from clairfin.documents.reading import SUFFIXES
from clairfin.errors import InputError
from clairfin.graph.verifying import verification_graph
from clairfin.library import Entry, Library
from clairfin.library.sources import expanded, open_source
from clairfin.nodes.verifying import read_draft
from clairfin.state.method import Method
from clairfin.state.record import Json
from clairfin.state.verification import ReadSubmission, Verification

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

OnProgress = Callable[[int, int], None]
"""Told the questions answered, and those asked so far. The second grows when one is put in other words."""


async def check_draft(
    desk: Desk,
    draft: str | Path,
    entries: Sequence[Entry] = (),
    method: Method | None = None,
    *,
    name: str | None = None,
    on_progress: OnProgress | None = None,
) -> Verification:
    """A string is always the draft's text, and never a path. `name` stands for a file in messages."""
    submitted: Json = {"documents": [entry.id for entry in entries]}
    if isinstance(draft, str):
        submitted["draft"] = draft
    else:
        read = await asyncio.to_thread(read_draft, draft, name or draft.name, desk.library, list(entries))
        if not entries:
            await asyncio.to_thread(_check_not_held, draft, name or draft.name, desk.library)
        submitted["to_check"] = [statement.to_json() for statement in read]
    graph = verification_graph(lambda: desk.resources, ReadSubmission)
    findings: Json = {}
    answered = asked = 0
    async for update in graph.astream(submitted, context=method, stream_mode="updates"):
        asked += len(update.get("examiner", {}).get("pending", ()))
        answered += "probe" in update
        findings = update.get("comparer", findings)
        if on_progress:
            on_progress(answered, asked)
    return Verification.model_validate(findings)


def _check_not_held(draft: Path, name: str, library: Library) -> None:
    """It would be found to support its own figures."""
    sha256 = open_source(draft, name).sha256
    if held := next((entry for entry in library.entries() if entry.sha256 == sha256), None):
        raise InputError(
            f"{name} is in the library, and would be checked against itself. "
            f"Name the reports, or remove {held.name}."
        )


def verify(
    draft: Named,
    documents: Named | Iterable[Named] = (),
    *,
    model: "str | BaseChatModel | None" = None,
    library: Named | None = None,
    **settings: Any,
) -> Verification:
    """Check a draft's statements against these files, folders or library entries, or else the whole library.

    `draft` is a Markdown, text, DOCX or PDF file, or the text itself. It never joins the library.
    The other arguments are those of `ask`. Bad input and failed model calls raise ClairfinError.
    """
    method, desk = method_from(settings), open_desk(model, library)
    is_a_path = isinstance(draft, PathLike) or ("\n" not in draft and draft.lower().endswith(SUFFIXES))
    given = expanded(draft) if is_a_path else str(draft)
    entries = entries_for(documents, desk.library, besides=[given] if isinstance(given, Path) else [])
    return run_to_completion(check_draft(desk, given, entries, method))
