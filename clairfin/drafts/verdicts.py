"""Says which questions are still to be asked, and rules on each statement once none is."""

import re
from collections.abc import Callable, Iterable, Mapping

from clairfin.drafts.comparing import (
    OTHER_UNIT,
    SUPPORTED,
    against,
    answers,
    comparable,
    direction,
    direction_moved,
    period_of,
    recognised,
    ruling,
)
from clairfin.drafts.readings import copied
from clairfin.finance.quantities import format_quantity
from clairfin.state.evidence import Citation
from clairfin.state.verification import Check, CheckResult, Outcome, Reading, Statement, StatementResult

Readings = Mapping[str, Reading]
Lookalikes = Callable[[Check, Reading], Iterable[Citation]]
"""Where else the reports behind a reading print a check's figure in like words."""

SURE_ENOUGH = 0.7
"""The least confidence that the evidence is the draft's metric, for a difference to be a contradiction."""
CERTAIN = 0.95
"""From this confidence, it is one even if the draft's figure is printed in like words elsewhere."""
CLEARLY_SURER = 0.1
"""The lead in confidence by which an answer that differs outweighs one that agrees."""

NOT_ASKED = "What this refers to could not be made out."
NO_ENDS = "The figures that it compares were not both established."
TWO_MEANINGS = "The draft does not say what it compares with, and the answer depends on that."
OTHER_METRIC = "That may not be what the draft means."


def open_questions(statements: Iterable[Statement], readings: Readings) -> list[str]:
    checks = (check for statement in statements for check in statement.checks)
    asked = (_next_wording(check, ways, readings) for check in checks for ways in check.questions)
    return list(dict.fromkeys(filter(None, asked)))


def _next_wording(check: Check, ways: list[str], readings: Readings) -> str | None:
    """A figure is asked for in every way before it is called wrong. A direction could agree by chance."""
    outcomes = {result.status for result in _rulings(check, ways, readings)}
    if "supported" in outcomes or ("contradicted" in outcomes and not _is_telling(check)):
        return None
    return next((way for way in ways if way not in readings), None)


def _is_telling(check: Check) -> bool:
    """Whether the wrong metric is unlikely to agree with it."""
    return check.quantity is not None and check.hedge not in ("over", "under")


def _rulings(check: Check, ways: list[str], readings: Readings) -> list[CheckResult]:
    answered = (way for way in ways if way in readings and answers(check, readings[way]))
    return [_ruled(check, way, readings[way]) for way in answered]


def verdict_on(statement: Statement, readings: Readings, lookalikes: Lookalikes) -> StatementResult:
    checks: list[CheckResult] = []
    for check in statement.checks:
        ends = [checks[place] for place in check.between or ()]
        if ends:
            checks.append(_between(check, ends, readings))
        else:
            checks.append(_reconsidered(check, _result(check, readings), readings, lookalikes))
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
        checks=list(_placed(statement.text, checks)),
    )


def _placed(text: str, checks: list[CheckResult]) -> Iterable[CheckResult]:
    """Words that were put more plainly before they were read stand for the whole statement."""
    after = 0
    for check in checks:
        alone = re.compile(rf"(?<![\w.,]){re.escape(check.stated)}(?![.,]?\d)")
        found = (alone.search(text, after) or alone.search(text)) if check.stated else None
        start, end = found.span() if found else (0, len(text))
        after = end if found else after
        yield check.but(start=start, end=end)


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
    meanings = (_rulings(check, ways, readings) for ways in check.questions)
    results = [_weighed(check, rulings, readings) for rulings in meanings if rulings]
    decided = [result for result in results if result.status != "not_found"]
    if len({result.status for result in decided}) > 1:
        return _in_doubt(decided[0], TWO_MEANINGS)
    return next(iter(decided or results), None) or _unanswered(check, readings)


def _weighed(check: Check, rulings: list[CheckResult], readings: Readings) -> CheckResult:
    """One result for the wordings of one question."""

    def confidence(result: CheckResult) -> float:
        return readings[result.question].confidence

    differing = max((r for r in rulings if r.status == "contradicted"), key=confidence, default=None)
    if agreeing := next((r for r in rulings if r.status == "supported"), None):
        if differing is None or confidence(differing) < confidence(agreeing) + CLEARLY_SURER:
            return agreeing
        return _in_doubt(
            differing, f"The draft may mean the {agreeing.found} in {agreeing.citations[0].where}."
        )
    excused = next((r for r in rulings if _other_figure(check, readings[r.question])), None)
    return excused or differing or rulings[0]


def _reconsidered(
    check: Check, result: CheckResult, readings: Readings, lookalikes: Lookalikes
) -> CheckResult:
    """The reasoner may have missed the place that the draft was written from."""
    if result.status != "contradicted" or not _is_telling(check):
        return result
    reading = readings[result.question]
    if reading.confidence >= CERTAIN or recognised(check, reading):
        return result
    doubt = _may_mean(check, lookalikes(check, reading))
    return _in_doubt(result, doubt) if doubt else result


def _in_doubt(result: CheckResult, doubt: str) -> CheckResult:
    return result.but(status="not_found", note=f"{result.note} {doubt}")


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
    if outcome != "not_found" and (doubt := _second_thoughts(check, reading, outcome)):
        outcome = "not_found"
    elif outcome == "contradicted" and (period := period_of(check, reading)):
        doubt = f"The draft has the figure for another period: {period}."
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


def _second_thoughts(check: Check, reading: Reading, outcome: Outcome) -> str:
    """Why a ruling may be about another figure than the draft's."""
    if outcome == "contradicted" and (other := _other_figure(check, reading)):
        return other
    meant = _is_telling(check) if outcome == "supported" else recognised(check, reading)
    return "" if meant or reading.confidence >= SURE_ENOUGH else OTHER_METRIC


def _other_figure(check: Check, reading: Reading) -> str:
    """Where else the report has the stated value. That excuses a difference, and never supports."""
    if recognised(check, reading):
        return ""
    if matching := _matching(check, reading.conflicts):
        return f"The report gives two figures, and the draft has the one in {matching.where}."
    return _may_mean(check, reading.rivals)


def _may_mean(check: Check, citations: Iterable[Citation]) -> str:
    if (matching := _matching(check, citations)) and matching.quantity:
        return f"The draft may mean the {format_quantity(matching.quantity)} in {matching.where}."
    return ""


def _matching(check: Check, citations: Iterable[Citation]) -> Citation | None:
    stated = check.quantity
    for citation in citations:
        other = citation.quantity
        if not (stated and other and comparable(stated.unit, other.unit)):
            continue
        if against(check, stated, copied(citation, other)) == SUPPORTED:
            return citation
    return None
