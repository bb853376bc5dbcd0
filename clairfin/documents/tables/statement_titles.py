"""Tells a primary financial statement from the notes and summaries that resemble it."""

import re
from collections.abc import Sequence

from clairfin.documents.model import Statement

_MIN_LINES = 5
_MAX_TITLE_WORDS = 24
_MAX_STUB_WORDS = 6
_OF = r"statements? of (?:consolidated )?(?:condensed )?"
_TITLES: dict[Statement, str] = {
    "cash_flow": rf"{_OF}cash ?flows?|cash ?flows? statements?",
    "balance": rf"balance sheets?|{_OF}financial (?:position|condition)",
    "equity": rf"{_OF}(?:changes in )?(?:\S+ ){{0,2}}(?:equity|deficit)"
    r"|(?:\S+holders\W* )?equity statements?",
    "income": rf"{_OF}(?:\(?loss\)? )?(?:income|operations|earnings|loss|profit (?:or|and) loss)"
    r"|(?<!comprehensive )(?:income|earnings) statements?|profit and loss (?:account|statement)",
    "comprehensive_income": rf"{_OF}(?:other )?comprehensive|comprehensive income statements?",
}
_LINES: dict[Statement, str] = {
    "cash_flow": r"(?:operating|investing|financing) activities|net cash",
    "balance": r"total (?:\w+ )?(?:assets|liabilities|equity)|net assets",
    "equity": r"balances?\b|\b(?:at|as of) \w+ \w+|\d, \d{4}",
    "income": r"(?:net|operating) \(?(?:income|loss|earnings|profit)|profit\b|per share",
    "comprehensive_income": r"comprehensive",
}
_LEAD = (
    r"(?:^|\b(?:consolidated|condensed|combined|group|interim|unaudited|inc\.?|plc|limited|subsidiaries) )"
)
_TITLE = {name: re.compile(rf"{_LEAD}(?:{words})", re.IGNORECASE) for name, words in _TITLES.items()}
_STRAY_LETTER = re.compile(r"(?<=[A-Za-z]{3}) (?=[B-Zb-z]\b)")
"""The space that an anchor in a title leaves: "Balance Shee t"."""
_NOT_THE_STATEMENT = re.compile(
    r"\b(?:selected|summar\w+|supplement\w+|parent|guarantor|consolidating|notes? to|following"
    r"|data|information|location|classification|reconciliation|pro forma|our"
    r"|recogni[sz]ed|included|impact|effects?|details?|components)\b",
    re.IGNORECASE,
)


def statement_of(titles: Sequence[str], labels: Sequence[str]) -> Statement | None:
    """`titles` are the lines above the table, nearest first. Its labels must bear the title out."""
    if len(labels) < _MIN_LINES or any(title.lower().startswith("supplement") for title in titles):
        return None
    for printed in titles:
        if printed.endswith(":") and len(printed.split()) > _MAX_STUB_WORDS:
            return None  # A statement is not introduced by a sentence.
        title = _STRAY_LETTER.sub("", re.sub(r"\([^()]{8,}\)|\bexcept\b.*", "", printed)).strip()
        for name, pattern in _TITLE.items():
            if not pattern.search(title):
                continue
            if len(title.split()) > _MAX_TITLE_WORDS or _NOT_THE_STATEMENT.search(title) or title[-1] == ":":
                return None
            return name if re.search(_LINES[name], " | ".join(labels), re.IGNORECASE) else None
    return None
