"""A grid's row that is just a line item's name means that line of the issuer's own primary statement.

Notes, summaries and the parent's accounts print the same labels, and the words give the ranker nothing to
tell them apart by.
"""

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from math import exp

from clairfin.facts.model import Exhibit, Line
from clairfin.finance.quantities import agree
from clairfin.finance.vocabulary import LineItem
from clairfin.query.model import Operand
from clairfin.query.parser import Parsed
from clairfin.ranking.binding import Rankers
from clairfin.ranking.catalogue import Catalogue
from clairfin.ranking.lexicon import Lexicon
from clairfin.ranking.ranker import Candidate, Ranker
from clairfin.ranking.stems import stems_of

Key = frozenset[str]
TABLES_APART = 2
"""A statement that runs over a page is several tables."""

# Statements word one line in many ways, by the sign of its figure above all.
_SAME = {
    r"(?<=tax)ation": "",
    r"\bon ordinary activities": "",
    r"\bpre-?tax": "before tax",
    r"\b(?:income|loss(?:es)?|earnings|profits?|result)\b": "profit",
    r"\b(?:expenses?|benefits?|provision|charge|credit|recovery)\b(?=.*\btax)": "",
    r"(\btax(?:es)?\b)(?:\W+(?:expenses?|benefits?|provision|charge|credit|recovery|or)\b)+": r"\1",
    r"\b(?:provided|used|generated|(?:in|out)?flows?)\b(?=.*\b(?:operat|invest|financ))": "",
    r"\b(?:payments?|additions?|acquisitions?|investments?)\b(?=.*\b(?:plant|equipment))": "purchase",
    r"\b(?:plant|premises|property)\b(?=.*\bequipment)": "",
    r"\bdeficit\b": "equity",
    r"\bstockholders": "shareholders",
    r"\bbasic (?:and|&) diluted": "diluted",
    r"\b(?:attributable|available) to (?!.*(?:control|minorit|prefer)).*": "attributable",
    r"\b(?:consolidated|common|ordinary)\b|\((?:note[^()]*|\w{1,2}|cents[^()]*)\)": "",
}
_IDLE = (("attribut",), ("year", "period"), ("total",))
"""What a label may add to a name, and still be that line."""
_OTHER_THINGS = set(stems_of("other deferred debt loan discount premium accretion comprehensive"))
_OTHER_BALANCES = set(stems_of("net current equity liabilities"))
_ELSEWHERE = re.compile(r"(?i)\bparent\b|\bcompany (?:only|balance|statement|cash)|\bnote \d|key figures")
_HEADED = {
    statement: re.compile(rf"(?i)(?:^|; |consolidated |group )(?:{title})")
    for statement, title in {
        "income": r"income statement|statements? of (?:comprehensive )?(?:income|operations|earnings|profit)",
        "balance": r"balance sheet|statements? of financial position",
        "cash_flow": r"cash flow statement|statements? of cash flow",
    }.items()
}
_PARENTS = re.compile(r"(?i)\b(?:parent|company)\b")
_THE_WHOLE = re.compile(r"(?i)\W*(?:(?:total|consolidated|group)\b.*)?")
_CREDIT, _CHARGE = re.compile(r"(?i)benefit|credit|recovery"), re.compile(r"(?i)expense|provision|charge")
_TAX = "income tax expense"


def item_named(operand: Operand, lexicon: Lexicon) -> LineItem | None:
    stems = stems_of(operand.words)
    found = lexicon.item_in(stems)
    whole = found and len(found[1]) == len(stems) and not (operand.spread or operand.basis)
    # A label's profit and loss are one here, and a profit is no answer for "net loss".
    return found[0] if found and whole and found[0].statement and "loss" not in stems else None


def as_one_item(parsed: Parsed, lexicon: Lexicon) -> Parsed | None:
    """Without the readings that take a line item's name apart, or as a sentence's subject."""
    first = next(iter(parsed.queries), None)
    if first is None or first.operation != "lookup" or not item_named(first.operands()[0], lexicon):
        return None
    return replace(
        parsed, queries=tuple(q for q in parsed.queries if q.operation in ("lookup", "added periods"))
    )


