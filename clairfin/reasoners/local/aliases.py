"""A document's own ways of saying a question's words: its abbreviations, near spellings and near meanings."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from difflib import get_close_matches
from typing import TYPE_CHECKING

from clairfin.finance.terms import words
from clairfin.reasoners.local.lexicon import RELATED_CREDIT, SYNONYM_CREDIT, Stems, stems

if TYPE_CHECKING:
    import numpy as np

StandIns = dict[str, list[tuple[frozenset[str], float]]]

MISSPELLING_CREDIT, INITIALS_CREDIT = 0.9, 0.85
INITIALLED_WORDS = (2, 3, 4, 5)
SHORTEST_ROOT, LONGEST_ENDING = 6, 2
NEAR_MEANING = 0.68
"""Below this, the embedder finds opposites such as imports and exports as near as it finds synonyms."""
MOST_WORDS_COMPARED = 12
NEAR_SPELLING = 0.86
SHORTEST_MISSPELLING = 6
_ABBREVIATED = re.compile(r"\([“\"]?([A-Z][A-Za-z&]{1,6})[”\"]?\)")
_ABBREVIATION = re.compile(r"\b[A-Z]{2,}s?\b")
_LONGEST_NAME = 90


def abbreviations_in(texts: Iterable[str]) -> dict[str, Stems]:
    """What each short form stands for, where a text gives it as in "fast payment system (FPS)"."""
    found = {}
    for text in texts:
        for match in _ABBREVIATED.finditer(text):
            letters = re.sub(r"[^A-Z]", "", match[1])
            before = stems(text[max(match.start() - _LONGEST_NAME, 0) : match.start()])[-len(letters) :]
            if (
                len(letters) > 1
                and "".join(stem[0] for stem in before) == letters.lower()
                and stems(match[1])
            ):
                found[stems(match[1])[0]] = before
    return found


def abbreviated(asked: Stems, abbreviations: dict[str, Stems]) -> StandIns:
    """A short form for the words that it stands for, or for most of them, and the other way round."""
    stand_ins: StandIns = defaultdict(list)
    for short, name in abbreviations.items():
        if short in asked:
            stand_ins[short].append((frozenset(name), SYNONYM_CREDIT))
        elif any(asked[at : at + 2] == name[:2] for at in range(len(asked))):
            said = [stem for stem in name if stem in asked]
            for stem in said if len(name) - len(said) <= 1 else ():
                stand_ins[stem].append((frozenset([short]), SYNONYM_CREDIT))
    return stand_ins


def initialled(asked: Stems, printed: Set[str], home: str) -> StandIns:
    """Initials that a table prints and never explains: "DMBs", or "SBK" for the State Bank in Kenya."""
    stand_ins: StandIns = defaultdict(list)
    runs = (asked[at : at + size] for size in INITIALLED_WORDS for at in range(len(asked) - size + 1))
    for run in runs:
        letters = "".join(stem[0] for stem in run)
        coined = {letters, f"{letters}s"} if len(run) > min(INITIALLED_WORDS) else set()
        for short in (coined | {letters + home[:1].lower()} if home else coined) & printed:
            for stem in run:
                stand_ins[stem].append((frozenset([short]), INITIALS_CREDIT))
    return stand_ins


def derived(asked: Iterable[str], printed: Set[str]) -> StandIns:
    """A printed word with the same root, which the stemmer keeps apart: "provincial" for "provinces"."""
    return {
        stem: [
            (frozenset([other]), RELATED_CREDIT) for other in sorted(printed) if _share_a_root(stem, other)
        ]
        for stem in asked
        if len(stem) >= SHORTEST_ROOT
    }


def _share_a_root(first: str, second: str) -> bool:
    root, longer = sorted((first, second), key=len)
    ending = len(longer) - len(root)
    return len(root) >= SHORTEST_ROOT and 0 < ending <= LONGEST_ENDING and longer.startswith(root)


def near_in_meaning(
    metric: str, missing: Set[str], labels: Iterable[str], embed: Callable[[Sequence[str]], "np.ndarray"]
) -> StandIns:
    """For each missing word, the labels' word that the embedder finds nearest, if it is near enough."""
    asked = set(stems(metric))
    # Abbreviations that look alike, such as EBIT and EBITDA, mean different things.
    spelled = dict.fromkeys(words(_ABBREVIATION.sub(" ", metric)))
    lacking = [word for word in spelled if word.isalpha() and missing & set(stems(word))]
    spare = dict.fromkeys(
        word for label in labels for word in words(label) if len(word) > 3 and word.isalpha()
    )
    printed = [word for word in spare if stems(word) and asked.isdisjoint(stems(word))][:MOST_WORDS_COMPARED]
    if not lacking or not printed:
        return {}
    likeness = embed(lacking) @ embed(printed).T
    return {
        stems(word)[0]: [(frozenset(stems(printed[int(row.argmax())])), RELATED_CREDIT)]
        for word, row in zip(lacking, likeness, strict=True)
        if row.max() >= NEAR_MEANING
    }


def respelled(unknown: Iterable[str], printed: Set[str]) -> StandIns:
    """The printed word that each unknown one is a slip of the keys away from."""
    stand_ins: StandIns = {}
    for stem in unknown:
        if len(stem) >= SHORTEST_MISSPELLING and stem.isalpha():
            # Words that differ in their opening, as "secured" and "unsecured" do, are different words.
            alike = [other for other in printed if other[0] == stem[0] and abs(len(other) - len(stem)) <= 2]
            alike = [
                other for other in alike if other[:2] not in ("un", "in", "no", "de") or other[:3] == stem[:3]
            ]
            for other in get_close_matches(stem, alike, n=1, cutoff=NEAR_SPELLING):
                stand_ins[stem] = [(frozenset([other]), MISSPELLING_CREDIT)]
    return stand_ins
