import pytest

from clairfin.documents.reading import read_document
from clairfin.facts.making import facts_of
from tests.support.pdfs import HEIGHT, SALES, WIDTH, drawn

LEFT = (
    "Exports rose in every quarter of the year, as the new port opened and demand for copper recovered. " * 2
)
RIGHT = "Imports fell because fuel was cheaper and the harvest left little need to buy rice from abroad. " * 2


@pytest.fixture
def pdf(tmp_path):
    return tmp_path / "report.pdf"


def texts(path):
    return [passage.text for passage in read_document(path).passages]


def test_two_columns_are_read_one_after_the_other_between_full_width_text(pdf):
    with drawn(pdf) as sheet:
        sheet.paragraph(72, 500, "In sum, " + RIGHT)
        for y in (200, 290):
            sheet.paragraph(320, y, f"Right {y}. {RIGHT}", 215)
            sheet.paragraph(72, y, f"Left {y}. {LEFT}", 215)
        sheet.paragraph(72, 120, "To begin, " + LEFT)
    assert [text[:8] for text in texts(pdf)] == [
        "To begin",
        "Left 200",
        "Left 290",
        "Right 20",
        "Right 29",
        "In sum, ",
    ]


def test_a_sentence_that_runs_into_the_next_column_stays_whole(pdf):
    with drawn(pdf) as sheet:
        sheet.paragraph(72, 200, LEFT + "Sales then grew by 4.5", 215)
        sheet.paragraph(320, 200, "percent. " + RIGHT, 215)
    [text] = texts(pdf)
    assert "Sales then grew by 4.5 percent. Imports fell" in text


def test_a_sidebar_stays_out_of_the_sentences_beside_it(pdf):
    with drawn(pdf) as sheet:
        sheet.paragraph(72, 200, "Copper is now the largest single export", 90)
        sheet.paragraph(190, 200, LEFT * 2, 340)
    assert texts(pdf) == ["Copper is now the largest single export", (LEFT * 2).strip()]


def test_figures_side_by_side_on_a_slide_keep_their_own_labels(pdf):
    with drawn(pdf) as sheet:
        for x, figure, label in ((80, "$4.2bn", "Revenue"), (350, "18%", "Margin")):
            sheet.text(x, 300, figure, 40, bold=True)
            sheet.text(x, 330, label, 14)
    assert texts(pdf) == ["Revenue $4.2bn", "Margin 18%"]


def test_a_line_end_hyphen_goes_only_where_the_word_has_none(pdf):
    with drawn(pdf) as sheet:
        sheet.lines(
            72,
            200,
            [
                "The bank expects that its infla-",
                "tion target and the goal for long-",
                "term rates of 4.5 will hold.",
            ],
        )
        sheet.text(72, 300, "Both inflation and long-term rates fell.")
    first = read_document(pdf).passages[0]
    assert (
        first.text
        == "The bank expects that its inflation target and the goal for long-term rates of 4.5 will hold."
    )
    assert "4.5" in [first.text[run.start : run.end] for run in first.runs]


def test_a_figure_in_prose_has_its_own_box(pdf):
    with drawn(pdf) as sheet:
        left = sheet.text(72, 200, "Reserves stood at ")
        right = sheet.text(left, 200, "6,912")
        sheet.text(right, 200, " million.")
    [passage] = read_document(pdf).passages
    start = passage.text.index("6,912")
    box = passage.place_of(start, start + 5).box
    assert (box.left * WIDTH, box.right * WIDTH) == pytest.approx((left, right), abs=0.5)
    assert box.top * HEIGHT < 197 < box.bottom * HEIGHT


def test_the_box_of_a_figure_with_its_unit_holds_no_other_word(pdf):
    with drawn(pdf) as sheet:
        left = sheet.text(72, 200, "Remittances rose to ")
        right = sheet.text(left, 200, "USD 2,341 million")
        sheet.text(right, 200, " over the whole year.")
    [passage] = read_document(pdf).passages
    box = passage.place_of(passage.text.index("USD"), passage.text.index(" over")).box
    assert (box.left * WIDTH, box.right * WIDTH) == pytest.approx((left, right), abs=0.5)


def test_passages_know_their_kind_and_headings(pdf):
    with drawn(pdf) as sheet:
        sheet.text(72, 150, "External sector", 16, bold=True)
        sheet.text(72, 180, "Exports", 11, bold=True)
        sheet.paragraph(72, 200, LEFT)
        sheet.text(72, 260, "Imports", 11, bold=True)
        sheet.text(72, 280, "•")
        sheet.text(90, 280, "Fuel imports fell.")
        sheet.text(72, 320, "Prices", 16, bold=True)
        sheet.text(72, 345, "Inflation eased.")
    body = [(p.kind, p.headings) for p in read_document(pdf).passages if p.kind != "heading"]
    assert body == [
        ("prose", ("External sector", "Exports")),
        ("item", ("External sector", "Imports")),
        ("prose", ("Prices",)),
    ]


