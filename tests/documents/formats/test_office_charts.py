from decimal import Decimal

import pytest

from clairfin.documents.formats.flow import Flow
from clairfin.documents.formats.office.charts import read_chart
from clairfin.documents.model import Place
from tests.support.office_charts import (
    CLEAR,
    chart,
    extended_chart,
    labels,
    names,
    number_format,
    numbers,
    plot,
    points,
    series,
    title,
    typed,
    value_axis,
)

WHOLE = (1_200_000, 2_400_000, 3_600_000)
MILLIONS = "<dispUnits><builtInUnit val='millions'/></dispUnits>"
THOUSANDS = "<dispUnits><builtInUnit val='thousands'/><dispUnitsLbl/></dispUnits>"
HIDDEN = "<delete/>"
REGIONS = names(["North", "South"])


def read(xml, *around):
    flow = Flow()
    found = read_chart(xml, Place(1, locator="slide 1"), flow, *around)
    return found, " ".join(one.message for one in (*flow.problems, *flow.left_out.problems()))


def figures(xml, *around):
    """Each series as its name, its values and its unit."""
    parts = (
        [one.name, *(str(point.value) for point in one.points), one.unit.currency, one.unit.scale]
        for one in read(xml, *around)[0].series
    )
    return [" ".join(filter(None, each)) for each in parts]


@pytest.mark.parametrize(
    "type", ["bar", "bar3D", "line", "line3D", "area", "area3D", "pie", "pie3D", "ofPie", "doughnut", "radar"]
)
def test_every_plot_by_category_is_read(type):
    assert figures(chart("($m)", plot(series("Sales", (1, 2, 3)), type=type))) == ["Sales 1 2 3 $ million"]


@pytest.mark.parametrize(
    ("heading", "extra", "code", "up", "expected"),
    [
        ("Sales (EUR million)", labels("0.0,,"), "General", "", "1.2 2.4 3.6 EUR million"),
        ("Sales (EUR million)", labels(), "0.0,,", "", "1.2 2.4 3.6 EUR million"),
        ("Sales (EUR billion)", labels("0.0,,"), "General", "", "1.2 2.4 3.6 EUR billion"),
        ("Sales (EUR)", labels("0.0,,"), "General", "", "1.2 2.4 3.6 EUR million"),
        ("Sales (EUR thousand)", labels('0,"m"'), "General", "", "1200 2400 3600 EUR million"),
        ("Sales (EUR million)", labels("0.0"), "General", MILLIONS, "1.2 2.4 3.6 EUR million"),
        ("Sales (EUR million)", "", "General", number_format("0,,"), "1.2 2.4 3.6 EUR million"),
        ("Sales (EUR million)", labels("#,##0"), "General", number_format("0,,"), "1.2 2.4 3.6 EUR million"),
        ("Sales", "", "General", MILLIONS, "1.2 2.4 3.6 million"),
        ("Sales (EUR thousand)", "", "General", THOUSANDS, "1200 2400 3600 EUR thousand"),
        ("Sales", "", "General", "<dispUnits><custUnit val='500'/></dispUnits>", "1200000 2400000 3600000"),
        ("Sales", "", "General", MILLIONS + title("EUR billion"), "1.2 2.4 3.6 EUR billion"),
        (
            "Sales (EUR million)",
            labels(own=typed(0, "1.2"), show=""),
            "General",
            HIDDEN,
            "1.2 2.4 3.6 EUR million",
        ),
    ],
)
def test_a_scale_counts_once_wherever_it_is_stated(heading, extra, code, up, expected):
    assert figures(chart(heading, plot(series("", WHOLE, extra, code=code)), up=up)) == [expected]


def test_a_display_unit_that_contradicts_the_title_gives_no_values():
    found, problems = read(chart("Sales (EUR million)", plot(series("Sales", WHOLE)), up=THOUSANDS))
    assert not found.series and "1,000" in found.unreadable and "slide 1" in problems


def test_a_note_nearby_gives_the_unit_of_amounts_only():
    sales, staff = (chart("", plot(series(name, (1, 2, 3)))) for name in ("Sales", "Employees"))
    assert figures(sales, "Results", ["USD million"]) == ["Sales 1 2 3 USD million"]
    assert figures(staff, "Results", ["USD million"]) == ["Employees 1 2 3"]


