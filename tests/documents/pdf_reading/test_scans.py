from dataclasses import replace
from decimal import Decimal

import pytest
from reportlab.lib.utils import ImageReader

from clairfin.documents.model import WHOLE_PAGE, Box
from clairfin.documents.pdf.page import Page, Word
from clairfin.documents.reading import ReadOptions, read_document
from clairfin.documents.scans.confirm import Witness
from clairfin.documents.scans.page_reader import (
    SeenChart,
    SeenPage,
    SeenParagraph,
    SeenPoint,
    SeenSeries,
    SeenTable,
)
from clairfin.documents.scans.seen import read_seen
from clairfin.documents.scans.triage import scan_kind
from clairfin.errors import ModelCallError
from tests.support.pdfs import HEIGHT, SALES, drawn, page_image, sales_report, scanned

PRINTED = {
    (row[0], year): text for row in SALES[1:] for year, text in zip(SALES[0][1:], row[1:], strict=True)
}
TABLE = SeenTable(SALES, above=("Sales in millions of US dollars",))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return sales_report(tmp_path_factory.mktemp("scans") / "report.pdf")


@pytest.fixture(scope="module")
def scan(report):
    return scanned(report, report.with_name("scan.pdf"), degrees=1.2)


class Eyes:
    name = "eyes"

    def __init__(self, *pages, charts=()):
        self.pages, self.charts, self.calls = pages, charts, []

    def read_page(self, png, *, strong, attempt):
        self.calls.append((attempt, strong))
        if not self.pages:
            raise ModelCallError("The endpoint timed out.")
        return self.pages[min(attempt, len(self.pages) - 1)]

    def read_charts(self, png):
        return self.charts


def evidence(document):
    cells = [cell for table in document.tables if table.agreed for cell in table.cells]
    return {(cell.row[-1], cell.column[-1]): cell.text for cell in cells if not cell.disputed}


def with_row(index, *row):
    return replace(TABLE, rows=(*SALES[:index], row, *SALES[index + 1 :]))


def test_ocr_reads_a_slanted_scan_and_places_cells_where_they_lie(scan):
    document = read_document(scan)
    assert evidence(document) == PRINTED
    [table] = document.tables
    assert (table.origin, table.cells[0].unit.scale) == ("ocr", "million")
    assert any("grew by 7.3 percent" in passage.text for passage in document.passages)
    label = next(label for label in table.labels if label.text == "Coffee").place.box
    assert (label.top + label.bottom) / 2 * HEIGHT / 2 == pytest.approx(162.6, abs=2)


def test_ocr_reads_a_scan_that_lies_sideways(report, tmp_path):
    assert evidence(read_document(scanned(report, tmp_path / "side.pdf", degrees=270))) == PRINTED


def test_a_pictured_table_takes_the_caption_printed_above_it(report, tmp_path):
    picture = page_image(report, 216).crop((180, 390, 1200, 660))
    with drawn(tmp_path / "pictured.pdf") as sheet:
        sheet.text(72, 200, "Table 4. Sales, in billions of euros", 15, bold=True)
        sheet.drawImage(ImageReader(picture), 60, HEIGHT - 300, 340, 90)
    document = read_document(tmp_path / "pictured.pdf")
    assert evidence(document) == PRINTED
    assert (document.tables[0].origin, document.tables[0].cells[0].unit.scale) == ("ocr", "billion")


def test_a_scans_own_ocr_layer_is_used_and_said_to_be_one(report, tmp_path):
    with drawn(tmp_path / "layered.pdf") as sheet:
        sheet.table(72, 145)
        sheet.drawImage(ImageReader(page_image(report, 72)), 0, 0, 612, HEIGHT)
    document = read_document(tmp_path / "layered.pdf", options=ReadOptions(ocr=False))
    assert (evidence(document), document.tables[0].origin, document.problems) == (PRINTED, "ocr", ())


