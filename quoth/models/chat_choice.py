"""Which kind of `Chat` a model gets. A server's client is imported only if it is needed."""

import sys
from importlib.util import find_spec

from langchain_core.language_models import BaseChatModel

from quoth.errors import QuothError
from quoth.extras import missing_extra
from quoth.models.chat import Chat
from quoth.settings import Settings
from quoth.tracing.spans import Tracer


def open_chat(settings: Settings, tracer: Tracer, model: BaseChatModel | None) -> Chat:
    """The given model, or else the one that the settings name. No server is contacted yet."""
    if model is not None and not isinstance(model, BaseChatModel):
        raise QuothError(f"model is a {type(model).__name__}. Give a model's name or a LangChain chat model.")
    if model is None and settings.openai_url:
        _require_openai()
        from quoth.models.openai_server import OpenAIChat

        return OpenAIChat(settings, tracer)
    if model is not None and "langchain_ollama" not in sys.modules:
        return Chat(model, settings, tracer)
    from langchain_ollama import ChatOllama

    from quoth.models.ollama import OllamaChat

    if model is None or isinstance(model, ChatOllama):
        return OllamaChat(settings, tracer, model)
    return Chat(model, settings, tracer)


def check_model(settings: Settings) -> str:
    """A line about the named model, for `quoth doctor`. Raises `QuothError`, with the fix, if it cannot be used."""
    if settings.openai_url:
        _require_openai()
        from quoth.models import openai_server

        return openai_server.check_model(settings)
    from quoth.models import ollama

    return ollama.check_model(settings)


def _require_openai() -> None:
    if find_spec("langchain_openai") is None:
        raise missing_extra("openai")
