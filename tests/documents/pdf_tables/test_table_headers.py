import pytest

from clairfin.documents.pdf.tables.continued import carry_over
from tests.support.typeset import Sheet, body, headers

EDGES = (300, 370, 450, 520)


def figures(sheet, y, edges=EDGES):
    values = ["1,200.5"] * len(edges)
    sheet.rows(y, [["Sales", *values], ["Costs", *values]], edges)


def test_a_header_spans_the_rule_under_it():
    sheet = Sheet()
    sheet.text(250, 88, "Actual")
    sheet.rule(250, 91, 455)
    sheet.text(520, 88, "Forecast", "right")
    sheet.rule(470, 91, 525)
    sheet.row(102, "", ["2022", "2023", "2024", "2025"], EDGES)
    figures(sheet, 116)
    assert headers(sheet.grid()) == ["Actual > 2022", "Actual > 2023", "Actual > 2024", "Forecast > 2025"]


def test_a_centred_header_spans_the_columns_that_it_is_centred_on():
    sheet = Sheet()
    sheet.text(360, 86, "Goods", "centre")
    sheet.text(520, 91, "Services", "right")
    sheet.row(102, "", ["Food", "Fuel", "Other", "Net"], EDGES)
    figures(sheet, 116)
    assert headers(sheet.grid()) == ["Goods > Food", "Goods > Fuel", "Goods > Other", "Services Net"]


def test_headers_over_repeated_dates_take_one_group_each():
    sheet = Sheet()
    sheet.text(370, 88, "Three months", "right")
    sheet.text(520, 88, "Twelve months", "right")
    sheet.row(100, "", ["2024", "2023"] * 2, EDGES)
    figures(sheet, 116)
    assert headers(sheet.grid()) == [
        f"{span} months > {year}" for span in ("Three", "Twelve") for year in (2024, 2023)
    ]


def test_the_lines_of_a_wrapped_header_are_one_cell():
    sheet = Sheet()
    sheet.row(80, "", ["", "Additional"], EDGES)
    sheet.row(90, "", ["Common", "paid-in", "Retained"], EDGES)
    sheet.row(100, "", ["stock", "capital", "earnings", "Total"], EDGES)
    figures(sheet, 116)
    assert headers(sheet.grid()) == [
        "Common stock",
        "Additional paid-in capital",
        "Retained earnings",
        "Total",
    ]


def test_a_year_under_the_last_column_of_a_group_dates_the_group():
    sheet = Sheet()
    sheet.row(84, "", ["Shares", "Amount"] * 2, EDGES)
    sheet.row(102, "", ["", "2024", "", "2023"], EDGES)
    figures(sheet, 116)
    assert headers(sheet.grid()) == ["Shares > 2024", "Amount > 2024", "Shares > 2023", "Amount > 2023"]


def test_headers_that_all_but_touch_are_parted():
    sheet = Sheet()
    edges = (300, 359, 418)
    sheet.row(100, "", ["30 June 2022", "30 June 2023", "30 June 2024"], edges)
    figures(sheet, 116, edges)
    assert headers(sheet.grid()) == ["30 June 2022", "30 June 2023", "30 June 2024"]


def test_a_header_that_reads_upwards_heads_its_column():
    sheet = Sheet()
    sheet.row(100, "", ["Loans", "", "Bills", "Bonds"], EDGES)
    sheet.text(350, 100, "Spread")
    word = sheet.page.words[-1]
    word.angle, word.right, word.top = 90, 359, 70
    figures(sheet, 116)
    assert headers(sheet.grid()) == ["Loans", "Spread", "Bills", "Bonds"]


def test_a_band_between_header_and_figures_spans_the_columns():
    sheet = Sheet()
    sheet.row(100, "", ["2021", "2022", "2023", "2024"], EDGES)
    sheet.text(395, 115, "(Percent of GDP)", "centre")
    figures(sheet, 130)
    grid = sheet.grid()
    assert headers(grid) == ["2021", "2022", "2023", "2024"]
    assert [(c.column, c.column_span) for c in grid.cells if "GDP" in c.text] == [(1, 4)]


def test_title_and_notes_are_kept_but_not_the_running_header_or_other_prose():
    sheet = Sheet()
    sheet.text(520, 50, "Monthly Bulletin, June 2025", "right")
    sheet.text(300, 70, "Table 2. Trade", "centre", bold=True)
    sheet.text(300, 82, "(In millions of euros)", "centre")
    sheet.row(100, "", ["2021", "2022", "2023", "2024"], EDGES)
    figures(sheet, 116)
    sheet.text(50, 144, "Source: Customs.", size=7)
    sheet.text(50, 153, "1/ Excludes ships.", size=7)
    sheet.prose(50, 175, 470, 3)
    grid = sheet.grid()
    assert grid.above == ("Table 2. Trade", "(In millions of euros)")
    assert grid.below == ("Source: Customs.", "1/ Excludes ships.")
    assert len(body(grid)) == 2


