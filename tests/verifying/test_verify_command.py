import json

import docx
import pytest

import clairfin
from clairfin.library import Library
from clairfin.settings import load_settings
from tests.support.pdfs import drawn

TRUE = "Copper exports were $2.9 billion in FY25."
FALSE = "Coffee exports were $1.5 billion in FY24."
ABSENT = "Tea exports were $40 million in FY25."


@pytest.fixture
def verify(cli, sample_library, tmp_path):
    """Runs the command on a file, or on a Markdown file of this text."""

    def run(draft, *options):
        if isinstance(draft, str):
            (tmp_path / "memo.md").write_text(draft)
            draft = tmp_path / "memo.md"
        return cli("verify", draft, *options, "--library", sample_library)

    return run


def write(path, sentences):
    if path.suffix == ".docx":
        document = docx.Document()
        document.add_paragraph(" ".join(sentences))
        document.save(path)
    elif path.suffix == ".pdf":
        with drawn(path) as sheet:
            sheet.paragraph(72, 100, " ".join(sentences))
    elif path.suffix == ".md":
        path.write_text("".join(f"- {each.replace('exports', '**exports**')}\n" for each in sentences))
    else:
        path.write_text(" ".join(sentences))
    return path


@pytest.mark.parametrize("suffix", [".md", ".txt", ".docx", ".pdf"])
def test_each_format_gives_the_same_json(verify, tmp_path, sample_library, suffix):
    draft = write(tmp_path / f"memo{suffix}", [TRUE, FALSE, ABSENT])
    statements = json.loads(verify(draft, "sample-report.pdf", "--json").out)["statements"]
    assert [
        (each["text"], each["status"], each["found"], [cited["page"] for cited in each["citations"]])
        for each in statements
    ] == [
        (TRUE, "supported", "USD 2,918 million", [4]),
        (FALSE, "contradicted", "USD 1,342 million", [4]),
        (ABSENT, "not_found", None, []),
    ]
    held = Library(load_settings(library=sample_library)).entries()
    assert [entry.name for entry in held] == ["sample-report.pdf"]


def test_each_cell_of_a_table_is_a_statement(verify):
    draft = (
        "| USD million | FY24 | FY25 | Change |\n|---|---|---|---|\n"
        "| Copper exports | 2,455 | 2,918 | 18.9% |\n| Coffee exports | 1,342 | 1,270 | 10.1% |\n"
    )
    statements = json.loads(verify(draft, "--json").out)["statements"]
    assert [each["status"] for each in statements] == ["supported"] * 4 + ["contradicted"] * 2


@pytest.mark.parametrize(
    ("draft", "code", "strict"), [(TRUE, 0, 0), (f"{TRUE} {ABSENT}", 0, 1), (f"{TRUE} {FALSE}", 1, 1)]
)
def test_exit_codes(verify, draft, code, strict):
    assert (verify(draft).code, verify(draft, "--strict").code) == (code, strict)


def test_the_text_gives_each_status_its_source_and_a_count(verify):
    out = verify(f"{TRUE} {FALSE} {ABSENT}").out
    for words in (f"CONTRADICTED: {FALSE}", "1,342", "page 4", "1 supported, 1 contradicted, 1 not found"):
        assert words in out


def test_a_draft_with_nothing_to_check_says_so(verify):
    outcome = verify("We met the governor, and liked the coffee.")
    assert outcome.code == 0
    assert "states no figure" in outcome.out


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.md", None, "There is no file"),
        ("empty.md", b"", "empty"),
        ("broken.docx", b"not a document", "broken.docx"),
        ("memo.exe", b"MZ", "memo.exe"),
        ("long.txt", b"Words and more words.\n\n" * 10_000, "Check it in parts"),
    ],
    ids=["absent", "empty", "broken", "unknown kind", "too long"],
)
def test_a_bad_draft_exits_2_with_one_line(verify, tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    outcome = verify(tmp_path / name)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err
    assert outcome.err.count("\n") == 1


def test_a_draft_never_vouches_for_itself(cli, tmp_path):
    (folder := tmp_path / "work").mkdir()
    (folder / "report.md").write_text(TRUE)
    (draft := folder / "memo.md").write_text(ABSENT)
    library = ["--library", tmp_path / "library"]
    assert "0 supported" in cli("verify", draft, folder, *library).out
    assert "memo.md" not in cli("list", *library).out
    cli("ingest", draft, *library)
    assert "checked against itself" in cli("verify", draft, *library).err


def test_an_unknown_report_exits_2(verify):
    outcome = verify(TRUE, "absent.pdf")
    assert outcome.code == 2
    assert "absent.pdf" in outcome.err


def test_python_refuses_an_empty_draft(sample_library):
    with pytest.raises(clairfin.ClairfinError, match="The draft is empty"):
        clairfin.verify("  ", library=sample_library)
