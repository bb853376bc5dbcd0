"""Rules on which way something moved. With no stated value to weigh, it needs surer evidence."""

from decimal import Decimal

from clairfin.finance.quantities import Quantity, agree, in_units, size_of
from clairfin.state.verification import Check
from clairfin.verifying import worded_signs
from clairfin.verifying.check_notes import NOTHING, Ruling, cited, figure_of, stating, unsettled
from clairfin.verifying.comparing import outcome_of, relation
from clairfin.verifying.reported import Reading, Reports

SURE_BY_WORDS = 0.7
"""The least probability, by the ranker, that figures which no stated value confirms are the ones meant."""
TWO_MEANINGS = "The draft does not say what it compares with, and the answer depends on that."


def direction(check: Check, ends: list[Reading], reports: Reports) -> Ruling:
    """`ends` are the settled figures that it goes from and to, or only to."""
    if len(ends) == 2:
        return _between(check, *ends)
    moves = [each for each in reports.readings(check) if each.is_a_change]
    if not ends:
        return _by(check, [each for each in moves if each.probability >= SURE_BY_WORDS])

    def is_the_end(figure: Quantity) -> bool:
        return agree(size_of(figure), size_of(ends[0].candidates[-1].fact.quantity))

    # Where the report says that it rose to that figure, the report's own base is the one meant.
    for each in (*ends, *reports.readings(check.but(kind="level", quantity=ends[0].quantity))):
        line = each.weakest.line
        if line.role == "level" and line.direction and is_the_end(each.quantity):
            return stating(
                check.but(kind="level"), each, "agrees" if line.direction == check.direction else "sign"
            ).noting("", kind=check.kind)
    return _by(check, [each for each in moves if is_the_end(each.candidates[-1].fact.quantity)])


def _by(check: Check, moves: list[Reading]) -> Ruling:
    if not moves:
        return unsettled(check, NOTHING)
    related = [relation(check, each.quantity) for each in moves[:2]]
    ruling = stating(check, moves[0], related[0])
    return ruling.in_doubt(TWO_MEANINGS) if len(set(related)) > 1 else ruling


def _between(check: Check, first: Reading, last: Reading) -> Ruling:
    old, new = _as_meant(first), _as_meant(last)
    by_size = max(old, new) < 0 and worded_signs.counts_by_size(check.words)
    related = relation(check, Quantity(old - new if by_size else new - old, last.quantity.unit))
    level = check.but(kind="level")
    found = f"From {figure_of(level, first)} to {figure_of(level, last)}"
    return unsettled(check, f"{found}.").noting(
        "", status=outcome_of(related), found=found, citations=cited(first, last)
    )


def _as_meant(reading: Reading) -> Decimal:
    return in_units(worded_signs.as_meant(reading.quantity, reading.label))
