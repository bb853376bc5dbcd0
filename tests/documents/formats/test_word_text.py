import zipfile

import pytest

from clairfin.documents.reading import read_document
from clairfin.errors import DocumentError
from clairfin.finance.figures import find_figures
from tests.support.word_files import paragraph, read_word, run, style, word_file

RAISED = '<w:vertAlign w:val="superscript"/>'
WHITE = '<w:color w:val="FFFFFF"/>'
STYLES = (
    style("Old", "character", "<w:rPr><w:strike/></w:rPr>")
    + style("Older", "character", '<w:basedOn w:val="Old"/>')
    + style("Loop", "character", '<w:basedOn w:val="Loop"/>')
    + style("Withdrawn", "paragraph", "<w:rPr><w:strike/></w:rPr>")
    + style("Mark", "character", f"<w:rPr>{RAISED}</w:rPr>")
    + style("Titre1", "paragraph", '<w:name w:val="heading 1"/>')
    + style("TM1", "paragraph", '<w:name w:val="toc 1"/>')
)


def texts(document):
    return [passage.text for passage in document.passages]


def messages(document):
    return [problem.message for problem in document.problems]


def field(instruction, result=None):
    begin, separate, end = (run(f'<w:fldChar w:fldCharType="{at}"/>') for at in ("begin", "separate", "end"))
    code = instruction if instruction[0] == "<" else run(f"<w:instrText>{instruction}</w:instrText>")
    return begin + code + ("" if result is None else separate + run(result)) + end


def control(content, kind=""):
    return f"<w:sdt><w:sdtPr>{kind}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


@pytest.mark.parametrize(
    ("old", "kind"),
    [
        (run("99", "<w:vanish/>"), "Hidden text"),
        (run("99", "<w:strike/>"), "Struck-out text"),
        (run("99", '<w:dstrike w:val="true"/>'), "Struck-out text"),
        (run("99", '<w:rStyle w:val="Older"/>'), "Struck-out text"),
        (run("99", WHITE), "Text in the colour of its background"),
        (
            run("99", '<w:color w:val="000000" w:themeColor="background1"/>'),
            "Text in the colour of its background",
        ),
        (run("99", '<w:highlight w:val="black"/>'), "Text in the colour of its background"),
        (run("99", '<w:sz w:val="2"/>'), "Text too small to read"),
        (f"<w:del>{run('<w:delText>99</w:delText>')}</w:del>", "Tracked deletions"),
        (f"<w:moveFrom>{run('99')}</w:moveFrom>", "Tracked deletions"),
        (control(run("99"), "<w:showingPlcHdr/>"), "Placeholder text"),
        (run('<w:commentReference w:id="1"/>'), "Comments"),
    ],
)
def test_what_is_not_shown_is_left_out_and_named(tmp_path, old, kind):
    document = read_word(tmp_path, paragraph("Sales were $", old, "42 million."), styles=STYLES)
    assert texts(document) == ["Sales were $42 million."]
    assert messages(document) == [f"{kind} left out: paragraph 1."]
    assert document.problems[0].unseen


