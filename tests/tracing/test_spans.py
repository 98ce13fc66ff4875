"""The spans of real turns, and what leaves the machine."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langsmith.utils import tracing_is_enabled
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from quoth import Threads
from quoth.cli.steps import replay_lines
from quoth.testing import ScriptedChatModel
from tests.threads.asking import ATTACK, LOOP, REFUNDS, SUM, ask, on


def read_spans(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("way", ["invoke", "ainvoke"])
def test_spans_nest_from_turn_to_node_to_tool(make_graph, tmp_path, way):
    ran = getattr(make_graph(trace_file=tmp_path / "spans.jsonl"), way)({"question": SUM}, on("t"))
    assert (asyncio.run(ran) if way == "ainvoke" else ran)["status"] == "answered"
    spans = read_spans(tmp_path / "spans.jsonl")
    names = {span["context"]["span_id"]: span["name"] for span in spans}
    parents = [(span["name"], names.get(span["parent_id"])) for span in spans]
    assert [name for name, parent in parents if parent == "invoke_agent quoth"] == [f"node {node}" for node in LOOP]
    assert ("execute_tool calculator", "node act") in parents
    assert parents[-1] == ("invoke_agent quoth", None)
    assert spans[-1]["attributes"]["gen_ai.conversation.id"] == "t"
    assert spans[-2]["attributes"]["quoth.status"] == "answered" and spans[-2]["attributes"]["quoth.decision"]


def test_a_model_call_has_a_span_and_is_replayed_and_neither_holds_a_secret(make_graph, tmp_path):
    model = ScriptedChatModel(replies=["first mumble", "second mumble"])
    graph = make_graph(model=model, consult="always", trace_file=tmp_path / "spans.jsonl")
    assert ask(graph, f"{REFUNDS} token=hunter22")["reason"] == "invalid_output"
    spans = read_spans(tmp_path / "spans.jsonl")
    names = {span["context"]["span_id"]: span["name"] for span in spans}
    assert [names[span["parent_id"]] for span in spans if span["name"].startswith("chat ")] == ["node plan"] * 2

    shown = "\n".join(replay_lines(Threads(graph).replay("t")))
    assert "saw:" in shown and "said: first mumble" in shown and "said: second mumble" in shown
    assert "hunter22" not in f"{shown} {spans} {model.prompts}"


def test_a_blocked_message_leaves_no_text_and_no_call(make_graph, tmp_path):
    ask(make_graph(model=ScriptedChatModel(replies=[]), consult="always", trace_file=tmp_path / "spans.jsonl"), ATTACK)
    names = [span["name"] for span in read_spans(tmp_path / "spans.jsonl")]
    assert names == ["node retrieve", "node refuse", "invoke_agent quoth"]
    assert ATTACK not in (tmp_path / "spans.jsonl").read_text()


def test_a_collector_gets_spans_without_secrets_or_addresses(make_graph, monkeypatch):
    received = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collector) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
            graph = make_graph()
            ask(graph, "I am ann@example.org and my password is hunter2. Can I get a refund?")
            graph.app.tracer.close()
        finally:
            server.shutdown()
    sent = str(received)
    assert "I am [email] and my password is [redacted]." in sent and "node retrieve" in sent
    assert "hunter2" not in sent and "ann@" not in sent


def test_langsmith_stays_off_though_it_is_on_for_the_rest_of_the_program(make_graph, monkeypatch):
    seen = set()

    class Watcher(BaseCallbackHandler):
        def on_chain_start(self, *args, **kwargs):
            seen.add(tracing_is_enabled())

    monkeypatch.setattr("langsmith._internal._context._GLOBAL_TRACING_ENABLED", "local")  # on, but sending nothing
    graph, config = make_graph(), {**on("t"), "callbacks": [Watcher()]}
    for _ in graph.stream({"question": SUM}, config):
        assert tracing_is_enabled()
    asyncio.run(graph.ainvoke({"question": SUM}, config))
    assert seen == {False}
