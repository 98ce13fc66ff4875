"""Public data sets, as folders of documents and examples. docs/judge.md names their sources and licences."""

import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from training.examples import EXAMPLES, Example, Folder, Place

# How many of each set's own questions are used. More would crowd out the everyday ones.
YES_OR_NO_QUESTIONS = 600
STATEMENTS_A_CONTRACT = 8
FIRST_HELD_OUT_ARTICLE = 2600  # the questions on these articles are held out


def public_folders(data: Path, docs: Path) -> list[Folder]:
    """Write each set's documents under `docs`, and return the examples that its own labels give."""
    shutil.copytree(data / "tts-handbook", docs / "tts-handbook", dirs_exist_ok=True, copy_function=shutil.copyfile)
    for number, claim in enumerate(json_lines(data / "wice" / "dev.jsonl")):
        page = "\n\n".join(line.removeprefix("(meta data) ") for line in claim["evidence"])
        write_document(docs / "wice" / f"page-{number:03}.txt", f"{page}\n")
    readers = {"boolq": _boolq, "contract-nli": _contract_nli, "or-sharc": _or_sharc}
    return [Folder(name, docs / name, list(read(data / name, docs / name))) for name, read in readers.items()]


def _boolq(data: Path, docs: Path) -> Iterator[Example]:
    """A paragraph answers its question whether it says yes or no."""
    examples = []
    for number, row in enumerate(json_lines(data / "dev.jsonl")):
        place = write_document(docs / f"article-{number:04}.md", f"# {row['title']}\n\n{row['passage']}\n")
        examples.append(Example(row["question"], place.source, True, (place,), marks_sentences=False))
    yield from random.Random(0).sample(examples[:FIRST_HELD_OUT_ARTICLE], YES_OR_NO_QUESTIONS)


def _contract_nli(data: Path, docs: Path) -> Iterator[Example]:
    """Each statement is put as a question. Its evidence answers it, for or against."""
    wordings = json.loads((EXAMPLES / "contract-wordings.json").read_text(encoding="utf-8"))
    chance = random.Random(0)
    for contract in json.loads((data / "train.json").read_text(encoding="utf-8"))["documents"]:
        source = write_document(docs / f"contract-{contract['id']}.txt", contract["text"]).source
        labels = contract["annotation_sets"][0]["annotations"]
        for statement in chance.sample(sorted(labels), STATEMENTS_A_CONTRACT):
            answers = tuple(Place(source, *contract["spans"][span]) for span in labels[statement]["spans"])
            yield Example(chance.choice(wordings[statement]), source, False, answers)


def _or_sharc(data: Path, docs: Path) -> Iterator[Example]:
    """One situation for each question, with the rule that decides it."""
    rules = json.loads((data / "id2snippet.json").read_text(encoding="utf-8"))
    places = {key: write_document(docs / f"rule-{key}.md", f"{rule}\n") for key, rule in rules.items()}
    turns = [turn for split in ("dev", "test") for turn in json_lines(data / f"open_retrieval_sharc_{split}.json")]
    for turn in {turn["question"]: turn for turn in turns if turn["scenario"]}.values():
        place = places[turn["gold_snippet_id"]]
        yield Example(f"{turn['scenario']} {turn['question']}", place.source, True, (place,), marks_sentences=False)


def json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def write_document(path: Path, text: str) -> Place:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return Place(path.name, 0, len(text))
