import openpyxl
import pytest

from clairfin.api.question_files import read_questions, unlisted
from clairfin.errors import InputError

A, B = "What was revenue, net of returns?", "Was the café's profit over €1,000?"


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("q.txt", f"{A}\n\n{B}", "utf-8"),
        ("q.txt", f"Board pack\r\n\r\n1. {A}\r\n2) {B}\r\n", "utf-16"),
        ("q.md", f"# Board pack\n- {A}\n- {B}\n", "utf-8"),
        ("q.csv", f"{A}\n{B}\n", "cp1252"),
        ("q.csv", f'Question\n"{A}"\n{B}\n', "utf-8-sig"),
        ("q.csv", f'Questions,,\n,,\nNo,QUESTION,Owner\n1,"{A}",Ann\n,,\n2,"{B}",Bob\n', "utf-8"),
        ("Q.CSV", f"sep=;\nmetric;question\nSales;{A}\nProfit;{B}\n", "utf-8"),
        ("q.csv", f'1,"{A}"\n2,"{B}"\n', "utf-8"),
        ("q.csv", f"Board pack,\n,\n{A},\n{B},\n,,\n", "utf-8"),
        ("q.tsv", f"Sales\t{A}\nProfit\t{B}\n", "utf-8"),
        ("q.txt", f"Question\tOwner\n{A}\tAnn\n{B}\tBob\n", "utf-16"),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_questions(tmp_path / name) == [A, B]


@pytest.mark.parametrize(
    "marks", ["1. |2. ", "1)|2)", "(a) |(b) ", "i. |ii. ", "•|•", "1 |2 ", "1.1 |1.2 ", "1 - |2 - "]
)
def test_a_lists_marks_are_no_part_of_its_questions(marks):
    first, second = marks.split("|")
    assert unlisted([f"{first}Revenue", f"{second}Net income"]) == ["Revenue", "Net income"]


@pytest.mark.parametrize(
    "rows", [["1 year return", "3 year return"], ["2.5% notes", "U.S. sales", "30 day arrears"]]
)
def test_a_number_in_a_name_stays(rows):
    assert unlisted(rows) == rows


def test_a_workbook_is_searched_for_the_column_headed_question(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Prepared for the board"])
    sheet = book.create_sheet()
    for row in (["Checklist"], [], [None, "No", "Question "], [None, 1, A], [], [None, 2, B]):
        sheet.append(row)
    book.save(tmp_path / "q.xlsx")
    assert read_questions(tmp_path / "q.xlsx") == [A, B]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("q.csv", "Revenue,Ann\nProfit,Bob\n", "Head the right one Question"),
        ("q.csv", f"No,Question\n1,{A}\n", "row 2"),
        ("q.txt", "Questions\n\n", "holds no questions"),
        ("q.xlsx", "text", "damaged"),
        ("report.pdf", "%PDF", "not a list of questions"),
    ],
)
def test_a_file_that_is_unclear_is_refused_with_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_questions(tmp_path / name)
