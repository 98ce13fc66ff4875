"""OpenTelemetry spans for a turn, its nodes and their calls, named by the GenAI conventions."""

import atexit
import json
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from quoth.settings import Settings
from quoth.storable import storable
from quoth.tracing.redact import redact_for_export

if TYPE_CHECKING:
    from opentelemetry import trace
    from opentelemetry.sdk.trace import TracerProvider

Attributes = Mapping[str, Any]
_LONGEST_VALUE = 4_000


class TraceSpan:
    """A span, or nothing at all when export is off. Whatever is set on it is redacted first."""

    def __init__(self, span: "trace.Span | None" = None) -> None:
        self._span = span
        self.exported = span is not None

    def set(self, attributes: Attributes) -> None:
        """Add attributes. None is left out, and a list or dict becomes JSON."""
        if self._span:
            self._span.set_attributes({key: _exported(value) for key, value in attributes.items() if value is not None})

    def current(self) -> AbstractContextManager[Any]:
        """Make this the parent of the spans that start inside the block."""
        if not self._span:
            return nullcontext()
        from opentelemetry.trace import use_span

        # An exception's text and traceback would get past the redaction.
        return use_span(self._span, record_exception=False, set_status_on_exception=False)


class Tracer:
    """Makes spans if a trace file or the standard `OTEL_*` variables ask for them."""

    def __init__(self, settings: Settings) -> None:
        self._file = settings.trace_file
        self._exporters = _exporters_asked_for()
        self._guard = threading.Lock()
        self._provider: TracerProvider | None = None

    @contextmanager
    def span(self, name: str, attributes: Attributes | None = None) -> Iterator[TraceSpan]:
        """A span around the block, under the current one."""
        with self._open(name, attributes or {}) as span, span.current():
            yield span

    def turn(self, thread_id: str | None) -> AbstractContextManager[TraceSpan]:
        """The span of one run. It is not made current, since a stream hands control back between steps."""
        attributes = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "quoth"}
        return self._open("invoke_agent quoth", {**attributes, "gen_ai.conversation.id": thread_id})

    def node(self, name: str) -> AbstractContextManager[TraceSpan]:
        """The span of one node."""
        return self.span(f"node {name}", {"quoth.node": name})

    def tool(self, name: str, arguments: Mapping[str, Any]) -> AbstractContextManager[TraceSpan]:
        """The span of one tool call."""
        attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
        return self.span(f"execute_tool {name}", {**attributes, "gen_ai.tool.call.arguments": arguments})

    def model(self, name: str) -> AbstractContextManager[TraceSpan]:
        """The span of one chat-model call."""
        return self.span(f"chat {name}", {"gen_ai.operation.name": "chat", "gen_ai.request.model": name})

    def close(self) -> None:
        """Send the spans that are still waiting."""
        with self._guard:
            provider, self._provider = self._provider, None
        if provider:
            from quoth.tracing.export import shut_down

            atexit.unregister(self.close)
            shut_down(provider)

    @contextmanager
    def _open(self, name: str, attributes: Attributes) -> Iterator[TraceSpan]:
        if not (self._file or self._exporters):
            yield TraceSpan()
            return
        from opentelemetry.trace import SpanKind, StatusCode

        from quoth.tracing.export import make_provider

        with self._guard:
            if self._provider is None:
                self._provider = make_provider(self._file, self._exporters)
                atexit.register(self.close)
            provider = self._provider
        kind = SpanKind.CLIENT if attributes.get("gen_ai.operation.name") == "chat" else SpanKind.INTERNAL
        started = provider.get_tracer("quoth").start_span(_exported(name), kind=kind)
        span = TraceSpan(started)
        try:
            span.set(attributes)
            yield span
        except Exception as error:
            from langgraph.errors import GraphBubbleUp

            if not isinstance(error, GraphBubbleUp):  # a pause is no failure
                span.set({"error.type": type(error).__name__})
                started.set_status(StatusCode.ERROR)
            raise
        finally:
            started.end()


def _exporters_asked_for() -> set[str]:
    named = {name.strip() for name in os.environ.get("OTEL_TRACES_EXPORTER", "").lower().split(",")} - {""}
    endpoint = os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT")
    return (named or ({"otlp"} if endpoint else set())) & {"otlp", "console"}


def _exported(value: Any) -> Any:
    if isinstance(value, bool | int | float):
        return value
    text = value if isinstance(value, str) else json.dumps(_redacted(value), ensure_ascii=False)
    return storable(redact_for_export(text))[:_LONGEST_VALUE]


def _redacted(value: Any) -> Any:
    """Redact before JSON's escapes can hide where a secret starts."""
    if isinstance(value, Mapping):
        return {str(key): _redacted(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted(item) for item in value]
    return value if isinstance(value, bool | int | float | None) else redact_for_export(str(value))
