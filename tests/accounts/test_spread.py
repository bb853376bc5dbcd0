from datetime import date
from decimal import Decimal

import pytest

from clairfin.accounts.spread import spread_of
from clairfin.accounts.spread_periods import between
from clairfin.errors import InputError
from clairfin.exports.spread_json import spread_json
from clairfin.exports.spread_text import spread_text
from tests.support.filings import NEW, NINE_MONTHS, OLD, filing

Y21, Y22, Y23 = (f"12 months to {year}-12-31" for year in (2021, 2022, 2023))


def table(spread, kind="income", standard=True):
    found = next(each for each in spread.tables if (each.kind, each.standard) == (kind, standard))
    return {row.item or row.label: {str(at): cell for at, cell in row.cells.items()} for row in found.rows}


def shown(cells):
    return {period: float(c.value / (10**6 if c.measure == "amount" else 1)) for period, c in cells.items()}


def labels(*filings):
    return [(*row.section, row.label, len(row.cells)) for row in spread_of(filings).tables[-1].rows]


@pytest.mark.parametrize("filings", [(OLD, NEW), (NEW, OLD)])
def test_the_latest_restatement_wins_and_the_earlier_figure_is_noted(filings):
    spread = spread_of(filings)
    revenue = table(spread)["revenue"]
    assert shown(revenue) == {Y21: 800, Y22: 950, Y23: 1200}
    assert revenue[Y22].note == "In 2022.pdf, page 3, “Sales” was 1,000."
    assert not table(spread)["net_income"][Y22].earlier
    line = spread_json(spread)["lines"][1]
    assert (line["value"], [each["value"] for each in line["earlier"]]) == (950e6, [1000e6])


def test_a_column_is_taken_whole_from_one_filing():
    rows = table(spread_of([OLD, NEW]), standard=False)
    assert list(rows)[2:] == ["gross_profit", "Restructuring", "=Selling", "net_income", "eps_diluted"]
    assert shown(rows["Restructuring"]) == {Y21: -10}
    assert shown(rows["=Selling"]) == {Y21: -120, Y22: 135, Y23: 140}


def test_another_scale_or_printed_sign_is_no_restatement():
    old = filing("old", scale="thousand", income="2022\nCost | -600400 | cost_of_revenue")
    rows = spread_of([old, filing("new", income="2023 2022\nCost | 700 600 | cost_of_revenue")]).tables
    assert [cell.earlier for each in rows for cell in each.rows[0].cells.values()] == [()] * 4


def test_a_condensed_statement_displaces_the_full_one_only_if_it_restates():
    full = filing("year", balance="2023-12-31\nLand | 40\nPlant | 60\nProperty, net | 100 | | 0 1")
    for figure, source in ((100, "year"), (105, "quarter")):
        short = filing("quarter", balance=f"2024-03-31 2023-12-31\nProperty, net | 110 {figure}")
        assert list(spread_of([full, short]).tables[0].periods.values()) == [source, "quarter"]


def test_rows_line_up_by_their_subtotal_and_through_a_change_of_wording():
    old = """2021
    Operating > (Gain) loss on sale | 5
    Operating > Tax refund | 2
    Operating > Net cash | 7 | operating_cash_flow | 0 1
    Investing > Plant, net of $35 unpaid | -30
    Investing > Other, net | 1
    Investing > Purchases of bonds | -4
    Investing > Cash used | -33 | investing_cash_flow | 3 4 5"""
    new = """2023
    Operations > Gain on sale | 6
    Operations > Other, net | 3
    Operations > Net cash | 9 | operating_cash_flow | 0 1
    Investing > Plant, net of $46 unpaid | -40
    Investing > Sales of bonds | 8
    Investing > Cash provided | -32 | investing_cash_flow | 3 4"""
    assert labels(filing("old", cash_flow=old), filing("new", cash_flow=new)) == [
        ("Operations", "Gain on sale", 2),
        ("Operations", "Tax refund", 1),
        ("Operations", "Other, net", 1),
        ("Operations", "Net cash", 2),
        ("Investing", "Plant, net of $46 unpaid", 2),
        ("Investing", "Other, net", 1),
        ("Investing", "Purchases of bonds", 1),
        ("Investing", "Sales of bonds", 1),
        ("Investing", "Cash provided", 2),
    ]


def test_rounding_is_a_term_of_its_own_and_a_sum_that_fails_is_left_as_printed():
    total = table(spread_of([OLD, NEW]), standard=False)["net_income"]
    assert (total[Y21].plus, total[Y21].faulty, len(total[Y21].terms)) == (10**6, False, 3)
    assert (total[Y23].value, total[Y23].faulty, total[Y23].terms) == (390 * 10**6, True, ())
    assert total[Y23].note == "Its rows add up to 360. This is the figure as printed."