class OnStatements(Rankers):
    def _within(self, operand: Operand, ranker: Ranker) -> list[Candidate]:
        return _candidates(operand, ranker)


def _candidates(operand: Operand, ranker: Ranker) -> list[Candidate]:
    item, catalogue = item_named(operand, ranker.lexicon), ranker.catalogue
    if item is None:
        return ranker.candidates(operand)
    if not any(each.statement for each in catalogue.exhibits.values()):
        return [
            each for each in ranker.candidates(operand) if not _is_another(each.line, item, ranker.lexicon)
        ]
    names, face = _names(item, operand.words), _face(item.statement, catalogue)
    if found := _among(_own_lines(item, names, face, catalogue), operand, ranker):
        return found
    # What is per share often stands in a small table of its own, and no part of a group has its own.
    if "pershar" in names[1]:
        return ranker.candidates(operand)
    on_face = {line.item for line in face}

    def may_be(line: Line) -> bool:
        if line.item in on_face:
            return has_name(line, item)
        # The cash flows print "Inventories" for their change, and a second such statement is the parent's.
        printed_in = catalogue.exhibits[line.item].statement
        if (printed_in and item.statement in (printed_in, "balance")) or (face and line.sentence):
            return False
        # In a note, a bare "Sales" is as often of assets.
        return _is_the_whole(line, [name for name in names if not face or len(name) > 1 or name == names[0]])

    found = ranker.candidates(operand)
    return [each for each in found if _is_the_groups(each.line, catalogue) and may_be(each.line)]


def _own_lines(item: LineItem, names: list[Key], face: list[Line], catalogue: Catalogue) -> list[Line]:
    lines = _called(names, face)
    if lines or item.statement != "cash_flow":
        return lines
    # Where the cash flows are direct, no cost is added back.
    if lines := _called([names[0], names[0] | {"expens"}], _face("income", catalogue)):
        return lines
    # Payments are often worded at length: "Purchase of property, equipment and software".
    longer = [line for line in face if has_name(line, item)]
    return longer if item.outflow and len(names[0]) > 1 and len({line.own for line in longer}) == 1 else []


def _is_another(line: Line, item: LineItem, lexicon: Lexicon) -> bool:
    return item_named(Operand(line.own), lexicon) is not None and not has_name(line, item)


def _is_the_groups(line: Line, catalogue: Catalogue) -> bool:
    exhibit = catalogue.exhibits[line.item]
    return bool(line.sentence) or not (
        _PARENTS.search(line.across) or (exhibit.statement and _ELSEWHERE.search(_heading(exhibit)))
    )


def _heading(exhibit: Exhibit) -> str:
    return " ; ".join([exhibit.title, *exhibit.headings[-1:]])


def _face(statement: str | None, catalogue: Catalogue) -> list[Line]:
    """The lines of the group's longest such statement, or else of the longest table that is headed as one."""
    exhibits, headed = catalogue.exhibits, _HEADED.get(statement or "")
    kinds = (statement, "comprehensive_income") if statement == "income" else (statement,)
    choices = [[id for id, each in exhibits.items() if each.statement == kind] for kind in kinds]
    unmarked = {id: _heading(each) for id, each in exhibits.items() if id[0] == "t" and not each.statement}
    choices.append(
        [id for id, at in unmarked.items() if headed and headed.search(at) and not _ELSEWHERE.search(at)]
    )
    for tables in choices:
        lines = [catalogue.lines[at] for id in tables for at in catalogue.by_item[id]]
        lines = [line for line in lines if _is_the_groups(line, catalogue)]
        if rows := Counter(item for item, _ in dict.fromkeys((line.item, line.position) for line in lines)):
            longest = int(max(rows, key=rows.__getitem__)[1:])
            return [line for line in lines if abs(int(line.item[1:]) - longest) <= TABLES_APART]
    return []


@lru_cache(maxsize=8192)
def _key(label: str) -> Key:
    label = label.lower()
    for pattern, same in _SAME.items():
        label = re.sub(pattern, same, label)
    return frozenset(stems_of(" ".join(label.split())))


