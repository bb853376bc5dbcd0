"""The request that has a model read a draft. It says what each figure refers to, and never sees a report."""

from typing import Literal

from clairfin.audit.figure_check import is_figure_free
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period
from clairfin.query.model import When
from clairfin.reasoners.chat.asking import Request, Unusable
from clairfin.reasoners.chat.quoting import clipped, fenced, message, plain
from clairfin.reasoners.chat.replies import Reply
from clairfin.state.verification import Check, Statement

LONGEST_CONTEXT = 600
_WAYS = {"up": 1, "down": -1, "": 0}


class Meaning(Reply):
    id: str
    metric: str
    segment: str = ""
    period: str = ""
    kind: Literal["level", "change", ""] = ""
    direction: Literal["up", "down", ""] = ""
    base: str = ""
    share_of: str = ""
    basis: Literal["", "forecast", "budget", "target", "estimate", "revised"] = ""


class ReadingReply(Reply):
    figures: list[Meaning]


def reading_request(statements: list[Statement]) -> Request[ReadingReply, list[Statement]]:
    ids = {_id(at, place) for at, each in enumerate(statements) for place in range(len(each.checks))}

    def read(reply: ReadingReply) -> list[Statement]:
        meanings = {each.id: each for each in reply.figures}
        if unknown := meanings.keys() - ids:
            raise Unusable(f"No figure has the id {min(unknown)}.")
        return [
            each.but(checks=[_meant(c, meanings.get(_id(at, n)), each) for n, c in enumerate(each.checks)])
            for at, each in enumerate(statements)
        ]

    return Request("verify", message(*map(_shown, range(len(statements)), statements)), ReadingReply, read)


def _id(statement: int, check: int) -> str:
    return f"s{statement}.{check}"


def _shown(at: int, statement: Statement) -> str:
    text, marked, done = statement.text, "", 0
    for place, check in sorted(enumerate(statement.checks), key=lambda each: each[1].end):
        marked, done = f"{marked}{plain(text[done : check.end])}⟦{_id(at, place)}⟧", check.end
    period = next((check.when.period.label for check in statement.checks if check.when.period), "")
    around = {
        "under": " > ".join(statement.headings),
        "after": " ".join(statement.before[-3:]),
        "likely period": period,
    }
    lines = (f"{name}: {clipped(words, LONGEST_CONTEXT)}" for name, words in around.items() if words)
    return fenced("statement", *lines, f"text: {marked}{plain(text[done:])}")


def _meant(check: Check, meaning: Meaning | None, statement: Statement) -> Check:
    """What the model passes over stays as code read it. A figure's value is always code's."""
    if meaning is None or not check.stated:
        return check
    sources = [statement.text, *statement.headings, *statement.before]
    if not is_figure_free(f"{meaning.metric} {meaning.segment} {meaning.share_of}", sources):
        raise Unusable(f"The words for {meaning.id} have a number that the draft does not.")
    check = check.but(words=meaning.metric, segment=meaning.segment, whole=meaning.share_of)
    check = check.but(basis=meaning.basis, past=check.past and not meaning.basis)
    if period := _period(meaning.period):
        check = check.but(when=When(period), or_when=None, is_base=False)
    check = check.but(base=_period(meaning.base) or check.base)
    if check.quantity and (meaning.kind or check.kind) == "change":
        return check.but(kind="change", direction=_WAYS[meaning.direction] or check.direction)
    return check.but(kind="level", direction=0) if check.kind == "change" else check


def _period(words: str) -> Period | None:
    found = find_periods(words)
    if words and len(found) != 1:
        raise Unusable(f'"{words}" is not one period. Write it as "2024", "Q3 FY25" or "June 30, 2024".')
    return found[0].period if found else None
