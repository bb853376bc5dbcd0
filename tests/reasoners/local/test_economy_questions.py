"""Questions in everyday words on an invented statistical bulletin."""

import pytest

BULLETIN = """
# Norland Statistical Bulletin, June 2025

Table 1. Inflation (percent, year-on-year)

| | Headline | Food |
|---|---|---|
| February 2025 | 6.1 | 8.0 |
| March 2025 | 7.4 | 9.2 |
| April 2025 | 7.0 | 8.8 |
| May 2025 | 5.2 | 6.5 |

Table 2. Inflation (percent, month-on-month)

| | Headline | Food |
|---|---|---|
| February 2025 | 0.3 | 0.6 |
| March 2025 | 1.1 | 1.7 |
| April 2025 | 0.2 | 0.4 |
| May 2025 | 0.1 | 0.5 |

Table 3. Public finances (percent of GDP)

| | 2021 | 2022 | 2023 | 2024 | 2026 (projection) |
|---|---|---|---|---|---|
| Government debt | 71.0 | 58.5 | 61.2 | 60.3 | 52.0 |
| Provincial surplus | 0.9 | 0.4 | 0.7 | 0.8 | 1.0 |

Table 4. Central bank assets (USD million)

| | 2023 | 2024 |
|---|---|---|
| Claims on DMBs | 410 | 455 |
| Claims on government | 900 | 870 |

Table 5. Energy

| | 2023 | 2024 |
|---|---|---|
| Crude oil production (thousand barrels) | 310 | 295 |
| Crude oil reserves (thousand barrels) | 8,400 | 8,100 |
"""


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was headline inflation in March 2025?", "7.4%"),
        ("What was month-on-month food inflation in March 2025?", "1.7%"),
        ("How fast were food prices rising in April 2025?", "8.8%"),
        ("Did headline inflation rise or fall in April 2025?", "Down, from 7.4% to 7.0%"),
        ("Did food inflation pick up or ease from February to April 2025?", "Up, from 8.0% to 8.8%"),
        (
            "How much lower was food inflation in May 2025 than in March 2025, in percentage points?",
            "2.7 percentage points",
        ),
        (
            "What was the change in food inflation from April 2025 to May 2025, in basis points?",
            "-230 basis points",
        ),
        ("At what level did headline inflation peak in 2025?", "7.4%"),
        ("How low did food inflation sink in 2025?", "6.5%"),
        ("In which year since 2022 was government debt highest?", "2023"),
        (
            "By how many percentage points is government debt projected to change between 2021 and 2026?",
            "-19.0 percentage points of GDP",
        ),
        ("How large were claims on deposit money banks in 2024?", "USD 455 million"),
        ("How much crude oil did Norland pump in 2024?", "295 thousand barrels"),
    ],
)
def test_it_answers(reports, question, expected):
    assert reports(question, norland=BULLETIN).short_answer == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How much did food prices climb in April 2025 from the month before?", "0.4%"),
        ("How big a surplus did the provinces run in 2023?", "0.7% of GDP"),
    ],
)
def test_the_likeliest_reading_of_a_loose_wording_is_right(likeliest, question, expected):
    assert likeliest(question, norland=BULLETIN) == expected


@pytest.mark.parametrize(
    "question",
    [
        "What was core inflation in March 2025?",
        "What was quarter-on-quarter headline inflation in March 2025?",
        "What was GDP in 2024?",
        "What was actual government debt in 2026?",
        "What was inflation in Kenya in March 2025?",
    ],
)
def test_a_near_miss_is_an_abstention(reports, question):
    assert reports(question, norland=BULLETIN).abstained
