import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from clairfin.errors import DocumentError
from clairfin.facts.making import facts_of
from clairfin.finance.units import Unit
from tests.support.word_files import box, paragraph, read_word, row, run, style, table

HEADER = row("€ million", "2024", "2023")
BREAD = row("Bread", "42", "40")
SALES = table(HEADER, BREAD)
READ = {("Bread", "2024"): 42, ("Bread", "2023"): 40}
WHITE = '<w:color w:val="FFFFFF"/>'


def values(document):
    cells = [cell for each in document.tables for cell in each.cells if cell.value is not None]
    found = {(*cell.row[-1:], *cell.column): cell.value for cell in cells}
    assert len(found) == len(cells)
    return found


def messages(document):
    return [problem.message for problem in document.problems]


def drawing(content, about="", width=5_000_000):
    graphic = f"<a:graphic><a:graphicData>{content}</a:graphicData></a:graphic>"
    return (
        f'<w:drawing><wp:inline><wp:extent cx="{width}"/><wp:docPr {about}/>{graphic}</wp:inline></w:drawing>'
    )


def text_box(blocks, about=""):
    content = f"<w:txbxContent>{blocks}</w:txbxContent>"
    new = drawing(f"<wps:wsp><wps:txbx>{content}</wps:txbx></wps:wsp>", about)
    old = f"<w:pict><v:rect><v:textbox>{content}</v:textbox></v:rect></w:pict>"
    forms = f'<mc:Choice Requires="wps">{new}</mc:Choice><mc:Fallback>{old}</mc:Fallback>'
    return paragraph(run(f"<mc:AlternateContent>{forms}</mc:AlternateContent>"))


def control(content):
    return f"<w:sdt><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def lines(*texts, layout=""):
    return "".join(paragraph(text, layout=layout) for text in texts)


@pytest.mark.parametrize(
    "body",
    [
        text_box(SALES),
        table(row("We bake.", SALES)),
        table(row("We bake.", "We sell."), row("See right.", SALES)),
        control(table(control(HEADER), row("Bread", control(box("42")), "40"))),
        table(HEADER, row("Bread", table(row("42")), "40")),
        table(row("2024", "2023", layout='<w:gridBefore w:val="1"/>'), BREAD),
        table(HEADER, row("Bread", run("42", '<w:position w:val="4"/>'), "40")),
        table(HEADER, BREAD, layout="<w:bidiVisual/>"),
        lines("€ million\t2024\t2023", "Bread\t\t42\t40"),
        table(HEADER) + paragraph(run('<w:br w:type="page"/>')) + table(BREAD),
        table(row("€", "2024", "2023"), BREAD),
        lines("\t€ million\t2024\t2023", "\tBread\t42\t40"),
        lines("€ million\tNote\t2024\t2023", "Bread\t\t42\t40"),
        lines("\t2024\t2023", "", "Bread\t$\t42\t$\t40"),
        lines("            2024    2023", "Bread ....... 42      40"),
        paragraph("€ million\t2024\t2023", run("<w:br/>"), "Bread\t42\t40"),
    ],
    ids=range(16),
)
def test_a_table_is_read_once_wherever_it_stands_and_however_it_is_made(tmp_path, body):
    document = read_word(tmp_path, body)
    assert (values(document), messages(document)) == (READ, [])


@pytest.mark.parametrize(
    ("layout", "kind"),
    [
        ("<w:hidden/>", "Hidden rows"),
        ('<w:trHeight w:val="20" w:hRule="exact"/>', "Hidden rows"),
        ("<w:del/>", "Tracked deletions"),
    ],
)
def test_a_row_that_is_not_shown_is_left_out(tmp_path, layout, kind):
    document = read_word(tmp_path, table(HEADER, row("Bread", "99", "98", layout=layout), BREAD))
    assert (values(document), messages(document)) == (READ, [f"{kind} left out: table 1, row 2."])


def test_merged_and_deleted_cells_show_nothing_of_their_own(tmp_path):
    group = box("Group", '<w:hMerge w:val="restart"/>'), box("Parent", "<w:hMerge/>")
    body = table(
        row(box("€ million", '<w:vMerge w:val="restart"/>'), *group),
        row(box("€ thousand", "<w:vMerge/>"), "2024", "2023"),
        row("Bread", box("99", "<w:cellDel/>"), "40"),
    )
    document = read_word(tmp_path, body)
    assert values(document) == {("Bread", "Group", "2023"): 40}
    assert document.tables[0].cells[0].unit == Unit("million", "EUR")
    assert messages(document) == [
        "Text under merged cells left out: table 1, row 1; table 1, row 2.",
        "Tracked deletions left out: table 1, row 3.",
    ]


