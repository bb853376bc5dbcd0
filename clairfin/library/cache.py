"""A bounded cache for things that are slow to load."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Cache(Generic[Value]):
    """Drops the least recently used past a total weight. Threads that want one value load it once."""

    def __init__(self, capacity: int, weigh: Callable[[Value], int] = lambda _: 1) -> None:
        self._weigh = weigh
        self._capacity = capacity
        self._guard = threading.Lock()
        self._values: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._weight = 0
        self._loading: dict[Hashable, threading.Lock] = {}

    def held(self, key: Hashable) -> Value | None:
        with self._guard:
            if key not in self._values:
                return None
            self._values.move_to_end(key)
            return self._values[key][0]

    def get(self, key: Hashable, load: Callable[[], Value]) -> Value:
        if (held := self.held(key)) is not None:
            return held
        with self._guard:
            loading = self._loading.setdefault(key, threading.Lock())
        with loading:
            try:
                if (held := self.held(key)) is not None:
                    return held
                value = load()
                self.put(key, value)
                return value
            finally:
                with self._guard:
                    self._loading.pop(key, None)

    def put(self, key: Hashable, value: Value) -> None:
        weight = self._weigh(value)
        self.drop(key)
        with self._guard:
            if key not in self._values:
                self._values[key] = (value, weight)
                self._weight += weight
            while self._weight > self._capacity and len(self._values) > 1:
                self._weight -= self._values.popitem(last=False)[1][1]

    def drop(self, key: Hashable) -> None:
        with self._guard:
            if key in self._values:
                self._weight -= self._values.pop(key)[1]
