"""Progress on standard error: `rich`'s bars in a terminal, and in a pipe a plain line now and then."""

import sys
import threading
import time
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from quoth.cli.text import safe

if TYPE_CHECKING:
    import rich.progress

PATIENCE = 0.5  # seconds of work before anything is shown
REDRAW = 0.1  # seconds between two drawings of a bar
REMINDER = 15.0  # seconds between two lines about one job in a pipe
_MEGABYTE = 1_000_000
_BAR_WIDTH, _COUNT_WIDTH = 12, 32


@dataclass
class _Job:
    started: float
    done_at_start: int  # a download may go on from where it was cut off
    shown_at: float | None = None


class TerminalProgress:
    """A `Progress`. Any thread may call it. A job whose label starts with "Downloading" is counted in bytes."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._jobs: dict[str, _Job] = {}
        self._bars: rich.progress.Progress | None = None
        self._tasks: dict[str, rich.progress.TaskID] = {}

    def __call__(self, label: str, done: int, total: int) -> None:
        with self._lock:
            now, terminal = time.monotonic(), sys.stderr.isatty()
            job = self._jobs.setdefault(label, _Job(now, done))
            if done >= total:
                del self._jobs[label]
                self._erase(label)
            elif _is_due(label, job, now, REDRAW if terminal else REMINDER):
                job.shown_at, count = now, _count(label, done, total, job, now)
                if terminal:
                    self._draw(label, label, done, total, count)
                else:
                    print(f"{safe(label)}: {count}", file=sys.stderr, flush=True)

    def status(self, text: str) -> None:
        """In a terminal, say what is going on, until the next status or `clear`."""
        if sys.stderr.isatty():
            with self._lock:
                self._draw("", text, 0, None, "")

    def clear(self) -> None:
        """Erase the bars, so that something can be printed. A job that goes on is drawn again."""
        with self._lock:
            if self._bars:
                self._bars.stop()
            self._bars, self._tasks = None, {}

    def _draw(self, key: str, text: str, done: int, total: int | None, count: str) -> None:
        bars = self._bars = self._bars or _new_bars()
        if key not in self._tasks:
            self._tasks[key] = bars.add_task("", total=total, count="")
        bars.update(self._tasks[key], description=safe(text), completed=done, total=total, count=count, refresh=True)
        bars.start()

    def _erase(self, key: str) -> None:
        if self._bars and key in self._tasks:
            self._bars.remove_task(self._tasks.pop(key))
            self._bars.refresh()
        if not self._tasks:
            self.clear()


@cache  # there is one terminal
def terminal_progress() -> TerminalProgress:
    """Progress for a command."""
    return TerminalProgress()


def _is_due(label: str, job: _Job, now: float, interval: float) -> bool:
    if job.shown_at is not None:
        return now - job.shown_at >= interval
    # A job of a few long steps would otherwise be over before it is named.
    return now - job.started > PATIENCE or label.startswith(("Downloading", "Preparing"))


def _count(label: str, done: int, total: int, job: _Job, now: float) -> str:
    """Such as "120 of 990 MB, 2 min left"."""
    count = f"{done:,} of {total:,}"
    if label.startswith("Downloading") and total >= _MEGABYTE:
        count = f"{done // _MEGABYTE:,} of {total // _MEGABYTE:,} MB"
    if done <= job.done_at_start or total <= 10:
        return count
    seconds = (now - job.started) * (total - done) / (done - job.done_at_start)
    return f"{count}, {seconds / 60:.0f} min left" if seconds >= 120 else f"{count}, {seconds:.0f} s left"


def _new_bars() -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn
    from rich.table import Column

    class BarUnlessStatus(BarColumn):
        def render(self, task: "rich.progress.Task") -> Any:
            return super().render(task) if task.total else ""

    console = Console(stderr=True)
    room = max(console.width - _BAR_WIDTH - _COUNT_WIDTH, 10)  # a long label gives way to the count
    return Progress(
        TextColumn(
            "{task.description}", markup=False, table_column=Column(no_wrap=True, overflow="ellipsis", max_width=room)
        ),
        BarUnlessStatus(_BAR_WIDTH),
        TextColumn("{task.fields[count]}", markup=False),
        console=console,
        transient=True,
        auto_refresh=False,  # a thread that redraws would write over the prompt
        redirect_stdout=False,
        redirect_stderr=False,
    )
