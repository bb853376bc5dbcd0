"""What a piece of evidence is called in a sentence."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from itertools import takewhile

from clairfin.audit.label_wording import as_a_name, is_only_a_basis, plain
from clairfin.documents.titles import subjects_in
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period, relabelled
from clairfin.finance.quantities import format_quantity
from clairfin.finance.units import find_unit
from clairfin.finance.vocabulary import load_vocabulary
from clairfin.state.evidence import Evidence

ROW_LEVELS = 2
ROOT_LETTERS = 5
LONGEST_TITLE = 120
_SAY_NOTHING = {"the", "and", "for", "from", "with", "total", "net"}
MONTHS_A_YEAR, LAST_DAY = 12, (12, 31)
_LIST_MARK = re.compile(r"^(?:\(?(?:[a-zA-Z]|[ivxIVX]{1,4}|\d{1,2})[.)])\s+")
_PERIOD_FILLER = re.compile(
    r"(?i)\b(?:for|the|as|of|at|on|in|fiscal|financial|years?|quarters?|months?|weeks?|end(?:ed|ing)?"
    r"|three|six|nine|twelve)\b|[\W\d_]"
)
_ADDS_NOTHING = re.compile(
    r"(?i)fiscal(?: years?)?|years?|amount\b.*|actuals?|projections?|proj\.|forecasts?|consolidated"
    r"|(?:the )?group|total|\(?(?:un)?audited\)?"
)
_BARE = re.compile(
    r"(?i)(?:sub-?|grand )?total|net|gross|others?|foreign|domestic|federal|state|(?:non-?)?current|deferred"
    r"|basic|diluted|(?:un)?secured"
    r"|(?:un)?vested|granted|exercised|forfeited|additions|disposals|(?:\w+ )?balance"
)
_SECTION = re.compile(r"(?i)assets|liabilities|equity|result|liabilities and (?:\S+ )?equity")
_NOTE_NUMBER = re.compile(r"(?i)^(?:note )?\(?\d[\d.]*[.:)]? ")
_PARENT_ONLY = re.compile(
    r"(?i)\bparent(?:[ -](?:company|entity|only))+\b(?<!of the parent company)(?<!of the parent entity)"
    r"|^company (?:balance sheet|statement of)"
    r"|\b(?:standalone|unconsolidated|non-consolidated) (?:balance|statement)"
)
_OF_THE_GROUP = re.compile(r"(?i)(?<![\w-])(?:consolidated|group)\b|attributable")
_A_SEGMENT = re.compile(
    r"(?i)(?!.*\b(?:by|per|each|reportable|operating|business)\b)(?:[a-z&.,-]+ ){1,4}segment"
)
_TAKES_THE = re.compile(r"(?i)\bend(?:ed|ing)\b|^(?:first|second|third|fourth) (?:quarter|half)")
_LENGTH_WORDS = re.compile(
    r"(?i)\b(?:end(?:ed|ing)|(?:year|month|week|quarter)s?|half|fiscal|three|six|nine|twelve)\b"
)
_BASIS = {
    "provisional": "provisional figure",
    "revised": "revised figure",
    "estimate": "estimate",
    "forecast": "forecast",
    "budget": "budget figure",
    "target": "target",
}


def _says_only_when(label: str) -> bool:
    rest = label
    for found in reversed(find_periods(label)):
        rest = rest[: found.start] + rest[found.end :]
    worded = rest != label or "end" in label.lower()
    return worded and not _PERIOD_FILLER.sub("", rest)


def _says_only_how_much(label: str) -> bool:
    return find_unit(label) is not None and bool(re.fullmatch(r"\(.*\)|[Ii]n .*|[^a-z]*[$€£%][^ ]*", label))


def _tidy(label: str) -> str:
    return _LIST_MARK.sub("", label).strip(" :")


def _telling(labels: Sequence[str]) -> list[str]:
    return [_tidy(label) for label in labels if not (_says_only_when(label) or _says_only_how_much(label))]


def _briefly(title: str) -> str:
    """A title without its number and unit, or a heading that its subtitle repeats."""
    phrases = subjects_in(title)
    kept = [p for at, p in enumerate(phrases) if not any(p.lower() in q.lower() for q in phrases[at + 1 :])]
    return ", ".join(kept) or _tidy(title)


def subject_of(evidence: Evidence) -> str:
    """Its labels without their period. Empty for a figure in prose, which has no labels."""
    if evidence.modality == "text":
        return ""
    labels = [*_telling(evidence.row)[-ROW_LEVELS:], *_telling(evidence.column)]
    if not labels or (evidence.modality == "chart" and not evidence.row):
        labels.insert(0, _briefly(evidence.context))
    return ", ".join(dict.fromkeys(filter(None, labels)))


def name_of(evidence: Evidence, sought: str = "") -> str:
    """ "Copper (Exports)": its own label, then what else tells it apart. The citation keeps every label."""
    if evidence.modality == "text":
        return ""
    row, column = (
        [words for label in labels if (words := plain(label, evidence.period))]
        for labels in (_telling(evidence.row)[-ROW_LEVELS:], _telling(evidence.column))
    )
    column = [label for label in column if not (row and _adds_nothing(label, evidence))]
    titles = [
        name
        for phrase in _telling(subjects_in(evidence.context))
        if (name := as_a_name(plain(phrase, evidence.period)))
    ]
    if row:
        own, others = (
            row[-1],
            [*(label for label in row[:-1] if _qualifies(label, row[-1], evidence)), *column],
        )
    else:
        own, *others = [*column[-1:], *column[:-1], *titles[-1:]] or [sought]
    lacking = _roots(sought) - _roots(" ".join([own, *others]))
    title = max(titles, key=lambda phrase: len(lacking & _roots(phrase)), default="")
    if lacking & _roots(title):
        others.append(title)
    elif _BARE.fullmatch(own) and not row[:-1]:
        headings = (
            as_a_name(plain(_NOTE_NUMBER.sub("", each), evidence.period)) for each in evidence.headings[-1:]
        )
        others += [*filter(None, [*titles[-1:], sought, *headings])][:1]
    return _qualified(own, [*others, _scope(evidence)])


def _adds_nothing(header: str, evidence: Evidence) -> bool:
    names_issuer = evidence.issuer and header.casefold().startswith(evidence.issuer.casefold())
    return bool(
        _ADDS_NOTHING.fullmatch(header) or names_issuer or (basis_of(evidence) and is_only_a_basis(header))
    )


def _qualifies(parent: str, own: str, evidence: Evidence) -> bool:
    """Whether a row needs the section that it is in."""
    if _BARE.fullmatch(own) or own.casefold().startswith(("other", "of which")):
        return True
    stands_alone = " " in own and (evidence.statement or own.split()[0] == parent.split()[0])
    return not (stands_alone or _SECTION.fullmatch(parent))


def _scope(evidence: Evidence) -> str:
    """The part of a group that a table is for, where only its title says so."""
    titles = [evidence.context[:LONGEST_TITLE], *evidence.headings[-1:]]
    labels = " ".join([*evidence.row, *evidence.column])
    if _OF_THE_GROUP.search(" ".join([labels, *titles])):
        return ""
    if any(map(_PARENT_ONLY.search, titles)):
        return "" if re.search(r"(?i)\bparent\b", labels) else "parent company"
    return next((plain(title, None) for title in titles if _A_SEGMENT.fullmatch(title)), "")


def _qualified(own: str, others: list[str]) -> str:
    kept: list[str] = []
    for label in others:
        said = " ".join([own, *kept])
        if label and not re.search(rf"(?i)(?<!\w){re.escape(label)}(?!\w)", said):
            kept = [*(each for each in kept if each.casefold() not in label.casefold()), label]
    if kept and own.casefold().startswith("of which"):
        own = f"{kept.pop(0)}, o{own[1:]}"
    elif kept and re.search(rf"(?i)(?<!\w){re.escape(own)}$", kept[0]):
        own = kept.pop(0)
    return f"{own} ({', '.join(kept)})" if kept else own


def _roots(text: str) -> set[str]:
    return {word[:ROOT_LETTERS] for word in re.findall(r"[a-z]{3,}", text.lower())} - _SAY_NOTHING


def when(evidence: Evidence, with_dates: bool = False) -> str:
    """Its period, to follow a figure: " in FY24", with its dates if wanted, where the label hides them."""
    period, start, end = evidence.period, evidence.period_start, evidence.period_end
    if period is None:
        return ""
    # A heading such as "Year ended 30 June" over "FY25" says the same thing twice.
    twice = period.fiscal and period.year and period.months == MONTHS_A_YEAR and period.month
    label = relabelled(replace(period, month=None, day=None)).label if twice else period.label
    label = re.sub(r"[A-Z]{4,}", lambda word: word[0].capitalize(), label)
    if period.months == 0:
        return " at " + re.sub(r"^end of", "the end of", re.sub(r"(?i)^(?:as )?(?:of|at|on) ", "", label))
    if _TAKES_THE.search(label):
        label = _LENGTH_WORDS.sub(lambda word: word[0].lower(), label)
        label = "the " + re.sub(r"(?i)^(?:for )?(?:the )?", "", label[0].lower() + label[1:])
    elif with_dates and start and end and _hides_its_dates(period, end):
        label += f" ({start.day} {start:%B %Y} to {end.day} {end:%B %Y})"
    return f" in {label}"


def _hides_its_dates(period: Period, end: date) -> bool:
    calendar_year = period.months == MONTHS_A_YEAR and (end.month, end.day) == LAST_DAY
    return period.fiscal or not (period.month or calendar_year)


def basis_of(evidence: Evidence) -> str:
    """What to call a figure that is not an actual one. Empty for one that is."""
    return _BASIS.get(evidence.status, "")


def dated(evidence: Evidence, figure: str = "") -> str:
    """A figure with its period and any basis other than actual."""
    shown = figure or (format_quantity(evidence.quantity) if evidence.quantity else evidence.quote)
    basis = basis_of(evidence)
    return f"{shown}{when(evidence)}" + (f" ({basis})" if basis else "")


def listed(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"


def _period_name(evidence: Evidence) -> str:
    period = evidence.period
    if period is None:
        return ""
    whole_year = period.months in (None, 0, 12) and not (period.quarter or period.half)
    return str(period.year) if whole_year and period.year and period.month is None else period.label


def _year(evidence: Evidence) -> str:
    period = evidence.period
    monthly = period is not None and (period.quarter or period.half or period.months not in (None, 0, 12))
    return str(period.year) if period and period.year and not monthly else ""


_FACETS: tuple[Callable[[Evidence], str], ...] = (
    lambda evidence: evidence.issuer,
    lambda evidence: next(reversed(_telling(evidence.row)), ""),
    _year,
    _period_name,
    lambda evidence: ", ".join(_telling(evidence.column)),
    lambda evidence: next(reversed(evidence.column), ""),
    subject_of,
    lambda evidence: ", ".join(evidence.row),
    lambda evidence: evidence.source,
)


def _differences(names: Sequence[str]) -> list[str]:
    """Without the words that all of them start or end with, unless that would leave one with none."""
    words = [name.split() for name in names]
    ends = (zip(*words, strict=False), zip(*map(reversed, words), strict=False))
    start, end = (len(list(takewhile(lambda alike: len(set(alike)) == 1, each))) for each in ends)
    short = [" ".join(name[start : len(name) - end]) for name in words]
    return short if all(short) else list(names)


def distinguishing_names(options: Sequence[Evidence], metrics: Sequence[str]) -> list[str] | None:
    """What tells the options apart: their issuers, rows, periods or columns, else what each was sought as."""
    for names in (*([facet(option) for option in options] for facet in _FACETS), _differences(metrics)):
        if all(names) and len(set(names)) == len(names):
            return [load_vocabulary().spelled_out(name) for name in names]
    return None
