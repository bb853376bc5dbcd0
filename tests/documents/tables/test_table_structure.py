from decimal import Decimal

import pytest

from clairfin.documents.tables.build import build_table
from tests.support.grids import cell, grid, table


def test_spanning_headers_are_in_each_columns_path():
    read = table("|Three months ended|<|Year ended|<", "|2024|2023|2024|2023", "Sales|11|12|41|42")
    assert cell(read, "41").column == ("Year ended", "2024")
    assert cell(read, "12").column == ("Three months ended", "2023")


@pytest.mark.parametrize("top", ["|Home||Abroad|", "||Home||Abroad", "|Home|||Abroad", "||Home|Abroad|"])
def test_a_lost_span_is_found_from_the_headers_that_repeat_under_it(top):
    read = table(top, "|2024|2023|2024|2023", "Sales|11|12|41|42")
    assert [one.column[0] for one in read.cells] == ["Home", "Home", "Abroad", "Abroad"]


def test_a_year_does_not_spread_over_the_change_columns():
    read = table("|2024||2023||Change|", "|Amount|Share|Amount|Share|$|%", "Sales|30|9%|20|8%|10|50")
    assert cell(read, "8%").column == ("2023", "Share")
    assert cell(read, "50").column == ("Change", "%")
    assert cell(read, "10").period is None


def test_a_wrapped_header_stays_over_its_own_column():
    read = table("||Accumulated|", "|Cost|Depreciation|Net", "Ovens|90|30|60")
    assert [one.column for one in read.cells] == [("Cost",), ("Accumulated", "Depreciation"), ("Net",)]


def test_years_under_the_headers_date_their_groups():
    read = table("Month|Sold|Repaid|Net|Sold|Repaid|Net", "||FY26|||FY25|", "July|9|4|5|8|6|2")
    assert cell(read, "9").column == ("FY26", "Sold")
    assert cell(read, "2").column == ("FY25", "Net")


def test_a_repeated_column_belongs_to_the_year_before_it():
    read = table("|2024|% of total|2023|% of total", "Audit|410|82|390|79")
    assert cell(read, "79").period.year == 2023


def test_a_header_in_mid_table_takes_over():
    read = table("|2024|2023", "Sales|11|12", "|2022|2021", "Sales|13|14")
    assert [one.period.year for one in read.cells] == [2024, 2023, 2022, 2021]


def test_a_row_of_maturity_dates_is_no_header():
    read = table("|2024|2023", "Notional|110|120", "Maturity date|May 2031|May 2030", "Gain|13|14")
    assert cell(read, "13").column == ("2024",)


def test_a_row_that_numbers_the_columns_is_dropped():
    read = table("Bank|Cash|Local|Foreign|Total", "1|2|3a|3b|3=3a+3b", "State banks|10.5|7.1|2.2|9.3")
    assert [(one.text, one.column) for one in read.cells][:2] == [("10.5", ("Cash",)), ("7.1", ("Local",))]


def test_a_first_row_of_dollar_amounts_is_body():
    assert table("|Leases|Loans", "Due soon|$98|$12", "Due later|50|7").cells[0].value == 98


def test_amounts_that_look_like_years_stay_amounts():
    read = table("|2024|2023", "Stores|2010|1985", "Depots|12|14")
    assert cell(read, "1985").period.year == 2023


def test_detached_signs_and_spacer_columns_are_no_columns():
    read = table("||2024|<|<||2023|<|<", "Loss||$|(1,577|)||$|12|", "Margin||4.2|<|%||(6|<|)%")
    assert [(one.value, one.column_index) for one in read.cells] == [
        (-1577, 1),
        (12, 2),
        (Decimal("4.2"), 1),
        (-6, 2),
    ]


def test_tables_side_by_side_keep_their_own_labels():
    read = table("Resources||Spending|", "Taxes|141|Interest|82", "Fees|51|Pensions|10", "Loans|7|Defence|25")
    assert (cell(read, "10").row, cell(read, "10").column) == (("Pensions",), ("Spending",))
    assert (cell(read, "51").row, cell(read, "51").column) == (("Fees",), ("Resources",))


def test_sections_end_at_their_totals():
    read = table(
        *("|2024", "Assets", "Current assets:", "Cash|110", "Stock|220", "Total current assets|330"),
        *("Plant|400", "Total assets|730", "Commitments and contingencies", "Equity:", "Capital|731"),
    )
    assert cell(read, "110").row == ("Assets", "Current assets", "Cash")
    assert cell(read, "400").row == ("Assets", "Plant")
    assert cell(read, "731").row == ("Equity", "Capital")


def test_indented_lines_stand_under_the_line_that_they_break_down():
    read = table("|2024", "Exports|515", "  Gas|472", "  Other|43", "Imports|244")
    assert cell(read, "43").row == ("Exports", "Other")
    assert cell(read, "244").row == ("Imports",)
    assert cell(read, "515").total


