"""What `quoth chat` does with each line: a question, a greeting or a command."""

import re
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from quoth.citations import reference
from quoth.cli.context import show_in_context
from quoth.cli.courtesies import courteous_reply
from quoth.cli.progress import terminal_progress
from quoth.cli.render import show_passages, show_reference, show_result
from quoth.cli.search import find
from quoth.cli.steps import replay_lines
from quoth.cli.terminal import show, show_error, show_lines, show_warnings
from quoth.cli.text import shortened
from quoth.cli.threads import save_export
from quoth.errors import NotFoundError, QuothError
from quoth.graph.compiled import QuothGraph
from quoth.records import Citation, Result
from quoth.settings.model import Options, explain
from quoth.storage.ids import ThreadKey, new_thread_id
from quoth.storage.transcripts import Turn
from quoth.threads.threads import Threads

COMMANDS = {
    "/help": ("", "show this list"),
    "/new": ("", "start a new thread"),
    "/why": ("", "show how the last turn was decided"),
    "/sources": ("", "show the last turn's quotes in full"),
    "/search": ("WORDS", "list the passages that match best"),
    "/strictness": ("[0..1]", "higher answers less, and is right more often"),
    "/retrieval": ("[prefix|tool|off]", "search first, when the planner asks, or never"),
    "/remember": ("[NAME] VALUE", "keep a preference, such as: /remember brief"),
    "/forget": ("[WHAT]", "erase a preference, preferences, episodes or all"),
    "/save": ("[FILE]", "write this thread as Markdown, or to a .json file"),
    "/quit": ("", "leave; so does Ctrl-D. Ctrl-C cancels a turn"),
}
_COMMAND = re.compile(r"/[a-z?]*", re.IGNORECASE)  # a question may start with a path, such as /etc/hosts
_NUMBER = re.compile(r"\[?([0-9]{1,2})\]?")
_PREFERENCE_OF = {"brief": "length", "full": "length", "quote": "style", "write": "style"}


