"""What a draft's figures are taken to refer to, before any report is opened."""

import pytest

from clairfin.verifying.draft_statements import statements_in
from clairfin.verifying.drafts import draft_from


def statements(text):
    return statements_in(draft_from(text), lambda _: [])


def read(text):
    """Each check as its own words in the draft, what it measures, its period and its direction."""
    return [
        (each.text[c.start : c.end], c.words, c.when.period and c.when.period.label, c.direction)
        for each in statements(text)
        for c in each.checks
    ]


@pytest.mark.parametrize(
    ("text", "checks"),
    [
        ("Sales plummeted 5% in 2024 [3].", [("5%", "Sales", "2024", -1)]),
        ("SG&A rose $2 million in 2024.", [("$2 million", "SG&A", "2024", 1)]),
        ("Share issues raised $5 million in 2024.", [("$5 million", "Share issues", "2024", 0)]),
        ("Tea was a third of exports in 2024.", [("a third", "Tea", "2024", 0)]),
        ("Profit halved in 2024.", [("halved", "Profit", "2024", -1)]),
        ("Volatility over three years was 5%.", [("5%", "Volatility over three years", None, 0)]),
        ("Fourth-quarter orders fell 3% in 2022.", [("3%", "orders", "Q4 2022", -1)]),
        ("Costs pushed the margin down to 5%.", [("5%", "margin", None, 0), ("down", "margin", None, -1)]),
        ("Sales did not reach $5 million in 2024.", [("$5 million", "", "2024", 0)]),
        (
            "# 2024\n\nEPS was $3.04. The year before, it was $3.65.",
            [("$3.04", "EPS", "2024", 0), ("$3.65", "EPS", "2023", 0)],
        ),
    ],
)
def test_a_figures_words_period_and_direction(text, checks):
    assert read(text) == checks


def test_a_period_stays_in_its_paragraph():
    assert [period for _, _, period, _ in read("Sales were $5m in 2022. Tax was $1m.\n\nCash was $2m.")] == [
        "2022",
        "2022",
        None,
    ]


@pytest.mark.parametrize("mark", ["• ", "•\t", "– ", "▪"])
def test_each_typed_bullet_is_a_statement(mark):
    text = f"Highlights\n{mark}Sales of $5m\n{mark}Tax of $1m\n"
    assert [each.text for each in statements(text)] == ["Sales of $5m", "Tax of $1m"]


@pytest.mark.parametrize("corner", ["Item\t", "\t", ""])
def test_each_cell_of_a_table_pasted_with_tabs_is_a_statement(corner):
    text = f"The figures follow.\n{corner}2024\t2023\nSales\t812\t790\nTax\t31\t28\n"
    assert [each[:3] for each in read(text)] == [
        ("812", "Sales", "2024"),
        ("790", "Sales", "2023"),
        ("31", "Tax", "2024"),
        ("28", "Tax", "2023"),
    ]


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("The net loss was 10% worse.", 1),
        ("Sales rose 5%, and costs were 10% better.", -1),
        ("Sales were 10% worse.", -1),
        ("Costs fell 5%, and sales were 10% better.", 1),
    ],
)
def test_better_is_lower_for_a_cost_or_a_loss(text, direction):
    assert read(text)[-1][-1] == direction


@pytest.mark.parametrize(
    "text",
    [
        "Sales were 5% below budget in 2024.",
        "Sales were 5% ahead of consensus in 2024.",
        "Sales were $5 million better than our forecast in 2024.",
        "Sales were above guidance by 5% in 2024.",
        "Sales failed to rise in 2024.",
        "Neither sales nor profit rose in 2024.",
        "Sales fell short of $5 million in 2024.",
    ],
)
def test_what_is_denied_or_set_against_a_plan_is_not_looked_up(text):
    assert not any(words for _, words, _, _ in read(text))


@pytest.mark.parametrize(
    ("text", "checks"),
    [
        ("Sales rose to $5m, and profit doubled.", ["$5m: Sales", "rose: Sales", "doubled: profit"]),
        ("Sales doubled to $5m, and tax was $1m.", ["$5m: Sales", "$1m: tax", "doubled: Sales"]),
        ("Profit fell, and sales were $5m.", ["$5m: sales", "fell: Profit"]),
        ("Sales and profit rose in 2024.", ["rose: Sales and profit"]),
        ("Sales rose in Europe and Asia in 2024.", ["rose: Sales in Europe and Asia"]),
        ("Sales rose 5%, reflecting higher prices and much lower returns.", ["5%: Sales"]),
        ("Sales rose 5%, ahead of plan.", ["5%: Sales"]),
    ],
)
def test_each_clause_has_its_own_subject(text, checks):
    assert [f"{stated}: {words}" for stated, words, _, _ in read(text)] == checks
