"""A wide search for the lines that some words may mean, and the features of how their labels match."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clairfin.ranking.catalogue import STATEMENTS, Catalogue
from clairfin.ranking.lexicon import Lexicon
from clairfin.ranking.stems import stems_of
from clairfin.ranking.texts import SAME
from clairfin.ranking.trees import Floats, Ints
from clairfin.ranking.word_matches import Wording

LINES_KEPT, PROSE_KEPT = 52, 20
MOST_OF_ONE_EXHIBIT = 14
# The search only has to keep the right line among those that the model orders, so it is a plain sum.
_REACH = {
    "own": 1,
    "across": 0.9,
    "above": 0.85,
    "whole": 0.7,
    "title": 0.75,
    "headings": 0.6,
    "remarks": 0.4,
    "unit": 0.7,
}
_LABEL_SHARE, _MEANING_SHARE, _HINT_SHARE, _STATEMENT_SHARE = 0.35, 0.3, 0.25, 0.05
_WIDENING = {
    "own": ("own",),
    "labels": ("above", "across", "path", "unit"),
    "titled": ("whole", "title"),
    "all": ("headings", "remarks"),
    "near": ("exhibit", "page"),
}


@dataclass(frozen=True)
class Shortlist:
    lines: Ints
    features: dict[str, Floats | float]
    wording: Wording


class LineMatcher:
    def __init__(self, catalogue: Catalogue, lexicon: Lexicon) -> None:
        self._catalogue, self._lexicon = catalogue, lexicon
        texts = catalogue.texts
        self._asking = np.array([lexicon.asking(stem) for stem in texts.stems], np.float32)
        self._asking[0] = 0
        self._label_weights = texts.total(self._asking) + 0.1
        self._label_vectors = texts.meanings(catalogue.fields["own"])
        self._qualifies = np.array([stem in lexicon.qualifiers for stem in texts.stems])
        self._is_place = np.array([stem in lexicon.places for stem in texts.stems])

    def shortlist(
        self, wording: Wording, hints: Wording | None, vector: Floats, also: Sequence[int] = ()
    ) -> Shortlist:
        catalogue = self._catalogue
        cosines = catalogue.cosines(vector)
        own, around = (cosines[places] for places in catalogue.vector_places)
        rough = self._rough(wording, hints) + _MEANING_SHARE * np.where(own > 0, own, around)
        rough += _MEANING_SHARE * (self._label_vectors @ wording.meaning)[catalogue.fields["own"]]
        lines = self._kept(rough)
        lines = np.concatenate([lines, np.setdiff1d(also, lines).astype(np.int32)]) if also else lines
        features: dict[str, Floats | float] = {
            **wording.summary(),
            "rough": rough[lines],
            "label's meaning": np.where(own > 0, own - cosines.max(), -1)[lines],
            "exhibit's meaning": (around - around.max())[lines],
            **self._explained(wording, hints, lines),
            **self._unasked(wording, hints, lines),
            **self._as_item(wording, lines),
            **{name: column[lines] for name, column in catalogue.line_traits.items()},
        }
        for name in (
            "rough",
            "labels nearly covers",
            "titled nearly covers",
            "all covers",
            "path is near",
            "own is near",
        ):
            features[f"{name}, behind best"] = np.subtract(features[name], np.max(features[name]))
        sentences = np.where(
            catalogue.in_prose[lines], catalogue.fields["title"][lines], -1 - catalogue.items[lines]
        )
        for name in ("beside nearly covers", "own nearly covers", "path is near"):
            features[f"{name}, behind neighbours"] = behind_best(np.asarray(features[name]), sentences)
        features["behind best of exhibit"] = behind_best(rough[lines], catalogue.items[lines])
        return Shortlist(lines, features, wording)

    def _rough(self, wording: Wording, hints: Wording | None) -> Floats:
        catalogue, fields = self._catalogue, self._catalogue.fields

        def covered(words: Wording) -> Floats:
            squared = words.explained**2
            reached = np.maximum.reduce([reach * squared[:, fields[name]] for name, reach in _REACH.items()])
            share: Floats = words.weights @ reached / words.weights.sum()
            return share

        asked = np.maximum(wording.roughly_asked(), hints.asked if hints else 0)
        said = catalogue.texts.total(asked**2 * self._asking) / self._label_weights
        rough: Floats = covered(wording) + _LABEL_SHARE * (said[fields["head"]] + said[fields["path"]]) / 2
        rough += _STATEMENT_SHARE * (catalogue.line_traits["statement"] > 0)
        return rough + _HINT_SHARE * covered(hints) if hints else rough

    def _kept(self, rough: Floats) -> Ints:
        """No one large table may crowd out the rest."""
        catalogue, order = self._catalogue, np.argsort(-rough, kind="stable")
        in_prose = catalogue.in_prose[order]
        tabled = order[~in_prose][: 8 * LINES_KEPT]
        late = rank_within(catalogue.items[tabled]) >= MOST_OF_ONE_EXHIBIT
        spread = tabled[np.argsort(late, kind="stable")]
        return np.concatenate([spread[:LINES_KEPT], order[in_prose][:PROSE_KEPT]]).astype(np.int32)

    def _explained(self, wording: Wording, hints: Wording | None, lines: Ints) -> dict[str, Floats]:
        """How much of the question is in a line's own label, and then in ever more of what is around it."""
        fields = {name: column[lines] for name, column in self._catalogue.fields.items()}
        found, reached = dict[str, Floats](), np.zeros((len(wording.stems), len(lines)), np.float32)
        hinted = np.zeros((len(hints.stems) if hints else 1, len(lines)), np.float32)
        for name, added in _WIDENING.items():
            for field in added:
                reached = np.maximum(reached, wording.explained[:, fields[field]])
                hinted = np.maximum(hinted, hints.explained[:, fields[field]]) if hints else hinted
            found |= wording.coverage(name, reached, fully=name != "own")
            if name in ("labels", "all"):
                found[f"{name} covers hints"] = (
                    hints.weights @ hinted / hints.weights.sum() if hints else hinted[0] - 1
                )
            if name == "all":
                found["lacks a modifier"] = wording.lacks_a_modifier(
                    wording.explained[:, fields["path"]], reached
                )
            if name == "titled":
                elsewhere = (wording.explained[:, fields["exhibit"]] >= SAME) & (reached < SAME)
                found["another line has"] = (elsewhere * wording.need[:, None]).max(axis=0)
        for name in ("above", "across", "whole", "title", "heading"):
            found |= wording.coverage(name, wording.explained[:, fields[name]])
        found |= wording.coverage(
            "beside", np.maximum(*(wording.explained[:, fields[name]] for name in ("above", "across")))
        )
        if hints:
            found["path covers hints"] = (
                hints.weights @ hints.explained[:, fields["path"]] / hints.weights.sum()
            )
        found.setdefault("path covers hints", hinted[0] - 1)
        found["hint words"] = np.full(len(lines), len(hints.stems) if hints else 0, np.float32)
        needed = np.flatnonzero(wording.need >= min(0.4, wording.need.max()))
        for name, word in (
            ("first", needed[0]),
            ("last", needed[-1]),
            ("weightiest", wording.weights.argmax()),
        ):
            found[f"own has {name} word"] = wording.explained[word, fields["own"]]
            found[f"path has {name} word"] = wording.explained[word, fields["path"]]
        return found

    def _unasked(self, wording: Wording, hints: Wording | None, lines: Ints) -> dict[str, Floats]:
        """What a line's labels say that the question does not."""
        catalogue, found = self._catalogue, dict[str, Floats]()
        for name in ("own", "head", "above", "across", "path", "title", "heading"):
            ids = catalogue.fields[name][lines]
            words = catalogue.texts.padded(ids)
            asked, weights = wording.asked_of(ids, words), self._asking[words]
            total = weights.sum(axis=1)
            found[f"{name} is nearly asked"] = np.where(
                total > 0, (weights * asked).sum(axis=1) / (total + 1e-6), -1
            )
            asked = np.maximum(asked, hints.asked_of(ids, words)) if hints else asked
            spare = weights * (asked < SAME)
            found[f"{name} adds"] = spare.sum(axis=1)
            if name in ("own", "head", "across", "path"):
                found[f"{name} is asked"] = np.where(total > 0, 1 - spare.sum(axis=1) / (total + 1e-6), -1)
                found[f"{name} adds most"] = (weights * (1 - asked)).max(axis=1)
            if name in ("head", "above", "across", "title"):
                found[f"{name} adds a qualifier"] = ((spare > 0) & self._qualifies[words]).sum(axis=1)
            if name in ("own", "across", "path", "title"):
                found[f"{name} is near"] = wording.nearness(words)
                found[f"{name} has pairs"] = wording.pairs_in(words)
                found[f"{name} clashes"] = wording.clashes(ids)
            if name in ("across", "head"):
                found[f"{name} opens as asked"] = asked[:, :2].mean(axis=1)
            if name == "path":
                found["adds a place"] = ((spare > 0) & self._is_place[words]).sum(axis=1)
        found["clashes"] = np.maximum(
            found["path clashes"], found["title clashes"] * ~catalogue.in_prose[lines]
        )
        other = np.zeros(len(catalogue.texts.ids), np.bool_)
        for scope in filter(catalogue.texts.has, self._lexicon.other_scopes):
            if not scope <= set(wording.stems):
                other |= catalogue.texts.holding(scope)
        found["another scope"] = (
            other[catalogue.fields["title"][lines]] * 1.0 + other[catalogue.fields["heading"][lines]]
        )
        return found

    def _as_item(self, wording: Wording, lines: Ints) -> dict[str, Floats | float]:
        """Whether the question names a standard line item, and each line is that item in its statement."""
        catalogue, named = self._catalogue, self._lexicon.item_in(wording.sequence)
        if named is None:
            return {"beyond item": -1, "item's name": -1, "item's statement": -1}
        item, places = named
        rest = [stem for place, stem in enumerate(wording.sequence) if place not in places]
        names = {frozenset(stems_of(name)): place for place, name in reversed(list(enumerate(item.names)))}
        stems, texts = catalogue.texts.stems, catalogue.texts
        heads, paths = (texts.padded(catalogue.fields[name][lines]).tolist() for name in ("head", "path"))
        labels = (
            [frozenset(stems[word] for word in each if word) for each in pair]
            for pair in zip(heads, paths, strict=True)
        )
        ranks = [min(names.get(each, np.inf) for each in (*pair, pair[0] - {"total"})) for pair in labels]
        return {
            "beyond item": sum(map(self._lexicon.need, rest)),
            "item's name": 1 / (1 + np.array(ranks, np.float32) / 4),
            "item's statement": (
                catalogue.line_traits["statement"][lines] == STATEMENTS.index(item.statement)
            )
            * 1.0,
        }


def rank_within(groups: Ints) -> Ints:
    """How many before each are of its group."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty(len(groups), np.int32)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def behind_best(values: Floats, groups: Ints) -> Floats:
    """Each value less the best other of its group. One that is alone has no rival to be behind."""
    rivals = (groups[:, None] == groups) & ~np.eye(len(groups), dtype=np.bool_)
    found: Floats = values - np.where(rivals, values, 0).max(axis=1, initial=0)
    return found
