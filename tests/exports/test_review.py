"""The DOCX and the XLSX that `verify` hands back."""

import io
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import docx
import openpyxl
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

import clairfin
from clairfin.documents.model import Document
from clairfin.exports.review.comments import commented_docx
from clairfin.state.verification import CheckResult, StatementResult
from tests.support.pdfs import drawn

ACCOUNTS = "In USD million\nItem,2023,2024\nRevenue,410,455\nNet profit,30,32\n"
TRUE, FALSE = "Revenue was USD 455 million in 2024.", "Net profit was USD 47 million in 2023."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAIRFIN_LIBRARY", str(tmp_path / "library"))
    Path("reports").mkdir()
    Path("reports/acme.csv").write_text(ACCOUNTS)
    Path("memo.md").write_text(f"{TRUE} {FALSE}")


def marked(word):
    """Each paragraph, with what a comment covers as [words|the comment's last line]."""
    notes = {str(each.comment_id): each.paragraphs[-1].text for each in word.comments}
    signs = {
        qn("w:t"): lambda each: each.text,
        qn("w:tab"): lambda each: "\t",
        qn("w:footnoteReference"): lambda each: "†",
        qn("w:commentRangeStart"): lambda each: "[",
        qn("w:commentRangeEnd"): lambda each: f"|{notes[each.get(qn('w:id'))]}]",
    }
    lines = word.element.body.iter(qn("w:p"))
    return ["".join(signs[each.tag](each) for each in line.iter(*signs)) for line in lines]


def statement(text, place=""):
    """Its checks are written as `marked` shows them."""
    plain, *rest = text.split("[")
    checks = []
    for piece in rest:
        stated, note, after = piece.replace("]", "|").split("|")
        span = {"start": len(plain), "end": len(plain) + len(stated)}
        checks.append(CheckResult(kind="level", stated=stated, status="supported", note=note, **span))
        plain += stated + after
    blank = {"found": None, "note": "", "citations": [], "conflicts": []}
    return StatementResult(text=plain, place=place, status="supported", checks=checks, **blank)


def commented(word, *statements):
    word.save(file := io.BytesIO())
    return docx.Document(io.BytesIO(commented_docx(Document(None), file.getvalue(), statements)))


def word_of(*paragraphs):
    word = docx.Document()
    for xml in paragraphs:
        xml = xml if xml.startswith("<") else run(xml)
        word.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w')}>{xml}</w:p>"))
    return word


def run(text, look=""):
    text = text.replace("\t", '</w:t><w:tab/><w:t xml:space="preserve">')
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_figure_is_found_across_runs_and_keeps_their_looks():
    word = word_of(run("Sales were $4", "<w:b/>") + run("5\xad5\xa0mil") + run("lion, up 5%.", "<w:i/>"))
    done = commented(word, statement("Sales were [$455 million|a], up [5%|b]."))
    assert marked(done) == ["Sales were [$45\xad5\xa0million|a], up [5%|b]."]
    assert [(each.text, each.bold, each.italic) for each in done.paragraphs[0].runs if each.text] == [
        ("Sales were ", True, None),
        ("$4", True, None),
        ("5\xad5\xa0mil", None, None),
        *((text, None, True) for text in ("lion", ", up ", "5%", ".")),
    ]


def test_the_same_digits_and_the_same_sentence_each_get_their_own_comment():
    expected = ["In Asia: Sales rose [5%|a].", "Sales rose [5%|b].", "Costs rose [5%|c] and tax [5%|d]."]
    expected.append("Sales rose [5%|e].")
    statements = list(map(statement, expected))
    done = commented(word_of(*(each.text for each in statements)), *statements[1:], statements[0])
    assert marked(done) == expected


def test_tracked_changes_and_earlier_comments_stay():
    change = 'w:id="7" w:author="Ann"'
    deleted = f"<w:del {change}><w:r><w:delText>12% or 15%</w:delText></w:r></w:del>"
    word = word_of(f"{run('Sales rose ')}{deleted}<w:ins {change}>{run('15% in all')}</w:ins>{run('.')}")
    word.add_comment(word.paragraphs[0].runs[0], "Which?", author="Ann")
    done = commented(word, statement("Sales rose [15%|a] in all."))
    assert marked(done) == ["[Sales rose |Which?][15%|a] in all."]
    assert [each.author for each in done.comments] == ["Ann", "clairfin"]
    assert done.element.xpath("//w:del//w:delText/text()") == ["12% or 15%"]
    assert done.element.xpath("//w:ins//w:t/text()") == ["15%", " in all"]


