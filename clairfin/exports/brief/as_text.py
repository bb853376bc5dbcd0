"""A brief as plain text, for a terminal."""

from collections.abc import Iterator

from clairfin.exports.answer_text import wrapped
from clairfin.exports.brief.captions import NOT_ESTABLISHED, Captions, TableRow
from clairfin.exports.brief.contents import Brief, Section


def brief_text(brief: Brief) -> str:
    captions = Captions(brief)
    lines = [brief.title, captions.byline]
    for section in brief.sections:
        lines += ["", section.heading, *_section(section, captions)]
    if brief.not_established:
        lines += ["", NOT_ESTABLISHED, *(wrapped(f"{e.line} – {e.reason}") for e in brief.not_established)]
    return "\n".join(lines)


def _section(section: Section, captions: Captions) -> Iterator[str]:
    yield from _table(list(captions.table(section.figures)))
    for trend in section.trends:
        yield wrapped(f"{trend.name} ({captions.source(trend)})")
        yield from (wrapped(each, indent=4) for each in captions.values(trend))
    for finding in section.findings:
        yield wrapped(finding.line)
        for each in finding.remarks:
            yield wrapped(f"{captions.words(each)} {captions.origin(each)}", indent=4, hang=1)


def _table(rows: list[TableRow]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*(row.cells for row in rows), strict=True)]
    for row in rows:
        name, *figures, source = row.cells
        yield "  ".join(["", name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), source])
        if row.printed:
            yield wrapped(row.printed, indent=4, hang=0)
