"""Your retriever finds the passages and your reranker chooses among them. quoth judges them, and quotes or refuses."""

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from quoth import build_graph

PAGES = [
    Document("Draft: the ferry leaves the harbour at six.", metadata={"source": "wiki/ferry-draft"}),
    Document("The ferry leaves the harbour at seven.", metadata={"source": "wiki/ferry"}),
    Document("The museum closes at five.", metadata={"source": "wiki/museum"}),
]


class SharedWords(BaseRetriever):
    """Stands in for a vector store's `as_retriever()`, or a search service."""

    def _get_relevant_documents(self, query: str, **_: object) -> list[Document]:
        words = {word for word in query.lower().strip("?").split() if len(word) > 4}
        return [page for page in PAGES if words & set(page.page_content.lower().split())]


def drafts_last(query: str, texts: list[str]) -> list[float]:
    return [-1.0 if "draft" in text.lower() else 0.0 for text in texts]


with build_graph(retriever=SharedWords(), reranker=drafts_last, passages=1) as graph:
    for question in ("When does the ferry leave the harbour?", "Who designed the museum?"):
        record = graph.invoke({"question": question})
        print(record["status"], record["answer"], [citation["source"] for citation in record["citations"]])
