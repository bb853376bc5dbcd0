"""The figures of the sample report. The country, the bank and every number are invented.

Amounts are in millions of US dollars. Totals and balances are worked out here, so that they add up.
"""

from collections.abc import Iterable

BANK = "Central Bank of Valdoria"
TITLE = "Annual Report FY25"

Row = dict[str, float]
YEARS = ("FY22", "FY23", "FY24", "FY25")
"""A fiscal year ends on 30 June, and is named for the year in which it ends."""


def by_year(*values: float) -> Row:
    """A fifth value is the forecast for FY26."""
    return dict(zip((*YEARS, "FY26"), values, strict=False))


def last_two(earlier: float, later: float) -> Row:
    return {"FY24": earlier, "FY25": later}


def total(rows: Iterable[Row]) -> Row:
    rows = list(rows)
    return {key: sum(row[key] for row in rows) for key in rows[0]}


def growth(row: Row, start: str = "FY24", end: str = "FY25") -> float:
    return (row[end] / row[start] - 1) * 100


GDP_GROWTH = by_year(5.8, 4.1, 3.6, 4.7, 5.2)
INFLATION = by_year(5.4, 8.9, 9.3, 6.8, 5.1)
UNEMPLOYMENT = by_year(6.1, 6.4, 6.7, 6.2, 5.9)
NOMINAL_GDP = by_year(48_260, 51_930, 55_410, 59_870, 64_350)
FISCAL_BALANCE = by_year(-3.9, -4.6, -4.2, -3.4, -3.1)
PUBLIC_DEBT = by_year(41.3, 43.8, 45.6, 44.9, 44.1)
CREDIT_GROWTH = by_year(13.2, 10.6, 7.4, 9.1, 10.8)

SECTOR_GROWTH = {"Agriculture": 2.9, "Industry": 6.3, "Construction": 1.8, "Services": 4.9}
MONTHS = [f"{month}-24" for month in ("Jul", "Aug", "Sep", "Oct", "Nov", "Dec")] + [
    f"{month}-25" for month in ("Jan", "Feb", "Mar", "Apr", "May", "Jun")
]
MONTHLY_HEADLINE = dict(
    zip(MONTHS, (8.1, 8.4, 8.8, 8.0, 7.4, 6.9, 6.5, 6.1, 5.8, 5.5, 5.2, 4.9), strict=True)
)
MONTHLY_CORE = dict(zip(MONTHS, (6.2, 6.1, 6.0, 5.9, 5.7, 5.4, 5.2, 4.9, 4.7, 4.5, 4.3, 4.2), strict=True))
PRICES = {
    "Food": (40, last_two(11.6, 7.9)),
    "Housing and energy": (25, last_two(9.2, 7.2)),
    "Transport": (15, last_two(8.4, 4.8)),
    "Other goods and services": (20, last_two(5.5, 5.6)),
}
"""Each group's weight in the index, and its inflation."""

EXPORTS_BY_PRODUCT = {
    "Textiles": by_year(4_120, 4_385, 4_210, 4_736),
    "Copper": by_year(2_640, 2_310, 2_455, 2_918),
    "Coffee": by_year(1_180, 1_265, 1_342, 1_207),
    "Machinery": by_year(815, 902, 1_018, 1_164),
    "Other goods": by_year(1_395, 1_448, 1_505, 1_587),
}
EXPORTS = total(EXPORTS_BY_PRODUCT.values())
EXPORT_MARKETS = {"Europe": 38.4, "Asia": 27.1, "North America": 19.6, "Africa": 8.7, "Other markets": 6.2}
IMPORTS = by_year(13_870, 14_925, 14_180, 14_694)
TRADE_BALANCE = {year: EXPORTS[year] - IMPORTS[year] for year in YEARS}
REMITTANCES = by_year(1_760, 1_835, 2_046, 2_314)
REMITTANCES_IN_PROSE = 2_341
"""Two digits of the table's figure have changed places: the report's one contradiction."""
OTHER_CURRENT_FLOWS = {
    "Services, net": by_year(612, 748, 905, 1_032),
    "Primary income, net": by_year(-684, -791, -876, -948),
    "Workers' remittances": REMITTANCES,
}
CURRENT_ACCOUNT = total([TRADE_BALANCE, *OTHER_CURRENT_FLOWS.values()])
FINANCING = {
    "Foreign direct investment, net": by_year(1_045, 918, 1_126, 1_473),
    "Other capital and financial flows": by_year(702, 1_265, 731, 224),
}
OVERALL_BALANCE = total([CURRENT_ACCOUNT, *FINANCING.values()])
_OPENING_RESERVES = 6_492
RESERVES = {
    year: _OPENING_RESERVES + sum(OVERALL_BALANCE[each] for each in YEARS[: index + 1])
    for index, year in enumerate(YEARS)
}
TOURIST_ARRIVALS = {"FY20": 820, "FY21": 310, "FY22": 640, "FY23": 930, "FY24": 1_180, "FY25": 1_360}
"""In thousands. Only a chart with no data labels shows them."""

POLICY_RATE = last_two(8.5, 7.25)
LOANS = {
    "State-owned banks": last_two(6_240, 6_515),
    "Private banks": last_two(12_870, 14_332),
    "Foreign banks": last_two(2_390, 2_610),
}
DEPOSITS = {
    "State-owned banks": last_two(8_905, 9_384),
    "Private banks": last_two(15_260, 16_948),
    "Foreign banks": last_two(3_115, 3_402),
}
BAD_LOANS = {
    "State-owned banks": last_two(718, 684),
    "Private banks": last_two(502, 487),
    "Foreign banks": last_two(48, 51),
}
CAPITAL_ADEQUACY = last_two(14.2, 15.1)
INTEREST_RATES = {
    "Policy rate": (8.5, 8.5, 8.0, 7.5, 7.25),
    "Treasury bill rate": (8.92, 8.81, 8.24, 7.73, 7.41),
    "Average lending rate": (12.64, 12.58, 12.21, 11.86, 11.47),
    "Average deposit rate": (6.35, 6.41, 6.18, 5.92, 5.66),
}
QUARTER_ENDS = ("Jun 2024", "Sep 2024", "Dec 2024", "Mar 2025", "Jun 2025")

ASSETS = {
    "Foreign currency assets": {year: RESERVES[year] - gold for year, gold in last_two(540, 712).items()},
    "Gold": last_two(540, 712),
    "Government securities": last_two(1_894, 1_922),
    "Loans to banks": last_two(436, 318),
}
LIABILITIES = {"Currency in circulation": last_two(3_265, 3_548), "Deposits of banks": last_two(3_712, 4_086)}
EQUITY = {year: total(ASSETS.values())[year] - total(LIABILITIES.values())[year] for year in ("FY24", "FY25")}
INCOME = {
    "Interest income": last_two(371.4, 418.6),
    "Interest expense": last_two(-148.2, -139.5),
    "Staff costs": last_two(-41.7, -44.9),
    "Currency printing costs": last_two(-12.3, -19.8),
}
NET_PROFIT = total(INCOME.values())
