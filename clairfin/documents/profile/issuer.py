"""Who published a document. Each place that names an organisation votes for it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log2

from clairfin.documents.model import ReportKind
from clairfin.documents.profile.clues import COVER_PASSAGES, Evidence
from clairfin.documents.profile.names import (
    FIRST_OF_TWO,
    KIND_OF_REPORT,
    NAME,
    core_of,
    has_legal_form,
    initials_of,
    is_a_name,
    is_company,
    is_lesser,
    organisations,
)
from clairfin.finance.periods import MONTH_NAMES

REGISTRANT_WEIGHT, ADDRESSEE_WEIGHT, SUBJECT_WEIGHT = 100, 35, 25
COVER_WEIGHT, COPYRIGHT_WEIGHT, RUNNING_WEIGHT, METADATA_WEIGHT = 20, 20, 18, 12
SELF_WEIGHT, WEBSITE_WEIGHT, FIRST_WEIGHT, OPENING_WEIGHT = 12, 10, 8, 4
MENTIONS_WEIGHT = 3
"""For each doubling of a name's mentions."""
LESSER_SHARE = 0.6
MIN_MENTIONS, MIN_LEAD = 8, 1.5
SEARCHED_LETTERS = 120_000
RECURRING_NAMES = 8
RUNNING_TEXTS = 8
MAX_BRAND_WORDS = 4
MIN_COUNTRY_MENTIONS = 5
_NAME_LETTERS = 110

_EXCHANGES = "NYSE|Nasdaq|LSE|AIM|ASX|TSX|JSE|SGX|NSE|BSE|HKEX|SIX|OTC|Euronext"
_REGISTRANT = re.compile(r"\(?exact name of (?:the )?registrant", re.IGNORECASE)
_LISTED = re.compile(rf"({NAME}) ?[(\[](?:[^()]{{0,40}}\) \()?(?i:{_EXCHANGES})\b")
_ANNOUNCES = re.compile(r"^(.{2,60}?) (?:reports|announces|posts|delivers|releases) ", re.IGNORECASE)
_ANNOUNCED = re.compile(rf"({NAME})(?: \([^()]*\))?,? (?:today )?(?:announced|reported|announces) ")
# These are for the lower-cased text, and the name follows the match.
_ADDRESSED = re.compile(r"to the (?:members|shareholders|stockholders|unitholders|board)[a-z ]{0,40}?\sof\s")
_SIGNED = re.compile(r"on behalf of (?:the board (?:of directors )?of )?")
_COPYRIGHT = re.compile(r"©[ ©]*(?:copyright )?(?:\d{4},? )?")
_OWNED_BY_INITIALS = re.compile(r"© (?:\d{4},? )?([A-Z]{3,6})(?=,? \d{4}|\.|$)", re.MULTILINE)
_WEBSITE = re.compile(r"(?:www\.|@|^)([a-z-]{2,30})\.(?:com?|org|gov|go|int|net|[a-z]{2})\b", re.MULTILINE)
_SUBJECT = re.compile(r"(?i)\b(?:budget|economic|inflation|financial|statement|minutes|word|sales)\b")
_SOURCE = re.compile(r"sources?: .*")
_ACRONYM = re.compile(r"\b[A-Z]{3,5}\b")
_ACTS = re.compile(r"\b(?:[Tt]he )?([A-Z]{3,5})(?:[’']s| Headquarters| staff)\b")
_WRITES_BUDGETS = re.compile(r"Ministry of Finance|Department of Finance|National Treasury|HM Treasury")
_IN_EVERY_COUNTRY = re.compile(r"(?:ministry|department) of |national treasury$", re.IGNORECASE)
_COUNTRY = rf"((?:(?i:{FIRST_OF_TWO}) )?[A-Z][A-Za-z]+)"
_GOVERNED = re.compile(rf"(?i:(?:government|republic|kingdom) of (?:the )?)(?!(?i:the|republic)\b){_COUNTRY}")
_WHERE = re.compile(r" in ([A-Z][a-z]+)(?=[,.;]| [a-z])")