def _names(item: LineItem, *asked: str) -> list[Key]:
    names = [_key(name) for name in (*asked, *item.names)]
    return names + [name | {"expens"} for name in names if item.outflow]


def _keys(line: Line) -> list[Key]:
    """Its label's, with ever less of what is idle, and then the same under its section."""
    keys = [_key(line.own)]
    for idle in _IDLE:
        keys += [key.difference(idle) for key in keys]
    section = _key(line.above.rpartition(" ; ")[2])
    return [*keys, *(section | key for key in keys if key <= {"total", "basic", "dilut"})]


def has_name(line: Line, item: LineItem) -> bool:
    """As "Voyage revenues" has, where "Net assets" and "Amortization of deferred costs" are other things."""
    own, names = _keys(line), set(_names(item))
    others = _OTHER_THINGS | (_OTHER_BALANCES if item.statement == "balance" else set())
    return not names.isdisjoint(own) or any(name <= own[0] and not others & (own[0] - name) for name in names)


def _is_the_whole(line: Line, names: list[Key]) -> bool:
    """Away from the statement, only the name itself will do, and under no narrower column."""
    is_named = not set(names).isdisjoint(_keys(line))
    return is_named and bool(line.sentence or _THE_WHOLE.fullmatch(line.across))


def _called(names: list[Key], lines: list[Line]) -> list[Line]:
    """Those with the one label that is most surely the item's. The user's own name for it comes first."""

    def rank(line: Line) -> tuple[bool, bool, int, bool]:
        keys = _keys(line)
        place = min((at for at, name in enumerate(names) if at and name in keys), default=len(names))
        return names[0] != keys[0], names[0] not in keys, place, keys[0] not in names

    best = min((line for line in lines if not set(names).isdisjoint(_keys(line))), key=rank, default=None)
    return [line for line in lines if best and line.own == best.own and rank(line) == rank(best)]


def _among(lines: list[Line], operand: Operand, ranker: Ranker) -> list[Candidate]:
    """The ranker's odds, under the user's words or the report's, given that no other line is meant."""
    wordings = dict.fromkeys([operand.words, *(line.own for line in lines)] if lines else [])
    ways = (
        [
            each
            for each in ranker.candidates(replace(operand, words=words))
            if any(each.line is line for line in lines) and not each.rating["ruled out"]
        ]
        for words in wordings
    )
    found = max(filter(None, ways), key=lambda way: way[0].rating.score, default=[])
    odds = [(each.fact.value, exp(each.rating.score)) for each in found]

    def share(candidate: Candidate) -> float:
        return sum(own for value, own in odds if value == candidate.fact.value) / (
            1 + sum(o for _, o in odds)
        )

    return [replace(each, rating=replace(each.rating, probability=share(each))) for each in found]


def tax_sign(operand: Operand, found: Candidate, ranker: Ranker) -> int | None:
    """1 if the figure is an income statement's tax charge, and -1 if a credit, whatever sign is printed."""
    item, line, tax = item_named(operand, ranker.lexicon), found.line, found.fact
    if not (item and _TAX in item.names and tax.value and has_name(line, item)):
        return None
    if not (beside := [each for each in _face("income", ranker.catalogue) if each.item == line.item]):
        return None
    column = [
        (e.position, f) for e in beside if e.across == line.across for f in e.facts if f.period == tax.period
    ]
    before = [fact for position, fact in column if position < line.position]
    after = next((fact for position, fact in column if position > line.position), None)
    for sign in (1, -1):
        left = (replace(each.quantity, value=each.value - sign * abs(tax.value)) for each in before)
        if after and any(agree(each, after.quantity) for each in left):
            return sign
    credit, charge = _CREDIT.search(line.own), _CHARGE.search(line.own)
    if credit and charge:  # The word in brackets is for the figures in brackets.
        bracketed = re.search(rf"\(\s*(?:{credit[0]})", line.own) is not None
        return -1 if bracketed == (tax.value < 0) else 1
    return -1 if credit else None
