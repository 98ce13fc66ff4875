"""A release of quoth, run through its command line as a user would, and timed from outside."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from benchmarks.processes import ROOT, BenchmarkError, Finished, run_job, timed

Ask = Callable[[dict[str, Any]], float]  # from a line of a batch to the seconds until its reply


@dataclass(frozen=True)
class Release:
    """Each has a home of its own, since one release may not read another's index."""

    program: list[str]
    env: dict[str, str]
    home: Path
    work: Path

    @classmethod
    def named(cls, given: str, home: Path, work: Path) -> Self:
        """From the path of a checkout, which is run with this Python's packages, or from a command."""
        # An installed package has its bytecode. Here it is kept in the home, so that no checkout is written to.
        env = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(home / "bytecode"), "PYTHONPATH": ""}
        checkout = Path(given).expanduser().resolve()
        if (checkout / "quoth" / "cli").is_dir():
            return cls([sys.executable, "-P", "-m", "quoth.cli"], env | {"PYTHONPATH": str(checkout)}, home, work)
        with suppress(ValueError):
            name, *arguments = shlex.split(given)
            if program := shutil.which(name):
                return cls([str(Path(program).absolute()), *arguments], env, home, work)
        raise BenchmarkError(f"{given} is neither a checkout of quoth nor a command. Give one of them.")

    def run(self, command: str, docs: Path, *arguments: str) -> Finished:
        """Run one command to its end. Exit 1 is a refusal, which is a reply too."""
        finished = timed(self._command(command, docs, *arguments), self.work, self.env, exits=(0, 1))
        if not finished.result:  # a traceback exits with 1 as well
            raise BenchmarkError(f"`{shlex.join(self.program)} {command}` printed nothing. Run it to see why.")
        return finished

    @property
    def is_checkout(self) -> bool:
        """Whether it can be imported, and not only run."""
        return bool(self.env["PYTHONPATH"])

    def job(self, name: str, module: str, **arguments: Any) -> Any:
        """The result of one of today's jobs, run on this checkout's `quoth` and `benchmarks` packages."""
        return run_job(
            sys.executable, ROOT / "benchmarks" / f"{module}.py", name, arguments, self.work, self.env
        ).result

    @contextmanager
    def batch(self, docs: Path) -> Iterator[Ask]:
        """Keep `quoth ask --batch -` running, to be asked a line at a time."""
        command, env = self._command("ask", docs, "--batch", "-"), os.environ | self.env
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with (
            tempfile.TemporaryFile("w+", errors="replace") as errors,
            subprocess.Popen(command, cwd=self.work, env=env, stderr=errors, **pipes) as process,
        ):

            def ask(line: dict[str, Any]) -> float:
                assert process.stdin and process.stdout
                started = time.perf_counter()
                with suppress(BrokenPipeError):
                    os.write(process.stdin.fileno(), json.dumps(line).encode() + b"\n")
                reply = process.stdout.readline()
                seconds = time.perf_counter() - started
                if not reply or json.loads(reply)["status"] == "error":
                    errors.seek(0)
                    raise BenchmarkError(f"{shlex.join(command)} failed: {reply.decode() or errors.read()[-2_000:]}")
                return seconds

            yield ask

    def _command(self, command: str, docs: Path, *arguments: str) -> list[str]:
        return [*self.program, *command.split(), "--corpus", str(docs), "--home", str(self.home), *arguments]
