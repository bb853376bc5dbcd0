"""Fuses the evidence agents' findings: which reading leads, what agrees with it and what conflicts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cmp_to_key
from typing import Literal

from clairfin.audit.authority import precedence
from clairfin.audit.ledger_graph import with_graph
from clairfin.audit.period_check import is_read_as, suits
from clairfin.audit.results import Unfounded, operand_names, work_out
from clairfin.finance.bounds import could_be_equal
from clairfin.finance.quantities import agree, in_units, same_kind
from clairfin.finance.units import Unit
from clairfin.state.claims import QUOTE, Approach, Claim, Operand
from clairfin.state.evidence import Authority, Evidence, Pick
from clairfin.state.ledger import Conflict, DraftAnswer, Finding, Ledger, Result
from clairfin.state.method import Method, Weights

# Picks this close to the most confident one are taken to be readings of the same metric.
SAME_METRIC_MARGIN = 0.1
# A sentence's figure this many times smaller than a statement's line is a part of it, not another reading.
PART_OF_A_LINE = 3
_RESTATED = {"actual", "provisional", "revised"}


def fuse(claim: Claim, findings: Iterable[Finding], ledger: Ledger, method: Method) -> Ledger:
    """The ledger with these findings in it, weighed around the leading reading."""
    for finding in findings:
        ledger = _admit(claim, finding, ledger)
    leading, obstacle = _leading(claim, ledger, method)
    remarks = [obstacle, *ledger.remarks] if obstacle and leading is None else ledger.remarks
    return weigh(claim, leading, ledger.but(leading=leading, remarks=remarks), method)


def _admit(claim: Claim, finding: Finding, ledger: Ledger) -> Ledger:
    """A pick of another period or document than its operand's is kept only as what came nearest."""
    corrected = {id: piece for id, piece in ledger.evidence.items() if piece.grounds}
    evidence = ledger.evidence | {p.id: p for p in finding.evidence if p.grounds or p.id not in corrected}
    known = {(pick.operand, pick.evidence) for pick in ledger.picks}
    picks, rivals = list(ledger.picks), list(ledger.rivals)
    for pick in finding.choice.picks:
        operand = claim.operand(pick.operand)
        if operand is not None and (pick.operand, pick.evidence) not in known:
            (picks if finding.drafted or suits(operand, evidence[pick.evidence]) else rivals).append(pick)
    rivals += [rival for rival in finding.choice.rivals if rival.evidence in evidence]
    remarks = [*ledger.remarks, *filter(None, [finding.choice.remark]), *finding.unreadable]
    return ledger.but(evidence=evidence, picks=picks, rivals=rivals, remarks=list(dict.fromkeys(remarks)))


def _leading(claim: Claim, ledger: Ledger, method: Method) -> tuple[DraftAnswer | None, str]:
    """The first approach that works and is about as sure as any, else what stopped the first to be bound."""
    drafts, obstacles = [], []
    for approach in claim.approaches:
        try:
            draft = _bind(approach, claim, ledger, method.weights_for(approach.type))
            if draft is not None:
                work_out(draft, ledger.evidence)
                drafts.append(draft)
        except Unfounded as obstacle:
            obstacles.append(str(obstacle))
    surest = max((draft.confidence for draft in drafts), default=0)
    return next((d for d in drafts if _rivals(d.confidence, surest)), None), next(iter(obstacles), "")


def _rivals(confidence: float, best: float) -> bool:
    return round(best - confidence, 9) <= SAME_METRIC_MARGIN


def _bind(approach: Approach, claim: Claim, ledger: Ledger, weights: Weights) -> DraftAnswer | None:
    names = [name for formula in approach.formulas for name in operand_names(formula)]
    if approach.form == "words" and (not names or any(pick.operand == QUOTE for pick in ledger.picks)):
        names.append(QUOTE)
    readings = {
        name: _leading_picks(operand, ledger, weights) if (operand := claim.operand(name)) else []
        for name in names
    }
    if not readings or not all(readings.values()):
        return None
    return DraftAnswer(
        approach=approach,
        bindings={name: [pick.evidence for pick in picks] for name, picks in readings.items()},
        confidence=min(_confidence(picks) for picks in readings.values()),
    )


def _confidence(reading: Sequence[Pick]) -> float:
    return min(pick.confidence for pick in reading)


def _leading_picks(operand: Operand, ledger: Ledger, weights: Weights) -> list[Pick]:
    """One pick, or for a series all the picks of one modality."""
    grouped: dict[str, list[Pick]] = {}
    for pick in ledger.picks:
        evidence = ledger.evidence[pick.evidence]
        if pick.operand == operand.name and (operand.name == QUOTE or evidence.quantity is not None):
            grouped.setdefault(evidence.modality if operand.many else evidence.id, []).append(pick)
    if not grouped:
        return []
    readings = sorted(grouped.values(), key=_confidence, reverse=True)
    contenders = [picks for picks in readings if _rivals(_confidence(picks), _confidence(readings[0]))]

    def first(picks: list[Pick]) -> Evidence:
        return ledger.evidence[picks[0].evidence]

    def by_authority(ours: list[Pick], theirs: list[Pick]) -> int:
        return precedence(first(ours), first(theirs), weights)

    leader = max(contenders, key=cmp_to_key(by_authority))
    # A table that states no scale gives way to prose that prints the same digits with one.
    scaled = (picks for picks in contenders if _supplies_scale(first(picks), first(leader)))
    return leader if operand.many else next(scaled, leader)


