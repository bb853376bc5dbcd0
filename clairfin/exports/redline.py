"""The changes between two reports as plain text, for a terminal."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator

from clairfin.exports.answer_text import wrapped
from clairfin.exports.views import PATH_JOINT, place_of
from clairfin.finance.quantities import format_quantity
from clairfin.revisions.findings import Change, Changes, Detail
from clairfin.state.evidence import Citation

MOST_DETAILS, MOST_SECTIONS = 4, 10
LONGEST_TITLE, LONGEST_QUOTE = 90, 300


def changes_text(found: Changes, limit: int | None) -> str:
    """With no limit, nothing is cut short."""
    changes, whole = found.changes, limit is None
    if not changes:
        return f"No changes were found from {found.old} to {found.new}."
    blocks = [f"From {found.old} to {found.new}: {_tally(changes)}", "\n".join(_sections(changes, whole))]
    blocks += ("\n".join(_lines(number, each, whole)) for number, each in enumerate(changes[:limit], 1))
    if limit and len(changes) > limit:
        blocks.append(f"… and {len(changes) - limit} smaller changes, which --all or --json lists.")
    return "\n\n".join(filter(None, blocks))


def _tally(changes: list[Change]) -> str:
    counts = Counter(each.kind.replace("_", " ") for each in changes)
    return ", ".join(f"{kind} {count}" for kind, count in counts.items())


def _sections(changes: list[Change], whole: bool) -> Iterator[str]:
    sections = defaultdict(list)
    for change in changes:
        sections[change.section].append(change)
    ranked = sorted(filter(None, sections), key=lambda name: -sum(each.size for each in sections[name]))
    for name in ranked[: None if whole else MOST_SECTIONS] if len(ranked) > 1 else []:
        yield wrapped(f"{_short(name, LONGEST_TITLE)}: {_tally(sections[name])}")


def _lines(number: int, change: Change, whole: bool) -> Iterator[str]:
    path = dict.fromkeys(_short(each, LONGEST_TITLE) for each in (change.section, change.title) if each)
    heading = ": ".join(filter(None, [change.kind.replace("_", " ").capitalize(), PATH_JOINT.join(path)]))
    yield wrapped(f"[{number}] {heading}", indent=0)
    lacking = "Old" if change.kind.endswith("added") else "New" if change.details[0].new is None else ""
    places = (
        f"{side}: {'not there, beside ' * (side == lacking)}{place_of(cited)}"
        if cited
        else f"{side}: not there"
        for side, cited in (("Old", change.old), ("New", change.new))
    )
    yield wrapped(". ".join(places), indent=4)
    details = list(dict.fromkeys(line for each in change.details for line in _detail(each, whole)))
    shown = details[: None if whole else MOST_DETAILS]
    yield from (wrapped(line, indent=4, hang=2) for line in shown)
    if more := len(details) - len(shown):
        yield f"    … and {more} more"


def _detail(detail: Detail, whole: bool) -> Iterator[str]:
    old, new = detail.old, detail.new
    if old and new and detail.difference is not None:
        what = (
            " | ".join(filter(None, [PATH_JOINT.join(new.row), " ".join(new.column)])) or f"“{new.context}”"
        )
        yield f"{what}: {_figure(old)} → {_figure(new)} ({detail.difference:+,f})"
    elif new and detail.edits:
        yield f"~ {_marked(new.quote, detail)}"
    elif cited := new or old:
        words = PATH_JOINT.join(cited.row) if cited.row and "/label/" in cited.id else cited.quote
        yield f"{'+' if new else '-'} {words if whole else _short(words, LONGEST_QUOTE)}"


def _figure(cited: Citation) -> str:
    return format_quantity(cited.quantity) if cited.quantity else cited.quote


def _marked(quote: str, detail: Detail) -> str:
    """As `git diff --word-diff` marks it."""
    for edit in reversed(detail.edits):
        marked = (edit.old and f"[-{edit.old}-]") + (edit.new and f"{{+{edit.new}+}}")
        spaced = marked if edit.new else f" {marked}" if edit.at else f"{marked} "
        quote = quote[: edit.at] + spaced + quote[edit.at + len(edit.new) :]
    return quote


def _short(text: str, most: int) -> str:
    return textwrap.shorten(text, most, placeholder=" …")
