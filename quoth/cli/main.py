"""The `quoth` command: parse, load the settings, run one subcommand, and turn faults into one line."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from quoth import __version__
from quoth.cli.flags import add_common, settings_given
from quoth.cli.startup import (
    MOSTLY_UNUSED,
    defer_packages,
    defer_pydantic_models,
    no_garbage_collection,
    skip_httpx_command_line,
)

# Each is a module of this package, with `add_arguments(parser)` and `run(args, settings) -> exit code`.
COMMANDS = {
    "ask": "answer a question, or a batch of them",
    "chat": "hold a conversation in the terminal",
    "check": "hold a text against the documents, sentence by sentence",
    "grid": "ask the same questions of every document, and get a table",
    "search": "show the passages that best match a query",
    "index": "bring the index up to date",
    "threads": "list, show, replay, fork, resume, export and delete threads",
    "memory": "show or erase what is remembered across threads",
    "eval": "measure the answers on a file of cases",
    "tools": "list the tools",
    "diagram": "draw the graph",
    "doctor": "check the set-up",
    "serve": "serve the HTTP API and the web page",
    "mcp": "serve the MCP tools on standard input and output",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Exit 0 when answered or done, 1 when refused or not supported, 2 on an error."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    parser = build_parser(arguments[0] if arguments else None)
    args = parser.parse_args(arguments)
    if args.command is None:
        parser.print_help()
        return 2
    try:
        return _run(args, own_process=argv is None)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # `quoth ... | head`
        _drop_output()
        return 141
    except SystemExit:
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception. Left to Python, it would exit with 1.
        _report(error, traceback=hasattr(args, "traceback"))
        return 2


def build_parser(command: str | None) -> argparse.ArgumentParser:
    """The parser, with the arguments of `command` alone, so that no other subcommand is imported."""
    parser = argparse.ArgumentParser(
        prog="quoth",
        description="Ask a folder of documents a question. Get the sentences that answer it, or a refusal.",
    )
    parser.add_argument("--version", action="version", version=f"quoth {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        subparser = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        if name == command:
            import_module(f"quoth.cli.{name}").add_arguments(subparser)
            add_common(subparser)
    return parser


def _run(args: argparse.Namespace, own_process: bool) -> int:
    with no_garbage_collection():
        from quoth.cli.progress import terminal_progress
        from quoth.settings import load_settings

        settings = load_settings(**settings_given(args))
    if own_process:
        skip_httpx_command_line()
        if args.command in ("ask", "search") and not settings.model:  # a chat model's seconds would hide the gain
            defer_pydantic_models()
            defer_packages(*MOSTLY_UNUSED)
    try:
        code: int = import_module(f"quoth.cli.{args.command}").run(args, settings)
    finally:
        terminal_progress().clear()
    sys.stdout.flush()
    return code


def _report(error: BaseException, traceback: bool) -> None:
    from quoth.cli.errors import describe
    from quoth.cli.terminal import show_error

    try:
        sys.stdout.flush()
    except OSError:  # a full disk
        _drop_output()
    if traceback:
        sys.excepthook(type(error), error, error.__traceback__)
    show_error(f"quoth: {describe(error)}")


def _drop_output() -> None:
    """What is still buffered cannot be written, and Python would complain again on flushing at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
