"""`quoth threads`. Only `resume` and `replay --rerun` build the graph; the rest read the stored threads."""

import argparse
import re
from collections.abc import Callable, Iterable
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.cli.flags import add_common
from quoth.cli.steps import replay_lines, rerun_lines
from quoth.cli.terminal import show_json, show_lines, show_warnings
from quoth.cli.text import local_time, shortened
from quoth.errors import QuothError

if TYPE_CHECKING:
    from pydantic import BaseModel

    from quoth.settings import Settings
    from quoth.threads.archive import Archive

_AGE = re.compile(r"(\d{1,6}(?:\.\d+)?) ?(s|secs?|seconds?|mins?|minutes?|h|hours?|d|days?|w|weeks?|)")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks", "": "days"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the actions."""
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, summary: str, *, one_thread: bool = True, as_json: bool = True) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        if one_thread:
            added.add_argument("thread_id", metavar="ID")
        if as_json:
            added.add_argument("--json", action="store_true", help="print JSON")
        add_common(added)
        return added

    listing = action("list", "list the threads, last used first", one_thread=False)
    listing.add_argument("--limit", type=int, metavar="N", help="show at most this many")
    listing.add_argument("--search", default="", metavar="WORDS", help="only those whose questions have these words")
    action("show", "show a thread's questions and answers")
    replay = action("replay", "show what each node saw and decided").add_mutually_exclusive_group()
    replay.add_argument("--turn", type=int, metavar="N", help="only this turn")
    replay.add_argument("--rerun", action="store_true", help="ask the questions again, and show what changed")
    fork = action("fork", "copy a thread up to a turn, and print the new id")
    fork.add_argument("--turn", type=int, metavar="N", help="the last turn to keep (default: the last)")
    fork.add_argument("--as", dest="new_id", metavar="NEW_ID", help="the new thread's id")
    action("resume", "finish an interrupted turn")
    export = action("export", "print a thread as JSON or Markdown", as_json=False)
    export.add_argument("--format", choices=["json", "markdown"], help="default: json, or markdown for a .md file")
    export.add_argument("--output", type=Path, metavar="FILE", help="write to this new file")
    mark = action("mark", "mark a reply right or wrong", as_json=False)
    mark.add_argument("verdict", choices=["right", "wrong", "none"])
    mark.add_argument("--turn", type=int, metavar="N", help="which turn (default: the last)")
    mark.add_argument("--nearest", type=int, metavar="N", help="which nearest passage a refusal should have quoted")
    marks = action("marks", "print the marked replies as cases for quoth eval", one_thread=False, as_json=False)
    marks.add_argument("--output", type=Path, metavar="FILE", help="write to this new file")
    action("delete", "delete a thread and its episodes", as_json=False)
    prune = action("prune", "delete the threads not used for a while", one_thread=False)
    prune.add_argument("--older-than", required=True, metavar="AGE", help="such as 12h, 30d or 8w")
    prune.add_argument("--dry-run", action="store_true", help="only list them")


def run(args: argparse.Namespace, settings: "Settings") -> int:
    """Do the action."""
    from quoth.app import App
    from quoth.threads.archive import Archive

    with App(settings) as app:
        archive = Archive(app.storage, settings.owner)
        if args.action != "resume" and not getattr(args, "rerun", False):
            _ACTIONS[args.action](archive, args)
            return 0
        archive.show(args.thread_id)  # a mistyped id should not wait for the models to load
    return _run_again(args, settings)


def parse_age(text: str) -> timedelta:
    """An age such as "30d"; a bare number is days. "6m" is refused, since minutes for months would delete too much."""
    if not (found := _AGE.fullmatch(text.strip().lower())):
        raise QuothError(f"Cannot read the age {text!r}. Write it like 90min, 12h, 30d or 8w.")
    return timedelta(**{_UNITS[found[2][:1]]: float(found[1])})


def save_export(archive: "Archive", thread_id: str, path: Path, format: str | None = None) -> None:
    """Write a thread to a file that does not exist yet."""
    from quoth.threads.export import write_private

    markdown = format == "markdown" if format else path.suffix.lower() in (".md", ".markdown")
    write_private(path, archive.export(thread_id, "markdown" if markdown else "json"))


