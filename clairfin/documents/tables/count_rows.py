"""Rows that count or weigh things, in a table whose scale is for its money."""

import re
from collections.abc import Sequence

from clairfin.documents.tables.body_lines import Line
from clairfin.finance.quantities import decimals_of
from clairfin.finance.units import RATE_SCALES

_MEASURES = (
    r"(?:metric )?ton(?:ne)?s|[kM]t|kg|kilograms|[kM]?oz|ounces|carats|(?:hecto)?lit(?:re|er)s|gallons"
    r"|barrels|[kM]{0,2}(?:boe|bbls?)(?:/d)?|[kMGT]Wh?|TEUs?|hectares|acres|km|kilomet(?:re|er)s|miles"
    r"|m[²³23]|sqm|cubic (?:met(?:re|er)s|feet)|hours|tCO2e?"
)
_THINGS = (
    r"stores|shops|outlets|branches|restaurants|hotels|rooms|beds|clinics|hospitals|offices|sites|locations"
    r"|plants|mines|wells|warehouses|countries|markets|employees|staff|people|personnel|workforce|customers"
    r"|clients|members|users|patients|students|guests|visitors|shareholders|vehicles|cars|trucks|aircraft"
    r"|vessels|ships|flights|homes|units|orders|parcels|shipments|deliveries|patents|accidents|injuries"
)
_DONE = (
    r"sold|shipped|delivered|produced|built|completed|opened|closed|carried|handled|served|worked|mined|milled"
    r"|processed|generated|operated|open|granted|filed|installed|in (?:operation|service)|employed"
)
_WHEN = (
    r"(?:,? \(?(?:at |as at )?(?:the )?(?:(?:year|period)[- ]end|end of (?:the )?(?:year|period)|average)\)?)"
)
_KIND = r"(?:(?!(?:of|to|from|for|on|by|with|and|per|in) )[\w-]+ ){0,2}"
_MEASURED = re.compile(rf"(?:\((?:in )?|, |\bin )(?:{_MEASURES}|t|units|pieces|persons|heads|no\.)\)?$", re.I)
_COUNTED = re.compile(
    rf"{_KIND}(?:(?:{_MEASURES})(?: of [\w -]+?)?(?: (?:{_DONE}))?"
    rf"|(?:{_THINGS})(?: (?:{_DONE})|{_WHEN})|\w+s in operation){_WHEN}?",
    re.IGNORECASE,
)
_NAMED = re.compile(rf"{_KIND}(?:{_THINGS})", re.IGNORECASE)
_PLURAL = re.compile(rf"{_KIND}[a-z]{{2,}}[^\Wsu]s(?: (?:{_DONE}))?{_WHEN}?", re.IGNORECASE)
_FEWEST_AMOUNTS = 4
MONEY = re.compile(
    r"\b(?:revenues?|sales|turnover|income|profits?|earnings|loss(?:es)?|EBIT\w*|costs?|expen\w+|assets?"
    r"|liabilit\w+|receivables?|payables?|debts?|loans?|deposits?|cash|equity|capital|tax\w*|interest|fees?"
    r"|inventor\w+|equipment|propert\w+|goodwill|depreciation|amounts?|balances?|value|wages|salaries|stock"
    r"|provisions?|dividends?|investments?|borrowings?|premiums?|spending|backlog|shares?|other)\b",
    re.IGNORECASE,
)
_HEADLINE = re.compile(
    r"(?:(?:total|net|gross|operating|adjusted|group) )*(?:revenues?|sales|turnover|income|profit|EBIT\w*)\b",
    re.IGNORECASE,
)


def is_measured(label: str) -> bool:
    """Whether it ends in a unit that is no money, as "Output (GWh)" does."""
    return bool(_MEASURED.search(label)) and " per " not in label


def names_things(label: str) -> bool:
    """Stores or vehicles may be counted, or may be a class of sales or of assets."""
    return _counts(label) or (bool(_NAMED.fullmatch(label)) and not MONEY.search(label))


def _counts(label: str) -> bool:
    return is_measured(label) or (bool(_COUNTED.fullmatch(label)) and not MONEY.search(label))


def _decimals(line: Line) -> list[bool]:
    figures = (entry.figure for entry in line.values if entry.figure)
    return [decimals_of(figure.value) > 0 for figure in figures if figure.unit.scale not in RATE_SCALES]


def _whole_among_decimals(lines: Sequence[Line]) -> set[int]:
    """Rows named for things of any kind, whose figures are all whole while every amount has decimals."""
    plurals = [line for line in lines if line.values and _PLURAL.fullmatch(line.label)]
    whole = {
        line.index
        for line in plurals
        if len(decimals := _decimals(line)) > 1 and not any(decimals) and not MONEY.search(line.label)
    }
    amounts = (line for line in lines if MONEY.search(line.label)) if whole else ()
    decimals = [each for line in amounts for each in _decimals(line)]
    return whole if len(decimals) >= _FEWEST_AMOUNTS and all(decimals) else set()


def counting_rows(lines: Sequence[Line]) -> set[int]:
    """By index. A bare "Stores" is counted only among key figures, where it is no part of an amount."""
    whole = _whole_among_decimals(lines)
    named = [line for line in lines if line.index in whole or (line.values and names_things(line.label))]
    if not named:
        return set()
    indexes = {line.index for line in named}
    counted_totals = (line for line in named if line.parts and all(p.index in indexes for p in line.parts))
    counted_sums = {member.index for total in counted_totals for member in (total, *total.parts)}
    headlines = [line for line in lines if line.values and _HEADLINE.match(line.label)]

    def counts(line: Line) -> bool:
        if any(entry.figure and entry.figure.unit.currency for entry in line.values):
            return False
        if is_measured(line.label):
            return True
        if line.summed and line.index not in counted_sums:
            return False
        if _counts(line.label) or line.index in whole:
            return True
        # Between revenue and profit stand the kinds of revenue and of cost.
        above = [each for each in headlines if each.index < line.index]
        return len(above) >= min(len(headlines), 2) > 0 and not any(map(MONEY.search, line.path[:-1]))

    return {line.index for line in named if counts(line)}
