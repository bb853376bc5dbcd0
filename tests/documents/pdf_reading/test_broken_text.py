"""Words, sentences and captions that typesetting takes apart."""

import pytest
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from clairfin.documents.model import Box, Run
from clairfin.documents.pdf.broken_words import Speller
from clairfin.documents.pdf.glyphs import UNMAPPED
from clairfin.documents.pdf.text_blocks import Block
from clairfin.documents.reading import read_document
from tests.support.pdfs import SALES, drawn

LINE = "Exports of tea and of copper rose in every quarter of the year as the new port at the mouth of"


@pytest.fixture
def pdf(tmp_path):
    return tmp_path / "report.pdf"


def passages(path):
    return [(passage.kind, passage.text) for passage in read_document(path).passages]


def test_a_label_loses_a_hyphen_that_the_prose_does_not_write(pdf):
    with drawn(pdf) as sheet:
        sheet.text(72, 100, "Exemptions and reexports grew, as did re-exports of tea.")
        sheet.table(
            72, 200, [SALES[0], ("Exemp-tions", "1.5", "2.5"), ("Re-exports", "3.5", "4.5"), SALES[1]]
        )
    assert [label.text for label in read_document(pdf).tables[0].labels] == [
        "Exemptions",
        "Re-exports",
        "Coffee",
    ]


def test_a_lost_ligature_is_restored_from_the_same_word_elsewhere():
    box = Box(0, 0, 1, 1)
    block = Block(f"Sta{UNMAPPED} of 12 o{UNMAPPED}ces", box, (Run(0, 7, box), Run(8, 10, box)))
    Speller([block, Block("The staff grew.", box)]).mend_blocks()
    assert block.text == f"Staff of 12 o{UNMAPPED}ces"
    assert [block.text[run.start : run.end] for run in block.runs] == ["Staff of", "12"]


def test_a_space_set_under_a_ligature_does_not_part_the_word(pdf):
    registerFont(TTFont("Vera", "Vera.ttf"))
    with drawn(pdf) as sheet:
        sheet.setFont("Vera", 10)
        sheet.drawString(72, 500, opening := "Prices show in\ufb02")
        end = 72 + sheet.stringWidth(opening)
        sheet.drawString(end - sheet.stringWidth(" "), 500, " ation now.")
    assert passages(pdf) == [("prose", "Prices show inflation now.")]


def test_a_bold_sentence_that_ends_on_its_second_line_is_no_heading(pdf):
    with drawn(pdf) as sheet:
        sheet.text(
            72, 200, "Exports of tea and copper came to 38.9 billion shillings at the close of FY", bold=True
        )
        end = sheet.text(72, 212, "2020/21.", bold=True)
        sheet.text(end + 3, 212, "This was more than in any earlier year, as the new port opened.")
    [(kind, text)] = passages(pdf)
    assert kind == "prose" and "of FY 2020/21. This" in text


def test_double_spaced_lines_are_one_paragraph(pdf):
    with drawn(pdf) as sheet:
        for index in range(5):
            sheet.text(72, 200 + 24 * index, LINE.lower() + " rivers")
    assert len(passages(pdf)) == 1


def test_a_running_header_under_a_masthead_is_dropped(pdf):
    with drawn(pdf) as sheet:
        for number, crop in enumerate(("Tea", "Rice", "Salt"), 1):
            sheet.text(72, 150, "Issue No. 7", bold=True)
            sheet.text(500, 150, f"Page {number}", bold=True)
            sheet.text(72, 300, f"{crop} was dearer.")
            sheet.showPage()
    assert [text for _, text in passages(pdf)] == ["Tea was dearer.", "Rice was dearer.", "Salt was dearer."]


def test_a_caption_with_a_full_stop_leaves_out_the_paragraph_over_it(pdf):
    with drawn(pdf) as sheet:
        sheet.lines(72, 150, [LINE, "the river opened in June 2019."])
        sheet.text(72, 180, "Table 2. Sales by product.", bold=True)
        sheet.table(72, 200)
    assert read_document(pdf).tables[0].caption == "Table 2. Sales by product."


@pytest.mark.parametrize("second_table", [False, True])
def test_a_caption_under_a_table_is_its_own_unless_it_heads_another(pdf, second_table):
    with drawn(pdf) as sheet:
        sheet.table(72, 200)
        sheet.text(72, 290, "Table 2. Sales by product (in millions of euros)", bold=True)
        if second_table:
            sheet.table(72, 315)
    scales = [table.cells[0].unit.scale for table in read_document(pdf).tables]
    assert scales == (["", "million"] if second_table else ["million"])


def test_an_italic_f_that_leans_over_a_space_does_not_join_two_words(pdf):
    with drawn(pdf) as sheet:
        sheet.setFont("Times-Italic", 10)
        sheet.drawString(72, 500, opening := "an allowance of")
        sheet.drawString(72 + sheet.stringWidth(opening) + 2.2, 500, "$92 million.")
    assert passages(pdf) == [("prose", "an allowance of $92 million.")]