def test_a_cell_is_told_from_others_and_from_prose_with_its_digits():
    word = word_of("It is dated June 30, as always.", "Staff\t130\t30")
    rows = [["", "2023", "2024"], ["Profit", "30", "30"], ["Tax", "30", "up 30 in all"]]
    for row, texts in zip(word.add_table(3, 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    cells = ["Staff: [30|a]", "Profit, 2023: [30|b]", "Profit, 2024: [30|c]", "Tax, 2023: [30|d]"]
    lines = marked(commented(word, *map(statement, [*cells, "Tax, 2024: up [30|e] in all"])))
    assert lines[:2] == ["It is dated June 30, as always.", "Staff\t130\t[30|a]"]
    assert lines[5:] == ["Profit", "[30|b]", "[30|c]", "Tax", "[30|d]", "up [30|e] in all"]


def test_a_figure_outside_the_body_is_commented_on_at_its_mark_or_at_the_start():
    mark = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    word = word_of("Memo", run("Tax rose 8% and sales rose 8%") + mark + run(" in all."))
    note = f'<w:footnote w:id="2"><w:p>{run("Asia rose 8%.")}</w:p></w:footnote>'
    notes = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes)
    word.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    done = commented(
        word,
        statement("Tax rose [8%|a] and sales rose [8%|b] ¹ in all."),
        statement("(1) Asia rose [8%|c].", "footnote 1"),
        statement("Debt: [$9 million|d]", "page header"),
    )
    assert marked(done) == ["[Memo|d]", "Tax rose [8%|a] and sales rose [8%|b][†|c] in all."]
    assert "In page header: “Debt: $9 million”" in list(done.comments)[-1].text


def test_a_comment_is_never_put_inside_a_text_box():
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Sales rose 8%.')}</w:p></w:txbxContent></w:pict></w:r>"
    done = commented(word_of("Memo", run("See ") + box), statement("Sales rose [8%|a]."))
    assert marked(done) == ["Memo", "See [Sales rose 8%.|a]", "Sales rose 8%."]


def written(suffix):
    path = Path(f"draft{suffix}")
    if suffix == ".docx":
        word_of(f"{TRUE} {FALSE}").save(path)
    elif suffix == ".pdf":
        with drawn(path) as sheet:
            sheet.paragraph(72, 100, f"{TRUE} {FALSE}")
    else:
        path.write_text(f"{TRUE} {FALSE}")
    return path


@pytest.mark.parametrize("suffix", [".docx", ".txt", ".pdf"])
def test_the_command_writes_both_files(cli, suffix):
    assert cli("verify", written(suffix), "reports", "--out", "a.docx", "--out", "a.xlsx").code == 1
    word = docx.Document("a.docx")
    assert "2024. Net profit was [USD 47 million|Source: acme.csv, " in marked(word)[0]
    assert [each.text.split("\n")[:2] for each in word.comments] == [
        ["Supported: USD 455 million", "The report gives USD 455 million."],
        ["Contradicted: USD 47 million", "The report gives USD 30 million."],
    ]
    place = "page 1" if suffix == ".pdf" else "paragraph 1"
    assert [row[:6] for row in openpyxl.load_workbook("a.xlsx").active.values][1:] == [
        (place, TRUE, "USD 455 million", "Supported", "USD 455 million", "acme.csv"),
        (place, FALSE, "USD 47 million", "Contradicted", "USD 30 million", "acme.csv"),
    ]


def test_pasted_markdown_keeps_its_headings_lists_and_tables_and_stays_text():
    table = "| USD million | 2023 | 2024 |\n|---|---|---|\n| Revenue | 410 | 410 |\n| Net profit | 30 | 32 |"
    checked = clairfin.verify(
        f"# Memo\n\n## Sales\n\n- {TRUE}\n\n=1+1 aside\x02, {FALSE}\n\n{table}", "reports"
    )
    checked.save("a.docx")
    checked.save("a.xlsx")
    word = docx.Document("a.docx")
    assert [each.style.name for each in word.paragraphs][:3] == ["Heading 1", "Heading 2", "List Bullet"]
    assert [cell.text for cell in word.tables[0].rows[0].cells] == ["USD million", "2023", "2024"]
    assert [line[:5] for line in marked(word)[7:10]] == ["Reven", "[410|", "[410|"]
    cells = [cell for row in openpyxl.load_workbook("a.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=")} == {"s"}


def test_a_strict_word_file_is_handed_back_plain(cli):
    with ZipFile(written(".docx")) as usual, ZipFile("strict.docx", "w") as strict:
        for name in usual.namelist():
            transitional = b"http://schemas.openxmlformats.org/officeDocument/2006/"
            strict.writestr(
                name, usual.read(name).replace(transitional, b"http://purl.oclc.org/ooxml/officeDocument/")
            )
    assert "formatting cannot be kept" in cli("verify", "strict.docx", "reports", "--out", "a.docx").err
    assert len(docx.Document("a.docx").comments) == 2


def test_neither_the_draft_nor_a_report_is_written_over_even_by_force(cli):
    word_of("Staff numbered 70 in 2024.").save("reports/staff.docx")
    draft = written(".docx")
    for file in (draft, Path("reports/staff.docx")):
        before = file.read_bytes()
        done = cli("verify", draft, "reports", "--out", file, "--force")
        assert (done.code, "one of the inputs" in done.err) == (2, True)
        with pytest.raises(clairfin.ClairfinError, match="one of the inputs"):
            clairfin.verify(draft, "reports").save(file, force=True)
        assert file.read_bytes() == before
    assert "End its name in .docx or .xlsx" in cli("verify", draft, "--out", "a.pdf").err


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_an_earlier_output_is_replaced_until_somebody_saves_it_and_is_never_a_report(cli, name):
    command = ("verify", "memo.md", "reports", "--out", f"reports/{name}")
    assert [cli(*command).code, cli(*command).code] == [1, 1]
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    profile = f"-env:UserInstallation={Path('profile').absolute().as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", name[2:], f"reports/{name}"], check=True
    )
    shutil.move(name, f"reports/{name}")
    assert "add --force" in cli(*command).err
    assert cli(*command[:3]).code == 1
    assert name not in cli("list").out
