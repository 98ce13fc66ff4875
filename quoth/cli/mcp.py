"""`quoth mcp`: the MCP server, on standard input and output."""

import argparse
from importlib.util import find_spec
from typing import TYPE_CHECKING

from quoth.extras import missing_extra

if TYPE_CHECKING:
    from quoth.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes the settings and nothing else."""


def run(args: argparse.Namespace, settings: "Settings") -> int:
    if not find_spec("mcp"):
        raise missing_extra("mcp")
    settings.check_corpus()
    from quoth.cli.session import open_graph
    from quoth.server.mcp_tools import create_mcp_server

    # Nothing is indexed or loaded before the first call: a client gives the handshake only a few seconds.
    with open_graph(settings, vectors="background") as graph:
        create_mcp_server(graph).run("stdio")
    return 0
