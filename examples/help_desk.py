"""quoth as one node of a larger graph, with a step before it and a step after it."""

from pathlib import Path

from langchain_core.messages import HumanMessage
from langgraph.graph import START, MessagesState, StateGraph

from quoth import build_graph

CORPUS = Path(__file__).parent.parent / "corpus"


class Ticket(MessagesState):
    status: str  # a key of quoth's record, so quoth fills it in
    queue: str


def without_signature(ticket: Ticket) -> dict[str, object]:
    asked = ticket["messages"][-1]
    return {"messages": [HumanMessage(asked.text.partition("\n--\n")[0], id=asked.id)]}  # the same id replaces it


def triage(ticket: Ticket) -> dict[str, object]:
    return {"queue": "people" if ticket["status"] == "refused" else "automatic"}


with build_graph(corpus=CORPUS, checkpointer=None) as documents:
    steps = StateGraph(Ticket).add_sequence([without_signature, ("quoth", documents), triage])
    desk = steps.add_edge(START, "without_signature").compile()
    for mail in ("Can gift cards be refunded?\n--\nSent from my phone", "Who composed the Goldberg Variations?"):
        ticket = desk.invoke({"messages": [mail]})
        print(f"To the {ticket['queue']} queue:\n{ticket['messages'][-1].text}\n")
