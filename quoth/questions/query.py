"""One part of a message, parsed once. Nothing later looks at the raw text again."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Literal

from quoth.documents.passage import Passage
from quoth.index.terms import content_terms
from quoth.questions.references import Quantifier

MOST_FILES_ASKED = 60  # one by one, for "each" and "which"
# The fields that say where to look.
SCOPE = ("files", "named", "fits_several", "across", "stretch", "part", "unknown", "left")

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
    "attendance",  # every meeting at which `subject` was present
    "attendees",  # who was at the meetings in `files`
    "documents",  # which there are
    "calculation",  # of `expression`
    "more",  # of the last answer
    "example",  # of the last answer
    "claim",  # `question` is a statement, to be supported or contradicted
]


@dataclass(frozen=True)
class Query:
    """What is asked, and what came with it."""

    question: str  # alone, without politeness, background or file names
    background: str = ""  # what the person said besides
    topic: str = ""  # carried from earlier turns
    files: tuple[str, ...] = ()  # those that the question is limited to
    not_in: tuple[str, ...] = ()  # files that may not be evidence, such as the one being checked
    named: str = ""  # the words that named those files, in this turn or an earlier one; empty if an option did
    fits_several: bool = False  # those words are for one document, and fit several
    unknown: str = ""  # what to tell the reader, if it names a document or a page that is not there
    left: str = ""  # the words that named a document in the last turn, if this one has moved on from it
    stretch: tuple[int, ...] = ()  # the first and last position in the one file, if only a part of it is meant
    part: str = ""  # what that is called: "page 2"
    across: Quantifier = ""  # it is put to each of `files`
    wants: Wants = "fact"
    subject: str = ""
    sides: tuple[str, ...] = ()
    expression: str = ""  # empty in a calculation on an unclear "that"
    when: str = ""  # "latest", "next", or a year, month or day in ISO form
    about_the_past: bool = False  # so an old edition or release may answer it
    news_of: str | None = None  # what it asks the present state of; empty if that is the earlier topic
    asks_page: bool = False  # it wants to know on which page
    asks_link: bool = False  # it wants the address behind a link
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
        by_structure = self.wants in ("calculation", "documents", "mentions", "attendance")
        return not (self.goes_on or whole_files or by_structure)

    def allows(self, passage: Passage) -> bool:
        """Whether a passage is within its files, and its part of a file. A tool's text is in none."""
        if passage["source"] in self.not_in:
            return False
        in_stretch = not self.stretch or self.stretch[0] <= passage["position"] <= self.stretch[1]
        return bool(passage.get("tool")) or not self.files or (passage["source"] in self.files and in_stretch)

    @property
    def has_own_scope(self) -> bool:
        """Whether words, and not only an option, say where to look."""
        return bool(self.named or self.across or self.part or self.unknown)

    def scoped_like(self, other: "Query", wholly: bool = False) -> "Query":
        """With the other's documents and, if `wholly`, all else of its scope, such as its page."""
        names = SCOPE if wholly else ("files", "named", "fits_several")
        return replace(self, **{name: getattr(other, name) for name in names})

    def for_each_file(self) -> list["Query"]:
        """A query across documents as one for each of them."""
        return [replace(self, files=(source,), across="") for source in self.files[:MOST_FILES_ASKED]]

    def for_each_side(self) -> list["Query"]:
        """A comparison as one query for each thing compared."""
        shared = Query("", files=self.files, wants="look-up", when=self.when, about_the_past=self.about_the_past)
        return [replace(shared, question=side) for side in self.sides]

    def as_json(self) -> dict[str, Any]:
        """For the state. Empty fields are left out."""
        kept = {name: value for name, value in asdict(self).items() if value != getattr(_BLANK, name)}
        kept = {"question": self.question, "wants": self.wants, **kept}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in kept.items()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Query":
        """The reverse of `as_json`."""
        known = {field.name: stored[field.name] for field in fields(cls) if field.name in stored}
        given: dict[str, Any] = {name: tuple(each) if isinstance(each, list) else each for name, each in known.items()}
        return cls(**given)


_BLANK = Query("")
