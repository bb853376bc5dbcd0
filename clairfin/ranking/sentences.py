"""The sentences that may answer a question in words, with the features of how each matches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clairfin.documents.model import Passage
from clairfin.documents.sentences import sentence_spans
from clairfin.facts.prose.grammar import CAUSE, direction_of, movements_in, pattern
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import period_fit
from clairfin.query import cues
from clairfin.query.model import Operand
from clairfin.ranking.catalogue import Catalogue, numbered
from clairfin.ranking.lines import behind_best
from clairfin.ranking.models import Table
from clairfin.ranking.networks import ABSENT
from clairfin.ranking.texts import Texts
from clairfin.ranking.trees import Floats, Ints
from clairfin.ranking.wording import Wording

Embed = Callable[[Sequence[str]], Floats]

SENTENCES_KEPT, SENTENCES_EMBEDDED, WORDS_EMBEDDED = 32, 12, 40
FEWEST_WORDS, LONGEST_SENTENCE, WIDEST = 3, 1500, 64
GIVES_CAUSE = pattern(
    rf"\b(?:(?:\w+ly |in (?:large )?part )?(?:{CAUSE})|in order to|amid|given|following|lifted by|, as)\b"
)
GIVES_EFFECT = pattern(
    r"\b(?:led to|leading to|result(?:ed|ing|s) in|contribut\w+ to|drove|driving|caused|pushed|boosted"
    r"|weighed on|kept)\b(?! by)"
)
_TRAITS = {
    "gives a cause": GIVES_CAUSE,
    "gives an effect": GIVES_EFFECT,
    "carries on": pattern(
        r"^(?:this|these|that|it|they|such|the (?:\w+ )?(?:in|de)creases?|the (?:rise|fall|decline|change"
        r"|growth))\b"
    ),
    "defines": pattern(
        r"\b(?:consists? |compris|includ|represent|means?\b|defined|relates? to|is an?\b|refers?)"
    ),
    "supposes": pattern(r"\b(?:could|may|might|if|would)\b"),
    "looks ahead": pattern(r"\b(?:expect|will|plan|intend|aim|anticipat|outlook)"),
    "introduces": pattern(r":$|\b(?:following|below)\b"),
    "has a figure": pattern(r"[$€£]|\d(?:%|[.,]\d)|per ?cent"),
}
_REACH = {"own": 1, "before": 0.7, "heading": 0.7, "passage": 0.55}
_KINDS = ("prose", "item", "footnote", "heading", "cell")
NOTE_END = 20
_MEANING_SHARE, _CAUSE_SHARE = 0.3, 0.15


@dataclass(frozen=True)
class Sentence:
    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]


def _is_a_title(passage: Passage, titles: set[str]) -> bool:
    return (passage.kind == "heading" or passage.text in titles) and not passage.text.endswith(".")


class Prose:
    """One document's sentences, in reading order."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        titles = {table.caption for table in catalogue.document.tables}
        passages = [each for each in catalogue.document.passages if not _is_a_title(each, titles)]
        every = (Sentence(passage, *span) for passage in passages for span in sentence_spans(passage.text))
        self.sentences = [
            s
            for s in every
            if len(s.text) <= LONGEST_SENTENCE
            and len(s.text.split()) >= FEWEST_WORDS - (s.passage.kind == "item") * 2
        ]
        own = [each.text for each in self.sentences]
        # What comes before a footnote is the row that it annotates.
        cells = (cell for table in catalogue.document.tables for cell in table.cells if cell.row)
        annotated = {note[-NOTE_END:]: cell.row[-1] for cell in cells for note in cell.footnotes}
        causes = [GIVES_CAUSE.search(text) for text in own]
        fields = {
            "own": own,
            "effect": [
                text[: cause.start()] if cause and cause.start() else text
                for text, cause in zip(own, causes, strict=True)
            ],
            "before": [annotated.get(text[-NOTE_END:], last) for last, text in pairwise(["", *own])],
            "after": [*own, ""][1:],
            "heading": [" ".join(each.passage.headings[-2:]) for each in self.sentences],
            "passage": [each.passage.text for each in self.sentences],
        }
        self.texts = Texts((text for column in fields.values() for text in column), catalogue.texts.known)
        self._fields = {name: self.texts.column(column) for name, column in fields.items()}
        self._meanings = self.texts.meanings(self._fields["own"])
        self._gives_cause = np.array([bool(cause) for cause in causes], np.float32)
        self._passages = numbered(each.passage.id for each in self.sentences)
        self._vectors = np.array(
            [catalogue.vector_around.get(each.passage.id, 0) for each in self.sentences], np.int32
        )

    def contenders(
        self, operand: Operand, why: bool, wording: Wording, hints: Wording | None, embed: Embed
    ) -> tuple[Ints, Table]:
        vector = embed([operand.words.lower()])[0]
        fields, meaning = self._fields, self._catalogue.cosines(vector)[self._vectors]
        reached = np.maximum.reduce(
            [reach * wording.explained[:, fields[name]] ** 2 for name, reach in _REACH.items()]
        )
        rough = wording.weights @ reached / wording.weights.sum() + _MEANING_SHARE * meaning
        rough += _CAUSE_SHARE * why * self._gives_cause
        rough += _MEANING_SHARE * (self._meanings @ wording.meaning)[fields["own"]]
        kept = np.argsort(-rough, kind="stable")[:SENTENCES_KEPT].astype(np.int32)
        texts = [self.sentences[at].text for at in kept]
        following = [self.sentences[min(at + 1, len(self.sentences) - 1)].text for at in kept]
        nearness = (
            embed([" ".join(text.split()[:WORDS_EMBEDDED]) for text in texts[:SENTENCES_EMBEDDED]]) @ vector
        )
        unembedded = (0, len(kept) - len(nearness))
        columns: dict[str, object] = {
            **wording.summary(),
            # Set against others, so that they mean the same whichever model embeds.
            "meaning, behind best": np.pad(nearness - nearness.max(), unembedded, constant_values=ABSENT),
            "meaning above usual": np.pad(nearness - np.median(meaning), unembedded, constant_values=ABSENT),
            "asks why": why,
            "rough": rough[kept],
            "rough, behind best": rough[kept] - rough.max(),
            "rank": np.arange(len(kept)),
            "behind best of passage": behind_best(rough[kept], self._passages[kept]),
            "passage's meaning": meaning[kept] - meaning.max(),
            "sentences in document": np.log(len(self.sentences)),
            "length": [len(text.split()) for text in texts],
            "opens its passage": [self.sentences[at].start == 0 for at in kept],
            "is whole": [text[:1].isupper() + text.endswith(".") for text in texts],
            "kind": [_KINDS.index(self.sentences[at].passage.kind) for at in kept],
            **{name: [bool(trait.search(text)) for text in texts] for name, trait in _TRAITS.items()},
            **{
                f"next {name}": [bool(_TRAITS[name].search(text)) for text in following]
                for name in ("gives a cause", "carries on")
            },
            **self._matches(wording, hints, kept),
            **self._circumstances(operand, kept),
        }
        return kept, Table.of(columns, len(kept))

    def _matches(self, wording: Wording, hints: Wording | None, kept: Ints) -> dict[str, object]:
        ids = {name: column[kept] for name, column in self._fields.items()}
        by_field = {name: wording.explained[:, column] for name, column in ids.items()}
        found: dict[str, object] = {}
        for name, explained in by_field.items():
            found |= wording.coverage(name, explained, fully=name == "own")
        for name, fields in (("with before", ("own", "before", "heading")), ("all", tuple(by_field))):
            found |= wording.coverage(
                name, np.maximum.reduce([by_field[field] for field in fields]), fully=True
            )
        for name in ("own", "effect", "before", "heading"):
            words = self.texts.padded(ids[name], WIDEST)
            asked, weights = wording.asked_of(ids[name], words), self.texts.rarity[words] * (words > 0)
            found[f"{name} is near"] = wording.nearness(words)
            found[f"{name} has pairs"] = wording.pairs_in(words)
            found[f"{name} is asked"] = (asked * weights).sum(axis=1) / (weights.sum(axis=1) + 1e-6)
            found[f"{name} opens as asked"] = asked[:, :3].mean(axis=1)
        for name in ("own covers", "own is near", "with before nearly covers"):
            found[f"{name}, behind best"] = np.asarray(found[name]) - np.max(np.asarray(found[name]))
        around = np.maximum.reduce([by_field[field] for field in ("own", "before", "heading")])
        found["lacks a modifier"] = wording.lacks_a_modifier(by_field["own"], around)
        found["own clashes"] = wording.clashes(ids["own"])
        found["covers hints"] = (
            hints.weights @ hints.explained[:, ids["passage"]] / hints.weights.sum() if hints else -1
        )
        return found

    def _circumstances(self, operand: Operand, kept: Ints) -> dict[str, object]:
        """Whether each is about the movement and the period asked."""
        way = bool(cues.RISES.search(operand.words)) - bool(cues.FALLS.search(operand.words))
        asked, calendar = operand.when.period, self._catalogue.calendar

        def dated(text: str) -> int:
            named = [each.period for each in find_periods(text) if each.period.year] if asked else []
            fits = [asked is not None and period_fit(asked, each, calendar) != "different" for each in named]
            return 0 if not fits else 2 if fits[0] else 1 if any(fits) else -1

        sentences = [self.sentences[at] for at in kept]
        ways = [[way * direction_of(found) for found in movements_in(each.text)] for each in sentences]
        own = self._catalogue.period
        return {
            "way asked": abs(way),
            "first way": [each[0] if each else 0 for each in ways],
            "any way": [max(each, default=0) for each in ways],
            "period asked": 0 if asked is None else 1 if own and asked.year == own.year else 2,
            "own period": [dated(each.text) for each in sentences],
            "passage's period": [dated(each.passage.text[: each.end]) for each in sentences],
            "heading's period": [dated(" ".join(each.passage.headings[-2:])) for each in sentences],
        }
