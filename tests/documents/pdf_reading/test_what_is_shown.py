"""Pages whose text layer differs from what a reader sees, written operator by operator."""

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from clairfin.documents.reading import ReadOptions, read_document
from clairfin.facts.making import facts_of

RIGHT, BASE = 300, 660
"""Where the cell under test ends, and its baseline."""
LEFT = RIGHT - stringWidth("1,250", "Helvetica", 10)
RECT = f"[{LEFT - 2} {BASE - 3} {RIGHT + 2} {BASE + 10}]"
COVER = f"{LEFT - 2} {BASE - 3} {RIGHT - LEFT + 4} 13 re f"
OTHERS = {9318, 8874, 1174, 731, 702}


def text(words, x, y, state="", size=10):
    return f"q BT /F {size} Tf {state} {x} {y} Td ({words}) Tj ET Q "


def figure(words, state="", right=RIGHT, y=BASE):
    return text(words, right - stringWidth(words, "Helvetica", 10), y, state)


def line(left, right, y=BASE + 3, rise=0):
    return f"q 0.6 w {left} {y - rise} m {right} {y + rise} l S Q "


def stream(content, entries=""):
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


OLD, NEW = figure("1,250"), figure("1,385")
ROWS = [("EUR million", "2024", "2023"), ("Revenue", "9,318", "8,874"), ("Profit", "", "1,174")]
TABLE = "".join(
    text(label, 72, y) + figure(first, y=y) + figure(second, right=380, y=y)
    for y, (label, first, second) in zip((700, 680, BASE, 640), [*ROWS, ("Tax", "731", "702")], strict=True)
)


@pytest.fixture
def read(tmp_path):
    def read(content, *, annotation="", form="", form_entries="", page="", inherited=False):
        """`form` is /Form to the page, and 6 0 R to an annotation."""
        fonts = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> /S 8 0 R /U 9 0 R >>"
        field = "7 0 R" * ("/Widget" in annotation)
        shared = (
            f"/MediaBox [0 0 595 842] /Resources << {fonts} /XObject << /Form 6 0 R >> "
            "/Properties << /Off 5 0 R /On 10 0 R >> "
            "/ExtGState << /Faint << /ca 0.02 >> /Half << /ca 0.3 >> >> >>"
        )
        objects = [
            "<< /Type /Catalog /Pages 2 0 R /OCProperties << /OCGs [5 0 R 10 0 R] /D << /OFF [5 0 R] >> >> "
            f"/AcroForm << /Fields [{field}] /DR << {fonts} >> /DA (/F 10 Tf 0 g) >> >>",
            f"<< /Type /Pages /Kids [3 0 R] /Count 1 {shared * inherited} >>",
            f"<< /Type /Page /Parent 2 0 R {shared * (not inherited)} {page} "
            "/Contents 4 0 R /Annots [7 0 R] >>",
            stream(TABLE + content),
            "<< /Type /OCG /Name (Draft) >>",
            stream(form, f"/Subtype /Form /BBox {RECT} /Resources << {fonts} >> {form_entries}"),
            f"<< /Type /Annot /Rect {RECT} {annotation or '/Subtype /Link'} >>",
            "<< /Type /Font /Subtype /Type1 /BaseFont /Symbol >>",
            "<< /Type /Font /Subtype /Type3 /FontBBox [0 0 6 9] /FontMatrix [0.1 0 0 0.1 0 0] /FirstChar 1 "
            "/LastChar 2 /Widths [6 6] /Encoding << /Differences [1 /g1 /g1] >> "
            "/CharProcs << /g1 11 0 R >> >>",
            "<< /Type /OCG /Name (Final) >>",
            stream("6 0 0 0 6 9 d1 0 3 5 1 re f"),
        ]
        body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
        (tmp_path / "page.pdf").write_text(f"%PDF-1.7\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF")
        return read_document(tmp_path / "page.pdf", options=ReadOptions(ocr=False))

    return read


def shown(document):
    """The figures beside those of the table's other cells, which must all be there."""
    values = {fact.value for fact in facts_of(document).by_id.values()}
    assert values >= OTHERS
    return values - OTHERS


def profit(document):
    [table] = document.tables
    assert len(shown(document)) == 1
    return next(cell.value for cell in table.cells if (cell.row, cell.column) == (("Profit",), ("2024",)))


def left_out(document):
    return [problem.message for problem in document.problems if problem.unseen]


@pytest.mark.parametrize(
    "parts",
    [
        {"content": f"{OLD} q 1 g {COVER} Q {NEW}"},
        {"content": f"{OLD} q 1 G 14 w {LEFT - 2} {BASE + 3} m {RIGHT + 2} {BASE + 3} l S Q {NEW}"},
        {"content": figure("1,250", "3 Tr") + NEW},
        {"content": figure("1,385", "3 Tr") + NEW},
        {"content": f"{text('Profit', 72, BASE)} {OLD} q 1 g 0 0 612 792 re f Q {TABLE} {NEW}"},
        {"content": figure("1,250", "1 g") + NEW},
        {"content": figure("1,250", "/Faint gs") + NEW},
        {"content": f"/OC /Off BDC {OLD} EMC /OC /On BDC {NEW} EMC"},
        {"content": f"/Form Do {NEW}", "form": OLD, "form_entries": "/OC 5 0 R"},
        {"content": text("Profit was 1,250", 72, 60) + NEW, "page": "/CropBox [0 100 612 792]"},
        {
            "content": OLD,
            "annotation": "/Subtype /FreeText /AP << /N 6 0 R >>",
            "form": f"1 g {COVER} 0 g {NEW}",
        },
    ],
)
def test_text_that_does_not_show_is_left_out_and_named(read, parts):
    document = read(**parts)
    assert profit(document) == 1385 and left_out(document) == ["Hidden text left out: page 1."]


