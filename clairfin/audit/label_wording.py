"""Makes a printed label or title fit to stand in a sentence."""

import re

from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period
from clairfin.finance.units import CURRENCY_PATTERN
from clairfin.patterns import lazy

_SCALE = r"(?:(?i:[mb]n?|k|(?:[mb]illion|thousand)s?)|['’]?000['’s]?)"
# A currency's name with no scale may be what the row is about.
_MONEY = rf"(?:[A-Z]{{0,2}}[$€£] ?{_SCALE}?|(?:{CURRENCY_PATTERN}) ?{_SCALE})"
_UNIT = lazy(rf",? ?\((?:[Ii]n )?(?:{_MONEY}|{_SCALE}|%)\)|(?:^|,? )(?:in )?{_MONEY}$")
_NOTE_REFERENCE = lazy(r"(?i)\s*\((?:see )?notes? \d[^)]*\)")
_LEADS_TO_A_DATE = lazy(
    r"(?i)(?:^|[ ,(-]+)(?:as (?:at|of)|at|on|in"
    r"|(?:for )?(?:the )?(?:\w+ months|year|quarter) end(?:ed|ing)|for) ?$"
)
_UNDATED_END = lazy(r"(?i)[ ,-]+(?:for the )?years? end(?:ed|ing)(?: [a-z]+ \d\d?)?[ ,]*$")
_BASIS = lazy(r"(?i)(?:(?:budget(?:ed)?|revised|estimates?|actuals?|forecast|provisional|target) ?)+")
_SMALL_WORDS = {"of", "and", "or", "on", "in", "to", "for", "the", "by", "at", "as", "from", "with", "per"}
_INITIALS = lazy(
    r"(?!(?:NET|TAX|OIL|GAS|PAY|FEE|AID|NON|NEW|ALL|USE|DUE|END)$)[A-Z]{1,3}|[^AEIOUY]+|EBIT\w*|GAAP|IFRS"
)
_SHOUTED = lazy(r"[A-Z]{5}|[A-Z]{4} |[A-Z] [A-Z]{4}")
_INTRODUCES = lazy(
    r"(?i)^the following (?:\w+ ){1,2}?(?:a summary of|summari[sz]es|presents|shows|sets forth)"
    r" (?:our|the|its) "
    r"|(?: (?:consist(?:s|ed)? of|comprises?|includes?|is|are|was|were))? (?:the following|as follows)$"
)
_A_SENTENCE = lazy(r"(?i)\b(?:following|below|is|are|was|were|ha[sd]|have|shows|presents|we|our)\b|^the ")
_HEAD_ENDS = lazy(
    r"(?i)\s*[(,:/]|\s(?:of|on|in|to|for|from|by|at|as|per|before|after|under|with|excluding|including|due"
    r"|attributable|payable|receivable|outstanding|paid|held|sold|(?<=s )\w+ed)\b"
)


def plain(label: str, period: Period | None) -> str:
    """Without the period, unit and note that a sentence gives elsewhere, and not in capitals."""
    label = _UNIT.sub("", _NOTE_REFERENCE.sub("", _undated(label, period))).strip(" ,:-")
    if label.isupper() and _SHOUTED.search(label):
        return re.sub(r"[A-Z]+(?:['’]S)?", _in_title_case, label)
    return label


def _undated(label: str, period: Period | None) -> str:
    """ "Notes due 2025" keeps its year. "Unvested at December 31, 2022" and "Budget 2025" lose theirs."""
    for found in reversed(find_periods(label) if period else []):
        if period and found.period.year == period.year and found.period.month in (None, period.month):
            before, after = label[: found.start], label[found.end :]
            lead = _LEADS_TO_A_DATE.search(before)
            if lead or found.period.month or _BASIS.fullmatch((before + after).strip(" ,()")):
                label = f"{before[: lead.start() if lead else None].rstrip()} {after.lstrip()}".strip()
    return _UNDATED_END.sub("", label.replace("( )", "")) if period else label


def _in_title_case(word: re.Match[str]) -> str:
    if word.start() and word[0].lower() in _SMALL_WORDS:
        return word[0].lower()
    return word[0] if _INITIALS.fullmatch(word[0]) else word[0].capitalize()


def is_only_a_basis(label: str) -> bool:
    return bool(_BASIS.fullmatch(label))


def as_a_name(phrase: str) -> str:
    """ "Lease cost", from "Lease cost consists of the following". Empty for any other sentence."""
    name = _INTRODUCES.sub("", phrase)
    return "" if _A_SENTENCE.search(name) else name


def is_plural(name: str) -> bool:
    """By the noun that heads it: "Purchases of equipment" is, and "Cost of sales" is not."""
    return " as a " not in name and bool(re.search(r"(?i:[^siu'’\W])s$", _HEAD_ENDS.split(name)[0]))