def test_points_without_labels_take_the_scale_of_those_with():
    deleted = "<dLbl><idx val='1'/><delete val='1'/></dLbl>"
    both = series("A", WHOLE, labels("0.0,,", own=deleted)), series("B", WHOLE)
    assert figures(chart("($m)", plot(*both), up=HIDDEN)) == [f"{x} 1.2 2.4 3.6 $ million" for x in "AB"]


def test_a_format_may_choose_each_labels_scale():
    sales = series("", (850_000, 1_200_000), labels('[&gt;=1000000]0.0,,"M";0,"K"'))
    assert figures(chart("", plot(sales))) == ["0.85 1.2 million"]


@pytest.mark.parametrize(("extra", "up"), [(labels("0.0%"), ""), ("", number_format("0%"))])
def test_fractions_shown_as_percentages(extra, up):
    assert figures(chart("", plot(series("", (0.142, 0.155), extra)), up=up)) == ["14.2 15.5 percent"]


@pytest.mark.parametrize(
    ("heading", "second", "expected"),
    [
        ("Sales ($m)", title("%"), "Margin 7 8 percent"),
        ("Sales ($m) and margin (%)", "", "Margin 7 8 percent"),
        ("Sales ($m)", "", "Margin 7 8"),
    ],
)
def test_a_second_axis_has_its_own_unit(heading, second, expected):
    plots = plot(series("Sales", (1, 2))), plot(series("Margin", (7, 8)), type="line", axis=3)
    assert figures(chart(heading, *plots, value_axis(second, 3))) == ["Sales 1 2 $ million", expected]


@pytest.mark.parametrize(("space", "first"), [("", 45292), ("<date1904/>", 43830)])
@pytest.mark.parametrize(("code", "expected"), [("mmm yy", "February 2024"), ("yyyy", "February 1, 2024")])
def test_a_date_axis(space, first, code, expected):
    cash = series("Cash", (5, 6), categories=numbers([first, first + 31]))
    [found] = read(chart("", plot(cash), across=number_format(code), space=space))[0].series
    assert (found.points[1].label, found.points[1].period.month) == (expected, 2)


def test_dates_beyond_the_axis_are_left_out():
    cash = series("Cash", (5, 6), categories=numbers([45292, 45323], "mmm yy"))
    xml = chart("", plot(cash), across="<scaling><min val='45300'/></scaling>")
    assert figures(xml) == ["Cash 6"] and "beyond" in read(xml)[1]


def test_levels_of_categories_and_gaps_keep_their_places():
    levels = f"<lvl>{points(['Q3', 'Q4', 'Q1', 'Q2'])}</lvl><lvl>{points([2023, None, 2024])}</lvl>"
    categories = f"<multiLvlStrRef><multiLvlStrCache>{levels}</multiLvlStrCache></multiLvlStrRef>"
    [found] = read(chart("", plot(series("", (None, 2, "#N/A", 4), categories=categories))))[0].series
    assert [(p.period.year, p.period.quarter, p.value) for p in found.points] == [(2023, 4, 2), (2024, 2, 4)]


def test_the_axis_shows_the_first_series_categories_and_their_status():
    both = series("A", (1, 2), categories=names(["2024", "2025F"])), series("B", (3, 4))
    last = read(chart("", plot(*both)))[0].series[1].points[1]
    assert (last.period.year, last.status) == (2025, "forecast")


def test_a_pie_gives_what_its_labels_show_of_its_first_series():
    def pie(show):
        sales = series("Sales", (30, 10), labels(show=show), categories=REGIONS)
        return chart("($m)", plot(sales, series("Old", (1, 1)), type="pie"))

    assert figures(pie("<showPercent/>")) == ["Sales share 75 25 percent"]
    assert "Amounts behind" in read(pie("<showPercent/>"))[1]
    assert figures(pie("<showPercent/><showVal/>")) == ["Sales 30 10 $ million", "Sales share 75 25 percent"]


