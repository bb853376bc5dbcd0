"""One document's statements with their standard items and checks, worked out once while it is loaded."""

from collections import defaultdict
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from clairfin.accounts.amounts import Amount, Amounts, printed_in
from clairfin.accounts.checks import Tested, identities_in, subtotals_in, suspect_in
from clairfin.accounts.derived import has_a_minority, with_derived
from clairfin.accounts.finding import statements_in
from clairfin.accounts.mapping import Mapped
from clairfin.accounts.model import Kind
from clairfin.accounts.shares import with_shares
from clairfin.documents.model import Document
from clairfin.facts.model import Facts
from clairfin.finance.spans import Span
from clairfin.library.library import Loaded
from clairfin.ranking.rows import RowModel, load_row_model


@dataclass(frozen=True)
class Books:
    statements: dict[Kind, Mapped]
    amounts: dict[Span, Amounts]
    checks: list[Tested]
    doubted: set[str]
    """Items that are withheld, since a row may or may not be a part of them."""

    def led_by(self, name: str) -> dict[str, Amount]:
        """An item's amount for each period, by the id of its first Fact."""
        found = (own[name] for own in self.amounts.values() if name in own)
        return {each.addends[0].printed.fact.id: each for each in found}


_remembered = WeakKeyDictionary[Loaded, Books]()


def books_of(loaded: Loaded) -> Books:
    if loaded not in _remembered:
        _remembered[loaded] = books_in(loaded.document, loaded.facts, load_row_model())
    return _remembered[loaded]


def books_in(document: Document, facts: Facts, model: RowModel) -> Books:
    statements = statements_in(document, facts, model)
    printed, checks = defaultdict[Span, Amounts](dict), list[Tested]()
    for mapped in statements.values():
        for column, span in enumerate(mapped.spans):
            printed[span].update(printed_in(mapped, column))
            checks += subtotals_in(mapped, column, span)
    flows = statements.get("cash_flow")
    for span, own in printed.items():
        checks += identities_in(
            span, own, (flows, flows.spans.index(span)) if flows and span in flows.spans else None
        )
    doubted = {name for mapped in statements.values() for name in mapped.doubted}
    # A profit is shared out above its earnings per share. With neither, that part may not have been read.
    is_shared_out = any(own.keys() & {"noncontrolling_income", "eps_basic"} for own in printed.values())
    if "income" in statements and not is_shared_out and any(map(has_a_minority, printed.values())):
        doubted.add("noncontrolling_income")
    items = {name for own in printed.values() for name, amount in own.items() if amount.value}
    if "noncontrolling_income" in items and "net_assets" in items and "group_equity" not in items:
        doubted.add("noncontrolling_interests")  # The equity below the net assets was not read.
    proven = {each.printed.fact.id for check in checks if check.holds for each in check.difference.addends}
    suspects = {e.printed.fact.id for c in checks if not c.holds and (e := suspect_in(c, checks))}
    amounts = {}
    for span, own in printed.items():
        sure, left_out = _as_checked(own, proven, suspects)
        derived = with_derived(
            {name: each for name, each in sure.items() if name not in doubted}, doubted | left_out
        )
        amounts[span] = with_shares(derived, span, facts, document.profile.calendar)
    return Books(statements, amounts, checks, doubted)


def _as_checked(printed: Amounts, proven: set[str], suspects: set[str]) -> tuple[Amounts, set[str]]:
    """Those that no check points at, with what the checks prove, and the names of the others."""

    def checked(amount: Amount) -> Amount:
        addends = (replace(each, ties=each.ties or each.printed.fact.id in proven) for each in amount.addends)
        return replace(amount, addends=tuple(addends))

    left_out = {n for n, each in printed.items() if suspects & {e.printed.fact.id for e in each.addends}}
    return {name: checked(each) for name, each in printed.items() if name not in left_out}, left_out
