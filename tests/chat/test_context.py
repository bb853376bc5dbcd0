"""A model may correct a figure's context with printed words, and no guess of code's overrules it."""

import pytest

import clairfin
from clairfin.exports.grid_contents import GridCell
from tests.support.analyst import but, cell, claim, operand, table

KRONA = "Our books are kept in Icelandic money, and we count it in billions (ISK)."
UNSCALED = f"# Review\n\n{KRONA}\n\nTrade was brisk.\n\n## Results\n\n{table('2023', '2024')}"


def test_a_unit_is_corrected_from_a_sentence_which_the_answer_quotes_and_cites(endpoint, pointing):
    question = "What were sales in 2024?"
    assert pointing(UNSCALED, question, "2024", "t0.1b").short_answer == "435"
    words = {"words": "COUNT it in billions  ISK", "scale": "billions", "currency": "ISK"}
    answer = pointing(UNSCALED + "\nSales are counted net.", question, "2024", "t0.1b", words)
    assert answer.short_answer == "ISK 435 billion"
    assert "The unit is read from “count it in billions (ISK)”" in answer.answer
    figure, context = answer.claims[0].citations
    assert (figure.grounds[0].parts, context.quote) == (["unit"], "count it in billions (ISK)")
    assert "The unit is read from" in endpoint.calls[-1].quoted("draft")
    assert GridCell.of(answer).note == "unit read from “count it in billions (ISK)”"


def test_words_that_are_not_printed_get_one_retry_and_the_figure_is_not_published(endpoint, pointing):
    answer = pointing(
        UNSCALED, "What were sales in 2024?", "2024", "t0.1b", {"words": "EURm", "scale": "million"}
    )
    assert answer.abstained and answer.failure is None
    assert any(
        "not printed" in call.messages[-1]["content"] for call in endpoint.calls if call.kind == "choose"
    )


def test_the_audit_can_refuse_words_that_do_not_apply(endpoint, pointing, monkeypatch):
    refusal = {"label": "neutral", "confidence": 0.9, "reason": "Those words are about the books."}
    monkeypatch.setattr("tests.support.analyst.ENTAILS", refusal)
    words = {"words": "count it in billions", "scale": "billion"}
    assert "about the books" in pointing(UNSCALED, "What were sales in 2024?", "2024", "t0.1b", words).answer


@pytest.mark.parametrize(
    ("report", "context", "short"),
    [
        # The same figure, rounded in a sentence.
        (
            f"Sales were brisk, at near €0.4 billion.\n\n{table('2023', '2024')}",
            ("€0.4 billion", "million"),
            "435 million",
        ),
        (f"Sales were brisk, near €7 billion.\n\n{table('2023', '2024')}", ("billion", "billion"), ""),
        (
            f"Sales, USD million, except hull counts\n\n{table('2023', '2024')}",
            ("except hull counts", "none"),
            "USD 435",
        ),
        (
            f"Sales in billions elsewhere.\n\n## Sales\n\n{table('2023 (USD m)', '2024 (USD m)')}",
            ("in billions", "billion"),
            "",
        ),
    ],
)
def test_the_words_must_name_the_scale_and_cannot_overrule_a_tables_own(pointing, report, context, short):
    words = dict(zip(("words", "scale"), context, strict=True))
    assert pointing(report, "What were sales in 2024?", "2024", "t0.1b", words).short_answer == short


def test_dollars_do_not_become_one_countrys_on_a_models_word(pointing):
    report = f"We keep our books in dollars.\n\nTrade was brisk.\n\n{table('2023', '2024')}"
    words = {"words": "books in dollars", "currency": "USD"}
    answer = pointing(report, "What were sales in 2024?", "2024", "t0.1b", words)
    assert answer.short_answer == "$435"
    assert "The currency is read from “books in dollars”" in answer.answer


