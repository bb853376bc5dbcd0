"""The planner's request: what the documents are, how they are laid out, and a sample of their terms."""

from collections.abc import Iterable, Iterator

from clairfin.documents.model import Document, Passage, Table
from clairfin.finance.terms import terms
from clairfin.reasoners.chat.asking import Request
from clairfin.reasoners.chat.claims import claim_from
from clairfin.reasoners.chat.definitions import Definitions
from clairfin.reasoners.chat.exhibits import document_tags, documents_block, whereabouts
from clairfin.reasoners.chat.quoting import clipped, fenced, message, plain
from clairfin.reasoners.chat.replies import PlanReply
from clairfin.reasoners.protocol import Brief
from clairfin.state.claims import Claim

# Shares of a request's size.
OUTLINE_SHARE = 0.08
PREVIEW_SHARE = 0.3
LONGEST_TITLE = 100
LONGEST_HEADERS = 300
LONGEST_ANSWER = 500


def plan_request(brief: Brief, definitions: Definitions, size: int) -> Request[PlanReply, list[Claim]]:
    turns = (
        f"asked: {plain(turn.question)}\nanswered: {clipped(turn.answer, LONGEST_ANSWER)}"
        for turn in brief.history
    )
    content = message(
        documents_block(brief.shelf),
        fenced("outline", *_outline(brief, int(size * OUTLINE_SHARE))),
        fenced("preview", *dict.fromkeys(_preview(brief, int(size * PREVIEW_SHARE)))),
        fenced("standard_definitions", *map(plain, definitions.offered(brief.question))),
        fenced("earlier_turns", *turns),
        fenced("question", plain(brief.question)),
        f"Plan at most {brief.max_claims} claims.",
    )

    def read(reply: PlanReply) -> list[Claim]:
        return [claim_from(claim, brief.question, brief.shelf, definitions) for claim in reply.claims]

    return Request("plan", content, PlanReply, read)


def _outline(brief: Brief, room: int) -> Iterator[str]:
    """Of a long document's titles, those that share most words with the question, then the first."""
    asked = set(terms(brief.question))
    for id, tag in document_tags(brief.shelf).items():
        titles = list(_titles(brief.shelf.document(id)))
        ranked = sorted(dict.fromkeys(titles), key=lambda title: -len(asked.intersection(terms(title))))
        kept = set(_within(ranked, room // len(brief.shelf.entries)))
        if kept:
            yield f"{tag}: " + " | ".join(title for title in dict.fromkeys(titles) if title in kept)


def _titles(document: Document) -> Iterator[str]:
    titles = [
        *((p.place.page or 0, "", p.text) for p in document.passages if p.kind == "heading"),
        *((table.place.page or 0, "table: ", table.caption) for table in document.tables),
        *((chart.place.page or 0, "chart: ", chart.title) for chart in document.charts),
    ]
    for _, kind, title in sorted(titles, key=lambda each: each[0]):
        if title:
            yield kind + clipped(title, LONGEST_TITLE)


def _within(texts: Iterable[str], room: int) -> Iterator[str]:
    for text in texts:
        if (room := room - len(text)) < 0:
            return
        yield text


def _preview(brief: Brief, room: int) -> Iterator[str]:
    tags, share = document_tags(brief.shelf), room // max(len(brief.preview), 1)
    for hit in brief.preview:
        items = brief.shelf.items(hit)
        if isinstance(items[0], Table):
            kind, text = "table", _sketch(items[0], hit.rows, share)
        else:
            kind, text = "text", clipped(" ".join(i.text for i in items if isinstance(i, Passage)), share)
        yield f"# {tags[hit.document]} {kind} ({whereabouts(items[0])})\n{text}"


def _sketch(table: Table, best_rows: tuple[int, ...], room: int) -> str:
    """Its terms without its figures. The rows that match the question are kept first."""
    headers = dict.fromkeys(" ".join(cell.column) for cell in table.cells)
    ranked = sorted(table.labels, key=lambda label: label.row_index not in best_rows)
    kept = set(_within((label.text for label in ranked), room))
    rows = dict.fromkeys(label.text for label in table.labels if label.text in kept)
    return message(
        clipped(table.caption, 2 * LONGEST_TITLE),
        f"columns: {clipped('; '.join(headers), LONGEST_HEADERS)}",
        f"rows: {plain('; '.join(rows))}",
    )