@pytest.mark.parametrize(
    "parts",
    [
        {"content": f"{OLD} {COVER}"},
        {"content": f"{COVER} {OLD}"},
        {"content": OLD, "annotation": "/Subtype /Square /IC [0 0 0]"},
        {"content": f"{OLD} q 1 g {RIGHT - 5.6} {BASE - 3} 7 13 re f Q {figure('9')}"},
    ],
)
def test_a_figure_that_is_blacked_out_or_patched_in_part_is_no_evidence(read, parts):
    document = read(**parts)
    assert not shown(document) and left_out(document)


@pytest.mark.parametrize(
    "parts",
    [
        {"content": OLD + line(LEFT, RIGHT)},
        {"content": f"{LEFT} {BASE + 3} {RIGHT - LEFT} 0.5 re f {OLD}"},
        {"content": OLD + line(LEFT - 1, RIGHT + 1, rise=4)},
        {"content": OLD, "annotation": "/Subtype /StrikeOut"},
        {"content": OLD, "annotation": "/Subtype /Redact"},
    ],
)
def test_a_struck_figure_gives_way_to_the_one_beside_it(read, parts):
    document = read(**parts | {"content": parts["content"] + figure("1,385", right=LEFT - 4)})
    assert shown(document) == {1385} and left_out(document) == ["Struck-out text left out: page 1."]


def test_a_field_on_a_page_that_inherits_its_size_and_fonts(read):
    field = "/Subtype /FreeText /AP << /N 6 0 R >>"
    document = read("", annotation=field, form=NEW, inherited=True)
    assert profit(document) == 1385 and document.tables[0].place.box == read(NEW).tables[0].place.box


def test_a_tracked_change_prints_the_new_figure_against_the_struck_one(read):
    document = read(figure("1,2501,385") + line(LEFT - (RIGHT - LEFT), LEFT))
    assert profit(document) == 1385 and left_out(document)


def test_one_line_strikes_a_whole_row(read):
    row = text("Grants", 72, 620) + figure("55", y=620) + figure("44", right=380, y=620)
    assert profit(read(NEW + row + line(60, 400, 623))) == 1385


def test_a_sentence_reads_on_past_its_struck_figure(read):
    start = 72 + stringWidth("Net debt was EUR ", "Helvetica", 10)
    sentence = text("Net debt was EUR 120 135 million in 2024.", 72, 500) + line(start, start + 16.7, 503)
    assert read(sentence).passages[-1].text == "Net debt was EUR 135 million in 2024."


@pytest.mark.parametrize(
    "parts",
    [
        {"content": NEW + line(LEFT, RIGHT, BASE - 2) + line(60, 400, BASE + 11)},
        {"content": f"{NEW} q /Half gs 1 1 0 rg {COVER} Q"},
        {"content": f"{NEW} /OC /Off BDC {line(LEFT, RIGHT)} 1 g {COVER} EMC"},
        {"content": NEW, "annotation": "/Subtype /Highlight /C [1 1 0]"},
        {"content": NEW, "annotation": "/Subtype /StrikeOut /F 2"},
        {"content": NEW, "annotation": "/Subtype /FreeText /F 32 /AP << /N 6 0 R >>", "form": OLD},
        {"content": NEW, "annotation": "/Subtype /Text /Contents (Was 1,250)"},
        {"content": NEW + text("DRAFT", 150, BASE - 8, "0.85 g", 60)},
        {"content": NEW + text("DRAFT", 150, BASE, "/Half gs", 36)},
        {"content": f"{NEW} q 0.7 0.7 -0.7 0.7 230 580 cm {text('COPY 17', 0, 0, '0.8 g', 50)} Q"},
        {"content": NEW + text("2", RIGHT, BASE, "4 Ts", 6)},
        {"content": NEW + text("2", RIGHT, BASE, "4 Ts")},
        {"content": f"/Span << /ActualText (1,250) >> BDC {NEW} EMC"},
        {
            "content": "/Span << /ActualText (1,385) >> BDC "
            + text(r"\1\2\1\2", LEFT, BASE, "/U 10 Tf")
            + "EMC"
        },
        {"content": "/Form Do", "form": NEW},
        {
            "content": "",
            "annotation": "/Subtype /Widget /FT /Tx /T (a) /V (1,385) /AP << /N 6 0 R >>",
            "form": NEW,
        },
        {"content": "", "annotation": "/Subtype /Widget /FT /Tx /T (a) /V (1,385) /DA (/F 10 Tf 0 g)"},
        {"content": "", "annotation": "/Subtype /FreeText /Contents (1,385) /DA (/F 10 Tf 0 g)"},
        {
            "content": "",
            "annotation": "/Subtype /FreeText /AP << /N 6 0 R >>",
            "form": NEW,
            "page": "/Rotate 90",
        },
    ],
)
def test_the_figure_that_shows_is_read(read, parts):
    assert profit(read(**parts)) == 1385


@pytest.mark.parametrize(
    "minus",
    [line(LEFT - 6, LEFT - 1), f"{LEFT - 6} {BASE + 2.6} 5 0.7 re f", text("-", LEFT - 6, BASE, "/S 10 Tf")],
)
def test_a_minus_that_is_drawn_or_set_in_the_symbol_font(read, minus):
    assert profit(read(f"{minus} {NEW}")) == -1385


def test_a_figure_behind_a_sign_that_its_font_does_not_name_is_no_evidence(read):
    sentence = r"BT /F 10 Tf 72 500 Td (The net result was ) Tj /U 10 Tf (\1) Tj /F 10 Tf (41 million.) Tj ET"
    assert not shown(read(sentence))
