"""Scales, currencies and other units."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from clairfin.patterns import lazy


@dataclass(frozen=True, slots=True)
class Unit:
    """What a printed number counts. An empty part means that the document does not say."""

    scale: str = ""
    """A key of SCALE_FACTORS."""
    currency: str = ""
    """An ISO code, or the printed sign where that fits several currencies ("$")."""
    measure: str = ""
    """Anything else: "per share", "shares", "days", "tonnes", "times", "of GDP"."""


SCALE_FACTORS: dict[str, Decimal] = {
    "": Decimal(1),
    "thousand": Decimal(10**3),
    "ten thousand": Decimal(10**4),
    "lakh": Decimal(10**5),
    "million": Decimal(10**6),
    "crore": Decimal(10**7),
    "hundred million": Decimal(10**8),
    "billion": Decimal(10**9),
    "lakh crore": Decimal(10**12),
    "trillion": Decimal(10**12),
    "cent": Decimal("0.01"),
    "pence": Decimal("0.01"),
    "percent": Decimal("0.01"),
    "percentage point": Decimal("0.01"),
    "basis point": Decimal("0.0001"),
}
RATE_SCALES = frozenset({"percent", "percentage point", "basis point"})

# A spelling that starts another comes after it.
_SCALE_SPELLINGS = {
    "percentage point": r"per ?cent(?:age)?[ -]points?|%[ -]?(?:points?|pts?)|ppts?|pps?(?!\s?&)|p\.p\.",
    "basis point": r"basis[ -]points?|bps|(?-i:bp)",
    "percent": r"%|％|percentages?|per[ -]?cent|pct",
    "lakh crore": r"la(?:kh|c) crores?",
    "billion": r"billions?|thousand millions?|milliards?|bill\.|bil|bln|bn|mrd\.?|mld\.?|mdn|十億",
    "hundred million": r"hundred million|[億亿]",
    "thousand": r"thousands?|thous\.?|tsd\.?|千",
    "lakh": r"lakhs?|lacs?",
    "million": r"millions?|mill?\.|mil|mln|mio\.?|mn|百万",
    "ten thousand": r"万",
    "crore": r"crores?|crs?",
    "trillion": r"trillions?|trn|tn|兆",
    "cent": r"cents?|¢",
    "pence": r"pence",
}
_LETTER_SCALES = {"k": "thousand", "m": "million", "mm": "million", "b": "billion", "t": "trillion"}

_ISO_CODES = (
    "USD EUR GBP JPY CNY INR BDT PKR LKR NPR ETB QAR SAR AED KWD BHD OMR CHF CAD AUD NZD SGD HKD TWD KRW SEK "
    "NOK DKK PLN CZK HUF RUB ZAR NGN KES GHS EGP TZS UGX BRL MXN ARS CLP COP IDR MYR THB PHP VND ILS TRY SDR"
)
_SIGNS = {
    **{code: code for code in _ISO_CODES.split()},
    **{"US$": "USD", "US $": "USD", "U.S.$": "USD", "U.S. $": "USD", "$US": "USD", "USD$": "USD", "$": "$"},
    **{"A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "Cdn$": "CAD", "S$": "SGD", "HK$": "HKD"},
    **{"NZ$": "NZD", "NT$": "TWD", "R$": "BRL", "€": "EUR", "£": "GBP", "¥": "¥", "₹": "INR", "৳": "BDT"},
    **{"₩": "KRW", "₦": "NGN", "₱": "PHP", "₽": "RUB", "Rs": "Rs", "RS": "Rs", "PRs": "PKR", "Tk": "BDT"},
    **{"TK": "BDT", "QR": "QAR", "RMB": "CNY", "RM": "MYR", "Rp": "IDR", "NIS": "ILS"},
    **{"KSh": "KES", "KShs": "KES", "Ksh": "KES", "Kshs": "KES", "GH¢": "GHS", "GH₵": "GHS"},
    **{"円": "JPY", "元": "CNY", "kr": "kr", "zł": "PLN"},
}
_CURRENCY_NAMES = {
    "USD": r"(?:u\.? ?s\.?|united states) dollars?|usd",
    "AUD": r"australian dollars?",
    "CAD": r"canadian dollars?",
    "SGD": r"singapore dollars?",
    "HKD": r"hong kong dollars?",
    "NZD": r"new zealand dollars?",
    "$": r"dollars?",
    "EUR": r"euros?(?![ -](?:area|zone))|eur",
    "GBP": r"pounds? sterling|sterling|gbp",
    "JPY": r"(?:japanese )?yen",
    "CNY": r"renminbi|yuan",
    "INR": r"indian rupees?|inr",
    "PKR": r"pak(?:istani?)? rupees?|pkr",
    "Rs": r"rupees?",
    "BDT": r"(?:bangladeshi? )?taka|bdt|tk",
    "ETB": r"(?:ethiopian )?birr",
    "QAR": r"qatari? riyals?",
    "SAR": r"saudi riyals?",
    "riyal": r"riyals?",
    "CHF": r"swiss francs?",
    "NGN": r"naira",
    "MYR": r"ringgit",
    "IDR": r"rupiah",
    "THB": r"baht",
}
_SHARED_SIGNS = {
    "$": {"USD", "AUD", "CAD", "SGD", "HKD", "NZD", "TWD"},
    "¥": {"JPY", "CNY"},
    "Rs": {"INR", "PKR", "LKR", "NPR"},
    "riyal": {"QAR", "SAR"},
    "kr": {"SEK", "NOK", "DKK"},
}
_MEASURE_SPELLINGS = {
    "per share": r"(?:per|a) (?:(?:basic|diluted|common|ordinary) ){0,2}share|/ ?share",
    "of GDP": r"of (?:the |nominal )?GDP",
    "per barrel": r"(?:per|a) barrel|/ ?(?:bbl|barrel)",
    "per tonne": r"per (?:metric )?ton(?:ne)?",
    "shares": r"shares",
    "days": r"days",
    "tonnes": r"metric ton(?:ne)?s?|ton(?:ne)?s",
    "barrels": r"barrels",
    "times": r"times",
}


def _any_of(spellings: Iterable[str]) -> str:
    """One pattern for all the spellings, in any letter case, that does not stop inside a word."""
    return rf"(?i:{'|'.join(spellings)})(?:(?<![A-Za-z])|(?![^\W\d_円元]))".replace(" ?", r"\s?")


_SIGN = "|".join(re.escape(sign) for sign in sorted(_SIGNS, key=len, reverse=True))
SCALE_PATTERN = _any_of(_SCALE_SPELLINGS.values())
LETTER_SCALE_PATTERN = r"(?:MM|mm|[kKmMbBT])(?![A-Za-z0-9&])"
MEASURE_PATTERN = _any_of(_MEASURE_SPELLINGS.values())
CURRENCY_PATTERN = (
    rf"(?:(?:(?<![A-Za-z])|(?=[^A-Za-z]))(?:{_SIGN})"
    rf"(?:(?<![A-Za-z])|(?![A-Za-z])|(?=[mM]n?\b|[bB]n\b))"
    rf"|(?<![A-Za-z]){_any_of(_CURRENCY_NAMES.values())})"
)
_FUSING = "EUR|USD|GBP|CHF|SEK|NOK|DKK|PLN|CZK|HUF|RUB|JPY|CNY|INR|AUD|CAD"
_FUSED = lazy(
    rf"(?<![A-Za-z])(?:(?:[TtKkMmBb]|bn|Md|md|(?:Mio|Mrd|Tsd)\.?\s?)(?:{_FUSING}|€|kr)|[kKmM][$£]"
    rf"|(?:{_FUSING})(?:[kKmM]|mn|bn))(?![A-Za-z])"
)
"""A currency and a scale in one word: "MSEK", "TEUR", "EURm"."""
_FUSED_CURRENCY = lazy(rf"{_FUSING}|[€$£]|kr$")
_FUSED_SCALES = {"t": "thousand", "md": "billion"}
MONEY_PATTERN = rf"(?:{_FUSED.pattern}|{CURRENCY_PATTERN})"
COUNTED_IN_CRORES = ("Rs", "INR", "PKR", "NPR", "LKR", "BDT")

_THOUSANDS = (
    r"(?<![\d,.])(?:['’‘`]\s?000['’]?s?|000['’]?s|(?<=[($£€])000|(?<=[$£€] )000|(?<=in )000"
    r"|(?<=\()1[,.]000(?=\))|000['’])(?!\d|,\d)"
)
_CURRENCY = lazy(CURRENCY_PATTERN)
_SCALE = lazy(
    rf"(?:(?<![A-Za-z])|(?=%)|(?<=\([Ii]n)(?=[a-z]{{7}}))(?P<word>{SCALE_PATTERN})|(?P<zeros>{_THOUSANDS})"
    rf"|{CURRENCY_PATTERN}\.?\s?['’(]?(?:(?P<letter>{LETTER_SCALE_PATTERN})|(?P<glued>(?i:mn|bn)\b)|000\b)"
    r"|\((?P<alone>m|MM)\)|\b(?P<before>[mMkK])(?=[€$£])|\bR(?P<rand>m|bn)\b"
)
_MEASURE = lazy(rf"(?:(?<![A-Za-z])|(?=/)){MEASURE_PATTERN}")
# A caption that is nothing but a multiple of a scale: "(100 million yen)".
_MULTIPLE = lazy(
    rf"(?:^|\(|[Uu]nit: )(?:[Ii]n )?(?P<before>{CURRENCY_PATTERN} ?)?"
    r"(?i:(?P<times>100|10|hundred|ten)(?:s of)? (?P<scale>million|thousand)s?(?: of)?)"
    rf" ?(?P<after>{CURRENCY_PATTERN})?(?:\)|$)"
)
_MULTIPLE_SCALES = {10**4: "ten thousand", 10**5: "lakh", 10**7: "crore", 10**8: "hundred million"}
_COUNTED_IN_MULTIPLES = ("JPY", "CNY", "¥", "KRW", "TWD", "Rs", "INR", "NPR")
_EXCEPTION = lazy(r"\b(?:except(?:ing)?|other than|unless)\b[^);]*", re.IGNORECASE)
_AMOUNT = lazy(
    rf"(?:{CURRENCY_PATTERN}\.?\s?)?(?<![\d'’‘`])(?!000)(?!(?:19|20)\d\d\b)(?<![A-Za-z])\d[\d,]*(?:\.\d+)?"
    rf"(?:(?<=\.\d)|(?<=\.\d\d)|(?=%)|(?=\)?\s[a-z]))(?:(?<=\d)\)(?=\s[mb]illion\b))?\s?{SCALE_PATTERN}"
)
# "€1,000" is a unit only where it is all that a header or a bracket holds.
_ONE_THOUSAND = lazy(rf"(^|\(|\| |\bin )({CURRENCY_PATTERN}) ?1[,.]000(?=\)|$)")
# These are names too: a company, a lake, a state, a credit.
_AMBIGUOUS = lazy(r"\b(?:bp|pp|PP|Lac|LAC|C[Rr]|CRS|MN|TN|Mil)\b")
_LEADS_TO_UNIT = lazy(rf"(?:\b(?i:in)|{CURRENCY_PATTERN}|\d)\W{{0,3}}$")
_ENDS_UNIT = lazy(r"\s*(?:$|[),;]|(?:change|yoy|qoq|vs)\b)", re.IGNORECASE)
_LEADS_TO_NAME = lazy(r"\b(?:to|of|by|from|for|with|and|at|total)\s$", re.IGNORECASE)


def _named(spelling: str, spellings: dict[str, str]) -> str:
    spelling = " ".join(spelling.split())
    return next((name for name, one in spellings.items() if re.fullmatch(one, spelling, re.IGNORECASE)), "")


@lru_cache(maxsize=512)
def scale_named(spelling: str) -> str:
    """The scale that "bn", "Crores" or "M" stands for, or "" if it is none."""
    return _LETTER_SCALES.get(spelling.lower()) or _named(spelling, _SCALE_SPELLINGS)


@lru_cache(maxsize=512)
def currency_named(spelling: str) -> str:
    """The currency that "US$", "Tk" or "euros" stands for, or "" if it is none."""
    return _SIGNS.get(spelling) or _named(spelling, _CURRENCY_NAMES)


@lru_cache(maxsize=512)
def money_named(spelling: str) -> Unit:
    """The currency of what MONEY_PATTERN matched, with its scale if it is one word for both."""
    currency = _FUSED_CURRENCY.search(spelling) if _FUSED.fullmatch(spelling) else None
    if currency is None:
        return Unit(currency=currency_named(spelling))
    scale = spelling.replace(currency[0], "").strip()
    return Unit(_FUSED_SCALES.get(scale.lower()) or scale_named(scale), currency_named(currency[0]))


@lru_cache(maxsize=512)
def measure_named(spelling: str) -> str:
    """The measure that "per diluted share" or "tons" stands for, or "" if it is none."""
    return _named(spelling, _MEASURE_SPELLINGS)


def same_currency(first: str, second: str) -> bool:
    """Whether two currencies can be one: an unstated one fits any, and "$" fits any dollar."""
    if first == second or not first or not second:
        return True
    return second in _SHARED_SIGNS.get(first, ()) or first in _SHARED_SIGNS.get(second, ())


def common_currency(first: str, second: str) -> str:
    """The more exact of two currencies that can be one."""
    return second if not first or (second and first in _SHARED_SIGNS) else first


@lru_cache(maxsize=16384)
def find_unit(text: str) -> Unit | None:
    """The unit that a caption, header or label states. The first scale named wins.

    What follows "except" is left to `unit_exceptions`, and the scale of an amount ("5% notes") is no unit.
    """
    text = _EXCEPTION.sub(" ", " ".join(text.split())).strip()
    multiple = _MULTIPLE.search(text)
    if multiple and _counts_in_multiples(multiple):
        return _multiple_unit(multiple)
    text = _FUSED.sub(lambda word: "{0.currency} {0.scale}".format(money_named(word[0])), text)
    text = _ONE_THOUSAND.sub(r"\1\2 thousand", _AMOUNT.sub(" ", text))
    text = _AMBIGUOUS.sub(lambda word: word[0] if _is_a_scale(word) else "name", text)
    scale = _first_scale(text)
    currencies = [currency_named(match[0]) for match in _CURRENCY.finditer(text)]
    currency = currencies[0] if currencies and scale not in RATE_SCALES else ""
    for other in currencies[1:]:
        if currency and same_currency(currency, other):
            currency = common_currency(currency, other)
    if scale == "pence":
        currency = "GBP"
    unit = Unit(scale, currency, _first_measure(text, scale, currency))
    return None if unit == Unit() else unit


def _is_a_scale(word: re.Match[str]) -> bool:
    """As in "Rs Cr" and "Spread (bp)", but not in "Dr/Cr" or where the letters name a company."""
    before, after = word.string[: word.start()], word.string[word.end() :]
    if word[0] not in ("bp", "pp"):
        counted = _CURRENCY.match(after.strip()) or re.match(MEASURE_PATTERN, after.strip())
        return bool(_LEADS_TO_UNIT.search(before) or counted)
    return not _LEADS_TO_NAME.search(before) and _ENDS_UNIT.match(after) is not None


def _counts_in_multiples(match: re.Match[str]) -> bool:
    """In digits, "($100 million)" is an amount. Only currencies that are counted so make it a unit."""
    currency = _multiple_unit(match).currency
    return match["times"].isalpha() or currency in _COUNTED_IN_MULTIPLES


def _multiple_unit(match: re.Match[str]) -> Unit:
    times = 100 if match["times"].lower() in ("100", "hundred") else 10
    scale = _MULTIPLE_SCALES[times * int(SCALE_FACTORS[match["scale"].lower()])]
    return Unit(scale, currency_named((match["before"] or match["after"] or "").strip()))


def _first_scale(text: str) -> str:
    match = _SCALE.search(text)
    if match is None:
        return ""
    spelling = (
        match["word"]
        or match["letter"]
        or match["glued"]
        or match["alone"]
        or match["before"]
        or match["rand"]
    )
    return scale_named(spelling) if spelling else "thousand"


def _first_measure(text: str, scale: str, currency: str) -> str:
    for match in _MEASURE.finditer(text):
        measure = measure_named(match[0])
        if scale in RATE_SCALES:
            fits = measure == "of GDP"
        elif measure.startswith("per "):
            # "In millions, and dollars per share" states two units, and the first is the table's.
            fits = SCALE_FACTORS[scale] <= 1 and not match[0].lower().startswith("a ")
        else:
            # "Shares" and "days" are common words in labels: they are a unit only when printed as one.
            before = text[: match.start()].lower().rstrip()
            as_unit = not before or before.endswith(("(", " in", "(in", "number of")) or before == "in"
            alone = text[match.end() :].strip()[:1] in ("", ")", ",")
            fits = measure != "of GDP" and not currency and (bool(scale) or (as_unit and alone))
        if fits:
            return measure
    return ""


def unit_exceptions(text: str) -> frozenset[str]:
    """What a caption exempts from its scale: any of "per share", "shares", "percent" and "other"."""
    found = set()
    for clause in _EXCEPTION.findall(" ".join(text.lower().replace("-", " ").split())):
        rest, per_share = re.subn(r"per (?:\w+ ){0,2}?(?:share|unit|ads)|\beps\b|par value", "", clause)
        kinds = {
            "per share": per_share,
            "shares": re.search(r"\bshares?\b", rest),
            "percent": re.search(r"percent|%|ratio|\brates?\b", rest),
        }
        found |= {kind for kind, named in kinds.items() if named} or {"other"}
    return frozenset(found)
