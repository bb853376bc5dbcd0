from decimal import Decimal

from clairfin.documents.model import Chart, Place, Point, Series
from clairfin.finance.periods import FiscalCalendar
from clairfin.finance.units import Unit
from clairfin.reasoners.local.charts import ChartSheet
from clairfin.reasoners.local.sheets import Setting

SETTING = Setting("d", FiscalCalendar(), None, frozenset(), frozenset())


def sheet(series, notes=()):
    bars = tuple(
        Series(name, "bar", Unit(), tuple(Point(label, Decimal(1), Place(1)) for label in labels))
        for name, labels in series.items()
    )
    return ChartSheet(SETTING, Chart("c0", Place(1), "Figure 3. Harvest", bars, notes=notes))


def test_a_legend_that_only_sorts_the_categories_gives_sections_and_not_rows():
    lines = sheet({"Grains": ["Rice", "Wheat"], "Drinks": ["Tea"]}).lines
    assert [(line.sections[0].text, line.row.text) for line in lines] == [
        ("Grains", "Rice"),
        ("Grains", "Wheat"),
        ("Drinks", "Tea"),
    ]


def test_series_that_share_categories_are_rows():
    lines = sheet({"North": ["Rice", "Tea"], "South": ["Rice", "Tea"]}).lines
    assert [(line.row.text, line.column.text) for line in lines[:2]] == [("North", "Rice"), ("North", "Tea")]


def test_an_undated_chart_takes_its_period_from_a_note_but_not_from_its_source():
    notes = ("Data are for 2021.", "Source: Farm Survey 2023.")
    assert [period.year for period in sheet({"": ["Rice"]}, notes).implied_periods] == [2021]
