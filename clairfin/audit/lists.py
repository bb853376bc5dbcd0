"""Puts a set into words: a breakdown, a ranking or a series, and how it stands to its printed total."""

from calendar import month_name
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from clairfin.audit.links import linked_figure
from clairfin.audit.naming import basis_of, dated, distinguishing_names, when
from clairfin.audit.period_check import asked_periods
from clairfin.audit.results import Unfounded, looked_up
from clairfin.finance.calculator import CalculationError, evaluate
from clairfin.finance.members import adds_up, is_adjustment, is_remainder
from clairfin.finance.periods import time_order
from clairfin.finance.quantities import Quantity, format_quantity, in_units, same_kind
from clairfin.finance.relative import YEAR
from clairfin.state.answer import PARTIAL
from clairfin.state.claims import TOTAL, Approach, Claim
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import DraftAnswer, Ledger, Result

INCOMPLETE = "so the list may not be complete."
_ORDINALS = ("", "second ", "third ", "fourth ", "fifth ", "sixth ")


@dataclass(frozen=True)
class Member:
    name: str
    exact: Quantity
    shown: str
    evidence: Evidence
    """The latest of the figures that it is made from."""
    adjusts: bool

    @property
    def size(self) -> Decimal:
        return in_units(self.exact)


def set_in_words(
    claim: Claim, draft: DraftAnswer, results: list[Result], ledger: Ledger, label: str
) -> tuple[str, str]:
    """The statement and the short answer. `label` names the line, where the members are its periods."""
    totals = [each for each in results if (looked_up(each.formula) or "").rpartition("__")[2] == TOTAL]
    parts = [each for each in results if each not in totals]
    members, approach = _members(parts, ledger, claim.text), draft.approach
    timed = len({each.evidence.period for each in members}) == len(members)
    if timed and approach.form in ("list", "trend"):
        return _series(label, members, approach, claim)
    operand = claim.operand(next(iter(parts[0].bindings)))
    subject = label if timed or not operand else operand.metric
    if parts[0].arithmetic:
        subject = f"the {'growth' if 'growth(' in parts[0].formula else 'change'} in {subject}"
    subject += "" if timed else _dating(members[0].evidence)
    word = _breakdown if approach.form in ("list", "trend") else _ranking
    statement, short = word(subject, members, approach)
    if totals and not parts[0].arithmetic:
        statement += f" {_against_total(members, totals[0])}"
        short += f"; {PARTIAL}" * statement.endswith(INCOMPLETE)
    elif not (timed or parts[0].arithmetic):
        statement += " No printed total confirms that these are all."
    return statement, short


def _members(results: list[Result], ledger: Ledger, asked: str) -> list[Member]:
    def latest(result: Result) -> Evidence:
        cited = (ledger.evidence[id] for id in result.evidence_ids)
        return max(cited, key=_time)

    evidence = list(map(latest, results))
    names = distinguishing_names(evidence, [""] * len(evidence)) if results[1:] else None
    if names is None:
        raise Unfounded("A list needs two figures or more, with names that tell them apart.")
    members = [
        Member(name, result.exact, linked_figure(result), piece, is_adjustment(name, asked))
        for name, result, piece in zip(names, results, evidence, strict=True)
        if result.exact and result.quantity
    ]
    if len(members) < len(results) or not all(
        same_kind(e.exact.unit, members[0].exact.unit) for e in members
    ):
        raise Unfounded("The members of the list are not figures of one kind.")
    if any(each.evidence.total for each in members) and len({tuple(e.row) for e in evidence}) > 1:
        _refuse_a_total(members)
    return members


def _refuse_a_total(members: Sequence[Member]) -> None:
    for total in (each for each in members if each.evidence.total):
        if members[2:] and adds_up([each.exact for each in members if each is not total], total.exact):
            raise Unfounded(f"“{total.name}” is the total of the others, and not one of them.")


def _time(evidence: Evidence) -> tuple[int, ...]:
    return time_order(evidence.period, evidence.calendar) if evidence.period else ()


def _dating(evidence: Evidence) -> str:
    return when(evidence) + (f" ({basis})" if (basis := basis_of(evidence)) else "")


def _named(members: Sequence[Member]) -> str:
    return "; ".join(f"{each.name}, {each.shown}" for each in members)


def _figures(members: Sequence[Member]) -> str:
    return "; ".join(f"{each.shown} ({each.name})" for each in members)


def _breakdown(subject: str, members: list[Member], _: Approach) -> tuple[str, str]:
    proper = [each for each in members if not each.adjusts]
    return f"{subject}: {_named(proper)}.", _figures(proper)


