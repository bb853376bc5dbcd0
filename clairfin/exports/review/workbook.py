"""The results as a workbook, with a row for each figure."""

import io
import textwrap

from xlsxwriter import Workbook

from clairfin.exports.answer_text import source_line
from clairfin.exports.review.stamps import MARK
from clairfin.exports.verify_text import STATUS_NAMES
from clairfin.exports.views import labels_of, place_of
from clairfin.state.verification import CheckResult, StatementResult, Verification

COLUMNS = {
    **{"Place in the draft": 24, "Statement": 50, "The draft says": 18, "Status": 13, "The report gives": 20},
    **{"Report": 24, "Place in the report": 20, "Labels": 32, "As printed": 20, "Note": 56, "Disagrees": 36},
}
WASHES = {"supported": "#E3F3E6", "contradicted": "#FBE3E1", "not_found": "#FDF0D5"}
LINE_HEIGHT, MOST_LINES_SHOWN = 15, 12
_WRAPPED = {"valign": "top", "text_wrap": True}


def results_xlsx(verification: Verification) -> bytes:
    """Text goes in through `write_string` alone, which never makes a formula or a link of it."""
    checks = [(statement, check) for statement in verification.statements for check in statement.checks]
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        workbook.set_properties({"comments": MARK})
        sheet, plain = workbook.add_worksheet("Figures"), workbook.add_format(_WRAPPED)
        header = workbook.add_format(_WRAPPED | {"bold": True, "bg_color": "#EEF1F4", "bottom": 1})
        washed = {
            status: workbook.add_format(_WRAPPED | {"bg_color": wash}) for status, wash in WASHES.items()
        }
        for column, (title, width) in enumerate(COLUMNS.items()):
            sheet.set_column(column, column, width)
            sheet.write_string(0, column, title, header)
        for row, (statement, check) in enumerate(checks, start=1):
            fields = dict(zip(COLUMNS, _fields(statement, check), strict=True))
            sheet.set_row(row, _height(fields))
            for column, (title, text) in enumerate(fields.items()):
                if text:
                    sheet.write_string(
                        row, column, text, washed[check.status] if title == "Status" else plain
                    )
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(checks), len(COLUMNS) - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
    return file.getvalue()


def _height(fields: dict[str, str]) -> int:
    """In points. Not every program fits a row to its wrapped text."""
    lines = (
        sum(len(textwrap.wrap(line, COLUMNS[title])) for line in text.split("\n"))
        for title, text in fields.items()
    )
    return min(max(lines), MOST_LINES_SHOWN) * LINE_HEIGHT


def _fields(statement: StatementResult, check: CheckResult) -> list[str]:
    """A computed figure has a line for each operand, in each column about the report."""
    cited = check.citations
    return [
        statement.place,
        statement.text,
        check.stated,
        STATUS_NAMES[check.status].capitalize(),
        check.found or "",
        "\n".join(each.source for each in cited),
        "\n".join(map(place_of, cited)),
        "\n".join(map(labels_of, cited)),
        "\n".join(each.quote for each in cited),
        check.note,
        "\n".join(map(source_line, check.conflicts)),
    ]
