"""Bars as decks and annual reports draw them: small, side by side, and with printed values but no axis."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from clairfin.documents.charts.label_periods import periods_under
from clairfin.finance.units import Unit
from tests.support.charts import values_of
from tests.support.slides import PAINTS, Slide

SALES = {"2019": 42.1, "2020": 55.3, "2021": 48.7, "2022": 71.2, "2023": 90.4}
WHITE = "#ffffff"


def titled(title="Revenue (£m)"):
    slide = Slide()
    slide.text(100, 300, title, 11, bold=True, align="left")
    return slide


def values_in_a_row(slide, index, year, value):
    slide.block(108 + 50 * index, 150, 24, value)
    slide.text(120 + 50 * index, 270, str(value))
    slide.text(120 + 50 * index, 137, year)


def values_in_a_column(slide, index, year, value):
    slide.block(130, 275 - 16 * index, 1.5 * value, 11)
    slide.text(100, 277 - 16 * index, year, align="left")
    slide.text(310, 277 - 16 * index, str(value), align="right")


def years_on_the_bars(slide, index, year, value):
    slide.block(100, 275 - 16 * index, 2 * value, 13)
    slide.text(103, 278 - 16 * index, year, align="left", paint=WHITE)
    slide.text(97 + 2 * value, 278 - 16 * index, str(value), align="right", paint=WHITE)


def years_over_the_bars(slide, index, year, value):
    slide.block(100, 265 - 28 * index, 2 * value, 10)
    slide.text(100, 279 - 28 * index, year, align="left")
    slide.text(104 + 2 * value, 267 - 28 * index, str(value), align="left")


def bars_in_tracks(slide, index, year, value):
    slide.block(130, 275 - 16 * index, 170, 11, "#e8e8e8")
    slide.block(130, 275 - 16 * index, 1.5 * value, 11)
    slide.text(100, 277 - 16 * index, year, align="left")
    slide.text(127 + 1.5 * value, 277 - 16 * index, str(value), align="right", paint=WHITE)


def round_ends(slide, index, year, value):
    slide.roundRect(108 + 50 * index, 190, 24, value, 12, stroke=0, fill=1)
    slide.text(120 + 50 * index, 194 + value, str(value))
    slide.text(120 + 50 * index, 177, year)


def bars_as_pictures(slide, index, year, value):
    slide.drawImage(ImageReader(Image.linear_gradient("L")), 108 + 50 * index, 190, 24, value)
    slide.text(120 + 50 * index, 195, str(value))
    slide.text(120 + 50 * index, 177, year)


def cones(slide, index, year, value):
    x, path = 120 + 50 * index, slide.beginPath()
    path.moveTo(x - 15, 190)
    path.lineTo(x, 190 + value)
    path.lineTo(x + 15, 190)
    slide.drawPath(path, stroke=0, fill=1)
    slide.columns(x, 190, {year: value}, paint=None)


@pytest.mark.parametrize(
    "draw",
    [
        values_in_a_row,
        values_in_a_column,
        years_on_the_bars,
        years_over_the_bars,
        bars_in_tracks,
        round_ends,
        bars_as_pictures,
        cones,
    ],
)
def test_each_design_gives_the_same_figures(draw):
    slide = titled()
    for index, (year, value) in enumerate(SALES.items()):
        draw(slide, index, year, value)
    [chart] = slide.charts()
    assert (values_of(chart), chart.series[0].unit) == (SALES, Unit("million", "GBP"))


def test_values_in_a_row_that_do_not_fit_their_bars_are_not_read():
    slide = titled()
    for index, (year, value) in enumerate(SALES.items()):
        slide.block(108 + 50 * index, 150, 24, value)
        slide.text(120 + 50 * index, 275, str(150 - round(value)))
        slide.text(120 + 50 * index, 137, year)
    assert slide.charts() == []


def test_white_bars_on_a_tinted_ground_are_read():
    slide = Slide()
    slide.block(60, 100, 400, 260, "#4bacc6")
    slide.columns(120, 170, SALES, paint=WHITE)
    assert values_of(*slide.charts()) == SALES


def test_an_axis_hidden_in_white_is_not_used():
    slide = titled()
    slide.columns(130, 170, SALES)
    for step in range(5):
        slide.text(100, 167 + 25 * step, str(2 * step), align="right", paint=WHITE)
    assert values_of(*slide.charts()) == SALES


def test_two_bars_drawn_by_eye_are_read_only_under_periods():
    def pair(*categories):
        slide = titled()
        for x, up, value, category in zip((120, 170), (40, 80), ("510", "560"), categories, strict=True):
            slide.block(x - 12, 170, 24, up)
            slide.text(x, 174 + up, value)
            slide.text(x, 157, category)
        return slide.charts()

    [chart] = pair("12/22", "12/23")
    assert [(p.period.month, p.period.year, p.value) for p in chart.series[0].points] == [
        (12, 2022, 510),
        (12, 2023, 560),
    ]
    assert pair("Up", "Down") == []


def test_a_margin_over_bars_is_named_by_the_title_and_the_slide_gives_the_unit():
    slide = titled("EBITDA & Margin (%)")
    slide.text(700, 370, "(Rs in crore)", align="right")
    slide.columns(120, 150, {"FY22": 300, "FY23": 420, "FY24": 510}, 0.2)
    for index, margin in enumerate(["11.5%", "13.0%", "12.4%"]):
        slide.text(120 + 50 * index, 280, margin)
    [chart] = slide.charts()
    assert values_of(chart, "EBITDA Margin") == {"FY22": 11.5, "FY23": 13.0, "FY24": 12.4}
    assert [(s.name, s.unit.scale) for s in chart.series] == [
        ("EBITDA", "crore"),
        ("EBITDA Margin", "percent"),
    ]


def test_a_count_does_not_take_the_unit_of_its_slide():
    slide = titled("Number of stores")
    slide.text(700, 370, "($ in millions)", align="right")
    slide.columns(120, 170, SALES)
    assert slide.charts()[0].series[0].unit == Unit()


def test_a_headline_figure_is_no_title_but_gives_the_unit():
    slide = Slide()
    slide.text(100, 330, "Revenue", 11, bold=True, align="left")
    slide.text(100, 303, "£90.4m", 24, bold=True, align="left")
    slide.text(100, 290, "(2022: £71.2m)", 8, align="left")
    slide.columns(120, 170, SALES)
    [chart] = slide.charts()
    assert (chart.title, chart.series[0].unit) == ("Revenue", Unit("million", "GBP"))


def test_a_title_between_two_charts_heads_the_lower_and_a_column_shares_one():
    def titles(*lines):
        slide = Slide()
        for y, line in zip((370, 222), lines, strict=False):
            slide.text(170, y, line, 11, bold=True)
        slide.columns(120, 260, {"Q1 FY24": 50, "Q2 FY24": 62, "Q3 FY24": 80})
        slide.columns(120, 110, {"FY22": 30, "FY23": 42, "FY24": 55})
        return [chart.title for chart in slide.charts()]

    assert titles("Sales", "Profit") == ["Sales", "Profit"]
    assert titles("Sales") == ["Sales", "Sales"]


def test_a_waterfall_whose_ends_are_cut_short_is_read_if_it_adds_up():
    slide = titled()
    steps = {"FY22": (560, 0, 60), "Price": (20, 60, 20), "Costs": (-15, 65, 15), "FY23": (565, 0, 65)}
    for index, (name, (value, foot, up)) in enumerate(steps.items()):
        slide.block(105 + 50 * index, 170 + foot, 30, up)
        slide.text(120 + 50 * index, 174 + foot + up, str(value))
        slide.text(120 + 50 * index, 157, name)
    assert values_of(*slide.charts()) == {"FY22": 560, "Price": 20, "Costs": -15, "FY23": 565}


@pytest.mark.parametrize("to_full_height", [False, True])
def test_the_parts_of_a_stack_are_named_beside_its_last_bar(to_full_height):
    slide = titled()
    for index, (year, parts) in enumerate({"2021": (30, 15), "2022": (44, 28), "2023": (50, 52)}.items()):
        foot = 150
        for name, paint, value in zip(("Retail", "Online"), PAINTS, parts, strict=False):
            up = 110 * value / sum(parts) if to_full_height else value
            slide.block(105 + 60 * index, foot, 36, up, paint)
            slide.text(123 + 60 * index, foot + up / 2 - 3, str(value), paint=WHITE)
            slide.text(268, foot + up / 2 - 3, name * (index == 2), align="left")
            foot += up
        slide.text(123 + 60 * index, 137, year)
    assert values_of(*slide.charts(), "Online") == {"2021": 15, "2022": 28, "2023": 52}


def test_a_rule_under_two_charts_does_not_join_them():
    slide = Slide()
    slide.line(60, 149, 660, 149)
    for left, top in ((100, 80), (400, 8)):
        for step in range(5):
            slide.text(left - 20, 167 + 25 * step, f"{top * step // 4}", align="right")
        for index, year in enumerate(SALES):
            slide.block(left + 30 * index, 170, 20, 25 * (index % 4 + 1))
            slide.text(left + 10 + 30 * index, 157, year)
    assert [round(values_of(chart)["2020"]) for chart in slide.charts()] == [40, 4]


def test_the_short_dates_of_a_slides_own_chart_are_read_together():
    periods = periods_under(["Nov 25", "Dec 25", "Jan 26"], ["", "", ""])
    assert [(period.year, period.month) for period in periods] == [(2025, 11), (2025, 12), (2026, 1)]


def test_a_line_painted_as_its_outline_is_measured_and_a_rebased_one_has_no_currency():
    slide = titled("Return in US$ (rebased to 100)")
    for step in range(5):
        slide.text(90, 167 + 25 * step, str(25 * step), align="right")
        slide.line(100, 170 + 25 * step, 340, 170 + 25 * step)
    middle = [(120 + 50 * index, 170 + value) for index, value in enumerate(SALES.values())]
    path = slide.beginPath()
    path.moveTo(middle[0][0], middle[0][1] - 1)
    for x, y in [(x, y + 1) for x, y in middle] + [(x, y - 1) for x, y in middle[::-1]]:
        path.lineTo(x, y)
    slide.drawPath(path, stroke=0, fill=1)
    for (x, _), year in zip(middle, SALES, strict=True):
        slide.text(x, 157, year)
    [chart] = slide.charts()
    assert (values_of(chart), chart.series[0].unit) == (pytest.approx(SALES, abs=0.2), Unit())


def test_charts_that_stand_close_are_parted_where_their_categories_start_again():
    slide = Slide()
    for x, title, values in ((120, "Sales", (60, 80)), (225, "Costs", (45, 52))):
        slide.text(x + 25, 275, title, 11, bold=True)
        slide.columns(x, 170, dict(zip(("FY23", "FY24"), values, strict=True)))
    assert {chart.title: values_of(chart)["FY24"] for chart in slide.charts()} == {"Sales": 80, "Costs": 52}
