"""The results of a search as plain text, for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from clairfin.exports.answer_text import wrapped
from clairfin.exports.views import PATH_JOINT, place_of
from clairfin.state.evidence import Found

LONGEST_TITLE = 160


def results_text(results: Sequence[Found]) -> str:
    blocks = ("\n".join(_lines(number, each)) for number, each in enumerate(results, 1))
    return "\n\n".join(blocks) or "Nothing was found."


def _lines(number: int, found: Found) -> Iterator[str]:
    yield f"[{number}] " + ", ".join(filter(None, [found.source, place_of(found), found.modality]))
    caption = found.context if found.modality == "table" else ""
    if title := caption or "".join(found.headings[-1:]):
        yield wrapped(textwrap.shorten(title, LONGEST_TITLE, placeholder=" …"), indent=4, hang=0)
    if not found.cells:
        yield wrapped(f"“{found.quote}”", indent=4, hang=1)
        return
    cells = (": ".join(filter(None, [" ".join(cell.column), cell.text])) for cell in found.cells)
    if found.row:
        yield wrapped(PATH_JOINT.join(found.row), indent=4, hang=0)
    yield wrapped(" | ".join(cells), indent=6, hang=0)
