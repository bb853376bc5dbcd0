"""What is written on a plot: names that wrap or point, parts of years, and the turns of a daily line."""

import io
import math

from matplotlib.figure import Figure

from tests.support.charts import chart_of, read, values_of

YEARS = list(range(2016, 2024))


def two_lines(axes):
    axes.plot(YEARS, [10, 12, 11, 15, 16, 18, 17, 19], color="black")
    axes.plot(YEARS, [4, 5, 4, 6, 7, 6, 8, 7], color="#1f4e79")
    axes.set_ylim(0, 40)


def test_a_name_that_wraps_with_wide_leading_is_whole():
    def name(axes):
        axes.text(2019, 10, "Short supply", color="#1f4e79")
        axes.annotate("of labor", (2019, 10), (4, -11.5), textcoords="offset points", color="#1f4e79")

    assert values_of(chart_of(two_lines, name), "Short supply of labor")["2016"] < 5


def test_a_leader_ties_a_distant_name_to_its_line_but_a_band_names_no_line():
    def names(text):
        def point(axes):
            axes.text(2018.5, 35, text, ha="center")
            axes.annotate("", (2018.5, 13.5), (2018.5, 34), arrowprops={"arrowstyle": "-"})
            axes.text(2021, 2, "Inland", color="#1f4e79")

        return [series.name for series in chart_of(two_lines, point).series]

    assert names("Coast") == ["Coast", "Inland"]
    assert names("Coast range") == ["Inland"]


def test_narrow_bars_take_the_part_of_the_year_that_is_printed_by_them():
    def draw(axes):
        axes.bar([year + 0.5 for year in YEARS[:6]], [2, 3, 2.5, 4, 1, 5], 0.6, color="#1f4e79")
        for x, value, part in ((2022.25, 1.5, "H1"), (2022.75, 4.5, "H2"), (2023.125, 3.5, "Q1")):
            axes.bar(x, value, 0.15, color="#1f4e79")
            axes.text(x, value + 0.1, part, ha="center")
        axes.bar(2023.625, 2, 0.15, color="#1f4e79")
        axes.set_xticks(range(2016, 2025), [""] * 9)
        axes.set_xticks([year + 0.5 for year in YEARS], map(str, YEARS), minor=True)
        axes.tick_params(which="minor", length=0, pad=6)

    values = {label: round(value, 1) for label, value in values_of(chart_of(draw)).items()}
    assert list(values.items())[5:] == [("2021", 5), ("H1 2022", 1.5), ("H2 2022", 4.5), ("Q1 2023", 3.5)]


def test_a_daily_line_keeps_the_height_of_its_peak_and_its_last_value():
    days = [2020 + day / 365 for day in range(3 * 365)]
    levels = [10 + math.sin(700 * day) + 50 * math.exp(-(((day - 2021.2) * 60) ** 2)) for day in days]
    levels[-1] = 20

    def draw(axes):
        axes.plot(days, levels)
        axes.set_xticks(range(2020, 2024))

    points = chart_of(draw).series[0].points
    peak = max(points, key=lambda point: point.value)
    assert (peak.label, round(peak.value), round(points[-1].value)) == ("March 2021", round(max(levels)), 20)
    assert peak.value - peak.error < 15


def test_bars_that_bunch_in_one_colour_are_not_passed_off_as_one_series():
    def draw(axes):
        axes.bar([x + side for x in range(4) for side in (-0.2, 0.05)], [3, 5, 4, 6, 2, 7, 5, 8], 0.25)
        axes.set_xticks(range(4), ["Tea", "Rice", "Salt", "Oil"])

    assert chart_of(draw).series == ()


def test_every_panel_takes_the_lettered_title_that_spans_them():
    figure = Figure(figsize=(7, 6))
    figure.text(
        0.12, 0.93, "B. Wages of town and country workers, set against their average, by group", size=11
    )
    for axes, name in zip(figure.subplots(2, 2, gridspec_kw={"hspace": 0.4}).flat, "NESW", strict=True):
        axes.bar(["2020", "2021", "2022"], [1, 3, ord(name) / 20])
        axes.set_title(f"Region {name} of the five regions", size=10)
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    assert [found.chart.title[:8] for found in read(pdf.getvalue())] == ["B. Wages"] * 4


def test_bare_years_are_counted_in_the_era_of_the_title():
    def draw(axes):
        axes.bar(["2005", "2006", "2007"], [9, 12, 7])
        axes.set_title("Rent inflation since EFY2005 (year-on-year)")

    [series] = chart_of(draw).series
    assert (series.points[1].period.label, series.unit.scale) == ("EFY2006", "percent")
