"""Questions whose likeliest figure is the wrong one, and others that only look hard."""

import pytest

RAILWAY = """
# Norland Railway Corporation Annual Report

For the fiscal year ended June 30, 2024

## Consolidated Statements of Income

(In millions of dollars, except per share amounts)

| | Year ended June 30, 2024 | Year ended June 30, 2023 |
|---|---|---|
| Total revenue | 1,200 | 1,000 |
| Driver costs | 310 | 280 |
| Depreciation | 95 | 88 |
| Net income | 240 | 150 |
| Diluted earnings per share | $2.40 | $1.50 |
| Weighted average diluted shares | 100.3 | 99.8 |

Table 2. Revenue by segment (in millions of dollars)

| | Year ended June 30, 2024 | Year ended June 30, 2023 |
|---|---|---|
| Freight | 700 | 610 |
| Passenger | 420 | 330 |
| Property | 80 | 60 |
| Total | 1,200 | 1,000 |

Table 3. Debt (in millions of dollars)

| | June 30, 2024 | June 30, 2023 |
|---|---|---|
| Notes due 2027 | 450 | 455 |
| Notes due 2031 | 610 | 615 |

Table 4. Volumes

| | Carloads in 2024 | Change from 2023 (%) |
|---|---|---|
| Grain | 8,100 | 6.5 |
| Timber | 3,900 | -2.5 |

At June 30, 2024 we had 5,200 employees. Our subsidiary Tracklink sells signalling software.
"""

HALF_YEAR = """
# Norland Railway Corporation Quarterly Report

## Consolidated Statements of Income

(In millions of dollars)

| | Six months ended June 30, 2024 | Six months ended June 30, 2023 |
|---|---|---|
| Revenue | 640 | 590 |

Table 2. Results for the quarter (in millions of dollars)

| | Three months ended June 30, 2024 | Three months ended June 30, 2023 |
|---|---|---|
| Revenue | 335 | 301 |
"""

FACTSHEET = """
# Norland Income Trust factsheet, January 2024

Sector weights (%)

| | Fund |
|---|---|
| Financials | 31.2 |
| Consumer staples | 9.4 |
"""

BANKS = """
# Quarterly Banking Profile, 2024

Table 1. All insured institutions (in millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Net income | 268,200 | 254,100 |

Table 2. Community banks (in millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Net income | 25,900 | 26,500 |
"""

PRICES = "# Commodity prices, base 2010\n\n| | Copper ($/mt) | Nickel ($/mt) |\n|---|---|---|\n" + "".join(
    f"| {year} | {3000 + 7 * year} | {9000 + 3 * year} |\n" for year in range(1995, 2025)
)


@pytest.mark.parametrize(
    "question",
    [
        "What was monthly net income in fiscal 2024?",
        "quarterly net income",
        "What was revenue in the latest quarter?",
        "What was net income in calendar 2024?",
        "What was Bergline's net income in fiscal 2024?",
        "How much revenue did Tracklink have in fiscal 2024?",
    ],
)
def test_another_period_or_entity_is_not_answered_with_the_issuers_year(reports, question):
    assert reports(question, railway=RAILWAY).abstained


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("diluted shares FY24", "100.3 million"),
        ("What were driver costs in fiscal 2024?", "$310 million"),
        ("How much were the notes due 2027?", "$450 million"),
        ("How many people work at the company?", "5,200"),
        ("Return the net income for fiscal 2023.", "$150 million"),
        ("What was depreciaton in fiscal 2024?", "$95 million"),
        ("By what percentage did grain carloads change?", "6.5%"),
    ],
)
def test_it_answers(reports, question, expected):
    assert reports(question, railway=RAILWAY).short_answer.startswith(expected)


def test_revenue_by_segment_is_never_the_total(likeliest):
    answer = likeliest("What was revenue by segment in fiscal 2024?", railway=RAILWAY)
    assert [each.partition(" (")[0] for each in answer.split("; ")] == [
        "$700 million",
        "$420 million",
        "$80 million",
    ]


def test_the_latest_quarter_is_three_months(reports):
    assert reports("What was revenue in the latest quarter?", half=HALF_YEAR).short_answer == "$335 million"


@pytest.mark.parametrize("question", ["What is the share price?", "What is the ongoing charge?"])
def test_a_sectors_weight_is_no_price_or_charge(reports, question):
    assert reports(question, factsheet=FACTSHEET).abstained


def test_the_latest_price_is_the_series_last(reports):
    assert "17,168" in reports("What is the latest copper price?", prices=PRICES).short_answer


def test_a_kind_of_bank_does_not_answer_for_all_banks(reports):
    answer = reports("What was the net income of all banks in 2024?", banks=BANKS)
    assert answer.short_answer in ("$268,200 million", "")


def test_the_table_that_is_asked_for_answers_and_is_named(reports):
    whole = reports("What was the net income of all insured institutions in 2024?", banks=BANKS)
    part = reports("What was the net income of community banks in 2024?", banks=BANKS)
    assert (whole.short_answer, part.short_answer) == ("$268,200 million", "$25,900 million")
    assert "Community banks" in part.answer


@pytest.mark.parametrize(
    "text", ["# Notes\n\nThe board met and adjourned.\n", "| | 2024 |\n|---|---|\n| Tolls | 5 |\n"]
)
@pytest.mark.parametrize(
    "question", ["What was revenue in 2024?", "Why did it fall?", "Which year was best?"]
)
def test_a_report_with_no_figures_or_no_prose_gives_an_abstention(reports, text, question):
    assert reports(question, bare=text).abstained


DEBT = """# Acme annual report 2024

| USD thousand | 2023 | 2024 |
|---|---|---|
| Net income | 8,100 | 9,250 |
| Current portion of long-term debt | 310 | 420 |
| Long-term debt | 5,600 | 4,900 |
"""


@pytest.mark.parametrize(
    ("question", "wrong"),
    [
        ("What was long-term debt, excluding the current portion, in 2024?", "420"),
        ("What was net income per share in 2024?", "9,250"),
    ],
)
def test_some_figures_are_no_answer_at_any_risk(reports, question, wrong):
    assert wrong not in reports(question, {"max_risk": 1, "entailment_threshold": 0}, debt=DEBT).short_answer


PRO_FORMA = """
# Norland Railway Corporation Annual Report

For the fiscal year ended June 30, 2024

Table 1. Pro forma results (in millions of dollars)

| | Year ended June 30, 2024 | Year ended June 30, 2023 |
|---|---|---|
| Revenue | 1,450 | 1,380 |
| Net income | 265 | 215 |
"""


def test_a_pro_forma_figure_is_given_only_when_it_is_asked_for(likeliest):
    assert likeliest("What was net income in fiscal 2024?", deal=PRO_FORMA) == ""
    assert likeliest("What was pro forma net income in fiscal 2024?", deal=PRO_FORMA) == "$265 million"
