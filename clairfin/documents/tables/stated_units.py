"""The unit that a caption, a header part or a row label states."""

import re
from collections.abc import Iterable
from functools import lru_cache

from clairfin.documents.tables.phrases import is_period, is_unit, names_year
from clairfin.finance.figures import find_figures
from clairfin.finance.period_parser import period_of
from clairfin.finance.units import (
    CURRENCY_PATTERN,
    RATE_SCALES,
    SCALE_FACTORS,
    SCALE_PATTERN,
    Unit,
    find_unit,
    same_currency,
    scale_named,
    unit_exceptions,
)

NO_UNIT = Unit()

_TITLE_WORDS = 14
_SEE_NOTE = re.compile(r"\s*Note \d{1,2}(?: ?\(\w\))?$")
_FIELD_UNIT = re.compile(
    r"(?:[_.]|(?<=[a-z]{2})(?=[A-Z]{3}))(?P<before>[kmt]?)"
    r"(?P<code>(?i:usd|eur|gbp|chf|sek|nok|dkk|aud|cad|jpy|inr))"
    r"[_.]?(?P<after>(?i:[kmb]|[mb]n|000)?)\.?$"
)
"""The end of a name in an export, such as revenue_usd_m or income_keur."""
_BRACKETED = re.compile(r"\(([^()]*)\)?")
_IN_UNITS = re.compile(
    rf"(?:{CURRENCY_PATTERN}\s(?:amounts\s)?)?\b(?i:in|nearest)\s(?:{CURRENCY_PATTERN}\.?\s?)?"
    rf"(?:{SCALE_PATTERN}|['’]?000)(?:\s(?:of\s)?{CURRENCY_PATTERN})?"
)
_CURRENCY_AND_SCALE = re.compile(rf"{CURRENCY_PATTERN}\W{{0,2}}{SCALE_PATTERN}")
_SHARES_IN = re.compile(
    rf"(?<!per )(?<!per-)\bshares?\b(?P<between>[^.;()]{{0,40}}?)\bin (?P<scale>{SCALE_PATTERN})"
    rf"|(?P<before>{SCALE_PATTERN}) of shares",
    re.IGNORECASE,
)
_AS_PERCENTAGE = re.compile(r"\bas (?:a )?(?:percent(?:age)?s?|%) of\b|\bpercentages? of\b", re.IGNORECASE)
_NO_RATE = re.compile(r"percentage.of.completion|percentage (?:rent|lease)", re.IGNORECASE)
PER_ITEM = re.compile(
    r"^[^($€£\d]*(?<!\bas )\bper (?!annum|cent|year|quarter|month|the\b|(?:[\w-]+ ){0,4}shares?\b"
    r"|.*\b(?:statements?|books|accounts?|sheet|returns?|above|below|ledger)\b)[a-z]",
    re.IGNORECASE,
)
"""A label for amounts per head, per car or per square foot."""
DENIES_A_SCALE = re.compile(r"\b(?:not|rather than) (?:\w+ed )?in (?:thousands|millions)\b")
IN_WHOLE_UNITS = re.compile(
    rf"\((?i:(?:amounts )?in (?:whole |actual )?){CURRENCY_PATTERN}\)|{DENIES_A_SCALE.pattern}"
)
_A_PRICE = re.compile(
    rf"\({CURRENCY_PATTERN} ?/ ?(?!year|yr|month|quarter)[A-Za-z]+\)"
    r"|(?i:^(?:average|median) (?:[\w-]+ ){0,2}(?:price|ticket|fare|order value|salary|pay)$)"
    r"|\b(?:ARP[AU]|ARPPU|RevPAR|ASP|AOV)\b"
)
_NO_SCALE_MEANT = re.compile(
    rf"{DENIES_A_SCALE.pattern}"
    r"|(?i:\b(?:for|to|by|with|serv\w+|reach\w+|help\w+) (?:thousands|millions|billions) of\b"
    rf"(?! (?:\S+ )?{CURRENCY_PATTERN}))"
)
_IN_CURRENCY = re.compile(rf"(?:\(|\bin (?:whole )?){CURRENCY_PATTERN}(?:\)|$)")
_SHARES_CLAUSE = re.compile(rf"(?i:(?<!and )(?<!per )\bshares? (?:amounts |data )?in ){SCALE_PATTERN}")


@lru_cache(maxsize=32768)
def states_whole_units(label: str) -> bool:
    """Whether a row's label or a stub leaves no room for a scale from further out."""
    return is_a_price(label) or bool(_IN_CURRENCY.search(label) and not label_unit(label).scale)


def is_a_price(label: str) -> bool:
    """Of anything but a share."""
    return bool(PER_ITEM.search(label) or _A_PRICE.search(label)) and not unit_exceptions(label)


