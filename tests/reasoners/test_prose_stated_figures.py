import pytest

from clairfin.finance.period_parser import period_of
from clairfin.reasoners.local.prose import with_stated_figure
from clairfin.state.claims import Approach, Claim, Operand
from tests.support.prose import chosen, figure_picks, shelf_of, stated

TEXT = (
    "Ticket revenue fell by $4 million, or 8%, to $46 million in 2023 from $50 million in 2022.",
    "Rent was $3 million and $2 million in 2023 and 2022, respectively.",
    "Cargo volumes grew by 5.5 percent in 2023, compared with 2.5 percent in 2022.",
    "Rural inflation was 9.2 percent in 2023, whereas urban inflation was 9.0 percent.",
    "Capital expenditure is expected to reach $70 million in 2024.",
    "Gross debt was $300 million in 2023.",
)


@pytest.mark.parametrize(
    ("metric", "period", "value"),
    [
        ("ticket revenue", "2023", 46),
        ("ticket sales", "2022", 50),
        ("rent", "2022", 2),
        ("change in ticket revenue", "2023", -4),
        ("decrease in ticket revenue", "2023", 4),
        ("growth of ticket revenue", "2023", -8),
        ("growth of cargo volumes", "2022", 2.5),
        ("urban inflation", "2023", 9.0),
        ("expected capital expenditure", "2024", 70),
    ],
)
def test_a_figure_is_found_by_metric_period_and_role(metric, period, value):
    assert stated(metric, period, *TEXT) == value


@pytest.mark.parametrize(
    ("metric", "period"),
    [
        ("rent", "2021"),
        ("net debt", "2023"),
        ("capital expenditure", "2024"),
        ("budgeted rent", "2023"),
        ("Swedish ticket revenue", "2023"),
        ("cargo volumes", "2023"),
        ("decrease in cargo volumes", "2023"),
        ("inflation", "2023"),
    ],
)
def test_a_near_miss_is_not_picked(metric, period):
    assert stated(metric, period, *TEXT) is None


def test_a_part_is_too_unsure_to_conflict_with_a_cell_for_the_whole():
    [(_, whole)] = figure_picks("revenue", "2023", "Revenue was $90 million in 2023.")
    parts = figure_picks("revenue", "2023", "Catering revenue was $9 million in 2023.")
    assert whole.confidence > 0.85
    assert all(pick.confidence < 0.8 for _, pick in parts)


def test_a_count_is_not_answered_with_money():
    text = "We bought back 20,000 shares for $3 million in 2023."
    assert stated("shares bought back", "2023", text, question="How many shares were bought back?") == 20000


def test_a_figure_that_the_question_gives_is_not_its_answer():
    text, question = "Of the 50 ships ordered in 2023, 42 were delivered.", "Of the 50 ships, how many came?"
    assert stated("ships delivered", "2023", text, question=question) == 42


@pytest.mark.parametrize(("country", "value"), [("Norway", 7.5), ("Sweden", 2.5), ("Finland", None)])
def test_each_name_in_a_list_keeps_its_own_figure(country, value):
    text = "The largest sources of passengers in 2023 were Norway (7.5 million) and Sweden (2.5 million)."
    assert stated(f"passengers from {country}", "2023", text) == value


def test_an_undated_figure_takes_the_period_that_its_paragraph_is_about():
    text = "Revenue rose in 2022 compared with 2021. Rent was $2 million."
    assert (stated("rent", "2022", text), stated("rent", "2023", text)) == (2, None)


def test_a_run_of_figures_too_long_to_be_a_sentence_is_not_read_as_one():
    assert stated("rent", "2023", " ".join(f"rent ${amount} million" for amount in range(1, 200))) is None


REWORDED = (
    "Fare inflation on island routes reached a peak of 8.3 percent in April 2023.",
    "Income in 2023 consisted of 9.5 percent subsidies and 90.5 percent fares.",
    "The 30 ferries registered in just 4 countries call at more than 160 ports.",
    "The ten largest shippers represented 49% (53%) of freight bookings in 2023.",
    "Bulk cargo made up 20% of tonnage in 2023.",
    "Car and coach bookings accounted for 80 percent (62 percent and 18 percent respectively) of sales.",
)


