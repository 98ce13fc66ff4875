"""Wrap a node: refuse rather than give an answer that rests on a draft."""

from langchain_core.documents import Document

from quoth import build_graph
from quoth.nodes.answer import answer
from quoth.nodes.deps import Deps
from quoth.nodes.state import State, Update

DOCUMENTS = [
    Document("The ferry leaves the harbour at seven.", metadata={"source": "ferry.md"}),
    Document("The museum closes at five.", metadata={"source": "drafts/museum.md"}),
]


def no_drafts(state: State, deps: Deps) -> Update:
    update = answer(state, deps)
    if any(citation["source"].startswith("drafts/") for citation in update.get("citations", [])):
        return {"reason": "not_answered", "message": "Only a draft covers this. Ask its author."}
    return update


with build_graph(documents=DOCUMENTS, nodes={"answer": no_drafts}) as graph:
    for question in ("When does the ferry leave the harbour?", "When does the museum close?"):
        record = graph.invoke({"question": question})
        print(" > ".join(event["node"] for event in record["trace"]), "|", record["answer"])