def test_white_text_is_read_where_the_tables_style_shades_its_row(tmp_path):
    dark = f'<w:rPr>{WHITE}</w:rPr><w:tcPr><w:shd w:val="clear" w:fill="003366"/></w:tcPr>'
    styles = style("Dark", "table", f'<w:tblStylePr w:type="firstRow">{dark}</w:tblStylePr>')
    body = table(HEADER, row("Bread", run("9", WHITE) + run("42"), "40"), layout='<w:tblStyle w:val="Dark"/>')
    assert values(read_word(tmp_path, body, styles=styles)) == READ


def test_figures_stacked_in_a_cell_are_rows_of_their_own_and_never_one_number(tmp_path):
    stacked = row(lines("Bread", "Buns"), lines("420", "170"), lines("400", "150"))
    uneven = row("Cakes", lines("120", "130"), "110")
    document = read_word(tmp_path, table(HEADER, stacked, uneven))
    found = values(document)
    assert messages(document)[0].startswith("Figures that share a cell were not read: table 1, row 3.")
    assert (found["Bread", "2024"], found["Buns", "2023"], found["Cakes", "2023"]) == (420, 150, 110)
    assert ("Cakes", "2024") not in found


def test_a_gap_in_a_tabbed_row_is_placed_by_its_tabs_or_stops_or_else_named(tmp_path):
    full = "€ million\t2024\t2023", "Bread\t42\t40"
    assert values(read_word(tmp_path, lines(*full, "Buns\t\t15")))["Buns", "2023"] == 15
    both, last = (
        "".join(f'<w:tab w:val="right" w:pos="{at}"/>' for at in s) for s in ((4000, 6000), (6000,))
    )
    body = lines(*full, layout=f"<w:tabs>{both}</w:tabs>") + lines(
        "Buns\t15", layout=f"<w:tabs>{last}</w:tabs>"
    )
    assert values(read_word(tmp_path, body))["Buns", "2023"] == 15
    document = read_word(tmp_path, lines(*full, "Buns\t\t\t\t15"))
    assert values(document) == READ
    assert "under no one column were not read: table 1, row 3" in messages(document)[0]


def test_tabbed_rows_that_each_have_a_gap_keep_their_years(tmp_path):
    document = read_word(tmp_path, lines("\t2024\t2023", "Bread\t42", "Buns\t\t15"))
    assert values(document) == {("Bread", "2024"): 42, ("Buns", "2023"): 15}


def test_an_upper_tabbed_header_spreads_over_its_columns(tmp_path):
    body = lines("\tGroup\tParent", "\t2024\t2023\t2024\t2023", "Bread\t42\t40\t12\t10")
    found = values(read_word(tmp_path, body))
    assert (found["Bread", "Group", "2023"], found["Bread", "Parent", "2024"]) == (40, 12)


def test_smartart_gives_its_words(tmp_path):
    data = b"<dataModel><ptLst><pt><t><p><r><t>Sales of $42 million</t></r></p></t></pt></ptLst></dataModel>"
    body = paragraph(run(drawing('<a:relIds r:dm="diagramData"/>')))
    assert read_word(tmp_path, body, diagramData=data).passages[0].text == "Sales of $42 million"


@pytest.mark.parametrize(
    "body",
    [
        table(row(lines("€42 million", "Bread"), lines("€17 million", "Buns"))),
        table(row("€42 million", "€17 million"), row("Bread", "Buns")),
        text_box(lines("€42 million", "Bread")) + text_box(lines("Buns", "€17 million")),
    ],
    ids=["cells", "rows", "boxes"],
)
def test_a_key_figure_keeps_the_name_that_is_set_with_it(tmp_path, body):
    texts = [passage.text for passage in read_word(tmp_path, body).passages]
    assert texts == ["Bread: €42 million", "Buns: €17 million"]


@pytest.mark.parametrize("step", [1, -1], ids=["above", "below"])
def test_each_table_takes_the_scale_of_its_own_caption(tmp_path, step):
    bare = table(row("", "2024", "2023"), BREAD)
    captions = "Table 1: Sales (€ million)", "Table 2: Costs (€ thousand)"
    document = read_word(tmp_path, "".join("".join([paragraph(each), bare][::step]) for each in captions))
    assert [each.cells[0].unit.scale for each in document.tables] == ["million", "thousand"]


def test_a_note_that_states_a_scale_gives_it_to_its_row_alone(tmp_path):
    body = table(HEADER, BREAD, row(run("Buns") + run('<w:footnoteReference w:id="1"/>'), "17", "15"))
    note = f'<w:footnote w:id="1">{paragraph("In thousands of euros.")}</w:footnote>'
    cells = read_word(tmp_path, body, footnotes=note).tables[0].cells
    assert [cell.unit.scale for cell in cells] == ["million", "million", "thousand", "thousand"]


