"""What the measures share. Each index and each run is made once, when a measure first needs it."""

import json
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.processes import BenchmarkError, Finished, run_job, spread, timed
from benchmarks.releases import Release
from quoth.evals.case_files import read_cases

REQUIREMENTS = Path(__file__).with_name("peers.txt")
WARM_UP = "What is the main subject of these documents?"
_PEERS_ENV = {"HAYSTACK_TELEMETRY_ENABLED": "False", "HF_HUB_DISABLE_TELEMETRY": "1", "PYTHONDONTWRITEBYTECODE": ""}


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

    def answerable(self, count: int) -> list[str]:
        """So many questions that have an answer, and so need every model. They repeat only if there are too few."""
        fit = [case["question"] for case in self.cases if case["expect"] == "answer" and not case["history"]]
        chosen = spread(list(dict.fromkeys(fit)) or [self.cases[0]["question"]], count)
        return list(islice(cycle(chosen), count))


@dataclass
class Bench:
    """One run of the benchmarks. What a later run can use again goes into `home`, and the rest into `work`."""

    small: DataSet
    large: DataSet
    everyday: list[DataSet]
    releases: list[Release]  # this one, and the previous one if it was given
    work: Path
    home: Path
    peers_env: Path
    passages: int
    starts: int
    rows: int
    times: int
    real_vectors: bool
    _indexed: dict[Path, Finished] = field(default_factory=dict)
    _answered: dict[Path, Finished] = field(default_factory=dict)

    def job(self, name: str, module: str = "quoth_jobs", **arguments: Any) -> Finished:
        """Run one of quoth's jobs."""
        _say(f"quoth: {name} {Path(arguments.get('corpus', '')).parent.name}")
        return run_job(sys.executable, f"benchmarks.{module}", name, arguments, self.work, {})

    def peer_job(self, name: str, **arguments: Any) -> Finished:
        """Run one of the peers' jobs, offline, with the same models."""
        arguments, python = {**arguments, "models": self.models}, self._fetched_peers
        _say(f"peers: {name}")
        env = {**_PEERS_ENV, "HF_HUB_OFFLINE": "1"}
        return run_job(python, "benchmarks.peer_jobs", name, arguments, self.work, env)

    def index(self, docs: Path, home: Path, synthetic: bool = False) -> Finished:
        """Bring an index up to date."""
        return self.job("index", corpus=docs, home=home, synthetic=synthetic)

    def answer(self, data: DataSet, docs: Path, home: Path, synthetic: bool = False) -> Finished:
        """Ask the sample, warm."""
        return self.job("answer", corpus=docs, home=home, synthetic=synthetic, cases=data.cases, warm_up=WARM_UP)

    def indexed(self, data: DataSet) -> Finished:
        """Make sure of the set's index in `home`, in a process apart from those that are measured."""
        if data.docs not in self._indexed:
            self._indexed[data.docs] = self.index(data.docs, self.home)
        return self._indexed[data.docs]

    def answers(self, data: DataSet) -> Finished:
        """quoth's replies to the set's sample."""
        if data.docs not in self._answered:
            self.indexed(data)
            self._answered[data.docs] = self.answer(data, data.docs, self.home)
        return self._answered[data.docs]

    @cached_property
    def models(self) -> dict[str, str]:
        """Their names, once they are downloaded and built."""
        return dict(self.job("fetch").result)

    @cached_property
    def large_index(self) -> Finished:
        """The large corpus, indexed from nothing."""
        kept = self.indexed(self.large)
        was_empty = kept.result["added"] == kept.result["files"]
        return kept if was_empty else self.index(self.large.docs, self.work / "large")

    @cached_property
    def texts(self) -> list[str]:
        """A sample of the large corpus's passages."""
        self.indexed(self.large)
        return list(self.job("sample", corpus=self.large.docs, home=self.home, count=self.passages).result)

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
        run_job(python, "benchmarks.peer_jobs", "fetch", {"models": self.models}, self.work, _PEERS_ENV)
        stamp.write_text(wanted)
        return python


def _say(text: str) -> None:
    print(f"  {text}", file=sys.stderr, flush=True)
