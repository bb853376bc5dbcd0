"""Chooses the few documents for a question that names none: by issuer, then by period, then by words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest

import numpy as np

from clairfin.documents.model import Profile
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period, period_fit, time_order
from clairfin.finance.terms import terms, words
from clairfin.library.catalog import Entry, Listing
from clairfin.library.issuers import LEGAL_FORMS, Issuers, Mention, is_possessive, names_of, owners, tokens
from clairfin.library.postings import Scores
from clairfin.library.summaries import LABEL_WEIGHT, Summaries

MOST_DOCUMENTS = 4
"""For each issuer named, or in all when none is."""
_CLOSE_FIT = 0.85
_RIVAL_COMPANY_FIT = 0.35
_CLOSE_PERIOD = 0.11
_PERIOD_WEIGHT = 0.15
_UNDATED = 0.55
_SAME_END = 0.9
_YEAR = 12
_COMMON_SHARE = 0.5
_PASSING_SHARE = 0.1
_FILE_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class Router:
    """Works from the catalog alone, and loads no document."""

    def __init__(self, listing: Listing) -> None:
        self._entries = list(listing.entries.values())
        self._records = [listing.records[entry.id] for entry in self._entries]
        self._places = {entry.id: at for at, entry in enumerate(self._entries)}
        self._issuers = Issuers(
            {r.id: names_of(r.corrected_profile.issuer, r.file_name) for r in self._records}
        )
        self._several_issuers = len(set(self._issuers.issuer.values())) > 1
        self._summaries = Summaries([record.summary for record in self._records])
        self._filings = np.array([record.has_statements for record in self._records], np.bool_)

    def issuers_named(self, question: str) -> list[str]:
        held = self._held(question)
        strangers = [span for span in self._others(question, held) if not self._knowing(question, span)]
        spans = sorted([(mention.start, mention.end) for mention in held] + strangers)
        return list(dict.fromkeys(question[start:end] for start, end in spans))

    def route(self, question: str) -> list[Entry]:
        if not self._entries:
            return []
        held = self._held(question)
        others = self._others(question, held)
        fit = self._summaries.fit(terms(question))
        asked = [mention.period for mention in find_periods(question) if mention.period.year]
        subjects = set().union(*(self._knowing(question, span) for span in others))
        if not held:
            pool = sorted(subjects) if others else range(len(self._entries))
            places = self._among_issuers(pool, asked, fit)
            alike = [at for at in pool if fit[at] >= _RIVAL_COMPANY_FIT * fit[places[0]]]
            return (
                [] if self._could_be_any_company([*places, *alike]) else [self._entries[at] for at in places]
            )
        chosen = []
        for ids in dict.fromkeys(mention.ids for mention in held):
            own = sorted(self._places[id] for id in ids)
            # An institution reports on many subjects, and a company's filings all have the same one.
            if subjects.intersection(own) and not self._filings[own].any():
                own = [at for at in own if at in subjects]
            chosen.append(self._among_issuers(own, asked, fit))
        return [self._entries[at] for at in _in_turn(chosen)]

    def by_fit(self, text: str, narrow: bool) -> list[Entry]:
        """Those that a question would go to, then the issuers' others, then unless `narrow` the rest."""
        if not self._entries:
            return []
        named = {self._places[id] for mention in self._held(text) for id in mention.ids}
        routed = [self._places[entry.id] for entry in self.route(text)]
        fit = self._summaries.fit(terms(text))
        pool = named if narrow and named else range(len(self._entries))
        rest = sorted(pool, key=lambda at: (at not in named, -fit[at], at))
        return [self._entries[at] for at in dict.fromkeys([*routed, *rest])]

    def unlisted(self, text: str) -> list[str]:
        wordy = (word for word in dict.fromkeys(words(text)) if word.isalpha())
        return [word for word in wordy if any(not self._summaries.counts(term).any() for term in terms(word))]

    def _could_be_any_company(self, places: Sequence[int]) -> bool:
        """Every company has a revenue, so to choose among their filings would be a guess."""
        companies = {self._issuers.issuer[self._entries[at].id] for at in places if self._filings[at]}
        return len(companies) > 1 and bool(self._filings[places[0]])

    def _held(self, question: str) -> list[Mention]:
        """The library's issuers that the question names. An ordinary word counts only when used as a name."""
        sure: list[Mention] = []
        doubtful: list[Mention] = []
        for mention in self._issuers.mentions(question):
            opening = not question[: mention.start].strip() or question[: mention.start].rstrip()[-1] in ".?:"
            ordinary = self._is_ordinary(question[mention.start : mention.end], mention)
            if is_possessive(question, mention.end) or (mention.capital and not (opening and ordinary)):
                (doubtful if ordinary and not is_possessive(question, mention.end) else sure).append(mention)
            elif not ordinary:
                doubtful.append(mention)
        return sure or doubtful

    def _is_ordinary(self, name: str, mention: Mention) -> bool:
        """Whether most other issuers' documents use this word too."""
        wanted = terms(name)
        if len(wanted) != 1:
            return not (mention.whole or mention.capital)
        users = self._summaries.counts(wanted[0]) > 0
        users[[self._places[id] for id in mention.ids]] = False
        return bool(users.sum() > _COMMON_SHARE * (len(users) - len(mention.ids)))

    def _others(self, question: str, held: Sequence[Mention]) -> list[tuple[int, int]]:
        return [
            (start, end)
            for start, end in owners(question)
            if not any(start < mention.end and mention.start < end for mention in held)
        ]

    def _knowing(self, question: str, span: tuple[int, int]) -> set[int]:
        """The documents that could speak of a name. A company's filing that mentions it in passing cannot."""
        name = question[slice(*span)]
        wanted = terms(" ".join(token.word for token in tokens(name) if token.word not in LEGAL_FORMS))
        uses = np.min([self._summaries.counts(term) for term in wanted or [name]], axis=0)
        # With one issuer in the library, "for Japan" is far more likely a part of it than another issuer.
        issuer_like = not name.islower() and (is_possessive(question, span[1]) or self._several_issuers)
        least = np.where(
            self._filings, LABEL_WEIGHT if issuer_like else 1, max(1, _PASSING_SHARE * uses.max())
        )
        return set(np.flatnonzero(uses >= least).tolist())

    def _among_issuers(self, places: Sequence[int], asked: Sequence[Period], fit: Scores) -> list[int]:
        """The best documents of the issuers whose words fit best."""
        by_issuer = defaultdict(list)
        for at in places:
            by_issuer[self._issuers.issuer[self._entries[at].id]].append(at)
        scored = []
        for own in by_issuer.values():
            chosen = self._by_period(own, asked, fit)
            timely = max((self._coverage(chosen[0], period) for period in asked), default=0)
            scored.append((fit[chosen].max() + _PERIOD_WEIGHT * timely, chosen))
        scored.sort(key=lambda each: -each[0])
        close = [chosen for score, chosen in scored if score >= _CLOSE_FIT * scored[0][0]]
        return _in_turn(close)[:MOST_DOCUMENTS]

    def _by_period(self, places: Sequence[int], asked: Sequence[Period], fit: Scores) -> list[int]:
        """One issuer's documents: the best for each period, latest period first, then their close rivals."""
        if len(places) == 1:
            return list(places)
        if not asked:
            close = [at for at in places if fit[at] >= _CLOSE_FIT * fit[list(places)].max()]
            latest = max(self._year(at) for at in close)
            recent = [at for at in close if self._year(at) >= latest - 1 or not self._year(at)]
            return sorted(recent, key=lambda at: (self._end(at), fit[at]), reverse=True)
        best, rivals, sequels = [], [], []
        calendar = self._entries[places[0]].profile.calendar
        for period in sorted(asked, key=lambda period: time_order(period, calendar), reverse=True):
            coverage = {at: self._coverage(at, period) for at in places}
            close = [at for at in places if coverage[at] >= max(coverage.values()) - _CLOSE_PERIOD]
            close.sort(key=lambda at: -(coverage[at] + fit[at]))
            best.append(close[0])
            rivals += close[1:]
            # A document on another subject may be the one, whatever its date.
            rivals += [at for at in places if _CLOSE_FIT * fit[at] > fit[close].max() and coverage[at]]
            if coverage[close[0]] >= _SAME_END:
                sequels += [at for at in places if self._may_restate(at, close[0])]
        return list(dict.fromkeys(best + rivals + sequels))

    def _may_restate(self, at: int, earlier: int) -> bool:
        """The next year's filing prints the earlier one's figures again, as its comparatives."""
        ends = self._end(at), self._end(earlier)
        return bool(self._filings[[at, earlier]].all() and all(ends) and ends[0][0] - ends[1][0] == _YEAR)

    def _period(self, at: int) -> Period | None:
        return _own_period(self._entries[at].profile, self._records[at].source)

    def _year(self, at: int) -> int:
        period = self._period(at)
        return (period.year or 0) if period else 0

    def _end(self, at: int) -> tuple[int, ...]:
        period = self._period(at)
        return time_order(period, self._entries[at].profile.calendar) if period else ()

    def _coverage(self, at: int, asked: Period) -> float:
        return coverage_of(self._period(at), self._entries[at].profile, replace(asked, label=""))