def test_a_fourth_quarter_and_twelve_months_are_derived_for_flows_alone():
    rows = table(spread_of([OLD, NINE_MONTHS]))
    derived = {item: shown({at: c for at, c in cells.items() if c.derived}) for item, cells in rows.items()}
    assert derived["revenue"] == {"3 months to 2022-12-31": 280, "12 months to 2023-09-30": 1160}
    assert derived["eps_diluted"] == derived["gross_profit"] == {}
    assert derived["Net margin"]["3 months to 2022-12-31"] == 0.25
    assert len(spread_json(spread_of([OLD, NINE_MONTHS]))["lines"]) == len(OLD.lines + NINE_MONTHS.lines)


def test_a_quarters_cash_flow_is_derived_but_not_its_balances():
    rows = "\nOperating | {} | operating_cash_flow\nAt the end | {} | closing_cash"
    first = filing("q1", cash_flow="2023-01-01/2023-03-31" + rows.format(30, 500))
    second = filing("q2", cash_flow="2023-01-01/2023-06-30" + rows.format(75, 520))
    found = table(spread_of([first, second]), "cash_flow")
    assert shown(found["operating_cash_flow"])["3 months to 2023-06-30"] == 45
    assert "3 months to 2023-06-30" not in found["closing_cash"]


def test_a_half_year_gives_its_first_quarter_and_the_years_second_half():
    year = filing("k", income="2023-01-01/2023-12-31\nSales | 500 | revenue")
    half = filing("q", income="2023-04-01/2023-06-30 2023-01-01/2023-06-30\nSales | 120 230 | revenue")
    cells = table(spread_of([year, half]))["revenue"]
    assert shown({at: cell for at, cell in cells.items() if cell.derived}) == {
        "3 months to 2023-03-31": 110,
        "6 months to 2023-12-31": 270,
    }


def test_nothing_is_derived_from_a_restated_year_and_months_that_were_not():
    spread = spread_of([OLD, NINE_MONTHS, NEW])
    rows = table(spread)
    assert "3 months to 2022-12-31" in rows["net_income"].keys() - rows["revenue"].keys()
    assert shown(rows["revenue"])["3 months to 2023-12-31"] == 320
    assert (
        "Not derived for the 3 months to 2022-12-31, as only some terms were restated: Revenue."
        in spread.problems
    )
    assert rows["Revenue growth, year on year"][Y22].value == Decimal("0.25")


def test_years_of_52_and_53_weeks_line_up():
    year = filing("k", income="2023-01-29/2024-02-03 2022-01-30/2023-01-28\nSales | 110 100 | revenue")
    part = filing("q", income="2024-02-04/2024-05-04 2023-01-29/2023-04-29\nSales | 30 20 | revenue")
    rows = table(spread_of([year, part]))
    assert shown(rows["revenue"])["53 weeks to 2024-05-04"] == 120
    assert shown(rows["Revenue growth, year on year"]) == {
        "53 weeks to 2024-02-03": 0.1,
        "13 weeks to 2024-05-04": 0.5,
    }


@pytest.mark.parametrize(
    ("end", "months"), [("03-25", 3), ("04-22", 3), ("09-09", 9), ("01-31", 1), ("10-31", 10)]
)
def test_a_periods_length_allows_for_quarters_of_12_or_16_weeks(end, months):
    assert between(date(2023, 1, 1), date.fromisoformat(f"2023-{end}")).months == months


def test_a_ratio_needs_all_of_its_operands():
    spread = spread_of([OLD, NEW])
    assert shown(table(spread)["Return on average equity"]) == {Y22: 250 / 800, Y23: 0.39}
    assert "Operating margin" not in table(spread)
    deficit = filing("x", balance="2023-12-31\nDebt | 5 | total_debt\nDeficit | -2 | total_equity")
    assert "Debt to equity" not in table(spread_of([deficit]), "balance")


def test_currencies_and_scopes_are_never_merged():
    with pytest.raises(InputError, match=r"2023.pdf is in USD, and the income statement of euro is in EUR"):
        spread_of([NEW, filing("euro", currency="EUR", income="2020\nSales | 5 | revenue")])
    spread = spread_of([NEW, filing("own", currency="$", scope="parent", income="2020\nSales | 5 | revenue")])
    assert (str(spread.money), list(table(spread)["revenue"])) == ("USD million", [Y23, Y22])
    assert spread.problems == ["own: Its income statement is left out, since other filings have the group's."]


def test_the_text_keeps_years_apart_and_marks_what_is_restated_or_derived():
    lines = [" ".join(line.split()) for line in spread_text(spread_of([OLD, NINE_MONTHS, NEW])).splitlines()]
    assert {
        "Revenue 800 950* 1,200",
        "2022-12-31d 2023-09-30 2023-12-31d",
        "* Revenue, 12 months to 2022-12-31. In 2022.pdf, page 3, “Sales” was 1,000.",
    } <= set(lines)
