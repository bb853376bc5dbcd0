import pytest

from clairfin.documents.pdf.geometry import Rect
from clairfin.documents.pdf.page import Shape
from clairfin.documents.pdf.tables.continued import carry_over
from tests.support.typeset import Sheet, body, headers

ROWS = [
    ["Wages", "12.5", "11.0"],
    ["Goods", "7.1", "6.4"],
    ["Interest", "3.3", "2.9"],
    ["Total", "22.9", "20.3"],
]
OTHER = [["Wages", "125", "110"], ["Goods", "71", "64"], ["Interest", "33", "29"], ["Total", "229", "203"]]


def table(sheet, x, y, rows=ROWS, title="", header=("2024", "2023")):
    edges = (x + 160, x + 220)
    sheet.text(x, y - 18, title, bold=True)
    sheet.row(y, "", header, edges)
    sheet.rows(y + 13, rows, edges, x=x)


@pytest.mark.parametrize(("table_x", "prose_x"), [(50, 300), (320, 50)])
@pytest.mark.parametrize("pitch", [11.3, 13])
def test_a_table_in_one_column_leaves_the_other_column_alone(table_x, prose_x, pitch):
    sheet = Sheet()
    sheet.prose(prose_x, 96, 245, 22, pitch)
    sheet.prose(table_x, 96, 230, 3)
    table(sheet, table_x, 174, title="Table 1. Spending")
    sheet.prose(table_x, 260, 230, 5)
    grid = sheet.grid()
    assert (grid.above, headers(grid), body(grid)) == (("Table 1. Spending",), ["2024", "2023"], ROWS)


@pytest.mark.parametrize("drop", [0, 5, 40])
def test_tables_side_by_side_keep_their_own_titles_and_figures(drop):
    sheet = Sheet()
    table(sheet, 50, 120, title="In percent of GDP")
    table(sheet, 320, 120 + drop, OTHER, "In billions")
    assert [(grid.above, body(grid)) for grid in sheet.grids()] == [
        (("In percent of GDP",), ROWS),
        (("In billions",), OTHER),
    ]


def test_a_column_of_words_amid_the_figures_does_not_part_a_table():
    sheet = Sheet()
    edges = (200, 320, 420)
    sheet.row(100, "Bond", ["Coupon", "Matures", "Amount"], edges)
    rows = [
        [f"Series {name}", "4.5%", f"March 20{year}", "1,000"]
        for name, year in zip("ABCD", range(26, 30), strict=True)
    ]
    sheet.rows(113, rows, edges)
    assert body(sheet.grid()) == rows


def test_stacked_tables_are_parted_at_the_second_header():
    sheet = Sheet()
    table(sheet, 50, 120, title="Spending")
    table(sheet, 50, 205, OTHER, "Plans", ("Budget", "Outturn"))
    first, second = sheet.grids()
    assert (body(first), second.above, headers(second), body(second)) == (
        ROWS,
        ("Plans",),
        ["Budget", "Outturn"],
        OTHER,
    )


def test_a_table_on_a_slide_is_read_despite_its_wide_spacing():
    sheet = Sheet(size=16, width=960, height=540)
    sheet.row(140, "", ["Q1 2024", "Q2 2024"], (600, 800))
    sheet.rows(195, ROWS, (600, 800), pitch=55)
    assert (headers(sheet.grid()), body(sheet.grid())) == (["Q1 2024", "Q2 2024"], ROWS)


def test_prose_with_figures_is_no_table():
    sheet = Sheet()
    for index in range(6):
        sheet.text(
            50, 100 + 11 * index, f"sales rose by $ {index}.5 million, or 12 % to $ 1,204 in 2024 from 1,100"
        )
    assert sheet.grids() == []


def test_a_contents_page_is_no_table():
    sheet = Sheet()
    sheet.rows(
        100,
        [
            [f"{name} {'.' * 40}", page]
            for name, page in [("Summary", "3"), ("Prices", "7"), ("Trade", "12"), ("Annex", "30")]
        ],
        [500],
    )
    assert sheet.grids() == []