def _in_turn(rankings: Sequence[Sequence[int]]) -> list[int]:
    """The first of each, then the second of each, and so on."""
    return list(dict.fromkeys(at for turn in zip_longest(*rankings) for at in turn if at is not None))


@lru_cache(maxsize=20_000)
def _own_period(profile: Profile, source: str) -> Period | None:
    """The period that a document states, else the one in its file's name or its folder's."""
    if profile.period and profile.period.year:
        return profile.period
    for part in reversed(source.split("/")[-2:]):
        if named := [each.period for each in find_periods(part.replace("_", " ")) if each.period.year]:
            return named[0]
        if year := _FILE_YEAR.search(part):
            return Period(year[0], int(year[0]))
    return None


@lru_cache(maxsize=20_000)
def coverage_of(own: Period | None, profile: Profile, asked: Period) -> float:
    """From 0 to 1: how likely a report on one period is to give figures for another."""
    if own is None:
        return _UNDATED
    if period_fit(asked, own, profile.calendar) in ("exact", "compatible"):
        return 1.0
    later = time_order(own, profile.calendar)[0] - time_order(asked, profile.calendar)[0]
    if later == 0:  # A fourth quarter's report gives the year, and the year's gives that quarter.
        return _SAME_END
    if later < 0:  # Only a forecast, or the part of the period that had passed.
        return 0.4 + later / 100 if later >= -24 else 0.0
    # Comparatives stand a whole number of years back.
    return max(0.05, (0.85 if later % 12 == 0 else 0.6) - later / 100)
