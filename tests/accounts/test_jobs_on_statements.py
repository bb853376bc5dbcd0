"""What briefs, spreads and changes make of the statements."""

import pytest

import clairfin
from tests.support.statements import (
    FUND,
    REPORT,
    statements,
    written,
)


def test_a_brief_shows_a_figure_once_where_two_lines_fall_back_on_it(folder):
    template = written(folder, "twice.txt", "# Size\n\n- Net assets\n- Goodwill | Net assets\n")
    brief = clairfin.brief(written(folder, "tern.md", FUND), template, library=folder / "library")
    assert [each.name for each in brief.sections[0].figures] == ["Net assets"]


def test_no_workbook_is_written_without_a_statement(folder):
    found, _ = statements(folder, "note.md", "# Note\n\nNothing but words.\n")
    with pytest.raises(clairfin.ClairfinError, match="no spread to write"):
        found.save(folder / "empty.xlsx")
    assert not (folder / "empty.xlsx").exists()


@pytest.mark.parametrize(
    ("unit", "warning"),
    [("millions of euros", "same digits in another scale"), ("thousands of US dollars", "are in USD")],
)
def test_changes_warn_of_statements_in_another_unit(folder, unit, warning):
    new = written(folder, "unit.md", REPORT.replace("thousands of euros", unit))
    found = clairfin.changes(written(folder, "heron.md", REPORT), new, library=folder / "library")
    assert [each for each in found.warnings if warning in each]