def test_an_indented_result_is_not_part_of_the_line_above_it():
    read = table("|2024|2023", "Sales|900|800", "Costs|610|520", "  Gross profit|290|280")
    assert cell(read, "290").row == ("Gross profit",)


def test_an_unlabelled_sum_is_a_total():
    total = cell(table("|2024", "Charges:", "Legal|27", "Other|3", "|30", "Interest|8"), "30")
    assert (total.row, total.total) == (("Charges", "Total"), True)


def test_a_label_broken_over_two_rows_is_joined():
    read = table("|2024", "Profit attributable to owners|", "of the parent|14", "Tax|3")
    assert cell(read, "14").row == ("Profit attributable to owners of the parent",)


def test_a_year_beside_the_middle_of_its_lines_covers_just_those():
    read = table(
        "Year|Item|Tax", "|Food|11", "2023|Fuel|12", "|Cars|13", "|Food|21", "2024|Fuel|22", "|Cars|23"
    )
    assert [one.period.year for one in read.cells] == [2023] * 3 + [2024] * 3


def test_a_serial_number_is_not_the_label():
    assert cell(table("No.|Head|2024", "1|Customs|410", "2|Excise|95"), "95").row == ("Excise",)


def test_note_references_and_page_numbers_are_not_figures():
    assert cell(table("|Note|2024", "Sales|4|910", "Tax|7|95"), "4").value is None
    contents = table("Markets|3", "Revenue|9", "Debt|9", "Outlook|21")
    assert {one.value for one in contents.cells} == {None}


def test_footnote_marks_leave_the_label_and_bring_their_notes():
    read = table("|2024 (2)", "Order intake1|5", "Tier 1|6", below=["1 Signed orders.", "(2) 53 weeks."])
    assert (cell(read, "5").row, cell(read, "5").footnotes) == (
        ("Order intake",),
        ("Signed orders.", "53 weeks."),
    )
    assert cell(read, "6").row == ("Tier 1",)


def test_a_table_of_words_has_text_cells():
    found = cell(table("Name|Role", "A. Baker|Chair", "C. Dyer|Treasurer"), "Treasurer")
    assert (found.row, found.column, found.value) == (("C. Dyer",), ("Role",), None)


def test_one_column_is_no_table():
    assert table("First", "Second") is None


def test_totals_that_hold_raise_confidence():
    holding, unchecked, failing = (
        table("|2024", "A|110", "B|220", last) for last in ("Total|330", "C|7", "Total|390")
    )
    assert holding.confidence > unchecked.confidence > failing.confidence


def test_readings_that_agree_dispute_only_the_cells_that_differ():
    rows = ["|2024|2023", "Sales|910|820", "Tax|95|84", "Rent|12|11"]
    read = build_table([grid("Sales|910"), grid(*rows), grid(*rows[:3], "Rent|72|11")], id="t0")
    assert read.agreed
    assert [one.text for one in read.cells if one.disputed] == ["12"]


@pytest.mark.parametrize(
    ("other", "agreed"), [("Tax|95|85", True), ("Tax|96|85", False), ("Tax|95|84|1", False)]
)
def test_agreement_needs_the_same_shape_and_four_cells_in_five(other, agreed):
    rows = ["|2024|2023", "Sales|910|820"]
    assert build_table([grid(*rows, "Tax|95|84"), grid(*rows, other)], id="t0").agreed is agreed


@pytest.mark.parametrize(
    ("title", "statement"),
    [
        ("Consolidated Balance Sheets", "balance"),
        ("Statement of financial position", "balance"),
        ("Selected Consolidated Balance Sheet Data", None),
        ("These assets are in the consolidated balance sheets as follows:", None),
        ("Consolidated Statements of Cash Flows", None),
    ],
)
def test_only_a_primary_statement_is_tagged(title, statement):
    rows = ["|2024", "Cash|1", "Stock|2", "Plant|4", "Total assets|7", "Debt|3"]
    assert table(*rows, above=[title]).statement == statement


def test_the_total_of_a_years_quarters_is_that_years():
    read = table("||2024||", "|Q1|Q2|Q3|Q4|Total", "Sales|11|12|13|14|50")
    assert (cell(read, "50").period.year, cell(read, "50").period.months) == (2024, 12)


def test_rankings_side_by_side_share_a_column_of_ranks():
    read = table(
        "Rank|Country|2023|Country|2024",
        *("1|Norland|410|Estmark|520", "2|Estmark|305|Norland|480", "3|Sudia|150|Westria|175"),
    )
    assert (cell(read, "480").row[-1], cell(read, "480").column) == ("Norland", ("2024",))
    assert (cell(read, "305").row[-1], cell(read, "305").column) == ("Estmark", ("2023",))
