"""Which seam a chat model gets. Ollama's client is imported only if it is needed."""

import sys

from langchain_core.language_models import BaseChatModel

from quoth.errors import QuothError
from quoth.models.chat import Chat
from quoth.settings import Settings
from quoth.tracing.spans import Tracer


def open_chat(settings: Settings, tracer: Tracer, model: BaseChatModel | None) -> Chat:
    """The given model, or else the Ollama model that the settings name. No server is contacted yet."""
    if model is not None and not isinstance(model, BaseChatModel):
        raise QuothError(f"model is a {type(model).__name__}. Give an Ollama model's name or a LangChain chat model.")
    if model is not None and "langchain_ollama" not in sys.modules:
        return Chat(model, settings, tracer)
    from langchain_ollama import ChatOllama

    from quoth.models.ollama import OllamaChat

    if model is None or isinstance(model, ChatOllama):
        return OllamaChat(settings, tracer, model)
    return Chat(model, settings, tracer)
