import pytest

ANNUAL = """
# Kestrel Pumps Inc.

Annual report for the fiscal year ended June 30, 2024

## Statements of income (in millions of US dollars)

| | Year ended June 30, 2024 | Year ended June 30, 2023 |
|---|---|---|
| Revenue | 4,010 | 3,720 |
| Net income | 512 | 468 |
"""
QUARTERLY = """
# Kestrel Pumps Inc.

Quarterly report for the three months ended March 31, 2025. Our fiscal year ends on June 30.

## Statements of income (in millions of US dollars)

| | Three months ended March 31, 2025 | Three months ended March 31, 2024 | Nine months ended March 31, 2025 | Nine months ended March 31, 2024 |
|---|---|---|---|---|
| Revenue | 1,140 | 1,015 | 3,290 | 2,960 |
| Net income | 151 | 133 | 428 | 377 |
"""  # noqa: E501
BY_QUARTER = """
# Kestrel Pumps Inc.

Results for the three months ended March 31, 2025. Our fiscal year ends on June 30.

## Quarterly results (in millions of US dollars)

| | Q4 FY24 | Q1 FY25 | Q2 FY25 | Q3 FY25 |
|---|---|---|---|---|
| Revenue | 1,050 | 1,060 | 1,090 | 1,140 |
| Gross margin | 41.0% | 41.5% | 42.0% | 42.5% |
"""


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was revenue year to date?", "USD 3,290 million"),
        ("Net income so far this year", "USD 428 million"),
        ("What was YTD revenue in March 2024?", "USD 2,960 million"),
        ("What was revenue year to date last year?", "USD 2,960 million"),
        ("What was revenue in the latest quarter?", "USD 1,140 million"),
    ],
)
def test_a_period_is_counted_from_the_latest_report(reports, question, expected):
    answer = reports(question, quarterly=QUARTERLY)
    assert answer.short_answer == expected
    assert "months ended March 31" in answer.answer


def test_a_trailing_year_is_the_last_full_one_brought_up_to_date(reports):
    answer = reports("What was revenue over the trailing twelve months?", annual=ANNUAL, quarterly=QUARTERLY)
    assert (answer.short_answer, answer.claims[0].formula) == ("USD 4,340 million", "4010 + 3290 - 2960")
    assert "year ended March 31, 2025" in answer.answer


def test_a_trailing_year_is_four_quarters(reports):
    assert reports("TTM revenue", by_quarter=BY_QUARTER).short_answer == "USD 4,340 million"


@pytest.mark.parametrize(
    ("question", "texts"),
    [("TTM revenue", {"quarterly": QUARTERLY}), ("TTM gross margin", {"by_quarter": BY_QUARTER})],
)
def test_a_trailing_year_that_cannot_be_added_up_is_not_replaced(reports, question, texts):
    assert reports(question, {"max_risk": 1}, **texts).abstained


def test_each_of_four_quarters_is_not_their_sum(reports):
    answer = reports("What was revenue in each of the last four quarters?", by_quarter=BY_QUARTER)
    assert answer.abstained or answer.short_answer.count(";") == 3


def test_a_fiscal_label_is_given_with_its_dates(reports):
    answer = reports("What was revenue in Q2 FY25?", by_quarter=BY_QUARTER)
    assert "in Q2 FY25 (1 October 2024 to 31 December 2024)" in answer.answer
    assert str(answer.claims[0].citations[0].period_start) == "2024-10-01"


CHANGES = """
# Kestrel Pumps Inc.

Annual report for the year ended December 31, 2024

## Orders (in millions of US dollars)

| | 2024 | 2023 | 2022 | % change 2024 vs. 2023 |
|---|---|---|---|---|
| Pump orders | 1,320 | 1,200 | 1,000 | 10% |
| Valve orders | 420 | 400 | 350 | 5% |
"""


def test_a_printed_change_does_not_answer_for_another_base(likeliest):
    question = "What was the percentage change in pump orders from 2022 to 2024?"
    assert likeliest(question, changes=CHANGES) == "32.00%"
