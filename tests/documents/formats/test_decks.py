import zipfile

import pptx
import pytest
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.util import Inches

from clairfin.documents.formats import read_flowing
from clairfin.finance.units import Unit
from tests.support.grids import cell
from tests.support.office_charts import extended_chart

OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:a="{OFFICE}/drawingml/2006/main" xmlns:p="{OFFICE}/presentationml/2006/main" '
    f'xmlns:r="{OFFICE}/officeDocument/2006/relationships" xmlns:mc="{OFFICE}/markup-compatibility/2006" '
    'xmlns:cx1="http://schemas.microsoft.com/office/drawing/2015/9/8/chartex"'
)
ROWS = [["", "2023", "2024"], ["Sales", "110", "124"], ["Costs", "70", "75"]]
TITLE_ONLY, WITH_BODY = 5, 1


def xml(text):
    return etree.fromstring(f"<x {NAMESPACES}>{text}</x>")[0]


def inches(*sizes):
    return [Inches(size) for size in sizes]


class Deck:
    def __init__(self, folder):
        self.file, self.path = pptx.Presentation(), folder / "a.pptx"
        self.add_slide()

    def add_slide(self, layout=TITLE_ONLY):
        self.slide = self.file.slides.add_slide(self.file.slide_layouts[layout])
        self.shapes = self.slide.shapes
        self.shapes.title.text = "Results"

    def box(self, text, at=(1, 6, 4, 0.5), shapes=None):
        box = (self.shapes if shapes is None else shapes).add_textbox(*inches(*at))
        box.text = text
        return box

    def table(self, rows=ROWS, at=(1, 2, 6, 3)):
        table = self.shapes.add_table(len(rows), len(rows[0]), *inches(*at)).table
        for row, texts in enumerate(rows):
            for column, text in enumerate(texts):
                table.cell(row, column).text = text
        return table

    def chart(self, at=(1, 2, 6, 3)):
        data = CategoryChartData()
        data.categories = ["2023", "2024"]
        data.add_series("Group", [11, 12])
        return self.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *inches(*at), data)

    def frame(self, content, data):
        """A frame whose `content` points, at "{id}", to a new part."""
        part = Part(PackURI("/ppt/more.xml"), "application/xml", self.file.part.package, data)
        id = self.slide.part.relate_to(part, "more")
        graphic = f"<a:graphic><a:graphicData>{content.format(id=id)}</a:graphicData></a:graphic>"
        return f"<p:graphicFrame>{graphic}</p:graphicFrame>"

    def read(self):
        self.file.save(self.path)
        return read_flowing(self.path, ".pptx")

    def texts(self):
        return [passage.text for passage in self.read().passages if passage.text != "Results"]

    def problems(self):
        return " ".join(problem.message for problem in self.read().problems)


@pytest.fixture
def deck(tmp_path):
    return Deck(tmp_path)


def add_run(holder, text, inside="", **settings):
    attributes = " ".join(f'{name}="{value}"' for name, value in settings.items())
    run = xml(f"<a:r><a:rPr {attributes}>{inside}</a:rPr><a:t>{text}</a:t></a:r>")
    holder.text_frame.paragraphs[-1]._p.append(run)


def test_a_hidden_slide_is_left_out_and_keeps_its_number(deck):
    deck.table([ROWS[0], ["Sales", "1", "2"]])
    deck.slide.element.set("show", "0")
    deck.add_slide()
    deck.table()
    [table] = deck.read().tables
    assert cell(table, "124").place.page == 2
    assert deck.problems() == "Hidden slides left out: slide 1."


def test_hidden_shapes_and_groups_are_left_out(deck):
    group = deck.shapes.add_group_shape()
    deck.box("Sales were $9m.", shapes=group.shapes.add_group_shape().shapes)
    assert deck.texts() == ["Sales were $9m."]
    for shape in (group, deck.chart()):
        shape.element.xpath("*/p:cNvPr")[0].set("hidden", "1")
    assert (deck.texts(), deck.read().charts) == ([], ())
    assert "Hidden shapes" in deck.problems()


def test_only_what_lies_on_the_slide_is_read(deck):
    deck.box("Sales were $1m.", (11, 1, 3, 1))
    deck.box("Sales were $2m.", (-0.2, 1, 3, 1))
    group = deck.shapes.add_group_shape()
    deck.box("Sales were $3m.", shapes=group.shapes)
    group.top = Inches(-3)
    deck.table([*ROWS, ["Tax", "5", "6"]], (1, 5, 6, 4))
    assert deck.texts() == ["Sales were $2m."]
    assert "Tax" not in {one.row[-1] for one in deck.read().tables[0].cells}
    assert "off the slide" in deck.problems()


