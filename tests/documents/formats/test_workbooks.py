"""What a workbook shows, where that differs from what it stores."""

import re
import zipfile
from decimal import Decimal

import openpyxl
import pytest
import xlsxwriter
from openpyxl.styles import Color, Font, PatternFill
from PIL import Image

import clairfin
from clairfin.documents.formats import read_flowing
from clairfin.documents.formats.workbook import book as stored_book
from clairfin.documents.formats.workbook import recalculation
from clairfin.errors import DocumentError
from clairfin.finance.units import Unit
from tests.support.grids import cell

ROWS = [["Item", 2023, 2024], ["Bread", 82, 91], ["Cake", 41, 45], ["Buns", 17, 19]]
ALL = [82, 91, 41, 45, 17, 19]


@pytest.fixture
def read(tmp_path):
    """Reads ROWS as `change(sheet, style)` leaves them, and then with `edit` made to the sheet's XML."""

    def run(change=None, rows=ROWS, edit=None, **options):
        path = tmp_path / "sales.xlsx"
        with xlsxwriter.Workbook(path, options) as book:
            run.book, sheet = book, book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if change:
                change(sheet, lambda **style: book.add_format(style))
        if edit:
            with zipfile.ZipFile(path) as archive:
                parts = {name: archive.read(name).decode() for name in archive.namelist()}
            with zipfile.ZipFile(path, "w") as archive:
                for name, xml in parts.items():
                    archive.writestr(name, re.sub(*edit, xml))
        return read_flowing(path, ".xlsx")

    return run


def values(document):
    return [one.value for table in document.tables for one in table.cells if one.value is not None]


def when(kind="cell", **rule):
    def change(sheet, style):
        sheet.conditional_format("B2:C4", {"type": kind, **rule, "format": style(**rule.get("format", {}))})

    return change


@pytest.mark.parametrize(
    ("change", "lost", "problem"),
    [
        (
            lambda s, f: s.set_row(2, options={"hidden": True, "level": 1}),
            [41, 45],
            "Hidden rows left out: Sheet1!3:3",
        ),
        (lambda s, f: s.set_row(2, 0.75), [41, 45], "Hidden rows"),
        (lambda s, f: s.set_column("B:B", 0), [82, 41, 17], "Hidden columns left out: Sheet1!B:B"),
        (lambda s, f: s.set_column("C:XFD", options={"hidden": True}), [91, 45, 19], "Hidden columns"),
        (
            lambda s, f: s.write("C3", 45, f(num_format=";;;")),
            [45],
            "blanked by their format left out: Sheet1!C3",
        ),
        (lambda s, f: s.write("C3", 45, f(font_strikeout=True)), [45], "Struck-out"),
        (lambda s, f: s.write("A3", "Cake", f(font_strikeout=True)), [41, 45], "Struck-out"),
        (lambda s, f: s.write("C3", 45, f(font_color="white")), [45], "colour of its background"),
        (
            lambda s, f: s.write("C3", 45, f(font_color="navy", bg_color="navy")),
            [45],
            "colour of its background",
        ),
        (lambda s, f: s.write("C3", 45, f(num_format="[White]0")), [45], "colour of its background"),
        (lambda s, f: s.write("C3", 45, f(font_size=1)), [45], "too small"),
        (lambda s, f: (s.write("C3", 0), s.hide_zero()), [45], "blanked"),
        (lambda s, f: (s.merge_range("B3:C3", 41, f()), s.write("C3", 45)), [45], "under merged cells"),
        (lambda s, f: s.write_comment("C3", "Was 52"), [], "Comments left out: Sheet1!C3"),
        (when(criteria="<", value=20, format={"num_format": ";;;"}), [17, 19], "blanked"),
        (
            when(criteria="between", minimum=50, maximum=40, format={"font_color": "white"}),
            [41, 45],
            "colour",
        ),
        (when("formula", criteria='=$A2="cake"', format={"font_strikeout": True}), [41, 45], "Struck-out"),
        (when("data_bar", bar_only=True), ALL, "blanked"),
    ],
)
def test_what_is_not_shown_is_left_out_and_named(read, change, lost, problem):
    document = read(change)
    assert values(document) == [value for value in ALL if value not in lost]
    [named] = document.problems
    assert named.unseen and problem in named.message


