"""Printed values, names, titles, and what is no chart."""

import io
from decimal import Decimal

import pytest
from matplotlib.figure import Figure
from reportlab.pdfgen.canvas import Canvas

from clairfin.finance.units import Unit
from tests.support.charts import chart_of, plotted, read, values_of

YEARS = ["2020", "2021", "2022", "2023"]


def test_a_printed_label_that_agrees_with_its_bar_is_exact():
    chart = chart_of(lambda axes: axes.bar_label(axes.bar(YEARS, [12.34, 17.5, 9.06, 14.2])))
    point = chart.series[0].points[0]
    assert (point.value, point.error, point.printed) == (Decimal("12.34"), 0, "12.34")


def test_labels_that_contradict_the_axis_make_the_chart_unreadable():
    chart = chart_of(lambda axes: axes.bar_label(axes.bar(YEARS, [12, 17, 9, 14]), ["40", "31", "77", "58"]))
    assert (chart.series, chart.unreadable) == ((), "its printed values disagree with its axis")


def test_a_stack_with_no_axis_is_read_from_its_labels_with_its_totals():
    def draw(axes):
        lower = axes.bar(YEARS, [30, 42, 35, 51], label="Goods")
        upper = axes.bar(YEARS, [12, 15, 22, 18], bottom=[30, 42, 35, 51], label="Services")
        for bars in (lower, upper):
            axes.bar_label(bars, fmt="$%g", label_type="center")
        axes.bar_label(upper, ["$42", "$57", "$57", "$69"])
        axes.set(yticks=[], title="Revenue (in millions)")
        axes.figure.legend(loc="lower center", ncols=2)

    chart = chart_of(draw)
    assert [values_of(chart, name)["2022"] for name in ("Goods", "Services", "Total")] == [35, 22, 57]
    assert chart.series[0].unit == Unit("million", "$")


def test_a_line_with_no_axis_is_read_from_its_labels():
    def draw(axes):
        axes.plot(YEARS, [4.1, 5.3, 4.8, 6.2])
        axes.set(yticks=[], ylim=(3, 7))
        for year, value in zip(YEARS, [4.1, 5.3, 4.8, 6.2], strict=True):
            axes.text(year, value + 0.15, f"{value}%", ha="center")

    assert values_of(chart_of(draw)) == dict(zip(YEARS, [4.1, 5.3, 4.8, 6.2], strict=True))


def test_the_steps_of_a_waterfall_take_their_signs_from_their_labels():
    def draw(axes):
        bars = axes.bar(["Opening", "Price", "Costs", "Closing"], [50, 20, 15, 55], bottom=[0, 50, 55, 0])
        axes.bar_label(bars, ["50", "20", "(15)", "55"])
        axes.set_yticks([])

    assert values_of(chart_of(draw)) == {"Opening": 50, "Price": 20, "Costs": -15, "Closing": 55}


def test_stacked_areas_give_each_its_own_thickness():
    def draw(axes):
        axes.stackplot(YEARS, [3, 4, 6, 5], [2, 5, 1, 3], labels=["Coal", "Wind"])
        axes.figure.legend(loc="lower center", ncols=2)

    assert list(values_of(chart_of(draw), "Wind").values()) == pytest.approx([2, 5, 1, 3], abs=0.03)


def test_lines_are_named_by_text_in_their_colour_or_at_their_end():
    def draw(axes):
        axes.plot(YEARS, [1, 3, 2, 4], color="red")
        axes.plot(YEARS, [6, 5, 8, 7], color="blue")
        axes.text(0.2, 7.5, "Imports", color="red")
        axes.text(3.05, 7, "Exports", va="center")

    chart = chart_of(draw)
    assert [round(values_of(chart, name)["2022"]) for name in ("Imports", "Exports")] == [2, 8]


def test_lines_that_nothing_names_are_not_read():
    chart = chart_of(lambda axes: axes.plot(YEARS, [[1, 6], [3, 5], [2, 8], [4, 7]]))
    assert chart.unreadable == "its series could not be tied to their names"


def test_a_pie_takes_the_shares_printed_on_it():
    chart = chart_of(lambda axes: axes.pie([45, 30, 25], labels=["Rice", "Tea", "Jute"], autopct="%.1f%%"))
    points = [(point.label, point.printed) for point in chart.series[0].points]
    assert points == [("Rice", "45.0%"), ("Tea", "30.0%"), ("Jute", "25.0%")]


@pytest.mark.parametrize(("last", "expected"), [(25, {"Rice": 45, "Tea": 30, "Jute": 25}), (12, None)])
def test_a_tilted_pie_is_read_only_if_its_labels_add_up(last, expected):
    def draw(axes):
        axes.pie([45, 30, 25], labels=["Rice 45%", "Tea 30%", f"Jute {last}%"], startangle=-20)
        axes.set_aspect(0.6)

    assert next((values_of(found.chart) for found in read(plotted(draw))), None) == expected


def test_a_chart_takes_its_own_words_and_copies_its_source():
    def draw(axes):
        axes.bar(YEARS, [3, 5, 4, 6])
        axes.set(title="Tea output", ylabel="Thousand tonnes")
        axes.figure.text(0.2, 0.14, "Source: Tea Board.")

    [found] = read(plotted(draw))
    assert (found.chart.title, found.chart.notes) == ("Tea output | Thousand tonnes", ("Source: Tea Board.",))
    assert {word.text for word in found.words} == {"Tea", "output", "Thousand", "tonnes", *YEARS, *"0123456"}


def test_panels_of_one_measure_become_the_series_of_one_chart():
    figure = Figure(figsize=(8, 3))
    figure.suptitle("Figure 2. Rainfall by region")
    figure.subplots_adjust(top=0.78)
    for axes, name, values in zip(
        figure.subplots(1, 2), ["North", "South"], [[3, 5, 4, 6], [9, 7, 8, 2]], strict=True
    ):
        axes.bar(YEARS, values)
        axes.set_title(name)
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    [found] = read(pdf.getvalue())
    assert found.chart.title == "Figure 2. Rainfall by region"
    assert [round(values_of(found.chart, name)["2023"]) for name in ("North", "South")] == [6, 2]


def test_a_shaded_table_with_evenly_stepped_numbers_is_no_chart():
    canvas = Canvas(pdf := io.BytesIO())
    for row in range(8):
        y, depth = 600 - 30 * row, 14 + 6 * (row % 3)
        for column, left in enumerate(range(100, 400, 60)):
            canvas.setFillColor("#99ccff")
            canvas.rect(left, y, 60, depth, stroke=0, fill=1)
            canvas.setFillColor("black")
            canvas.drawRightString(left + 55, y + 3, str((8 - row) * 10 * (column + 1)))
        canvas.line(100, y, 400, y)
    canvas.save()
    assert read(pdf.getvalue()) == []
