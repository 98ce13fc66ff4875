"""`quoth chat`: the prompt and its loop."""

import argparse
import io
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from quoth.cli.flags import add_per_turn, options_given

if TYPE_CHECKING:
    from quoth.graph.compiled import QuothGraph
    from quoth.settings import Settings

HISTORY_LINES = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the flags."""
    parser.add_argument("--thread", metavar="ID", help="continue this thread, or start it")
    add_per_turn(parser)


def run(args: argparse.Namespace, settings: "Settings") -> int:
    """Talk until /quit or the end of the input."""
    from quoth.cli.conversation import Conversation
    from quoth.cli.session import open_graph
    from quoth.cli.terminal import show

    with open_graph(settings, vectors="background", preload=True) as graph:
        conversation = Conversation(graph, args.thread, options_given(args))
        read = _editor(graph) if sys.stdin.isatty() and sys.stdout.isatty() else _piped()
        conversation.greet()
        while not conversation.over:
            try:
                conversation.handle_line(read())
            except KeyboardInterrupt:
                show("Cancelled. /quit or Ctrl-D leaves.")
            except EOFError:
                break
    return 0


def _editor(graph: "QuothGraph") -> Callable[[], str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.history import InMemoryHistory

    from quoth.cli.conversation import COMMANDS
    from quoth.nodes.turn import BLOCKED_PLACEHOLDER

    # The history is the transcripts: it is redacted as they are, and deleting a thread deletes its lines.
    asked = graph.app.storage.transcripts.recent_questions(graph.app.settings.owner, HISTORY_LINES)
    history = InMemoryHistory(
        [line for line in reversed(dict.fromkeys(asked)) if line not in ("", BLOCKED_PLACEHOLDER)]
    )
    completer = WordCompleter(list(COMMANDS), sentence=True)
    session: PromptSession[str] = PromptSession(history=history, completer=completer, complete_while_typing=False)
    return lambda: session.prompt("\n> ")


def _piped() -> Callable[[], str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    return input