def test_a_numbered_list_is_no_table():
    sheet = Sheet()
    for index, marker in enumerate(["1", "2", "•", "–", "(3)"]):
        sheet.text(50, 100 + 14 * index, marker)
        sheet.text(80, 100 + 14 * index, "Lending to firms rose by 4.2 percent")
    assert sheet.grids() == []


def test_the_ticks_of_two_axes_are_no_table():
    sheet = Sheet()
    sheet.row(86, "", ["Lhs", "Rhs"], (100, 400))
    sheet.rows(
        100, [["", str(100 * tick), str(20 * tick)] for tick in range(4, -1, -1)], (100, 400), pitch=25
    )
    assert sheet.grids() == []


def two_pages(second_page):
    first, second = Sheet(1), Sheet(2)
    table(first, 50, 680, title="Table 3. Spending (in billions)")
    second_page(second)
    pages = carry_over([[[grid] for grid in sheet.grids()] for sheet in (first, second)])
    return pages[1][0][0]


def test_a_continued_table_inherits_its_header_and_title():
    grid = two_pages(lambda sheet: sheet.rows(80, OTHER, (210, 270)))
    assert (grid.above, headers(grid), body(grid)) == (
        ("Table 3. Spending (in billions)",),
        ["2024", "2023"],
        OTHER,
    )
    assert grid.place.page == 2


def test_a_continued_table_that_repeats_its_header_inherits_its_title():
    assert two_pages(lambda sheet: table(sheet, 50, 80, OTHER)).above == ("Table 3. Spending (in billions)",)


def test_a_table_with_other_columns_inherits_nothing():
    grid = two_pages(lambda sheet: sheet.rows(80, OTHER, (300, 500)))
    assert (grid.above, grid.header_rows) == ((), 0)


def test_a_table_with_its_own_title_inherits_nothing():
    assert two_pages(lambda sheet: table(sheet, 50, 100, OTHER, "Staff costs")).above == ("Staff costs",)


@pytest.mark.parametrize("title", ["Table 4. Spending", ""])
def test_two_columns_of_prose_over_a_wide_table_are_not_its_header(title):
    sheet = Sheet()
    sheet.prose(50, 100, 240, 5)
    sheet.prose(310, 100, 240, 6)
    sheet.text(50, 165, title, bold=True)
    sheet.row(178, "Item", ["2024", "2023"], (440, 540))
    sheet.rows(191, ROWS, (440, 540))
    assert (headers(sheet.grid()), body(sheet.grid())) == (["2024", "2023"], ROWS)


def test_stripes_that_run_through_a_column_of_words_hold_a_table_together():
    sheet = Sheet()
    rows = [
        ["Ann Lee", "59", "Chief executive", "6"],
        ["Bo Diaz", "44", "Treasurer", "19"],
        ["Cy Oke", "55", "Counsel", "5"],
    ]
    sheet.rows(113, rows, (200, 260, 480), align="left")
    corners = [(48, 117), (500, 117), (500, 130), (48, 130)]
    sheet.page.shapes.append(Shape(corners, Rect(48, 117, 500, 130), 0xCCEEFF, None))
    assert body(sheet.grid()) == rows


@pytest.mark.parametrize(
    ("ending", "above"),
    [
        ("Costs rose. They were as follows (in millions):", ("They were as follows (in millions):",)),
        ("Table 5. Costs (in millions)", ("Table 5. Costs (in millions)",)),
        ("Costs rose by 4 million.", ()),
    ],
)
def test_a_table_that_opens_a_page_takes_the_title_left_on_the_page_before(ending, above):
    sheet = Sheet(2)
    table(sheet, 50, 80)
    assert carry_over([[], [[sheet.grid()]]], [ending, ""])[1][0][0].above == above
