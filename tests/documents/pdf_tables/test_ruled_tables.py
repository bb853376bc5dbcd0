import pytest

from clairfin.documents.pdf.geometry import Rect
from clairfin.documents.pdf.page import WHITE, Shape
from clairfin.documents.pdf.tables.continued import carry_over
from tests.support.typeset import Sheet, body, headers


def boxed(rows, xs=(50, 200, 260, 320), top=100, pitch=16, number=1):
    sheet = Sheet(number)
    sheet.lattice(xs, [top + pitch * index for index in range(len(rows) + 1)])
    for index, row in enumerate(rows):
        for x, text in zip(xs, row, strict=False):
            for line, part in enumerate(text.split("\n")):
                sheet.text(x + 3, top + 11 + pitch * index + 10 * line, part)
    return sheet


def test_a_table_of_words_is_found_by_its_boxes():
    rows = [
        ["Risk", "Chance", "Impact"],
        ["A fall in the\nprice of gas", "High", "Low"],
        ["Drought", "Low", "High"],
    ]
    assert body(boxed(rows, pitch=26).grid()) == [
        rows[0],
        ["A fall in the price of gas", "High", "Low"],
        rows[2],
    ]


def test_a_figure_wrapped_inside_its_box_is_one_figure():
    sheet = boxed(
        [["Item", "2023", "2024"], ["Fats", "10,680.1\n2", "9.50"], ["Fuel", "1.25", "2.50"]], pitch=26
    )
    assert body(sheet.grid())[0] == ["Fats", "10,680.12", "9.50"]


def test_growth_in_brackets_under_an_amount_is_a_row_of_its_own():
    sheet = boxed(
        [["Item", "2023", "2024"], ["Net foreign\nassets", "290.5\n(+4.3)", "310.2\n(-1.2)"]], pitch=26
    )
    assert body(sheet.grid()) == [["Net foreign assets", "290.5", "310.2"], ["", "(+4.3)", "(-1.2)"]]


def test_rows_are_found_where_only_the_columns_are_ruled():
    sheet = Sheet()
    sheet.lattice((45, 200, 260, 320), (100, 116, 160))
    sheet.row(111, "Item", ["2023", "2024"], (255, 315))
    rows = [["Tax", "10", "11"], ["Fees", "", "3"], ["Total", "10", "14"]]
    sheet.rows(128, rows, (255, 315))
    assert (headers(sheet.grid()), body(sheet.grid())) == (["2023", "2024"], rows)


def test_a_last_row_with_no_closing_rule_is_found():
    sheet = boxed([["Item", "2023", "2024"], ["Tax", "10", "11"]])
    sheet.row(143, "Total", ["10", "11"], (203, 263), x=53, align="left")
    assert body(sheet.grid()) == [["Tax", "10", "11"], ["Total", "10", "11"]]


def test_a_header_outside_the_rules_is_kept():
    sheet = boxed([["Tax", "10", "11"], ["Fees", "2", "3"]])
    sheet.row(95, "", ["2023", "2024"], (203, 263), align="left")
    assert headers(sheet.grid()) == ["2023", "2024"]


def test_merged_boxes_become_spans():
    sheet = Sheet()
    sheet.lattice((50, 200, 320), (100, 132, 148))
    sheet.rule(200, 116, 320)
    sheet.rule(260, 116, 260, 148)
    sheet.text(203, 111, "Exports")
    sheet.rows(127, [["Item", "Value", "Share"], ["Tea", "10", "4.5"]], (255, 315), x=53, pitch=16)
    assert headers(sheet.grid()) == ["Exports > Value", "Exports > Share"]


def test_two_lists_in_one_frame_are_two_tables_under_one_unit():
    sheet = Sheet()
    sheet.text(450, 95, "(In billions)", "right")
    sheet.lattice((50, 250, 450), (100, 116, 200))
    for x, name, pitch in ((50, "Receipts", 25), (250, "Payments", 18)):
        sheet.rule(x + 140, 116, x + 140, 200)
        sheet.text(x + 100, 111, name, "centre")
        sheet.rows(
            130,
            [[f"{name} {kind}", str(pitch + at)] for at, kind in enumerate("ABC")],
            [x + 195],
            x=x + 3,
            pitch=pitch,
        )
    left, right = sheet.grids()
    assert (left.above, headers(left), body(left)[2]) == (
        ("(In billions)",),
        ["Receipts"],
        ["Receipts C", "27"],
    )
    assert (right.above, headers(right), body(right)[2]) == (
        ("(In billions)",),
        ["Payments"],
        ["Payments C", "20"],
    )


def test_a_label_of_several_rows_carries_over_to_the_next_page():
    sheets = [Sheet(1), Sheet(2)]
    for sheet, top in zip(sheets, (700, 60), strict=True):
        sheet.lattice((50, 100, 200, 260), (top, top + 32))
        sheet.rule(100, top + 16, 260)
        sheet.rows(top + 11, [["Tea", "10"], ["Jute", "20"]], [255], x=103, pitch=16)
    sheets[0].lattice((50, 100, 200, 260), (684, 700))
    sheets[0].row(695, "Crop", ["Value"], [255], x=103)
    sheets[0].text(53, 711, "2023/24")
    grid = carry_over([[[sheet.grid()]] for sheet in sheets])[1][0][0]
    assert headers(grid) == ["Crop", "Value"]
    assert [(cell.text, cell.row_span) for cell in grid.cells if cell.column == 0] == [("2023/24", 2)]


def test_a_frame_round_prose_is_no_table():
    sheet = Sheet()
    sheet.lattice((40, 300, 560), (80, 220))
    sheet.prose(50, 100, 240, 10)
    sheet.prose(310, 100, 240, 10)
    assert sheet.grids() == []


def test_a_table_of_words_may_be_ruled_only_between_its_rows():
    sheet = Sheet()
    rows = [["Risk", "Level", "Trend"], ["Credit", "High", "Rising"], ["Market", "Low", "Stable"]]
    sheet.rows(100, rows, (200, 300), align="left", pitch=18)
    for y in (88, 106, 124, 142):
        sheet.rule(48, y, 400)
    assert body(sheet.grid()) == rows


def dark_header(sheet, xs, top, bottom):
    corners = [(xs[0], top), (xs[-1], top), (xs[-1], bottom), (xs[0], bottom)]
    sheet.page.shapes.append(Shape(corners, Rect(xs[0], top, xs[-1], bottom), 0x105020, None, closed=True))
    for x in xs:
        sheet.page.shapes.append(Shape([(x, top), (x, bottom)], Rect(x, top, x, bottom), None, WHITE, 0.5))


@pytest.mark.parametrize("ruled", [True, False])
def test_white_rules_part_the_cells_of_a_dark_header(ruled):
    sheet, xs, edges = Sheet(), (45, 200, 300, 400), (295, 395)
    rows = [[name, "1,200", "1,100"] for name in ("Tea", "Coffee", "Copper", "Gold", "Rice", "Salt")]
    dark_header(sheet, xs, 88, 104)
    sheet.row(100, "Product", ["Exports", "Imports"], edges)
    sheet.rows(116, rows, edges, pitch=16)
    sheet.rule(45, 88, 400)
    sheet.lattice(
        xs if ruled else (45, 400), [120 + 16 * index for index in range(6)] if ruled else [104, 200]
    )
    for x in xs if ruled else ():
        sheet.rule(x, 104, x, 120)
    assert (headers(sheet.grid()), body(sheet.grid())) == (["Exports", "Imports"], rows)