def issuer_of(evidence: Evidence, kind: ReportKind) -> str:
    named, placed = _candidates(evidence, kind)
    mentions = _mentions(named, placed, evidence)
    sites = set(_WEBSITE.findall("\n".join([*evidence.running, *evidence.cover]).lower()))
    for core, name in named.items():
        if sites & {re.sub(r"\W", "", core), *map(str.lower, initials_of(name))}:
            placed[core] += WEBSITE_WEIGHT

    def weight(core: str) -> float:
        share = LESSER_SHARE if is_lesser(named[core]) else 1
        return share * (placed[core] + MENTIONS_WEIGHT * log2(1 + mentions[core]))

    best = max(named, key=weight, default="")
    # A worksheet of no known kind mentions public bodies only as its sources.
    is_report = bool(kind) or is_company(named.get(best, ""))
    if placed[best] < WEBSITE_WEIGHT and not (is_report and _stands_out(best, mentions)):
        return _acronym(evidence, sites)
    return _with_country(named[best], evidence)


def _candidates(evidence: Evidence, kind: ReportKind) -> tuple[dict[str, str], Counter[str]]:
    """By the core of each name: its best spelling, and the weight of the places that give it."""
    weights, spellings = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for names, weight in _places(evidence, kind):
        firsts: dict[str, str] = {}
        for name in names:
            firsts.setdefault(core_of(name), name)
        for core, name in firsts.items():
            weights[core] += weight
            spellings[core][name] += weight + 1
    named = {core: _best_spelling(found) for core, found in spellings.items()}
    for core, name in list(named.items()):
        for short in initials_of(name) & set(named.values()):
            weights[core] += weights.pop(short.lower(), 0)
            del named[short.lower()]
    return named, weights


def _mentions(named: dict[str, str], placed: Counter[str], evidence: Evidence) -> Counter[str]:
    """In full or by its initials. To be the source of a table is not to have published it."""
    acronyms = Counter(_ACRONYM.findall(evidence.text[:SEARCHED_LETTERS]))
    sources = " ".join(_SOURCE.findall(evidence.lower))
    mentions = Counter({core: evidence.lower.count(core) - sources.count(core) for core in named})
    for core, name in named.items():
        for short in initials_of(name) & acronyms.keys():
            if placed[core] or f"{name} ({short})" in evidence.text:
                mentions[core] += acronyms[short]
    return mentions


def _stands_out(best: str, mentions: Counter[str]) -> bool:
    """A name that is only mentioned must be mentioned far more than any other."""
    rivals = [count for core, count in mentions.items() if core not in best and best not in core]
    return mentions[best] >= max(MIN_MENTIONS, MIN_LEAD * max(rivals, default=0))


def _places(evidence: Evidence, kind: ReportKind) -> Iterator[tuple[Iterable[str], int]]:
    """A place counts once for a name, however often it repeats it."""
    opening = evidence.front[:COVER_PASSAGES]
    yield _registrants(evidence.front), REGISTRANT_WEIGHT
    yield _after(_ADDRESSED, evidence), ADDRESSEE_WEIGHT
    yield _subjects(evidence.title, opening), SUBJECT_WEIGHT
    yield _in(evidence.cover), COVER_WEIGHT
    yield [name for name in _in(evidence.cover) if not is_lesser(name)][:1], FIRST_WEIGHT
    yield _brands([evidence.title], evidence), COVER_WEIGHT
    yield (
        (*_after(_COPYRIGHT, evidence), *_OWNED_BY_INITIALS.findall("\n".join(evidence.front))),
        COPYRIGHT_WEIGHT,
    )
    yield _in(evidence.running[:RUNNING_TEXTS]), RUNNING_WEIGHT
    yield (*_in(evidence.metadata), *_brands(evidence.metadata, evidence)), METADATA_WEIGHT
    yield _after(_SIGNED, evidence), SELF_WEIGHT
    yield _in(opening), OPENING_WEIGHT
    if kind == "budget":
        yield _WRITES_BUDGETS.findall(evidence.text), SELF_WEIGHT
    recurring = Counter(organisations(evidence.text[:SEARCHED_LETTERS])).most_common(RECURRING_NAMES)
    yield (name for name, _ in recurring if has_legal_form(name) or not is_company(name)), 0