def test_what_an_opaque_patch_covers_is_left_out(deck):
    deck.box("Sales were $1m.")
    deck.table()
    for text, at in (("Sales were $2m.", (1, 6, 4, 0.5)), ("", (5, 3, 2, 1))):
        patch = deck.box(text, at)
        patch.fill.solid()
    assert deck.texts() == ["Sales were $2m."]
    assert [one.text for one in deck.read().tables[0].cells] == ["110", "70", "75"]
    assert "under other shapes" in deck.problems()


@pytest.mark.parametrize(
    ("inside", "settings", "kind"),
    [
        ("", {"strike": "sngStrike"}, "Struck-out"),
        ("<a:noFill/>", {}, "colour of its background"),
        (
            '<a:solidFill><a:srgbClr val="000000"><a:alpha val="0"/></a:srgbClr></a:solidFill>',
            {},
            "colour of its background",
        ),
        ('<a:solidFill><a:schemeClr val="bg1"/></a:solidFill>', {}, "colour of its background"),
        ("", {"sz": "100"}, "too small"),
    ],
)
def test_text_that_is_struck_out_or_cannot_be_seen_is_left_out(deck, inside, settings, kind):
    box = deck.box("Sales were $")
    add_run(box, "8", inside, **settings)
    add_run(box, "9m.")
    assert deck.texts() == ["Sales were $9m."]
    assert kind in deck.problems()


def test_white_text_on_a_coloured_shape_is_read(deck):
    deck.shapes.add_shape(1, *inches(0, 5, 8, 2))
    deck.box("Sales were $9m.").text_frame.paragraphs[0].runs[0].font.color.rgb = RGBColor(255, 255, 255)
    assert deck.texts() == ["Sales were $9m."]


def test_a_run_takes_its_looks_from_the_layout_and_the_master(deck):
    deck.add_slide(WITH_BODY)
    deck.file.slide_master.element.xpath("p:txStyles/p:bodyStyle/a:lvl2pPr/a:defRPr")[0].set(
        "strike", "sngStrike"
    )
    body = deck.shapes.placeholders[1]
    body.text = "Sales were $1m.\nSales were $2m.\n"
    for paragraph in body.text_frame.paragraphs[1:]:
        paragraph.level = 1
    add_run(body, "Sales were $3m.", strike="noStrike")
    assert deck.texts() == ["Sales were $1m.", "Sales were $3m."]


def test_marks_signs_fields_and_line_breaks(deck):
    table = deck.table([ROWS[0], ["Sales", "110", "124"], ["Profit", "", "100\v200"]])
    add_run(table.cell(1, 2), "1", baseline="30000")
    add_run(table.cell(2, 1), "\uf02d", '<a:sym typeface="Symbol"/>')
    add_run(table.cell(2, 1), "7")
    box = deck.box("Sales were $486")
    add_run(box, "2", baseline="30000")
    box.text_frame.paragraphs[0]._p.append(xml('<a:fld type="TxLink"><a:t> million in all.</a:t></a:fld>'))
    today = deck.box("", (1, 7, 2, 0.3))
    today.text_frame.paragraphs[0]._p.append(xml('<a:fld type="datetime1"><a:t>3/9/2026</a:t></a:fld>'))
    assert [one.value for one in deck.read().tables[0].cells] == [110, 124, -7, None]
    assert deck.texts() == ["Sales were $486 million ² in all."]


def test_text_under_a_merged_cell_is_left_out(deck):
    table = deck.table()
    table.cell(2, 1)._tc.set("gridSpan", "2")
    table.cell(2, 2)._tc.set("hMerge", "1")
    assert "75" not in [one.text for one in deck.read().tables[0].cells]
    assert "merged" in deck.problems()


def test_a_table_laid_out_with_tabs(deck):
    deck.box("\n".join(map("\t".join, ROWS)), (1, 2, 6, 3))
    sales = cell(deck.read().tables[0], "124")
    assert (sales.row, sales.period.year, sales.place.page) == (("Sales",), 2024, 1)


@pytest.mark.parametrize("on_layout", [True, False])
def test_a_unit_anywhere_on_the_slide_holds_for_its_tables_and_charts(deck, on_layout):
    deck.table(at=(0, 2, 4, 3))
    deck.chart((5, 2, 4, 3))
    note = deck.box("All figures in EUR million", (0, 7, 9, 0.3)).element
    if on_layout:
        deck.slide.slide_layout.shapes._spTree.append(note)
    document = deck.read()
    assert cell(document.tables[0], "124").unit == document.charts[0].series[0].unit == Unit("million", "EUR")
    deck.slide.element.set("showMasterSp", "0")
    assert (deck.read().charts[0].series[0].unit == Unit()) is on_layout


