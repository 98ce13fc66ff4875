"""Real processes that take turns on real storage. Search is left to the stand-ins, so that they start at once."""

import itertools
import multiprocessing
import os
import signal
from dataclasses import replace

from quoth.app import App
from quoth.graph.compiled import compile_app
from quoth.storage.transcripts import Transcripts
from quoth.testing import make_deps
from tests.threads.asking import ask

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    ["quoth.graph.build", "quoth.storage.savers", "quoth.testing", "langgraph.store.sqlite"]
)


def light_graph(settings, documents=None):
    deps = make_deps(documents or {"a.md": "Kettles boil water."}, **settings)
    app = App(deps.settings, index=deps.searcher.index)
    app.searcher, app.deps = deps.searcher, replace(deps, memory=app.storage.memory)
    return compile_app(app)


def start(job, *arguments):
    process = PROCESSES.Process(target=job, args=arguments, daemon=True)
    process.start()
    return process


def exit_code(process):
    process.join()
    return process.exitcode


def ask_together(settings, questions, starting_line):
    with light_graph(settings) as graph:
        starting_line.wait(120)
        for question in questions:
            ask(graph, question)


def ask_until_killed(settings, report):
    with light_graph(settings) as graph:
        while True:
            report.send(ask(graph, "What is 2 + 3?")["turn"])


def die_inside_write(settings, question, thread_id, write):
    """Killed when the turn's checkpoint number `write` is in its transaction, but not committed."""
    note, writes = Transcripts.note, itertools.count(1)

    def note_or_die(*arguments):
        if next(writes) == write:
            os.kill(os.getpid(), signal.SIGKILL)
        note(*arguments)

    Transcripts.note = note_or_die
    ask(light_graph(settings), question, thread_id)
