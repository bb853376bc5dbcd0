"""Makes each reading of a follow-up from the turns before it, and lets the ranker say which is meant."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from clairfin.audit.scope import scope_attacks
from clairfin.library.shelf import Shelf
from clairfin.query.edits import (
    completed,
    edited,
    spread_out,
    with_counterpart,
    without_part,
)
from clairfin.query.fragments import Fragment, read_fragment
from clairfin.query.joining import Result, joined, on_results, results_of, wanted
from clairfin.query.marks import in_time_order
from clairfin.query.model import Expression, Operand, operands_in, swapped
from clairfin.query.parser import Parsed
from clairfin.query.topics import Topic, parsed_from, written
from clairfin.reasoners.local.narrowing import Items
from clairfin.reasoners.local.study import Pins, Student

GOOD_ENOUGH, HEAD_START = 0.5, 0.2
"""A reading with an answer this likely is taken before those that are less natural."""
NO_EDIT = "It cannot be read as a change to the question before it. Ask it in full."
NOTHING_NEW = "Its words lead only to the figure that was just given. Ask it in full."
NO_RESULTS = "It needs two earlier answers that are figures, from the documents in hand. Ask it in full."


class UnfollowableError(Exception):
    """Its message says why a follow-up has no reading."""


@dataclass(frozen=True)
class Earlier:
    """One part of an earlier turn."""

    topic: Topic
    evidence: dict[Operand, tuple[str, ...]]
    """Empty if it was not answered."""


@dataclass(frozen=True)
class Followed:
    parsed: Parsed
    topic: Topic | None = None
    pins: Pins = ()


Turns = Callable[[], Iterator[tuple[list[Earlier], bool]]]
"""The parts of each earlier turn, latest first, and whether it was itself a follow-up."""


class Follower:
    def __init__(self, student: Student, shelf: Shelf) -> None:
        self._student, self._shelf = student, shelf
        self._phrases, self._rankers = student.phrases(shelf), student.rankers(shelf)
        self._items = Items(self._phrases, self._rankers)

    def follow(self, typed: str, turns: Turns) -> list[Followed]:
        parts, _ = next(turns(), ([], False))
        if not parts:
            raise UnfollowableError(NO_EDIT)
        last = parts[-1].topic
        fragment = read_fragment(typed, self._phrases.marks, last.anchor)
        if fragment.lost:
            raise UnfollowableError(NO_EDIT)
        parse = partial(self._student.parts, shelf=self._shelf)
        if fragment.is_sentence:
            if sentences := completed(last, fragment, self._items.owner_in(last, fragment), parse):
                return [Followed(each) for each in sentences]
            raise UnfollowableError(NO_EDIT)
        if fragment.spread:
            in_time = fragment.spread in ("year", "quarter", "month")
            item = last.words if in_time else without_part(last.words, self._items.part_in(last))
            return [Followed(each) for each in parse(spread_out(last, fragment, item))]
        if wording := with_counterpart(last.wording, fragment):
            return [Followed(each) for each in parse(wording)]
        if (fragment := on_results(fragment, last)).joins:
            return [self._joined(fragment, turns)]
        if fragment.afresh and self._items.is_item(fragment.words):
            fragment = replace(fragment, level=True)
        if fragment.beside and last.move != "other":
            other = self._readings(last, replace(fragment, move=""))
            return [self._likeliest([last.rebuilt()]), self._likeliest(list(other))]
        if sides := self._items.sides(fragment, last):
            return [self._likeliest(list(self._readings(last, each))) for each in sides]
        topics = [each.topic for each in parts[-1 if fragment.words else 0 :]]
        if last.move == "other" and last.query and last.query.operation == "each item" and not fragment.words:
            topics[-1:] = [each for each, _ in results_of(last)]
        followed = [self._likeliest(list(self._readings(each, fragment))) for each in topics]
        return self._unless_repeated(followed, parts[-1]) if fragment.words else followed

    def _unless_repeated(self, followed: list[Followed], last: Earlier) -> list[Followed]:
        """New words that lead to the same figure were not understood."""
        cited = [id for ids in last.evidence.values() for id in ids]
        found = self._student.weigh(followed[-1].parsed, self._shelf).proposals[:1]
        if any(len(cited) == 1 and each.draft.evidence_ids == cited for each in found):
            raise UnfollowableError(NOTHING_NEW)
        return followed

    def _readings(self, last: Topic, fragment: Fragment) -> Iterator[Topic]:
        """The most natural first."""
        wordings = [fragment]
        if fragment.words and fragment.literal != fragment.words:  # As in "exchange gain" or "target price".
            wordings.append(replace(fragment, words=fragment.literal, move="", basis=""))
        for each in wordings:
            topic = edited(last, each, self._phrases.marks)
            if topic and each.words:
                topic = self._items.of_item(topic, each)
            if topic is None:
                continue
            if topic.move == "cause" and not topic.way:
                topic = topic.rebuilt(way=self._way_moved(topic))
            if not each.whens or each.basis or topic.move in ("other", "cause"):
                yield topic
                continue
            # Another period may lie on the other side of the report's own.
            asked, present = topic.last.period, self._phrases.marks.present.period
            ahead = bool(asked and asked.year and present and present.year and asked.year > present.year)
            both = [topic, topic.rebuilt(basis="" if topic.basis else "forecast")]
            yield from reversed(both) if topic.basis == ("" if ahead else "forecast") else both

    def _way_moved(self, topic: Topic) -> str:
        """ "rise" or "fall", if one line surely gives both figures. A loss moves against its sign."""
        whens = in_time_order(topic.whens) if topic.whens[1:] else [topic.last.earlier(), topic.last]
        old, new = (
            self._items.best(topic.words, replace(topic, whens=(each,))) for each in (whens[0], whens[-1])
        )
        if (
            topic.whole
            or not (old and new)
            or old.line is not new.line
            or new.rating.probability < GOOD_ENOUGH
        ):
            return ""
        before, after = old.fact.value, new.fact.value
        return "" if min(before, after) <= 0 or before == after else "rise" if after > before else "fall"

    def _likeliest(self, topics: list[Topic]) -> Followed:
        if not topics:
            raise UnfollowableError(NO_EDIT)
        weighed = list[tuple[float, Followed]]()
        for topic in topics:
            parsed = self._student.restated(parsed_from(topic, self._phrases), self._shelf)
            confidence = self._confidence(parsed)
            if confidence >= GOOD_ENOUGH:
                return Followed(parsed, topic)
            weighed.append((confidence if weighed else confidence + HEAD_START, Followed(parsed, topic)))
        return max(weighed, key=lambda each: each[0])[1]

    def _confidence(self, parsed: Parsed) -> float:
        for best in self._student.weigh(parsed, self._shelf).proposals[:1]:
            cited = list(self._shelf.copies(best.draft.evidence_ids).values())
            return 0 if scope_attacks(parsed.text, cited, []) else best.draft.confidence
        return 0

    def _joined(self, fragment: Fragment, turns: Turns) -> Followed:
        found, pins, count = dict[Expression, Topic](), dict[Operand, tuple[str, ...]](), wanted(fragment)
        for age, (parts, follows) in enumerate(turns()):
            if parts and parts[0].topic.parts and not any(parts[0].evidence.values()):
                continue  # Their difference was not established, but they were.
            own = [self._pinned(each, part, pins) for part in parts for each in results_of(part.topic)]
            found = {result: topic for topic, result in own if result not in found} | found
            if own[1:] and not age and len(own) >= (count or 0):
                count = count if fragment.joins in ("difference", "rest", "ratio") else None
                break
            if len(found) >= (count or 2) and (count or not follows):
                break
        results = [(topic, result) for result, topic in found.items()][-(count or len(found)) :]
        if len(results) < (count or 2):
            raise UnfollowableError(NO_RESULTS)
        if fragment.joins == "rest" and not self._items.part_in(results[1][0]):
            raise UnfollowableError(NO_EDIT)
        if fragment.words or fragment.whens or fragment.move or fragment.whole:
            pins = {}
            results = [self._asked_again(topic, fragment, pins) for topic, _ in results]
        # A change and an amount have no sum, and a figure has no difference from itself.
        measures = {(topic.move in ("change", "growth"), bool(topic.whole)) for topic, _ in results}
        if len(measures) > 1 or len({result for _, result in results}) < len(results):
            raise UnfollowableError(NO_RESULTS)
        topic = joined(results, fragment)
        parsed = parsed_from(replace(topic, move="other", wording=written(topic)), self._phrases)
        return Followed(parsed, topic, tuple(pins.items()))

    def _asked_again(self, last: Topic, fragment: Fragment, pins: dict[Operand, tuple[str, ...]]) -> Result:
        """For "which grew faster?" or "the gap in 2021?", an earlier result with that edit."""
        own = replace(fragment, points_back=True, kind="", unit="")
        followed = self._likeliest(list(self._readings(replace(last, previous=None), own)))
        proposals = self._student.weigh(followed.parsed, self._shelf).proposals
        if not (followed.topic and self._confidence(followed.parsed) >= GOOD_ENOUGH):
            raise UnfollowableError(NO_RESULTS)
        query, names = proposals[0].reading.query, followed.parsed.names
        evidence = {
            each: tuple(proposals[0].draft.bindings.get(names[each], ())) for each in query.operands()
        }
        return self._pinned((followed.topic, query.results[-1]), Earlier(followed.topic, evidence), pins)

    def _pinned(self, result: Result, part: Earlier, pins: dict[Operand, tuple[str, ...]]) -> Result:
        """With each operand kept to the evidence that was cited for it, and to that issuer."""
        issuers, own = self._rankers.issuers, {}
        for operand in operands_in(result[1]):
            ids = part.evidence.get(operand, ())
            if not ids or (issuer := issuers.get(ids[0].partition("/")[0])) is None:
                raise UnfollowableError(NO_RESULTS)
            documents = tuple(id for id, each in issuers.items() if each == issuer)
            own[operand] = replace(operand, documents=documents if len(documents) < len(issuers) else ())
            pins.setdefault(own[operand], ids)
        topic = result[0]
        if own[operand].documents and not topic.issuer:
            entry = self._shelf.entry(own[operand].documents[0])
            topic = replace(topic, issuer=entry.profile.issuer or entry.name)
        return topic, swapped(result[1], own)