def test_a_figure_that_a_scans_own_layer_misreads_is_not_evidence(report, tmp_path):
    with drawn(tmp_path / "layered.pdf") as sheet:
        sheet.table(72, 145, [[text.replace("2,300.0", "2,800.0") for text in row] for row in SALES])
        sheet.drawImage(ImageReader(page_image(report)), 0, 0, 612, HEIGHT)
    [table] = read_document(tmp_path / "layered.pdf").tables
    assert [cell.text for cell in table.cells if cell.disputed] == ["2,800.0"]


def test_without_ocr_or_vision_a_scan_is_a_named_problem(scan):
    document = read_document(scan, options=ReadOptions(ocr=False))
    assert not document.passages
    [problem] = document.problems
    assert problem.page == 1 and "it is a scan" in problem.message and "clairfin[ocr]" in problem.message


def test_a_blank_page_is_no_problem(tmp_path):
    with drawn(tmp_path / "blank.pdf") as sheet:
        sheet.showPage()
    assert read_document(scanned(tmp_path / "blank.pdf", tmp_path / "scan.pdf")).problems == ()


@pytest.mark.parametrize("text", ["\ufffd" * 6, "WKH#VDQHV"])
def test_a_garbled_text_layer_is_noticed(text):
    page = Page(1, 600, 800, [Word(text, 0, n, 40, n + 9, 9) for n in range(0, 400, 10)], [], [])
    assert scan_kind(None, page) == "garbled"


def test_a_figure_that_vision_invents_or_moves_is_not_evidence(scan):
    table = replace(
        TABLE, rows=(SALES[0], ("Coffee", "1,260.5", "1,104.0"), ("Copper", *SALES[4][1:]), SALES[3])
    )
    prose = SeenParagraph("Sales grew by 7.3 percent in 2024, helped by 45 new shops.")
    document = read_document(scan, options=ReadOptions(Eyes(SeenPage((prose,), (table,)))))
    assert set(evidence(document).values()) == {"1,104.0", "-40.5", "-14.5"}
    assert document.passages[0].text == "Sales grew by 7.3 percent in 2024, helped by [illegible] new shops."


def test_vision_alone_confirms_nothing(scan):
    document = read_document(scan, options=ReadOptions(Eyes(SeenPage(tables=(TABLE,))), ocr=False))
    assert document.tables and evidence(document) == {}
    assert "clairfin[ocr]" in document.problems[0].message


def test_two_passes_suffice_when_they_agree_and_a_third_is_stronger():
    steady = Eyes(SeenPage(tables=(TABLE,)), SeenPage(tables=(with_row(1, "Coffee", "9", "1,104.0"),)))
    unsteady = Eyes(SeenPage(tables=(TABLE,)), SeenPage(tables=(replace(TABLE, rows=SALES[:3]),)))
    for eyes in (steady, unsteady):
        read_seen(eyes, b"", [], 1, WHOLE_PAGE, strong=False)
    assert steady.calls == [(0, False), (1, False)]
    assert unsteady.calls == [(0, False), (1, False), (2, True)]


def test_ocr_takes_over_when_the_vision_model_fails(scan):
    document = read_document(scan, options=ReadOptions(Eyes()))
    assert evidence(document) == PRINTED
    assert "timed out" in document.problems[0].message


def test_a_pictured_charts_labels_must_be_on_the_page_and_its_estimates_carry_an_error():
    points = (SeenPoint("2022", "12.5", True), SeenPoint("2023", "14.0", True), SeenPoint("2024", "20"))
    eyes = Eyes(
        SeenPage(has_chart=True), charts=(SeenChart("Loans", (SeenSeries("", "bar", "percent", points),)),)
    )
    box = Box(0.1, 0.1, 0.2, 0.12)
    [chart] = read_seen(eyes, b"", [[Witness("12.5", box)]], 1, WHOLE_PAGE, strong=True)
    found = [(point.label, point.value, point.error, point.place.box) for point in chart.series[0].points]
    assert found == [("2022", Decimal("12.5"), 0, box), ("2024", 20, 1, WHOLE_PAGE)]
