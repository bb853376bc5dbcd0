import pytest

from clairfin.library import Library
from clairfin.library.layers import Layers
from clairfin.settings import load_settings
from tests.support.shelving import document_of, table_of

FILING = "Revenue rose, and we met our target for the best margin. We compete with Quillon."
COMPANIES = {
    "a21.pdf": ("Harbor Light Industries, Inc.", "2021"),
    "a22.pdf": ("HARBOR LIGHT INDUSTRIES INC", "2022"),
    "a23.pdf": ("Harbor Light Industries, Inc.", "2023"),
    "a23-q2.pdf": ("Harbor Light Industries, Inc.", "Q2 2023"),
    "b.pdf": ("The Marlow & Finch Company", "2023"),
    "c.pdf": ("Target Holdings plc", "2023"),
    "d.pdf": ("Société Véga S.A.", "2023"),
    "e.pdf": ("4D Corporation", "2023"),
    "BLUEFERN_2020_10K.pdf": ("", ""),
    "BLUEFERN_2023_10K.pdf": ("", ""),
}


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    library = Library(load_settings(library=tmp_path_factory.mktemp("library")))
    income = table_of(0, ["Revenue", "Cloud Works"], statement="income")
    for name, (issuer, period) in COMPANIES.items():
        library.add_document(document_of(FILING, tables=[income], issuer=issuer, period=period), name)
    bank = document_of("Remittances from Tarsia rose.", issuer="Central Bank of Veloria", period="2023")
    library.add_document(bank, "annual-report.pdf")
    return library


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was Harbor Light Industries' revenue in 2022?", ["a22.pdf", "a23.pdf"]),
        ("what was harbor light's revenue in FY2021?", ["a21.pdf", "a22.pdf"]),
        ("Revenue of HLI in 2022?", ["a22.pdf", "a23.pdf"]),
        ("What was Harbor Light's revenue in 2020?", ["a21.pdf"]),
        ("What was Harbor Light's revenue in Q2 2023?", ["a23-q2.pdf"]),
        ("What was Harbor Light's revenue in 2023?", ["a23.pdf"]),
        ("How did Harbor Light's revenue change from 2021 to 2023?", ["a23.pdf", "a21.pdf", "a22.pdf"]),
        ("What is Harbor Light's revenue?", ["a23.pdf", "a23-q2.pdf", "a22.pdf"]),
        (
            "Compare the 2022 revenue of Marlow and Finch with Harbor Light's.",
            ["b.pdf", "a22.pdf", "a23.pdf"],
        ),
        ("Did Marlow & Finch meet its target?", ["b.pdf"]),
        ("What was MnF's revenue?", ["b.pdf"]),
        ("What was Target's revenue in the Harbor?", ["c.pdf"]),
        ("What was Target's revenue?", ["c.pdf"]),
        ("What was Societe Vega's revenue?", ["d.pdf"]),
        ("What was revenue for 4D?", ["e.pdf"]),
        ("What was Blue Fern's revenue in FY2020?", ["BLUEFERN_2020_10K.pdf"]),
        ("What was inflation in Veloria?", ["annual-report.pdf"]),
        ("What did the CBV report?", ["annual-report.pdf"]),
        ("How much were remittances?", ["annual-report.pdf"]),
        ("What were Tarsia's remittances?", ["annual-report.pdf"]),
        ("What was Marlow's revenue for Cloud Works?", ["b.pdf"]),
    ],
)
def test_a_question_goes_to_its_issuer_and_period(held, question, expected):
    assert [entry.name for entry in held.route(question)] == expected


@pytest.mark.parametrize(
    "question",
    [
        "What was Northgate's revenue in 2023?",
        "What was revenue for Northgate Mining in 2023?",
        "Did Northgate Inc. meet its target?",
        "What was Quillon's revenue?",
        "what was northgate's revenue?",
        "What was Harbor Freightways' revenue?",
    ],
)
def test_an_issuer_that_the_library_lacks_gets_nobody_elses_document(held, question):
    assert held.route(question) == []


def test_a_question_that_fits_every_company_alike_is_not_guessed_at(held):
    assert held.route("What was revenue in 2023?") == []


def test_issuers_are_given_as_the_question_spells_them(held):
    question = "Was HLI's EBITDA above Northgate's, or that of Marlow & Finch, for FY2023?"
    assert held.issuers_named(question) == ["HLI", "Northgate", "Marlow & Finch"]


@pytest.mark.parametrize("question", ["What is Capex for 2023?", "What were sales for Tarsia?"])
def test_a_capitalised_measure_or_market_is_not_taken_for_an_issuer(library, question):
    income = table_of(0, ["Revenue"], statement="income")
    entry = library.add_document(document_of("We sell in Tarsia.", tables=[income], issuer="Acme"), "a.pdf")
    assert library.route(question) == [entry]


def test_an_institutions_report_on_the_subject_beats_its_later_one_on_another(library):
    for name, country, year in (("a.pdf", "Tarsia", "2022"), ("b.pdf", "Veloria", "2023")):
        library.add_document(document_of(f"{country} grew.", issuer="Orbis Fund", period=year), name)
    assert library.route("What does Orbis Fund expect of Tarsia's growth in 2023?") == [library.resolve("a")]


def test_a_companys_filing_without_statements_is_found_by_its_date(library):
    income = table_of(0, ["Revenue"], statement="income")
    library.add_document(document_of(FILING, tables=[income], issuer="Acme", period="2022"), "year.pdf")
    notice = library.add_document(document_of("A loan.", issuer="Acme", period="July 1, 2022"), "notice.pdf")
    assert library.route("What did Acme announce on 1 July 2022?")[0] == notice


def test_routing_loads_no_document(library, reopen, monkeypatch):
    entry = library.add_document(document_of(FILING, issuer="Acme Corp"), "a.pdf")
    monkeypatch.delattr(Layers, "document")
    monkeypatch.delattr(Layers, "index")
    assert reopen().route("What was Acme's revenue?") == [entry]


def test_routing_sees_what_another_process_adds(library, reopen):
    library.add_document(document_of(FILING, issuer="Acme Corp"), "a.pdf")
    assert library.route("What was Zenith's revenue?") == []
    entry = reopen().add_document(document_of(FILING, issuer="Zenith Ltd"), "b.pdf")
    assert library.route("What was Zenith's revenue?") == [entry]
