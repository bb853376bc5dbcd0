"""Figures that a formula adds up to one period are checked, and put into words, as that period's figure."""

import re
from dataclasses import replace
from typing import NamedTuple

from clairfin.audit.links import distinct, linked_figure
from clairfin.audit.naming import listed
from clairfin.audit.results import bound_operands
from clairfin.finance.bounds import evaluate_hedged
from clairfin.finance.parts import Part, Stretch, months_to, stretches_of, tiling
from clairfin.finance.periods import Period, length_of, relabelled
from clairfin.state.claims import Claim
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import DraftAnswer, Ledger, Result

MOST_PARTS_LISTED, MOST_SUMS_TOLD = 4, 3
WEEKDAYS_ONLY = "The table has no weekends."
_SUMMED = re.compile(r"\bsum\((\w+)\)")
_ONLY_A_SUM = re.compile(r"(?:abs\()?sum\((\w+)\)\)?")


class Joined(NamedTuple):
    """A worked draft in which each such sum is one piece of evidence, under the id of its first part."""

    draft: DraftAnswer
    results: list[Result]
    ledger: Ledger
    told: str
    """How the sums were made, in sentences."""


def joined(claim: Claim, draft: DraftAnswer, results: list[Result], ledger: Ledger) -> Joined:
    summed = set(_SUMMED.findall(" ".join(draft.approach.formulas)))
    wholes: dict[str, Evidence] = {}
    sums: list[tuple[Evidence, list[Evidence]]] = []
    for name, ids in draft.bindings.items():
        operand, pieces = claim.operand(name), [ledger.evidence[id] for id in ids]
        asked = operand.period if operand else None
        if name in summed and (period := _covered(pieces, asked)):
            total = evaluate_hedged(f"sum({name})", bound_operands({name: ids}, ledger.evidence))
            wholes[name] = _as(pieces[0], period).but(quantity=total, shown=None)
            sums.append((wholes[name], pieces))
        elif asked and len(pieces) == 1 and (closing := _closing(pieces[0], asked)):
            wholes[name] = _as(pieces[0], closing)
    if not wholes:
        return Joined(draft, results, ledger, "")

    def shortened(bindings: dict[str, list[str]]) -> dict[str, list[str]]:
        return {name: ids[:1] if name in wholes else ids for name, ids in bindings.items()}

    def as_copied(result: Result) -> Result:
        alone = (found := _ONLY_A_SUM.fullmatch(result.formula)) and found[1] in wholes
        return result.but(
            bindings=shortened(result.bindings), arithmetic=None if alone else result.arithmetic
        )

    evidence = ledger.evidence | {whole.id: whole for whole in wholes.values()}
    draft = draft.but(bindings=shortened(draft.bindings))
    return Joined(draft, list(map(as_copied, results)), ledger.but(evidence=evidence), _told(sums))


def partial_sum(claim: Claim, draft: DraftAnswer, ledger: Ledger, guessed: Period | None = None) -> str:
    """Why a series added up for a period is not its figure. `guessed` is for one that is planned for none."""
    # A series under a new name stands in for the planned one that it displaces.
    displaced = next((o.period for o in claim.operands if o.many and o.name not in draft.bindings), None)
    for name in _SUMMED.findall(" ".join(draft.approach.formulas)):
        operand, pieces = claim.operand(name), [ledger.evidence[id] for id in draft.bindings.get(name, ())]
        parts = {piece.part for piece in pieces if piece.part and piece.part.step != "irregular"}
        period = (operand and operand.period) or displaced or guessed
        if period and len(parts) == len(pieces) > 1:
            return f"The figures that are added up do not make one for all of {period.label}."
    return ""


def _as(piece: Evidence, period: Period) -> Evidence:
    return piece.but(period=period, period_start=None, period_end=None, part=None)


def _closing(piece: Evidence, asked: Period) -> Period | None:
    """The balance under "Q4 2024" is that at the end of 2024."""
    part, period = piece.part, piece.period
    shorter = period and 0 < length_of(period) < length_of(asked)
    if not (part and shorter and part.stands_for(asked, piece.calendar)):
        return None
    return asked if part.running else relabelled(replace(asked, months=0))


def _covered(pieces: list[Evidence], asked: Period | None) -> Period | None:
    """The period that these figures cover with no gap or overlap, if they are of a kind that adds up."""
    parts = {at: piece.part for at, piece in enumerate(pieces) if piece.part}
    if len(parts) < max(len(pieces), 2) or any(p.nature not in ("flow", "") for p in parts.values()):
        return None
    last = max(parts, key=lambda at: parts[at].last)
    periods = [asked] if asked else _closed_by(pieces[last], parts[last])
    for period in periods:
        for stretch in stretches_of(period, pieces[0].calendar, parts[0].year_end):
            if _tile(stretch, parts):
                return period
    return None


def _tile(stretch: Stretch, parts: dict[int, Part]) -> bool:
    taken, missed = tiling(stretch, parts)
    return missed is None and len(taken) == len(parts)


def _closed_by(piece: Evidence, part: Part) -> list[Period]:
    """The periods that end with this part, for a sum that was asked for as "a year earlier"."""
    own, day = piece.period, months_to(12 * part.last.year + part.last.month, 1).last
    years = [Period("", own.year, own.fiscal, split=own.split, months=12)] if own else []
    runs = [Period("", day.year, month=day.month, months=months) for months in (12, 6, 3, 1)]
    return [relabelled(each) for each in (*years, *runs)]


def _told(sums: list[tuple[Evidence, list[Evidence]]]) -> str:
    weekdays = any(each.part and each.part.step == "weekday" for _, pieces in sums for each in pieces[:1])
    told = distinct(f"{_label(whole)} is the sum of {_parts(pieces)}." for whole, pieces in sums)
    sentences = [f"The figure for {each}" for each in told]
    if len(sums) > MOST_SUMS_TOLD or len({whole.period for whole, _ in sums}) < len(sums):
        sentences = ["Each is the sum of the figures for its shorter periods."]
    return " ".join([*sentences, *[WEEKDAYS_ONLY] * weekdays])


def _parts(pieces: list[Evidence]) -> str:
    if len(pieces) > MOST_PARTS_LISTED:
        return f"{len(pieces)} figures, from {_label(pieces[0])} to {_label(pieces[-1])}"
    return listed([f"{linked_figure(piece)} ({_label(piece)})" for piece in pieces])


def _label(piece: Evidence) -> str:
    return piece.period.label if piece.period else ""