@pytest.mark.parametrize(
    ("figure", "shown"),
    [
        (run("42", '<w:vanish w:val="false"/><w:webHidden/>'), "42"),
        (run("42", '<w:rStyle w:val="Old"/><w:strike w:val="0"/>'), "42"),
        (run("42", '<w:rStyle w:val="Loop"/>'), "42"),
        (run("42", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>"), "42"),
        (run("42", f'{WHITE}<w:shd w:val="clear" w:fill="003366"/>'), "42"),
        (run('<w:sym w:font="Symbol" w:char="F02D"/>') + run("42"), "−42"),
        (run("\uf02d", '<w:rFonts w:ascii="Symbol"/>') + run("42"), "−42"),
        (run("q", '<w:rFonts w:ascii="Wingdings 3"/>') + run("42%"), "▼42%"),
        (run("4", '<w:rFonts w:ascii="Wingdings"/>') + run("42"), "•42"),
        (run("`", '<w:rFonts w:ascii="Rupee Foradian"/>') + run("42"), "₹42"),
        (run("<w:noBreakHyphen/><w:t>4</w:t><w:softHyphen/><w:t>\u200e2</w:t>"), "-42"),
        (field('SYMBOL 45 \\f "Symbol"') + run("42"), "−42"),
        (f'<w:fldSimple w:instr="QUOTE 99">{run("42")}</w:fldSimple>', "42"),
        (field("= 99 + 1", "42"), "42"),
        (field(run("<w:instrText>IF </w:instrText>") + field("REF old", "99"), "42"), "42"),
        (field('XE "99"') + run("42"), "42"),
        (f"<w:hyperlink><w:smartTag><w:customXml>{run('42')}</w:customXml></w:smartTag></w:hyperlink>", "42"),
        (f"<w:ins>{control(run('4'))}</w:ins><w:moveTo>{run('2')}</w:moveTo>", "42"),
        (run(f"<w:ruby><w:rt>{run('99')}</w:rt><w:rubyBase>{run('42')}</w:rubyBase></w:ruby>"), "42"),
        (f'<w:bdo w:val="rtl">{run("24")}</w:bdo>', "42"),
        (f"<m:oMath>{math('−42')}</m:oMath>", "−42"),
        (f"<m:oMath><m:sSup><m:e>{math('4')}</m:e><m:sup>{math('2')}</m:sup></m:sSup></m:oMath>", "…"),
        (run("42") + run("1", '<w:rStyle w:val="Mark"/>'), "42 ¹"),
        (run("42") + run("1", '<w:position w:val="6"/>'), "42 ¹"),
        (run("42") + run("1", RAISED) + run("2", RAISED), "42 ¹²"),
        (run("42") + run("1", '<w:vertAlign w:val="subscript"/>'), "42 ¹"),
        (run("42") + run("1", RAISED) + run("/") + run("2", '<w:vertAlign w:val="subscript"/>'), "42 1/2"),
        (run("42") + run("nd", RAISED), "42nd"),
    ],
)
def test_a_figure_is_read_as_it_is_shown(tmp_path, figure, shown):
    document = read_word(tmp_path, paragraph("It was ", figure, " in all."), styles=STYLES)
    assert texts(document) == [f"It was {shown} in all."]
    assert not any(problem.unseen for problem in document.problems)


def test_a_strike_in_both_the_paragraphs_and_the_runs_style_cancels_out(tmp_path):
    kept = run("Sales were $42 million.", '<w:rStyle w:val="Old"/>')
    body = paragraph("Sales were $99 million.", kept, layout='<w:pStyle w:val="Withdrawn"/>')
    assert texts(read_word(tmp_path, body, styles=STYLES)) == ["Sales were $42 million."]


@pytest.mark.parametrize(
    "words", ["$42| million", "EUR| 42 million", "42 million| euros", "42 million euros|"]
)
def test_a_mark_in_or_beside_a_figure_leaves_it_whole_and_is_no_figure(tmp_path, words):
    before, after = f"Sales were {words} in all.".split("|")
    [text] = texts(read_word(tmp_path, paragraph(before, run("1", RAISED), after)))
    assert [(figure.value, figure.unit.scale) for figure in find_figures(text)] == [(42, "million")]


@pytest.mark.parametrize("mark", ["<w:del/>", "<w:vanish/>"])
def test_a_paragraph_whose_mark_is_gone_runs_on(tmp_path, mark):
    body = paragraph("Sales were $42", layout=f"<w:rPr>{mark}</w:rPr>") + paragraph(" million.")
    assert texts(read_word(tmp_path, body)) == ["Sales were $42 million."]


def test_a_field_with_no_result_is_named(tmp_path):
    document = read_word(tmp_path, paragraph("Sales were ", field("= 40 + 2"), " in all."))
    assert texts(document) == ["Sales were in all."]
    assert messages(document)[0].startswith("Fields with no saved result were not read: paragraph 1.")


def test_a_bound_control_shows_its_data_and_not_the_text_last_saved(tmp_path):
    bound = '<w:dataBinding w:xpath="/year/sales" w:storeItemID="{A1}"/><w:text/>'
    body = paragraph("Sales were $", control(run("99"), bound), " million.")
    path = word_file(tmp_path / "a.docx", body, customXml=b"<year><sales>42</sales></year>")
    with zipfile.ZipFile(path, "a") as archive:
        relation = '<Relationship Id="a" Type="x/customXmlProps" Target="props.xml"/>'
        archive.writestr("word/_rels/customXml.xml.rels", f"<Relationships>{relation}</Relationships>")
        archive.writestr("word/props.xml", '<datastoreItem itemID="{A1}"/>')
    assert texts(read_document(path)) == ["Sales were $42 million."]


def test_headings_are_numbered_as_word_numbers_them_and_the_contents_are_no_evidence(tmp_path):
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/>'
        f'<w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (form, text) in enumerate(
            [("decimal", "Note %1"), ("lowerLetter", "(%2)"), ("bullet", "-")]
        )
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="7">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>'
    )
    body = paragraph("Sales\t3", layout='<w:pStyle w:val="TM1"/>')
    for depth, text in [
        (0, "Sales"),
        (1, "Bread."),
        (2, "5% more."),
        (1, "Buns."),
        (0, "Costs"),
        (1, "Flour."),
    ]:
        listed = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>'
        body += paragraph(text, layout=listed + '<w:pStyle w:val="Titre1"/>' * (depth == 0))
    document = read_word(tmp_path, body, styles=STYLES, numbering=numbering)
    assert "|".join(texts(document)) == "Note 1 Sales|(a) Bread.|5% more.|(b) Buns.|Note 2 Costs|(a) Flour."
    assert document.passages[-1].headings == ("Note 2 Costs",)


@pytest.mark.parametrize(("name", "strict"), [("a.docx", True), ("a.docm", False), ("a.dotx", False)])
def test_strict_files_templates_and_files_with_macros_are_read(tmp_path, name, strict):
    body = paragraph("Sales were $", run("99", '<w:rStyle w:val="Old"/>'), "42 million.")
    document = read_document(word_file(tmp_path / name, body, strict=strict, styles=STYLES))
    assert texts(document) == ["Sales were $42 million."]


def test_a_field_that_would_swallow_the_rest_of_the_file_is_damage(tmp_path):
    body = paragraph("Sales rose.", run('<w:fldChar w:fldCharType="begin"/>')) + paragraph("Costs fell.")
    with pytest.raises(DocumentError, match="is damaged"):
        read_word(tmp_path, body)
