"""One ranking of passages, rows and charts: hybrid retrieval and the trained rankers, fused by rank."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from pathlib import Path

from clairfin.facts.ids import rows_of
from clairfin.finance.formulas import load_formulas
from clairfin.finance.period_parser import find_periods
from clairfin.finance.terms import terms
from clairfin.library import Entry, Hit, Library, Search
from clairfin.library.excerpts import Excerpt, cited, excerpts_of, holding
from clairfin.library.literals import Wanted, wanted_in
from clairfin.library.mentions import issuer_spans, present_of
from clairfin.library.shelf import Shelf
from clairfin.query import cues
from clairfin.query.marks import Marks
from clairfin.query.model import Operand
from clairfin.query.parser import parse
from clairfin.query.request import read_request
from clairfin.ranking.binding import Rankers
from clairfin.ranking.pool import RankerPool
from clairfin.ranking.ranker import Candidate
from clairfin.ranking.weights import Weights
from clairfin.state.evidence import MODALITIES, Found

DOCUMENTS_RANKED = 4
"""Making a document's ranker is the slow part, so the rest are left to hybrid retrieval."""
DOCUMENTS_OPENED = 8
"""Of a whole library, unless more are needed to fill the list."""
HITS_FUSED, OPERANDS_RANKED = 30, 8
LIKELY = 0.5
"""What has none of the words that were typed is shown only if a ranker gives it this probability."""


class Searcher:
    def __init__(self, library: Library, vocabulary: Path | None, weights: Weights) -> None:
        self.library, self._pool = library, RankerPool(vocabulary, weights)
        self._formulas = load_formulas(vocabulary)

    def search(self, text: str, entries: Sequence[Entry], limit: int) -> list[Found]:
        """Best first. With no entries, over the whole library."""
        wanted = wanted_in(text)
        shelf, holders = self._shelf(wanted, entries, limit)
        if not shelf.entries:
            return []
        matcher = _Matcher(shelf, wanted.words)
        rated = self._rated(wanted.words, Shelf(self.library, shelf.entries[:DOCUMENTS_RANKED]), matcher)
        retrieved = _retrieved(wanted.words, shelf, matcher, max(limit, HITS_FUSED))
        literal = sorted(holders, key=matcher.fit, reverse=True)
        scores = fused([retrieved, list(rated), literal])
        if not holders:  # A few keywords are no question, and the rankers may think one of them idle.
            complete = sorted(filter(matcher.has_every_word, scores), key=lambda each: -scores[each])
            scores = fused([retrieved, list(rated), complete])
        likely = (each for each in scores if rated.get(each, 0) >= LIKELY or matcher.shares_a_word(each))
        found = (
            holders if wanted.required else dict.fromkeys([*holders, *(e for e in likely if not e.is_aside)])
        )
        figures = {each: sum(bool(f.pattern.search(each.quote)) for f in wanted.figures) for each in found}
        best = sorted(found, key=lambda each: (-figures[each], -scores[each]))[:limit]
        return [_cited(each, shelf, wanted) for each in best]

    def _shelf(self, wanted: Wanted, named: Sequence[Entry], limit: int) -> tuple[Shelf, list[Excerpt]]:
        """The documents to rank, likeliest first, and their excerpts that hold what must be as printed."""
        library = self.library
        fitting = library.by_fit(wanted.words, named, narrow=not (named or wanted.required))
        holders: dict[str, list[Excerpt]] = {}
        for literals in [wanted.required] if wanted.required else [(each,) for each in wanted.figures]:
            pieces, count = [piece for each in literals for piece in each.pieces], 0
            for entry in (each for each in fitting if library.may_print(each.id, pieces)):
                if found := list(holding(entry.id, library.document(entry.id), literals)):
                    holders.setdefault(entry.id, []).extend(found)
                    count += len(found)
                if not named and len(holders) >= DOCUMENTS_OPENED and count >= limit:
                    break
        opened = [each for each in fitting if each.id in holders]
        if not wanted.required:
            others = [each for each in fitting if each.id not in holders]
            opened += others if named else self._few(others, wanted, max(DOCUMENTS_OPENED - len(opened), 0))
        return Shelf(library, opened), list(dict.fromkeys(e for found in holders.values() for e in found))

    def _few(self, entries: list[Entry], wanted: Wanted, count: int) -> list[Entry]:
        """Routing knows only a document's commoner words. Those that print a rarer one go first."""
        rare = self.library.unlisted(wanted.words) if len(entries) > count else []
        printing = (each for each in entries if any(self.library.may_print(each.id, [word]) for word in rare))
        first = list(islice(printing, count))
        return [*first, *(each for each in entries if each not in first)][:count]

    def _rated(self, words: str, shelf: Shelf, matcher: "_Matcher") -> dict[Excerpt, float]:
        """What the trained rankers find, by their log odds, each with its probability."""
        marks = Marks(partial(issuer_spans, entries=shelf.entries), present_of(shelf.entries))
        found: list[tuple[float, float, Excerpt | None]] = []
        for part in parse(read_request(words), marks, self._formulas):
            rankers, why = self._pool.rankers(shelf), bool(cues.CAUSES.search(part.text))
            found += _figures(list(part.names)[:OPERANDS_RANKED], rankers, matcher)
            for operand in [each.operands()[0] for each in part.queries if each.form == "words"][:1]:
                found += _sentences(operand, why, rankers, matcher)
        rated: dict[Excerpt, float] = {}
        for _, probability, excerpt in sorted(found, key=lambda each: -each[0]):
            if excerpt:
                rated.setdefault(excerpt, probability)
        return rated


