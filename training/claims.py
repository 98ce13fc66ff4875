"""Claims with their verdicts: the model-labelled ones in examples/, and those of public data sets."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from quoth.records import Verdict
from training.examples import EXAMPLES, Place, place_of
from training.public import json_lines, write_document

MARKS: dict[str, Verdict] = {"+": "supported", "-": "contradicted", "?": "not_found"}
CHOICES: dict[str, Verdict] = {"Entailment": "supported", "Contradiction": "contradicted", "NotMentioned": "not_found"}
STATEMENTS_A_CONTRACT = {"supported": 4, "contradicted": 3, "not_found": 3}
YES_OR_NO_QUESTIONS = 300


@dataclass(frozen=True)
class Claim:
    """A claim about one document. The evidence of one that is not found is what bears out a part of it."""

    text: str
    source: str
    verdict: Verdict
    evidence: tuple[Place, ...]
    needs_all: bool = True  # false where any one of the places may settle it


@dataclass(frozen=True)
class ClaimFolder:
    """Documents, and claims about them."""

    name: str
    docs: Path
    claims: list[Claim]


def claim_folders(data: Path, docs: Path) -> Iterator[ClaimFolder]:
    """Every folder. `docs` has the public sets' documents, as `public_folders` writes them."""
    for path in sorted(EXAMPLES.glob("*/claims.txt")):
        yield read_claims(path.parent, docs)
    yield ClaimFolder("contract-nli", docs / "contract-nli", [*_contract_nli(data / "contract-nli")])
    yield ClaimFolder("wice", docs / "wice", [*_wice(data / "wice", docs / "wice")])
    yield ClaimFolder("boolq", docs / "boolq-claims", [*_boolq(data / "boolq", docs / "boolq-claims")])


def read_claims(folder: Path, public_docs: Path) -> ClaimFolder:
    """Raises `ValueError` for an anchor that does not stand in its document exactly once."""
    docs, source, claims = folder / "docs", "", []
    evidence: tuple[Place, ...] = ()
    for line in (folder / "claims.txt").read_text(encoding="utf-8").splitlines():
        mark, _, rest = line.partition(" ")
        if mark == "@":
            docs = public_docs / rest
        elif mark == "##":
            source = rest.strip()
        elif mark == "=":
            evidence = tuple(place_of(anchor.strip(), source, docs) for anchor in rest.split(" | "))
        elif mark:
            claims.append(Claim(rest, source, MARKS[mark], evidence))
    return ClaimFolder(folder.name, docs, claims)


def _contract_nli(data: Path) -> Iterator[Claim]:
    contracts, chance = json.loads((data / "train.json").read_text(encoding="utf-8")), random.Random(0)
    for contract in contracts["documents"]:
        source, labels = f"contract-{contract['id']}.txt", contract["annotation_sets"][0]["annotations"]
        for verdict, count in STATEMENTS_A_CONTRACT.items():
            keys = sorted(key for key, label in labels.items() if CHOICES[label["choice"]] == verdict)
            for key in chance.sample(keys, min(count, len(keys))):
                evidence = tuple(Place(source, *contract["spans"][span]) for span in labels[key]["spans"])
                statement = contracts["labels"][key]["hypothesis"]
                yield Claim(statement, source, CHOICES[labels[key]["choice"]], evidence, needs_all=False)


def _wice(data: Path, docs: Path) -> Iterator[Claim]:
    """A claim that is partly supported is not found."""
    for number, row in enumerate(json_lines(data / "dev.jsonl")):
        lines = [line.removeprefix("(meta data) ") for line in row["evidence"]]
        source = write_document(docs / f"page-{number:03}.txt", "\n\n".join(lines) + "\n").source
        starts = [sum(len(line) + 2 for line in lines[:at]) for at in range(len(lines))]
        least = min(row["supporting_sentences"], key=len, default=[])
        evidence = tuple(Place(source, starts[at], starts[at] + len(lines[at])) for at in least)
        yield Claim(row["claim"], source, "supported" if row["label"] == "supported" else "not_found", evidence)


def _boolq(data: Path, docs: Path) -> Iterator[Claim]:
    """A yes-or-no question is read as the claim that its answer is yes."""
    rows = json_lines(data / "dev.jsonl")
    for answer in (True, False):
        for row in [row for row in rows if row["answer"] == answer][: YES_OR_NO_QUESTIONS // 2]:
            page = write_document(docs / f"article-{rows.index(row):04}.md", f"# {row['title']}\n\n{row['passage']}\n")
            verdict: Verdict = "supported" if answer else "contradicted"
            yield Claim(f"{row['question'].capitalize()}?", page.source, verdict, (page,), needs_all=False)
