"""The standard items, in the order of a standard statement."""

from dataclasses import dataclass
from typing import Literal

from clairfin.accounts.model import Kind


@dataclass(frozen=True)
class Item:
    name: str
    label: str
    kind: Kind
    cost: bool = False
    """It is given as a positive figure, whichever way it is printed."""
    several: bool = False
    """It may be printed as several rows with no total."""
    unit: Literal["amount", "shares", "per share"] = "amount"


_INCOME = (
    Item("revenue", "Revenue", "income", several=True),
    Item("cost_of_revenue", "Cost of revenue", "income", cost=True, several=True),
    Item("gross_profit", "Gross profit", "income"),
    Item("interest_income", "Interest income", "income"),
    Item("net_interest_income", "Net interest income", "income"),
    Item("credit_loss_provision", "Provision for credit losses", "income", cost=True),
    Item("noninterest_income", "Noninterest income", "income"),
    Item("noninterest_expense", "Noninterest expense", "income", cost=True),
    Item("investment_income", "Investment income", "income"),
    Item("investment_gains", "Gains on investments", "income"),
    Item("research_and_development", "Research and development", "income", cost=True),
    Item("selling_general_administrative", "Selling, general and administrative", "income", cost=True),
    Item("operating_income", "Operating income", "income"),
    Item("interest_expense", "Interest expense", "income", cost=True),
    Item("pretax_income", "Income before tax", "income"),
    Item("income_tax", "Income tax", "income", cost=True, several=True),
    Item("group_net_income", "Net income, with noncontrolling interests", "income"),
    Item("noncontrolling_income", "Net income of noncontrolling interests", "income", several=True),
    Item("net_income", "Net income of the parent's owners", "income"),
    Item("eps_basic", "Basic earnings per share", "income", unit="per share"),
    Item("eps_diluted", "Diluted earnings per share", "income", unit="per share"),
    Item("basic_shares", "Weighted average shares, basic", "income", unit="shares"),
    Item("diluted_shares", "Weighted average shares, diluted", "income", unit="shares"),
)
_BALANCE = (
    Item("cash", "Cash and cash equivalents", "balance"),
    Item("short_term_investments", "Short-term investments", "balance"),
    Item("receivables", "Receivables", "balance"),
    Item("inventory", "Inventory", "balance", several=True),
    Item("current_assets", "Current assets", "balance"),
    Item("loans", "Loans to customers", "balance"),
    Item("investments", "Investments", "balance"),
    Item("property_plant_equipment", "Property, plant and equipment, net", "balance"),
    Item("goodwill", "Goodwill", "balance"),
    Item("intangible_assets", "Intangible assets", "balance"),
    Item("noncurrent_assets", "Non-current assets", "balance"),
    Item("total_assets", "Total assets", "balance"),
    Item("payables", "Payables", "balance", cost=True),
    Item("deposits", "Deposits", "balance", cost=True),
    Item("short_term_debt", "Short-term debt", "balance", cost=True, several=True),
    Item("current_liabilities", "Current liabilities", "balance", cost=True),
    Item("long_term_debt", "Long-term debt", "balance", cost=True, several=True),
    Item("lease_liabilities", "Lease liabilities", "balance", cost=True, several=True),
    Item("noncurrent_liabilities", "Non-current liabilities", "balance", cost=True),
    Item("total_liabilities", "Total liabilities", "balance", cost=True),
    Item("net_assets", "Net assets", "balance"),
    Item("temporary_equity", "Temporary equity", "balance", several=True),
    Item("total_equity", "Equity of the parent's owners", "balance"),
    Item("noncontrolling_interests", "Noncontrolling interests", "balance"),
    Item("group_equity", "Equity, with noncontrolling interests", "balance"),
    Item("liabilities_and_equity", "Liabilities and equity", "balance"),
    Item("total_debt", "Total debt", "balance", cost=True),
)
_CASH_FLOW = (
    Item("cash_flow_net_income", "Net income, as the cash flows start from it", "cash_flow"),
    Item("cash_flow_pretax_income", "Income before tax, as the cash flows start from it", "cash_flow"),
    Item("depreciation_amortization", "Depreciation and amortization", "cash_flow", several=True),
    Item("share_based_pay", "Share-based pay", "cash_flow"),
    Item("operating_cash_flow", "Operating cash flow", "cash_flow"),
    Item("capex", "Capital expenditure", "cash_flow", cost=True, several=True),
    Item("investing_cash_flow", "Investing cash flow", "cash_flow"),
    Item("dividends_paid", "Dividends paid", "cash_flow", cost=True, several=True),
    Item("share_repurchases", "Share repurchases", "cash_flow", cost=True),
    Item("financing_cash_flow", "Financing cash flow", "cash_flow"),
    Item("exchange_effect", "Effect of exchange rates on cash", "cash_flow"),
    Item("change_in_cash", "Change in cash", "cash_flow"),
    Item("opening_cash", "Cash at the start", "cash_flow"),
    Item("closing_cash", "Cash at the end", "cash_flow"),
    Item("free_cash_flow", "Free cash flow", "cash_flow"),
)
ITEMS = {item.name: item for item in (*_INCOME, *_BALANCE, *_CASH_FLOW)}