def _run_again(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.render import show_result
    from quoth.cli.session import open_graph
    from quoth.threads.threads import Threads

    with open_graph(settings, vectors="skip") as graph:
        if args.action == "replay":
            rerun = Threads(graph).rerun(args.thread_id)
            _print(args, rerun, rerun_lines(rerun))
            return 0
        result = Threads(graph).resume(args.thread_id)
    (show_json if args.json else show_result)(result)
    return 0 if result.status == "answered" else 1


def _print(args: argparse.Namespace, value: "BaseModel | Iterable[BaseModel]", lines: Iterable[str]) -> None:
    if args.json:
        show_json(value)
    else:
        show_lines(lines, wrap=args.action != "list")


def _list(archive: "Archive", args: argparse.Namespace) -> None:
    threads = archive.list(args.limit, query=args.search)
    width = max([2, *(len(thread.thread_id) for thread in threads)])
    rows = [
        f"{thread.thread_id:<{width}}  {local_time(thread.updated_at)}  {thread.turns:>5}  "
        f"{'(unfinished) ' if thread.unfinished else ''}{shortened(thread.title, 60)}"
        for thread in threads
    ]
    header = f"{'ID':<{width}}  {'LAST USED':<16}  TURNS  FIRST QUESTION"
    none = "No thread has those words." if args.search else "No threads yet. `quoth ask` and `quoth chat` start them."
    _print(args, threads, [header, *rows] if rows else [none])


def _show(archive: "Archive", args: argparse.Namespace) -> None:
    from quoth.citations import references

    thread = archive.show(args.thread_id)
    lines = [f"Thread {thread.thread_id}, on {thread.corpus}"]
    if thread.forked_from:
        lines.append(f"Forked from {thread.forked_from} at turn {thread.forked_at_turn}")
    for turn in thread.transcript:
        result = turn.result
        lines += ["", f"Turn {turn.turn}, {local_time(turn.finished_at)}: {turn.question}"]
        lines += ["  (this may be it)"] * (result.status == "answered" and result.needs_human_review)
        lines += [f"  {line}" for line in result.answer.splitlines()]
        lines += [f"  {entry.label}" for entry in references(result) if entry.number]
        lines += [f"  (refused: {result.reason})"] if result.reason else []
    if thread.unfinished:
        lines += ["", f"The last turn is unfinished. To finish it: quoth threads resume {thread.thread_id}"]
    _print(args, thread, lines)


def _replay(archive: "Archive", args: argparse.Namespace) -> None:
    steps = archive.replay(args.thread_id, args.turn)
    _print(args, steps, replay_lines(steps) if steps else ["No node has finished in this thread yet."])


def _fork(archive: "Archive", args: argparse.Namespace) -> None:
    fork = archive.fork(args.thread_id, args.turn, args.new_id)
    _print(args, fork, [fork.thread_id])


def _export(archive: "Archive", args: argparse.Namespace) -> None:
    if args.output:
        save_export(archive, args.thread_id, args.output, args.format)
    else:
        print(archive.export(args.thread_id, args.format or "json"), end="")


def _mark(archive: "Archive", args: argparse.Namespace) -> None:
    turn = archive.show(args.thread_id).turns if args.turn is None else args.turn
    archive.mark(args.thread_id, turn, None if args.verdict == "none" else args.verdict, args.nearest)
    show_lines([f"Turn {turn} has no mark now." if args.verdict == "none" else f"Marked turn {turn} {args.verdict}."])


def _marks(archive: "Archive", args: argparse.Namespace) -> None:
    from quoth.threads.export import write_private

    if not (cases := archive.export_marks()):
        show_warnings(["No marks yet on this corpus. Mark replies in `quoth serve`, or with `quoth threads mark`."])
    elif args.output:
        write_private(args.output, cases)
    else:
        print(cases, end="")


def _delete(archive: "Archive", args: argparse.Namespace) -> None:
    archive.delete(args.thread_id)
    show_lines([f"Deleted {args.thread_id}."])


def _prune(archive: "Archive", args: argparse.Namespace) -> None:
    removed = archive.prune(parse_age(args.older_than), dry_run=args.dry_run)
    verb = "Would delete" if args.dry_run else "Deleted"
    _print(args, removed, [f"{verb} {thread.thread_id}." for thread in removed] or ["No thread is that old."])


_ACTIONS: dict[str, Callable[["Archive", argparse.Namespace], None]] = {
    "list": _list,
    "show": _show,
    "replay": _replay,
    "fork": _fork,
    "export": _export,
    "mark": _mark,
    "marks": _marks,
    "delete": _delete,
    "prune": _prune,
}
