"""The tracer alone."""

import json
import socket
import subprocess
import sys
from contextlib import closing

import pytest

from quoth.errors import QuothError
from quoth.settings import Settings
from quoth.tracing.spans import Tracer


def test_with_export_off_opentelemetry_is_not_even_imported():
    script = """
import sys
from quoth.settings import Settings
from quoth.tracing.spans import Tracer
with Tracer(Settings()).node("plan") as span:
    span.set({"a": 1})
print("opentelemetry" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_the_exporter_none_overrides_an_endpoint(monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:4318")
    monkeypatch.setenv("OTEL_TRACES_EXPORTER", "none")
    with Tracer(Settings()).node("plan") as span:
        assert not span.exported


def test_calls_follow_the_conventions_and_an_error_leaves_only_its_type(tmp_path):
    tracer = Tracer(Settings(trace_file=tmp_path / "spans.jsonl"))
    with tracer.model("tiny") as span:
        span.set({"gen_ai.usage.input_tokens": 12, "absent": None})
    with pytest.raises(ValueError), tracer.tool("lookup", {"to": "x\nann@example.org", "password": "hunter2"}):
        raise ValueError("hunter2")
    tracer.close()

    text = (tmp_path / "spans.jsonl").read_text()
    model, tool = map(json.loads, text.splitlines())
    assert (model["name"], model["kind"]) == ("chat tiny", "SpanKind.CLIENT")
    assert model["attributes"] == {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "tiny",
        "gen_ai.usage.input_tokens": 12,
    }
    assert (tool["status"]["status_code"], tool["attributes"]["error.type"]) == ("ERROR", "ValueError")
    assert "hunter2" not in text and "ann@" not in text


@pytest.mark.parametrize("existing", [False, True])
def test_a_trace_file_is_not_for_everyone_to_read(tmp_path, existing):
    path = tmp_path / "spans.jsonl"
    if existing:
        path.touch(0o644)
    with closing(Tracer(Settings(trace_file=path))) as tracer, tracer.node("plan"):
        pass
    assert path.stat().st_mode & 0o777 == (0o640 if existing else 0o600)


def test_a_collector_that_never_answers_is_left_behind(monkeypatch, caplog):
    monkeypatch.setattr("quoth.tracing.export._LAST_SPANS_WAIT", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with closing(Tracer(Settings())) as tracer, tracer.node("plan"):
            pass
        assert "The last spans were dropped" in caplog.text


def test_an_unwritable_trace_file_names_the_setting(tmp_path):
    with pytest.raises(QuothError, match="another trace_file"), Tracer(Settings(trace_file=tmp_path)).node("plan"):
        pass
