"""What the measures share. Each index and each run is made once, when a measure first needs it."""

import json
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.processes import BenchmarkError, Finished, run_job, spread, timed
from quoth.evals.case_files import read_cases

REQUIREMENTS = Path(__file__).with_name("peers.txt")
WARM_UP = "What is the main subject of these documents?"
_NO_TELEMETRY = {"HAYSTACK_TELEMETRY_ENABLED": "False", "HF_HUB_DISABLE_TELEMETRY": "1"}


@dataclass(frozen=True)
class DataSet:
    """A folder with docs/ and cases.jsonl, and the sample of its cases that is asked."""

    name: str
    docs: Path
    cases: list[dict[str, Any]]
    case_count: int

    @classmethod
    def read(cls, folder: Path, sample: int) -> "DataSet":
        folder = folder.expanduser().resolve()
        if not (folder / "docs").is_dir():
            raise BenchmarkError(f"{folder} has no docs folder. Give a folder with docs/ and cases.jsonl.")
        cases = sorted(read_cases(folder / "cases.jsonl"), key=lambda case: case.kind)
        return cls(folder.name, folder / "docs", [case.model_dump() for case in spread(cases, sample)], len(cases))

    @property
    def questions(self) -> list[str]:
        return [case["question"] for case in self.cases]

    @property
    def plain_question(self) -> str:
        """One that has an answer, so that every model is needed for it."""
        fit = (case["question"] for case in self.cases if case["expect"] == "answer" and not case["history"])
        return str(next(fit, self.questions[0]))


@dataclass
class Bench:
    """One run of the benchmarks. Everything that it writes goes into `work`."""

    small: DataSet
    large: DataSet
    work: Path
    peers_env: Path
    passages: int
    starts: int
    times: int
    real_vectors: bool

    def job(self, name: str, module: str = "quoth_jobs", **arguments: Any) -> Finished:
        """Run one of quoth's jobs."""
        _say(f"quoth: {name} {Path(arguments.get('corpus', '')).parent.name}")
        return run_job(sys.executable, f"benchmarks.{module}", name, arguments, self.work, {})

    def peer_job(self, name: str, **arguments: Any) -> Finished:
        """Run one of the peers' jobs, offline, with the same models."""
        arguments, python = {**arguments, "models": self.models}, self._fetched_peers
        _say(f"peers: {name}")
        env = {**_NO_TELEMETRY, "HF_HUB_OFFLINE": "1"}
        return run_job(python, "benchmarks.peer_jobs", name, arguments, self.work, env)

    def command(self, *arguments: str | Path) -> Finished:
        """Run `quoth` as a user would. Exit 1 is a refusal, which is a reply too."""
        script = Path(sys.executable).with_name("quoth")
        program: list[str | Path] = [script] if script.exists() else [sys.executable, "-m", "quoth.cli"]
        finished = timed([*program, *arguments], self.work, exits=(0, 1))
        if not finished.result:  # a traceback exits with 1 as well
            raise BenchmarkError(f"quoth {arguments[0]} printed nothing. Run it by itself to see why.")
        return finished

    def index(self, docs: Path, home: str, synthetic: bool = False) -> Finished:
        """Index from nothing, in a home of this name."""
        return self.job("index", corpus=docs, home=self.work / home, synthetic=synthetic)

    def answer(self, data: DataSet, docs: Path, home: str, synthetic: bool = False) -> Finished:
        """Ask the sample, warm."""
        place: dict[str, Any] = {"corpus": docs, "home": self.work / home, "synthetic": synthetic}
        return self.job("answer", **place, cases=data.cases, warm_up=WARM_UP)

    @cached_property
    def models(self) -> dict[str, str]:
        """Their names, once they are downloaded and built."""
        return dict(self.job("fetch").result)

    @cached_property
    def small_home(self) -> Path:
        self.index(self.small.docs, "small")
        return self.work / "small"

    @cached_property
    def small_answers(self) -> Finished:
        return self.answer(self.small, self.small.docs, self.small_home.name)

    @cached_property
    def large_index(self) -> Finished:
        return self.index(self.large.docs, "large")

    @cached_property
    def large_answers(self) -> Finished:
        _ = self.large_index
        return self.answer(self.large, self.large.docs, "large")

    @cached_property
    def large_export(self) -> tuple[Path, list[str]]:
        """A file of all the large corpus's passages, and a sample of them."""
        path = self.work / "large.jsonl"
        return path, self.job("export", corpus=self.large.docs, passages=path, sample=self.passages).result

    @cached_property
    def haystack_store(self) -> Path:
        """The small corpus, cut into the same passages, and indexed by Haystack."""
        passages, store = self.work / "small.jsonl", self.work / "haystack.json"
        self.job("export", corpus=self.small.docs, passages=passages, sample=0)
        self.peer_job("index", passages=passages, store=store)
        return store

    @property
    def peer_versions(self) -> dict[str, str]:
        """Empty if no peer was run."""
        if "_fetched_peers" not in vars(self):
            return {}
        return dict(run_job(self._fetched_peers, "benchmarks.peer_jobs", "versions", {}, self.work, {}).result)

    @cached_property
    def _fetched_peers(self) -> Path:
        """The Python of the peers' environment, which is made and filled the first time."""
        python, stamp = self.peers_env / "bin" / "python", self.peers_env / "quoth-peers.json"
        wanted = json.dumps([REQUIREMENTS.read_text(), self.models])
        if stamp.exists() and stamp.read_text() == wanted:
            return python
        _say(f"peers: installing in {self.peers_env}")
        if not python.exists():
            timed([sys.executable, "-m", "venv", self.peers_env], self.work)
        if subprocess.run([python, "-m", "pip", "install", "-q", "-r", REQUIREMENTS], stdout=sys.stderr).returncode:
            raise BenchmarkError(
                "pip could not install the peers. If it found no torch, set PIP_EXTRA_INDEX_URL to PyTorch's CPU index."
            )
        run_job(python, "benchmarks.peer_jobs", "fetch", {"models": self.models}, self.work, _NO_TELEMETRY)
        stamp.write_text(wanted)
        return python


def _say(text: str) -> None:
    print(f"  {text}", file=sys.stderr, flush=True)
