"""Where spans go. Imported only when export is on."""

import logging
import os
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import (
    BatchSpanProcessor,
    ConsoleSpanExporter,
    SimpleSpanProcessor,
    SpanExporter,
    SpanExportResult,
)

from quoth import __version__
from quoth.deadline import Overdue, within
from quoth.errors import QuothError

_LAST_SPANS_WAIT = 1.0  # seconds


class FileExporter(SpanExporter):
    """Appends one line of JSON for each span, in one write, so that processes can share the private file."""

    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = os.fdopen(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab", buffering=0)
            if path.is_file():  # an earlier release left it readable by all
                with suppress(PermissionError):
                    path.chmod(path.stat().st_mode & ~0o007)
        except OSError as error:
            raise QuothError(f"Cannot write {path} ({error.strerror}). Choose another trace_file.") from error

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        """Write the spans."""
        self._file.write("".join(span.to_json(indent=None) + "\n" for span in spans).encode())
        return SpanExportResult.SUCCESS

    def shutdown(self) -> None:
        """Close the file."""
        self._file.close()


def make_provider(file: Path | None, exporters: Collection[str]) -> TracerProvider:
    """A provider of our own: the global one belongs to the program that quoth runs in."""
    named = Resource.create()
    unnamed = str(named.attributes["service.name"]).startswith("unknown_service")
    ours = Resource({"service.name": "quoth", "service.version": __version__} if unnamed else {})
    provider = TracerProvider(resource=named.merge(ours), shutdown_on_exit=False)
    if file:
        provider.add_span_processor(SimpleSpanProcessor(FileExporter(file)))
    if "console" in exporters:
        provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=sys.stderr)))
    if "otlp" in exporters:
        provider.add_span_processor(BatchSpanProcessor(_otlp_exporter()))
    return provider


def shut_down(provider: TracerProvider) -> None:
    """Send the last spans. The exporter would retry a dead collector for ten seconds, so it is given less."""
    if os.environ.get("OTEL_EXPORTER_OTLP_TRACES_TIMEOUT") or os.environ.get("OTEL_EXPORTER_OTLP_TIMEOUT"):
        provider.shutdown()
        return
    try:
        within(_LAST_SPANS_WAIT, provider.shutdown)
    except Overdue:
        logging.getLogger(__name__).warning(
            "The last spans were dropped, since the collector did not take them in %g s. "
            "Check OTEL_EXPORTER_OTLP_ENDPOINT, or set OTEL_EXPORTER_OTLP_TIMEOUT to wait longer.",
            _LAST_SPANS_WAIT,
        )
    except RuntimeError:  # from Python 3.12 on, no thread can start while the interpreter exits
        provider.shutdown()


def _otlp_exporter() -> SpanExporter:
    protocol = os.environ.get("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or os.environ.get("OTEL_EXPORTER_OTLP_PROTOCOL")
    if protocol == "grpc":
        from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as grpc  # Chroma requires it

        return grpc.OTLPSpanExporter()
    from opentelemetry.exporter.otlp.proto.http import trace_exporter as http

    return http.OTLPSpanExporter()