def _supplies_scale(other: Evidence, leader: Evidence) -> bool:
    if other.quantity is None or leader.quantity is None or leader.quantity.unit.scale:
        return False
    return other.quantity.value == leader.quantity.value and bool(other.quantity.unit.scale)


def weigh(claim: Claim, draft: DraftAnswer | None, ledger: Ledger, method: Method) -> Ledger:
    """The ledger with the support for a draft, and the conflicts with it, worked out."""
    if draft is None:
        return with_graph(claim, None, [], [], ledger.but(confidences={}, conflicts=[]))
    weights = method.weights_for(draft.approach.type)
    support, conflicts = ledger.picks_behind(draft), []
    for used, pick in _second_readings(claim, draft, ledger):
        ours, theirs = ledger.evidence[used.evidence], ledger.evidence[pick.evidence]
        if ours.quantity is None or (theirs.quantity and agree(ours.quantity, theirs.quantity)):
            support.append(pick)
        elif _rivals(pick.confidence, used.confidence) and _contradicts(ours, theirs):
            conflicts.append(Conflict(used=ours.id, other=theirs.id, outcome=_outcome(ours, theirs, weights)))
    results = _results(draft, ledger)
    workings = [(draft, results), *_other_workings(claim, draft, results, ledger, weights)]
    support += [pick for other, _ in workings[1:] for pick in ledger.picks_behind(other)]
    confidences = _confidences(support, ledger, workings)
    return with_graph(
        claim, draft, results, support, ledger.but(confidences=confidences, conflicts=conflicts)
    )


def _second_readings(claim: Claim, draft: DraftAnswer, ledger: Ledger) -> Iterator[tuple[Pick, Pick]]:
    """Each pick in use, with each unused pick for the same operand, or for the same member of a series."""
    bound = {(name, id) for name, ids in draft.bindings.items() for id in ids}
    unused = [pick for pick in ledger.picks if (pick.operand, pick.evidence) not in bound]
    for used in ledger.picks_behind(draft):
        operand, ours = claim.operand(used.operand), ledger.evidence[used.evidence]
        for pick in (each for each in unused if each.operand == used.operand):
            theirs = ledger.evidence[pick.evidence]
            if ours.quantity is None:
                same = theirs.modality != ours.modality and _rivals(pick.confidence, used.confidence)
            elif operand is not None and operand.many:
                periods = {ledger.evidence[id].period for id in draft.bindings[used.operand]}
                same = len(periods) > 1 and ours.period is not None and is_read_as(ours.period, theirs)
            else:
                same = True
            if same:
                yield used, pick


def _contradicts(ours: Evidence, theirs: Evidence) -> bool:
    """Figures on another basis, in another unit, or printed with another sign or no scale do not."""
    if ours.quantity is None or theirs.quantity is None:
        return False
    if ours.status != theirs.status and not {ours.status, theirs.status} <= _RESTATED:
        return False
    if ours.period and theirs.period and not is_read_as(ours.period, theirs):
        return False
    a, b = ours.quantity, theirs.quantity
    if ours.statement and theirs.kind == "figure" and abs(in_units(b)) * PART_OF_A_LINE < abs(in_units(a)):
        return False
    same_digits = abs(a.value) == abs(b.value) and not (a.unit.scale and b.unit.scale)
    if (a.hedge or b.hedge) and could_be_equal(a, b):
        return False
    # "298,000" in a sentence, beside 298 in a table in thousands.
    if abs(in_units(a)) == abs(in_units(b)):
        return False
    return _alike(a.unit, b.unit) and not same_digits and not agree(a, replace(b, value=-b.value))


def _alike(first: Unit, second: Unit) -> bool:
    """A change in per cent and one in points are different figures, not two readings of one."""
    return same_kind(first, second) and (first.scale == "percent") == (second.scale == "percent")


def _outcome(ours: Evidence, theirs: Evidence, weights: Weights) -> Literal["prevails", "tied", "outranked"]:
    standing = precedence(ours, theirs, weights)
    return "prevails" if standing > 0 else "outranked" if standing < 0 else "tied"


def _results(draft: DraftAnswer, ledger: Ledger) -> list[Result]:
    try:
        return work_out(draft, ledger.evidence)
    except Unfounded:
        # Custody meets the same fault, and reports it.
        return []


def _other_workings(
    claim: Claim, draft: DraftAnswer, results: list[Result], ledger: Ledger, weights: Weights
) -> Iterator[tuple[DraftAnswer, list[Result]]]:
    """The claim's other approaches that reach the same figure, as a printed rate and a computed one may."""
    figure = results[0].exact if len(results) == 1 and draft.approach.form == "figure" else None
    for approach in claim.approaches:
        if figure is None or approach.form != "figure" or approach.formulas == draft.approach.formulas:
            continue
        try:
            other = _bind(approach, claim, ledger, weights)
        except Unfounded:
            continue
        reached = _results(other, ledger) if other else []
        if other and len(reached) == 1 and reached[0].exact and agree(figure, reached[0].exact):
            yield other, reached


def _confidences(
    support: list[Pick], ledger: Ledger, workings: list[tuple[DraftAnswer, list[Result]]]
) -> dict[Authority, float]:
    found: list[tuple[Authority, float]] = []
    for pick in support:
        evidence = ledger.evidence[pick.evidence]
        found.append((evidence.modality, pick.confidence))
        if evidence.kind == "figure":
            found.append(("tool_derived", pick.confidence))
    for draft, results in workings:
        if any(result.arithmetic for result in results) and (picks := ledger.picks_behind(draft)):
            found.append(("tool_derived", _confidence(picks)))
    return dict(sorted(found, key=lambda pair: pair[1]))