def fused(rankings: Iterable[Sequence[Excerpt]]) -> dict[Excerpt, float]:
    """Reciprocal rank fusion. Its usual offset of 60 lets two poor places beat one ranking's best."""
    scores = defaultdict[Excerpt, float](float)
    for ranking in rankings:
        for rank, excerpt in enumerate(ranking, 1):
            scores[excerpt] += 1 / (1 + rank)
    return scores


class _Matcher:
    """Finds the excerpt that a hit or a Fact stands for, and how well it matches some words."""

    def __init__(self, shelf: Shelf, words: str) -> None:
        self._terms = set(terms(words))
        self.excerpts = cache(lambda document, item: excerpts_of(document, shelf.item(document, item)))
        self._whole = cache(lambda document: shelf.library.load(document).sections["text"].section.whole)

    def fit(self, excerpt: Excerpt) -> tuple[float, float, float]:
        """The rarity of the words that it has with its headings, of those that it has itself, and brevity."""
        own, rarity = set(terms(excerpt.quote)), self._whole(excerpt.document).rarity
        rest = sum(map(rarity, self._terms & set(terms(excerpt.around)) - own))
        held = sum(map(rarity, self._terms & own))
        return held + rest, held, -len(own)

    def shares_a_word(self, excerpt: Excerpt) -> bool:
        return not self._terms.isdisjoint(terms(f"{excerpt.quote} {excerpt.around}"))

    def has_every_word(self, excerpt: Excerpt) -> bool:
        return self._terms.issubset(terms(f"{excerpt.quote} {excerpt.around}"))

    def at(self, document: str, item: str, position: int) -> Excerpt | None:
        """The row with this index, or the sentence around this offset."""
        excerpts: list[Excerpt] = self.excerpts(document, item)
        if item.startswith("t"):
            return next((each for each in excerpts if each.start == position), None)
        return next((each for each in reversed(excerpts) if each.start <= position), None)

    def of_hit(self, hit: Hit) -> Excerpt | None:
        if hit.rows and (row := self.at(hit.document, hit.items[0], hit.rows[0])):
            return row
        excerpts = (each for item in hit.items for each in self.excerpts(hit.document, item))
        return max(excerpts, key=self.fit, default=None)

    def of_candidate(self, candidate: Candidate) -> Excerpt | None:
        item = candidate.line.item
        offset = int(candidate.id.rpartition("/")[2]) if item.startswith("p") else 0
        return self.at(candidate.document, item, next(iter(rows_of([candidate.id])), offset))


def _retrieved(words: str, shelf: Shelf, matcher: _Matcher, count: int) -> list[Excerpt]:
    ids = [entry.id for entry in shelf.entries]
    query = Search(words, periods=tuple(each.period for each in find_periods(words)))
    hits = [hit for modality in MODALITIES for hit in shelf.library.search(ids, query, modality, count)]
    return list(dict.fromkeys(filter(None, map(matcher.of_hit, sorted(hits, key=lambda hit: -hit.score)))))


def _figures(
    operands: Sequence[Operand], rankers: Rankers, matcher: _Matcher
) -> Iterator[tuple[float, float, Excerpt | None]]:
    for operand in operands:
        for ranker in rankers.serving(operand):
            for each in ranker.candidates(operand):
                yield each.rating.score, each.rating.probability, matcher.of_candidate(each)


def _sentences(
    operand: Operand, why: bool, rankers: Rankers, matcher: _Matcher
) -> Iterator[tuple[float, float, Excerpt | None]]:
    for ranker in rankers.serving(operand):
        for at, rating in ranker.sentences(operand, why):
            own = ranker.prose.sentences[at]
            yield rating.score, rating.probability, matcher.at(ranker.id, own.passage.id, own.position)


def _cited(excerpt: Excerpt, shelf: Shelf, wanted: Wanted) -> Found:
    id = excerpt.document
    focus = [each for each in (*wanted.required, *wanted.figures) if each.pattern.search(excerpt.quote)]
    return cited(excerpt, shelf.item(id, excerpt.item), shelf.entry(id), shelf.document(id), focus)
