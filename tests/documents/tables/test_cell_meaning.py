from decimal import Decimal

import pytest

from clairfin.finance.units import Unit
from tests.support.grids import cell, table

MILLIONS = Unit("million", "$")
PERCENT = Unit("percent")
EARNINGS = (
    *("|2024|2023", "Sales|$ 9,100|$ 8,200", "Purchases of PP&E|(310)|(280)", "Net income|720|640"),
    *("Earnings per share:", "Basic|$ 1.44|$ 1.28", "Weighted average shares:", "Basic|500|501"),
    *(
        "Operating margin|12.5%|11.0",
        "Number of employees|4,300|4,100",
        "Dividends ($0.30 per share)|(150)|(140)",
    ),
)


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("640", MILLIONS),
        ("(310)", MILLIONS),
        ("$ 1.28", Unit("", "$", "per share")),
        ("500", Unit("million", "", "shares")),
        ("11.0", PERCENT),
        ("4,300", Unit()),
        ("(150)", MILLIONS),
    ],
)
def test_the_captions_scale_goes_to_amounts_only(text, unit):
    assert cell(table(*EARNINGS, above=["(In millions, except per share data)"]), text).unit == unit


@pytest.mark.parametrize(
    ("caption", "scale"),
    [
        ("(In millions, except share and per share data)", ""),
        ("(In millions, except shares, which are in thousands)", "thousand"),
    ],
)
def test_share_counts_follow_the_captions_exception(caption, scale):
    assert cell(table(*EARNINGS, above=[caption]), "500").unit == Unit(scale, "", "shares")


def test_a_percent_sign_on_the_first_row_holds_down_its_column():
    read = table("(In millions)|2024|Growth on last year", "Bread|$ 910|4.5%", "Cake|95|(1.2)")
    assert (cell(read, "(1.2)").unit, cell(read, "95").unit) == (PERCENT, MILLIONS)


def test_a_percent_row_does_not_make_the_amounts_below_it_percentages():
    read = table("(In millions)|2024|2023", "Tax rate|21%|22%", "Tax|$ 95|$ 84", "Refunds|12|11")
    assert cell(read, "12").unit == MILLIONS


def test_a_rows_unit_beats_its_sections_and_a_sections_beats_the_captions():
    read = table(
        *(
            "|2024|2025",
            "Output|(Percent change)|<",
            "Real GDP|1.7|2.4",
            "GDP (billions of euros)|813.6|828.9",
        ),
        *("Terms of trade (2013=100)|103.2|99.0", "Budget|(Percent of GDP)|<", "Revenue|26.2|28.7"),
        above=["(Millions of euros, unless otherwise noted)"],
    )
    units = [cell(read, text).unit for text in ("2.4", "828.9", "99.0", "28.7")]
    assert units == [PERCENT, Unit("billion", "EUR"), Unit(), Unit("percent", "", "of GDP")]
    assert cell(read, "28.7").period.year == 2025


def test_a_row_named_for_a_currency_is_still_in_the_columns():
    assert cell(table("|2024", "|£m", "Sterling|29.1", "Euro|115.9"), "115.9").unit == Unit("million", "GBP")


def test_an_amount_in_the_caption_is_not_the_tables_scale():
    read = table("|2024", "Fees|$ 58,000", "Tax|28,000", above=["Our sales of $4 million bore these fees:"])
    assert cell(read, "28,000").unit == Unit("", "$")


def test_brackets_that_the_note_calls_growth_are_not_negative():
    read = table(
        *(
            "|FY25|FY24",
            "Net foreign assets|2911.0|2756.8",
            "of banks|(+5.59)|(-8.08)",
            "Credit|21.5|20.0",
            "|(7.50)|(1.00)",
        ),
        above=["(BDT in crore)"],
        below=["Figures in parentheses indicate percentage changes."],
    )
    assert [(cell(read, text).value, cell(read, text).unit) for text in ("(-8.08)", "(7.50)")] == [
        (Decimal("-8.08"), PERCENT),
        (Decimal("7.50"), PERCENT),
    ]
    assert cell(read, "2911.0").row == ("Net foreign assets of banks",)


def test_one_figure_with_a_decimal_comma_settles_the_others():
    assert cell(table("|2024|2023", "Sales|1.204|987,5"), "1.204").value == 1204


