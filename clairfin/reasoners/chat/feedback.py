"""What has gone wrong with a claim so far, as the drafter is told it."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from clairfin.audit.period_check import mismatch, suits
from clairfin.finance.quantities import in_units
from clairfin.finance.units import RATE_SCALES
from clairfin.reasoners.chat.challenge_requests import reading
from clairfin.reasoners.chat.exhibits import Exhibits
from clairfin.reasoners.chat.quoting import clipped, plain
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import Attack, Trial

LONGEST_STATEMENT = 300
# Two figures for one item that are this far apart were probably read in different scales.
THOUSANDFOLD = Decimal(300)


def objections_so_far(trial: Trial, latest: list[Attack]) -> Iterator[str]:
    """Each with the statement that drew it, so that a redraft does not go back to an earlier fault."""
    made = [(check.statement, check.fault) for check in trial.custody if check.fault]
    made += [(each.statement, attack.detail) for each in trial.debate for attack in each.critique.high]
    made += [("", attack.detail) for attack in latest if all(attack.detail != fault for _, fault in made)]
    for statement, fault in dict.fromkeys(made):
        yield (f"to “{clipped(statement, LONGEST_STATEMENT)}”: " if statement else "") + plain(fault)


def rejected_picks(trial: Trial, exhibits: Exhibits) -> Iterator[str]:
    for pick in trial.ledger.rivals:
        operand, piece = trial.claim.operand(pick.operand), trial.ledger.evidence[pick.evidence]
        if operand and pick.confidence and not suits(operand, piece):
            elsewhere = operand.documents and piece.document not in operand.documents
            why = mismatch(piece, (operand.period,) if operand.period and not elsewhere else ())
            yield f"{plain(operand.name)}: {reading(piece, exhibits)} was set aside. {plain(why)}"


def thousandfold_pairs(trial: Trial) -> list[tuple[Evidence, Evidence]]:
    """Picks of one metric, in whatever periods, whose sizes say that a scale was missed or misread."""
    by_metric: dict[str, dict[str, Evidence]] = {}
    for pick in trial.ledger.picks:
        if (operand := trial.claim.operand(pick.operand)) and not operand.many:
            by_metric.setdefault(operand.metric, {})[pick.evidence] = trial.ledger.evidence[pick.evidence]
    pairs = (pair for pieces in by_metric.values() for pair in combinations(pieces.values(), 2))
    return [(one, other) for one, other in pairs if _read_apart(one, other) and _far_apart(one, other)]


def _read_apart(one: Evidence, other: Evidence) -> bool:
    return one.container != other.container or one.grounds != other.grounds


def _far_apart(one: Evidence, other: Evidence) -> bool:
    amounts = [each.quantity for each in (one, other) if each.quantity]
    sizes = sorted(
        abs(in_units(each)) for each in amounts if each.value and each.unit.scale not in RATE_SCALES
    )
    return len(sizes) == 2 and sizes[1] >= THOUSANDFOLD * sizes[0]
