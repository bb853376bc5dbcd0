"""Which of the reports behind some earlier work have since been replaced or removed."""

from collections.abc import Iterable

from clairfin.library import Entry, Library
from clairfin.state.answer import Source
from clairfin.state.record import Json


def successors(reports: Iterable[Source], library: Library) -> list[Entry]:
    """Each report as it is now. Those that were removed are left out."""
    held = library.listing().entries
    named = {entry.name: entry for entry in held.values()}
    return [now for each in reports if (now := held.get(each.id) or named.get(each.name))]


def outdated(reports: Iterable[Source], library: Library) -> list[Json]:
    held = library.listing().entries
    gone = {each.id: each for each in reports if each.id not in held}
    return [{"name": each.name, "replaced": bool(successors([each], library))} for each in gone.values()]
