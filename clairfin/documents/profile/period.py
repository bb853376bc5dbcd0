"""The period that a document reports on. Each place that names one votes for the month that it ends in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from clairfin.documents.model import ReportKind
from clairfin.documents.profile.clues import COVER_PASSAGES, Evidence
from clairfin.documents.profile.dates import ended_dates, periods_of
from clairfin.documents.profile.kind import ACCOUNTS
from clairfin.finance.period_parser import PeriodMention, find_periods
from clairfin.finance.periods import (
    FiscalCalendar,
    Period,
    closing_number,
    length_of,
    relabelled,
    time_order,
)

FILED_WEIGHT, TITLE_WEIGHT, CUED_WEIGHT, COVER_WEIGHT = 12.0, 6.0, 5.0, 3.5
RUNNING_WEIGHT, METADATA_WEIGHT, OPENING_WEIGHT, DATELINE_WEIGHT = 3.0, 2.0, 3.0, 1.5
ENDED_WEIGHT = 5.0
"""Shared among all the dates that the text says a period ended on."""
ACCOUNTS_COLUMNS_WEIGHT, COLUMNS_WEIGHT = 10.0, 3.0
"""Shared among the tables, each of which votes for its latest period."""
FULL_SAY = 4
"""Fewer tables or mentions than this get only a part of their weight."""
MIN_WEIGHT = 0.7
RUNNING_TEXTS = 5
TOP_LINES = 15
MAX_WORDS_BESIDE_YEAR = 3
_CUE_LETTERS = 60

_FILED_FOR = re.compile(
    r"(?:for the (?:fiscal )?(year|quarter)(?:ly period)? ended|date of report[^:]{0,50}):? *(.{6,22})", re.I
)
_LOOKS_AHEAD = re.compile(
    r"(?:[;,]| and) (?:provides|raises|issues|updates|reaffirms|lowers|initiates|introduces|confirms)\b.*",
    re.I,
)
_SERIAL = re.compile(
    r"\b(?:volume|vol\.|no\.|issue|number) *[\d/.-]+|©.*|\bact,? (?:of )?\d{4}"
    r"|\bbase(?: year)?:? [\d-]+ ?= ?100|\S+\.(?:qxp|indd)\b.*",
    re.IGNORECASE,
)
_DAYS_OF_MEETING = re.compile(
    r"\b\d\d?(?:st|nd|rd|th)? ?(?:-|–|and|to|&) ?(?=\d\d?(?:st|nd|rd|th)?,? (?:[A-Z][A-Za-z]{2}|\d{4}))"
)
_REPORTS_ON = re.compile(
    r"(?:\bended|\bmonths? (?:of|to)|\b(?:year|weeks) to|\bas (?:at|of)|\bmeeting|\bheld|took place"
    r"|\bresults for|\bfact ?sheet|\bpresentation for)\b[^.]{0,22}$",
    re.IGNORECASE,
)
_REPORT_WORD = re.compile(
    r"report|review|accounts|statement|budget|result|outlook|survey|consultation|bulletin|yearbook|financial"
    r"|presentation|earnings",
    re.IGNORECASE,
)
_FOR_THE = re.compile(r"\bfor the $", re.IGNORECASE)
_SAYS_SO_ITSELF = re.compile(r"\b(?:ended|financial year|fiscal year)\b", re.IGNORECASE)
_ISSUED = re.compile(r"\b(?:dated?|released?|publi\w+|embargo\w*|updated?|issued|until|till)\b[^;]*$", re.I)

Vote = tuple[Period, float]


def reported_period(evidence: Evidence, kind: ReportKind, calendar: FiscalCalendar) -> Period | None:
    weights, names = defaultdict[int, float](float), defaultdict[int, list[Vote]](list)
    years = defaultdict[int | None, float](float)
    for votes in _places(evidence, kind, calendar):
        best = defaultdict[tuple[int, bool], float](float)
        for period, weight in votes:
            end = closing_number(period, calendar)
            names[end].append((period, weight))
            best[end, _is_bare_year(period)] = max(best[end, _is_bare_year(period)], weight)
        for (end, bare), weight in best.items():
            (years if bare else weights)[end] += weight
    # "2024" alone also speaks for any period that ends in 2024 and has other support.
    totals = {end: weights[end] + years[end] for end in names}
    for end in names:
        year = closing_number(Period("", (end - 1) // 12), calendar)
        part = any(0 < length_of(period) < 12 for period, _ in names[end])
        if year != end and (part or kind in ACCOUNTS) and weights[end] > DATELINE_WEIGHT and kind != "budget":
            totals[end] += years[year]
    winner = max(totals, key=lambda end: (totals[end], end), default=0)
    return _best_name(names[winner], kind) if totals.get(winner, 0) >= MIN_WEIGHT else None


def _places(evidence: Evidence, kind: ReportKind, calendar: FiscalCalendar) -> Iterator[Iterable[Vote]]:
    """A place counts once for a period, however often it repeats it."""
    opening = evidence.front[:COVER_PASSAGES]
    if evidence.form:
        yield _filed_for(" ".join(opening))
    yield _named_in([evidence.title], TITLE_WEIGHT)
    yield _on_cover(evidence.cover, kind)
    yield _in_opening(opening)
    yield _named_in(evidence.running[:RUNNING_TEXTS], RUNNING_WEIGHT)
    yield _named_in(evidence.metadata, METADATA_WEIGHT)
    if kind != "budget":  # Its figures are mostly those of the years before its own.
        ended = ended_dates(evidence.lower).items()
        days = {relabelled(Period("", day.year, month=day.month, day=day.day)): n for day, n in ended}
        yield _shared(Counter(days), ENDED_WEIGHT if kind in ACCOUNTS else COLUMNS_WEIGHT, calendar)
        yield _over_columns(
            evidence, ACCOUNTS_COLUMNS_WEIGHT if kind in ACCOUNTS else COLUMNS_WEIGHT, calendar
        )


def _filed_for(cover: str) -> Iterator[Vote]:
    for match in _FILED_FOR.finditer(cover):
        for mention in find_periods(match[2])[:1]:
            if mention.period.year and mention.period.day:
                months = {"year": 12, "quarter": 3, "": 0}[(match[1] or "").lower()]
                yield relabelled(replace(mention.period, months=months)), FILED_WEIGHT


def _named_in(texts: Iterable[str], weight: float) -> Iterator[Vote]:
    for text in map(_cleaned, texts):
        if mention := _own_mention(text):
            yield mention.period, weight


def _on_cover(lines: Sequence[str], kind: ReportKind) -> Iterator[Vote]:
    """A day that stands alone is most likely the day of issue."""
    for at, (before, line) in enumerate(zip(["", *lines], map(_cleaned, lines), strict=False)):
        if mention := _own_mention(line):
            period, lead = mention.period, line[: mention.start]
            cued = _is_cued(mention, f"{before} {lead}") or _FOR_THE.search(lead)
            if cued and not _ISSUED.search(lead):
                yield period, CUED_WEIGHT
            elif (period.day and not length_of(period)) or _ISSUED.search(lead) or at >= TOP_LINES:
                yield period, DATELINE_WEIGHT
            elif not line.endswith("."):
                yield period, CUED_WEIGHT if kind == "budget" and length_of(period) == 12 else COVER_WEIGHT


def _in_opening(texts: Sequence[str]) -> Iterator[Vote]:
    """Of the periods that the first sentences report on, the earlier mention counts for more."""
    weight = OPENING_WEIGHT
    for text in map(_cleaned, texts):
        for mention in find_periods(text):
            if mention.period.year and _is_cued(mention, text[: mention.start]):
                yield mention.period, weight
                weight = OPENING_WEIGHT / 2


def _is_cued(mention: PeriodMention, lead: str) -> bool:
    return bool(_SAYS_SO_ITSELF.search(mention.period.label) or _REPORTS_ON.search(lead[-_CUE_LETTERS:]))


def _over_columns(evidence: Evidence, weight: float, calendar: FiscalCalendar) -> Iterator[Vote]:
    latest = Counter(
        max(periods, key=lambda period: (closing_number(period, calendar), -(length_of(period) or 13)))
        for periods in map(periods_of, evidence.tables)
        if periods
    )
    return _shared(latest, weight, calendar)


def _shared(counts: Counter[Period], weight: float, calendar: FiscalCalendar) -> Iterator[Vote]:
    """The commonest name of each end carries the whole share of that end."""
    ends = Counter[tuple[int, bool]]()
    for period, count in counts.items():
        ends[closing_number(period, calendar), _is_bare_year(period)] += count
    for period, _ in counts.most_common():
        count = ends.pop((closing_number(period, calendar), _is_bare_year(period)), 0)
        yield period, weight * count / max(counts.total(), FULL_SAY)


def _best_name(votes: Sequence[Vote], kind: ReportKind) -> Period:
    """Of the names for one end. "Annual Report 2024" says less than "the year ended 30 June 2024"."""
    ranked = [period for period, _ in sorted(votes, key=lambda vote: -vote[1])]
    dated = next((period for period in ranked if period.day), None)
    if kind == "annual report" and dated:
        return dated if dated.months == 12 else relabelled(replace(dated, months=12, quarter=None, half=None))
    if kind in ACCOUNTS or _is_bare_year(ranked[0]):
        spans = (period for period in ranked if length_of(period) > 1 and not _is_bare_year(period))
        return next(spans, ranked[0])
    return ranked[0]


def _is_bare_year(period: Period) -> bool:
    return not (period.fiscal or period.month or period.quarter or period.half)


def _cleaned(text: str) -> str:
    """Without serial numbers, or the first of a meeting's days. "Results and outlook for 2025" loses 2025."""
    return _DAYS_OF_MEETING.sub("", _SERIAL.sub(" ", _LOOKS_AHEAD.sub("", text)))


def _own_mention(text: str) -> PeriodMention | None:
    """The first period of a line, or the last of a range."""
    mentions = [mention for mention in find_periods(text) if mention.period.year]
    if len(mentions) > 1 and text[mentions[0].end : mentions[1].start].strip() in ("-", "–", "—", "to"):
        return max(mentions[:2], key=lambda mention: time_order(mention.period, FiscalCalendar()))
    if mentions and _is_bare_year(mentions[0].period) and not _names_a_report(text):
        return None
    return mentions[0] if mentions else None


def _names_a_report(line: str) -> bool:
    """A year in any other line may be a law's, a base year, or when somebody was appointed."""
    return len(line.split()) <= MAX_WORDS_BESIDE_YEAR or _REPORT_WORD.search(line) is not None
