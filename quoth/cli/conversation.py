"""What `quoth chat` does with each line: a question, a greeting or a command."""

import re
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from quoth.cli.render import paint, place, safe, show_result, wrapped
from quoth.cli.steps import replay_lines, shortened
from quoth.cli.threads import print_lines, save_export
from quoth.errors import NotFoundError, QuothError
from quoth.graph.compiled import QuothGraph
from quoth.records import Result
from quoth.settings.model import Options, explain
from quoth.storage.ids import ThreadKey, new_thread_id
from quoth.storage.transcripts import Turn
from quoth.threads.threads import Threads

COMMANDS = {
    "/help": ("", "show this list"),
    "/new": ("", "start a new thread"),
    "/why": ("", "show what each node saw and decided in the last turn"),
    "/sources": ("", "show the last turn's quotes in full"),
    "/retrieval": ("[prefix|tool|off]", "search before planning, when the planner asks, or never"),
    "/remember": ("[NAME] VALUE", "keep a preference for every thread, such as: /remember brief"),
    "/forget": ("[WHAT]", "erase a preference, or: preferences (the default), episodes, all"),
    "/save": ("[FILE]", "write this thread as Markdown, or as JSON to a .json file"),
    "/quit": ("", "leave; so does Ctrl-D. Ctrl-C cancels a turn"),
}
_COMMAND = re.compile(r"/[a-z?]*", re.IGNORECASE)  # a question may start with a path, such as /etc/hosts
_GREETING = re.compile(
    r"(hi|hiya|hello|hey|howdy|greetings|good (morning|afternoon|evening)|thanks|thank you|how are you|help)"
    r"(,? (there|quoth|a lot|how are you))?\W*",
    re.IGNORECASE,
)
_PREFERENCE_OF = {"brief": "length", "full": "length", "quote": "style", "write": "style"}


class Conversation:
    """One sitting: the current thread, and the options chosen for its turns."""

    def __init__(self, graph: QuothGraph, thread_id: str | None, options: dict[str, Any]) -> None:
        self.over = False
        self._graph = graph
        self._threads = Threads(graph)
        self._key = ThreadKey.of(self._threads.owner, new_thread_id() if thread_id is None else thread_id)
        self._options = options

    def greet(self) -> None:
        """Say which thread this is, and where it had got to."""
        corpus = self._graph.deps.settings.corpus_key
        print(paint(f"Ask about {corpus}. Thread {self._key.thread_id}; /help lists the commands.", "dim"))
        with suppress(NotFoundError):
            last = self._last_turn()
            print(paint(f"Going on after turn {last.turn}: {shortened(last.question, 200)}", "dim"))

    def hear(self, line: str) -> None:
        """Act on one line. A fault is reported, and the conversation goes on."""
        line = line.strip()
        first, _, rest = line.partition(" ")
        try:
            if _COMMAND.fullmatch(first):
                self._command(first.lower(), rest.strip())
            elif _GREETING.fullmatch(line):
                print("Hello! Ask me something that your documents cover, and I will quote the answer. /help has more.")
            elif line:
                show_result(self._ask(line))
        except QuothError as error:
            print(paint(str(error), "red", sys.stderr), file=sys.stderr)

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
                        _show_status(f"{chunk['name']}…")
        finally:
            _show_status("")
        return Result.model_validate(state)

    def _command(self, name: str, argument: str) -> None:
        match name:
            case "/help" | "/?":
                print_lines(f"{f'{command} {takes}':<30}{does}" for command, (takes, does) in COMMANDS.items())
            case "/new":
                self._key = self._key._replace(thread_id=new_thread_id())
                print(f"New thread {self._key.thread_id}.")
            case "/why":
                print_lines(replay_lines(self._threads.replay(self._key.thread_id, self._last_turn().turn)))
            case "/sources":
                self._sources()
            case "/retrieval":
                self._retrieval(argument)
            case "/remember":
                self._remember(argument)
            case "/forget":
                print(f"Entries erased: {self._threads.forget(argument.lower() or 'preferences')}.")
            case "/save":
                self._save(argument)
            case "/quit" | "/exit":
                self.over = True
            case _:
                raise QuothError(f"There is no command {name}. /help lists them.")

    def _sources(self) -> None:
        result = self._last_turn().result
        labelled = [(f"[{number}]", citation) for number, citation in enumerate(result.citations, 1)]
        labelled += [("Nearest:", citation) for citation in result.nearest]
        for label, citation in labelled:
            print(f"{label} {place(citation)}\n{wrapped(citation.quote, '    ')}")
        if not labelled:
            print("The last turn had no sources.")

    def _retrieval(self, mode: str) -> None:
        wanted = {**self._options, "retrieval": mode} if mode else self._options
        deps = self._graph.deps
        try:
            options = deps.settings.for_turn(deps.memory.preferences(self._key.owner) | wanted)
        except ValidationError as error:
            raise QuothError(explain(error, Options, "option")) from None
        self._options = wanted
        print(f"Retrieval is {options.retrieval}.")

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
        print(f"Remembered: {', '.join(kept) or 'nothing yet'}.")

    def _save(self, name: str) -> None:
        stem = re.sub(r"[^\w-]", "-", self._key.thread_id)
        turn = self._last_turn().turn
        path = Path(name.strip("\"'") or f"quoth-{stem}-{turn}.md")
        save_export(self._threads, self._key.thread_id, path, "json" if path.suffix.lower() == ".json" else "markdown")
        print(safe(f"Saved {path}."))

    def _last_turn(self) -> Turn:
        with suppress(NotFoundError, IndexError):
            return self._threads.show(self._key.thread_id).transcript[-1]
        raise NotFoundError("This thread has no answer yet. Ask a question first.")


def _show_status(text: str) -> None:
    """Overwrite the current line of a terminal."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{paint(text, 'dim', sys.stderr)}", end="", file=sys.stderr, flush=True)
