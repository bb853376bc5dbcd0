import math
from decimal import Decimal

import pytest

from clairfin.documents.model import Chart, Passage, Place, Point, Series
from clairfin.finance.period_parser import period_of
from clairfin.finance.terms import terms
from clairfin.finance.units import Unit
from clairfin.library import Library, Search
from clairfin.library.chunks import CHUNK_CHARACTERS, chunk_passages
from clairfin.settings import load_settings
from tests.support.shelving import document_of, table_of

PAGES = (
    "The company employs about nine thousand people in its factories.",
    "Consumer prices climbed quickly as food and fuel became dearer.",
    "The Zorvex facility was closed after a flood.",
    "The board declared a dividend payable in March.",
)
TABLES = (
    table_of(0, ["Cash", "Inventories", "Total assets"], caption="Assets acquired"),
    table_of(1, ["Cash", "Receivables", "Inventories", "Total assets"], statement="balance"),
    table_of(2, ["Depreciation", "Purchases of property and equipment", "Dividends paid"]),
    table_of(3, ["North", "South"], ("2019", "2018"), caption="Stores by region"),
    table_of(4, ["North", "South"], ("2023", "2022"), caption="Stores by region"),
    table_of(5, ["North", "South"], caption="Warehouses by region"),
    table_of(6, ["Goodwill"], agreed=False),
    table_of(7, ["Goodwill"]),
)


def chart_of(number, title, name):
    series = Series(name, "line", Unit(), (Point("2023", Decimal(1), Place(1)),))
    return Chart(f"c{number}", Place(1), title, (series,))


CHARTS = (chart_of(0, "Prices", "Food"), chart_of(1, "External sector", "Remittances"))


@pytest.fixture(scope="module")
def shelved(tmp_path_factory):
    library = Library(load_settings(library=tmp_path_factory.mktemp("library")))
    return library, library.add_document(document_of(*PAGES, tables=TABLES, charts=CHARTS), "a.pdf").id


@pytest.fixture
def find(shelved):
    library, id = shelved
    return lambda modality, text, k=3, **query: library.search([id], Search(text, **query), modality, k)


@pytest.mark.parametrize(
    ("words", "passage"), [("inflation", "p1"), ("workforce size", "p0"), ("Zorvex", "p2")]
)
def test_prose_is_found_by_meaning_and_by_rare_words(find, words, passage):
    assert find("text", words)[0].items == (passage,)


def test_a_phrase_finds_the_row_that_the_question_calls_something_else(find):
    best = find("table", "capex", phrases=("purchases of property and equipment",))[0]
    assert (best.items, best.rows[0]) == (("t2",), 1)


def test_the_statement_asked_for_comes_before_a_note_with_the_same_row(find):
    hits = find("table", "total assets", statement="balance")
    assert [(hit.items, hit.rows[0]) for hit in hits[:2]] == [(("t1",), 3), (("t0",), 2)]


@pytest.mark.parametrize(("year", "table"), [("2018", "t3"), ("2022", "t4")])
def test_the_period_separates_tables_that_are_otherwise_alike(find, year, table):
    assert find("table", "stores in the south", periods=(period_of([year]),))[0].items == (table,)


def test_the_caption_separates_tables_with_the_same_rows(find):
    assert find("table", "warehouses in the north")[0].items == ("t5",)


def test_a_table_whose_readings_disagree_is_found_after_a_sound_one(find):
    assert [hit.items[0] for hit in find("table", "goodwill", k=2)] == ["t7", "t6"]


def test_a_chart_is_found_by_a_series(find):
    assert find("chart", "remittances")[0].items == ("c1",)


def test_the_papers_blend_is_nearness_and_the_share_of_terms(library):
    id = library.add_document(document_of("dividend declared"), "a.pdf").id
    distance = math.dist(*library.embed(["dividend declared", "dividend cut"]))
    (hit,) = library.search([id], Search("dividend cut", retrieval="paper"), "text", 8)
    assert hit.score == pytest.approx(0.65 / (1 + distance) + 0.35 / 2, abs=0.002)


def test_one_document_cannot_crowd_another_out(library):
    many = library.add_document(document_of(*(f"Exports rose in region {n}." for n in range(9))), "a.pdf")
    one = library.add_document(document_of("Shipments abroad were flat."), "b.pdf")
    hits = library.search([many.id, one.id], Search("exports rose"), "text", 4)
    assert [hit.document for hit in hits] == [many.id] * 3 + [one.id]


@pytest.mark.parametrize("retrieval", ["hybrid", "paper"])
def test_a_modality_without_wording_and_a_query_without_words_are_no_error(library, retrieval):
    id = library.add_document(document_of("12 34", tables=[table_of(0, ["1"], ["2"])]), "a.pdf").id
    for modality in ("text", "table", "chart"):
        hits = library.search([id], Search("?", retrieval=retrieval), modality, 3)
        assert all(math.isfinite(hit.score) for hit in hits)


def test_a_texts_vector_does_not_depend_on_its_company(reopen):
    alone, among = reopen().embed(["net sales"]), reopen().embed(["net debt", "net sales", "gross margin"])
    assert (alone[0] == among[1]).all()
    assert alone[0] @ alone[0] == pytest.approx(1)


def test_chunks_end_with_sentences_overlap_by_two_and_stay_on_their_page():
    sentences = [f"Sentence number {n} says something about the economy." for n in range(60)]
    passages = [Passage("p0", " ".join(sentences), Place(1)), Passage("p1", "Overleaf.", Place(2))]
    *first_page, last = chunk_passages(passages)
    assert [s.text for chunk in first_page for s in chunk.own] == sentences
    assert first_page[1].overlap == first_page[0].own[-2:]
    assert abs(len(first_page[1].text) - CHUNK_CHARACTERS) < len(sentences[0])
    assert (last.text, last.passages) == ("Overleaf.", ("p1",))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("U.S. exports", "US export"),
        ("5 per cent", "5%"),
        ("amortisation", "Amortization"),
        ("noncash", "non-cash"),
    ],
)
def test_spellings_of_one_thing_give_the_same_terms(one, other):
    assert terms(one) == terms(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("comparable", "compared"), ("international", "internal"), ("provisional", "provisions")],
)
def test_a_qualifier_keeps_apart_from_the_word_that_it_resembles(one, other):
    assert terms(one) != terms(other)
