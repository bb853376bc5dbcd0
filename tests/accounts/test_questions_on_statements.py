"""Questions that take their operands from the statements."""

import pytest

import clairfin
from tests.support.statements import (
    BANK,
    LOSSES,
    REPORT,
    written,
)


@pytest.mark.parametrize(
    ("question", "short", "cited"),
    [
        ("What was total debt at the end of 2024?", "EUR 25,810 thousand", {"4,170", "21,640"}),
        ("What was capex in 2024?", "EUR 10,360 thousand", {"(10,360)"}),
        ("What was free cash flow in 2023?", "EUR 4,490 thousand", {"13,410", "(8,920)"}),
        (
            "What was the change in free cash flow in 2024?",
            "EUR -1,270 thousand",
            {"13,580", "(10,360)", "13,410", "(8,920)"},
        ),
        ("What was return on equity in 2024?", "16.33%", {"9,150", "58,790", "53,280"}),
    ],
)
def test_a_question_takes_its_operands_from_the_statements(folder, question, short, cited):
    answer = clairfin.ask(question, [written(folder, "heron.md", REPORT)], library=folder / "library")
    assert answer.short_answer == short
    assert {each.quote for each in answer.claims[0].citations} == cited


def test_total_debt_names_its_parts(folder):
    report = written(folder, "heron.md", REPORT)
    answer = clairfin.ask("What was total debt in 2024?", [report], library=folder / "library")
    assert "Bank overdraft and short-term loans" in answer.answer
    assert "Long-term borrowings" in answer.answer


@pytest.mark.parametrize(
    ("question", "short"),
    [
        ("What was free cash flow in 2024?", "-$40,550 thousand"),
        ("What was the change in free cash flow in 2024?", "-$2,240 thousand"),
        ("What was the change in net income in 2024?", "-$2,470 thousand"),
        ("What was debt to equity in 2024?", "-1.67"),
        ("What was free cash flow growth in 2024?", ""),
        ("What was return on equity in 2024?", ""),
    ],
)
def test_a_loss_an_outflow_and_a_deficit_keep_their_signs(folder, question, short):
    answer = clairfin.ask(question, [written(folder, "finch.md", LOSSES)], library=folder / "library")
    assert answer.short_answer == short


def test_one_kind_of_a_banks_revenue_is_not_its_revenue(folder):
    report, library = written(folder, "plover.md", BANK), folder / "library"
    assert clairfin.ask("What was revenue in 2024?", [report], library=library).abstained
    own = clairfin.ask("What was card revenue in 2024?", [report], library=library)
    assert own.short_answer == "$3,410 thousand"
