from clairfin.documents.reading import read_document
from tests.support.pdfs import drawn

TEXT = "Exports rose in every quarter of the year, as the new port opened and demand for copper recovered."
NOTES = ["Revenue", "Taxes", "Loans", "Leases"]


def headings_of(tmp_path, *pages):
    """Each page lists its headings, as (text, size, bold). Gives what stands over the text under each."""
    with drawn(tmp_path / "report.pdf") as sheet:
        for page in pages:
            for index, heading in enumerate(page):
                sheet.text(72, 150 + 70 * index, *heading)
                sheet.text(72, 172 + 70 * index, TEXT)
                sheet.text(72, 194 + 70 * index, TEXT)
            sheet.showPage()
    passages = read_document(tmp_path / "report.pdf").passages
    return list(dict.fromkeys(passage.headings for passage in passages if passage.text == TEXT))


def test_a_numbered_note_lasts_until_the_next_one_past_headings_in_the_same_type(tmp_path):
    titles = ["1. Revenue", "2. Taxes", "Deferred", "3. Loans", "4. Leases"]
    found = headings_of(tmp_path, [(title, 10, True) for title in titles])
    assert found[2:4] == [("2. Taxes", "Deferred"), ("3. Loans",)]


def test_notes_numbered_in_brackets_are_headings(tmp_path):
    titles = [f"({number}) {name.upper()}" for number, name in enumerate(NOTES, 1)]
    assert headings_of(tmp_path, [(title, 10, True) for title in titles]) == [(title,) for title in titles]


def test_a_heading_that_is_continued_ends_nothing(tmp_path):
    pages = [("Loans", 14, True), ("Bonds", 11, True)], [("Loans (continued)", 14, True)]
    assert headings_of(tmp_path, *pages)[-1] == ("Loans", "Bonds")


def test_the_accounts_are_not_part_of_the_auditors_report_or_of_the_contents(tmp_path):
    page = [("Contents", 20, True), ("Independent auditor's report", 16, True)]
    found = headings_of(tmp_path, page, [("Consolidated statement of cash flows", 12, True)])
    assert found[-1] == ("Consolidated statement of cash flows",)


def test_headings_in_the_margin_each_head_the_prose_beside_them(tmp_path):
    with drawn(tmp_path / "report.pdf") as sheet:
        for index, name in enumerate(NOTES):
            sheet.line(72, 650 - 100 * index, 540, 650 - 100 * index)
            sheet.text(72, 160 + 100 * index, f"{name} rose in the year", bold=True)
            sheet.paragraph(250, 160 + 100 * index, f"{name} first. {TEXT} {TEXT}", 280)
        sheet.line(72, 250, 540, 250)
    document = read_document(tmp_path / "report.pdf")
    prose = [passage for passage in document.passages if passage.kind == "prose"]
    assert not document.tables
    assert [(p.headings, p.text.split()[0]) for p in prose] == [
        ((f"{n} rose in the year",), n) for n in NOTES
    ]
