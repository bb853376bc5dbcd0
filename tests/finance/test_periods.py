import random
from dataclasses import replace
from datetime import date

import pytest

from clairfin.finance.period_parser import find_periods, period_of, resolve_relative
from clairfin.finance.periods import (
    MONTH_NAMES,
    FiscalCalendar,
    Period,
    end_date,
    period_fit,
    periods_between,
    relabelled,
    shift,
    time_order,
    with_year,
)

JUNE, DECEMBER, UNKNOWN = FiscalCalendar(6, 30), FiscalCalendar(12, 31), FiscalCalendar()


def period(label):
    (mention,) = find_periods(label)
    return mention.period


def parts(found):
    return replace(found, label="")


@pytest.mark.parametrize(
    ("labels", "fields"),
    [
        (["FY24", "FY 2024", "FY'24", "fiscal year 2024", "F24"], {"fiscal": True, "months": 12}),
        (["2023-24", "2023/24", "FY2023–24", "2023/2024"], {"fiscal": True, "split": True, "months": 12}),
        (["Q3 2024", "3Q24", "Q3'24", "2024:Q3", "third quarter of 2024"], {"quarter": 3, "months": 3}),
        (["H1 2024", "1H24", "first half of 2024"], {"half": 1, "months": 6}),
        (["July-May of FY24", "Jul–May, FY24"], {"fiscal": True, "month": 5, "months": 11}),
        (
            ["June 2024", "Jun-24", "Jun/24", "2024M06", "06/2024", "June 1-30, 2024"],
            {"month": 6, "months": 1},
        ),
        (
            ["June 30, 2024", "30th June 2024", "2024-06-30", "6/30/2024", "30.06.24", "30 Jun 24"],
            {"month": 6, "day": 30, "months": 0},
        ),
        (["year ended 30 June 2024", "Year-ended June 30, 2024"], {"month": 6, "day": 30, "months": 12}),
        (["13 weeks ended June 29, 2024"], {"month": 6, "day": 29, "months": 3}),
        (["June 2024 quarter", "June quarter 2024", "April-June 2024"], {"month": 6, "months": 3}),
        (["Nine months 2024", "9M24", "Q3 YTD 2024", "first nine months of 2024"], {"months": 9}),
        (["first three quarters of 2024"], {"months": 9}),
        (["Year to date June 30, 2024"], {"month": 6, "day": 30, "months": 0}),
        (["FY24P"], {"fiscal": True, "months": 12, "mark": "provisional"}),
        (["FY24T"], {"fiscal": True, "months": 12, "mark": "target"}),
        (["2023-24 (BE)", "2023-24 BE"], {"fiscal": True, "split": True, "months": 12, "mark": "budget"}),
        (["EFY2024"], {"fiscal": True, "months": 12, "era": "EFY"}),
        (["01/02/2024"], {"months": 0}),
    ],
)
def test_every_spelling_of_a_period_gives_the_same_parts(labels, fields):
    assert {label: parts(period(label)) for label in labels} == dict.fromkeys(
        labels, Period("", 2024, **fields)
    )


@pytest.mark.parametrize(
    "text", ["$2019 million", "Rates may march higher", "2,019", "12.2019", "2000 tonnes"]
)
def test_amounts_and_verbs_are_not_periods(text):
    assert find_periods(text) == []


def test_ordinals_share_the_word_quarter():
    found = find_periods("the second and first quarter in fiscal 2019")
    assert [(m.period.quarter, m.period.year) for m in found] == [(2, 2019), (1, 2019)]


def test_the_items_of_a_list_share_what_one_spells_out():
    found = find_periods("at December 31, 2019 and 2018, and in Q1 and Q2 2024")
    assert [m.period.label for m in found] == ["December 31, 2019", "December 31, 2018", "Q1 2024", "Q2 2024"]


@pytest.mark.parametrize(
    ("header", "same_as"),
    [
        (["Three Months", "Ended June 30,", "2023"], "three months ended June 30, 2023"),
        (["December31,", "2019"], "December 31, 2019"),
        (["FY26", "December"], "December of FY26"),
        (["Year to date", "Q3 2024"], "first nine months of 2024"),
        (["Fiscal", "2019"], "FY19"),
        (["1 April 2018 to 31 March 2019"], "year ended 31 March 2019"),
        (["Jan 1 - Jun 30, 2023"], "six months ended June 30, 2023"),
        (["Prices (Base: FY2015-16=100)", "FY25"], "FY25"),
        (["Output in 2020 (constant 2015 US$)"], "2020"),
    ],
)
def test_header_parts_merge_into_one_period(header, same_as):
    assert parts(period_of(header)) == parts(period(same_as))


