"""Pause before a tool runs, change its arguments, and go on."""

from langchain_core.documents import Document
from langgraph.checkpoint.memory import InMemorySaver

from quoth import build_graph

with build_graph(documents=[Document("A crate holds 24 bottles.")], checkpointer=InMemorySaver()) as graph:
    config = {"configurable": {"thread_id": "sums"}}
    graph.invoke({"question": "What is 47 * 23?"}, config, interrupt_before=["act"])

    decision = graph.get_state(config).values["decision"]
    print("Planned:", decision["tool"], decision["arguments"])

    graph.update_state(config, {"decision": {**decision, "arguments": {"expression": "47 * 24"}}})
    print("Answer:", graph.invoke(None, config)["answer"])
