import random

import pytest

from clairfin.documents.pdf.tables.table_finder import find_tables
from tests.support.typeset import Sheet, body, headers

EDGES = (400, 480)
ROWS = [
    ["Sales", "1,200", "1,100"],
    ["Costs", "(700)", "(650)"],
    ["Tax", "—", "(50)"],
    ["Profit", "500", "400"],
]


def statement(**options):
    sheet = Sheet(**options)
    sheet.row(100, "", ["2024", "2023"], EDGES, bold=True)
    return sheet


def test_an_unruled_table_keeps_its_dashes_and_empty_cells():
    sheet = statement()
    rows = [*ROWS, ["Grant", "", "12"]]
    sheet.rows(115, rows, EDGES)
    assert headers(sheet.grid()) == ["2024", "2023"]
    assert body(sheet.grid()) == rows


def test_detached_signs_and_brackets_join_their_figures():
    sheet = statement()
    sheet.rows(115, [["Sales", "1,200", "1,100"], ["Loss", "(70", "(65"], ["Margin", "5.8", "5.9"]], EDGES)
    for edge in EDGES:
        sheet.text(edge - 65, 115, "$")
        sheet.text(edge + 3, 128, ")")
        sheet.text(edge + 5, 141, "%")
    assert body(sheet.grid()) == [
        ["Sales", "$ 1,200", "$ 1,100"],
        ["Loss", "(70)", "(65)"],
        ["Margin", "5.8%", "5.9%"],
    ]


def test_a_currency_sign_set_above_its_line_is_no_row():
    sheet = statement()
    sheet.rows(124, ROWS[:2], EDGES)
    sheet.text(340, 115, "$")
    assert body(sheet.grid()) == [["Sales", "$ 1,200", "1,100"], ROWS[1]]


def test_spaces_inside_figures_are_not_columns():
    sheet = statement()
    rows = [["Sales", "1 204 310", "998 400"], ["Costs", "-12 400,5", "310"]]
    sheet.rows(115, rows, EDGES)
    assert body(sheet.grid()) == rows


def test_figures_in_crowded_columns_stay_apart():
    sheet = Sheet()
    edges = (300, 328, 356)
    sheet.row(100, "", ["2022", "2023", "2024"], edges)
    rows = [["Output", "101.5", "102.5", "103.5"], ["Prices", "104.1", "105.2", "106.3"]]
    sheet.rows(113, rows, edges)
    assert (headers(sheet.grid()), body(sheet.grid())) == (["2022", "2023", "2024"], rows)


@pytest.mark.parametrize("leader", ["." * 60, " ." * 40])
def test_dot_leaders_are_dropped(leader):
    sheet = statement()
    sheet.rows(115, [[label + leader, *values] for label, *values in ROWS], EDGES)
    assert body(sheet.grid()) == ROWS


@pytest.mark.parametrize("figures_at", [128, 133, 138], ids=["first line", "between lines", "last line"])
@pytest.mark.parametrize("rest", ["of associated companies", "Associated Companies"])
def test_a_wrapped_label_is_one_cell(figures_at, rest):
    sheet = statement()
    sheet.row(114, "Sales", ["1,200", "1,100"], EDGES)
    sheet.text(50, 128, "Share of the Results for the Year")
    sheet.text(56, 138, rest)
    sheet.row(figures_at, "", ["31", "29"], EDGES)
    sheet.rows(152, ROWS[2:], EDGES, pitch=14)
    assert body(sheet.grid()) == [
        ROWS[0],
        [f"Share of the Results for the Year {rest}", "31", "29"],
        *ROWS[2:],
    ]


def test_the_last_label_may_wrap_below_the_last_figures():
    sheet = statement()
    sheet.rows(115, [ROWS[0], ["Profit before interest and", "500", "400"], ["taxation"]], EDGES)
    sheet.text(50, 160, "Results were good.")
    assert body(sheet.grid()) == [ROWS[0], ["Profit before interest and taxation", "500", "400"]]


def test_section_rows_stay_rows_and_indents_are_kept():
    sheet = statement()
    sheet.text(50, 115, "Current assets")
    sheet.rows(128, [["Cash", "10", "9"], ["Receivables", "20", "19"]], EDGES, x=59)
    sheet.text(50, 154, "Liabilities:")
    sheet.row(167, "Loans", ["5", "4"], EDGES, x=59)
    labels = [(cell.text, cell.indent) for cell in sheet.grid().cells if cell.column == 0]
    assert labels == [
        ("Current assets", 0),
        ("Cash", 1),
        ("Receivables", 1),
        ("Liabilities:", 0),
        ("Loans", 1),
    ]


