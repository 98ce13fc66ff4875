"""`quoth tools`: each tool, its class and its arguments."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quoth.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the list as JSON")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.session import open_app
    from quoth.cli.terminal import show, show_json
    from quoth.tools.registry import classify

    with open_app(settings) as app:
        toolbox = app.deps.toolbox
    tools = toolbox.tools.values()
    if args.json:
        show_json(
            [
                {"name": tool.name, "class": classify(tool), "arguments": tool.args, "description": tool.description}
                for tool in tools
            ]
        )
        return 0
    for tool in tools:
        limit = "" if toolbox.is_trusted(tool.name) else ", given only the user's own words"
        show((f"{tool.name}({', '.join(tool.args)})", "bold"), (f"  {classify(tool)}{limit}", "green"))
        show(tool.description, margin="    ")
    return 0
