"""Statements and short answers, worked out from a small report by formulas that the test picks."""

import pytest

from clairfin.audit.argument import argue
from clairfin.audit.results import Unfounded
from clairfin.documents.reading import read_document
from clairfin.facts.making import facts_of
from clairfin.facts.prose.hedged_figures import hedges_in, with_hedges_of
from clairfin.finance.figures import find_figures
from clairfin.finance.quantities import Hedge, Quantity, format_quantity
from clairfin.library.copying import copy_evidence
from clairfin.state.claims import Approach, Claim
from clairfin.state.ledger import DraftAnswer, Ledger
from clairfin.state.verification import Check
from clairfin.verifying.comparing import outcome_of, relation

REPORT = """# Trade

| USD million | 2023 | 2024 |
|---|---|---|
| Total exports | 200 | 220 |
| Copper | 80 | 55 |
| Dividends paid | (10) | (12) |
| Reserves | ~40 | >50 |
| Grants | 18 | 20-25 |
| Aid | 30 | 20 |

Inflation was above 2% in 2024. Wages will rise 3 to 4 percent. Rents fell by more than 5%.
"""


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    """By what is printed."""
    path = tmp_path_factory.mktemp("report") / "trade.md"
    path.write_text(REPORT)
    document = read_document(path)
    facts = facts_of(document)
    ids = (f"d{id}".replace("/figure/", "/change/") for id in facts.by_id)
    return {piece.quote: piece for id in ids if (piece := copy_evidence(id, path.name, document, facts))}


def worded(evidence, formula, *printed, form="figure", name="the result", question="What is it?", **words):
    approach = Approach(type="FACT_NUMERIC", form=form, formulas=formula.split("; "), name=name)
    bindings = {letter: [evidence[each].id] for letter, each in zip("ab", printed, strict=False)}
    ledger = Ledger(evidence={piece.id: piece for piece in evidence.values()})
    draft = DraftAnswer(approach=approach, bindings=bindings, **words)
    return argue(question, Claim(text=question, approaches=[approach]), draft, ledger)


@pytest.mark.parametrize(
    ("formula", "printed", "statement"),
    [
        ("a", ["220"], "Total exports were USD 220 million in 2024."),
        ("growth(a, b)", ["200", "220"], "Total exports grew 10.0% in 2024, from USD 200 million in 2023 to"),
        ("b - a", ["80", "55"], "Copper fell by USD 25 million in 2024, from"),
        ("growth(abs(a), abs(b))", ["(10)", "(12)"], "Dividends paid grew in size by 20.0% in 2024"),
        (
            "percent(a / b)",
            ["55", "220"],
            "Copper was 25.00% of Total exports in 2024: USD 55 million out of",
        ),
        ("a / b", ["220", "55"], "The ratio of Total exports to Copper was 4 in 2024"),
        ("a - b", ["55", "20"], "Copper was USD 35 million higher than Aid in 2024"),
        ("average(a, b)", ["30", "20"], "Aid averaged USD 25 million: USD 30 million in 2023 and"),
        ("a + b", ["55", "20"], "The sum of Copper of USD 55 million and Aid of USD 20 million in 2024 is"),
    ],
)
def test_each_kind_of_result_has_its_own_sentence(evidence, formula, printed, statement):
    assert worded(evidence, formula, *printed).statement.startswith(statement)


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("It was above 2% and then just below 3%.", ["above 2%", "just below 3%"]),
        (
            "Costs were c.£5m, sales ~£9m and margins 20%+.",
            ["about GBP 5 million", "about GBP 9 million", "at least 20%"],
        ),
        ("Loans cannot exceed $3 billion, or 5% or more.", ["at most $3 billion", "at least 5%"]),
        ("It costs between $5 and $7 million.", ["$5 million to $7 million"] * 2),
        ("Sales will grow 2% to 3%.", ["2% to 3%"] * 2),
        ("Sales rose from 2% to 3%.", ["2%", "3%"]),
        ("It rose above 2% to 2.4%.", ["above 2%", "2.4%"]),
        ("Sales increased $40 million to $90 million.", ["$40 million", "$90 million"]),
        ("It was 3.1%, above 2.9% in May, and went up to 4%.", ["3.1%", "2.9%", "4%"]),
        ("Under the plan 500 units vest over 3 years.", ["500", "3"]),
    ],
)
def test_hedges_are_told_from_words_that_look_like_them(text, figures):
    hedges = hedges_in(text, found := find_figures(text))
    quantities = [
        Quantity(f.value, f.unit, hedge=hedges[f.start].hedge if f.start in hedges else None) for f in found
    ]
    assert list(map(format_quantity, quantities)) == figures


@pytest.mark.parametrize(
    ("formula", "printed", "form", "short"),
    [
        ("a", ["2%"], "figure", "above 2%"),
        ("a", ["5%"], "figure", "-5% (a fall of more than 5%)"),
        ("abs(a)", ["5%"], "figure", "more than 5%"),
        ("a; b", ["3", "4 percent"], "figure", "3% to 4%"),
        ("average(a, b)", ["3", "4 percent"], "figure", "3.5%"),
        ("a", [">50"], "figure", "more than USD 50 million"),
        ("a", ["20-25"], "figure", "USD 20 million to USD 25 million"),
        ("a + b", ["~40", "30"], "figure", "about USD 70 million"),
        ("a - b", ["220", ">50"], "figure", "less than USD 170 million"),
        ("a > b", [">50", "20"], "verdict", "Yes"),
        ("a > pct(2)", ["2%"], "verdict", "Yes"),
        ("a; b", ["~40", ">50"], "direction", "Up, from about USD 40 million to more than USD 50 million"),
    ],
)
def test_a_hedge_reaches_the_short_answer(evidence, formula, printed, form, short):
    assert worded(evidence, formula, *printed, form=form, question="Is it 2%?").short_answer == short


@pytest.mark.parametrize(
    ("formula", "printed", "form"), [("a > b", [">50", "55"], "verdict"), ("a - b", ["3", "2%"], "figure")]
)
def test_what_a_bound_leaves_open_is_refused(evidence, formula, printed, form):
    with pytest.raises(Unfounded, match="leaves the answer open"):
        worded(evidence, formula, *printed, form=form)


def test_an_end_of_a_range_is_given_alone_when_it_is_asked_for(evidence):
    assert worded(evidence, "a", "4 percent", question="What is the top of the range?").short_answer == "4%"


@pytest.mark.parametrize("asked", ["top line growth", "the high-yield spread"])
def test_a_name_that_sounds_like_an_end_keeps_the_range(evidence, asked):
    assert " to " in worded(evidence, "a", "4 percent", question=f"What is {asked}?").short_answer


def test_a_models_words_neither_drop_a_hedge_nor_double_it(evidence):
    assert with_hedges_of(["Inflation was above 2% in May."], "It was 2%.") == "It was above 2%."
    argument = worded(evidence, "a", "2%", form="words", wording="Inflation was over {1}.")
    assert argument.statement == "Inflation was above 2% in 2024."


@pytest.mark.parametrize(
    ("stated", "hedge", "outcome"),
    [
        ("2%", "over", "supported"),
        ("2%", "", "not_found"),
        ("2.6%", "", "not_found"),
        ("1%", "", "contradicted"),
    ],
)
def test_a_bound_bears_out_only_a_bound(evidence, stated, hedge, outcome):
    figure, piece = find_figures(stated)[0], evidence["2%"]
    said = Quantity(figure.value, figure.unit, hedge=Hedge("more than") if hedge else None)
    assert outcome_of(relation(Check(kind="level", stated=stated, quantity=said), piece.quantity)) == outcome
