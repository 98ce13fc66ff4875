"""`quoth memory`: see and erase what is remembered across threads."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from quoth.cli.flags import add_common
from quoth.cli.terminal import show, show_json, show_lines
from quoth.cli.text import local_time, shortened

if TYPE_CHECKING:
    from quoth.settings import Settings
    from quoth.storage.memory import Remembered


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the actions. With none, the memory is shown."""
    parser.add_argument("--json", action="store_true", help="print JSON")
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    showing = actions.add_parser("show", help="show the preferences and episodes (the default)")
    showing.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON")
    remember = actions.add_parser("remember", help="keep a preference, such as: length brief")
    remember.add_argument("name", metavar="NAME")
    remember.add_argument("value", metavar="VALUE")
    forget = actions.add_parser("forget", help="erase some or all of it")
    forget.add_argument("what", metavar="WHAT", help="a preference's name, preferences, episodes or all")
    for action in (showing, remember, forget):
        add_common(action)


def run(args: argparse.Namespace, settings: "Settings") -> int:
    """Do the action."""
    from quoth.app import App

    with App(settings) as app:
        if args.action == "remember":
            kept = app.storage.memory.remember(settings.owner, args.name, args.value)
            show(f"Remembered {kept.name} = {kept.value}, until {local_time(kept.expires_at)}.")
        elif args.action == "forget":
            show(f"Entries erased: {app.storage.memory.forget(settings.owner, args.what)}.")
        elif args.json:
            show_json(app.storage.memory.show(settings.owner))
        else:
            show_lines(_lines(app.storage.memory.show(settings.owner)), wrap=False)
    return 0


def _lines(remembered: "Remembered") -> Iterator[str]:
    yield "Preferences" if remembered.preferences else "No preferences."
    for preference in remembered.preferences:
        yield f"  {preference.name} = {preference.value}  (until {local_time(preference.expires_at)})"
    yield "Episodes" if remembered.episodes else "No episodes."
    for episode in remembered.episodes:
        outcome = ", ".join(episode.sources) or episode.status
        where = f"{episode.thread_id} turn {episode.turn}"
        yield f"  {local_time(episode.noted_at)}  {where}  {shortened(episode.question, 60)}  ({outcome})"