def _in(texts: Iterable[str]) -> Iterator[str]:
    return (name for text in texts for name in organisations(text))


def _after(cue: re.Pattern[str], evidence: Evidence) -> Iterator[str]:
    for match in cue.finditer(_aligned_lower(evidence)):
        rest = evidence.text[match.end() : match.end() + _NAME_LETTERS].partition("\n")[0]
        rest = re.sub(r"^the ", "", rest, flags=re.IGNORECASE)
        yield from (name for name in organisations(rest) if rest.startswith(name))


def _aligned_lower(evidence: Evidence) -> str:
    """One capital letter becomes two small ones, which would put the texts out of step."""
    return evidence.lower.replace("İ".lower(), "i") if "İ" in evidence.text else evidence.lower


def _registrants(front: Sequence[str]) -> Iterator[str]:
    for index, text in enumerate(front):
        if match := _REGISTRANT.search(text):
            before = text[: match.start()].strip(" _") or (front[index - 1] if index else "")
            yield from filter(is_a_name, [re.sub(r".*\d-\d+[ _]*", "", before).strip(" _")])
            return


def _subjects(title: str, opening: Sequence[str]) -> Iterator[str]:
    """Who is listed, or announces, at the start of a release."""
    found = [_ANNOUNCES.match(title), *map(_LISTED.search, opening), *map(_ANNOUNCED.search, opening)]
    names = (re.split(r"--|\. (?=\w+ \w)", match[1])[-1] for match in found if match)
    return (name for name in names if is_a_name(name) and (is_company(name) or name in title))


def _brands(lines: Iterable[str], evidence: Evidence) -> Iterator[str]:
    """The words before the kind of report, as in "Kestrel Earnings", unless they are ordinary words."""
    for line in lines:
        lead = KIND_OF_REPORT.sub("", line)
        if lead != line and len(lead.split()) <= MAX_BRAND_WORDS and re.fullmatch(NAME, lead):
            ordinary = all(f" {word} " in evidence.text for word in lead.lower().split())
            if is_a_name(lead) and not ordinary and not _SUBJECT.search(lead):
                yield lead


def _best_spelling(spellings: Counter[str]) -> str:
    """The legal name, unless a shorter one has far more weight."""
    most = max(spellings.values())
    return max(
        spellings, key=lambda name: (has_legal_form(name), spellings[name] == most, not name.isupper())
    )


def _acronym(evidence: Evidence, sites: set[str]) -> str:
    """Some bodies never print their name in full, and never explain its initials as they do other bodies'."""
    acting = Counter(_ACTS.findall(evidence.text[:SEARCHED_LETTERS]))
    own = [name for name in acting if name.lower() in sites] or [
        name for name, count in acting.items() if count > 1 and f"({name})" not in evidence.text
    ]
    return own[0] if len(own) == 1 else ""


def _with_country(name: str, evidence: Evidence) -> str:
    """Every country has a Ministry of Finance."""
    if not _IN_EVERY_COUNTRY.match(name):
        return name
    cover, sample = "\n".join(evidence.cover), evidence.text[:SEARCHED_LETTERS]
    if placed := re.search(rf"{re.escape(name)}, [A-Z]\w+(?: [A-Z]\w+)?$", cover, re.MULTILINE):
        return placed[0]
    countries = Counter(_GOVERNED.findall(cover) * MIN_COUNTRY_MENTIONS + _GOVERNED.findall(sample))
    for word, count in Counter(_WHERE.findall(sample)).most_common(RECURRING_NAMES):
        countries[word] += count * (word not in MONTH_NAMES and f" {word.lower()}" not in sample)
    country, count = max(countries.items(), key=lambda each: each[1], default=("", 0))
    return f"{name}, {country}" if count >= MIN_COUNTRY_MENTIONS and country not in name else name
