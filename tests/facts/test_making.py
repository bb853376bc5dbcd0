from decimal import Decimal

import pytest

from clairfin.documents.reading import read_document
from clairfin.facts.making import facts_of

REPORT = """
# Norland Ferries Annual Report 2023

Table 1. Income (in thousands of dollars)

| | 2023 | 2022 (restated) |
|---|---|---|
| Ticket revenue | 8,511 | 7,904 |
| Cargo revenue | 2,340 | 2,118 |
| Total revenue | 10,851 | 10,022 |

Table 2. Selected data

| | 2023 | 2022 |
|---|---|---|
| Ticket revenue | 8,511 | 7,904 |
| Port charges | 1,260 | 1,175 |
| Number of vessels | 14 | 12 |

Table 3. Crossings

| | 2023 | 2022 |
|---|---|---|
| Day crossings | 2,340 | 2,118 |

Fuel costs fell 4% to $3 million in 2023. The fleet has 310 cabins.
"""


@pytest.fixture(scope="module")
def facts(tmp_path_factory):
    path = tmp_path_factory.mktemp("facts") / "norland.md"
    path.write_text(REPORT)
    return facts_of(read_document(path))


def line_of(facts, item, label):
    return next(line for line in facts.lines if (line.item, line.own) == (item, label))


def test_a_rows_figures_are_one_line_whatever_else_their_headers_say(facts):
    line = line_of(facts, "t0", "Ticket revenue")
    assert [(fact.period.year, fact.value) for fact in line.facts] == [(2023, 8511), (2022, 7904)]
    assert line.whole == "Total revenue"


def test_a_table_with_no_scale_takes_the_one_that_its_figures_have_elsewhere(facts):
    fact = line_of(facts, "t1", "Port charges").facts[0]
    assert (fact.unit.scale, fact.scaled_by) == ("thousand", "twin")


def test_no_scale_is_borrowed_by_a_count_or_by_the_same_digits_under_other_words(facts):
    assert line_of(facts, "t1", "Number of vessels").facts[0].unit.scale == ""
    assert line_of(facts, "t2", "Day crossings").facts[0].unit.scale == ""


def test_a_figure_in_prose_has_its_role_and_says_where_its_period_is_from(facts):
    prose = {line.facts[0].value: line for line in facts.lines if line.sentence}
    assert (prose[4].role, prose[4].direction, prose[3].role) == ("change", -1, "level")
    assert (prose[3].facts[0].period.year, prose[3].facts[0].dated_by) == (2023, "own")
    cabins = prose[Decimal(310)].facts[0]
    assert (cabins.period, cabins.implied[0].year, cabins.dated_by) == (None, 2023, "text")


@pytest.mark.parametrize("day", ["December 31, 9999", "January 1, 0001"])
def test_a_date_at_the_end_of_time_dates_no_report(tmp_path, day):
    path = tmp_path / "report.md"
    path.write_text(f"# Annual report for the year ended {day}\n\n|$m|YTD|\n|---|---|\n|Sales|412|\n")
    assert facts_of(read_document(path)).period is None


@pytest.mark.parametrize(("row", "end_month"), [("Net income", None), ("Exports", 12)])
def test_a_firms_bare_table_is_not_taken_to_go_by_calendar_years(tmp_path, row, end_month):
    path = tmp_path / "figures.csv"
    path.write_text(f"Item,2024,2023\n{row},412,398\nOther,41,39\n")
    assert read_document(path).profile.calendar.end_month == end_month
