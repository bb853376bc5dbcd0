"""Questions on an invented company's accounts. Each expected figure was worked out by hand."""

import pytest

ACME = """
# Acme Tools Inc. Annual Report 2024

## Consolidated Statements of Income

(In millions of dollars, except per share amounts)

| | 2024 | 2023 | 2022 |
|---|---|---|---|
| Net sales | $1,200 | $1,000 | $800 |
| Cost of sales | (720) | (650) | (560) |
| Gross profit | 480 | 350 | 240 |
| Research and development expense | (60) | (50) | (40) |
| Operating income | 300 | 200 | 120 |
| Net income | 240 | 150 | 90 |
| Earnings per share — basic | $2.50 | $1.60 | $0.95 |
| Earnings per share — diluted | $2.40 | $1.50 | $0.90 |

## Consolidated Balance Sheets

(In millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Cash and cash equivalents | $100 | $80 |
| Inventories | 200 | 160 |
| Total current assets | 600 | 500 |
| Total assets | 2,200 | 1,800 |
| Total current liabilities | 400 | 250 |

## Regions

Table 3. Net sales by region (in millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| US and Canada | 600 | 550 |
| Germany | 360 | 330 |
| Japan | 240 | 120 |
| Total | 1,200 | 1,000 |

Table 4. Online net sales by region (in millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| US and Canada | 110 | 90 |
| Germany | 45 | 30 |
| Japan | 15 | 10 |

Table 5. Net sales (in millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| **Regional operations** | | |
| Repairs | 50 | 10 |
| Rentals | 20 | 19 |

Table 6. Other measures (in millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Adjusted EBIT | 310 | 205 |

Table 7. Operating loss of the robotics unit (in millions of dollars)

| | Q1 2024 | Q2 2024 | Q3 2024 | Q4 2024 |
|---|---|---|---|---|
| Operating loss | (4) | (9) | (6) | (2) |
"""


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was Acme's revenue in 2023?", "$1,000 million"),
        ("How much was COGS in 2024?", "$720 million"),
        ("What was diluted earnings per share in 2024?", "$2.40 per share"),
        ("How much was research and development spending in 2022?", "$40 million"),
        ("What were net sales in 2023 and 2024, respectively?", "$1,000 million; $1,200 million"),
        ("By how much did operating income change from 2022 to 2024?", "$180 million"),
        ("By what percentage did net sales grow in 2024?", "20.0%"),
        ("By how many dollars did net sales grow in 2024?", "$200 million"),
        ("What was the CAGR of net sales from 2022 to 2024?", "22.47%"),
        ("What was the average cost of sales from 2022 to 2024?", "$643.33 million"),
        ("What was the gross margin in 2024?", "40.0%"),
        ("What was the current ratio in 2024?", "1.5"),
        ("What was the return on assets in 2024?", "12.00%"),
        ("What was stock cover in 2024, defined as inventories / total current liabilities?", "0.5"),
        ("What were net sales in 2024, in billions? Round to one decimal place.", "$1.2 billion"),
        ("What share of net sales came from Germany in 2024?", "30.0%"),
        ("What were online net sales in Japan in 2024?", "$15 million"),
        ("Which region's net sales grew fastest in 2024?", "Japan"),
        ("Which had higher net sales in 2024, Germany or US and Canada?", "US and Canada"),
        ("In which quarter did the robotics unit post its biggest operating loss?", "Q2 2024"),
        ("In how many years was net income above $100 million?", "2"),
        ("Did the current ratio improve in 2024?", "No, 2; 1.5"),
    ],
)
def test_it_answers(reports, question, expected):
    assert reports(question, acme=ACME).short_answer == expected


def test_the_likeliest_reading_of_a_sum_in_everyday_words_is_right(likeliest):
    question = "What did net sales in Germany and Japan add up to in 2023?"
    assert likeliest(question, acme=ACME) == "$450 million"


@pytest.mark.parametrize(
    "question",
    [
        "What were net sales in 2019?",
        "What were net sales in France in 2024?",
        "What was adjusted net income in 2024?",
        "What was adjusted EBITDA in 2024?",
        "What is the forecast of net income for 2024?",
        "What were total non-current liabilities in 2024?",
        "How many people did Acme employ in 2024?",
        "report",
        "Is Acme's current ratio healthy?",
        "Why did inventories rise in 2024?",
    ],
)
def test_a_near_miss_is_an_abstention(reports, question):
    assert reports(question, acme=ACME).abstained


def test_a_regions_whole_is_likelier_than_its_online_part(likeliest):
    assert likeliest("What were total net sales in the US and Canada in 2024?", acme=ACME) == "$600 million"


def test_an_answer_states_the_definition_that_it_assumed(reports):
    answer = reports("What was the return on assets in 2024?", acme=ACME)
    assert "is taken as" in answer.answer
    assert "average total assets" in answer.answer
