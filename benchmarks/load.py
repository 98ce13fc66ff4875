"""Many clients on two replicas, one of which is killed midway: is every acknowledged turn kept, under its own owner?

    python -m benchmarks.load [--turns 1000] [--clients 16]

It starts its own PostgreSQL, Chroma server and replicas on loopback, with the tests' helpers, and talks to nothing
else. It prints its figures as JSON, and exits with 1 if a turn was lost, mixed up or answered with an error.
"""

import argparse
import json
import os
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx

from tests.server.serving import client_of, environment_with, replica
from tests.services import Chroma, Postgres

CORPUS = Path(__file__).parent.parent / "corpus"
TURNS_A_THREAD = 5  # from each of an owner's two clients
QUESTIONS = [
    "How many masts can one hub be paired with?",
    "How often should the solar panel be cleaned?",
    "On which days is Fellside Electronics open to visitors?",
    "What erases the stored readings?",
    "Which cell stores the mast's solar power?",
    "Can the hub be mounted on a boat?",
    "Who wrote the first dictionary of Icelandic?",
]


@dataclass
class SentRequest:
    """One request. `record` stays None unless the turn was acknowledged."""

    owner: str
    thread_id: str
    question: str
    record: dict[str, Any] | None = None
    error: int | None = None
    seconds: float = 0.0
    ended: float = 0.0