@pytest.mark.parametrize(
    "change",
    [
        lambda s, f: s.write("C3", 45, f(font_color="white", bg_color="navy")),
        lambda s, f: s.set_default_row(hide_unused_rows=True),
        lambda s, f: s.set_row(2, options={"collapsed": True}),
        lambda s, f: s.write_string("C3", "45", f(num_format="0.0%")),
        lambda s, f: s.write_rich_string("C3", "45", f(font_script=1), "2"),
        lambda s, f: s.write("D3", 2, f(font_script=1)),
        lambda s, f: (
            s.write("C3", 45, f(font_color="white")),
            when(criteria=">", value=0, format={"bg_color": "green"})(s, f),
        ),
        when("top", value=2, format={"bg_color": "green"}),
    ],
)
def test_what_is_shown_is_kept(read, change):
    document = read(change)
    assert (values(document), document.problems) == (ALL, ())


def test_white_headers_on_a_table_style_are_kept(read):
    def change(sheet, style):
        headers = [{"header": str(text), "header_format": style(font_color="white")} for text in ROWS[0]]
        sheet.add_table("A1:C4", {"columns": headers})

    assert cell(read(change).tables[0], "45").period.year == 2024


def test_a_theme_colour_is_the_colour_that_it_stands_for(tmp_path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.active["B2"].font = Font(color=Color(theme=0))
    book.active["C2"].font = Font(color=Color(theme=0, tint=-0.5))
    book.active["B3"].font = Font(color="808080")
    book.active["B3"].fill = PatternFill("solid", Color(theme=0, tint=-0.5))
    book.create_sheet("Old").sheet_state = "veryHidden"
    book.save(tmp_path / "sales.xlsx")
    document = read_flowing(tmp_path / "sales.xlsx", ".xlsx")
    assert values(document) == [91, 45, 17, 19]
    assert document.problems[-1].message == "Hidden sheets left out: Old."


def test_a_struck_run_goes_and_its_correction_stays(read):
    document = read(lambda s, f: s.write_rich_string("C3", f(font_strikeout=True), "52", " 45"))
    assert values(document) == ALL


def test_a_row_that_lost_its_figures_does_not_head_the_next(read):
    document = read(lambda s, f: s.write_row("B3", [41, 45], f(num_format=";;;")))
    assert cell(document.tables[0], "19").row == ("Buns",)


def test_a_column_that_lost_its_header_does_not_take_its_neighbours(read):
    document = read(lambda s, f: s.write("C1", 2024, f(font_strikeout=True)))
    assert cell(document.tables[0], "45").period is None


def test_a_header_spans_what_is_shown_of_its_merge_or_selection(read):
    def change(sheet, style):
        sheet.merge_range("B1:D1", "Home", style())
        sheet.write_row("E1", ["Abroad", ""], style(align="center_across"))
        sheet.set_column("B:B", options={"hidden": True})

    rows = [[], ["Item", 2022, 2023, 2024, "Bread", "Cake"], ["Sales", 70, 82, 91, 41, 45]]
    [table] = read(change, rows).tables
    assert [one.column[0] for one in table.cells] == ["Home", "Home", "Abroad", "Abroad"]


def test_a_conditional_format_changes_the_number_format(read):
    document = read(when(criteria=">", value=90, format={"num_format": '0.00,"k"'}))
    assert cell(document.tables[0], "0.09k").stored == Decimal("0.091")


def test_a_rule_that_may_hide_a_value_and_cannot_be_worked_out_is_named(read):
    document = read(when("formula", criteria="=TODAY()>Cutoff", format={"num_format": ";;;"}))
    assert not values(document) and "conditional format" in document.problems[0].message


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("=C2-C3", 46),
        ("=SUM(C2:C3,Sheet1!$B$2)*10%", Decimal("21.8")),
        ("=-2^2+ROUND(AVERAGE(B2:B3),0)/(1+1)", 35),
        ('=IF(AND(B2>0,A2="bread"),IFERROR(1/0,ABS(-7)),0)', 7),
        ("=0.1+0.2-0.3", 0),
        ("=B4+1", 18),
    ],
)
@pytest.mark.parametrize("saved", [0, "", 5])
def test_a_formula_that_was_never_calculated_is_worked_out(read, formula, value, saved):
    document = read(lambda s, f: s.write_formula("C4", formula, None, saved))
    assert (values(document)[-1], document.problems) == (value, ())


