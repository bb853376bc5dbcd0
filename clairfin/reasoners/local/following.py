"""Makes each reading of a follow-up from the turns before it, and lets the ranker say which is meant."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from clairfin.audit.scope import scope_attacks
from clairfin.finance.units import RATE_SCALES
from clairfin.library.shelf import Shelf
from clairfin.query import cues
from clairfin.query.edits import appended, completed, corrected, edited, items, margin_of, of_item, part_in, spread_out, with_counterpart, without_part
from clairfin.query.fragments import ONE, WHOLE, Fragment, read_fragment
from clairfin.query.joining import Result, joined, on_results, results_of, wanted
from clairfin.query.marks import in_time_order, words_of
from clairfin.query.model import Expression, Operand, operands_in, swapped
from clairfin.query.parser import Parsed
from clairfin.query.topics import Topic, parsed_from, scope_of, written
from clairfin.ranking.ranker import Candidate
from clairfin.ranking.stems import stems_of
from clairfin.reasoners.local.study import Pins, Student

GOOD_ENOUGH, HEAD_START = 0.5, 0.2
"""A reading with an answer this likely is taken before those that are less natural."""
_COVERS, NEARLY_AS_LIKELY, LESS_COVERED = "titled nearly covers", 0.4, 0.12
"""The last item's words are kept if the labels have them, and the figure is found about as surely."""
_PLACED = re.compile(r".+ (?:in|from|to) (?=[A-Z])")
_TWO = re.compile(r" (?:and|vs|versus) ")
_RATE = cues.cue("inflation|rates?|margins?|yields?|ratios?|unemployment")
_MEASURED = cues.cue(
    _RATE.pattern,
    "exports|imports|remittances|reserves|GDP|deficit|surplus|balance|debt|loans|deposits|credit|spending",
    "expenditures?|expenses?|costs?|receipts|revenues?|sales|income|profits?|loss|prices?|production|employees",
)
"""What reports measure, beside the line items of the vocabulary."""
NO_EDIT = "It cannot be read as a change to the question before it. Ask it in full."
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
            if sentences := completed(last, fragment, self._owner_in(last, fragment), parse):
                return [Followed(each) for each in sentences]
            raise UnfollowableError(NO_EDIT)
        if fragment.spread:
            in_time = fragment.spread in ("year", "quarter", "month")
            item = last.words if in_time else without_part(last.words, self._part_in(last))
            return [Followed(each) for each in parse(spread_out(last, fragment, item))]
        if wording := with_counterpart(last.wording, fragment):
            return [Followed(each) for each in parse(wording)]
        if (fragment := on_results(fragment, last)).joins:
            return [self._joined(fragment, turns)]
        if fragment.afresh and self._is_item(fragment.words):
            fragment = replace(fragment, level=True)
        if fragment.beside and last.move != "other":
            other = self._readings(last, replace(fragment, move=""))
            return [self._likeliest([last.rebuilt()]), self._likeliest(list(other))]
        if sides := self._sides(fragment, last):
            return [self._likeliest(list(self._readings(last, each))) for each in sides]
        topics = [each.topic for each in parts[-1 if fragment.words else 0 :]]
        if last.move == "other" and last.query and last.query.operation == "each item" and not fragment.words:
            topics[-1:] = [each for each, _ in results_of(last)]
        return [self._likeliest(list(self._readings(each, fragment))) for each in topics]

    def _sides(self, fragment: Fragment, last: Topic) -> list[Fragment]:
        """ "Coffee and gold" are two items if each has a label, and no label has both."""
        names = _TWO.split(fragment.literal)
        if len(names) != 2:
            return []
        both, *each = (self._best(words, last) for words in (fragment.literal, *names))
        whole, *labelled = (bool(one and one.rating["own covers"] == 1) for one in (both, *each))
        if whole or not all(labelled) or len({one.fact.id for one in each if one}) < len(names):
            return []
        move = fragment.move if " and " in fragment.literal else ""
        return [replace(fragment, words=name, literal=name, move=move) for name in names]

    def _readings(self, last: Topic, fragment: Fragment) -> Iterator[Topic]:
        """The most natural first."""
        wordings = [fragment]
        if fragment.words and fragment.literal != fragment.words:  # As in "exchange gain" or "target price".
            wordings.append(replace(fragment, words=fragment.literal, move="", basis=""))
        for each in wordings:
            topic = edited(last, each, self._phrases.marks)
            if topic and each.words:
                topic = self._of_item(topic, each)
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

    def _best(self, words: str, topic: Topic) -> Candidate | None:
        operand = self._phrases.operand(words, replace(scope_of(topic, self._phrases.marks), kind=""))
        return next(iter(self._rankers.candidates(replace(operand, when=topic.last))), None)

    def _way_moved(self, topic: Topic) -> str:
        """ "rise" or "fall", if one line surely gives both figures. A loss moves against its sign."""
        whens = in_time_order(topic.whens) if topic.whens[1:] else [topic.last.earlier(), topic.last]
        old, new = (self._best(topic.words, replace(topic, whens=(each,))) for each in (whens[0], whens[-1]))
        if topic.whole or not (old and new) or old.line is not new.line or new.rating.probability < GOOD_ENOUGH:
            return ""
        before, after = old.fact.value, new.fact.value
        return "" if min(before, after) <= 0 or before == after else "rise" if after > before else "fall"

    def _is_item(self, words: str) -> bool:
        return bool(_MEASURED.search(words) or self._rankers.each[0].lexicon.item_in(stems_of(words)))

    def _part_in(self, topic: Topic) -> str:
        """ "Income from operations" is one item, and has none."""
        if topic.part and topic.part in topic.words:
            return topic.part
        own = stems_of(topic.words)
        item = self._rankers.each[0].lexicon.item_in(own)
        return "" if item and len(item[1]) == len(own) else part_in(topic, self._is_item)

    def _owner_in(self, last: Topic, fragment: Fragment) -> str:
        """After a thing that is no measure, "its weight" is that thing's."""
        is_a_thing = not (last.issuer or self._is_item(last.words) or self._is_item(fragment.words))
        return self._part_in(last) or (last.words if fragment.points_back and is_a_thing else "")

    def _item_meant(self, old: str, fragment: Fragment, topic: Topic) -> str:
        """After exports, "and coffee?" narrows them, where "and imports?" takes their place."""
        new, own, lexicon = fragment.words, stems_of(fragment.words), self._rankers.each[0].lexicon
        before, alone, item = self._best(old, topic), self._best(new, topic), lexicon.item_in(stems_of(old))
        if new.lower() in ("margin", "margins"):
            return margin_of(old, self._part_in(topic))
        part = self._part_in(topic)
        # Another item is asked of the same segment, and another segment is asked for the same item.
        plain = (f"{new} of {part}" if self._is_item(new) else old.replace(part, new)) if part else ""
        if not (before and alone) or (self._is_item(new) and item and len(item[1]) == len(stems_of(old))):
            return plain if plain and not self._is_item(new) else new
        opposites = [each for _, others in lexicon.opposites(own) for each in others]
        kept = {
            words: count
            for words, count in items(old, fragment, self._is_item)
            if not any(each <= set(stems_of(words)) - set(own) for each in opposites)
        }
        if plain:
            kept.setdefault(plain, len(part.split()) if self._is_item(new) else len(old.split()) - len(part.split()))
        # Words count for nothing if the same figure is found without them.
        replaces = self._is_item(new) and own[-1:] != stems_of(old)[-1:]
        idle = {before.fact.value, *[alone.fact.value] * replaces}
        tried = ((words, self._best(words, topic)) for words in kept)
        best = {words: each for words, each in tried if each and each.fact.value not in idle}
        # "Brazil sales in Chile" finds what "sales in Brazil" does, and is no reading of its own.
        same = best[plain].fact if plain in best and not self._is_item(new) else None
        found = {words: each.rating for words, each in best.items() if words == plain or each.fact != same}
        likeliest = max(each.probability for each in (alone.rating, *found.values()))
        covered = min(before.rating[_COVERS], alone.rating[_COVERS]) - LESS_COVERED
        fitting = [
            words
            for words, each in found.items()
            if (each.probability >= NEARLY_AS_LIKELY * likeliest or words == plain) and each[_COVERS] >= covered
        ]
        if not (fitting or self._is_item(new)) and (place := _PLACED.match(old)) and new[0].isupper():
            return f"{place[0]}{new}"
        if fitting:
            return max(fitting, key=lambda w: (round(found[w][_COVERS], 1), kept[w], found[w].probability))
        # A segment's name alone would find its revenue, whatever the last item was.
        only_narrows = (
            not self._is_item(new) and self._is_item(alone.line.own) and alone.rating["own covers"] == 1
        )
        return max(found, key=lambda words: found[words][_COVERS], default=new) if only_narrows else new

    def _of_item(self, topic: Topic, fragment: Fragment) -> Topic:
        # A printed "export growth" was looked up by that name, and its growth carries over to an amount.
        was_growth = not topic.move and bool(cues.GROWS.search(topic.words))
        old = words_of(cues.GROWS.sub(" ", topic.words)) if was_growth else topic.words
        was_growth, new = was_growth and not fragment.level, ONE.sub("", fragment.words)
        part, wrong = self._part_in(topic), fragment.rejected
        if wrong and wrong.lower() in old.lower():
            words = corrected(old, wrong, new)
        elif longer := appended(old, new):
            words, topic = longer, replace(topic, whole="") if new.startswith("per ") else topic
        elif WHOLE.fullmatch(new):
            words = f"total {without_part(old, part).removeprefix('total ')}"
        elif fragment.points_back and part and new != "margin":
            words = f"{new} of {part}"
        else:
            words = self._item_meant(old, replace(fragment, words=new), topic)
        if words == new != fragment.words:  # In "the foreign ones", the noun is the last item's.
            words = re.sub(r"(?:[\w-]+ (?<!\bof )(?<!\bin )(?<!\bfor ))?(?=\S+$)", f"{new} ", old, count=1)
        narrows = words != new and not (self._is_item(new) or WHOLE.fullmatch(new) or appended(old, new))
        topic = replace(topic, part=part if part and part in words else new * narrows)
        if topic.counted and (self._is_item(new) or words == new):
            topic = replace(topic, counted=False)
        topic, figure = of_item(topic, words), self._best(words, topic)
        # An amount's growth, share or unit says nothing of a rate, or of the whole that it was a share of.
        is_whole = stems_of(words.removeprefix("total ")) == stems_of(topic.whole.removeprefix("total "))
        if (is_whole or (_RATE.search(words) and not _RATE.search(old))) and topic.move != "other":
            move = fragment.move or ("" if topic.move == "growth" else topic.move)
            measure = {name: getattr(fragment, name) for name in ("whole", "kind", "unit", "scale")}
            return topic.rebuilt(move=move, whens=topic.whens if move == topic.move else topic.whens[-1:], **measure)
        is_a_rate = figure and figure.fact.unit.scale in RATE_SCALES and not figure.rating["is a change"]
        if was_growth and not (is_a_rate or topic.whole or _RATE.search(words)):
            return topic.rebuilt(move="growth")
        return of_item(topic, f"{words} growth") if was_growth and not _RATE.search(words) else topic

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
        if fragment.joins == "rest" and not self._part_in(results[1][0]):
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
        """In "which grew faster?" or "the gap in 2021?", each earlier result is edited before they are joined."""
        own = replace(fragment, points_back=True, kind="", unit="")
        followed = self._likeliest(list(self._readings(replace(last, previous=None), own)))
        proposals = self._student.weigh(followed.parsed, self._shelf).proposals
        if not (followed.topic and self._confidence(followed.parsed) >= GOOD_ENOUGH):
            raise UnfollowableError(NO_RESULTS)
        query, names = proposals[0].reading.query, followed.parsed.names
        evidence = {each: tuple(proposals[0].draft.bindings.get(names[each], ())) for each in query.operands()}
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