def test_entity_and_basis_are_shown_with_their_words(pointing):
    report = f"These sales are our plan for Norrvik Marine alone.\n\n{table('2023', '2024')}"
    words = {"words": "our plan for Norrvik Marine alone", "entity": "norrvik marine", "basis": "budget"}
    answer = pointing(report, "What sales were planned for 2024?", "2024", "t0.1b", words)
    assert answer.answer.startswith("The budget figure for Sales in 2024 is 435.")
    assert "The entity, Norrvik Marine, and basis are read from “our plan" in answer.answer


def test_a_sentence_can_be_cited_for_context_alone(pointing):
    report = f"Sales leave out our two ferries.\n\n{table('2023', '2024')}"
    answer = pointing(
        report, "What were sales in 2024?", "2024", "t0.1b", {"words": "leave out our two ferries"}
    )
    assert [each.quote for each in answer.claims[0].citations] == ["435", "leave out our two ferries"]


JUNE_YEAR = "Our financial year ends on 30 June.\n\n"
UNDATED = "# Annual report 2021\n\nThe harbour opened in 2019.\n\n## Trading\n\n"


@pytest.mark.parametrize(
    ("report", "period", "id", "short"),
    [
        (
            table("13 weeks ended April 29, 2023", "13 weeks ended May 4, 2024"),
            "Q1 fiscal 2025",
            "t0.1b",
            "435",
        ),
        (table("FY26E", "FY27E"), "FY27E", "t0.1b", "435"),
        (JUNE_YEAR + table("Jun-26", "Jun-27E"), "FY27E", "t0.1b", "435"),
        (table("Nov-15", "Nov-16"), "FY2016", "t0.1b", "435"),
        (JUNE_YEAR + table("31 March 2023", "31 March 2024"), "2024", "t0.1b", "435"),
        (
            "Sales of land came to USD 435 million in the third quarter of 2024.",
            "2024",
            "p0.1a",
            "USD 435 million",
        ),
        (UNDATED + table("Amount", "Change"), "Q3 2024", "t0.1b", "435"),
        (UNDATED + "Sales came to USD 435 million.", "Q3 2024", "p3.1a", "USD 435 million"),
    ],
)
def test_no_guess_of_codes_vetoes_a_right_pick(endpoint, pointing, report, period, id, short):
    assert pointing(report, f"What were sales in {period}?", period, id).short_answer == short
    assert "draft" not in endpoint.kinds()


def test_the_audit_is_told_where_code_would_have_guessed_otherwise(endpoint, pointing):
    pointing(table("Nov-15", "Nov-16"), "What were sales in FY2016?", "FY2016", "t0.1b")
    assert "is for Nov-16, and the question is about FY2016" in endpoint.calls[-1].quoted("code_noticed")


@pytest.mark.parametrize(
    ("report", "period"),
    [
        (table("13 weeks ended April 29, 2023", "13 weeks ended May 4, 2024"), "Q1 fiscal 2025"),
        (table("Nov-15", "Nov-16"), "FY2016"),
        (table("Q4 2024", "2024"), "2024"),
        (table("Dec-24", "Nov-24", "Oct-24", "Sep-24"), "2024"),
        (JUNE_YEAR + table("Year ended 30 June 2025", "Year ended 30 June 2024"), "FY2024"),
    ],
)
@pytest.mark.parametrize("context", [False, True])
def test_a_period_that_the_header_contradicts_is_refused(endpoint, pointing, report, period, context):
    other_header = report.split("|")[3].strip()
    words = [{"words": other_header, "period": period}] * context
    assert pointing(report, f"What were sales in {period}?", period, "t0.1a", *words).abstained


def test_a_header_that_code_missed_among_the_rows_can_date_the_figures_under_it(pointing):
    report = "| | 2024 |\n|-|-|\n| Sales | 410 |\n| As we gave them for 2023, in brief | 1 |\n| Sales | 380 |"
    words = {"words": "As we gave them for 2023", "period": "2023"}
    assert pointing(report, "What were sales in 2023?", "2023", "t0.3a").abstained
    assert pointing(report, "What were sales in 2023?", "2023", "t0.3a", words).short_answer == "380"