def test_a_shared_formula_moves_with_its_cell(read):
    shared = (
        r"<f>B2\+B3</f>(.*)<f>0</f>",
        r'<f t="shared" si="0" ref="B4:C4">B2+B3</f>\1<f t="shared" si="0"/>',
    )
    assert values(read(lambda s, f: s.write_row("B4", ["=B2+B3", "=0"]), edit=shared))[-2:] == [123, 136]


@pytest.mark.parametrize(
    "formula", ["=VLOOKUP(A2,A2:C3,3)", "=C4+1", "=Rate*2", "=[1]Old!A1", "=A2+1", "=SUM(", "=9^999"]
)
def test_any_other_formula_is_named_and_never_zero(read, formula):
    document = read(lambda s, f: s.write_row("B4", ["=C4*2", formula]))
    assert values(document) == ALL[:4]
    assert "no saved result were not read: Sheet1!B4; Sheet1!C4" in document.problems[0].message


def test_each_cell_of_an_uncalculated_array_is_left_out(read):
    assert values(read(lambda s, f: s.write_array_formula("B4:C4", "{=B2:C2-B3:C3}"))) == ALL[:4]


def test_a_saved_result_stands_unless_the_file_asks_to_be_calculated(read):
    def change(sheet, style):
        sheet.write_formula("B4", "=B2", None, 17)
        sheet.write_formula("C4", "=COUNTIF(B2:B3,1)", None, 0)

    assert values(read(change, edit=(' fullCalcOnLoad="1"', "")))[-2:] == [17, 0]


def test_work_on_formulas_has_a_limit(read, monkeypatch):
    monkeypatch.setattr(recalculation, "MOST_STEPS", 3)
    assert values(read(lambda s, f: s.write_row("B4", ["=SUM(B2:B3)", "=SUM(C2:C3)"])))[4:] == [123]


def test_an_error_is_no_figure_and_is_named(read):
    document = read(lambda s, f: s.write_row("B4", ["=B2/0", "=SUM(B2:B4)"]))
    assert values(document) == ALL[:4] and "end in an error" in document.problems[0].message


@pytest.mark.parametrize(
    "change",
    [
        lambda s, f: s.set_header('&L&"Arial,Bold"&12Smith && Sons&RAmounts in EUR thousand'),
        lambda s, f: s.set_footer("&LPage &P of &N&CEUR '000"),
        lambda s, f: s.insert_textbox("E9", "All figures are in thousands of euros."),
    ],
)
def test_a_unit_outside_the_cells_is_the_tables(read, change):
    assert cell(read(change).tables[0], "45").unit == Unit("thousand", "EUR")


@pytest.mark.parametrize(("pixels", "problems"), [(100, 0), (600, 1)])
def test_a_picture_that_may_hold_figures_is_named(read, tmp_path, pixels, problems):
    Image.new("RGB", (pixels, 50)).save(tmp_path / "pasted.png")
    assert len(read(lambda s, f: s.insert_image("E9", tmp_path / "pasted.png")).problems) == problems


def test_a_fraction_that_lost_its_format_takes_no_percent_sign_from_its_neighbour(read):
    document = read(lambda s, f: (s.write("B2", 0.4, f(num_format="0.00%")), s.write("C2", 0.45)))
    assert cell(document.tables[0], "0.45").unit == Unit()


