"""Lines up the rows of one statement across filings, in the order that they are printed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from clairfin.accounts.model import Reported, Row

_WORD = re.compile(r"\w+")
_BRACKETED = re.compile(r"\([^()]*\)")
_PARTICULARS = re.compile(r"(?:[,;:—–]| - ).*\d.*")
"""As in "Common stock, 218 million shares issued", which changes from year to year."""
_TURNED = {
    **dict.fromkeys(("loss", "losses", "gains", "income", "earnings", "profit"), "gain"),
    **{"decrease": "increase", "used": "provided", "stockholders": "shareholders"},
}
"""A label's wording follows the sign of its year's figures."""
_FILLERS = {"and", "by", "for", "from", "in", "of", "on", "the"}
TELLING_DIGITS = 3
"""One figure with fewer may be the same in two rows by chance."""


@dataclass(frozen=True)
class Slot:
    """A row of the spread."""

    section: tuple[str, ...]
    rows: dict[int, int]
    """The row that each statement has in it, latest statement first."""


@dataclass(frozen=True)
class _Traits:
    label: frozenset[str]
    wordings: frozenset[frozenset[str]]
    section: frozenset[str]
    item: str | None
    alone: bool
    """No other row has its item."""
    home: str | None
    """The nearest standard subtotal that it goes into, which tells one "Other, net" from another."""
    figures: dict[object, Decimal]
    place: float


def aligned(statements: Sequence[Reported]) -> list[Slot]:
    """The statements come latest first, and the latest sets the order."""
    traits, slots = [_traits_in(each) for each in statements], list[Slot]()
    for number, statement in enumerate(statements):
        pairs = [
            (fit, at, place)
            for (at, own), (place, slot) in product(enumerate(traits[number]), enumerate(slots))
            if (fit := max(_fit(own, traits[other][row]) for other, row in slot.rows.items()))
        ]
        matched, taken = dict[int, Slot](), set[int]()
        for _, at, place in sorted(pairs, reverse=True):
            if at not in matched and place not in taken:
                matched[at] = slots[place]
                taken.add(place)
        _weave(slots, number, statement.rows, matched)
    return slots


def _weave(slots: list[Slot], number: int, rows: Sequence[Row], matched: dict[int, Slot]) -> None:
    """A row that later filings lack goes after the one that it is printed after, under their heading."""
    headings = {tuple(rows[at].section): matched[at].section for at in sorted(matched, reverse=True)}
    place = 0
    for at, row in enumerate(rows):
        if slot := matched.get(at):
            slot.rows[number] = at
            place = slots.index(slot) + 1
        else:
            own = tuple(row.section)
            section = headings.get(own, own) if own else ()
            around = _shared(slots[place - 1].section, slots[place].section) if 0 < place < len(slots) else ()
            # It must not break a section in two.
            slots.insert(place, Slot(section if _shared(section, around) == around else around, {number: at}))
            place += 1


def _shared(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(heading for at, heading in enumerate(first) if first[: at + 1] == second[: at + 1])


def _fit(own: _Traits, other: _Traits) -> tuple[float, ...]:
    """Empty if they are not one row. Otherwise, the higher the surer."""
    if own.item and other.item and own.item != other.item:
        return ()
    shared = [(value, other.figures[key]) for key, value in own.figures.items() if key in other.figures]
    digits = sum(len(value.normalize().as_tuple().digits) for value, _ in shared if value)
    agrees = digits >= TELLING_DIGITS and all(value == same for value, same in shared)
    is_the_item = own.alone and other.alone
    is_at_home = own.home == other.home or None in (own.home, other.home)
    is_named = bool(own.wordings & other.wordings)
    if not (is_the_item or (is_named and agrees) or (is_at_home and (is_named or agrees))):
        return ()
    same = (own.label == other.label, own.section == other.section, own.home == other.home)
    return is_the_item, is_named, agrees, *same, -abs(own.place - other.place)


def _traits_in(statement: Reported) -> list[_Traits]:
    rows = statement.rows
    counts = Counter(row.item for row in rows)
    total_of = {term.row: at for at in reversed(range(len(rows))) for term in rows[at].parts}

    def home(at: int) -> str | None:
        return (rows[total_of[at]].item or home(total_of[at])) if at in total_of else None

    return [
        _Traits(
            label=_words(row.label),
            wordings=_wordings(row.label),
            section=_words(" ".join(row.section)),
            item=row.item,
            alone=bool(row.item) and counts[row.item] == 1,
            home=home(at),
            figures={
                key: abs(each.value) for key, each in zip(statement.columns, row.figures, strict=True) if each
            },
            place=at / len(rows),
        )
        for at, row in enumerate(rows)
    ]


def _wordings(label: str) -> frozenset[frozenset[str]]:
    bare = _BRACKETED.sub("", label)
    shorter = (_words(bare), _words(_PARTICULARS.sub("", bare)))
    return frozenset([_words(label), *filter(None, shorter)])


def _words(text: str) -> frozenset[str]:
    return frozenset(_TURNED.get(word, word) for word in _WORD.findall(text.casefold())) - _FILLERS
