"""The checks of a report's statements. One that fails is shown, and nothing is changed to make it hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from clairfin.accounts.amounts import Addend, Amount, Amounts, added, amount_at, total_of
from clairfin.accounts.mapping import Mapped
from clairfin.accounts.model import TITLES
from clairfin.finance.spans import Span

BALANCES, ROLLS, AGREES = (
    "assets equal liabilities plus equity",
    "cash rolls forward",
    "net income agrees between statements",
)
_EQUITY = ("-group_equity", "-total_equity -noncontrolling_interests?")
_SIDES = (
    "total_assets -total_liabilities -temporary_equity?",
    "total_assets -current_liabilities -noncurrent_liabilities",
    "current_assets noncurrent_assets? -current_liabilities -noncurrent_liabilities?",
    "net_assets",
)
_FLOWS = "operating_cash_flow investing_cash_flow? financing_cash_flow?"
WAYS = {
    BALANCES: (
        *(f"{side} {equity}" for side in _SIDES[:2] for equity in _EQUITY),
        "total_assets -liabilities_and_equity",
        *(f"{side} {equity}" for side in _SIDES[:1:-1] for equity in _EQUITY),
    ),
    ROLLS: tuple(
        f"opening_cash {change}{exchange} -closing_cash"
        for change in (_FLOWS, "change_in_cash")
        for exchange in (" exchange_effect?", "")
    ),
    AGREES: (
        "cash_flow_net_income -group_net_income",
        "cash_flow_net_income -net_income",
        "cash_flow_net_income -pretax_income income_tax",
        "cash_flow_pretax_income -pretax_income",
        "cash_flow_pretax_income -group_net_income -income_tax",
    ),
}
"""Each should come to nothing. Reports lay them out in several ways, and the first that is printed is shown
unless another holds."""


@dataclass(frozen=True)
class Tested:
    name: str
    span: Span
    difference: Amount
    holds: bool

    @property
    def misread(self) -> Addend | None:
        """The one figure whose other sign would make it hold."""
        gap = self.difference
        turned = [e for e in gap.addends if e.value and (gap - Amount((e, e), 1)).is_nil and not self.holds]
        return turned[0] if len(turned) == 1 else None


def identities_in(span: Span, printed: Amounts, cash_flows: tuple[Mapped, int] | None) -> Iterator[Tested]:
    for name, ways in WAYS.items():
        found = {way: gap for way in ways if (gap := added(way, printed))}
        # A total that is printed must balance, even if its parts do.
        gaps = [gap for way, gap in found.items() if way.startswith("total_assets")] or list(found.values())
        if name == ROLLS and gaps and cash_flows:
            gaps += _rolled_as_printed(*cash_flows)
        if gaps:
            gap = next((each for each in gaps if each.is_nil), gaps[0])
            yield Tested(name, span, gap, gap.is_nil)


def _rolled_as_printed(mapped: Mapped, column: int) -> list[Amount]:
    """Cash that was acquired, or is held for sale, may stand between the opening and the closing balance."""
    opening, closing = mapped.row("opening_cash"), mapped.row("closing_cash")
    if opening is None or closing not in dict(mapped.sums.above(opening)):
        return []
    assert closing is not None
    return list(filter(None, [_gap(mapped, closing, column)]))


def subtotals_in(mapped: Mapped, column: int, span: Span) -> Iterator[Tested]:
    """Each that fails, or else one check for them all."""
    gaps = {total: gap for total in mapped.sums.parts if (gap := _gap(mapped, total, column))}
    failing = {
        at: gap for at, gap in gaps.items() if not mapped.sums.holds(at, mapped.sums.parts[at], column)
    }
    statement = TITLES[mapped.kind].lower()
    for total, gap in failing.items():
        yield Tested(
            f'"{mapped.sheet.rows[total].label or "A subtotal"}" adds up in the {statement}', span, gap, False
        )
    if gaps and not failing:
        worst = max(gaps.values(), key=lambda gap: abs(gap.value))
        yield Tested(f"subtotals add up in the {statement}", span, worst, True)


def _gap(mapped: Mapped, total: int, column: int) -> Amount | None:
    whole = amount_at(mapped, total, column)
    terms = ((amount_at(mapped, row, column), sign) for row, sign in mapped.sums.parts[total])
    parts = [each if sign > 0 else -each for each, sign in terms if each]
    return whole - total_of(parts) if whole and parts else None


def suspect_in(failed: Tested, checks: Sequence[Tested]) -> Addend | None:
    """The one figure that explains a failure: by its sign, or by leaving the same gap in another check."""
    others = [e.difference for e in checks if e is not failed and not e.holds]
    shared = [
        addend
        for addend in failed.difference.addends
        if any(
            abs(other.value) == abs(failed.difference.value)
            and any(each.printed is addend.printed for each in other.addends)
            for other in others
        )
    ]
    return failed.misread or (shared[0] if len(shared) == 1 else None)


def note_on(failed: Tested, suspect: Addend | None) -> str:
    if suspect:
        how = "with the other sign" if suspect is failed.misread else "were it misread or misprinted"
        return f'"{suspect.label}" would explain it, {how}. It is left out of the standard lines.'
    step = min(each.factor * each.printed.step for each in failed.difference.addends)
    digits = (abs(failed.difference.value) / Decimal(step)).normalize().as_tuple().digits
    return "One misread or misprinted digit would explain it." if len(digits) == 1 else ""
