"""The model-labelled questions in examples/. Its README gives their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).parent / "examples"
# Never trained on. They show how the judge does on new kinds of document, and its confidence is fitted on them.
HELD_OUT = (
    "insurance",
    "school-governors",
    "medicine-leaflets",
    "event-guides",
    "council-services",
    "interviews",
    "household-papers",
    "handbook-leave-questions",
    "encyclopaedia-more-questions",
    # In these, the same general questions are put to many short documents, as a grid's columns are.
    "cvs",
    "short-studies",
    "service-agreements",
    "tenancies-and-offers",
    "office-papers",
    # The confidence of the multilingual judge is fitted on these.
    "german-papers",
    "spanish-papers",
    "french-papers",
    "chinese-papers",
)


@dataclass(frozen=True)
class Place:
    """Some characters of a document."""

    source: str
    start: int
    end: int


@dataclass(frozen=True)
class Example:
    """A question, and where its answer stands. It has none if the documents do not answer it."""

    question: str
    source: str  # the document that it was written for
    whole_folder: bool  # it is asked of every document, and not of that one alone
    answers: tuple[Place, ...] = ()
    arguable: tuple[Place, ...] = ()  # neither taught as an answer nor as none
    marks_sentences: bool = True  # false where the labels name only a passage


@dataclass(frozen=True)
class Folder:
    """Documents, and questions about them."""

    name: str
    docs: Path
    examples: list[Example]


def model_labelled(public_docs: Path) -> Iterator[Folder]:
    """Every folder of examples. `public_docs` has the documents of those that bring none."""
    for path in sorted(EXAMPLES.glob("*/questions.txt")):
        yield read_folder(path.parent, public_docs)


def read_folder(folder: Path, public_docs: Path, name: str = "questions.txt") -> Folder:
    """Raises `ValueError` for an anchor that does not stand in its document exactly once."""
    docs, source, examples = folder / "docs", "", []
    for line in (folder / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("@ "):
            docs = public_docs / line[2:]
        elif line.startswith("## "):
            source = line[3:].strip()
        elif line.strip():
            question, *anchors = (part.strip() for part in line.split(" | "))
            answers = tuple(place_of(each, source, docs) for each in anchors if each != "-" and each[0] != "~")
            arguable = tuple(place_of(each.lstrip("~ "), source, docs) for each in anchors if each[0] == "~")
            examples.append(Example(question.removeprefix("* "), source, question.startswith("* "), answers, arguable))
    return Folder(folder.name, docs, examples)


def place_of(anchor: str, source: str, docs: Path) -> Place:
    if ":: " in anchor:
        source, anchor = anchor.split(":: ", 1)
    if offsets := re.fullmatch(r"(\d+)-(\d+)", anchor):
        return Place(source, int(offsets[1]), int(offsets[2]))
    text = (docs / source).read_text(encoding="utf-8")
    if anchor.startswith("#") and anchor[1:2] in ("", " "):
        return Place(source, *_section(text, anchor[2:]))
    first, _, last = anchor.partition(" ... ")
    starts = [match.start() for match in _words(first).finditer(text)]
    ending = _words(last or first).search(text, starts[0]) if len(starts) == 1 else None
    if ending is None:
        raise ValueError(f"'{anchor}' must stand exactly once in {docs / source}.")
    return Place(source, starts[0], ending.end())


def _section(text: str, heading: str) -> tuple[int, int]:
    """From a heading to the next one that is no deeper. With no heading, the whole text."""
    if not heading:
        return 0, len(text)
    if not (opening := re.search(rf"(?m)^(#+) {re.escape(heading)}$", text)):
        raise ValueError(f"There is no heading '{heading}'.")
    closing = re.compile(rf"(?m)^#{{1,{len(opening[1])}}} ").search(text, opening.end())
    return opening.start(), closing.start() if closing else len(text)


def _words(anchor: str) -> re.Pattern[str]:
    return re.compile(r"\s+".join(map(re.escape, anchor.split())))