@pytest.mark.parametrize(
    "header", [paragraph("All amounts in EUR thousand"), table(row("Marlow", "3"), row("Accounts", "€000"))]
)
def test_the_header_of_every_page_gives_the_scale_that_no_table_states(tmp_path, header):
    section = '<w:sectPr><w:headerReference r:id="header"/></w:sectPr>'
    document = read_word(tmp_path, table(row("", "2024", "2023"), BREAD) + section, header=header)
    assert {fact.unit for fact in facts_of(document).by_id.values()} == {Unit("thousand", "EUR")}


def test_a_list_made_with_tabs_is_no_table(tmp_path):
    document = read_word(tmp_path, lines("1.\tSales rose 5%.", "2.\tCosts fell 3%."))
    assert [passage.text for passage in document.passages] == ["1. Sales rose 5%.", "2. Costs fell 3%."]


def test_notes_are_read_and_tied_to_their_marks(tmp_path):
    first, second = (run(f'<w:footnoteReference w:id="{id}"/>') for id in (8, 3))
    body = paragraph("Sales", first) + table(row("", "2024", "2023"), row("Bread", run("42") + second, "40"))
    body += paragraph("We grew.", run('<w:endnoteReference w:id="2"/>'))
    notes = {8: "In millions of euros", 3: "Provisional.", 5: "Nothing refers to this."}
    document = read_word(
        tmp_path,
        body,
        footnotes="".join(
            f'<w:footnote w:id="{id}">{paragraph(text)}</w:footnote>' for id, text in notes.items()
        ),
        endnotes=f'<w:endnote w:id="2">{paragraph("Rent was €3 million.")}</w:endnote>',
    )
    bread = document.tables[0].cells[0]
    assert (bread.value, bread.unit, bread.footnotes) == (42, Unit("million", "EUR"), ("Provisional.",))
    assert [(each.place.locator, each.text) for each in document.passages if each.kind == "footnote"] == [
        ("footnote 1", "(1) In millions of euros"),
        ("footnote 2", "(2) Provisional."),
        ("endnote i", "(i) Rent was €3 million."),
    ]


def test_each_sections_page_header_gives_its_unit_and_the_footer_the_issuer(tmp_path):
    bare = table(row("", "2024", "2023"), row("Revenue", "42", "40"))
    first = '<w:headerReference w:type="default" r:id="header1"/><w:footerReference r:id="footer1"/>'
    second = '<w:headerReference r:id="header2"/><w:headerReference w:type="first" r:id="header3"/>'
    body = f"{bare}{paragraph(layout=f'<w:sectPr>{first}</w:sectPr>')}{bare}<w:sectPr>{second}</w:sectPr>"
    document = read_word(
        tmp_path,
        body,
        header1=paragraph("Accounts\tAmounts in EUR thousand"),
        header2=paragraph("Notes (all amounts in EUR million)"),
        header3=paragraph("Amounts in EUR billion"),
        footer1=paragraph("Marlow Bakeries plc"),
    )
    assert [each.cells[0].unit.scale for each in document.tables] == ["thousand", "million"]
    assert document.profile.issuer == "Marlow Bakeries plc"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text_box(SALES, 'hidden="1"'), "Hidden shapes left out: paragraph 2."),
        (paragraph(run(drawing("<pic:pic/>"))), "Pictures were not read: paragraph 2."),
        (
            paragraph(run("<w:object><o:OLEObject/></w:object>")),
            "Embedded workbooks and objects were not read",
        ),
        ('<w:altChunk r:id="chunk"/>', "Parts imported from other files were not read"),
    ],
    ids=["hidden", "picture", "workbook", "chunk"],
)
def test_a_drawing_or_object_that_is_not_read_is_named_but_a_logo_is_not(tmp_path, content, message):
    document = read_word(tmp_path, paragraph("We bake.", run(drawing("<pic:pic/>", width=900_000))) + content)
    [named] = messages(document)
    assert named.startswith(message)
    assert not document.tables


@pytest.mark.parametrize("step", [1, -1], ids=["above", "below"])
def test_each_chart_gives_its_own_values_under_its_own_caption(tmp_path, step):
    data = CategoryChartData()
    data.categories = ["2023", "2024"]
    data.add_series("Bread", [40, 42])
    chart = paragraph(run(drawing('<c:chart r:id="chart"/>')))
    captions = "Figure 1: Sales (€ million)", "Figure 2: Costs (€ thousand)"
    body = "".join("".join([paragraph(caption), chart][::step]) for caption in captions)
    document = read_word(tmp_path, body, chart=data.xml_bytes(XL_CHART_TYPE.COLUMN_CLUSTERED))
    assert [each.series[0].unit.scale for each in document.charts] == ["million", "thousand"]
    assert [point.value for point in document.charts[0].series[0].points] == [40, 42]


def test_a_file_of_only_pictures_is_refused(tmp_path):
    with pytest.raises(DocumentError, match="holds no text"):
        read_word(tmp_path, paragraph(run(drawing("<pic:pic/>"))))