def test_a_text_box_is_a_passage_and_its_amounts_are_no_unit(read):
    document = read(lambda s, f: s.insert_textbox("E9", "Rent was $5 million"))
    assert document.passages[-1].place.locator == "text box at Sheet1!E9"
    assert cell(document.tables[0], "45").unit == Unit()


@pytest.mark.parametrize(("title", "scale"), [("Sales", "thousand"), ("Sales in millions", "million")])
def test_a_format_that_divides_gives_the_scale_only_where_none_is_stated(read, title, scale):
    document = read(lambda s, f: s.write("C4", 45_300, f(num_format="#,##0,")), [[title], *ROWS])
    assert cell(document.tables[0], "45").unit.scale == scale


@pytest.mark.parametrize(("serial", "number_format", "mac"), [(44195, 14, True), (45657, 31, False)])
def test_dates_follow_the_workbooks_system_and_built_in_formats(read, serial, number_format, mac):
    edit = 'numFmtId="14"', f'numFmtId="{number_format}"'
    document = read(lambda s, f: s.write("C1", serial, f(num_format=14)), edit=edit, date_1904=mac)
    assert cell(document.tables[0], "45").column == ("December 31, 2024",)


@pytest.mark.parametrize(
    "edit",
    [
        ('dimension ref="A1:C4"', 'dimension ref="A1"'),
        (r'<(c|row) r="\w+"', r"<\1"),
        ("schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006", r"purl.oclc.org/ooxml/\1"),
    ],
)
def test_a_sheet_is_read_however_its_writer_spells_it(read, edit):
    assert values(read(edit=edit)) == ALL


@pytest.mark.parametrize(
    ("title", "hidden", "by_excel", "plotted"),
    [
        ("Sales", False, True, []),
        ("Sales ($m)", False, True, [82, 91]),
        ("Sales", True, True, [82, 91]),
        ("Sales", True, False, []),
    ],
)
def test_a_charts_saved_values_are_read_where_they_add_to_the_cells(read, title, hidden, by_excel, plotted):
    def change(sheet, style):
        book = read.book
        data = book.add_worksheet("Our data")
        data.write_column("A1", ["2023", "2024", 82, 91])
        if hidden:
            data.hide()
        chart = book.add_chart({"type": "column"})
        chart.add_series({"categories": "='Our data'!$A$1:$A$2", "values": "='Our data'!$A$3:$A$4"})
        chart.set_title({"name": title})
        sheet.insert_chart("E1", chart)

    document = read(change, edit=(' fullCalcOnLoad="1"', "") if by_excel else None)
    assert [point.value for chart in document.charts for point in chart.series[0].points] == plotted
    assert any("no saved values" in problem.message for problem in document.problems) is not by_excel


def test_too_many_cells_are_refused(read, monkeypatch):
    monkeypatch.setattr(stored_book, "MAX_SHEET_CELLS", 5)
    with pytest.raises(DocumentError, match="cells, the limit"):
        read()


def test_arithmetic_uses_stored_values_and_says_so(read, tmp_path):
    rows = [["USD million"], ["Item", 2023, 2024], ["Revenue"], ["Staff costs", 7, 8]]
    read(lambda s, f: s.write_row("B3", [12.4, 14.6], f(num_format="#,##0")), rows)
    growth, lookup = (
        clairfin.ask(question, [tmp_path / "sales.xlsx"], library=tmp_path / "library")
        for question in ("By what percentage did revenue grow in 2024?", "What was revenue in 2024?")
    )
    assert (growth.short_answer, lookup.short_answer) == ("17.74%", "USD 15 million")
    assert sorted(citation.quote for citation in growth.claims[0].citations) == ["12", "15"]
    assert "USD 12.4 million (shown as 12)" in growth.answer
    direction = clairfin.ask(
        "Did revenue rise or fall in 2024?", [tmp_path / "sales.xlsx"], library=tmp_path / "library"
    )
    assert "14.6" in direction.short_answer
