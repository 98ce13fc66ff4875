"""One part of a message, parsed once. Nothing later looks at the raw text again."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Literal

from quoth.index.terms import content_terms

Wants = Literal[
    "fact",
    "yes-no",
    "explanation",
    "list",
    "procedure",
    "comparison",  # of `sides`
    "overview",  # of `subject`, or else of `files`
    "look-up",  # bare keywords; `subject` is a term that may stand in the documents letter for letter
    "mentions",  # every file that has `subject`
    "documents",  # which there are
    "calculation",  # of `expression`
    "more",  # of the last answer
    "example",  # of the last answer
]


@dataclass(frozen=True)
class Query:
    """What is asked, and what came with it."""

    question: str  # alone, without politeness, background or file names
    background: str = ""  # what the person said besides
    topic: str = ""  # carried from earlier turns
    files: tuple[str, ...] = ()  # those that the question is limited to
    wants: Wants = "fact"
    subject: str = ""
    sides: tuple[str, ...] = ()
    expression: str = ""  # empty in a calculation on an unclear "that"
    when: str = ""  # "latest", or a year, month or day in ISO form
    about_the_past: bool = False  # so an old edition or release may answer it
    compares: bool = False  # it may set two things side by side
    nested: bool = False  # it describes one thing by way of another
    typed: str = ""  # the question before any word of a document or of an earlier turn was put in

    @property
    def text(self) -> str:
        """All of it, to search with."""
        return " ".join(filter(None, [self.topic and f"{self.topic}:", self.background, self.question]))

    @property
    def readings(self) -> list[str]:
        """All of it, and then the bare question, unless that means too little, as "Is this allowed?" does."""
        bare = replace(self, background="") if len(content_terms(self.question)) > 1 else self
        return list(dict.fromkeys([self.text, bare.text]))

    @property
    def goes_on(self) -> bool:
        """Whether it only asks to go on from the last answer."""
        return self.wants in ("more", "example")

    @property
    def needs_search(self) -> bool:
        """Whether it is answered from passages that a search finds."""
        whole_files = self.wants == "overview" and bool(self.files) and not self.subject
        return not (self.goes_on or whole_files or self.wants in ("calculation", "documents", "mentions"))

    def for_each_side(self) -> list["Query"]:
        """A comparison as one query for each thing compared."""
        shared = Query("", files=self.files, wants="look-up", when=self.when, about_the_past=self.about_the_past)
        return [replace(shared, question=side) for side in self.sides]

    def as_json(self) -> dict[str, Any]:
        """For the state. Empty fields are left out."""
        kept = {name: value for name, value in asdict(self).items() if value or name == "question"}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in kept.items()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Query":
        """The reverse of `as_json`."""
        known = {field.name: stored[field.name] for field in fields(cls) if field.name in stored}
        given: dict[str, Any] = {name: tuple(each) if isinstance(each, list) else each for name, each in known.items()}
        return cls(**given)
