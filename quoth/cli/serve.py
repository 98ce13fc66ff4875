"""`quoth serve`: the HTTP API and the web page."""

import argparse
import signal
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING

from quoth.errors import missing_extra

if TYPE_CHECKING:
    from quoth.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address; any but loopback needs QUOTH_API_TOKENS")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="the port, or 0 for any (default: 8000)")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise missing_extra("serve")
    from quoth.cli.render import safe
    from quoth.cli.session import open_index
    from quoth.graph.build import assemble
    from quoth.server.app import create_app
    from quoth.server.listening import listen, server_for, url_of

    # uvicorn finishes its requests and then raises the signal again. By default that would skip closing the graph.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with listen(args.host, args.port, settings) as listener:
        encoders, index = open_index(settings, vectors="background")
        with assemble(settings, encoders, index) as graph:
            server = server_for(create_app(graph))
            # A fault of set-up ends the command here, and the first question waits for no model.
            for warning in index.refresh().warnings():
                print("warning:", safe(warning["message"]), file=sys.stderr)
            for encoder in encoders.all():
                encoder.load()
            index.warm()
            print(f"Serving {safe(settings.corpus_key)} at {url_of(listener)}", flush=True)
            server.run([listener])
    return 0
