"""Which planner and writer a graph gets."""

from typing import TYPE_CHECKING

from quoth.models.protocols import Readers
from quoth.planners.builtin import BuiltinPlanner
from quoth.planners.claims import ClaimPlanner
from quoth.planners.contract import Planner
from quoth.planners.quoting import Quoter
from quoth.retrieval.ranking import Searcher
from quoth.settings import Settings
from quoth.tracing.spans import Tracer
from quoth.writing.contract import Writer

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


def planner_and_writer(
    settings: Settings, searcher: Searcher, readers: Readers, tracer: Tracer, model: "BaseChatModel | None"
) -> tuple[Planner, Writer | None]:
    """The built-in planner alone, or a chat model over it when one is given or named in the settings."""
    builtin = BuiltinPlanner(Quoter(searcher.index, readers, keep_order=bool(searcher.preferred)))
    if model is None and not settings.model:
        return ClaimPlanner(builtin, readers), None
    from quoth.models.chat_choice import open_chat
    from quoth.planners.chat.planner import ChatPlanner
    from quoth.writing.writer import ChatWriter

    chat = open_chat(settings, tracer, model)
    planner = ChatPlanner(chat, builtin, searcher, native_only=settings.tool_calls == "native")
    return ClaimPlanner(planner, readers), ChatWriter(chat, readers)
