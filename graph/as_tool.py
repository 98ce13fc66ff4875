"""The graph as one LangChain tool, for agents that are built on messages."""

import contextvars
from typing import TYPE_CHECKING, Any

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tools import BaseTool, StructuredTool

from quoth.graph.replies import as_tool_text
from quoth.records import Result
from quoth.storage.ids import new_thread_id

if TYPE_CHECKING:
    from quoth.graph.compiled import QuothGraph

DESCRIPTION = (
    "Ask the user's documents one specific question that makes sense by itself. Gives exact quotes with their "
    "sources, or a refusal. After a refusal, do not guess: say that the documents do not answer it."
)


def as_tool(graph: "QuothGraph", *, name: str = "ask_documents", description: str = DESCRIPTION) -> BaseTool:
    """A read-only tool. Its message has the answer and the sources as text, and the whole record as its artifact.

    Each call is a new thread, since the agent keeps the conversation. The agent's `configurable.owner` owns it.
    """

    def ask(question: str, config: RunnableConfig) -> tuple[str, dict[str, Any]]:
        owner = {key: value for key, value in config.get("configurable", {}).items() if key == "owner"}
        own: RunnableConfig = {"configurable": {**owner, "thread_id": new_thread_id()}}
        # Under the agent's config this would run as a subgraph, and write into the agent's checkpoints and stream.
        apart = contextvars.copy_context()
        apart.run(var_child_runnable_config.set, None)
        result = Result.model_validate(apart.run(lambda: graph.invoke({"question": question}, own)))
        return as_tool_text(result), result.model_dump(mode="json")

    return StructuredTool.from_function(
        ask, name=name, description=description, response_format="content_and_artifact", metadata={"read_only": True}
    )