def without_mere_mentions(text: str) -> str:
    """ "Not in thousands" and "serving millions of customers" name a scale, and give it to nothing."""
    return _NO_SCALE_MEANT.sub(" ", text)


def magnifies(scale: str) -> bool:
    return SCALE_FACTORS[scale] > 1


@lru_cache(maxsize=32768)
def label_unit(label: str) -> Unit:
    """A currency is a unit only in brackets, by a scale or alone: "Euro notes" may be in dollars."""
    label = _SEE_NOTE.sub("", label)
    if " " not in label and (field := _FIELD_UNIT.search(label)):
        label = f"({field['before']}{field['code'].upper()} {field['after']})"
    unit = find_unit(label)
    if unit is None or _NO_RATE.search(label):
        return NO_UNIT
    if (
        (beside := _CURRENCY_AND_SCALE.search(label))
        and (paired := find_unit(beside[0]))
        and paired.scale == unit.scale
    ):
        return paired
    for inside in reversed(_BRACKETED.findall(label)):
        stated = find_unit(inside)
        if stated and (
            stated.scale
            or (not unit.scale and not find_figures(inside) and (stated.measure or is_unit(inside)))
        ):
            return Unit(
                stated.scale,
                stated.currency or (unit.currency if magnifies(stated.scale) else ""),
                stated.measure,
            )
    if unit.scale or is_unit(label) or re.search(r"[$€£¥₹]$", label):
        return unit
    return Unit(measure=unit.measure)


@lru_cache(maxsize=8192)
def caption_unit(text: str) -> Unit:
    """A sentence states a unit only in brackets or as "in millions". A title may do so anywhere."""
    text = without_mere_mentions(text)
    if "n " in text and (others := _SHARES_CLAUSE.sub("", text)) != text and _IN_UNITS.search(others):
        text = others  # "Shares in thousands, dollars in millions" gives the amounts' scale second.
    phrases = [*_BRACKETED.findall(text), *(match[0] for match in _IN_UNITS.finditer(text))]
    if (len(text.split()) <= _TITLE_WORDS and not text.endswith((".", ":"))) or is_unit(text):
        phrases.append(text)
    units = [unit for phrase in phrases if (unit := find_unit(phrase))]
    scaled = [unit for unit in units if magnifies(unit.scale)] or [unit for unit in units if unit.scale]
    if scaled:
        currency = next((unit.currency for unit in (scaled[0], *units) if unit.currency), "")
        return Unit(scaled[0].scale, "" if scaled[0].scale in RATE_SCALES else currency, scaled[0].measure)
    currencies = [find_unit(phrase) for phrase in phrases if is_unit(phrase)] if units else []
    if currencies and currencies[0]:
        return currencies[0]
    return Unit("percent") if _AS_PERCENTAGE.search(text) else NO_UNIT


def first_stated(units: Iterable[Unit]) -> Unit:
    """The first unit with a scale, completed by the first currency."""
    stated = [unit for unit in units if unit != NO_UNIT]
    leading = next((unit for unit in stated if unit.scale), stated[0] if stated else NO_UNIT)
    nearest = next((unit.currency for unit in stated if unit.currency), "")
    is_named = leading.currency and same_currency(leading.currency, nearest)
    if is_named or leading.measure or leading.scale in RATE_SCALES:
        return leading
    return Unit(leading.scale, nearest)


def unit_over_one_column(columns: Iterable[tuple[str, ...]]) -> Unit:
    """Where columns differ only in their period, a unit that is printed over one of them is that of all."""
    dated = [" ".join(path) for path in columns if any(map(names_year, path))]
    units = [unit for header in dated if (unit := label_unit(header)) != NO_UNIT]
    if len(units) != 1 or not magnifies(units[0].scale) or not all(map(is_period, dated)):
        return NO_UNIT
    # A period that comes twice is given once more in another currency.
    return units[0] if len({period_of([header]) for header in dated}) == len(dated) > 1 else NO_UNIT


def share_scale(text: str) -> str:
    """The scale in "shares in thousands", which may differ from that of the amounts."""
    match = _SHARES_IN.search(text)
    if match is None or (
        re.search(r"dollar|\$", match["between"] or "", re.IGNORECASE) and "," in match["between"]
    ):
        return ""
    return scale_named(match["scale"] or match["before"])


def scraps_of_headers(columns: Iterable[tuple[str, ...]], table_scale: str) -> set[str]:
    """A bare "Billion" that disagrees with the table or its neighbours is the end of "$1 to $10 Billion"."""
    bare = {part for path in columns for part in path if part.lower() in ("million", "billion")}
    scales = {*map(str.lower, bare), *filter(magnifies, [table_scale])}
    return bare if len(scales) > 1 else set()
