"""An operand that is just a line item's name means that line of the issuer's own primary statement.

Notes, summaries and the parent's accounts print the same labels, and the words give the ranker nothing to
tell them apart by.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from math import exp, log

from clairfin.accounts.amounts import Amount
from clairfin.accounts.books import Books, books_of
from clairfin.accounts.mapping import proven
from clairfin.accounts.row_signs import EITHER_WAY
from clairfin.facts.model import Line
from clairfin.finance.quantities import agree
from clairfin.finance.units import SCALE_FACTORS
from clairfin.finance.vocabulary import LineItem
from clairfin.query import cues
from clairfin.query.model import Operand, Query
from clairfin.query.parser import Parsed
from clairfin.ranking.binding import Rankers
from clairfin.ranking.lexicon import Lexicon
from clairfin.ranking.period_fits import FITS
from clairfin.ranking.ranker import Candidate, Ranker
from clairfin.ranking.readings import Worked
from clairfin.ranking.stems import stems_of

LIKELY, SUREST = 0.5, 0.999
_BY_DEFINITION = ("formula", "defined")
_SURELY_IN_TIME = (FITS.index("exact"), FITS.index("unasked"))
_NARROWED = re.compile(r"(?i)attribut|holders|owners|dilut")
"""Such a name means only the first of its line item's standard items."""
_BY_SIZE = re.compile(r"(?i)\b(?:used|outflows?|deficit)\b")
_RETURN = re.compile(r"(?i)return on (?:average )?equity|ROE\b")
_IDLE = frozenset(stems_of("total consolidated loss"))


def item_named(operand: Operand, lexicon: Lexicon) -> LineItem | None:
    stems = stems_of(operand.words)
    found = lexicon.item_in(stems)
    whole = found and len(found[1]) == len(stems) and not (operand.spread or operand.basis)
    # A standard item is a profit or a loss alike, and a profit is no answer for "net loss".
    return found[0] if found and whole and found[0].statement and "loss" not in stems else None


def keeps_its_sign(operand: Operand, reading: Worked, lexicon: Lexicon) -> bool:
    """Brackets around a profit, a net cash flow or equity are no convention, as those around a cost are."""
    is_standard = bool(reading.binding[operand][0].addends)
    if reading.query.measure not in _BY_DEFINITION and (not is_standard or _BY_SIZE.search(operand.words)):
        return False
    item = item_named(operand, lexicon)
    return is_standard or bool(item and set(item.standard) & set(EITHER_WAY))


def without_meaning(reading: Worked, lexicon: Lexicon) -> str:
    """Why a return is not given: on negative equity, a loss would come out as a gain."""
    query = reading.query
    for operand, (found, *_) in reading.binding.items() if _RETURN.match(query.name) else ():
        item = item_named(operand, lexicon)
        value = sum(sign * fact.value for fact, sign in found.addends or [(found.fact, 1)])
        if item and "total_equity" in item.standard and value < 0:
            return "Equity is negative, so a return on it has no meaning."
    return ""


def as_one_item(parsed: Parsed, lexicon: Lexicon) -> Parsed | None:
    """Without the readings that take a line item's name apart, or as a sentence's subject."""
    first = next(iter(parsed.queries), None)
    if first is None or first.operation != "lookup" or not item_named(first.operands()[0], lexicon):
        return None
    return replace(
        parsed, queries=tuple(q for q in parsed.queries if q.operation in ("lookup", "added periods"))
    )


class OnStatements(Rankers):
    """A formula's terms and a grid's rows are `strict`. A question may use another row's very words."""

    def __init__(self, rankers: Rankers, strict: bool = False) -> None:
        super().__init__(rankers.each, rankers.issuers)
        self._strict = strict

    def for_query(self, query: Query) -> Rankers:
        if query.is_a_list:  # Its members are never the statement's total.
            return Rankers(self.each, self.issuers)
        return OnStatements(self, strict=True) if query.measure in _BY_DEFINITION else self

    def needed(self, queries: Iterable[Query]) -> Iterator[Query]:
        """Once the statements give a figure, no later definition of it is tried."""
        settled, queries = set[str](), list(queries)
        moves = any(e.measure == "formula" and e.operation in ("change", "growth") for e in queries)
        for query in (each for each in queries if not (moves and _leaves_the_change_undone(each))):
            if query.measure != "formula" or query.operation not in settled:
                yield query
                found = (self._is_standard(each, query) for each in query.operands())
                settled.update([query.operation] if all(found) else [])

    def _is_standard(self, operand: Operand, query: Query) -> bool:
        is_named = item_named(operand, self.each[0].lexicon)
        return bool(is_named) and any(e.addends for e in self.for_query(query).candidates(operand)[:1])

    def _within(self, operand: Operand, ranker: Ranker) -> list[Candidate]:
        plain, item = ranker.candidates(operand), item_named(operand, ranker.lexicon)
        if item is None or not plain or operand.kind == "percent" or _is_steered(operand, ranker):
            return plain
        books = books_of(ranker.loaded)
        standard = _standard(operand, item, books, ranker)
        if standard and not _is_better_printed(plain[0], standard[0], operand, item, self._strict):
            return standard
        if self._strict:
            return list(_beside_the_statements(plain, item, books, ranker))
        return [] if _is_a_part(plain[0], operand, item, books) else plain


def _leaves_the_change_undone(query: Query) -> bool:
    """A formula over "revenue change" would be given the revenue itself."""
    words = (each.words for each in query.operands())
    is_a_level = (query.operation, query.measure) == ("lookup", "formula")
    return is_a_level and all(cues.CHANGES.search(each) or cues.GROWS.search(each) for each in words)


