"""Running each measurement in a process of its own, so that its start-up and its memory are its own too.

The peers' environment imports this, so it uses the standard library alone.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class BenchmarkError(Exception):
    """A measurement that could not be made."""


class Finished(NamedTuple):
    """A process, from start to exit."""

    seconds: float
    peak_bytes: int
    result: Any = None


def timed(
    command: Sequence[str | Path], folder: Path, env: Mapping[str, str] | None = None, exits: Sequence[int] = (0,)
) -> Finished:
    """Run a command in `folder`, away from any settings file of the checkout. Its result is its standard output."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": errors}
        with subprocess.Popen(command, cwd=folder, env={**os.environ, **(env or {})}, **streams) as process:
            try:
                _, status, usage = os.wait4(process.pid, 0)
            except BaseException:
                process.kill()
                raise
            process.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode not in exits:
            said = errors.read().decode(errors="replace").strip()[-2_000:]
            raise BenchmarkError(f"{said}\n{' '.join(map(str, command[1:4]))} exited with {process.returncode}.")
        return Finished(seconds, usage.ru_maxrss * _RSS_UNIT, output.read().decode(errors="replace"))


def run_job(
    python: str | Path,
    module: str | Path,
    name: str,
    arguments: Mapping[str, Any],
    folder: Path,
    env: Mapping[str, str],
) -> Finished:
    """Call one function of a module that ends in `serve`. One given as a file imports from `env`'s PYTHONPATH."""
    exchange = folder / "job.json"
    exchange.write_text(json.dumps(arguments, default=str), encoding="utf-8")
    start = ["-P", str(module)] if isinstance(module, Path) else ["-m", module]
    finished = timed([python, *start, name, exchange], folder, {"PYTHONPATH": str(ROOT), **env})
    return finished._replace(result=json.loads(exchange.read_text(encoding="utf-8")))


def serve(*jobs: Callable[..., Any]) -> None:
    """The other end of `run_job`. A file carries the values, since libraries print what they like."""
    name, exchange = sys.argv[1], Path(sys.argv[2])
    job = next(job for job in jobs if job.__name__ == name)
    exchange.write_text(json.dumps(job(**json.loads(exchange.read_text(encoding="utf-8")))), encoding="utf-8")


def spread(items: Sequence[Any], count: int) -> list[Any]:
    """At most `count` items, evenly spaced, so that a sample keeps the make-up of the whole."""
    count = min(count, len(items))
    return [items[step * len(items) // count] for step in range(count)]
