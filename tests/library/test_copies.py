"""A draft is never its own evidence."""

import docx
import pytest

import clairfin
from clairfin.api.ask import open_engine
from clairfin.graph.verify_wiring import verification_graph
from clairfin.library import Library
from clairfin.settings import load_settings

LINES = ["Acme had a good year, as the board had hoped.", "Revenue was USD 470 million in 2024."]
MEMO = "\n\n".join(LINES)


@pytest.fixture
def library(tmp_path):
    word = docx.Document()
    for line in LINES:
        word.add_paragraph(line)
    word.save(tmp_path / "memo.docx")
    (tmp_path / "acme.md").write_text("Revenue was USD 455 million in 2024. Net profit was USD 32 million.")
    held = Library(load_settings(library=tmp_path / "library"))
    for name in ("memo.docx", "acme.md"):
        held.add(tmp_path / name)
    return tmp_path / "library"


@pytest.mark.parametrize("draft", [MEMO, f"- **{LINES[0]}**\r\n- {LINES[1]}", f"{MEMO}\n\nThanks"])
def test_pasted_text_is_checked_against_the_reports_and_not_its_copy(library, draft):
    checked = clairfin.verify(draft, ["memo.docx", "acme.md"], library=library)
    assert [each.name for each in checked.sources] == ["acme.md"]
    assert checked.count("supported") == 0


@pytest.mark.parametrize("named", [[], ["memo.docx"]])
def test_with_no_other_report_named_it_is_refused(library, tmp_path, named):
    for draft in (MEMO, tmp_path / "memo.docx"):
        with pytest.raises(
            clairfin.ClairfinError, match=r"as memo\.docx, and would be checked against itself"
        ):
            clairfin.verify(draft, named, library=library)


def test_a_report_that_the_draft_quotes_is_no_copy(library):
    assert clairfin.verify("Revenue was USD 455 million in 2024.", "acme.md", library=library).count(
        "supported"
    )


def test_the_servers_graph_leaves_the_copy_out_too(library):
    graph = verification_graph(lambda: open_engine(None, library).resources)
    found = graph.invoke({"draft": MEMO, "documents": ["memo.docx", "acme.md"]})
    assert [each["name"] for each in found["sources"]] == ["acme.md"]
