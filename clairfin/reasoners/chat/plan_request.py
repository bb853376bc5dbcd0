"""The planner's request: what the documents are, how they are laid out, and a sample of their terms."""

from collections.abc import Iterator

from clairfin.audit.figure_check import is_figure_free
from clairfin.documents.model import Passage, Table
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period
from clairfin.reasoners.chat.asking import Request, Unusable
from clairfin.reasoners.chat.definitions import Definitions
from clairfin.reasoners.chat.exhibits import document_tags, documents_block, whereabouts
from clairfin.reasoners.chat.outline import LONGEST_TITLE, outline_block, within
from clairfin.reasoners.chat.planned_claims import claim_from
from clairfin.reasoners.chat.quoting import clipped, fenced, message, plain
from clairfin.reasoners.chat.replies import PlanReply
from clairfin.reasoners.protocol import Plan, PlanRequest
from clairfin.state.claims import Claim

# Shares of a request's size.
OUTLINE_SHARE = 0.12
PREVIEW_SHARE = 0.3
LONGEST_HEADERS = 300
LONGEST_ANSWER = 500
# As in "and five years before that?"
YEARS_AWAY = 5


def plan_request(to_plan: PlanRequest, definitions: Definitions, size: int) -> Request[PlanReply, Plan]:
    turns = (
        f"asked: {plain(turn.question)}\nanswered: {clipped(turn.answer, LONGEST_ANSWER)}"
        for turn in to_plan.history
    )
    about = " ".join([to_plan.question, *(turn.question for turn in to_plan.history[-1:])])
    period = to_plan.cell.period if to_plan.cell else None
    content = message(
        documents_block(to_plan.shelf),
        outline_block(to_plan.shelf, about, int(size * OUTLINE_SHARE)),
        fenced("preview", *dict.fromkeys(_preview(to_plan, int(size * PREVIEW_SHARE)))),
        fenced("standard_definitions", *map(plain, definitions.offered(about))),
        fenced("earlier_turns", *turns),
        fenced("question", plain(to_plan.question)),
        f"It is asked for {plain(period.label)}. Count any other period from that." if period else "",
        f"Plan at most {to_plan.max_claims} claims.",
    )

    def read(reply: PlanReply) -> Plan:
        question = _written_out(reply.question, to_plan)
        claims = [claim_from(claim, question, to_plan.shelf, definitions) for claim in reply.claims]
        return Plan(question, [_dated(claim, period) for claim in claims])

    return Request("plan", content, PlanReply, read)


def _dated(claim: Claim, period: Period | None) -> Claim:
    return claim.but(operands=[each.but(period=each.period or period) for each in claim.operands])


def _written_out(written: str, to_plan: PlanRequest) -> str:
    """The checks take their periods and numbers from the question, so a rewording brings none of its own."""
    typed, written = to_plan.question, " ".join(written.split())
    if not to_plan.history or written in ("", typed):
        return typed
    asked = [typed, *(turn.question for turn in to_plan.history)]
    if len(written) > sum(map(len, asked)) + LONGEST_ANSWER or not is_figure_free(written, asked):
        raise Unusable("`question` is too long, or has a figure that the user did not type.")
    known = set().union(*map(_years, (*asked, *(turn.answer for turn in to_plan.history))))
    strange = [year for year in _years(written) if all(abs(year - each) > YEARS_AWAY for each in known)]
    if strange or not _period_parts(typed) <= _period_parts(written):
        raise Unusable("`question` must keep the user's periods, and add only those that the turns imply.")
    return written


def _period_parts(text: str) -> set[tuple[str, int]]:
    periods, parts = [found.period for found in find_periods(text)], ("year", "half", "quarter", "month")
    return {(part, number) for period in periods for part in parts if (number := getattr(period, part))}


def _years(text: str) -> set[int]:
    return {found.period.year for found in find_periods(text) if found.period.year}


def _preview(to_plan: PlanRequest, room: int) -> Iterator[str]:
    hits = to_plan.preview()
    tags, share = document_tags(to_plan.shelf), room // max(len(hits), 1)
    for hit in hits:
        items = to_plan.shelf.items(hit)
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
