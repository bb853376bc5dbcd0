"""The sentences that may answer a question in words, with the features of how each matches."""

from functools import lru_cache

import numpy as np

from clairfin.facts.prose.grammar import CAUSE, direction_of, movements_in, pattern
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period, period_fit
from clairfin.query import cues
from clairfin.query.model import Operand
from clairfin.ranking.catalogue import Catalogue, numbered
from clairfin.ranking.lines import behind_best
from clairfin.ranking.models import Table
from clairfin.ranking.quotable import Sentence
from clairfin.ranking.texts import Texts
from clairfin.ranking.trees import Floats, Ints
from clairfin.ranking.word_matches import Wording

SENTENCES_KEPT, WIDEST = 48, 64
TEXTS_REMEMBERED = 4096
_GIVES_CAUSE = pattern(
    rf"\b(?:(?:\w+ly |in (?:large )?part )?(?:{CAUSE})|in order to|amid|given|following|lifted by|, as)\b"
)
_GIVES_EFFECT = pattern(
    r"\b(?:led to|leading to|result(?:ed|ing|s) in|contribut\w+ to|drove|driving|caused|pushed|boosted"
    r"|weighed on|kept)\b(?! by)"
)
_TRAITS = {
    "gives a cause": _GIVES_CAUSE,
    "gives an effect": _GIVES_EFFECT,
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
_WIDENING = {"in itself": ("own",), "near it": ("before", "heading"), "in its passage": ("passage",)}
_KINDS = ("prose", "item", "footnote", "heading", "cell")


@lru_cache(TEXTS_REMEMBERED)
def _years_in(text: str) -> list[Period]:
    return [each.period for each in find_periods(text) if each.period.year]


class Prose:
    """One document's sentences, as arrays."""

    def __init__(self, catalogue: Catalogue, sentences: list[Sentence]) -> None:
        self._catalogue, self.sentences = catalogue, sentences
        own = [each.text for each in self.sentences]
        causes = [_GIVES_CAUSE.search(text) for text in own]
        fields = {
            "own": own,
            "effect": [
                text[: cause.start()] if cause and cause.start() else text
                for text, cause in zip(own, causes, strict=True)
            ],
            "before": [each.lead or last for last, each in zip(["", *own], self.sentences, strict=False)],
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
        self, operand: Operand, why: bool, wording: Wording, hints: Wording | None, vector: Floats
    ) -> tuple[Ints, Table]:
        # Each sign counts alike, in standard deviations, to find those that the model then orders.
        signs = {n: (s - s.mean()) / (s.std() + 1e-6) for n, s in self._signs(why, wording, vector).items()}
        rough = np.mean(list(signs.values()), axis=0)
        kept = np.argsort(-rough, kind="stable")[:SENTENCES_KEPT].astype(np.int32)
        sentences = [self.sentences[at] for at in kept]
        texts = [each.text for each in sentences]
        following = [self.sentences[min(at + 1, len(self.sentences) - 1)].text for at in kept]
        columns: dict[str, object] = {
            **wording.summary(),
            **{f"{name}, behind best": sign[kept] - sign.max() for name, sign in signs.items()},
            "asks why": why,
            "rough": rough[kept],
            "rough, behind best": rough[kept] - rough.max(),
            "rough of the last": rough[np.maximum(kept - 1, 0)] - rough.max(),
            "rough of the next": rough[np.minimum(kept + 1, len(rough) - 1)] - rough.max(),
            "rank": np.arange(len(kept)),
            "behind best of passage": behind_best(rough[kept], self._passages[kept]),
            "sentences in document": np.log(len(self.sentences)),
            "length": [len(text.split()) for text in texts],
            "opens its passage": [each.start == 0 for each in sentences],
            "is whole": [text[:1].isupper() + text.endswith(".") for text in texts],
            "kind": [_KINDS.index(each.passage.kind) for each in sentences],
            **{name: [bool(trait.search(text)) for text in texts] for name, trait in _TRAITS.items()},
            **{
                f"next {name}": [bool(_TRAITS[name].search(text)) for text in following]
                for name in ("gives a cause", "carries on")
            },
            **self._matches(wording, hints, kept),
            **self._circumstances(operand, kept),
        }
        return kept, Table.of(columns, len(kept))

    def _signs(self, why: bool, wording: Wording, vector: Floats) -> dict[str, Floats]:
        """Of every sentence, what is quick to work out."""
        signs, reached = {}, np.zeros((len(wording.stems), len(self.sentences)), np.float32)
        for name, fields in _WIDENING.items():
            for field in fields:
                reached = np.maximum(reached, wording.explained[:, self._fields[field]] ** 2)
            signs[name] = wording.weights @ reached
        return signs | {
            "passage's meaning": self._catalogue.cosines(vector)[self._vectors],
            "words' meaning": (self._meanings @ wording.meaning)[self._fields["own"]],
            "cause": why * self._gives_cause,
        }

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

        def dated(*texts: str) -> int:
            named = [each for text in texts for each in _years_in(text)] if asked else []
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
            "passage's period": [dated(each.lead, each.passage.text[: each.end]) for each in sentences],
            "heading's period": [dated(" ".join(each.passage.headings[-2:])) for each in sentences],
        }