class Conversation:
    """One sitting: the current thread, and the options chosen for its turns."""

    def __init__(self, graph: QuothGraph, thread_id: str | None, options: dict[str, Any]) -> None:
        self.over = False
        self._graph = graph
        self._threads = Threads(graph)
        self._key = ThreadKey.of(self._threads.owner, new_thread_id() if thread_id is None else thread_id)
        self._options = options
        self._listed: list[Citation] = []  # what a typed number opens

    def greet(self) -> None:
        """Say which thread this is, and where it had got to."""
        corpus = self._graph.app.settings.corpus_key
        show((f"Ask about {corpus}. Thread {self._key.thread_id}; /help lists the commands.", "dim"))
        with suppress(NotFoundError):
            last = self._last_turn()
            self._listed = _sources_of(last.result)
            show((f"Going on after turn {last.turn}: {shortened(last.question, 200)}", "dim"))

    def handle_line(self, line: str) -> None:
        """Act on one line. A fault is reported, and the conversation goes on."""
        line = line.strip()
        first, _, rest = line.partition(" ")
        number = int(found[1]) if (found := _NUMBER.fullmatch(line)) else 0
        try:
            if _COMMAND.fullmatch(first):
                self._command(first.lower(), rest.strip())
            elif 0 < number <= max(len(self._listed), 9):  # a larger one, such as an error code, is a question
                self._open(number)
            elif reply := courteous_reply(line):
                show(reply)
            elif line:
                result = self._ask(line)
                self._listed = _sources_of(result)
                show_result(result, numbered=True)
        except QuothError as error:
            show_error(str(error))

    def _ask(self, question: str) -> Result:
        # Without the "custom" mode, LangGraph runs each node on this thread, where Ctrl-C reaches it at once.
        given = {"question": question, "options": self._options}
        stream = self._graph.stream(given, self._key.config(), stream_mode=["tasks", "values"])
        state: dict[str, Any] = {}
        try:
            with closing(cast(Any, stream)):
                for mode, chunk in stream:
                    if mode == "values":
                        state = chunk
                    elif "input" in chunk:
                        terminal_progress().status(f"{chunk['name']}…")
        finally:
            terminal_progress().clear()
        return Result.model_validate(state)

    def _command(self, name: str, argument: str) -> None:
        match name:
            case "/help" | "/?":
                rows = [(f"{command} {takes}", does) for command, (takes, does) in COMMANDS.items()]
                rows.insert(0, ("1, 2, 3…", "open that source or passage in its context"))
                show_lines((f"{typed:<30}{does}" for typed, does in rows), wrap=False)
            case "/new":
                self._key, self._listed = self._key._replace(thread_id=new_thread_id()), []
                show(f"New thread {self._key.thread_id}.")
            case "/why":
                show_lines(replay_lines(self._threads.replay(self._key.thread_id, self._last_turn().turn)))
            case "/sources":
                self._sources()
            case "/search":
                self._search(argument)
            case "/retrieval" | "/strictness":
                self._option(name[1:], argument)
            case "/remember":
                self._remember(argument)
            case "/forget":
                show(f"Entries erased: {self._threads.forget(argument.lower() or 'preferences')}.")
            case "/save":
                self._save(argument)
            case "/quit" | "/exit":
                self.over = True
            case _:
                raise QuothError(f"There is no command {name}. /help lists them.")

    def _open(self, number: int) -> None:
        if number > len(self._listed):
            raise QuothError(f"No source [{number}] is listed. Type the number of one that is, or ask a question.")
        cited, *later = self._listed[number - 1 :]
        # A table's header is cited only for the sake of the row after it.
        show_in_context(later[0] if cited.header and later else cited, self._graph.app.index)

    def _sources(self) -> None:
        self._listed = _sources_of(self._last_turn().result)
        for number, citation in enumerate(self._listed, 1):
            show_reference(reference(citation), f"[{number}] ")
            show(citation.quote, margin="    ")
        if not self._listed:
            show("The last turn had no sources.")

    def _search(self, query: str) -> None:
        hits = find(self._graph.app, query, self._chosen(self._options).files)
        self._listed = [*hits.passages]
        show_passages((f"[{number}] ", hit) for number, hit in enumerate(self._listed, 1))
        show_warnings(warning.message for warning in hits.warnings)

    def _option(self, name: str, value: str) -> None:
        """Show an option, after setting it for this sitting if a value is given."""
        wanted = {**self._options, name: value} if value else self._options
        show(f"{name.capitalize()} is {getattr(self._chosen(wanted), name)}.")
        self._options = wanted

    def _chosen(self, options: dict[str, Any]) -> Options:
        app = self._graph.app
        try:
            return app.settings.for_turn(app.deps.memory.preferences(self._key.owner) | options)
        except ValidationError as error:
            raise QuothError(explain(error, Options, "option")) from None

    def _remember(self, argument: str) -> None:
        words = re.findall(r"[^\s=:]+", argument.lower())
        named = [(_PREFERENCE_OF[word], word) for word in words if word in _PREFERENCE_OF]
        if len(words) == 2 and words[0] in Options.model_fields:
            named = [(words[0], words[1])]
        if words and len(named) != 1:
            raise QuothError(f"Write /remember brief, or /remember NAME VALUE for: {', '.join(Options.model_fields)}.")
        for name, value in named:
            self._threads.remember(name, value)
            self._options.pop(name, None)  # a flag given at the start would hide it
        kept = [f"{preference.name} = {preference.value}" for preference in self._threads.memory().preferences]
        show(f"Remembered: {', '.join(kept) or 'nothing yet'}.")

    def _save(self, name: str) -> None:
        stem = re.sub(r"[^\w-]", "-", self._key.thread_id)
        turn = self._last_turn().turn
        path = Path(name.strip("\"'") or f"quoth-{stem}-{turn}.md")
        save_export(self._threads, self._key.thread_id, path, "json" if path.suffix.lower() == ".json" else "markdown")
        show(f"Saved {path}.", wrap=False)

    def _last_turn(self) -> Turn:
        with suppress(NotFoundError, IndexError):
            return self._threads.show(self._key.thread_id).transcript[-1]
        raise NotFoundError("This thread has no answer yet. Ask a question first.")


def _sources_of(result: Result) -> list[Citation]:
    return result.citations or result.nearest
