"""A checked draft as plain text, for a terminal."""

from clairfin.exports.answer_text import source_line, wrapped
from clairfin.state.verification import Outcome, Verification

STATUS_NAMES: dict[Outcome, str] = {
    "supported": "supported",
    "contradicted": "contradicted",
    "not_found": "not found",
}
NOTHING_TO_CHECK = "The draft states no figure, direction or comparison that can be checked."


def verification_text(verification: Verification) -> str:
    if not verification.statements:
        return NOTHING_TO_CHECK
    lines = []
    for statement in verification.statements:
        lines += [wrapped(f"{STATUS_NAMES[statement.status].upper()}: {statement.text}", indent=0, hang=2)]
        lines += [wrapped(statement.note, indent=4, hang=0)]
        lines += [wrapped(source_line(citation), indent=4) for citation in statement.citations]
        lines += [
            wrapped(f"Disagrees: {source_line(citation)}", indent=4) for citation in statement.conflicts
        ]
        lines.append("")
    return "\n".join(
        [*lines, ", ".join(f"{verification.count(key)} {name}" for key, name in STATUS_NAMES.items())]
    )