def _is_a_part(found: Candidate, operand: Operand, item: LineItem, books: Books) -> bool:
    """A bank's statement prints no revenue, and its "Card revenue" is not that."""
    face = books.statements.get("income")
    if not face or item.standard != ("revenue",) or "revenue" in face.rows or operand.hints:
        return False
    is_on_it = any(table.id == found.line.item for table in face.sheet.tables)
    return is_on_it and not found.line.total and found.rating["item's name"] <= 0


def _is_steered(operand: Operand, ranker: Ranker) -> bool:
    """Whether the question's other words, such as a segment's name, point at another figure."""
    hinted, bare = (ranker.candidates(each) for each in (operand, replace(operand, hints="")))
    if not bare or agree(hinted[0].fact.quantity, bare[0].fact.quantity):
        return False
    passed_over = (each.rating["all covers hints"] for each in hinted if each.line is bare[0].line)
    return hinted[0].rating["all covers hints"] > max(passed_over, default=0)


def _has_the_words(line: Line, operand: Operand) -> bool:
    return set(stems_of(line.own)) - _IDLE == set(stems_of(operand.words)) - _IDLE


def _is_better_printed(
    printed: Candidate, standard: Candidate, operand: Operand, item: LineItem, strict: bool
) -> bool:
    if printed.rating.probability < LIKELY or "total_debt" in item.standard:
        return False  # Reports differ on what is debt, so an answer names the parts.
    if agree(printed.fact.quantity, standard.fact.quantity):
        return len(standard.addends) > 1
    is_called_so = _has_the_words(printed.line, operand) and not _has_the_words(standard.line, operand)
    return is_called_so and not strict and printed.modality == "table"


def _standard(operand: Operand, item: LineItem, books: Books, ranker: Ranker) -> list[Candidate]:
    """Of two standard items that a name may mean, the one whose row the ranker finds likelier."""
    names = item.standard[:1] if _NARROWED.search(operand.words) else item.standard
    ways = [found for name in names if (found := _in_time(operand, books.led_by(name), ranker))]

    def fit(way: list[Candidate]) -> tuple[bool, float]:
        asked = ranker.among(replace(operand, when=replace(operand.when, back=0, step=False)), [way[0].line])
        return len(way[0].addends) == 1, asked[0].rating.score

    return max(ways, key=fit) if ways[1:] else next(iter(ways), [])


def _in_time(operand: Operand, amounts: dict[str, Amount], ranker: Ranker) -> list[Candidate]:
    """The row is settled, so it is ranked under its own words, and only its periods contend."""
    when = operand.when
    if when.back or when.step:
        later = _in_time(replace(operand, when=replace(when, back=0, step=False)), amounts, ranker)
        leads = (replace(each, fact=each.addends[0][0]) for each in later)
        found = (ranker.before(each, when) for each in leads)
        return [_as_amount(each, amounts[each.fact.id]) for each in found if each and each.fact.id in amounts]
    if not (lines := ranker.lines_of(amounts)):
        return []
    ways = (
        ranker.among(replace(operand, words=w, hints=""), lines) for w in {operand.words, lines[0].own} if w
    )
    best = max(ways, key=lambda way: way[0].rating.score)
    timely = [each for each in best if each.fact.id in amounts and not each.rating["ruled out"]]
    none_of_them = all(each.rating["fit"] not in _SURELY_IN_TIME for each in timely)
    odds = none_of_them + sum(exp(each.rating.score) for each in timely)

    def rated(each: Candidate) -> Candidate:
        amount = amounts[each.fact.id]
        sure = proven(amount.confidence) if all(e.ties for e in amount.addends) else amount.confidence
        chance = min(sure * exp(each.rating.score) / odds, SUREST)
        score = max(each.rating.score, log(chance / (1 - chance)))
        return _as_amount(replace(each, rating=replace(each.rating, score=score, probability=chance)), amount)

    return [rated(each) for each in timely if _is_in_its_own_scale(amounts[each.fact.id])]


def _is_in_its_own_scale(amount: Amount) -> bool:
    """An answer copies each figure with the unit that its Fact has."""
    return all(SCALE_FACTORS[each.printed.fact.unit.scale] == each.factor for each in amount.addends)


def _as_amount(lead: Candidate, amount: Amount) -> Candidate:
    addends = tuple((each.printed.fact, each.sign) for each in amount.addends)
    total = sum((sign * fact.value for fact, sign in addends), Decimal(0)) if addends[1:] else lead.fact.value
    return replace(lead, fact=replace(lead.fact, value=total), addends=addends)


def _beside_the_statements(
    found: list[Candidate], item: LineItem, books: Books, ranker: Ranker
) -> Iterator[Candidate]:
    """For what is no standard item: its statement's row by that name, or else none of another statement."""
    face = next((each for kind, each in books.statements.items() if kind == item.statement), None)
    tables = {table.id for table in face.sheet.tables} if face else set()
    named = [
        e
        for e in found
        if e.line.item in tables and e.rating["item's name"] > 0 and not e.rating["ruled out"]
    ]
    odds = 1 + sum(exp(each.rating.score) for each in named)
    for each in named:
        chance = max(each.rating.probability, exp(each.rating.score) / odds)
        yield replace(each, rating=replace(each.rating, probability=chance))
    exhibits = ranker.catalogue.exhibits
    # Where statements lack a standard item, a row that is only like it is another thing.
    needs_its_name = item.standard and any(each.statement for each in exhibits.values())
    for each in () if named else found:
        # The cash flows print "Inventories" for their change, and a second balance sheet is the parent's.
        printed_in = exhibits[each.line.item].statement
        is_elsewhere = printed_in and (face if printed_in == item.statement else item.statement == "balance")
        is_like_it = each.rating["item's name"] > 0 or not needs_its_name
        if is_like_it and (each.line.item in tables or not is_elsewhere):
            yield each
