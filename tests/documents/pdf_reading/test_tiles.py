from decimal import Decimal

from clairfin.documents.reading import read_document
from clairfin.facts.making import facts_of
from tests.support.pdfs import drawn

INTRODUCTION = (
    "The group had a good year, in which every one of its businesses grew and its debts fell again."
)


def read(tmp_path, *texts):
    with drawn(tmp_path / "report.pdf") as sheet:
        sheet.text(72, 120, INTRODUCTION)
        for text in texts:
            sheet.text(*text)
    return read_document(tmp_path / "report.pdf")


def tiles(document):
    return [passage.text for passage in document.passages[1:]]


def test_each_figure_of_a_stack_takes_the_label_nearest_to_it(tmp_path):
    first = (72, 200, "£31.7m", 28), (190, 200, "+46%", 28), (72, 218, "Revenue")
    document = read(tmp_path, *first, (72, 260, "£6.2m", 28), (190, 260, "+32%", 28), (72, 278, "Net cash"))
    assert tiles(document) == ["Revenue £31.7m +46%", "Net cash £6.2m +32%"]
    assert not document.tables
    named = {line.facts[0].value: line.own for line in facts_of(document).lines}
    assert "Net cash" in named[Decimal("6.2")]


def test_labels_over_their_figures(tmp_path):
    texts = (72, 200, "Margin"), (72, 228, "18%", 28), (72, 262, "Dividend"), (72, 290, "$1.50", 28)
    assert tiles(read(tmp_path, *texts)) == ["Margin 18%", "Dividend $1.50"]


def test_words_that_go_on_from_a_figure_follow_it(tmp_path):
    texts = (72, 200, "10%", 28), (140, 188, "increase in our"), (140, 200, "dividend")
    [passage] = read(tmp_path, *texts).passages[1:]
    assert passage.text == "10% increase in our dividend"
    assert passage.place_of(0, 3).box.right < passage.place_of(4, 12).box.left


def test_a_table_in_large_type_stays_a_table(tmp_path):
    texts = [(250, 180, "One year"), (400, 180, "Five years")]
    for index, label in enumerate(["Share price", "Net assets", "Benchmark"]):
        y = 205 + 30 * index
        texts += [(72, y, label), (250, y, f"{index}.5%", 18), (400, y, f"2{index}.5%", 18)]
    [table] = read(tmp_path, *texts).tables
    assert (table.cells[-1].row, table.cells[-1].column) == (("Benchmark",), ("Five years",))
