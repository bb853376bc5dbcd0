"""Rows, columns and axis labels that lean on their neighbours for their year or their meaning."""

import pytest

from clairfin.documents.tables.build import build_table
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import MONTH_NAMES, FiscalCalendar
from tests.support.charts import chart_of
from tests.support.grids import cell, grid, table

JULY_TO_MAY = [*MONTH_NAMES[6:], *MONTH_NAMES[:5]]


def years(labels, end_month=None, **fields):
    rows = [f"{label}|{index}.5" for index, label in enumerate(labels)]
    read = build_table([grid("Month|Sales", *rows, **fields)], id="t0", calendar=FiscalCalendar(end_month))
    return [cell.period and cell.period.year for cell in read.cells]


@pytest.mark.parametrize(
    ("labels", "end_month", "expected"),
    [
        (["June EFY2011", *JULY_TO_MAY, "June EFY2012"], None, [2011] + [2012] * 12),
        (["June FY21", *JULY_TO_MAY, "June FY22"], 6, [2021] + [2022] * 12),
        (["June FY21", *JULY_TO_MAY, "June FY22"], 9, [2021] * 4 + [2022] * 9),
        (["June FY21", *JULY_TO_MAY[:9], "April", "May"], None, [2021] + [None] * 9 + [2022] * 2),
        (["May FY21", "June", "July FY22", "August"], None, [2021, 2021, 2022, 2022]),
        (["July FY22", *JULY_TO_MAY[1:]], None, [2022] * 11),
        (["Nov 2021", "Dec", "Jan"], 6, [2021, 2021, 2022]),
        (["Feb 2022", "Jan", "Dec"], None, [2022, 2022, 2021]),
        (["Sep 2021", "Dec", "Mar", "Jun"], None, [2021, 2021, 2022, 2022]),
        (["Q3 FY21", "Q4", "Q1", "Q2"], None, [2021, 2021, 2022, 2022]),
        (["Q3", "Q4", "Q1 2022"], None, [2021, 2021, 2022]),
        (["Nov 2021", "Dec", "Jan 2024"], None, [2021, None, 2024]),
    ],
)
def test_a_month_or_quarter_gets_its_year_only_where_that_is_certain(labels, end_month, expected):
    assert years(labels, end_month) == expected


def test_columns_get_their_years_as_rows_do():
    read = table("|Nov 2021|Dec|Jan", "Sales|1.5|2.5|3.5")
    assert [c.period.label for c in read.cells] == ["Nov 2021", "December 2021", "January 2022"]


def test_an_axis_of_fiscal_months_rolls_over_with_its_year():
    labels = ["May EFY11", "Jun", "Jul", "Aug"]
    chart = chart_of(lambda axes: axes.bar(labels, [3, 4, 5, 6]))
    assert [(p.period.year, p.period.era) for p in chart.series[0].points][1:3] == [
        (2011, "EFY"),
        (2012, "EFY"),
    ]


def test_a_row_that_spans_years_does_not_take_the_date_of_the_caption():
    assert years(["June 2018 - June 2019", "June 2019 - June 2020"], above=["Prices, June 2022"]) == [
        None,
        None,
    ]


def test_a_year_and_two_digits_mean_what_their_neighbours_do():
    assert years(["2000-09", "2010-19"]) == [None, None]
    months = table("Month|Sales", "2011-11|1.5", "2011-12|2.5", "2012-01|3.5")
    assert [(c.period.year, c.period.month) for c in months.cells] == [(2011, 11), (2011, 12), (2012, 1)]
    assert years(["2009-10", "2010-11", "2011-12"]) == [2010, 2011, 2012]
    chart = chart_of(lambda axes: axes.bar(["2000-09", "2010-19", "2020-21", "2022"], [3, 4, 5, 6]))
    assert [p.period and p.period.label for p in chart.series[0].points] == [None, None, None, "2022"]


def test_in_a_sentence_a_year_and_two_digits_are_a_run_of_years_unless_among_months():
    def read(text):
        return [(mention.period.year, mention.period.month) for mention in find_periods(text)]

    assert read("What was growth in 2000-09?") == [(2000, None), (2009, None)]
    assert read("Compare sales in 2000-09 and 2021-03.") == [(2000, 9), (2021, 3)]


def test_a_table_takes_percent_from_a_sentence_that_quotes_one_of_its_figures():
    rows = ("|Rural|Urban", "2021|7.5|8.1", "2022|9.4|6.2")
    assert cell(table(*rows, above=["Rural prices rose by 9.4% in the end."]), "6.2").unit.scale == "percent"
    assert cell(table(*rows, above=["Rural prices rose by 25.3% in the end."]), "6.2").unit.scale == ""


def test_a_header_in_mid_table_redates_its_columns_even_with_a_basis_in_brackets():
    read = table(
        "|FY21|FY21 (net)", "Year end|10.5|9.5", "Month|FY23|FY23 (net)", "July|12.5|11.5", "August|13.5|12.7"
    )
    assert cell(read, "11.5").period.label == "July FY2023"


def test_a_fiscal_year_beside_a_group_of_rows_is_no_serial_number():
    rows = ("FY21|Lent|10.5", "|Repaid|4.5", "FY22|Lent|12.5", "|Repaid|6.5")
    assert cell(table("Year|Loans|Amount", *rows), "6.5").period.year == 2022


def test_growth_beside_two_years_of_months_is_the_later_years_in_percent():
    read = table("Month|FY23|FY22|Growth (y-o-y)", "July|110.0|100.0|10.0", above=["(USD million)"])
    assert (cell(read, "10.0").period.label, cell(read, "10.0").unit.scale) == ("July FY2023", "percent")


def test_a_year_to_date_runs_to_the_quarter_beside_it():
    chart = chart_of(lambda axes: axes.bar(["Q3 2021", "Q3 2022", "YTD 2021", "YTD 2022"], [3, 4, 9, 11]))
    assert [point.period.months for point in chart.series[0].points] == [3, 3, 9, 9]


@pytest.mark.parametrize(
    ("text", "quarter", "months"),
    [("in the final quarter of 2021", 4, 3), ("in 2021 through the third quarter", None, 9)],
)
def test_a_part_of_a_year_may_be_named_from_its_end(text, quarter, months):
    [period] = [mention.period for mention in find_periods(text)]
    assert (period.year, period.quarter, period.months) == (2021, quarter, months)


def test_short_runs_of_years_are_given_their_century_but_ages_are_not():
    def labels(*printed):
        return [point.label for point in chart_of(lambda axes: axes.bar(printed, [3, 4, 6])).series[0].points]

    assert labels("97–99", "00–09", "10–19") == ["1997–99", "2000–09", "2010–19"]
    assert labels("15–24", "25–34", "35–44") == ["15–24", "25–34", "35–44"]