def test_only_the_sentence_that_introduces_a_table_is_its_title():
    sheet = Sheet()
    sheet.prose(50, 100, 470, 2)
    sheet.text(50, 122.6, "in the period. Sales were as follows (in thousands):")
    sheet.row(145, "", ["2021", "2022", "2023", "2024"], EDGES)
    figures(sheet, 160)
    assert sheet.grid().above == ("Sales were as follows (in thousands):",)


def test_headers_centred_in_the_height_of_their_row_keep_their_columns():
    sheet = Sheet()
    sheet.row(95, "", ["", "Longer", "", "Longer"], EDGES)
    sheet.row(100, "", ["2025", "", "2025", ""], EDGES)
    sheet.row(105, "", ["", "run", "", "run"], EDGES)
    figures(sheet, 120)
    assert headers(sheet.grid()) == ["2025", "Longer run", "2025", "Longer run"]


def test_column_numbers_are_a_header_row_of_their_own():
    sheet = Sheet()
    sheet.row(90, "Item", ["Budget", "Revised", "Actual", "Gap"], EDGES)
    sheet.row(101, "(1)", ["(2)", "(3)", "(4)", "(5)"], EDGES)
    figures(sheet, 116)
    assert headers(sheet.grid()) == ["Budget > (2)", "Revised > (3)", "Actual > (4)", "Gap > (5)"]


def test_a_title_with_the_issuer_beside_it_is_no_header():
    sheet = Sheet()
    sheet.row(80, "Consolidated Balance Sheets", ["Acme Holdings and Subsidiaries"], [520], bold=True)
    sheet.row(102, "", ["2021", "2022", "2023", "2024"], EDGES)
    figures(sheet, 116)
    grid = sheet.grid()
    assert grid.above == ("Consolidated Balance Sheets Acme Holdings and Subsidiaries",)
    assert headers(grid) == ["2021", "2022", "2023", "2024"]


def test_a_currency_sign_under_a_year_is_its_unit():
    sheet = Sheet()
    sheet.row(88, "", ["2024", "2023"], EDGES)
    sheet.row(99, "", ["$", "$"], EDGES)
    figures(sheet, 120, EDGES[:2])
    assert headers(sheet.grid()) == ["2024 $", "2023 $"]


def test_a_header_in_line_with_its_columns_may_stand_well_above_them():
    sheet = Sheet()
    sheet.row(88, "", ["Opening", "Added", "Paid", "Closing"], EDGES)
    figures(sheet, 142)
    assert headers(sheet.grid()) == ["Opening", "Added", "Paid", "Closing"]


def test_a_unit_line_that_wraps_does_not_hide_the_years_over_it():
    sheet = Sheet()
    sheet.row(88, "", ["2024", "2023", "2022"], EDGES)
    sheet.text(360, 101, "(Dollars in millions,", "centre")
    sheet.text(360, 111, "except per share amounts)", "centre")
    figures(sheet, 126, EDGES[:3])
    grid = sheet.grid()
    assert headers(grid) == ["2024", "2023", "2022"]
    assert "(Dollars in millions, except per share amounts)" in body(grid)[0]


def test_an_inner_column_of_amounts_has_the_year_of_the_column_that_sums_them():
    sheet = Sheet()
    sheet.row(88, "", ["", "2024", "2023"], EDGES)
    rows = [["Wages", "1,200", "", "1,100"], ["Rent", "1,300", "", "1,200"], ["Costs", "", "2,500", "2,300"]]
    sheet.rows(102, [["Sales", "", "4,000", "3,900"], *rows], EDGES)
    assert headers(sheet.grid()) == ["2024", "2024", "2023"]


@pytest.mark.parametrize(("edges", "expected"), [((370, 450), ["2024", "2023"]), ((330, 450), ["", ""])])
def test_years_printed_once_head_a_later_table_in_the_same_columns(edges, expected):
    sheet = Sheet()
    sheet.row(88, "", ["Note", "2024", "2023"], EDGES)
    sheet.rows(102, [["Sales", "4", "4,000", "3,900"], ["Costs", "5", "2,500", "2,300"]], EDGES)
    sheet.text(50, 170, "Investing activities", bold=True)
    figures(sheet, 190, edges)
    [[_, [lower]]] = carry_over([[[grid] for grid in sheet.grids()]])
    assert headers(lower) == expected


def test_a_header_that_wraps_below_its_neighbours_is_kept_over_a_unit_line():
    sheet = Sheet()
    sheet.text(300, 82, "Annual", "right")
    sheet.row(88, "Item", ["", "2025", "2026", "2027"], EDGES)
    sheet.text(300, 94, "payment", "right")
    sheet.text(430, 108, "in millions of dollars", "centre")
    figures(sheet, 122)
    assert headers(sheet.grid()) == ["Annual payment", "2025", "2026", "2027"]
