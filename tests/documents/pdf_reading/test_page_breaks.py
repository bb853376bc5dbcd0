import pytest

from clairfin.documents.reading import read_document
from clairfin.facts.making import facts_of
from tests.support.pdfs import HEIGHT, drawn

OPENING = "Exports rose in every quarter, as the new port opened and demand for copper recovered. " * 2


def two_pages(tmp_path, ending, start, footnote=""):
    with drawn(tmp_path / "report.pdf") as sheet:
        sheet.paragraph(72, 640, OPENING + ending)
        if footnote:
            sheet.text(72, 700, footnote, 7)
        sheet.showPage()
        sheet.paragraph(72, 150, start)
    return read_document(tmp_path / "report.pdf")


def place(passage, words):
    start = passage.text.index(words)
    return passage.place_of(start, start + len(words))


def test_a_cut_sentence_is_whole_and_each_figure_is_cited_on_its_own_page(tmp_path):
    ending, start = "In 2023 sales were $120 million and", "costs were $85 million. Imports fell by 4%."
    first, note, rest = two_pages(tmp_path, ending, start, "Source: the customs office").passages
    assert first.text.endswith("In 2023 sales were $120 million and costs were $85 million.")
    assert (place(first, "$120 million").page, place(first, "$85 million").page) == (1, 2)
    assert place(first, "$85 million").box.bottom == pytest.approx(152 / HEIGHT, abs=0.005)
    assert place(first, "and costs were $85 million").page == 2
    assert (note.kind, rest.text, rest.place.page) == ("footnote", "Imports fell by 4%.", 2)
    assert place(rest, "4%").box.left > place(first, "$85 million").box.right


def test_a_figure_overleaf_takes_the_date_that_its_sentence_opened_with(tmp_path):
    document = two_pages(tmp_path, "In 2021 the cost of the new port was", "$85 million.")
    [fact] = facts_of(document).by_id.values()
    assert (fact.value, fact.period.year) == (85, 2021)


def test_a_word_broken_by_the_page_is_mended(tmp_path):
    [passage] = two_pages(tmp_path, "Sales of cop-", "per were $85 million.").passages
    assert passage.text.endswith("Sales of copper were $85 million.")
    assert passage.text[passage.overleaf :] == "per were $85 million."


@pytest.mark.parametrize(
    ("ending", "start"),
    [
        ("Sales were flat.", "costs rose."),
        ("Sales", "Costs rose by 4%."),
        ("Sales rose and", "b) costs fell."),
    ],
)
def test_what_starts_afresh_on_a_page_stays_there(tmp_path, ending, start):
    assert two_pages(tmp_path, ending, start).passages[-1].text == start
