"""The primary statements of one report, or a spread of several of one issuer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from clairfin.accounts.citing import accounts_of
from clairfin.accounts.model import Accounts, Check
from clairfin.accounts.spread import spread_of
from clairfin.accounts.spread_model import Spread
from clairfin.api.documents import Named, entries_for
from clairfin.errors import InputError
from clairfin.exports.kinds import SPREAD
from clairfin.exports.saving import Output
from clairfin.exports.spread_json import SpreadLine, spread_json, spread_lines
from clairfin.exports.spread_text import spread_text
from clairfin.library import Entry, Library
from clairfin.library.mentions import issuers_of
from clairfin.library.sources import expanded
from clairfin.reasoners.resources import open_library
from clairfin.settings import load_settings
from clairfin.state.record import Json

MOST_FILINGS = 60
FIGURES_IN_COMMON = 5
"""So many equal standard lines show that a report which names no issuer is another's."""


@dataclass(frozen=True, repr=False)
class Statements:
    spread: Spread
    hashes: dict[str, str]
    """Each document's SHA-256, by its id."""

    @cached_property
    def lines(self) -> list[SpreadLine]:
        """The standard lines for each printed period, each as it was last restated."""
        return spread_lines(self.spread)

    @property
    def checks(self) -> list[Check]:
        return [check for filing in self.spread.filings for check in filing.checks]

    @property
    def problems(self) -> list[str]:
        return self.spread.problems

    def __str__(self) -> str:
        return spread_text(self.spread)

    def to_json(self) -> Json:
        return spread_json(self.spread)

    def xlsx(self) -> bytes:
        from clairfin.exports.spread_xlsx import spread_xlsx

        if not self.spread.tables:
            raise InputError(
                "No statement was found, so there is no spread to write. Name a report with one."
            )
        return spread_xlsx(self.spread, self.hashes)

    def save(self, path: Named, *, force: bool = False) -> None:
        """As XLSX. Without `force`, it replaces only a spread that nobody has edited."""
        Output(expanded(path), SPREAD, force, how_to_force="force=True").save(self.xlsx())


def statements(documents: Named | Iterable[Named], *, library: Named | None = None) -> Statements:
    """The income statements, balance sheets and cash flows in one issuer's files, folders or entries.

    Files are added to the library if they are new. `save` writes the spread as XLSX.
    """
    opened = open_library(load_settings(library=library))
    return statements_in(opened, entries_for(documents, opened))


def statements_in(library: Library, entries: Sequence[Entry]) -> Statements:
    entries = list({each.sha256: each for each in entries}.values())
    if not entries:
        raise InputError("No report is named. Name one, or several of one issuer.")
    if len(entries) > MOST_FILINGS:
        raise InputError(f"There are {len(entries)} reports, and a spread takes {MOST_FILINGS}. Name fewer.")
    accounts = [accounts_of(each, library) for each in entries]
    _check_issuer([each for each in accounts if each.reported], issuers_of(entries).issuer)
    return Statements(spread_of(accounts), {each.id: each.sha256 for each in entries})


def _check_issuer(accounts: list[Accounts], issuer: dict[str, str]) -> None:
    def belong_together(one: Accounts, other: Accounts) -> bool:
        if issuer[one.document] == issuer[other.document]:
            return True
        own, others = ({(e.item, e.period_end, e.value) for e in a.lines if e.value} for a in (one, other))
        return not (one.issuer and other.issuer) and len(own & others) >= FIGURES_IN_COMMON

    joined, apart = accounts[:1], accounts[1:]
    for one in joined:
        joined += [each for each in apart if belong_together(one, each)]
        apart = [each for each in apart if not belong_together(one, each)]
    if apart:
        first, second = (f"{e.source} ({e.issuer or 'no issuer stated'})" for e in (joined[0], apart[0]))
        raise InputError(
            f"A spread is of one issuer, but {first} and {second} seem to be of two. "
            "Spread each apart, or correct a name: clairfin profile FILE --issuer NAME"
        )