def _ranking(subject: str, members: list[Member], approach: Approach) -> tuple[str, str]:
    way = "highest" if approach.form == "descending" else "lowest"
    proper = [each for each in members if not each.adjusts]
    rest = [each for each in proper if is_remainder(each.name)]
    ranked = sorted((e for e in proper if e not in rest), key=lambda e: e.size, reverse=way == "highest")
    first, last = approach.places or (1, len(ranked))
    if not 1 <= first <= min(last, len(ranked)):
        raise Unfounded(f"The table has only {len(ranked)} to rank.")
    chosen = ranked[first - 1 : last]
    # Those that tie for a place that was asked for share it.
    chosen = [each for each in ranked if each.size in {one.size for one in chosen}]
    notes = [f"{each.name}, at {each.shown}, is not ranked." for each in rest]
    if first == last <= len(_ORDINALS) and not chosen[1:]:
        lead = f"{chosen[0].name} is the {_ORDINALS[first - 1]}{way} of {len(ranked)} for {subject}"
        ahead = f", after {' and '.join(each.name for each in ranked[: first - 1])}" * (first > 1)
        return " ".join([f"{lead}, at {chosen[0].shown}{ahead}.", *notes]), chosen[0].name
    if len(chosen) > last - first + 1:
        notes.insert(0, "Those with the same figure share a place.")
    if last > len(ranked):
        notes.append(f"The table has only {len(ranked)} of the {last} asked for.")
    extent = f", {len(chosen)} of {len(ranked)}" * (len(chosen) < len(ranked))
    short = "; ".join(f"{each.name} ({each.shown})" for each in chosen)
    return " ".join([f"{subject}, {way} first{extent}: {_named(chosen)}.", *notes]), short


def _period_name(member: Member) -> str:
    """A year that ends in February 2025 may be its issuer's 2024, so a bare year would mislead."""
    period = member.evidence.period
    if period and period.months == YEAR and period.month not in (None, YEAR):
        return f"year to {month_name[period.month or 0]} {period.year}"
    return period.label if period and period.fiscal else member.name


def _series(label: str, members: list[Member], approach: Approach, claim: Claim) -> tuple[str, str]:
    wanted = approach.places[1] if approach.places else 0
    members = sorted(members, key=lambda each: _time(each.evidence))[-wanted:]
    first, last = members[0], members[-1]
    path = "; ".join(dated(each.evidence, each.shown) for each in members)
    statement, short = f"{label}: {path}.", "; ".join(f"{e.shown} ({_period_name(e)})" for e in members)
    if approach.form == "trend":
        word, verb = ("Up", "rose") if last.size > first.size else ("Down", "fell")
        word, verb = ("Flat", "ended where it began") if last.size == first.size else (word, verb)
        ends = f"from {dated(first.evidence, first.shown)} to {dated(last.evidence, last.shown)}"
        statement = f"{label} {verb}, {ends}." + f" In full: {path}." * (len(members) > 2)
        short = f"{word}, {ends}"
    start, calendar = _time(first.evidence), first.evidence.calendar
    early = [p.label for p in asked_periods(claim.text) if p.year and time_order(p, calendar)[:1] < start[:1]]
    if early or len(members) < wanted:
        lacking = early[0] if early else f"{wanted - len(members)} of the {wanted} periods asked for"
        return f"{statement} Not established: {lacking}, as the table starts later.", f"{short}; {PARTIAL}"
    return statement, short


def _against_total(members: Sequence[Member], total: Result) -> str:
    if total.exact is None or total.quantity is None:
        raise Unfounded("A comparison stands where a figure is needed.")
    parts, printed = (
        [each.exact for each in members],
        f"the printed total of {linked_figure(total)}",
    )
    adjustments = [f"{each.name} of {each.shown}" for each in members if each.adjusts]
    count = len(members) - len(adjustments)
    they = "the two" if count == 2 else f"all {count}"
    they = f"With {' and '.join(adjustments)}, {they}" if adjustments else they.capitalize()
    try:
        gap = evaluate("sum(parts) - total", {"parts": parts, "total": total.exact})
    except CalculationError as error:
        raise Unfounded(f"The members cannot be added up: {str(error).rstrip('.')}.") from error
    if not isinstance(gap, Quantity) or not gap.value:
        return f"{they} add up to {printed}."
    size = format_quantity(replace(gap, value=abs(gap.value)))
    if adds_up(parts, total.exact):
        return f"{they} add up to {printed}, but for {size} of rounding."
    if gap.value > 0:
        return f"{they} add up to {size} more than {printed}: they may overlap, or be before eliminations."
    return f"{they} add up to {size} less than {printed}, {INCOMPLETE}"
