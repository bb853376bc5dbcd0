"""Finds what is alike in two collections without comparing every pair."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set

COMMONEST = 60
"""A feature that more items have than this points to none of them."""


def dice(first: Set[Hashable], second: Set[Hashable]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def candidates(
    old: Sequence[Set[Hashable]], new: Sequence[Set[Hashable]], most: int
) -> Iterator[tuple[int, int]]:
    """Pairs of positions: for each new item, the old ones that share most of its rare features."""
    holders = defaultdict(list)
    for at, features in enumerate(old):
        for feature in features:
            holders[feature].append(at)
    for at, features in enumerate(new):
        shared = Counter(
            other
            for feature in features
            if len(held := holders.get(feature, ())) <= COMMONEST
            for other in held
        )
        best = sorted(shared, key=lambda other: (-shared[other] / (len(old[other]) + len(features)), other))
        yield from ((other, at) for other in best[:most])


def one_to_one(scored: Iterable[tuple[float, int, int]]) -> dict[int, int]:
    """Each new position's old one, the best pairs first, and of equals the earliest."""
    pairs: dict[int, int] = {}
    taken = set()
    for _, old, new in sorted(scored, key=lambda each: (-each[0], each[1:])):
        if new not in pairs and old not in taken:
            pairs[new] = old
            taken.add(old)
    return pairs
