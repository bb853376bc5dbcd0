"""The standard items that a statement does not print, from those that it does."""

from decimal import Decimal

from clairfin.accounts.amounts import Amounts, added

DERIVED = (
    ("gross_profit", "revenue -cost_of_revenue"),
    ("net_interest_income", "interest_income -interest_expense"),
    ("net_income", "group_net_income -noncontrolling_income?"),
    ("group_net_income", "net_income noncontrolling_income"),
    ("total_assets", "liabilities_and_equity"),
    ("total_assets", "current_assets noncurrent_assets"),
    ("group_equity", "total_equity noncontrolling_interests?"),
    ("group_equity", "net_assets"),
    ("total_equity", "group_equity -noncontrolling_interests?"),
    ("total_liabilities", "total_assets -group_equity -temporary_equity?"),
    ("total_debt", "short_term_debt long_term_debt?"),
    ("total_debt", "long_term_debt"),
    ("free_cash_flow", "operating_cash_flow -capex"),
)
"""In order, so that one may use another."""
MATERIAL = Decimal("0.01")
"""A minority with a smaller share of the equity is often given no share of the profit."""


def with_derived(printed: Amounts, doubted: set[str]) -> Amounts:
    """Nothing is made of an item that is in doubt, or of its absence."""
    amounts = dict(printed)
    for name, expression in DERIVED:
        is_sure = doubted.isdisjoint((name, *(term.strip("-?") for term in expression.split())))
        if name not in amounts and is_sure and (amount := added(expression, amounts)):
            amounts[name] = amount
    return amounts


def has_a_minority(balances: Amounts) -> bool:
    minority, whole = balances.get("noncontrolling_interests"), balances.get("group_equity")
    return bool(minority and whole and abs(minority.value) > MATERIAL * abs(whole.value))
