from tests.support.typeset import Sheet, body, headers

ROWS = [["Sales", "1,200", "1,100"], ["Costs", "700", "650"], ["Taxes", "90", "80"], ["Profit", "410", "370"]]


def wide_table(sheet, y):
    edges = (280, 540)
    sheet.rule(50, y - 11, 545)
    sheet.row(y, "", ["2024", "2023"], edges)
    sheet.rows(y + 14, ROWS, edges)
    sheet.rule(50, y + 58, 545)


def test_a_table_beside_prose_stays_apart_from_it_over_a_table_that_spans_the_page():
    sheet = Sheet()
    sheet.row(100, "", ["Plan", "Actual"], (220, 280))
    sheet.rows(113, ROWS, (220, 280))
    sheet.prose(310, 100, 230, 9, pitch=13)
    wide_table(sheet, 250)
    narrow, wide = sheet.grids()
    assert (headers(narrow), body(narrow), body(wide)) == (["Plan", "Actual"], ROWS, ROWS)


def test_of_two_columns_of_prose_only_the_one_that_leads_to_a_table_is_its_caption():
    sheet = Sheet()
    sheet.prose(50, 100, 230, 3)
    sheet.text(310, 100, "Demand was firm in all of the regions.")
    sheet.text(310, 111.3, "The results of the year for the whole of the group")
    sheet.text(310, 122.6, "and for the year before were as follows:")
    wide_table(sheet, 150)
    [caption] = sheet.grid().above
    assert (
        caption
        == "The results of the year for the whole of the group and for the year before were as follows:"
    )


def test_a_figure_in_a_loosely_justified_line_makes_no_table():
    sheet = Sheet()
    sheet.row(100, "Shares were trading", ["At", "Year-end"], (220, 300))
    sheet.row(112, "Market value stood at", ["€11.1bn", "(at most"], (220, 300))
    assert not sheet.grids()