def test_a_fiscal_name_is_corrected_from_the_words_that_give_it(pointing):
    report = (
        JUNE_YEAR
        + "Sales rose in fiscal 2024, which closed on 30 June 2025.\n\n"
        + table("Year ended 30 June 2025")
    )
    words = {"words": "fiscal 2024, which closed on 30 June 2025", "period": "FY2024"}
    answer = pointing(report, "What were sales in fiscal 2024?", "FY2024", "t0.1a", words)
    assert (answer.short_answer, str(answer.claims[0].citations[0].period_end)) == ("410", "2025-06-30")


@pytest.mark.parametrize("names", [("a", "b"), ("renamed", "again")])
@pytest.mark.parametrize(
    ("question", "planned", "bound", "formula", "short"),
    [
        (
            "How did copper grow from FY23 to FY24?",
            "Copper FY23, Copper FY24",
            "Copper FY23, Copper FY24",
            "growth({}, {})",
            "6.28%",
        ),
        (
            "How did copper grow from FY23 to FY24?",
            "Copper FY23, Copper FY24",
            "Copper FY24, Copper FY23",
            "growth({}, {})",
            "",
        ),
        (
            "What was the change in copper in FY24?",
            "Copper FY24, Copper FY23",
            "Copper FY23, Copper FY24",
            "{} - {}",
            "",
        ),
        (
            "Add copper in FY23 to coffee in FY24.",
            "Copper FY23, Coffee FY24",
            "Copper FY24, Coffee FY23",
            "{} + {}",
            "",
        ),
        # The plan's own guess at "the latest" binds nobody.
        (
            "Add the latest copper and coffee.",
            "Copper FY24, Coffee FY24",
            "Copper FY25, Coffee FY25",
            "{} + {}",
            "USD",
        ),
    ],
)
def test_an_operands_name_changes_nothing(endpoint, ask, names, question, planned, bound, formula, short):
    def draft(call):
        ids = [cell(call, *each.split()) for each in bound.split(", ")]
        bindings = [{"operand": name, "ids": [id]} for name, id in zip(names, ids, strict=True)]
        approach = {"form": "figure", "formulas": [formula.format(*names)]}
        return {"action": "write", "approach": approach, "bindings": bindings, "confidence": 0.9}

    operands = [operand(name, *each.split()) for name, each in zip("ab", planned.split(", "), strict=True)]
    plan = {"claims": [claim("Exports", operands, "figure", formula.format("a", "b"))]}
    endpoint.respond = but(plan=plan, draft=draft)
    answer = ask(question)
    assert (answer.short_answer[: len(short)], answer.abstained, answer.failure) == (short, not short, None)


@pytest.mark.parametrize(
    ("label", "short"), [("Sublease income", "35"), ("Operating income", ""), ("Segment income", "")]
)
def test_income_that_offsets_a_cost_may_lose_its_brackets_and_a_loss_may_not(
    endpoint, tmp_path, label, short
):
    (tmp_path / "a.md").write_text(
        f"| | FY23 | FY24 |\n|-|-|-|\n| Rent | 90 | 95 |\n| {label} | (30) | (35) |"
    )
    endpoint.respond = but(plan={"claims": [claim(label, [operand("x", label, "FY24")], "figure", "abs(x)")]})
    answer = clairfin.ask("What did it earn in FY24?", [tmp_path / "a.md"], model="m", library=tmp_path / "l")
    assert answer.short_answer == short


def test_options_in_prose_are_named_by_what_tells_them_apart(endpoint, tmp_path):
    (tmp_path / "a.md").write_text("Prices rose 4.1% for services in 2024 and 1.2% for core goods in 2024.")
    operands = [
        operand(name, f"price rise for {kind}", "2024")
        for name, kind in (("a", "services"), ("b", "core goods"))
    ]
    picks = [{"operand": name, "ids": [f"p0.1{name}"], "confidence": 0.9} for name in "ab"]
    endpoint.respond = but(
        plan={"claims": [claim("Prices", operands, "highest", "a", "b")]}, choose={"picks": picks}
    )
    answer = clairfin.ask("Which rose more in 2024?", [tmp_path / "a.md"], model="m", library=tmp_path / "l")
    assert answer.short_answer == "services"
