"""One part of a message, parsed once. Nothing later looks at the raw text again."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Query:
    """What is asked, and what came with it."""

    question: str  # alone, without politeness, background or file names
    background: str = ""  # what the person said besides
    topic: str = ""  # carried from earlier turns
    files: tuple[str, ...] = ()  # those that the question is limited to

    @property
    def text(self) -> str:
        """All of it, to search with."""
        return " ".join(filter(None, [self.topic, self.background, self.question]))
