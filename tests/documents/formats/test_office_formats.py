from decimal import Decimal

import docx
import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from clairfin.documents.formats import read_flowing
from clairfin.finance.units import Unit
from tests.support.grids import cell

ROWS = [["", "Group", ""], ["", "2024", "2023"], ["Bread", "12.4", "11.0"]]


def fill(table):
    table.cell(0, 1).merge(table.cell(0, 2))
    for row, texts in enumerate(ROWS):
        for column, text in enumerate(texts):
            if text:
                table.cell(row, column).text = text


def test_a_word_table_keeps_its_spans_and_a_raised_mark_is_no_digit(tmp_path):
    file = docx.Document()
    file.add_heading("Sales", 1)
    file.add_paragraph("Our sales were as follows (in £ million):")
    fill(file.add_table(3, 3))
    file.tables[0].cell(2, 1).paragraphs[0].add_run("1").font.superscript = True
    file.add_paragraph("(1) Before rebates.")
    file.save(tmp_path / "a.docx")
    document = read_flowing(tmp_path / "a.docx", ".docx")
    [table] = document.tables
    bread = cell(table, "12.4")
    assert (bread.unit, bread.footnotes) == (Unit("million", "GBP"), ("Before rebates.",))
    assert (cell(table, "11.0").column, table.headings) == (("Group", "2023"), ("Sales",))
    assert [passage.kind for passage in document.passages] == ["heading", "prose", "footnote"]


def test_a_deck_gives_each_slides_table_and_its_charts_own_values(tmp_path):
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text, second.shapes.title.text = "Sales (€ million)", "Margin"
    frame = Inches(1), Inches(2), Inches(6), Inches(3)
    fill(first.shapes.add_table(3, 3, *frame).table)
    data = CategoryChartData(number_format="0.0%")
    data.categories = ["2023", "2024"]
    data.add_series("Bread", [0.11, 0.125])
    second.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *frame, data)
    deck.save(tmp_path / "a.pptx")
    document = read_flowing(tmp_path / "a.pptx", ".pptx")
    bread = cell(document.tables[0], "11.0")
    assert (bread.column, bread.unit) == (("Group", "2023"), Unit("million", "EUR"))
    assert (bread.place.page, bread.place.locator) == (1, "slide 1, row 3, column 3")
    [series] = document.charts[0].series
    assert (series.unit, document.charts[0].headings) == (Unit("percent"), ("Margin",))
    assert [(point.period.year, point.value) for point in series.points] == [
        (2023, 11),
        (2024, Decimal("12.5")),
    ]
