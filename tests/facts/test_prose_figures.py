from decimal import Decimal

import pytest

from clairfin.documents.model import Passage, Place, Profile
from clairfin.facts.prose.passage_figures import prose_figures
from clairfin.finance.periods import Period

JULY_2024 = Profile(period=Period("July 2024", 2024, month=7, months=1))


def read(text, profile=None):
    return prose_figures(Passage("p0", text, Place()), profile or Profile())


def years(text, profile=None):
    return [each.period and each.period.year for each in read(text, profile)]


def names(text):
    def name(each):
        kept = [i for a, b in each.name for i in range(a, b) if not any(s.holds(i) for s in each.foreign)]
        return "".join(text[i] for i in kept)

    return [name(each) for each in read(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Exports rose to $5.1 billion in FY24 from $4.8 billion in FY23.", [2024, 2023]),
        ("Exports fell from $5.1 billion in 2022 to a still high $4.8 billion in 2023.", [2022, 2023]),
        (
            "Rent was $3 million, $2 million and $1 million in 2019, 2018 and 2017, respectively.",
            [2019, 2018, 2017],
        ),
        ("For the years ended June 30, 2019 and 2018, rent was $31 and $22, respectively.", [2019, 2018]),
        ("Rent was $9 million in 2019, $8 million in 2018 and $7 million in 2017.", [2019, 2018, 2017]),
        ("Rent was $9 million in 2019, compared with $8 million a year earlier.", [2019, 2018]),
        ("At 31 March 2019 the provision was £5.9m (2018: £5.5m).", [2019, 2018]),
        ("Sales rose by $4 million, or 8%, to $54 million in 2019 compared to 2018.", [2019, 2019, 2019]),
        ("In 2019 compared to 2018, sales rose from $50 million to $54 million.", [2018, 2019]),
        ("Sales increased $4 million from 2018 to 2019.", [2019]),
        ("In 2021, wages were $5 million, while rent was $2 million.", [2021, 2021]),
        ("Wages were $5 million in 2021, and in 2020 they were $4 million.", [2021, 2020]),
        ("In 2025 bad debts were $8 million ($7 million in 2024).", [2025, 2024]),
        ("Bad debts were $8 million ($7 million in 2024).", [None, 2024]),
        ("At 31 December 2022 cash was £1,046 (2021, £886).", [2022, 2021]),
        ("The drive that began in 2021 had reached 41% of homes by the end of 2022.", [2022]),
        ("Wages rose in 2021. The increase was due to bonuses of $2 million.", [2021]),
        ("Fees rose $5, or 3%, and $4, or 2%, in 2019 and 2018, respectively.", [2019, 2019, 2018, 2018]),
    ],
)
def test_each_figure_gets_its_own_year(text, expected):
    assert years(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "We issued $500 million of notes due 2031.",
        "Charges under the 2017 Restructuring Plan were $4 million.",
        "Emissions have fallen 29% since 2014.",
        "We borrowed a total of $24 million in 2018 and 2017.",
        "The plant opened in 2009. Its staff number 450.",
        "Sales rose $4 million compared to 2018.",
    ],
)
def test_a_period_that_does_not_date_the_figure_is_not_given_to_it(text):
    assert years(text) == [None]


def test_a_base_does_not_inherit_the_current_period():
    assert years("Sales rose to $54 million in 2019, up from $50 million.") == [2019, None]


def test_the_previous_month_is_counted_from_the_sentences_month():
    _, base = read("The rate fell to 9.1 percent in January 2026 from 9.4 percent in the previous month.")
    assert (base.period.year, base.period.month) == (2025, 12)


def test_a_bare_year_in_brackets_is_the_same_part_of_that_year():
    _, base = read("In the fourth quarter of 2022, cleaning cost $6.0 million (2021: $19.0 million).")
    assert (base.period.year, base.period.quarter) == (2021, 4)


def test_a_bare_quarter_that_is_a_base_comes_before_its_level():
    _, base = read("Growth was 7.8 percent in Q1 2024, as against 8.6 percent in Q4.")
    assert (base.period.year, base.period.quarter) == (2023, 4)


def test_current_year_as_a_kind_of_loss_is_no_period():
    text = "For the year ended December 31, 2021, current year losses included $137 million for floods."
    assert years(text, JULY_2024) == [2021]


def test_a_year_ago_is_counted_from_a_bare_month():
    text = "Fares rose 3.4 percent in the 12 months ending in May, down from 4.7 percent a year ago."
    assert years(text, JULY_2024) == [2024, 2023]


def test_a_remark_on_a_figure_does_not_date_it():
    assert years("Fares have risen 2 percent, in line with the average of 2019.", JULY_2024) == [None]


def test_a_closing_period_covers_a_list_of_bracketed_figures():
    assert years("Fuel (3%); Rent (4%); and Wages (5%) all rose in 2021.", JULY_2024) == [2021] * 3