@pytest.mark.parametrize(
    "header",
    [
        "2019 vs 2018",
        "Total",
        "YTD 2024",
        "Wages (2013=100)",
        "Index (Q4 2019 = 100)",
        "Output (2018 prices)",
    ],
)
def test_a_header_that_settles_no_one_period_has_none(header):
    assert period_of([header]) is None


@pytest.mark.parametrize(
    ("asked", "found", "calendar", "fit"),
    [
        ("FY24", "2023-24", JUNE, "exact"),
        ("FY24", "year ended 30 June 2024", JUNE, "exact"),
        ("FY24", "30 June 2024", JUNE, "compatible"),
        ("FY24", "FY23", JUNE, "different"),
        ("FY26", "July-May of FY26", JUNE, "different"),
        ("December 2025", "December of FY26", JUNE, "exact"),
        ("December 2026", "December of FY26", JUNE, "different"),
        ("December 2025", "December of FY26", UNKNOWN, "unknown"),
        ("2023", "three months ended December 31, 2023", DECEMBER, "different"),
        ("Q3 2024", "three months ended September 30, 2024", DECEMBER, "exact"),
        ("Q3 2024", "Q3 YTD 2024", DECEMBER, "different"),
        ("fiscal 2022", "52 weeks ended January 28, 2023", FiscalCalendar(1, 28, True), "exact"),
        ("fiscal 2022", "52 weeks ended January 28, 2023", FiscalCalendar(1, 28), "different"),
        ("2017", "EFY2017", UNKNOWN, "unknown"),
    ],
)
def test_a_printed_period_answers_only_for_the_same_stretch_of_time(asked, found, calendar, fit):
    assert period_fit(period(asked), period(found), calendar) == fit


def test_a_fiscal_year_has_no_end_without_a_calendar():
    assert end_date(period("FY24"), UNKNOWN) is None
    assert end_date(period("July-May of FY26"), JUNE) == date(2026, 5, 31)


def test_a_range_is_filled_in_time_order():
    between = periods_between(period("Q1 2025"), period("Q3 2024"))
    assert [each.label for each in between] == ["Q3 2024", "Q4 2024", "Q1 2025"]


def test_relative_and_yearless_periods_are_placed_from_an_anchor():
    anchor = period("March 2024")
    assert resolve_relative("the same month a year earlier", anchor).label == "March 2023"
    assert resolve_relative("last year", anchor).label == "2023"
    assert with_year(period("May"), anchor).label == "May 2023"


@pytest.mark.parametrize("last", range(1, 13))
def test_a_fiscal_year_may_end_in_any_month(last):
    calendar = FiscalCalendar(last)
    closing = end_date(period("FY24"), calendar)
    assert (closing.year, closing.month) == (2024, last)
    assert end_date(period("Q4 FY24"), calendar) == closing
    for month, name in enumerate(MONTH_NAMES, 1):
        year = 2024 if month <= last else 2023
        assert period_fit(period(f"{name} {year}"), period(f"{name} of FY24"), calendar) == "exact"
        assert period_fit(period(f"{name} {year + 1}"), period(f"{name} of FY24"), calendar) == "different"


def random_period(rng):
    year = rng.randint(1995, 2040)
    named = rng.choice([f"{year}", f"FY{year}", f"{year - 1}/{year % 100:02}"])
    part = rng.choice(["", f"Q{rng.randint(1, 4)}", f"H{rng.randint(1, 2)}", rng.choice(MONTH_NAMES)])
    return period(f"{part} {named}".strip())


def test_any_label_that_is_made_parses_back():
    rng = random.Random(4)
    for _ in range(500):
        original = random_period(rng)
        assert parts(period(relabelled(original).label)) == parts(original)


def test_a_step_forward_is_later_different_and_can_be_undone():
    rng = random.Random(5)
    for _ in range(500):
        start, steps, calendar = random_period(rng), rng.randint(1, 20), FiscalCalendar(rng.randint(1, 12))
        later = shift(start, steps=steps, calendar=calendar)
        assert time_order(later, calendar) > time_order(start, calendar)
        assert period_fit(start, later, calendar) == "different"
        assert parts(shift(later, steps=-steps, calendar=calendar)) == parts(start)
        assert len(periods_between(start, later, calendar)) == steps + 1
