"""Nearest vectors: in this process, or on a Qdrant server. Both are derived from the records."""

import threading
import time
import uuid
from collections.abc import Callable
from functools import cached_property
from http import HTTPStatus
from operator import methodcaller
from typing import TYPE_CHECKING, Protocol, TypeVar

import numpy as np

from clairfin.errors import LibraryError
from clairfin.library.embedders import Vectors
from clairfin.retries import LONGEST_WAIT_SECONDS, RETRIES, status_of
from clairfin.settings import Settings

if TYPE_CHECKING:
    from qdrant_client import QdrantClient, models

_COLLECTION_PREFIX = "clairfin-"
_UPSERT_BATCH = 256
_SERVER_TIMEOUT_SECONDS = 30
_FIRST_WAIT_SECONDS = 0.5
_CAUSES = {
    0: "does not answer. Check the server",
    401: "does not know the key. Check QDRANT_API_KEY",
    403: "does not allow this: the key is read-only or has expired. Set another QDRANT_API_KEY",
    429: "is limiting the rate of requests. Wait, raise the collection's limit",
}

Neighbours = list[tuple[int, float]]
T = TypeVar("T")


class ForbiddenError(LibraryError):
    """The server knows the key, and does not let it do this."""


class Collection(Protocol):
    """The vectors of one modality of one document."""

    def nearest(self, vector: Vectors, limit: int) -> Neighbours:
        """Positions and cosines, nearest first."""


class MemoryCollection:
    """An exact search. A document's vectors are few, and Qdrant's client takes half a second to import."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors

    def nearest(self, vector: Vectors, limit: int) -> Neighbours:
        cosines = self._vectors @ vector
        return [(int(at), float(cosines[at])) for at in np.argsort(cosines)[::-1][:limit]]


class Server:
    """One collection for each embedder, shared by every document and every worker."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._prepared: set[str] = set()

    @cached_property
    def _client(self) -> "QdrantClient":
        from qdrant_client import QdrantClient

        key = self._settings.qdrant_api_key
        return QdrantClient(
            self._settings.qdrant_url,
            api_key=key.get_secret_value() if key else None,
            timeout=_SERVER_TIMEOUT_SECONDS,
            check_compatibility=False,
        )

    def call(self, request: Callable[["QdrantClient"], T], retries: int = 0) -> T:
        """Every request here may be repeated, and is while the server limits their rate."""
        from qdrant_client.common.client_exceptions import QdrantException, ResourceExhaustedResponse
        from qdrant_client.http.exceptions import ApiException

        try:
            return request(self._client)
        except ResourceExhaustedResponse as error:  # A 429 that has a Retry-After.
            fault: Exception = error
            status, wait = HTTPStatus.TOO_MANY_REQUESTS.value, float(error.retry_after_s)
        except (ApiException, QdrantException, ValueError) as error:
            fault, status, wait = error, status_of(error) or 0, _FIRST_WAIT_SECONDS * 2.0**retries
        if status == HTTPStatus.TOO_MANY_REQUESTS and retries < RETRIES and wait <= LONGEST_WAIT_SECONDS:
            time.sleep(max(wait, 0))
            return self.call(request, retries + 1)
        cause = _CAUSES.get(status, f"answered {status}. Check the server")
        kind = ForbiddenError if status == HTTPStatus.FORBIDDEN else LibraryError
        raise kind(
            f"The Qdrant server at QDRANT_URL {cause}, or unset QDRANT_URL to search without one."
        ) from fault

    def check(self) -> None:
        self.call(lambda client: client.get_collections())

    def prepare(self, collection: str, size: int) -> None:
        from qdrant_client import models
        from qdrant_client.http.exceptions import UnexpectedResponse

        def prepare(client: "QdrantClient") -> None:
            if not client.collection_exists(collection):
                self._prepared.discard(collection)
                try:
                    client.create_collection(
                        collection, models.VectorParams(size=size, distance=models.Distance.DOT)
                    )
                except UnexpectedResponse:
                    if not client.collection_exists(collection):  # Else another worker made it just now.
                        raise
            if collection not in self._prepared:
                for field in ("content", "layer", "modality"):
                    client.create_payload_index(collection, field, models.PayloadSchemaType.KEYWORD)
                self._prepared.add(collection)

        self.call(prepare)

    def forget(self, content: str) -> None:
        def forget(client: "QdrantClient") -> None:
            for collection in client.get_collections().collections:
                if collection.name.startswith(_COLLECTION_PREFIX):
                    client.delete(collection.name, _matching({"content": content}))

        self.call(forget)


class ServerCollection:
    """The points that carry one payload. Whatever the server lacks is sent again from the record.

    Under a key that may only read, what it lacks is searched in this process, with the same result.
    """

    def __init__(self, server: Server, embedder: str, payload: dict[str, str], vectors: Vectors) -> None:
        self._server = server
        self._name = _COLLECTION_PREFIX + embedder
        self._payload = payload
        self._vectors = vectors
        self._guard = threading.Lock()
        self._complete = self._refused = False

    def nearest(self, vector: Vectors, limit: int) -> Neighbours:
        if self._complete:
            try:
                if len(found := self._query(vector, limit)) == min(limit, len(self._vectors)):
                    return found
            except LibraryError:  # The collection may be gone. If the server is, the next call says so.
                pass
        if not self._refused:
            self.upload()
        if self._refused:
            return MemoryCollection(self._vectors).nearest(vector, limit)
        return self._query(vector, limit)

    def upload(self) -> None:
        with self._guard:
            try:
                self._server.prepare(self._name, self._vectors.shape[1])
                if not self._is_held():
                    self._send()
            except ForbiddenError:
                self._refused = not self._is_held()  # A key that may not even read fails here.
            self._complete = not self._refused

    def _is_held(self) -> bool:
        def count(client: "QdrantClient") -> int:
            exists = client.collection_exists(self._name)
            return client.count(self._name, _matching(self._payload), exact=True).count if exists else 0

        return self._server.call(count) == len(self._vectors)

    def _send(self) -> None:
        from qdrant_client import models

        origin = "/".join(self._payload.values())
        for start in range(0, len(self._vectors), _UPSERT_BATCH):
            points = [
                models.PointStruct(
                    id=str(uuid.uuid5(uuid.NAMESPACE_OID, f"{origin}/{position}")),
                    vector=vector.tolist(),
                    payload={**self._payload, "position": position},
                )
                for position, vector in enumerate(self._vectors[start : start + _UPSERT_BATCH], start)
            ]
            self._server.call(methodcaller("upsert", self._name, points, wait=True))

    def _query(self, vector: Vectors, limit: int) -> Neighbours:
        from qdrant_client import models

        found = self._server.call(
            lambda client: client.query_points(
                self._name,
                np.asarray(vector).tolist(),
                query_filter=_matching(self._payload),
                search_params=models.SearchParams(exact=True),  # A document's points are few.
                limit=limit,
                with_payload=["position"],
            )
        )
        return [(point.payload["position"], point.score) for point in found.points if point.payload]


def _matching(payload: dict[str, str]) -> "models.Filter":
    from qdrant_client import models

    return models.Filter(
        must=[
            models.FieldCondition(key=key, match=models.MatchValue(value=value))
            for key, value in payload.items()
        ]
    )
