"""`quoth grid`: ask the same questions of every document, and get a table."""

import argparse
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.cli.flags import add_per_turn, options_given
from quoth.errors import QuothError

if TYPE_CHECKING:
    from quoth.app import App
    from quoth.grids.run import GridRun
    from quoth.settings import Settings

LARGEST_LIST = 1_000_000  # bytes of questions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("asked", nargs="*", metavar="QUESTION", help='one for each column, or "Label: question"')
    parser.add_argument("--questions", metavar="FILE", help="a file with a question on each line; - is stdin")
    parser.add_argument("--json", action="store_true", help="print the record as JSON")
    parser.add_argument("--output", type=Path, metavar="FILE", help="also save it as .csv, .xlsx, .md or .html")
    parser.add_argument("--fresh", action="store_true", help="ask every cell again")
    saved = parser.add_argument_group("saved grids").add_mutually_exclusive_group()
    saved.add_argument("--list", action="store_true", help="list them")
    saved.add_argument("--open", metavar="ID", help="bring one up to date and show it")
    saved.add_argument("--delete", metavar="ID", help="delete one")
    add_per_turn(parser)


def run(args: argparse.Namespace, settings: "Settings") -> int:
    from quoth.cli.files import write_over
    from quoth.cli.render_grid import show_grid, show_grid_json, show_grid_list
    from quoth.cli.session import open_app
    from quoth.cli.terminal import show, show_json

    if bool(args.asked or args.questions) == bool(args.list or args.open or args.delete):
        raise QuothError(
            'Give either questions, as in: quoth grid "Who is the tenant?", or --list, --open or --delete.'
        )
    if args.output:
        _refuse_unless_fit_to_save(args)
    with open_app(settings) as app:
        if args.list:
            (show_json if args.json else show_grid_list)(app.storage.grids.summaries(settings.owner))
        elif args.delete:
            app.storage.grids.delete(settings.owner, args.delete)
            show(f"Deleted the grid {args.delete}.")
        else:
            _fill(grid_run := _started(app, args))
            for model in app.encoders.all():  # their memory makes room for the record of a large grid
                model.unload()
            grid = grid_run.record()
            if args.output:
                write_over(args.output, grid.export(args.output.suffix))
            (show_grid_json if args.json else show_grid)(grid)
    return 0


def _started(app: "App", args: argparse.Namespace) -> "GridRun":
    from quoth.grids.columns import outline_of
    from quoth.grids.run import GridRun

    if args.open and options_given(args):
        raise QuothError("A saved grid keeps its own files and options. Leave them out, or give the questions again.")
    if args.open:
        return GridRun.saved(app, args.open, fresh=args.fresh)
    questions = [*args.asked, *(_read_questions(args.questions, app) if args.questions else [])]
    return GridRun(app, outline_of(questions, options_given(args), app.settings), fresh=args.fresh)


def _fill(run: "GridRun") -> None:
    from quoth.cli.progress import terminal_progress
    from quoth.cli.terminal import show_error

    run.save()
    try:
        with closing(run.fill()) as cells:
            for filled in cells:
                terminal_progress()("Asking cells", filled.done, filled.total)
    except KeyboardInterrupt:
        show_error("Stopped. The finished cells are kept, so the same command goes on from here.")
        raise


def _read_questions(name: str, app: "App") -> list[str]:
    import sys

    from quoth.decoding import NotTextError, decode
    from quoth.grids.columns import questions_in

    try:
        with sys.stdin.buffer if name == "-" else Path(name).expanduser().open("rb") as file:
            content = file.read(LARGEST_LIST + 1)
        if len(content) > LARGEST_LIST:
            raise QuothError(f"{name} is too large for a list of questions. Give a text file with one on each line.")
        questions = questions_in(decode(content))
    except OSError as error:
        raise QuothError(f"Cannot read {name}: {error.strerror}. Check its path.") from None
    except NotTextError:
        raise QuothError(f"{name} is not plain text. Save it as text, with a question on each line.") from None
    if not questions:
        raise QuothError(f"{name} has no questions. Write one on each line.")
    app.storage.grids.note_own_file(content)
    return questions


def _refuse_unless_fit_to_save(args: argparse.Namespace) -> None:
    """Before the run, so that nobody waits for nothing."""
    from quoth.grids.exports import writer_for

    writer_for(args.output.suffix)
    if args.questions and args.output.resolve() == Path(args.questions).resolve():
        raise QuothError("The grid would replace the file of questions. Give it another name.")
    if not args.output.parent.is_dir():
        raise QuothError(f"There is no folder {args.output.parent}. Make it, or save the grid elsewhere.")
