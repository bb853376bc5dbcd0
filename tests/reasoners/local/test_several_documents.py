"""One question over several invented filings."""


def filing(issuer, title, currency, columns, **rows):
    body = "\n".join(
        f"| {label.replace('_', ' ').capitalize()} | {' | '.join(row)} |" for label, row in rows.items()
    )
    return (
        f"# {issuer} {title}\n\n## Consolidated Statements of Income\n\n(In millions of {currency})\n\n"
        f"| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}\n{body}\n"
    )


def annual(issuer, year, currency="US dollars", **rows):
    return filing(issuer, f"Annual Report {year}", currency, [str(year), str(year - 1)], **rows)


ACME_2024 = annual("Acme Inc.", 2024, revenue=["1,200", "990"], operating_income=["300", "200"])
ACME_2023 = annual("Acme Inc.", 2023, revenue=["1,000", "800"], operating_income=["200", "120"])
BOREALIS = annual("Borealis Corp.", 2024, revenue=["2,000", "1,900"], operating_income=["400", "350"])
CYGNUS = annual("Cygnus AG", 2024, "euros", revenue=["700", "650"], operating_income=["70", "60"])
NINE_MONTHS = filing(
    "Acme Inc.",
    "Quarterly Report for the quarter ended September 30, 2024",
    "US dollars",
    ["Three months ended September 30, 2024", "Nine months ended September 30, 2024"],
    revenue=["310", "850"],
    operating_income=["80", "210"],
)


def sources(answer):
    return [citation.source for claim in answer.claims for citation in claim.citations]


def test_each_issuers_figure_comes_from_its_own_filing(reports):
    question = "What was revenue in 2024 for Acme and Borealis, respectively?"
    answer = reports(question, acme_2024=ACME_2024, borealis=BOREALIS)
    assert answer.short_answer == "USD 1,200 million; USD 2,000 million"
    assert sources(answer) == ["acme_2024.md", "borealis.md"]


def test_issuers_are_ranked_by_a_formula(reports):
    question = "Which had the higher operating margin in 2024, Acme or Borealis?"
    assert "Acme" in reports(question, acme_2024=ACME_2024, borealis=BOREALIS).short_answer


def test_a_restated_figure_is_used_and_the_earlier_one_shown(reports):
    answer = reports("What was Acme's revenue in 2023?", acme_2023=ACME_2023, acme_2024=ACME_2024)
    assert answer.short_answer == "USD 990 million"
    assert [(each.source, each.quote) for each in answer.claims[0].conflicts] == [("acme_2023.md", "1,000")]


def test_a_change_runs_across_filings(reports):
    question = "By how much did Acme's revenue change from 2022 to 2024?"
    answer = reports(question, acme_2023=ACME_2023, acme_2024=ACME_2024)
    assert answer.short_answer == "USD 400 million"
    assert set(sources(answer)) == {"acme_2023.md", "acme_2024.md"}


def test_a_fourth_quarter_is_the_year_less_nine_months(reports):
    answer = reports("What was Acme's revenue in Q4 2024?", acme_2024=ACME_2024, acme_q3=NINE_MONTHS)
    assert (answer.short_answer, answer.claims[0].formula) == ("USD 350 million", "1200 - 850")


def test_currencies_are_never_mixed(reports):
    question = "How much higher was Acme's revenue than Cygnus's in 2024?"
    answer = reports(question, acme_2024=ACME_2024, cygnus=CYGNUS)
    assert answer.abstained
    assert "USD" in answer.answer and "EUR" in answer.answer


def test_a_question_that_fits_two_issuers_asks_for_one(reports):
    answer = reports("What was revenue in 2024?", acme_2024=ACME_2024, borealis=BOREALIS)
    assert answer.abstained
    assert "Name the issuer" in answer.answer
