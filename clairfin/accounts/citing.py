"""A report's books as the records that users get, with a citation for every figure."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from clairfin.accounts.amounts import factor_of
from clairfin.accounts.books import Books, books_of
from clairfin.accounts.checks import BALANCES, ROLLS, note_on, suspect_in
from clairfin.accounts.finding import is_the_parents
from clairfin.accounts.items import ITEMS
from clairfin.accounts.mapping import Mapped
from clairfin.accounts.model import TITLES, Accounts, Check, Column, Figure, Reported, Row, StandardLine, Term
from clairfin.accounts.sheets import Printed
from clairfin.library import Entry, Library
from clairfin.library.shelf import Shelf
from clairfin.state.evidence import Citation


def accounts_of(entry: Entry, library: Library) -> Accounts:
    loaded = library.load(entry.id)
    books = books_of(loaded)
    writer = _Writer(entry, Shelf(library, [entry]), books)
    return Accounts(
        source=entry.name,
        document=entry.id,
        issuer=loaded.document.profile.issuer,
        period_end=max((span.end for span in books.amounts if span.end), default=None),
        reported=[writer.reported(each) for each in books.statements.values()],
        lines=list(writer.lines()),
        checks=list(writer.checks()),
        problems=list(_problems(books)),
    )


@dataclass(frozen=True)
class _Writer:
    entry: Entry
    shelf: Shelf
    books: Books

    def cited(self, printed: Printed) -> Citation:
        evidence = self.shelf.copy(self.entry.id + printed.fact.id)
        assert evidence, "A Fact is made only of what may be evidence."
        return evidence.citation()

    def reported(self, mapped: Mapped) -> Reported:
        sheet, first = mapped.sheet, mapped.sheet.tables[0]
        return Reported(
            kind=mapped.kind,
            source=self.entry.name,
            document=self.entry.id,
            title=first.caption or "".join(first.headings[-1:]) or TITLES[mapped.kind],
            scope="parent" if is_the_parents(sheet) else "consolidated",
            currency=sheet.unit.currency,
            scale=sheet.unit.scale,
            columns=[Column(period_start=span.start, period_end=span.end) for span in mapped.spans],
            rows=list(self._rows(mapped)),
        )

    def _rows(self, mapped: Mapped) -> Iterator[Row]:
        items = {row: name for name, rows in reversed(mapped.rows.items()) for row in rows}
        # Arithmetic may have settled the scale of a count of shares.
        used = (e for own in self.books.amounts.values() for amount in own.values() for e in amount.addends)
        settled = {each.printed.fact.id: each.factor for each in used}
        for at, row in enumerate(mapped.sheet.rows):
            known = (settled[e.fact.id] for e in row.figures if e and e.fact.id in settled)
            factor: Decimal = next(known, factor_of(mapped, at))
            yield Row(
                label=row.label,
                section=list(row.path[:-1]),
                item=items.get(at),
                figures=[e and Figure(value=e.value * factor, citation=self.cited(e)) for e in row.figures],
                parts=[Term(row=part, sign=sign) for part, sign in mapped.sums.parts.get(at, ())],
            )

    def lines(self) -> Iterator[StandardLine]:
        for name, item in ITEMS.items():
            for span, amounts in self.books.amounts.items():
                if amount := amounts.get(name):
                    currency = self.books.statements[item.kind].sheet.unit.currency
                    yield StandardLine(
                        item=name,
                        period_start=span.start,
                        period_end=span.end,
                        value=amount.value,
                        currency=currency if item.unit != "shares" else "",
                        formula=amount.formula or (amount.addends[0].label if name == "total_debt" else None),
                        citations=[self.cited(each.printed) for each in amount.addends],
                        signs=[each.sign for each in amount.addends],
                        ties=all(each.ties for each in amount.addends),
                    )

    def checks(self) -> Iterator[Check]:
        for check in self.books.checks:
            is_for_all = check.holds and check.name.startswith("subtotals")
            yield Check(
                name=check.name,
                source=self.entry.name,
                period_start=check.span.start,
                period_end=check.span.end,
                holds=check.holds,
                difference=check.difference.value,
                note="" if check.holds else note_on(check, suspect_in(check, self.books.checks)),
                citations=[] if is_for_all else [self.cited(e.printed) for e in check.difference.addends],
            )


def _problems(books: Books) -> Iterator[str]:
    tested = {check.name for check in books.checks}
    for kind, title in TITLES.items():
        if not (mapped := books.statements.get(kind)):
            yield f"No {title.lower()} was found."
            continue
        if is_the_parents(mapped.sheet):
            yield f"The {title.lower()} is the parent's alone, since none was found for the group."
        if headers := ", ".join(f'"{each}"' for each in dict.fromkeys(mapped.sheet.left_out)):
            yield f"Columns of the {title.lower()} were left out, as their periods are unclear: {headers}."
        if (name := {"balance": BALANCES, "cash_flow": ROLLS}.get(kind)) and name not in tested:
            yield f"It could not be checked that {name}."
    for name in (each for each in ITEMS if each in books.doubted):
        yield f"{ITEMS[name].label} is left out, with what is computed from it, as its rows are unclear."
