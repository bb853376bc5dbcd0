"""The currency and the scale of amounts that do not state their own."""

import re
from collections import Counter
from collections.abc import Sequence

from clairfin.documents.model import Passage
from clairfin.finance.units import CURRENCY_PATTERN, SCALE_FACTORS, currency_named, find_unit, same_currency

SEARCHED_LETTERS = 60_000
DOMINANT_SHARE = 0.75
"""A report that quotes two currencies side by side has no default."""

_CURRENCY = re.compile(CURRENCY_PATTERN)
_PRESENTED_IN = re.compile(
    r"(?:(?:statements|amounts|figures) are (?:presented|expressed|stated|reported) in"
    r"|(?:reporting|presentation) currency is)[^.;]{0,40}"
)
_AMERICAN = re.compile(r"\((?:NYSE|NASDAQ|Nasdaq)\b|\bGAAP\b")
_SCALE_WORD = re.compile(r"illion|housand|crore|lakh|000|\b[mb]n\b", re.IGNORECASE)
_FOR_EVERY_TABLE = re.compile(
    r"(?:\b(?:tabular|all) (?:\w+ ){0,2}(?:dollars|amounts|figures|values|data)\b"
    r"|\b(?:dollars|amounts|figures) in (?:the |all )?tables\b"
    r"|\b(?:statements|report) (?:is|are) (?:presented|expressed)\b)[^.;]{0,90}",
    re.IGNORECASE,
)
_UNLESS = re.compile(r"Unless (?:otherwise \w+|\w+ otherwise), ")
_ONE_EXHIBIT = re.compile(r"\b(?:this|following) (?:table|chart)|\btable (?:below|above)", re.IGNORECASE)
_OPENS_SECTION = re.compile(r"notes to (?:the )?.{0,40}statements|management[’']s discussion", re.IGNORECASE)
_UNIT_LINE = re.compile(r"\([^()]{0,40}\bin [^()]{5,120}\)")
_SEVERAL_TABLES = re.compile(rf"following tables\b[^.]{{0,300}}?({_UNIT_LINE.pattern})")
_NEW_PART = re.compile(r"(?:item \d+[A-C]?\.|exhibit \d|signatures$)", re.IGNORECASE)
LINES_UNDER_HEADING = 3
MAX_HEADING_LETTERS = 200


def currency_of(text: str, headers: Sequence[str], *, american: bool) -> str:
    for match in _PRESENTED_IN.finditer(text):
        if (unit := find_unit(match[0])) and len(unit.currency) == 3:
            return unit.currency
    middle = len(text) // 2
    sample = " ".join(
        [text[: SEARCHED_LETTERS // 2], text[max(middle, SEARCHED_LETTERS // 2) :][: SEARCHED_LETTERS // 2]]
    )
    sample += " ".join(headers)[:SEARCHED_LETTERS]
    counts = Counter(currency_named(match[0]) for match in _CURRENCY.finditer(sample))
    if not counts:
        return "USD" if american else ""
    main = counts.most_common(1)[0][0]
    alike = Counter({name: count for name, count in counts.items() if same_currency(main, name)})
    if alike.total() < DOMINANT_SHARE * counts.total() and not (american and main in ("$", "USD")):
        return ""
    if main == "$" and (american or _AMERICAN.search(text[:SEARCHED_LETTERS])):
        return "USD"
    return main


class DeclaredScale:
    """Sees the passages in order, to know which scale is declared for the tables that follow."""

    def __init__(self) -> None:
        self._for_section = ""
        self._announced = ""
        self._announced_on = 0
        self._for_whole_document = ""
        self._lines_left = 0
        self._in_parts = False

    @property
    def scale(self) -> str:
        return self._announced or self._for_section

    def _see_announcement(self, passage: Passage) -> None:
        """A scale for "the following tables" holds to the next heading, and for one more page at most."""
        text, page = passage.text, passage.place.page or 0
        if passage.kind == "heading" or page > self._announced_on + 1 or _ONE_EXHIBIT.search(text):
            self._announced = ""
        said = "following tables" in text and _SEVERAL_TABLES.search(text)
        if said and (unit := find_unit(said[1])) and SCALE_FACTORS[unit.scale] > 1:
            self._announced, self._announced_on = unit.scale, page

    def see(self, passage: Passage) -> None:
        text = passage.text
        self._see_announcement(passage)
        if passage.kind == "heading" and _NEW_PART.match(text):
            self._for_section, self._in_parts = self._for_whole_document, True
        self._lines_left -= 1
        if len(text) < MAX_HEADING_LETTERS and _OPENS_SECTION.search(text) and text[-1] != ".":
            self._lines_left = LINES_UNDER_HEADING
        if not _SCALE_WORD.search(text) or _ONE_EXHIBIT.search(text):
            return
        under_heading = self._lines_left > 0 and len(text) < MAX_HEADING_LETTERS and _UNIT_LINE.search(text)
        said = under_heading or _FOR_EVERY_TABLE.search(_UNLESS.sub("all ", text))
        if said and (unit := find_unit(said[0])) and SCALE_FACTORS[unit.scale] > 1:
            self._for_section = unit.scale
            if not self._in_parts:
                self._for_whole_document = unit.scale
