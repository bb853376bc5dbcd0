import json

import pdfplumber
import pytest

import clairfin
from clairfin.documents.model import Box, Chart, Document, Passage, Place, Run
from clairfin.library import Library
from clairfin.ranking.search_ranking import DOCUMENTS_OPENED
from clairfin.settings import load_settings
from tests.support.shelving import document_of, table_of, write_report


@pytest.fixture
def quotes(sample_library):
    return lambda text, **options: [e.quote for e in clairfin.search(text, library=sample_library, **options)]


def shelved(folder, **documents):
    library = Library(load_settings(library=folder))
    for name, document in documents.items():
        library.add_document(document, f"{name}.pdf")
    return folder


def test_a_row_is_printed_with_its_place_and_headers(cli, sample_library):
    done = cli("search", "copper exports", "--limit", 1, "--library", sample_library)
    assert done.code == 0
    assert done.out.startswith("[1] sample-report.pdf, page 4, table")
    assert "Year ended 30 June FY22: 2,640" in done.out
    assert "[2]" not in done.out


def test_the_command_and_python_agree_and_add_a_new_file(cli, tmp_path):
    report = write_report(tmp_path / "a.pdf", "Sales were flat.", "Rain was late. Tea output fell on frost.")
    printed = json.loads(cli("search", "tea", report, "--json", "--library", tmp_path / "library").out)
    results = clairfin.search("tea", library=tmp_path / "library")
    assert printed == {"results": [each.to_json() for each in results]}
    assert (results[0].page, results[0].quote) == (2, "Tea output fell on frost.")


@pytest.mark.parametrize(
    ("text", "modality", "page"),
    [
        ("Why did coffee exports fall?", "text", 4),
        ("2,455", "table", 4),
        ("monthly inflation chart", "chart", 3),
    ],
)
def test_a_results_box_holds_its_quote(sample, sample_library, text, modality, page):
    found = next(e for e in clairfin.search(text, library=sample_library, limit=2) if e.modality == modality)
    assert found.page == page
    with pdfplumber.open(sample) as pdf:
        paper = pdf.pages[page - 1]
        box = [side * size for side, size in zip(found.bbox, [paper.width, paper.height] * 2, strict=True)]
        inside = paper.crop(box).extract_text().split()
    assert set(found.quote.split()) - {"·"} <= set(inside)


def test_a_phrase_matches_exactly_but_for_case_and_spacing(quotes):
    assert quotes("“DROUGHT  in the highlands damaged”") == [
        "Coffee exports fell in FY25 because a drought in the highlands damaged the crop."
    ]
    assert quotes('"droughts in the highlands"') == quotes('"rought in the"') == []
    assert quotes('"drought" "copper prices"') == []
    assert quotes('"total exports" FY24')[0].startswith("Total exports 10,150")
    assert all("year ended 30 june" in each.lower() for each in quotes('"Year ended 30 June"') or [""])


def test_a_figure_is_found_whole(quotes):
    assert quotes("2,455") == ["Copper 2,640 2,310 2,455 2,918"]
    assert quotes('"copper" 2024')[0].startswith("Copper 2,640")
    assert quotes("2,45") == quotes("455") == []
    assert quotes("inflation 2,455")[0].startswith("Copper")


@pytest.mark.parametrize("figure", ["-5.9%", "1 234", "(1 234)"])
def test_a_figure_may_be_typed_with_its_sign_and_spaces(cli, tmp_path, figure):
    library = shelved(tmp_path, a=document_of("Note 1 has 234 items.", "Profit moved -5.9% to EUR 1 234."))
    results = json.loads(cli("search", figure, "--json", "--library", library).out)["results"]
    assert [each["page"] for each in results] == [2]


def test_a_note_inside_a_chart_is_found(tmp_path):
    chart = Chart("c0", Place(2), "Share prices", notes=("Close 58320.80",))
    (found,) = clairfin.search("58320.80", library=shelved(tmp_path, a=document_of("Up.", charts=[chart])))
    assert (found.modality, found.page, found.quote) == ("chart", 2, "Close 58320.80")


def test_what_has_every_keyword_goes_before_a_row_with_some(tmp_path):
    tables = [table_of(0, ["Supply chain", "Stores"])]
    document = document_of("Stores were refitted.", "Strikes are a risk to our supply chain.", tables=tables)
    assert clairfin.search("supply chain risk", library=shelved(tmp_path, a=document))[0].modality == "text"


def test_a_phrase_may_run_over_sentences(tmp_path):
    library = shelved(tmp_path, a=document_of("Costs rose. The bank’s margin fell. Pay was flat. Tax too."))
    (found,) = clairfin.search('"bank\'s margin fell. Pay"', library=library)
    assert found.quote == "The bank’s margin fell. Pay was flat."


def test_a_sentence_over_two_pages_is_quoted_on_the_page_of_the_phrase(tmp_path):
    foot, head = Box(0.1, 0.9, 0.9, 0.92), Box(0.1, 0.1, 0.3, 0.12)
    text, runs = "Output fell sharply on a late frost.", (Run(0, 24, foot), Run(25, 36, head))
    passage = Passage("p0", text, Place(1, foot), runs=runs, overleaf=25)
    (found,) = clairfin.search('"frost"', library=shelved(tmp_path, a=Document(2, (passage,))))
    assert (found.page, found.bbox, found.quote) == (2, list(head), "late frost.")


@pytest.mark.parametrize("text", ['"no such words"', "zebra xylophone"])
def test_finding_nothing_is_no_failure(cli, sample_library, text):
    done = cli("search", text, "--library", sample_library)
    assert (done.code, done.out) == (0, "Nothing was found.\n")


def test_a_large_library_is_searched_without_loading_it_all(tmp_path, monkeypatch):
    plain = {f"r{at}": document_of(f"Sales rose {at}%.") for at in range(3 * DOCUMENTS_OPENED)}
    monkeypatch.setattr("clairfin.library.summaries.MAX_TERMS", 1)
    library = shelved(tmp_path, **plain, z=document_of("Fees, fees, fees.", "We paid Zylker 7,431 in cash."))
    loaded, load = set(), Library.load
    monkeypatch.setattr(Library, "load", lambda self, id: loaded.add(id) or load(self, id))
    for text in ('"paid zylker"', "7,431", "Zylker"):
        assert clairfin.search(text, library=library)[0].where == "z.pdf, page 2"
    assert len(loaded) <= DOCUMENTS_OPENED
    assert len(clairfin.search('"sales rose"', library=library, limit=100)) == len(plain)


def test_a_changed_file_is_searched_as_it_now_is(tmp_path):
    report, library = write_report(tmp_path / "a.pdf", "Tea output fell."), tmp_path / "library"
    clairfin.search("tea", report, library=library)
    write_report(report, "Tea output rose.")
    assert [each.quote for each in clairfin.search("tea", library=library)] == ["Tea output rose."]


def test_a_named_model_is_not_called(cli, sample_library, monkeypatch):
    monkeypatch.setenv("CLAIRFIN_MODEL", "some-model")
    monkeypatch.setattr("clairfin.reasoners.chat.chat_reasoner", None)
    assert "Copper" in cli("search", "copper", "--library", sample_library).out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (['""'], "nothing to search"),
        (["x" * 601], "over 600"),
        (["tea", "--limit", 0], "limit"),
        (["tea"], "empty"),
    ],
)
def test_bad_input_names_its_cause(cli, tmp_path, arguments, cause):
    done = cli("search", *arguments, "--library", tmp_path)
    assert done.code == 2
    assert cause in done.err
