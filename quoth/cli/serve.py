"""`quoth serve`: the HTTP API and the web page."""

import argparse
import signal
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING

from quoth.extras import missing_extra

if TYPE_CHECKING:
    from quoth.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address; any but loopback needs QUOTH_API_TOKENS")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="the port, or 0 for any (default: 8000)")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise missing_extra("serve")
    from quoth.cli.session import open_graph
    from quoth.cli.terminal import show, show_warnings
    from quoth.server.app import create_app
    from quoth.server.listening import listen, server_for, url_of

    # uvicorn finishes its requests and then raises the signal again. By default that would skip closing the graph.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with listen(args.host, args.port, settings) as listener, open_graph(settings, vectors="background") as graph:
        server, index = server_for(create_app(graph)), graph.app.folder_index
        # A fault of set-up ends the command here, and the first question waits for no model.
        show_warnings(warning["message"] for warning in index.refresh().warnings())
        graph.app.encoders.load()
        index.warm()
        show(f"Serving {settings.corpus_key} at {url_of(listener)}", wrap=False)
        server.run([listener])
    return 0
