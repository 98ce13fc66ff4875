"""A server on loopback that speaks Ollama's protocol and its OpenAI-compatible one, well or badly."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StandInOllama(ThreadingHTTPServer):
    """Each chat request gets the next of `replies`: a function of the handler, such as those below."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.describe = describes("completion")
        self.replies, self.chats, self.keys, self.headers_seen = [], [], [], []
        self.closing, self.client_left = threading.Event(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.headers_seen.append(self.headers)
        self.server.describe(self)

    def do_POST(self):
        self.server.headers_seen.append(self.headers)
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with suppress(ConnectionError):
            if self.path == "/api/show":
                self.server.describe(self)
            else:
                self.server.chats.append(self.body)
                self.server.keys.append(self.headers["Authorization"])
                self.server.replies.pop(0)(self)

    def begin(self, status=200, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def line(self, record):
        self.wfile.write(json.dumps(record).encode() + b"\n")

    def part(self, content="", tool_calls=None, logprobs=None, **ending):
        message = {"role": "assistant", "content": content, "tool_calls": tool_calls}
        if self.path.startswith("/v1"):
            choice = {"index": 0, "delta": message, "finish_reason": ending.get("done_reason")}
            chunk = {
                "model": self.body["model"],
                "choices": [{**choice, "logprobs": logprobs and {"content": logprobs}}],
            }
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        else:
            self.line(
                {"model": self.body["model"], "message": message, "logprobs": logprobs, "done": bool(ending), **ending}
            )

    def log_message(self, *args):
        pass


def describes(*capabilities, **more):
    return answers(200, {"capabilities": capabilities, **more})


def answers(status, body, **headers):
    def reply(handler):
        handler.begin(status, **headers)
        handler.wfile.write(body.encode() if isinstance(body, str) else json.dumps(body).encode())

    return reply


def says(content, ending="stop", **headers):
    """With no `ending`, the stream stops without its last record."""

    def reply(handler):
        said = content(handler.body["messages"]) if callable(content) else content
        text = said if isinstance(said, str) else json.dumps(said)
        handler.begin(**headers)
        handler.part(text[:5])
        handler.part(text[5:])
        if ending:
            handler.part(done_reason=ending, prompt_eval_count=100, eval_count=10)

    return reply


def leans(**logprobs):
    """The first of these words, with the log-probabilities of all."""
    top = [{"token": token, "logprob": logprob} for token, logprob in logprobs.items()]

    def reply(handler):
        handler.begin()
        handler.part(top[0]["token"], logprobs=[{**top[0], "top_logprobs": top}])
        handler.part(done_reason="stop")

    return reply


def calls(name, arguments):
    def reply(handler):
        given = arguments(handler.body["messages"]) if callable(arguments) else arguments
        handler.begin()
        handler.part(tool_calls=[{"function": {"name": name, "arguments": given}}])
        handler.part(done_reason="stop")

    return reply


def hangs(handler):
    handler.server.closing.wait()


def drips(handler):
    handler.begin()
    try:
        while not handler.server.closing.wait(0.02):
            handler.part(" ")
    except ConnectionError:
        handler.server.client_left.set()


def crashes(handler):
    handler.begin()
    handler.part("{")
    handler.line({"error": "the runner stopped"})