def test_exhibits_side_by_side_keep_their_own_captions(deck):
    deck.box("Sales (USD million)", (0, 1.5, 4, 0.4))
    deck.box("Margin (%)", (5, 1.5, 4, 0.4))
    deck.chart((0, 2, 4, 3))
    deck.chart((5, 2, 4, 3))
    found = [(chart.title, chart.series[0].unit.scale) for chart in deck.read().charts]
    assert found == [("Sales (USD million)", "million"), ("Margin (%)", "percent")]


def test_speaker_notes_are_left_out(deck):
    deck.slide.notes_slide.notes_text_frame.text = "Sales were $9m."
    assert (deck.texts(), deck.problems()) == ([], "Speaker notes left out: slide 1.")


def test_a_newer_chart_is_read_in_place_of_its_fallback(deck):
    frame = deck.frame('<cx1:chart r:id="{id}"/>', extended_chart("waterfall"))
    fallback = "<p:sp><p:txBody><a:p><a:r><a:t>Not available.</a:t></a:r></a:p></p:txBody></p:sp>"
    forms = f'<mc:Choice Requires="cx1">{frame}</mc:Choice><mc:Fallback>{fallback}</mc:Fallback>'
    deck.shapes._spTree.append(xml(f"<mc:AlternateContent>{forms}</mc:AlternateContent>"))
    assert (deck.texts(), deck.read().charts[0].series[0].points[0].value) == ([], 90)


def test_the_words_of_smartart_are_read(deck):
    node = "<a:pt><a:t><a:p><a:r><a:t>Sales were $9m.</a:t></a:r></a:p></a:t></a:pt>"
    data = f"<a:dataModel {NAMESPACES}><a:ptLst>{node}</a:ptLst></a:dataModel>".encode()
    deck.shapes._spTree.append(xml(deck.frame('<a:relIds r:dm="{id}"/>', data)))
    assert deck.texts() == ["Sales were $9m."]


@pytest.mark.parametrize(
    ("content", "problem"),
    [('<p:oleObj r:id="{id}"/>', "Embedded workbooks"), ('<cx1:chart r:id="{id}"/>', "damaged")],
)
def test_what_cannot_be_read_is_named_and_the_rest_is_read(deck, content, problem):
    deck.shapes._spTree.append(xml(deck.frame(content, b"<broken")))
    deck.table()
    assert deck.read().tables and problem in deck.problems()


def test_a_slide_show_is_read_as_a_deck(deck):
    deck.table()
    deck.read()
    show = deck.path.with_suffix(".ppsx")
    with zipfile.ZipFile(deck.path) as source, zipfile.ZipFile(show, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"presentation.main", b"slideshow.main"))
    assert read_flowing(show, ".ppsx").tables


def test_a_headline_figure_is_read_with_its_own_name(deck):
    deck.box("$2.1m\nCash", (0, 2, 2, 1))
    for left, figure, name in ((3, "$5.4m", "Net Inc."), (6, "412", "Stores")):
        deck.box(figure, (left, 2, 2, 0.5))
        deck.box(name, (left, 2.6, 2, 0.4))
    assert deck.texts() == ["Cash: $2.1m", "Net Inc.: $5.4m", "Stores: 412"]


def test_figures_go_with_a_label_or_header_that_is_struck_out(deck):
    table = deck.table([["", "2023", "", "2024"], ["Sales", "110", "999", "124"], ["", "70", "9", "75"]])
    add_run(table.cell(0, 2), "2024", strike="sngStrike")
    add_run(table.cell(2, 0), "Costs", strike="sngStrike")
    assert [one.text for one in deck.read().tables[0].cells] == ["110", "124"]


@pytest.mark.parametrize("by_column", [False, True])
def test_figures_in_rows_and_columns_of_text_boxes_are_named(deck, by_column):
    for column, texts in enumerate(zip(*ROWS, strict=True)):
        for row, text in enumerate(["\n".join(texts)] if by_column else texts):
            deck.box(text, (1 + 2 * column, 2 + row / 2 + column / 50, 1.9, 0.4))
    assert not {"110", "124", "70", "75"} & set(" ".join(deck.texts()).split())
    assert "Figures in text boxes of their own were not read: slide 1" in deck.problems()


def test_a_key_figure_keeps_its_name_beside_a_change(deck):
    deck.box("$124m\nSales\n+13%", (1, 2, 2, 1))
    deck.box("$75m\nCosts\n+7% YoY", (4, 2, 2, 1))
    assert deck.texts() == ["Sales: $124m (+13%)", "Costs: $75m (+7% YoY)"]
