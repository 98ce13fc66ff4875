"""The flags that every subcommand takes. Each is a setting."""

import argparse
from typing import Any

from quoth.errors import QuothError

COMMON = {
    "corpus": ("DIR", "the documents; repeatable (default: the working directory)"),
    "home": ("DIR", "where threads and indexes are kept"),
    "model": ("NAME", "a chat model, of Ollama's or of the server at --openai-url"),
    "ollama_url": ("URL", "where Ollama listens"),
    "openai_url": ("URL", "an OpenAI-compatible server to ask in place of Ollama"),
    "owner": ("NAME", "whose threads and memory to use"),
}
PER_TURN = {
    "style": ("quote|write", "quote the sources, or have the chat model write over the quotes"),
    "length": ("auto|brief|full", "how much to quote"),
    "strictness": ("0..1", "higher answers less often, and is right more often"),
    "retrieval": ("prefix|tool|off", "when to search"),
    "files": ("PATH", "answer only from this file or folder of the corpus; repeatable"),
}
REPEATABLE = ("corpus", "files")


def add_common(parser: argparse.ArgumentParser) -> None:
    """Add the flags for where things are, and `--set` for any other setting."""
    group = parser.add_argument_group("settings")
    _add(group, COMMON)
    group.add_argument(
        "--set", action="append", default=argparse.SUPPRESS, metavar="NAME=VALUE", help="any other setting; repeatable"
    )
    parser.add_argument("--traceback", action="store_true", default=argparse.SUPPRESS, help="show where an error arose")


def add_per_turn(parser: argparse.ArgumentParser) -> None:
    """Add the flags for how questions are answered."""
    _add(parser.add_argument_group("answers"), PER_TURN)


def add_files(parser: argparse.ArgumentParser) -> None:
    """Add `--file` alone."""
    _add(
        parser.add_argument_group("evidence"),
        {"files": ("PATH", "use only this file or folder of the corpus; repeatable")},
    )


def settings_given(args: argparse.Namespace) -> dict[str, Any]:
    """The settings that were given as flags."""
    given = {}
    for pair in getattr(args, "set", []):
        name, equals, value = pair.partition("=")
        if not equals:
            raise QuothError(f"--set {pair} has no value. Write --set {pair}=VALUE.")
        given[name.strip().replace("-", "_")] = value
    return given | {name: getattr(args, name) for name in COMMON | PER_TURN if hasattr(args, name)}


def options_given(args: argparse.Namespace) -> dict[str, Any]:
    """The flags that are a turn's options. Passed as such, they come before a remembered preference."""
    return {name: value for name, value in settings_given(args).items() if name in (*PER_TURN, "consult")}


def _add(group: argparse._ArgumentGroup, flags: dict[str, tuple[str, str]]) -> None:
    # With no default, a nested subcommand does not undo a flag that was given before it.
    for name, (metavar, purpose) in flags.items():
        spellings = ["--file", "--files"] if name == "files" else [f"--{name.replace('_', '-')}"]
        action = "append" if name in REPEATABLE else "store"
        group.add_argument(
            *spellings, dest=name, action=action, metavar=metavar, help=purpose, default=argparse.SUPPRESS
        )
