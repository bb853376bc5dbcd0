import pypdfium2
import pytest
from matplotlib.patheffects import Normal
from reportlab.lib.utils import ImageReader

from clairfin.documents.reading import ReadOptions, read_document
from tests.support.charts import plotted, values_of
from tests.support.pdfs import drawn

MONTHS = ["Oct-21", "Nov-21", "Dec-21", "Jan-22", "Feb-22"]


def test_slanted_labels_drawn_as_outlines_are_read_by_ocr_and_are_otherwise_a_named_gap(tmp_path):
    pytest.importorskip("rapidocr")

    def draw(axes):
        axes.bar(range(5), [12, 17, 9, 14, 20])
        axes.set_xticks(range(5), MONTHS, rotation=45, ha="right", path_effects=[Normal()])

    (path := tmp_path / "chart.pdf").write_bytes(plotted(draw))
    [series] = read_document(path).charts[0].series
    assert [(p.period.month, round(p.value)) for p in series.points] == [
        (10, 12),
        (11, 17),
        (12, 9),
        (1, 14),
        (2, 20),
    ]
    assert "labels" in read_document(path, options=ReadOptions(ocr=False)).charts[0].unreadable


def test_a_pie_whose_labels_are_all_outlines_is_read_by_ocr(tmp_path):
    pytest.importorskip("rapidocr")

    def draw(axes):
        labels = ["Retail\n52%", "Trade\n31%", "Online\n17%"]
        axes.pie([52, 31, 17], labels=labels, textprops={"path_effects": [Normal()], "size": 10})
        axes.figure.text(0.05, 0.05, "Source: company accounts for the year")

    (path := tmp_path / "chart.pdf").write_bytes(plotted(draw))
    assert values_of(read_document(path).charts[0]) == {"Retail": 52, "Trade": 31, "Online": 17}


def test_a_slide_that_was_saved_as_a_picture_gives_its_printed_values(tmp_path):
    pytest.importorskip("rapidocr")
    sales = {"2020": 120, "2021": 170, "2022": 90, "2023": 140, "2024": 215, "2025": 186}
    (source := tmp_path / "slide.pdf").write_bytes(
        plotted(
            lambda axes: (axes.bar_label(axes.bar(list(sales), list(sales.values()))), axes.set_yticks([]))
        )
    )
    picture = pypdfium2.PdfDocument(source)[0].render(scale=4).to_pil()
    with drawn(path := tmp_path / "scan.pdf", pagesize=(500, 340)) as sheet:
        sheet.drawImage(ImageReader(picture), 0, 0, 500, 340)
    read = values_of(read_document(path).charts[0])
    assert len(read) > 3
    assert read.items() <= sales.items()


def test_the_slanted_categories_of_a_picture_are_read_by_ocr(tmp_path):
    pytest.importorskip("rapidocr")

    def draw(axes):
        axes.bar_label(axes.bar(range(5), [120, 170, 90, 140, 200]))
        axes.set_xticks(range(5), MONTHS, rotation=45, ha="right")
        axes.set(yticks=[], ylim=(0, 230))

    picture = pypdfium2.PdfDocument(plotted(draw))[0].render(scale=3).to_pil()
    with drawn(path := tmp_path / "chart.pdf") as sheet:
        sheet.text(60, 60, "Orders rose over the winter.")
        sheet.drawImage(ImageReader(picture), 60, 400, 400, 272)
    assert values_of(read_document(path).charts[0]) == dict(
        zip(MONTHS, [120, 170, 90, 140, 200], strict=True)
    )
