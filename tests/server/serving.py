"""Real servers on loopback: the application on a thread, and `quoth serve` as a process."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx

REFUND = "How long is the refund window?"
TOKENS = {"ann": "ann-0123456789abcdef", "bob": "bob-0123456789abcdef"}


def bearer(owner):
    return {"Authorization": f"Bearer {TOKENS[owner]}"}


def client_of(url, **options):
    return httpx.Client(base_url=url, trust_env=False, timeout=120, **options)


def events_of(response):
    """The server-sent events, as (name, data), each as soon as it arrives."""
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))


@contextmanager
def served(graph, port=0):
    """A client of the graph's application."""
    from quoth.server.app import create_app
    from quoth.server.listening import listen, server_for, url_of

    server = server_for(create_app(graph))
    with listen("127.0.0.1", port, graph.app.settings) as listener, client_of(url_of(listener)) as client:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield client
        finally:
            server.should_exit = True
            thread.join()


def environment_with(settings):
    return os.environ | {f"QUOTH_{name.upper()}": str(value) for name, value in settings.items()}


@contextmanager
def replica(**settings):
    """`quoth serve` once it is ready, as the process and its address."""
    command = [sys.executable, "-m", "quoth.cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment_with(settings)) as process:
        try:
            announcement = process.stdout.readline()
            assert announcement.startswith("Serving"), "quoth serve did not start"
            yield process, announcement.split()[-1]
        finally:
            process.terminate()
