"""Causes, descriptions and figures that only an invented report's prose gives."""

import pytest

REVIEW = """
# Norland Ferries Annual Report 2023

Fuel costs rose 9% in 2023, mainly due to dearer diesel. Freight revenue fell because a port closed.

Fuel costs fell 4% in 2022, reflecting fewer sailings.

Wages increased by $2 million in 2023. The increase was driven by overtime.

Passenger numbers were higher in 2023.

Owing to a mild winter, heating costs declined.

Repair costs rose in 2023, primarily as a result of:

- two engine failures;
- a hull survey.

Deferred fares represent tickets sold for crossings that have not yet taken place.

Port charges consist primarily of berthing fees, pilotage and waste disposal.

Vessels are depreciated using the straight-line method.

Ada Lindqvist has served as Chief Financial Officer since 2020.

Ticket revenue fell by $4 million, or 8%, to $46 million in 2023 from $50 million in 2022.

Rent was $3 million and $2 million in 2023 and 2022, respectively.

Rural inflation was 9.2 percent in 2023, whereas urban inflation was 9.0 percent.

Capital expenditure is expected to reach $70 million in 2024.

Gross debt was $300 million in 2023.

We bought back 20,000 shares for $3 million in 2023.

## Outlook

We do not expect to pay a dividend before the new vessel is delivered.

Fares are expected to rise by more than 2% next year, because we will pass on higher pilotage fees.

## Principal risks

The main risks to the business are:

- storms that close the strait;
- a shortage of certified officers;
- tighter limits on sulphur emissions.

The fleet's insurance does not cover:

- damage by ice;
- acts of war.

## Advisers

| Role | Firm | Office |
|---|---|---|
| Auditor | Hallberg & Moe | Bergen |
| Legal counsel | Strand Partners | Oslo |
| Registrar | Fjord Securities Services | Stavanger |
"""


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Why did fuel costs rise in 2023?", "dearer diesel"),
        ("Why did fuel costs go down in 2022?", "fewer sailings"),
        ("What was the reason for the increase in wages?", "overtime"),
        ("What explains the drop in freight revenue in 2023?", "a port closed"),
        ("Why did heating costs fall?", "a mild winter"),
        ("Why did repair costs rise?", "two engine failures"),
        ("What do deferred fares represent?", "tickets sold for crossings"),
        ("What is included in port charges?", "berthing fees, pilotage and waste disposal"),
        ("How are vessels depreciated?", "straight-line method"),
        ("Who is the chief financial officer?", "Ada Lindqvist"),
        ("Who is the auditor?", "Hallberg & Moe"),
        ("Why are fares expected to rise?", "higher pilotage fees"),
    ],
)
def test_the_words_that_answer_are_quoted(reports, question, words):
    assert words in reports(question, review=REVIEW).short_answer


def test_a_quotation_runs_over_a_list_and_cites_each_item(reports):
    answer = reports("What are the main risks to the business?", review=REVIEW)
    quotes = " ".join(each.quote for each in answer.claims[0].citations)
    for item in ("storms", "certified officers", "sulphur"):
        assert item in answer.short_answer and item in quotes


def test_a_quotation_leaves_out_what_is_not_needed(reports):
    answer = reports("Why did fuel costs rise in 2023?", review=REVIEW)
    assert "Freight" not in answer.answer
    assert "Fuel costs rose 9% in 2023, mainly due to dearer diesel." in answer.answer


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What is the outlook for the dividend?", "do not expect to pay a dividend"),
        ("What does the fleet's insurance say about damage by ice?", "does not cover"),
    ],
)
def test_a_quotation_keeps_its_negation(likeliest, question, words):
    assert words in likeliest(question, review=REVIEW)


def test_a_quoted_cell_is_given_with_its_row_and_column(reports):
    assert "Hallberg & Moe (Auditor, Firm)" in reports("Who is the auditor?", review=REVIEW).answer


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What were ticket sales in 2022?", "$50 million"),
        ("How much was rent in 2022?", "$2 million"),
        ("What was urban inflation in 2023?", "9.0%"),
        ("How much capital expenditure is expected in 2024?", "$70 million"),
        ("How many shares were bought back in 2023?", "20,000 shares"),
    ],
)
def test_a_figure_is_found_by_metric_period_and_role(reports, question, expected):
    assert reports(question, review=REVIEW).short_answer == expected


def test_a_level_is_likelier_than_the_fall_that_led_to_it(likeliest):
    assert likeliest("What was ticket revenue in 2023?", review=REVIEW) == "$46 million"


def test_a_fall_in_prose_is_a_negative_change(likeliest):
    assert likeliest("What was the change in ticket revenue in 2023?", review=REVIEW) == "-$4 million"


@pytest.mark.parametrize(
    "question",
    [
        "Why did fuel costs fall in 2023?",
        "Why did fuel costs rise in 2019?",
        "Why did passenger numbers rise in 2023?",
        "Why did catering revenue fall?",
        "What does goodwill consist of?",
        "Who is the chief operating officer?",
        "How much were port charges?",
        "How much was rent in 2021?",
        "What was net debt in 2023?",
        "What was Swedish ticket revenue in 2023?",
    ],
)
def test_a_near_miss_is_an_abstention(reports, question):
    assert reports(question, review=REVIEW).abstained