@dataclass
class LoadRun:
    """The clients. Two share each owner and its threads, and all owners use the same thread ids."""

    urls: list[str]
    tokens: dict[str, str]
    victim: "subprocess.Popen[str]"
    turns: int
    attempts: list[SentRequest] = field(default_factory=list)
    killed_at: float = 0.0
    _started: int = 0
    _guard: threading.Lock = field(default_factory=threading.Lock)

    def client(self, number: int) -> None:
        """Ask with no pause, on each replica in turn. A broken connection is tried again on the other."""
        owner = list(self.tokens)[number // 2]
        with client_of(self.urls[0], headers=self.headers(owner)) as http:
            for asked, serial in enumerate(iter(self._next_turn, None)):
                # A sum takes the tool loop. Its number is this turn's alone.
                question = QUESTIONS[serial % len(QUESTIONS)] if serial % 5 else f"What is {serial} * 3?"
                for url in self.urls if (number + asked) % 2 else reversed(self.urls):
                    if self._send(http, url, SentRequest(owner, f"t{asked // TURNS_A_THREAD}", question)):
                        break

    def headers(self, owner: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.tokens[owner]}"}

    def _next_turn(self) -> int | None:
        with self._guard:
            self._started += 1
            if self._started == self.turns // 2:
                self.victim.kill()
                self.killed_at = time.perf_counter()
            return self._started if self._started <= self.turns else None

    def _send(self, http: httpx.Client, url: str, attempt: SentRequest) -> bool:
        start = time.perf_counter()
        try:
            response = http.post(f"{url}/ask", json={"question": attempt.question, "thread_id": attempt.thread_id})
        except httpx.ConnectError:
            return False
        except httpx.TransportError:
            self.attempts.append(attempt)
            return False
        attempt.ended = time.perf_counter()
        attempt.seconds = attempt.ended - start
        attempt.record, attempt.error = (response.json(), None) if response.is_success else (None, response.status_code)
        self.attempts.append(attempt)
        return True


def audit(run: LoadRun, http: httpx.Client) -> dict[str, int]:
    """Read every owner's threads back, and account for each stored turn and each acknowledged one."""
    sent = defaultdict(list)
    for attempt in run.attempts:
        sent[attempt.owner].append(attempt)
    found = Counter(lost=0, not_the_owners=0, stored_but_cut_off=0, threads_with_gaps=0)
    for owner, attempts in sent.items():
        stored = {}
        for summary in http.get("/threads", params={"limit": 10_000}, headers=run.headers(owner)).json():
            thread = summary["thread_id"]
            turns = http.get(f"/threads/{thread}", headers=run.headers(owner)).json()["transcript"]
            found["threads_with_gaps"] += [turn["turn"] for turn in turns] != list(range(1, len(turns) + 1))
            stored |= {(thread, turn["turn"]): (turn["question"], turn["result"]) for turn in turns}
        for attempt in attempts:
            if attempt.record:  # the record has each node's timing, so no other turn's equals it
                kept = stored.pop((attempt.thread_id, attempt.record["turn"]), None)
                found["lost"] += kept != (attempt.question, attempt.record)
        left = Counter((thread, question) for (thread, _), (question, _) in stored.items())
        unanswered = Counter((attempt.thread_id, attempt.question) for attempt in attempts if not attempt.record)
        found["stored_but_cut_off"] += (left & unanswered).total()
        found["not_the_owners"] += (left - unanswered).total()
    return dict(found)


def pace(attempts: list[SentRequest], start: float, end: float) -> dict[str, float]:
    """Throughput, and latency as the client sees it, of the turns acknowledged in a span of time."""
    seconds = [attempt.seconds for attempt in attempts if attempt.record and start < attempt.ended <= end]
    if len(seconds) < 2:
        return {}
    twentieths = statistics.quantiles(seconds, n=20, method="inclusive")
    figures = {"turns_a_second": len(seconds) / (end - start), "p50": twentieths[9], "p95": twentieths[18]}
    return {name: round(value, 2) for name, value in (figures | {"max": max(seconds)}).items()}


@contextmanager
def stores() -> Iterator[dict[str, str]]:
    """The settings for a new PostgreSQL, with `fsync` on, and a new Chroma server."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        sys.exit("The load test starts its own PostgreSQL. Install it, and put initdb on the PATH.")
    with ExitStack() as stack:
        first, second = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2))
        postgres = Postgres(Path(initdb).resolve().parent, first)
        postgres.command.remove("-F")
        chroma = Chroma(Path(sys.executable).with_name("chroma"), second)
        for server in (postgres, chroma):
            server.start()
            stack.callback(server.stop)
        yield {"postgres_url": postgres.url, "chroma_url": chroma.url, "corpus_name": "load", "home": f"{second}/home"}


def measure(turns: int, clients: int) -> dict[str, Any]:
    """Index the corpus, then run the clients against replicas that do not have its files."""
    tokens = {f"owner{number}": secrets.token_urlsafe() for number in range((clients + 1) // 2)}
    with stores() as shared:
        index = [sys.executable, "-m", "quoth.cli", "index", "--corpus", str(CORPUS)]
        subprocess.run(index, env=environment_with(shared), check=True, stdout=sys.stderr)
        settings = shared | {
            "corpus": f"{shared['home']}/absent",
            "api_tokens": ",".join(f"{owner}:{token}" for owner, token in tokens.items()),
            "requests_per_minute": 1_000_000,
            "max_queue": 2 * clients,
        }
        with replica(**settings) as (victim, doomed), replica(**settings) as (_, survivor):
            run, busy, start = (
                LoadRun([doomed, survivor], tokens, victim, turns),
                os.getloadavg()[0],
                time.perf_counter(),
            )
            with ThreadPoolExecutor(clients) as pool:
                list(pool.map(run.client, range(clients)))
            end = time.perf_counter()
            with client_of(survivor) as http:
                audited = audit(run, http)
    return {
        "acknowledged": sum(attempt.record is not None for attempt in run.attempts),
        "errors": Counter(attempt.error for attempt in run.attempts if attempt.error),
        "cut_off": sum(not (attempt.record or attempt.error) for attempt in run.attempts),
        **audited,
        "seconds": round(end - start, 1),
        "two_replicas": pace(run.attempts, start, run.killed_at),
        "one_replica": pace(run.attempts, run.killed_at, end),
        "cores": os.cpu_count(),
        "load_average_before": round(busy, 1),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description="Load two replicas, kill one, and audit every turn.")
    parser.add_argument("--turns", type=int, default=1_000)
    parser.add_argument("--clients", type=int, default=16)
    args = parser.parse_args()
    if not (2 <= args.turns <= 100_000 and 1 <= args.clients <= 64):
        parser.error("give 2 to 100000 turns and 1 to 64 clients")
    figures = measure(args.turns, args.clients)
    print(json.dumps(figures, indent=2))
    faults = figures["lost"] + figures["not_the_owners"] + figures["threads_with_gaps"]
    return 1 if faults or figures["acknowledged"] < args.turns else 0


if __name__ == "__main__":
    sys.exit(main())