def test_a_list_of_notes_does_not_turn_thousands_into_decimals():
    assert cell(table("|Note|2024|2023", "Sales|4,5|1,204|1,187"), "1,204").value == 1204


def test_months_under_a_fiscal_year_take_that_year():
    read = table("|Rate", "FY25", "June|11.9", "FY26", "July|11.0", "December|10.4")
    period = cell(read, "10.4").period
    assert (period.year, period.fiscal, period.month) == (2026, True, 12)


def test_a_run_of_months_carries_its_year_forward():
    read = table("|Index", "November 2023|101", "December|102", "January|103")
    assert [(one.period.year, one.period.month) for one in read.cells] == [(2023, 11), (2023, 12), (2024, 1)]


def test_the_stub_or_the_caption_says_when_the_years_end():
    rows = ("Sales|910|820", "Tax|95|84")
    for read in (
        table("Year ended June 30,|2024|2023", *rows),
        table("|2024|2023", *rows, above=["Years ended June 30"]),
    ):
        period = cell(read, "84").period
        assert (period.year, period.month, period.day, period.months) == (2023, 6, 30, 12)


def test_movements_between_balances_belong_to_the_year_between_them():
    read = table("|Equity", "Balance at June 30, 2022|500", "Profit|70", "Balance at June 30, 2023|570")
    assert [(one.period.year, one.period.months) for one in read.cells] == [(2022, 0), (2023, 12), (2023, 0)]


def test_a_year_in_a_name_does_not_date_the_figure():
    read = table("|Principal", "Notes due 2031|500", "2019 Plan|70", above=["Debt as of June 30, 2024"])
    assert {one.period for one in read.cells} == {None}


def test_a_column_that_compares_years_has_no_period():
    assert cell(table("|2024|2023|2024 vs. 2023", "Sales|910|820|90"), "90").period is None


def test_status_comes_from_headers_letters_and_notes():
    read = table(
        *("|||||Projections|<", "|2021|Revised 2022|2023P|2024*|2025|2026", "Sales|1.0|2.0|3.0|4.0|5.0|6.0"),
        below=["* Estimate."],
    )
    statuses = ["actual", "revised", "provisional", "estimate", "forecast", "forecast"]
    assert [one.status for one in read.cells] == statuses


def test_an_estimated_useful_life_is_no_estimate():
    assert cell(table("|Cost|Estimated", "||Useful life", "Ovens|910|12"), "12").status == "actual"


def test_a_caption_can_make_every_figure_per_share():
    read = table("|2024", "Reported|$ 0.69", "Charges|0.12", above=["Charges per share"])
    assert cell(read, "0.12").unit == Unit("", "$", "per share")


def test_a_line_in_other_units_does_not_take_those_of_the_line_above():
    read = table("|2024", "Reserves (US$bn)|14.5", "  In months of imports|2.7", "Oil (US$ per barrel)|43.3")
    assert cell(read, "2.7").unit == Unit(measure="months")
    assert cell(read, "43.3").unit == Unit("", "USD", "per barrel")


BRACED = ("|2024|2023", "Tolls|410.5|380.5", "|{450.0}|{400.0}", "Fees|20.5|19.5", "Total|431.0|400.0")
BRACES_NOTE = "Note: Figures in curly braces are the targets for the year."


def test_a_line_in_braces_is_what_the_note_says_of_the_line_above():
    read = table(*BRACED, above=["($ million)"], below=[BRACES_NOTE])
    target = cell(read, "{450.0}")
    assert (target.value, target.unit, target.status, target.row[0]) == (450, MILLIONS, "target", "Tolls")
    assert (cell(read, "410.5").status, read.confidence) == ("actual", 1.0)


def test_unexplained_braces_give_a_figure_that_is_kept_apart():
    aside = cell(table(*BRACED, above=["($ million)"]), "{450.0}")
    assert (aside.value, aside.unit, aside.row) == (450, Unit(), ("Tolls", "in braces"))


def test_a_target_in_braces_among_results_does_not_pass_for_one():
    read = table("|2024|2023", "Tolls|{450.0}|380.5", "Fees|20.5|19.5", below=[BRACES_NOTE])
    assert cell(read, "{450.0}").value is None
