"""Every declared edge is taken by some turn, and there are no others."""

from dataclasses import replace
from itertools import pairwise

import pytest

from quoth.graph.edges import wire
from quoth.testing import make_deps

DOCUMENTS = {"refunds.md": "The refund window is 30 days long.\n"}


class PicksNothing:
    def can_use(self, tool):
        return False

    def decide(self, situation):
        return {"action": "answer", "by": "built-in", "why": "", "picks": [{"evidence": 9, "sentences": [0]}]}


TURNS = [
    ("How long is the refund window?", {}, "retrieve plan answer"),
    ("Who painted the chapel?", {}, "retrieve refuse"),
    ("Which bank pays the refund?", {}, "retrieve plan refuse"),
    ("What is 47 * 23?", {}, "retrieve plan act observe plan answer"),
    ("What is 1 / 0?", {"max_steps": 1}, "retrieve plan act observe refuse"),
    ("How long is the refund window?", {"planner": PicksNothing()}, "retrieve plan answer refuse"),
]


@pytest.mark.parametrize(("question", "changes", "path"), TURNS)
def test_a_turn_takes_its_path(question, changes, path):
    deps = make_deps(DOCUMENTS, max_steps=changes.get("max_steps", 6))
    graph = wire(replace(deps, planner=changes.get("planner", deps.planner))).compile()
    assert [event["node"] for event in graph.invoke({"question": question})["trace"]] == path.split()


def test_the_turns_above_take_every_edge():
    declared = {(edge.source, edge.target) for edge in wire(make_deps()).compile().get_graph().edges}
    assert declared == {edge for *_, path in TURNS for edge in pairwise(["__start__", *path.split(), "__end__"])}
