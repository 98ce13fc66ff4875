"""Read a thread's checkpoints back as turns and steps. Nothing is run and nothing is changed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

from quoth.records import Citation, NodeName
from quoth.storage.transcripts import is_finished

if TYPE_CHECKING:
    from langchain_core.runnables import RunnableConfig
    from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple

    from quoth.retrieval.evidence import Evidence


class SeenPassage(Citation):
    """A passage in a turn's evidence."""

    scores: dict[str, float] = Field(description="The reranker's score for each query that found it.")


class ReplayedCall(BaseModel):
    """What a tool was given, and what came back."""

    tool: str
    arguments: dict[str, Any]
    output: str
    failed: bool


class ReplayStep(BaseModel):
    """One node's run, with the scratchpad as the node left it."""

    turn: int
    node: NodeName
    decision: str
    seconds: float
    checkpoint_id: str
    question: str
    queries: list[str] = Field(description="The question as it was searched for, with follow-ups resolved.")
    choices: dict[str, Any] = Field(description="The turn's options, from settings, preferences and the input.")
    passages: list[SeenPassage]
    tool_call: ReplayedCall | None = Field(description="For `act`.")
    calls: list[dict[str, Any]] = Field(description="What a chat model saw and said in this node.")
    detail: dict[str, Any]


@dataclass
class TurnRun:
    """One question and the steps that followed."""

    turn: int | None = None  # None until `retrieve` has numbered it
    question: str = ""
    options: Any = field(default_factory=dict)
    steps: list[ReplayStep] = field(default_factory=list)
    finished: bool = False


def lineage(saver: "BaseCheckpointSaver[Any]", newest: "RunnableConfig") -> Iterator["CheckpointTuple"]:
    """A checkpoint and then its ancestors. A branch that a run from an old checkpoint left behind is skipped."""
    config: RunnableConfig | None = newest
    while config and (saved := saver.get_tuple(config)):
        yield saved
        config = saved.parent_config


def runs_of(oldest_first: "list[CheckpointTuple]") -> list[TurnRun]:
    """The finished runs, and the last one even if it is not. One that a new question replaced is left out."""
    runs: list[TurnRun] = []
    for saved in oldest_first:
        state = saved.checkpoint["channel_values"]
        if "__start__" in state:
            given = state["__start__"]
            runs.append(TurnRun(question=str(given.get("question", "")), options=given.get("options", {})))
        elif "branch:to:retrieve" not in state and "turn" in state:  # before that, the state is the last turn's
            blocked = state.get("reason") == "blocked" and is_finished(state)
            if blocked or not runs or runs[-1].turn not in (None, state["turn"]):
                runs.append(TurnRun())  # its input was not stored
            _extend(runs[-1], state, saved.checkpoint["id"])
    return [run for run in runs if run.finished or run is runs[-1]]


def _extend(run: TurnRun, state: Mapping[str, Any], checkpoint_id: str) -> None:
    run.turn, run.finished = state["turn"], is_finished(state)
    run.question = run.question or str(state["conversation"][-1]["question"] if run.finished else state["question"])
    for event in state.get("trace", [])[len(run.steps) :]:
        node, detail = event["node"], dict(event.get("detail", {}))
        planned = (state.get("decision") or {}).get("calls", []) if node == "plan" else []
        run.steps.append(
            ReplayStep(
                turn=state["turn"],
                node=node,
                decision=event["decision"],
                seconds=event["seconds"],
                checkpoint_id=checkpoint_id,
                question=run.question,
                queries=state.get("queries", []),
                choices=state.get("choices", {}),
                passages=[_seen(item) for item in state.get("evidence", [])],
                tool_call=state["steps"][-1] if node == "act" and state.get("steps") else None,
                calls=detail.pop("calls", planned),
                detail=detail,
            )
        )


def _seen(item: "Evidence") -> SeenPassage:
    passage, first = item["passage"], item["passage"]["line"]
    return SeenPassage(
        kind="tool" if passage.get("tool") else "corpus",
        source=passage["source"],
        quote=passage["text"],
        lines=(first, first + passage["text"].count("\n")) if first else None,
        page=passage["page"],
        heading=passage["heading"],
        url=passage.get("url"),
        scores=item["scores"],
    )
