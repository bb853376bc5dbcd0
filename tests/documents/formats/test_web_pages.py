"""A page is read as a browser shows it."""

import pytest

from clairfin.documents.formats import read_flowing

HEAD = "<tr><th>USD million</th><th>2024</th><th>2023</th></tr>"
TAX = "<tr><td>Tax</td><td>95</td><td>84</td></tr>"
SALES = {("Sales", "2024"): 874, ("Sales", "2023"): 803}
BOTH = SALES | {("Tax", "2024"): 95, ("Tax", "2023"): 84}
TYPED = "USD million      2024     2023\nSales             874      803\nTax                95       84\n"


@pytest.fixture
def read(tmp_path):
    def reading(text, name="page.html"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_flowing(tmp_path / name, (tmp_path / name).suffix)

    return reading


def figures(document):
    cells = [cell for table in document.tables for cell in table.cells if cell.value is not None]
    found = {(cell.row[-1], cell.column[-1]): float(cell.value) for cell in cells}
    assert len(found) == len(cells)
    return found


def page(content, css=""):
    row = f"<tr id=r><td>Sales</td><td class=c>{content}</td><td>803</td></tr>"
    return f"<style>{css}</style><table>{HEAD}{row}{TAX}</table>"


def messages(document):
    return [problem.message for problem in document.problems]


@pytest.mark.parametrize(
    "old",
    [
        "<del>912</del>",
        "<s><b>912</b></s>",
        "<strike>912</strike>",
        "<span style='TEXT-DECORATION: red line-through'>912</span>",
        "<span class=old>912</span>",
    ],
)
def test_a_struck_figure_is_left_out_and_named(read, old):
    document = read(page(f"{old} <ins>874</ins>", ".old{text-decoration-line:line-through}"))
    assert (figures(document), messages(document)) == (BOTH, ["Struck-out text left out: at “Sales”."])


@pytest.mark.parametrize(
    "css",
    [
        "i{display:none}",
        "table #r .c > i{visibility:hidden}",
        "i{opacity:0}",
        "i{font-size:0}",
        "i{font:0/0 a}",
        "i{color:transparent}",
        "i{color:#FFF}",
        "i{color:rgb(0 0 0 / 0%)}",
        "<![CDATA[ i{display:none} ]]>",
        "tr{background:navy;color:white} i{color:rgb(0,0,128)}",
        "i{position:absolute;left:-9999px}",
        "i{position:absolute;clip:rect(0,0,0,0)}",
        "i{display:inline-block;width:0;overflow:hidden}",
        "i{clip-path:inset(50%)}",
        "i{transform:scale(0)}",
        "#r i{display:none} td i{display:inline}",
        "i{display:none!important} #r i{display:inline}",
        "@media screen and (min-width:600px){i{display:none}}",
        "@media not print{i{display:none}}",
        "@layer a{#r i{display:inline}} i{display:none}",
        ".c{ & i{display:none} }",
        "<!-- a:::b{color:red} i{/* old */display:none} -->",
    ],
)
def test_text_that_a_style_hides_is_left_out_and_named(read, css):
    document = read(page("<i>9</i>874", css))
    assert (figures(document), messages(document)) == (BOTH, ["Hidden text left out: at “Sales”."])


@pytest.mark.parametrize(
    "css",
    [
        "@media print{i{display:none}}",
        "@media (max-width:600px){i{display:none}}",
        "</style><style media=print>i{display:none}",
        "i:hover{display:none}",
        "i{display:none} .c i{display:inline}",
        ".c{visibility:hidden} i{visibility:visible}",
        ".c{font-size:0} i{font-size:12px}",
        ".c{max-width:0;overflow:hidden}",
        "tr{background:#036} i{color:white}",
        "tr{background:linear-gradient(red,blue)} i{color:white}",
        "tr{background:var(--dark)} i{color:white}",
        "i{opacity:0;animation:appear 1s forwards}",
        "body{display:none}",
    ],
)
def test_text_that_still_shows_is_read(read, css):
    document = read(page("<i>874</i>", css))
    assert (figures(document), messages(document)) == (BOTH, [])


@pytest.mark.parametrize(
    ("content", "css", "value"),
    [
        ("874", ".c::before{content:'\\2212'}", -874),
        ("874", ".c:before{content:'('} .c:after{content:')'}", -874),
        ("<b data-sign=->874</b>", "b::before{content:attr(data-sign)}", -874),
        ("874", ".c::after{content:'1';vertical-align:super}", 874),
        ("874", ".c::after{content:'1';display:none}", 874),
        ("874<a>1</a>", "a{vertical-align:super}", 874),
        ("874<a>1</a>", "a{vertical-align:4px}", 874),
        ("874<a>1</a>", "a{vertical-align:top;font-size:70%}", 874),
        ("874<a>1</a>", "a{bottom:1ex;position:relative}", 874),
        ("874<sup>2a</sup>", "", 874),
        ("5<sup>1</sup>/<sub>2</sub>", "", 5.5),
        ("$<a>87</a>", "a{vertical-align:top;font-size:8pt}", 87),
        ("874<sub>1</sub>", "", 874),
        ("<font face=Symbol>&#xF02D;</font>874", "", -874),
        ("<img src=minus.gif alt='-'>874<img alt='2 charts'>", "", -874),
        ("<b>8</b>&shy;7&#8203;<span>4</span>&lrm;", "", 874),
        ("<bdo dir=rtl>478</bdo>", "", 874),
        ("<input value=874><input type=hidden value=1>", "", 874),
        ("<select><option>912<option selected>874</select>", "", 874),
        ("874<template>1</template><noscript>2</noscript><dialog>3</dialog><b hidden>4</b>", "", 874),
        ("874<svg><title>5</title></svg>", "", 874),
        ("874<span class=sr-only>1</span>", "@import 'site.css';", 874),
        ("<span class='d-none d-md-inline'>874</span>", "@import 'site.css';", 874),
        ("<table><tr><td>(</td><td>874</td><td>)</td></tr></table>", "", -874),
    ],
)
def test_a_cell_gives_the_figure_that_it_shows(read, content, css, value):
    assert figures(read(page(content, css))) == BOTH | {("Sales", "2024"): value}


@pytest.mark.parametrize("content", ["12<br>345", "<div>12</div><div>345</div>"])
def test_two_figures_in_a_cell_do_not_become_one(read, content):
    assert ("Sales", "2024") not in figures(read(page(content)))


ROW = "<tr><td>Sales</td><td>874</td><td>803</td></tr>"
WIDE = (
    "<tr><th>USD million</th><th class=x>2025</th><th>2024</th><th>2023</th></tr>"
    "<tr><td>Sales</td><td class=x>1</td><td>874</td><td>803</td></tr>"
    "<tr><td>Tax</td><td class=x>2</td><td>95</td><td>84</td></tr>"
)
TEXTS = [("USD million", 2024, 2023), ("Sales", 874, 803), ("Tax", 95, 84)]


def boxes(table="", row="", cell=""):
    rows = ("".join(f"<span {cell}>{text}</span>" for text in texts) for texts in TEXTS)
    return f"<div {table}>{''.join(f'<div {row}>{cells}</div>' if row else cells for cells in rows)}</div>"


@pytest.mark.parametrize(
    "markup",
    [
        f"<table>{HEAD}<tr hidden><td>Sales</td><td>1</td><td>2</td></tr>{ROW}{TAX}</table>",
        f"<table>{HEAD}<tr style='visibility:collapse'><td>Old</td><td>1</td></tr>{ROW}{TAX}</table>",
        f"<style>.x{{display:none}}</style><table>{WIDE}</table>",
        f"<style>tr>:nth-child(2){{visibility:hidden}}</style><table>{WIDE}</table>",
        f"<table><colgroup><col><col style='visibility:collapse'></colgroup>{WIDE}</table>",
        f"<table><col width=90><col width=0 style='display:none'><col span=2>{WIDE}</table>",
    ],
)
def test_hidden_rows_and_columns_are_left_out_and_named(read, markup):
    document = read(markup)
    assert (figures(document), [problem.unseen for problem in document.problems]) == (BOTH, [True])


@pytest.mark.parametrize(
    "markup",
    [
        f"<table><tfoot>{TAX}</tfoot><tbody>{ROW}</tbody><thead>{HEAD}</thead></table>",
        f"<table dir=rtl>{HEAD}{ROW}{TAX}</table>",
        f"<table><thead>{HEAD.replace('<th>', '<th rowspan=9>', 1)}</thead><tbody>{ROW}{TAX}</tbody></table>",
        f"<table>{HEAD.replace('<th>', '<th rowspan=0></th><th>', 1)}{ROW}{TAX}</table>",
        f"<table>{HEAD}<tr><td>Sales<br>Tax</td><td>874<br>95</td><td><p>803<p>84</td></tr></table>",
        f"<main><p>Results.</p></main><details><table>{HEAD}{ROW}{TAX}</table></details>",
        boxes("style=display:table", "style=display:table-row", "style=display:table-cell"),
        f"<table>{HEAD}<tr><td>Results:<br>Sales<br>Tax<td><br>874<br>95<td><br>803<br>84</table>",
        f"<table>{HEAD}{ROW}<tr><td><s>Old</s><td>1<td>2</tr>{TAX}</table>",
        f"<table>{WIDE.replace('2025', '<del>2025</del>')}</table>",
        boxes("", "class=row", "style=display:inline-block"),
        boxes("style=display:grid", "style=display:contents"),
        boxes("role=table", "role=row", "role=cell"),
        boxes("", "style=display:flex"),
        boxes("style='display:grid;grid-template-columns:2fr repeat(2,1fr)'"),
        f"<pre>\n{TYPED}</pre>",
        f"<pre>{TYPED.replace('      874', '<s>912</s>   <b>874</b>')}</pre>",
        f"<div style='white-space:pre'>{TYPED}</div>",
    ],
)
def test_whatever_shows_as_a_table_is_read_as_one(read, markup):
    document = read(markup)
    assert list(figures(document).items()) == list(BOTH.items())
    assert document.tables[0].cells[0].unit.scale == "million"


def test_a_sign_or_decimals_in_a_column_of_their_own_join_their_figure(read):
    document = read(
        "<table><tr><th></th><th colspan=3>2024</th></tr>"
        "<tr><td>Sales</td><td></td><td>874</td><td>.5</td></tr>"
        "<tr><td>Tax</td><td>−</td><td>95</td><td>.25</td></tr></table>"
    )
    assert figures(document) == {("Sales", "2024"): 874.5, ("Tax", "2024"): -95.25}


def test_a_table_and_the_one_inside_it_are_both_read(read):
    inner = f"<table>{HEAD}{ROW.replace('Sales', 'Bread')}</table>"
    document = read(f"<table>{HEAD}{ROW}<tr><td>By product</td><td colspan=2>{inner}</td></tr>{TAX}</table>")
    assert figures(document) == BOTH | {("Bread", "2024"): 874, ("Bread", "2023"): 803}
    assert document.tables[1].caption == "By product"


def test_a_sentence_is_read_as_it_shows(read):
    document = read(
        "<style>.m::after{content:' million'} .n{vertical-align:super}</style><p>Sa&shy;les were $<s>912</s>"
        "<span class=m>874</span> in 2024<span class=n>3</span>.<span style='color:white'> Or $1.</span></p>"
    )
    assert [passage.text for passage in document.passages] == ["Sales were $874 million in 2024 ³."]


def test_a_line_break_does_not_join_figures_in_a_sentence(read):
    assert "12 345" not in read("<p>Closures were 12<br>345 stores stayed open.</p>").passages[0].text


def test_a_list_of_terms_and_figures_is_a_table(read):
    [table] = read("<dl><dt>Stores</dt><dd>120</dd><dt>Staff</dt><dd>874</dd></dl>").tables
    assert [(cell.row, cell.value) for cell in table.cells] == [(("Stores",), 120), (("Staff",), 874)]


def test_a_sheet_saved_as_a_page_gives_each_of_its_tables(read):
    document = read(
        f"<meta name=ProgId content=Excel.Sheet><table><tr><td colspan=2>Income statement</tr>{HEAD}{ROW}"
        "<tr><td></tr><tr><td><td>2024<td>2023<tr><td>Stores<td>12<td>14</table>"
    )
    firsts = [table.cells[0] for table in document.tables]
    assert [(cell.column, cell.unit.scale) for cell in firsts] == [(("2024",), "million"), (("2024",), "")]


def test_a_style_sheet_indents_rows(read):
    document = read(f"<style>tr+tr+tr td{{padding-left:1.5rem}}</style><table>{HEAD}{ROW}{TAX}</table>")
    assert document.tables[0].cells[-1].row == ("Sales", "Tax")


def test_frames_and_drawn_figures_are_named(read):
    assert "frames" in messages(read("<frameset><frame src=sheet001.htm></frameset>"))[0]
    assert "SVG" in messages(read("<p>Sales rose.</p><svg><text>874</text></svg>"))[0]


@pytest.mark.parametrize(
    "text",
    [
        "| USD million | 2024 | 2023 |\n|-|-|-|\n| Sales | ~~912~~ 874 | 803[^1] |\n"
        "| Tax | ~9~ 95 | **84** |\n",
        f"Results:\n\n```\n{TYPED}```\n",
        "Results:\n\n" + "".join(f"    {line}\n" for line in TYPED.splitlines()),
    ],
)
def test_markdown_is_read_as_it_shows(read, text):
    assert figures(read(text, "page.md")) == BOTH


@pytest.mark.parametrize(
    "text",
    [
        "<TABLE>\n<CAPTION>\n" + TYPED.replace("\n", "\n<S>              <C>      <C>\n", 1) + "</TABLE>\n",
        "USD million\t2024\t2023\nSales\t\t874\t803\nTax\t\t95\t84\n",
        "USD million\t2024\t2023\nSales\t874\t803\nTax\t95\t84\n",
        "┌─┬─┐\n│ USD million │ 2024 │ 2023 │\n├─┼─┤\n│ Sales │ 874 │ 803 │\n│ Tax │ 95 │ 84 │\n└─┴─┘\n",
        TYPED.replace(" ", "\xa0").replace("874", "8\u200b74"),
    ],
)
def test_a_typed_table_is_read_however_it_is_lined_up(read, text):
    document = read(text, "page.txt")
    assert (figures(document), document.passages) == (BOTH, ())
