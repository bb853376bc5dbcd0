"""Marks, signs, units and notes whose stored text says something else than the page does."""

import pytest

from clairfin.documents.reading import ReadOptions, read_document
from clairfin.facts.prose.passage_figures import prose_figures
from clairfin.finance.units import Unit
from tests.support.pdfs import HEIGHT, drawn

LINK = "<link rel=stylesheet href=site.css>"


def read(path):
    return read_document(path, options=ReadOptions(ocr=False))


@pytest.fixture
def page(tmp_path):
    def reading(text, name="page.html"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read(tmp_path / name)

    return reading


def table(figure="874.2", more="", stub="EUR million"):
    return (
        f"<table><tr><th>{stub}<th>2024<th>2023<tr><td>Profit<td>{figure}<td>790.5"
        f"<tr><td>Revenue<td>5,210.4<td>4,980.2{more}</table>"
    )


def cell(document, label="Profit"):
    return next(cell for cell in document.tables[0].cells if cell.row[-1] == label)


def in_prose(document):
    found = (each for passage in document.passages for each in prose_figures(passage, document.profile))
    return [(float(each.figure.value), each.figure.unit.scale) for each in found]


@pytest.mark.parametrize(
    ("figure", "value"),
    [
        ("874<small>1</small>", 874),
        ("874<span style='font-size:60%'>1</span>", 874),
        ("<font size=3>874</font><font size=1>1</font>", 874),
        ("874<a href='#n1'>1</a>", 874),
        ("874①", 874),
        ("874<small>.5</small>", 874.5),
        ("<span style='font-size:8pt'>87</span><span style='font-size:8pt'>4</span>", 874),
        ("<img alt=minus>874", -874),
    ],
)
def test_a_small_or_linked_digit_is_a_mark(page, figure, value):
    assert cell(page(table(figure))).value == value


def test_a_linked_style_sheet_is_named_and_digits_that_it_may_hide_join_no_others(page):
    document = page(LINK + table("<span class=old>851</span>874"))
    assert cell(document).value is None
    assert "links a style sheet" in document.problems[0].message


@pytest.mark.parametrize(
    ("text", "name", "figures"),
    [
        ("<p>Profit was EUR 874<sup>2</sup> million.", "a.html", [(874, "million")]),
        ("<p>The figures are in euros<sup>2</sup> throughout.", "a.html", []),
        ("Profit was EUR 874^2^ million.", "a.md", [(874, "million")]),
        ("Sales were SEK 5 210 (4 980) million.", "a.txt", [(5210, "million")]),
        ("Growth was - 2.3% in 2024.", "a.txt", [(-2.3, "percent")]),
        ("Growth ranged from - 2% to 3%.", "a.txt", [(-2, "percent"), (3, "percent")]),
    ],
)
def test_the_figures_of_a_sentence(page, text, name, figures):
    assert in_prose(page(text, name)) == figures


@pytest.mark.parametrize("text", ["The range was - 25% to 50% of pay.", "The fee is - 2% of assets."])
def test_a_dash_that_may_be_punctuation_gives_no_figure_and_is_named(page, text):
    document = page(text, "a.txt")
    assert in_prose(document) == []
    assert "is negative" in document.problems[0].message


def test_a_card_keeps_its_figure_with_its_name(page):
    cards = "<div><h3>€52m</h3><p>Revenue</p></div><div><h3>€8m</h3><p>Profit</p><p>+4%</p></div>"
    assert [each.text for each in page(cards).passages] == ["Revenue: €52m", "Profit: €8m (+4%)"]


@pytest.mark.parametrize(
    ("label", "figures", "unit"),
    [
        ("Drilling rigs", "37<td>35", Unit()),
        ("Net debt/EBITDA", "1.8<td>2.1", Unit()),
        ("Drilling rigs", "37.4<td>35.0", Unit("million", "EUR")),
        ("Dividends", "37<td>35", Unit("million", "EUR")),
    ],
)
def test_whole_things_among_amounts_with_decimals_are_counted(page, label, figures, unit):
    assert cell(page(table(more=f"<tr><td>{label}<td>{figures}")), label).unit == unit


def test_a_power_of_ten_is_a_scale(page):
    assert cell(page(table(stub="EUR 10<sup>6</sup>"))).unit == Unit("million", "EUR")


def test_signs_shown_by_colour_alone_are_not_guessed(page):
    note = "<p>Figures in red are negative."
    document = page(table() + note)
    assert cell(document).disputed
    assert "colour" in document.problems[0].message
    assert not cell(page(table("(874.2)") + note)).disputed


def test_a_note_in_a_tables_last_row_can_be_cited(page):
    document = page(table(more="<tr><td colspan=3>(a) Legal costs were EUR 19 million."))
    assert in_prose(document) == [(19, "million")]


def test_a_pdfs_small_mark_far_minus_and_built_fraction(tmp_path):
    rows = [("EUR million", "2024", "2023"), ("Sales", "5,210", "4,980"), ("Profit", "874", "790")]
    with drawn(tmp_path / "a.pdf") as sheet:
        for index, (label, *figures) in enumerate([*rows, ("Tax", "95", "84")]):
            sheet.text(72, 100 + 16 * index, label)
            for right, figure in zip((300, 380), figures, strict=True):
                sheet.drawRightString(right, HEIGHT - 100 - 16 * index, figure)
                if figure == "874":
                    sheet.text(300, 132, "1", 8)
        sheet.text(262, 148, "-")
        edge = sheet.text(sheet.text(72, 300, "The coupon was 6 "), 296.5, "3", 8)
        sheet.text(sheet.text(sheet.text(edge, 300, "/"), 302, "8", 8), 300, "% in the year.")
    document = read(tmp_path / "a.pdf")
    assert [cell(document, label).value for label in ("Profit", "Tax")] == [874, -95]
    assert in_prose(document) == [(6.375, "percent")]


def line_chart(path, heading, ticks, months, labelled):
    """It rises from the second tick by a twentieth of a step each month."""
    with drawn(path) as sheet:
        sheet.text(60, 50, "Norvik Group", 16, bold=True)
        sheet.text(60, 72, heading, 14)
        sheet.text(100, 142, "Order backlog (EUR million)")
        sheet.setFont("Helvetica", 8)
        foot = HEIGHT - 342
        for index, tick in enumerate(ticks):
            sheet.drawRightString(95, foot - 3 + 45 * index, tick)
            sheet.line(100, foot + 45 * index, 420, foot + 45 * index)
        step, line = 320 / (months - 1), sheet.beginPath()
        for year, month in enumerate(labelled, 2021):
            sheet.drawCentredString(100 + step * month, foot - 14, str(year))
        for month in range(months):
            (line.lineTo if month else line.moveTo)(100 + step * month, foot + 45 + 2.25 * month)
        sheet.setStrokeColorRGB(0, 0, 0.7)
        sheet.drawPath(line)
    return read(path).charts[0]


TICKS = ("0", "1,000", "2,000", "3,000", "4,000")


def test_an_axis_follows_its_documents_notation(tmp_path):
    ticks = [tick.replace(",", ".") for tick in TICKS]
    chart = line_chart(tmp_path / "a.pdf", "Sales were EUR 12.480,5 million", ticks, 48, (0, 12, 24, 36))
    assert float(chart.series[0].points[0].value) == pytest.approx(1000, abs=10)


def test_a_first_year_that_is_cut_short_dates_the_start(tmp_path):
    chart = line_chart(tmp_path / "a.pdf", "Annual report 2024", TICKS, 42, (0, 6, 18, 30))
    assert chart.series[0].points[0].label == "July 2021"


@pytest.mark.parametrize(("months", "read_whole"), [(42, False), (48, True)])
def test_a_line_that_would_stop_short_of_its_report_is_not_dated(tmp_path, months, read_whole):
    chart = line_chart(tmp_path / "a.pdf", "Annual report 2024", TICKS, months, (0, 12, 24, 36))
    assert (bool(chart.series), "another month" not in chart.unreadable) == (read_whole, read_whole)