def test_a_stack_to_100_percent_gives_shares_unless_amounts_are_printed():
    both = series("A", (30, 10), labels()), series("B", (10, 40))
    xml = chart("($m)", plot("<grouping val='percentStacked'/>", *both), up=number_format("0%"))
    assert figures(xml) == ["A 30 10 $ million", "B share 25.0 80.0 percent"]


@pytest.mark.parametrize(
    ("text", "up", "expected", "problem"),
    [
        ("212", "", "100 212", ""),
        ("(200)", "", "100 -200", ""),
        ("$200m", "", "100 200", ""),
        ("950", HIDDEN, "100 950", ""),
        ("950", "", "100", "far from"),
        ("+100%", "", "100 200", "other than"),
        ("+100", HIDDEN, "100 200", "other than"),
        ("Record year", "", "100 200", ""),
    ],
)
def test_a_typed_label_stands_for_the_value_unless_it_is_about_something_else(text, up, expected, problem):
    xml = chart("($m)", plot(series("", (100, 200), labels(own=typed(1, text)))), up=up)
    assert figures(xml) == [f"{expected} $ million"]
    assert problem in read(xml)[1]


def test_labels_from_cells():
    switch = "<showVal val='0'/><extLst><ext><c15:showDataLabelsRange val='1'/></ext></extLst>"
    cells = f"<c15:datalabelsRange><c15:dlblRangeCache>{points([110, 190, 'n/a'])}</c15:dlblRangeCache>"
    extra = f"{labels(show=switch)}<extLst><ext>{cells}</c15:datalabelsRange></ext></extLst>"
    assert figures(chart("", plot(series("", (100, 200, 0), extra)))) == ["110 190"]


def test_a_bridge_leaves_out_its_unseen_base_and_its_padding():
    steps = series("Base", (0, 70, 0), CLEAR), series("Fall", (0, 30, 0), labels("(0);;"))
    xml = chart(
        "", plot("<grouping val='stacked'/>", *steps, series("Total", (100, 0, 70), CLEAR + labels("0;;")))
    )
    assert figures(xml) == ["Fall -30", "Total 100 70"]
    assert "not drawn" in read(xml)[1]


def test_a_filtered_series_is_left_out():
    filtered = (
        f"<extLst><ext><c15:filteredBarSeries>{series('Old', (9,))}</c15:filteredBarSeries></ext></extLst>"
    )
    xml = chart("", plot(series("New", (1, 2)), filtered))
    assert figures(xml) == ["New 1 2"] and "Filtered" in read(xml)[1]


def test_a_scatter_plot_is_read_only_over_dates_or_names():
    def scatter(across):
        held = f"<ser><xVal>{numbers(across)}</xVal><yVal>{numbers([5, 6])}</yVal></ser>"
        return chart("", plot(held, type="scatter"))

    assert figures(scatter([2023, 2024])) == ["5 6"]
    assert "scatter" in read(scatter([0.5, 7]))[0].unreadable


def test_newer_charts_are_read_or_named():
    [bridge] = read(extended_chart("waterfall"))[0].series
    assert (bridge.points[1].label, bridge.points[1].value) == ("Costs", Decimal(-60))
    assert (bridge.unit.scale, bridge.unit.currency) == ("thousand", "EUR")
    assert "histogram" in read(extended_chart("clusteredColumn"))[0].unreadable


@pytest.mark.parametrize("xml", [b"<chartSpace", chart("", plot(series("", ("1x1",))))])
def test_a_damaged_chart_is_named(xml):
    assert "was not read. Its data is damaged." in read(xml)[1]


def test_a_rounded_label_keeps_the_stored_value_for_arithmetic():
    sales = series("", (12_400_000, 15_000_000, 20_000_000), labels("0,,", own=typed(2, "21")))
    [found] = read(chart("($m)", plot(sales)))[0].series
    assert [(p.value, p.stored) for p in found.points] == [(12, Decimal("12.4")), (15, None), (21, None)]


def test_a_plain_stack_has_a_total():
    parts = series("A", (12.4, 20), labels("0")), series("B", (1.2, 0))
    assert figures(chart("", plot("<grouping val='stacked'/>", *parts)))[-1] == "Total 13.6 20"
    assert len(figures(chart("", plot("<grouping val='stacked'/>", *parts, series("", (1, 1), CLEAR))))) == 2
