"""A text of 30 sentences against 30 questions, on the same folder and in one process.

    python -m benchmarks.checking [FOLDER...]

Each FOLDER is the name of a folder in training/examples that has both claims and questions.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial

from benchmarks.hardware import describe
from quoth import build_graph, check
from training.claims import read_claims
from training.examples import EXAMPLES, read_folder

SENTENCES = 30
FOLDERS = ("insurance", "school-governors", "interviews")


def seconds_for(work: Callable[[], object]) -> float:
    """How long it takes."""
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(name: str) -> tuple[float, float]:
    """The seconds for the text, and for the questions. Every model is loaded before, and both store their threads."""
    chance, folder = random.Random(0), EXAMPLES / name
    claims = chance.sample([claim.text for claim in read_claims(folder, EXAMPLES).claims], SENTENCES + 1)
    questions = chance.sample([each.question for each in read_folder(folder, EXAMPLES).examples], SENTENCES + 1)
    with tempfile.TemporaryDirectory() as home, build_graph(corpus=folder / "docs", home=home) as graph:

        def ask(question: str) -> object:
            return graph.invoke({"question": question}, {"configurable": {"thread_id": str(time.time_ns())}})

        ask(questions.pop())
        check(graph, claims.pop())
        asking = sum(seconds_for(partial(ask, question)) for question in questions)
        return seconds_for(partial(check, graph, "\n\n".join(claims))), asking


def main() -> None:
    """Print the ratio for each folder. The target is at most 1."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", default=FOLDERS)
    print(describe())
    for name in parser.parse_args().folders:
        checking, asking = compare(name)
        print(f"{checking / asking:6.2f}  {name}: {checking:.1f} s for the text, against {asking:.1f} s", flush=True)


if __name__ == "__main__":
    main()