def test_last_year_and_bare_months_are_counted_from_the_report():
    assert years("Output grew 3.1 percent last year.", JULY_2024) == [2023]
    assert years("Unemployment was 4.0 percent in May and 3.7 percent in December.", JULY_2024) == [
        2024,
        2023,
    ]


def test_a_bare_month_in_a_paragraph_about_another_year_gets_no_year():
    assert years("Prices soared in 2022. Inflation was 7.1 percent in June.", JULY_2024) == [None]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Growth is expected to reach 4.5 percent in 2027, up from 2.0 percent in 2024.",
            ["forecast", "actual"],
        ),
        ("Inflation was 3.4 percent, above the 2 percent target.", ["actual", "target"]),
        ("The deficit is estimated at 5.6 percent of GDP.", ["estimate"]),
        ("Costs of $4 million are expected to be recognized over 2.5 years.", ["actual", "forecast"]),
        ("The projected benefit obligation was $40 million.", ["actual"]),
    ],
)
def test_status_follows_the_figures_own_words(text, expected):
    assert [each.status for each in read(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Sales fell by $4 million, or 8%, to $46 million from $50 million.",
            ["change", "change", "level", "base"],
        ),
        ("Credit growth rose to 8.6 percent compared to 7.8 percent growth a year ago.", ["level", "base"]),
        ("The decrease in bookings of $539 million was due to fewer releases.", ["change"]),
        ("Rates ranged from 2.5% to 4.0%.", ["bound", "bound"]),
        ("We received $5 million from customers and paid $2 million to lenders.", ["level", "level"]),
    ],
)
def test_roles(text, expected):
    assert [each.role for each in read(text)] == expected


def test_the_size_of_a_fall_is_printed_positive_and_signed_negative():
    change, level = read("Imports fell by 5 percent to $95 million.")
    assert (change.figure.value, change.signed_value, level.signed_value) == (5, -5, 95)


def test_a_figure_is_named_by_its_own_clause():
    rural, urban = names("Rural inflation stood at 9.2 percent, whereas urban inflation was 9.0 percent.")
    assert "Rural" in rural and "urban" not in rural
    assert "urban" in urban and "Rural" not in urban


def test_a_bare_figure_takes_the_name_of_the_one_that_it_continues():
    assert all("Exports" in name for name in names("Exports rose 4% to $52 million from $50 million."))


def test_respectively_pairs_names_with_figures():
    federal, state = names("We had federal and state tax credits of $4 million and $8 million, respectively.")
    assert "federal" in federal and "state" not in federal and "tax credits" in federal
    assert "state" in state and "federal" not in state


def test_a_number_in_a_name_is_not_a_figure():
    assert [each.figure.value for each in read("The FTSE 100 rose 4% as the 787 programme resumed.")] == [4]


def test_an_earlier_growth_rate_is_a_change_like_the_one_that_it_is_compared_with():
    _, earlier = read("Output fell by 1.4 percent in 2023, compared with a rise of 6.9 percent in 2022.")
    assert (earlier.role, earlier.signed_value, earlier.period.year) == ("change", Decimal("6.9"), 2022)


def test_a_length_of_time_keeps_its_unit():
    [life] = read("The remaining life is 14.3 years.")
    assert life.figure.unit.measure == "years"


def test_the_year_of_a_citation_dates_nothing():
    assert years("The fee is 0.2% of the fare (Olsen et al (2022)).") == [None]


def test_a_bare_month_after_its_base_is_the_reports_latest():
    text = "Inflation slowed from its peak of 12.2 percent in August 2022 to 1.2 percent in May."
    assert years(text, JULY_2024) == [2022, 2024]


def test_one_aim_covers_its_list_but_not_the_present_level():
    text = (
        "The port aims to cut waste by 25 percent and lift recycling to 60 percent (currently at 40 percent)."
    )
    assert [each.status for each in read(text)] == ["target", "target", "actual"]


def test_a_bracketed_figure_in_the_same_unit_is_the_earlier_one():
    found = read("Large shippers represented 49% (53%) of bookings in 2019.")
    assert [(each.role, each.period and each.period.year) for each in found] == [
        ("level", 2019),
        ("base", None),
    ]


def test_a_footnote_mark_does_not_join_two_sentences():
    first, second = read("Fares rose 3%.² Tolls fell 4%.")
    assert first.sentence != second.sentence


@pytest.mark.parametrize("adjective", ["moderate", "lower", "reduced"])
def test_an_adjective_of_movement_does_not_turn_a_level_into_a_fall(adjective):
    (figure,) = read(f"Growth slowed in May to a {adjective} 1.5 percent.")
    assert (figure.role, figure.signed_value) == ("level", Decimal("1.5"))


def test_a_revised_figure_can_be_what_a_change_starts_from():
    text = "Tolls rose from a revised $13 million in 2023 to $15 million in 2024."
    assert [each.role for each in read(text)] == ["base", "level"]
