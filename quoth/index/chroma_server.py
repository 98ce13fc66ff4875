"""A Chroma server, over its HTTP API. Chroma's own client has no deadline, and takes a second to import."""

import ssl
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import httpx

from quoth.errors import QuothError, UnavailableError
from quoth.forking import is_forked, refuse_if_forked
from quoth.index.stores import HNSW, LostVectorsError
from quoth.models.protocols import Vectors
from quoth.settings import Settings
from quoth.tracing.redact import hide_credentials

_VECTORS_A_REQUEST = 250  # few enough to be stored well within the deadline


class ChromaServer:
    """A `VectorStore` that replicas share."""

    def __init__(self, url: str, settings: Settings) -> None:
        self._settings = settings
        self._server = f"The Chroma server at {hide_credentials(url)}"
        tenant, database = settings.chroma_tenant or "default_tenant", settings.chroma_database or "default_database"
        self._place = f"database '{database}' of tenant '{tenant}'"
        self._url = f"{url}/api/v2/tenants/{quote(tenant, safe='')}/databases/{quote(database, safe='')}"
        self._client: httpx.Client | None = None
        self._ids: dict[int, str] = {}

    def add(self, collection: int, ids: Sequence[int], vectors: Vectors, *, create: bool) -> None:
        if create:
            self.check()
            self._call(
                "POST",
                "/collections",
                {"name": _name(collection), "configuration": {"hnsw": HNSW}, "get_or_create": True},
            )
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
            self._call("DELETE", f"/collections/{_name(collection)}")

    def check(self) -> None:
        try:
            self._call("GET", "")
        except LostVectorsError:
            raise QuothError(
                f"{self._server} has no {self._place}. "
                "Create it, or check QUOTH_CHROMA_TENANT and QUOTH_CHROMA_DATABASE."
            ) from None

    def close(self) -> None:
        if (client := self._client) and not is_forked():
            self._client = None
            client.close()

    def _post(self, collection: int, action: str, **body: Any) -> Any:
        try:
            known = self._ids.get(collection) or self._call("GET", f"/collections/{_name(collection)}")["id"]
            self._ids[collection] = known
            return self._call("POST", f"/collections/{known}/{action}", body)
        except LostVectorsError:
            self.check()  # a mistyped database must not make us give up a collection that other replicas use
            raise

    def _call(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        refuse_if_forked()
        client = self._client = self._client or self._connect()
        try:
            response = client.request(method, self._url + path, json=body)
        except httpx.HTTPError as error:
            raise self._unreachable(error) from error
        status = response.status_code
        if status == 429 or response.is_server_error:
            raise self._unavailable(f"status {status}")
        if status in (401, 403):
            fault = "refused the token" if self._settings.chroma_token else "wants a token"
            raise QuothError(
                f"{self._server} {fault} (status {status}). Set QUOTH_CHROMA_TOKEN to one for {self._place}."
            )
        with suppress(ValueError, AttributeError):
            reply = response.json()
            if response.is_success:
                return reply
            if reply.get("error") == "NotFoundError":
                raise LostVectorsError("the server has lost the collection")
        raise QuothError(
            f"{self._server} answered with status {status}. "
            "Check that QUOTH_CHROMA_URL names a Chroma server, version 1 or later."
        )

    def _connect(self) -> httpx.Client:
        token, authority = (self._settings.chroma_token or "").strip(), self._settings.chroma_ca_file
        if not (token.isascii() and token.isprintable()):
            raise QuothError("QUOTH_CHROMA_TOKEN has characters that a token cannot have. Copy it again.")
        try:
            verify = ssl.create_default_context(cafile=authority) if authority else True
        except OSError as error:
            raise QuothError(
                f"{authority} cannot be read as a certificate. Set QUOTH_CHROMA_CA_FILE to a file in PEM format."
            ) from error
        # Chroma Cloud reads the second header, and most proxies the first.
        headers = {"Authorization": f"Bearer {token}", "X-Chroma-Token": token} if token else {}
        return httpx.Client(timeout=self._settings.store_timeout, headers=headers, verify=verify, trust_env=False)

    def _unreachable(self, error: httpx.HTTPError) -> QuothError:
        cause: BaseException | None = error
        while cause and not isinstance(cause, ssl.SSLError):
            cause = cause.__cause__ or cause.__context__
        if isinstance(cause, ssl.SSLCertVerificationError):
            return QuothError(
                f"{self._server} has a TLS certificate that is not trusted ({cause.verify_message.rstrip('.')}). "
                "For a private authority, set QUOTH_CHROMA_CA_FILE to its certificate."
            )
        if isinstance(cause, ssl.SSLError) and not isinstance(cause, ssl.SSLEOFError):
            return QuothError(f"{self._server} failed at TLS ({cause.reason}). Check that it really serves https.")
        return self._unavailable(type(error).__name__)

    def _unavailable(self, cause: str) -> UnavailableError:
        return UnavailableError(f"{self._server} is not answering ({cause}). Start it, or check QUOTH_CHROMA_URL.")


def _name(collection: int) -> str:
    return f"quoth-{collection}"
