"""Where spans go. Imported only when export is on."""

import os
import sys
from collections.abc import Collection, Sequence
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
from quoth.errors import QuothError


class FileExporter(SpanExporter):
    """Appends one line of JSON for each span, in one write, so that processes can share the file."""

    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("ab", buffering=0)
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
    provider = TracerProvider(resource=named.merge(ours))
    if file:
        provider.add_span_processor(SimpleSpanProcessor(FileExporter(file)))
    if "console" in exporters:
        provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=sys.stderr)))
    if "otlp" in exporters:
        provider.add_span_processor(BatchSpanProcessor(_otlp_exporter()))
    return provider


def _otlp_exporter() -> SpanExporter:
    protocol = os.environ.get("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or os.environ.get("OTEL_EXPORTER_OTLP_PROTOCOL")
    if protocol == "grpc":
        from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as grpc  # Chroma requires it

        return grpc.OTLPSpanExporter()
    from opentelemetry.exporter.otlp.proto.http import trace_exporter as http

    return http.OTLPSpanExporter()
