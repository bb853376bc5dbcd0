import pytest

from tests.support.prose import figure_picks, stated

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
