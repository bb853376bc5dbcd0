from dataclasses import replace

import pypdfium2

from clairfin.documents.charts.pictures import charts_from_labels
from clairfin.documents.pdf.extract import extract_page
from clairfin.documents.pdf.geometry import Rect
from tests.support.charts import plotted, values_of

YEARS = ["2020", "2021", "2022", "2023"]


def pictured(draw):
    """The chart read from a drawing's pixels and its words alone."""
    document = pypdfium2.PdfDocument(plotted(draw))
    page = replace(extract_page(document, 1), shapes=[])
    image = document[0].render(scale=3).to_pil().convert("RGB")
    return next(iter(charts_from_labels(page, Rect(0, 0, page.width, page.height), image)), None)


def test_printed_labels_are_tied_to_the_bars_of_a_picture():
    def draw(axes):
        axes.bar_label(axes.bar(YEARS, [30, 42, 35, 51], label="Goods"), label_type="center")
        upper = axes.bar(YEARS, [12, 15, 22, 18], bottom=[30, 42, 35, 51], label="Services")
        axes.bar_label(upper, label_type="center")
        axes.figure.legend(loc="lower center", ncols=2)

    chart = pictured(draw)
    assert chart.origin == "ocr"
    assert [list(values_of(chart, name).values()) for name in ("Goods", "Services")] == [
        [30, 42, 35, 51],
        [12, 15, 22, 18],
    ]


def test_a_misread_label_does_not_fit_its_bar_and_is_left_out():
    def draw(axes):
        axes.bar_label(axes.bar(YEARS, [30, 42, 35, 51]), ["30", "42", "85", "51"])
        axes.set_yticks([])

    assert values_of(pictured(draw)) == {"2020": 30, "2021": 42, "2023": 51}


def test_a_picture_with_no_printed_values_is_not_measured():
    chart = pictured(lambda axes: axes.bar(YEARS, [30, 42, 35, 51]))
    assert (chart.series, "picture" in chart.unreadable) == ((), True)


def test_a_picture_of_something_else_is_no_chart():
    assert pictured(lambda axes: (axes.axis("off"), axes.text(0.5, 0.5, "Founded 1921"))) is None


def test_bars_are_parted_from_a_thick_baseline_in_their_own_colour():
    def draw(axes):
        axes.bar_label(axes.bar(YEARS, [7, 42, 15, 51], 0.5, color="#1f4e79"))
        axes.axhline(0, color="#1f4e79", linewidth=6, clip_on=False)
        axes.set(yticks=[], frame_on=False)

    assert values_of(pictured(draw)) == dict(zip(YEARS, [7, 42, 15, 51], strict=True))


def test_the_amounts_of_a_pictured_pie_count_where_they_agree_with_their_wedges():
    def draw(axes):
        axes.pie([520, 310, 120, 50], labels=["Retail\n520", "Trade\n310", "Online\n720", "Other\n50"])

    assert values_of(pictured(draw)) == {"Retail": 520, "Trade": 310, "Other": 50}


def test_the_labels_of_a_pictured_line_count_where_their_heights_are_to_scale():
    values = dict(zip([*YEARS, "2024"], [4.1, 5.3, 4.8, 6.2, 5.0], strict=True))

    def draw(axes):
        axes.plot(list(values), list(values.values()))
        axes.set(yticks=[], ylim=(3, 7))
        for year, value in values.items():
            axes.text(year, value + 0.15, "9.0" if year == "2024" else str(value), ha="center")

    assert values_of(pictured(draw)) == {year: values[year] for year in YEARS}
