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
from clairfin.graph.verifying import verification_graph
from clairfin.library import Entry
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
    given = Path(draft).expanduser() if is_a_path else str(draft)
    checking = check_draft(desk, given, entries_for(documents, desk.library), method)
    verification: Verification = run_to_completion(checking)
    return verification
