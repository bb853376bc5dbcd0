"""Ways to sort a page's words and marks into groups."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

Member = TypeVar("Member")
Key = TypeVar("Key")


def grouped(items: Iterable[Member], key: Callable[[Member], Key]) -> dict[Key, list[Member]]:
    groups: dict[Key, list[Member]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def runs_of(items: Iterable[Member], goes_on: Callable[[list[Member], Member], object]) -> list[list[Member]]:
    """The items in their order, split before each one that does not go on from the run so far."""
    runs: list[list[Member]] = []
    for item in items:
        if runs and goes_on(runs[-1], item):
            runs[-1].append(item)
        else:
            runs.append([item])
    return runs


def clusters(items: Iterable[Member], key: Callable[[Member], float], gap: float) -> list[list[Member]]:
    """The items in order of their keys, split wherever two keys are further apart than the gap."""
    groups: list[list[Member]] = []
    last = 0.0
    for item in sorted(items, key=key):
        at = key(item)
        if not groups or at - last > gap:
            groups.append([])
        groups[-1].append(item)
        last = at
    return groups


def cheapest_pairs(costs: Mapping[tuple[Key, Member], float]) -> dict[Key, Member]:
    """Pairs are taken cheapest first, and nothing is in two."""
    pairs: dict[Key, Member] = {}
    for key, item in sorted(costs, key=costs.__getitem__):
        if key not in pairs and item not in pairs.values():
            pairs[key] = item
    return pairs