@pytest.mark.parametrize(
    ("question", "metric", "period", "value"),
    [
        ("How high did it get?", "island fare inflation climb to at its worst", "April 2023", 8.3),
        ("What share of income came as subsidies?", "share of income came as subsidies", "2023", 9.5),
        ("How many ports do the ferries call at?", "number of ports the ferries call at", "2023", 160),
        ("What share was theirs?", "share of freight bookings of the ten largest shippers", "2023", 49),
        ("What share was bulk cargo?", "share of bulk cargo in tonnage", "2023", 20),
        ("What share of sales were car bookings?", "share of car bookings in sales", "2023", 62),
        ("How high did it get?", "cabin inflation on island routes", "April 2023", None),
        ("How many cranes do the ferries have?", "number of cranes the ferries have", "2023", None),
    ],
)
def test_a_rewording_is_matched_and_another_thing_is_not(question, metric, period, value):
    assert stated(metric, period, *REWORDED, question=question) == value


def test_a_rewording_is_less_sure_than_the_reports_own_words():
    text = "Berthing fees paid to harbour boards were $6 million in 2023."
    [(_, exact)] = figure_picks("berthing fees paid to harbour boards", "2023", text)
    [(_, loose)] = figure_picks("berthing fees paid to harbour boards overseas", "2023", text)
    assert exact.features["prose_doubt"] < loose.features["prose_doubt"]
    assert exact.confidence > loose.confidence


@pytest.mark.parametrize(("base", "value"), [("month on month", 0.4), ("year on year", 6.1)])
def test_a_change_on_the_month_is_not_one_on_the_year(base, value):
    text = (
        "Month-on-month, diesel prices rose by 0.4 percent in June 2023.",
        "Year-on-year, diesel prices rose by 6.1 percent in June 2023.",
    )
    question = f"How much did diesel prices rise {base} in June 2023?"
    assert stated("growth of diesel prices", "June 2023", *text, question=question) == value


def test_inflation_may_be_stated_as_a_rise_over_twelve_months():
    text = "Diesel prices rose 4.8 percent in the 12 months ending in May 2023."
    assert stated("diesel inflation", "May 2023", text) == 4.8
    assert stated("diesel inflation", "April 2023", text) is None


def test_a_whole_is_preferred_to_some_of_it():
    text = ("About 500 employees were union members in 2023.", "Our total workforce was 1,600 in 2023.")
    assert stated("number of employees", "2023", *text, question="How many employees are there?") == 1600


def test_a_sentence_cut_by_a_break_keeps_its_subject():
    assert stated("harbour dues", "2023", "On balance, harbour dues totalled", "$7 million in 2023.") == 7


def test_an_undated_figure_does_not_serve_for_both_periods_of_a_comparison():
    operands = [
        Operand(name=name, metric="rent", period=period_of([quarter]))
        for name, quarter in (("a", "Q1 2023"), ("b", "Q2 2023"))
    ]
    approach = Approach(type="FACT_NUMERIC", formulas=["b - a"])
    claim = Claim(text="How did rent change?", operands=operands, approaches=[approach])
    assert chosen(claim, shelf_of(["Rent was $2 million."])).picks == []


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("How much debt did the shipyards shed between 2018 and 2022?", [5]),
        ("How much debt did the shipyards shed between 2015 and 2022?", []),
        ("How much debt did the shipyards shed in 2018 and 2022, respectively?", []),
    ],
)
def test_the_whole_question_is_matched_where_its_parse_found_nothing(question, values):
    shelf = shelf_of(["Between 2018 and 2022, the shipyards shed a cumulative $5 million in debt."])
    approach = Approach(type="FACT_NUMERIC", formulas=["a + a"])
    garbled = Claim(text=question, operands=[Operand(name="a", metric="cranes")], approaches=[approach])
    picks = chosen(with_stated_figure(garbled), shelf).picks
    assert [shelf.copy(pick.evidence).quantity.value for pick in picks] == values
