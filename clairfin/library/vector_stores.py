"""Nearest vectors: in this process, or on a Qdrant server. Both are derived from the records."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np

from clairfin.errors import LibraryError
from clairfin.library.embedders import Vectors
from clairfin.settings import Settings

if TYPE_CHECKING:
    from qdrant_client import QdrantClient, models

_COLLECTION_PREFIX = "clairfin-"
_UPSERT_BATCH = 256
_SERVER_TIMEOUT_SECONDS = 30

Neighbours = list[tuple[int, float]]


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

    @contextmanager
    def connected(self) -> Iterator["QdrantClient"]:
        from qdrant_client.common.client_exceptions import QdrantException
        from qdrant_client.http.exceptions import ApiException, UnexpectedResponse

        try:
            yield self._client
        except (ApiException, QdrantException, ValueError) as error:
            cause = (
                f"answered {error.status_code}"
                if isinstance(error, UnexpectedResponse)
                else "does not answer"
            )
            raise LibraryError(
                f"The Qdrant server at QDRANT_URL {cause}. "
                "Check the server and QDRANT_API_KEY, or unset QDRANT_URL to search without one."
            ) from error

    def check(self) -> None:
        with self.connected() as client:
            client.get_collections()

    def prepare(self, collection: str, size: int) -> None:
        from qdrant_client import models
        from qdrant_client.http.exceptions import UnexpectedResponse

        with self.connected() as client:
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

    def forget(self, content: str) -> None:
        with self.connected() as client:
            for collection in client.get_collections().collections:
                if collection.name.startswith(_COLLECTION_PREFIX):
                    client.delete(collection.name, _matching({"content": content}))


class ServerCollection:
    """The points that carry one payload. Whatever the server lacks is sent again from the record."""

    def __init__(self, server: Server, embedder: str, payload: dict[str, str], vectors: Vectors) -> None:
        self._server = server
        self._name = _COLLECTION_PREFIX + embedder
        self._payload = payload
        self._vectors = vectors
        self._guard = threading.Lock()
        self._complete = False

    def nearest(self, vector: Vectors, limit: int) -> Neighbours:
        if self._complete:
            try:
                if len(found := self._query(vector, limit)) == min(limit, len(self._vectors)):
                    return found
            except LibraryError:  # The collection may be gone. If the server is, the next call says so.
                pass
        self.upload()
        return self._query(vector, limit)

    def upload(self) -> None:
        from qdrant_client import models

        with self._guard, self._server.connected() as client:
            self._server.prepare(self._name, self._vectors.shape[1])
            if client.count(self._name, _matching(self._payload), exact=True).count != len(self._vectors):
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
                    client.upsert(self._name, points, wait=True)
            self._complete = True

    def _query(self, vector: Vectors, limit: int) -> Neighbours:
        from qdrant_client import models

        with self._server.connected() as client:
            found = client.query_points(
                self._name,
                np.asarray(vector).tolist(),
                query_filter=_matching(self._payload),
                search_params=models.SearchParams(exact=True),  # A document's points are few.
                limit=limit,
                with_payload=["position"],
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