def test_a_footnote_mark_is_no_part_of_its_figure(pdf):
    with drawn(pdf) as sheet:
        right = sheet.text(72, 200, "The number of branches reached 508")
        sheet.text(sheet.text(right, 196, "2", 6), 200, " in the year.")
        sheet.text(sheet.text(72, 697, "2", 5) + 2, 700, "Excluding agents.", 8)
    found = [(passage.kind, passage.text) for passage in read_document(pdf).passages]
    assert found == [
        ("prose", "The number of branches reached 508 in the year."),
        ("footnote", "2 Excluding agents."),
    ]


def test_running_headers_leave_and_printed_page_numbers_are_kept(pdf):
    with drawn(pdf) as sheet:
        sheet.text(72, 300, "Trade bulletin", 24)
        for label in (41, 42, 43):
            sheet.showPage()
            sheet.text(72, 40, "Harbour Bank quarterly bulletin", 8)
            sheet.text(72, 100, f"Shipments came to {label * 3} tonnes.")
            sheet.text(280, 760, f"Page {label}", 8)
    document = read_document(pdf)
    assert [p.text for p in document.passages[1:]] == [
        f"Shipments came to {n} tonnes." for n in (123, 126, 129)
    ]
    assert document.page_labels == {2: "41", 3: "42", 4: "43"}


def test_a_page_number_close_under_the_text_is_no_part_of_it(pdf):
    with drawn(pdf) as sheet:
        sheet.text(300, sheet.paragraph(72, 300, LEFT + RIGHT + LEFT[:60] + " and sales rose by"), "1")
    assert texts(pdf)[0].endswith("sales rose by")


def test_text_that_a_reader_cannot_see_is_not_read(pdf):
    with drawn(pdf) as sheet:
        sheet.text(72, 300, "Covered 111")
        sheet.setFillColorRGB(1, 1, 1)
        sheet.rect(60, HEIGHT - 310, 200, 30, stroke=0, fill=1)
        sheet.text(72, 350, "White 222")
        sheet.setFillColorRGB(0, 0, 0)
        sheet.text(72, 200, "Profit was 444.")
        sheet.text(700, 200, "Off the page 555")
        clip = sheet.beginPath()
        clip.rect(0, 0, 20, 20)
        sheet.clipPath(clip, stroke=0)
        sheet.text(72, 400, "Clipped 333")
    assert texts(pdf) == ["Profit was 444."]


def test_a_figure_drawn_twice_for_bold_is_read_once(pdf):
    with drawn(pdf) as sheet:
        left = sheet.text(72, 200, "Branches: ")
        sheet.text(left, 200, "508")
        sheet.text(left + 0.3, 200, "508")
    assert texts(pdf) == ["Branches: 508"]


def test_a_sideways_table_is_read_with_boxes_on_the_page_as_displayed(pdf):
    with drawn(pdf) as sheet:
        sheet.translate(HEIGHT, 0)
        sheet.rotate(90)
        sheet.table(72, 145)
    [table] = read_document(pdf).tables
    cell = next(cell for cell in table.cells if cell.text == "2,180.5")
    assert (cell.row, cell.column) == (("Copper",), ("2023",))
    assert cell.place.box.left * WIDTH < 174 < cell.place.box.right * WIDTH
    assert cell.place.box.top * HEIGHT < HEIGHT - 360 < cell.place.box.bottom * HEIGHT


def test_a_scale_declared_once_applies_to_later_tables(pdf):
    with drawn(pdf) as sheet:
        sheet.text(72, 150, "Unless otherwise stated, all amounts are in thousands of euros.")
        sheet.showPage()
        sheet.text(72, 150, "Sales by product", 12, bold=True)
        sheet.table(72, 180, (SALES[0], ("Coffee", "€1,250.5", "€1,104.0"), *SALES[2:]))
    document = read_document(pdf)
    units = {fact.unit for fact in facts_of(document).by_id.values()}
    assert {(unit.scale, unit.currency) for unit in units} == {("thousand", "EUR")}
    assert document.tables[0].headings == ("Sales by product",)


def test_a_double_spaced_sentence_is_whole_even_where_it_starts_in_the_margin(pdf):
    lines = ["The electronics industry is expected to recover, and this", "will lift exports by 4.5 percent."]
    with drawn(pdf) as sheet:
        for index, line in enumerate(lines):
            sheet.text(72, 70 + 28 * index, line, 14)
    assert texts(pdf) == [" ".join(lines)]
