"""How many cases pass with each Ollama model as a second opinion, and with none.

    python -m benchmarks.chat_models SET... --model smollm3-3b

A set is a folder with docs/ and cases.jsonl. The cases are drawn at random, with a fixed seed. Every reply is
recorded by model and prompt, so only a prompt that has changed is sent again.
"""

import argparse
import hashlib
import json
import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import httpx
from langchain_ollama import ChatOllama
from platformdirs import user_cache_path

from quoth.app import App
from quoth.evals.asking import Sandbox
from quoth.evals.case_files import read_cases
from quoth.evals.cases import Case
from quoth.evals.checks import PASS, Originals, verdict
from quoth.models.encoders import Encoders
from quoth.planners.choose import planner_and_writer
from quoth.settings import Settings

SEED = 0
ANSWERABLE, UNANSWERABLE = 60, 30


class CaseResult(NamedTuple):
    """One case, asked once."""

    case: Case
    verdict: str
    calls: int


class Recorder(httpx.HTTPTransport):
    """Keeps each reply of a chat model in a file, and gives it again for the same prompt."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        body = json.loads(request.content)
        asked = json.dumps([body["model"], [message["content"] for message in body["messages"]]])
        path = self._folder / hashlib.sha256(asked.encode()).hexdigest()
        if not path.exists():
            response = super().handle_request(request)
            if not response.is_success:
                return response
            path.write_bytes(response.read())
        return httpx.Response(200, content=path.read_bytes())


def sample(folders: Sequence[Path]) -> list[tuple[Path, Case]]:
    """The cases to ask, each with its set."""
    cases = [(folder, case) for folder in folders for case in read_cases(folder / "cases.jsonl")]
    chance, drawn = random.Random(SEED), []
    for expect, count in (("answer", ANSWERABLE), ("refuse", UNANSWERABLE)):
        pool = [each for each in cases if each[1].expect == expect]
        drawn += chance.sample(pool, min(count, len(pool)))
    return drawn


def outcomes(app: App, cases: Sequence[Case], model: ChatOllama | None) -> Iterator[CaseResult]:
    """Ask the cases of one set. The model is tested anew for each set, as it would be in a process of its own."""
    planner, writer = planner_and_writer(app.settings, app.searcher, app.encoders, app.tracer, model)
    sandbox = Sandbox(app.with_deps(planner=planner, writer=writer))
    originals = Originals(app.settings.corpus, app.index)
    for case in cases:
        result = sandbox.ask([*case.history, case.question], case.options).result
        yield CaseResult(case, verdict(case, result, originals), result.model_calls)


def summary(name: str, rows: Sequence[CaseResult]) -> str:
    """One line of figures."""
    passed = [row.case.expect for row in rows if row.verdict == PASS]
    calls = [row.calls for row in rows if row.calls]
    line = f"{name}: {len(passed)} of {len(rows)} pass, {passed.count('answer')} of them answers"
    line += f"; {len(calls)} consulted, {sum(calls) / len(calls):.2f} calls each" if calls else ""
    broken = sum(row.verdict.startswith("broke down") for row in rows)
    return f"{line}; {broken} broke down" if broken else line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET")
    parser.add_argument("--model", action="append", default=[], help="may be repeated")
    parser.add_argument("--ollama-url", default=Settings().ollama_url)
    parser.add_argument("--recordings", type=Path, default=user_cache_path("quoth") / "chat-replies")
    parser.add_argument("--home", type=Path, default=user_cache_path("quoth") / "benchmark", help="for the indexes")
    args = parser.parse_args()

    client = {"transport": Recorder(args.recordings), "trust_env": False}
    models = {name: ChatOllama(model=name, base_url=args.ollama_url, sync_client_kwargs=client) for name in args.model}
    rows: dict[str, list[CaseResult]] = {name: [] for name in ["no model", *models]}
    drawn = sample(args.sets)
    with closing(Encoders(Settings())) as encoders:
        for folder in args.sets:
            with App(Settings(corpus=folder / "docs", home=args.home, model_timeout=600), encoders=encoders) as app:
                for name in rows:
                    rows[name] += outcomes(app, [case for its, case in drawn if its == folder], models.get(name))
    for name in rows:
        print(summary(name, rows[name]))
        for before, after in zip(rows["no model"], rows[name], strict=True):
            if (before.verdict == PASS) != (after.verdict == PASS):
                print(f"  {before.case.id}: {before.verdict} -> {after.verdict}")


if __name__ == "__main__":
    main()
