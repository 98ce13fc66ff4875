"""What runs in the peers' environment. Nothing here imports quoth, and each job imports only what it needs."""

import json
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

from benchmarks.processes import serve

RETRIEVED, RERANKED, READ = 20, 20, 3
WARM_UP = 32


def versions() -> dict[str, str]:
    return {name: version(name) for name in ("haystack-ai", "sentence-transformers", "torch")}


def fetch(models: dict[str, str]) -> None:
    """Load each model once online, so that the timed jobs can be offline and wait for no server."""
    from haystack.document_stores.in_memory import InMemoryDocumentStore

    _pipeline(InMemoryDocumentStore(), models)


def embed(texts: list[str], models: dict[str, str]) -> float:
    """Seconds that sentence-transformers takes over the texts, warm and at its defaults."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(models["embedder"], device="cpu")
    model.encode(texts[:WARM_UP])
    started = time.perf_counter()
    model.encode(texts, normalize_embeddings=True)
    return time.perf_counter() - started


def answer(passages: str, vectors: str, questions: list[dict[str, Any]], models: dict[str, str]) -> list[Any]:
    """Fill Haystack's in-memory store with embedded passages, as loading a saved one does, and answer."""
    import numpy as np
    from haystack import Document
    from haystack.document_stores.in_memory import InMemoryDocumentStore

    store = InMemoryDocumentStore()
    with Path(passages).open(encoding="utf-8") as lines:
        for number, (meta, vector) in enumerate(zip(map(json.loads, lines), np.load(vectors), strict=True)):
            document = Document(id=str(number), content=meta.pop("text"), meta=meta, embedding=vector.tolist())
            store.write_documents([document])
    pipeline = _pipeline(store, models)
    return [_ask(pipeline, **question) for question in questions]


def _pipeline(store: Any, models: dict[str, str]) -> Any:
    from haystack import Pipeline
    from haystack.components.joiners import DocumentJoiner
    from haystack.components.retrievers.in_memory import InMemoryBM25Retriever, InMemoryEmbeddingRetriever
    from haystack_integrations.components.embedders.sentence_transformers import SentenceTransformersTextEmbedder
    from haystack_integrations.components.rankers.sentence_transformers import SentenceTransformersSimilarityRanker
    from haystack_integrations.components.readers.transformers import TransformersExtractiveReader

    parts = {
        "embedder": SentenceTransformersTextEmbedder(
            model=models["embedder"], normalize_embeddings=True, progress_bar=False
        ),
        "keywords": InMemoryBM25Retriever(store, top_k=RETRIEVED),
        "vectors": InMemoryEmbeddingRetriever(store, top_k=RETRIEVED),
        "joiner": DocumentJoiner(join_mode="reciprocal_rank_fusion", top_k=RERANKED),
        "ranker": SentenceTransformersSimilarityRanker(
            model=models["reranker"], top_k=READ, meta_fields_to_embed=["context"]
        ),
        "reader": TransformersExtractiveReader(model=models["reader"], top_k=1),
    }
    pipeline = Pipeline()
    for name, part in parts.items():
        pipeline.add_component(name, part)
    pipeline.connect("embedder.embedding", "vectors.query_embedding")
    for sender, receiver in (("keywords", "joiner"), ("vectors", "joiner"), ("joiner", "ranker"), ("ranker", "reader")):
        pipeline.connect(f"{sender}.documents", f"{receiver}.documents")
    pipeline.warm_up()
    return pipeline


def _ask(pipeline: Any, question: str, source: str | None) -> dict[str, Any]:
    """The reader lists "no answer" among its answers, with a score. Whichever scores best is taken."""
    started = time.perf_counter()
    filters = source and {"field": "meta.source", "operator": "==", "value": source}
    asked = {
        "embedder": {"text": question},
        "keywords": {"query": question, "filters": filters},
        "vectors": {"filters": filters},
        "ranker": {"query": question},
        "reader": {"query": question},
    }
    best = max(pipeline.run(asked)["reader"]["answers"], key=lambda answer: answer.score, default=None)
    reply: dict[str, Any] = {"seconds": time.perf_counter() - started, "span": None}
    if best is not None and best.data is not None:
        reply["span"] = [int(best.document.id), best.document_offset.start, best.document_offset.end]
    return reply


if __name__ == "__main__":
    serve(versions, fetch, embed, answer)