def test_a_word_in_place_of_a_figure_keeps_its_own_row():
    sheet = statement()
    rows = [
        ["Growth from volume and from mix", "Flat", "Flat"],
        ["Growth from prices", "1%", "2%"],
        ["Total", "1%", "2%"],
    ]
    sheet.rows(115, [ROWS[0], *rows], EDGES)
    assert body(sheet.grid()) == [ROWS[0], *rows]


def test_a_note_column_is_a_column_of_its_own():
    sheet = Sheet()
    edges = (320, *EDGES)
    sheet.row(100, "", ["Note", "2024", "2023"], edges)
    sheet.row(111, "", ["", "£m", "£m"], edges)
    rows = [
        ["Sales", "3", "120", "110"],
        ["Costs", "", "(70)", "(65)"],
        ["Tax", "4, 7", "(9)", "(8)"],
        ["Profit", "", "41", "37"],
    ]
    sheet.rows(126, rows, edges)
    assert (headers(sheet.grid()), body(sheet.grid())) == (["Note", "2024 £m", "2023 £m"], rows)


def test_years_may_label_the_rows():
    sheet = Sheet()
    sheet.row(100, "Year", ["Exports", "Imports"], EDGES)
    rows = [["2022", "2010", "1995"], ["2023", "2150", "2044"], ["2024", "2210", "2300"]]
    sheet.rows(113, rows, EDGES)
    assert (headers(sheet.grid()), body(sheet.grid())) == (["Exports", "Imports"], rows)


def test_a_raised_mark_is_kept_apart_from_its_figure():
    sheet = statement()
    sheet.rows(115, ROWS, EDGES)
    sheet.text(401, 111.5, "2", size=6, raised=True)
    assert [(cell.text, cell.marks) for cell in sheet.grid().cells if cell.marks] == [("1,200", ("2",))]


def test_a_unit_under_one_header_stays_with_that_column():
    sheet = Sheet()
    edges = (300, 400, 500)
    sheet.row(100, "Month", ["Shares", "Price", "Value"], edges)
    sheet.text(500, 114, "(In millions)", "right")
    sheet.rows(130, [["April", "5,007", "287.97", "1,441"], ["May", "5,355", "314.26", "1,682"]], edges)
    assert headers(sheet.grid()) == ["Shares", "Price", "Value (In millions)"]


@pytest.mark.parametrize("seed", range(8))
def test_the_loose_boxes_of_ocr_give_the_same_grid(seed):
    rng = random.Random(seed)
    sheet = statement()
    sheet.rows(115, ROWS, EDGES)
    for word in sheet.page.words:
        drop = rng.uniform(-1.3, 1.3)
        word.top, word.bottom = word.top + drop, word.bottom + drop
        word.left, word.right = word.left + rng.uniform(-1.5, 1), word.right + rng.uniform(-1, 1.5)
        word.size *= rng.uniform(0.85, 1.15)
    assert (headers(sheet.grid()), body(sheet.grid())) == (["2024", "2023"], ROWS)


def test_a_clear_table_is_read_once_and_its_words_are_claimed():
    sheet = statement()
    sheet.rows(115, ROWS, EDGES)
    in_table = list(sheet.page.words)
    sheet.text(50, 80, "Table 1. Results")
    (table,) = find_tables(sheet.page)
    assert len(table.readings) == 1
    assert set(table.words) == set(in_table)


def test_a_table_whose_figures_fit_no_columns_is_read_again():
    sheet = statement()
    sheet.rows(115, [["Sales", "1,200", "1,100"], ["Costs", "700", "650"]], EDGES)
    sheet.rows(141, [["Tax", "1,234,567,890,123,456.00"], ["Duty", "1,234,567,890,123,456.00"]], [480])
    (table,) = find_tables(sheet.page)
    assert len(table.readings) == 2


def test_a_dollar_sign_that_ocr_took_for_a_digit_is_no_figure():
    sheet = statement()
    sheet.page.origin = "ocr"
    sheet.rows(115, ROWS[:2], EDGES)
    sheet.text(340, 115, "$")
    sheet.text(420, 115, "9")
    assert body(sheet.grid()) == [["Sales", "$ 1,200", "1,100"], ROWS[1]]


def test_a_label_set_over_empty_columns_does_not_merge_them():
    sheet, edges = Sheet(), (200, 260, 320, 380)
    sheet.row(100, "", ["2021", "2022", "2023", "2024"], edges)
    rows = [["Fire", "10.0", "17.0", "46.5", "70.3"], ["Marine", "-", "13.1", "30.9", "52.3"]]
    sheet.rows(113, rows, edges)
    for index, label in enumerate(
        ["Claims paid in all of the years", "Claims incurred in all years", "Claims that are still unpaid"]
    ):
        sheet.text(320, 139 + 13 * index, label, "right")
        sheet.text(380, 139 + 13 * index, "122.6", "right")
    assert body(sheet.grid())[:3] == [*rows, ["Claims paid in all of the years", "", "", "", "122.6"]]
