"""The planner's request: what the documents are, how they are laid out, and a sample of their terms."""

from collections.abc import Iterator

from clairfin.audit.figure_check import is_figure_free
from clairfin.documents.model import Passage, Table
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period
from clairfin.reasoners.chat.asking import Request, Unusable
from clairfin.reasoners.chat.claims import claim_from
from clairfin.reasoners.chat.definitions import Definitions
from clairfin.reasoners.chat.exhibits import document_tags, documents_block, whereabouts
from clairfin.reasoners.chat.outline import LONGEST_TITLE, outline_block, within
from clairfin.reasoners.chat.quoting import clipped, fenced, message, plain
from clairfin.reasoners.chat.replies import PlanReply
from clairfin.reasoners.protocol import Brief, Plan
from clairfin.state.claims import Claim

# Shares of a request's size.
OUTLINE_SHARE = 0.12
PREVIEW_SHARE = 0.3
LONGEST_HEADERS = 300
LONGEST_ANSWER = 500
# As in "and five years before that?"
YEARS_AWAY = 5


def plan_request(brief: Brief, definitions: Definitions, size: int) -> Request[PlanReply, Plan]:
    turns = (
        f"asked: {plain(turn.question)}\nanswered: {clipped(turn.answer, LONGEST_ANSWER)}"
        for turn in brief.history
    )
    about = " ".join([brief.question, *(turn.question for turn in brief.history[-1:])])
    period = brief.cell.period if brief.cell else None
    content = message(
        documents_block(brief.shelf),
        outline_block(brief.shelf, about, int(size * OUTLINE_SHARE)),
        fenced("preview", *dict.fromkeys(_preview(brief, int(size * PREVIEW_SHARE)))),
        fenced("standard_definitions", *map(plain, definitions.offered(about))),
        fenced("earlier_turns", *turns),
        fenced("question", plain(brief.question)),
        f"It is asked for {plain(period.label)}. Count any other period from that." if period else "",
        f"Plan at most {brief.max_claims} claims.",
    )

    def read(reply: PlanReply) -> Plan:
        question = _written_out(reply.question, brief)
        claims = [claim_from(claim, question, brief.shelf, definitions) for claim in reply.claims]
        return Plan(question, [_dated(claim, period) for claim in claims])

    return Request("plan", content, PlanReply, read)


def _dated(claim: Claim, period: Period | None) -> Claim:
    return claim.but(operands=[each.but(period=each.period or period) for each in claim.operands])


def _written_out(written: str, brief: Brief) -> str:
    """The checks take their periods and numbers from the question, so a rewording brings none of its own."""
    typed, written = brief.question, " ".join(written.split())
    if not brief.history or written in ("", typed):
        return typed
    asked = [typed, *(turn.question for turn in brief.history)]
    if len(written) > sum(map(len, asked)) + LONGEST_ANSWER or not is_figure_free(written, asked):
        raise Unusable("`question` is too long, or has a figure that the user did not type.")
    known = set().union(*map(_years, (*asked, *(turn.answer for turn in brief.history))))
    strange = [year for year in _years(written) if all(abs(year - each) > YEARS_AWAY for each in known)]
    if strange or not _period_parts(typed) <= _period_parts(written):
        raise Unusable("`question` must keep the user's periods, and add only those that the turns imply.")
    return written


def _period_parts(text: str) -> set[tuple[str, int]]:
    periods, parts = [found.period for found in find_periods(text)], ("year", "half", "quarter", "month")
    return {(part, number) for period in periods for part in parts if (number := getattr(period, part))}


def _years(text: str) -> set[int]:
    return {found.period.year for found in find_periods(text) if found.period.year}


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
    kept = set(within((label.text for label in ranked), room))
    rows = dict.fromkeys(label.text for label in table.labels if label.text in kept)
    return message(
        clipped(table.caption, 2 * LONGEST_TITLE),
        f"columns: {clipped('; '.join(headers), LONGEST_HEADERS)}",
        f"rows: {plain('; '.join(rows))}",
    )
