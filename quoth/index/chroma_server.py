"""A Chroma server, over its HTTP API. Chroma's own client has no deadline, and takes a second to import."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx

from quoth.errors import QuothError, UnavailableError
from quoth.index.stores import HNSW, LostVectorsError
from quoth.models.protocols import Vectors

_COLLECTIONS = "/api/v2/tenants/default_tenant/databases/default_database/collections"
_VECTORS_A_REQUEST = 250  # few enough to be stored well within the deadline


class ChromaServer:
    """A `VectorStore` that replicas share."""

    def __init__(self, url: str, seconds: float) -> None:
        self._url = url
        self._address = urlsplit(url).netloc.rpartition("@")[2]  # without a password
        self._seconds = seconds
        self._client: httpx.Client | None = None
        self._ids: dict[int, str] = {}

    def add(self, collection: int, ids: Sequence[int], vectors: Vectors, *, create: bool) -> None:
        if create:
            self._call("POST", "", {"name": _name(collection), "configuration": {"hnsw": HNSW}, "get_or_create": True})
        for start in range(0, len(ids), _VECTORS_A_REQUEST):
            part = slice(start, start + _VECTORS_A_REQUEST)
            self._post(collection, "upsert", ids=[str(id_) for id_ in ids[part]], embeddings=vectors[part].tolist())

    def remove(self, collection: int, ids: Sequence[int]) -> None:
        self._post(collection, "delete", ids=[str(id_) for id_ in ids])

    def nearest(self, collection: int, vector: Vectors, limit: int) -> list[int]:
        reply = self._post(collection, "query", query_embeddings=[vector.tolist()], n_results=limit, include=[])
        return [int(id_) for id_ in reply["ids"][0]]

    def drop(self, collection: int) -> None:
        self._ids.pop(collection, None)
        with suppress(LostVectorsError):
            self._call("DELETE", f"/{_name(collection)}")

    def close(self) -> None:
        if client := self._client:
            self._client = None
            client.close()

    def _post(self, collection: int, action: str, **body: Any) -> Any:
        known = self._ids.get(collection) or self._call("GET", f"/{_name(collection)}")["id"]
        self._ids[collection] = known
        return self._call("POST", f"/{known}/{action}", body)

    def _call(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        client = self._client = self._client or httpx.Client(timeout=self._seconds, trust_env=False)
        try:
            response = client.request(method, self._url + _COLLECTIONS + path, json=body)
        except httpx.HTTPError as error:
            raise self._unavailable(type(error).__name__) from error
        if response.status_code == 429 or response.is_server_error:
            raise self._unavailable(f"status {response.status_code}")
        with suppress(ValueError, AttributeError):
            reply = response.json()
            if response.is_success:
                return reply
            if reply.get("error") == "NotFoundError":
                raise LostVectorsError("the server has lost the collection")
        raise QuothError(
            f"{self._address} answered with status {response.status_code}. "
            "Check that QUOTH_CHROMA_URL names a Chroma server, version 1 or later."
        )

    def _unavailable(self, cause: str) -> UnavailableError:
        return UnavailableError(
            f"The Chroma server at {self._address} is not answering ({cause}). Start it, or check QUOTH_CHROMA_URL."
        )


def _name(collection: int) -> str:
    return f"quoth-{collection}"
