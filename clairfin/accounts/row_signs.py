"""Which way a row is printed. Its place in the sums says so, or else its words and its usual sign."""

import re

from clairfin.accounts.items import ITEMS
from clairfin.accounts.mapping import Mapped
from clairfin.accounts.sheets import SheetRow
from clairfin.accounts.sums import SIGNS

PROFITS = ("gross_profit", "operating_income", "pretax_income", "group_net_income", "net_income")
FLOWS = ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow", "change_in_cash")
EITHER_WAY = (*PROFITS, *FLOWS, "eps_basic", "eps_diluted", "group_equity", "total_equity", "net_assets")
_EITHER_WAY_TOO = ("cash_flow_net_income", "cash_flow_pretax_income", "investment_gains")
_MINORITY = "noncontrolling_income"
_DOWN = r"loss(?:es)?|deficit|deficiency|used|outflows?|decrease|benefit|credit|recovery"
_UP = r"profits?|income(?! tax)|earnings|gains?|equity|provided|generated|from operat|inflows?|increase"
_CHARGE = r"expenses?|provision|charge"


def sign_of(mapped: Mapped, name: str, row: int) -> int:
    """What its figures are multiplied by, so that costs are positive and losses negative."""
    printed = mapped.sheet.rows[row]
    if name == _MINORITY:
        return _of_a_minority(mapped, row)
    if ITEMS[name].cost and mapped.kind == "income" and (effect := _effect_on_profit(mapped, row)):
        return -effect
    if name == "income_tax":
        return _of_a_tax(mapped, row)
    if ITEMS[name].cost or name == "depreciation_amortization":
        return -1 if sum(printed.values) < 0 else 1
    if name in PROFITS and (sign := dict(mapped.sums.above(_or_none(mapped, "revenue"))).get(row)):
        return sign
    if name in FLOWS and (sign := dict(mapped.sums.above(row)).get(_or_none(mapped, "closing_cash"))):
        return sign
    return _by_words(printed, _UP) if name in (*EITHER_WAY, *_EITHER_WAY_TOO) else 1


def _or_none(mapped: Mapped, name: str) -> int:
    row = mapped.row(name)
    return -1 if row is None else row


def _effect_on_profit(mapped: Mapped, row: int) -> int:
    profits = {mapped.row(name): name for name in PROFITS}
    reached = ((total, sign) for total, sign in mapped.sums.above(row) if total in profits)
    return next((sign * sign_of(mapped, profits[total], total) for total, sign in reached), 0)


def _by_words(row: SheetRow, opposite: str) -> int:
    """-1 for a "Net loss" that is printed with no brackets, and for "Loss (profit)"."""
    words = row.label if re.search(f"(?i){_DOWN}|{opposite}", row.label) else " ".join(row.path)
    plain = re.sub(r"\([^()]*\)", " ", words)
    if not re.search(rf"(?i)\b(?:{_DOWN})\b", plain) or re.search(rf"(?i)\b(?:{opposite})", plain):
        return 1
    has_both = re.search(rf"(?i)\(\W*(?:{opposite})", words)
    return -1 if has_both or min(row.values) >= 0 else 1


def _of_a_tax(mapped: Mapped, row: int) -> int:
    """Where it is in no sum, a profit is taken to bear a charge."""
    printed, before = mapped.sheet.rows[row], mapped.row("pretax_income")
    if re.search(f"(?i){_DOWN}", printed.label):
        is_bracketed = re.search(rf"(?i)\(\W*(?:{_DOWN})", printed.label)
        return 1 if is_bracketed else _by_words(printed, _CHARGE)
    profits = mapped.sheet.rows[before].values if before is not None else []
    taxed = [tax for tax, profit in zip(printed.values, profits, strict=False) if profit > 0]
    return -1 if sum(taxed or printed.values) < 0 else 1


def _of_a_minority(mapped: Mapped, row: int) -> int:
    whole, parents = mapped.row("group_net_income"), mapped.row("net_income")
    if whole is not None and parents is not None:
        for sign in SIGNS:
            if mapped.sums.proves(whole, ((parents, 1), *((at, sign) for at in mapped.rows[_MINORITY]))):
                return sign * sign_of(mapped, "group_net_income", whole)
    return -_effect_on_profit(mapped, row) or 1
