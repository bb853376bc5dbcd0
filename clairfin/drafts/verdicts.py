"""Says which questions are still to be asked, and rules on each statement once none is."""

from collections.abc import Iterable, Mapping

from clairfin.drafts.comparing import (
    OTHER_UNIT,
    SUPPORTED,
    against,
    answers,
    comparable,
    direction,
    direction_moved,
    ruling,
)
from clairfin.drafts.readings import copied
from clairfin.finance.quantities import format_quantity
from clairfin.state.evidence import Citation
from clairfin.state.verification import Check, CheckResult, Outcome, Reading, Statement, StatementResult

Readings = Mapping[str, Reading]

SURE_ENOUGH = 0.7
"""The least confidence that the evidence is the draft's metric, for a difference to be a contradiction."""

NOT_ASKED = "What this refers to could not be made out."
NO_ENDS = "The figures that it compares were not both established."
TWO_MEANINGS = "The draft does not say what it compares with, and the answer depends on that."
OTHER_METRIC = "That may not be what the draft means."


def open_questions(statements: Iterable[Statement], readings: Readings) -> list[str]:
    checks = (check for statement in statements for check in statement.checks)
    asked = (_in_force(check, ways, readings) for check in checks for ways in check.questions)
    return list(dict.fromkeys(question for question in asked if question and question not in readings))


def _in_force(check: Check, ways: list[str], readings: Readings) -> str | None:
    """The first wording that was answered, or has yet to be asked."""
    return next((way for way in ways if way not in readings or answers(check, readings[way])), None)


def verdict_on(statement: Statement, readings: Readings) -> StatementResult:
    checks: list[CheckResult] = []
    for check in statement.checks:
        ends = [checks[place] for place in check.between or ()]
        checks.append(_between(check, ends, readings) if ends else _result(check, readings))
    outcomes = {check.status for check in checks}
    status: Outcome = "supported"
    if outcomes != {"supported"}:
        status = "contradicted" if "contradicted" in outcomes else "not_found"
    deciding = [check for check in checks if check.status == status]
    shown = [check for check in deciding if check.kind != "direction"] or deciding
    return StatementResult(
        text=statement.text,
        place=statement.place,
        status=status,
        found="; ".join(dict.fromkeys(check.found for check in shown if check.found)) or None,
        note=" ".join(dict.fromkeys(check.note for check in shown)),
        citations=_distinct(citation for check in deciding for citation in check.citations),
        conflicts=_distinct(citation for check in checks for citation in check.conflicts),
        checks=checks,
    )


def _distinct(citations: Iterable[Citation]) -> list[Citation]:
    return list({citation.id: citation for citation in citations}.values())


def _between(check: Check, ends: list[CheckResult], readings: Readings) -> CheckResult:
    """The direction from one established figure to the other."""
    if any(end.status == "not_found" for end in ends):
        return CheckResult(kind=check.kind, stated=check.stated, status="not_found", note=NO_ENDS)
    outcome, doubt = direction(check, [readings[end.question].measures[0] for end in ends])
    return CheckResult(
        kind=check.kind,
        stated=check.stated,
        status=outcome,
        found=f"From {ends[0].found} to {ends[1].found}",
        note=" ".join([*(end.note for end in ends), doubt]).strip(),
        citations=[citation for end in ends for citation in end.citations],
    )


def _result(check: Check, readings: Readings) -> CheckResult:
    answered = filter(None, (_in_force(check, ways, readings) for ways in check.questions))
    results = [_ruled(check, question, readings[question]) for question in answered]
    if not results:
        return _unanswered(check, readings)
    if len({result.status for result in results}) > 1:
        return results[0].but(status="not_found", note=f"{results[0].note} {TWO_MEANINGS}")
    return results[0]


def _unanswered(check: Check, readings: Readings) -> CheckResult:
    result = CheckResult(kind=check.kind, stated=check.stated, status="not_found", note=NOT_ASKED)
    question = next((way for ways in check.questions for way in ways), None)
    if question is None:
        return result
    reading = readings[question]
    note = f"{reading.statement} {OTHER_UNIT}" if reading.found else reading.statement
    return result.but(question=question, note=note, conflicts=reading.conflicts)


def _ruled(check: Check, question: str, reading: Reading) -> CheckResult:
    outcome, doubt = ruling(check, reading)
    if outcome == "contradicted" and (doubt := _second_thoughts(check, reading)):
        outcome = "not_found"
    return CheckResult(
        kind=check.kind,
        stated=check.stated,
        question=question,
        status=outcome,
        found=_found(check, reading),
        note=f"{reading.statement} {doubt}".strip(),
        citations=reading.citations,
        conflicts=reading.conflicts,
    )


def _found(check: Check, reading: Reading) -> str:
    """A change is given with its direction, since that may be all that differs."""
    if check.kind != "change" or not (moved := direction_moved(check, reading.measures[0])):
        return reading.found
    return f"a {'rise' if moved > 0 else 'fall'} of {reading.found.replace('-', '', 1)}"


def _second_thoughts(check: Check, reading: Reading) -> str:
    """Why a figure that differs may be no error. Only this seeks the stated value. It never supports."""
    if matching := _matching(check, reading.conflicts):
        return f"The report gives two figures, and the draft has the one in {matching.where}."
    if (matching := _matching(check, reading.rivals)) and matching.quantity:
        return f"The draft may mean the {format_quantity(matching.quantity)} in {matching.where}."
    return OTHER_METRIC if reading.confidence < SURE_ENOUGH else ""


def _matching(check: Check, citations: list[Citation]) -> Citation | None:
    stated = check.quantity
    for citation in citations:
        other = citation.quantity
        if not (stated and other and comparable(stated.unit, other.unit)):
            continue
        if against(check, stated, copied(citation, other)) == SUPPORTED:
            return citation
    return None
