"""Statements checked against the sample report, with no model."""

import pytest

import clairfin

# A true statement, some of its words, and the words that make it false.
CORRUPTIONS = {
    "digits": ("Copper exports were USD 2,918 million in FY25.", "2,918", "2,981"),
    "rounding": ("Copper exports came to $2.9 billion in FY25.", "2.9", "3.0"),
    "last digit": ("The average lending rate was 12.2% in December 2024.", "12.2", "12.3"),
    "hedged": ("Textile exports brought in about $4.7 billion in FY25.", "4.7", "5.2"),
    "bound": ("Total exports were more than $11 billion in FY25.", "more", "less"),
    "period": ("The unemployment rate stood at 6.4% in FY23.", "FY23", "FY24"),
    "scale": ("Private banks held deposits of $16.9 billion in FY25.", "billion", "million"),
    "sign": ("The overall balance was USD -640 million in FY23.", "-640", "640"),
    "sign in words": ("The current account showed a deficit of $684 million in FY25.", "deficit", "surplus"),
    "loss": ("The Bank made a net profit of $169.2 million in FY24.", "profit", "loss"),
    "direction of a change": ("Coffee exports fell 10% in FY25.", "fell", "rose"),
    "direction to a level": ("Machinery exports rose to $1,164 million in FY25.", "rose", "fell"),
    "direction alone": ("Copper exports declined in FY23.", "declined", "increased"),
    "points": ("Average inflation fell by 2.5 percentage points between FY24 and FY25.", "2.5", "3.5"),
    "base": ("Staff costs rose to $44.9 million in FY25 from $41.7 million a year earlier.", "41.7", "39.7"),
    "share": ("Textiles made up 41% of total exports in FY25.", "41", "45"),
    "comparison": ("Copper exports were higher than coffee exports in FY25.", "higher", "lower"),
    "yearly rate": ("Machinery exports grew 12.6% a year between FY22 and FY25.", "12.6", "42.8"),
    "forecast": ("The Bank sees unemployment at 5.9% in FY26.", "5.9", "6.9"),
    "unknown verb": ("Copper exports raked in $2.9 billion in FY25.", "2.9", "3.4"),
    "plainer name": ("The machinery category of exports was worth $902 million in FY23.", "902", "920"),
    "prose": ("Average wages rose 7.7% in FY25.", "7.7", "8.7"),
    "chart": ("Core inflation was 5.2% in January 2025.", "5.2", "6.2"),
}


@pytest.mark.parametrize(("text", "true", "false"), CORRUPTIONS.values(), ids=CORRUPTIONS)
def test_a_true_statement_is_supported_and_its_corruption_contradicted(checked, text, true, false):
    honest, corrupted = checked(text), checked(text.replace(true, false))
    assert (honest.status, corrupted.status) == ("supported", "contradicted")
    assert honest.citations
    assert corrupted.citations


@pytest.mark.parametrize(
    ("figure", "status"),
    [
        ("$2,900 million", "supported"),
        ("about $2.95 billion", "supported"),
        ("$2.95 billion", "contradicted"),
        ("more than $2 billion", "supported"),
        ("more than $1 billion", "not_found"),
        ("more than $2.9 million", "contradicted"),
    ],
)
def test_rounding_and_hedges(checked, figure, status):
    assert checked(f"Copper exports were {figure} in FY25.").status == status


def test_a_contradiction_gives_the_figure_and_its_place(checked):
    statement = checked("Coffee exports were $1.5 billion in FY24.")
    assert statement.found == "USD 1,342 million"
    assert [(each.page, each.quote) for each in statement.citations] == [(4, "1,342")]


def test_a_figure_from_another_period_is_named_as_such(checked):
    statement = checked("Coffee exports were $1,265 million in FY24.")
    assert statement.status == "contradicted"
    assert "2023" in statement.note.partition("The draft has the figure for another period")[2]
    assert [each.quote for each in statement.checks[0].mistaken_for] == ["1,265"]


def test_a_forecast_does_not_support_what_is_said_to_have_happened(checked):
    assert checked("Nominal GDP was $64,350 million in FY26.").status == "not_found"


def test_no_question_holds_the_stated_value_or_direction(checked):
    honest = checked("Coffee exports fell 10% to $1,207 million in FY25.")
    corrupted = checked("Coffee exports rose 35% to $9 billion in FY25.")
    assert [check.question for check in honest.checks] == [check.question for check in corrupted.checks]


@pytest.mark.parametrize(
    "text",
    [
        "Tea exports were $1,207 million in FY25.",
        "Total exports were $10,150 million in FY19.",
        "The youth unemployment rate was 6.2% in FY25.",
        "Copper exports were EUR 2,918 million in FY25.",
        "Copper exports were $2,918 million in FY25, and tea exports were $40 million.",
    ],
)
def test_what_the_report_does_not_give_is_not_found_even_if_it_prints_the_number(checked, text):
    statement = checked(text)
    assert statement.status == "not_found"
    assert statement.note


@pytest.mark.parametrize(
    ("figure", "status"), [("2,314", "supported"), ("2,341", "not_found"), ("2,500", "contradicted")]
)
def test_where_the_report_gives_two_figures_both_are_shown(checked, figure, status):
    statement = checked(f"Workers' remittances were USD {figure} million in FY25.")
    assert statement.status == status
    assert [each.quantity.value for each in (*statement.citations, *statement.conflicts)] == [2314, 2341]
    assert ("The report gives two figures" in statement.note) == (figure == "2,341")


def test_a_sentence_takes_its_subject_and_period_from_those_before(sample_library):
    draft = (
        "# FY24\n\nWe like the outlook. Copper exports were $2,455 million. They were $2,918 million in FY25."
    )
    statements = clairfin.verify(draft, library=sample_library).statements
    assert [(each.status, each.found) for each in statements] == [
        ("supported", "USD 2,455 million"),
        ("supported", "USD 2,918 million"),
    ]


def test_an_issuer_whose_name_looks_like_a_figure(tmp_path):
    report = tmp_path / "4M annual report.md"
    report.write_text(
        "# 4M Company\n\n| USD million | 2024 | 2023 |\n|---|---|---|\n| Net sales | 812 | 790 |\n"
    )
    draft = "4M's net sales were $812 million in 2024. We like 4M's prospects."
    (statement,) = clairfin.verify(draft, report, library=tmp_path / "library").statements
    assert [(check.stated, check.status) for check in statement.checks] == [("$812 million", "supported")]


def test_half_a_years_points_do_not_settle_that_years_peak(checked):
    assert checked("Core inflation peaked at about 9 percent in 2024.").status == "not_found"
