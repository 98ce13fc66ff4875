"""What bringing the index up to date did, and what a user should be told of it."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel, Field, PrivateAttr

from quoth.records import notice

_NAMED = 3


def unread_notice(unread: Sequence[str]) -> dict[str, str]:
    """The warning that names such files."""
    names = ", ".join(unread[:_NAMED]) + (f" and {len(unread) - _NAMED:,} more" if unread[_NAMED:] else "")
    return notice("skipped_files", f"Not read, or not in full: {names}. To see why, run: quoth index")


class IndexReport(BaseModel):
    """The state of the index after a refresh. Files are named relative to the corpus."""

    added: list[str] = Field(default_factory=list)
    changed: list[str] = Field(default_factory=list)
    removed: list[str] = Field(default_factory=list)
    unchanged: int = 0
    skipped: dict[str, str] = Field(default_factory=dict)  # everything that is not read, with the reason
    problems: list[str] = Field(default_factory=list)  # those of `skipped` that the user probably wanted read
    notes: dict[str, list[str]] = Field(default_factory=dict)  # files that were read only in part
    left_out: dict[str, list[str]] = Field(default_factory=dict)  # parts that a file itself hides
    passages: int = 0
    embedded: int = 0  # since the last report
    vectors_missing: int = 0
    unfinished: bool = False  # a replica without the files found that no other has read them all yet
    wrong_language: bool = False  # the English models read a corpus that is mostly in other languages
    language_note: str = ""  # what can be done about that
    rebuilt: bool = False  # because of damage
    # Shared with the index. Each is said once, by the first report whose warnings are read, since many are not.
    _news: list[dict[str, str]] = PrivateAttr(default_factory=list)

    @property
    def unread(self) -> list[str]:
        """The files that the user probably wanted read, and that were not, or not in full."""
        return [*self.problems, *self.notes]

    def take_news(self) -> list[dict[str, str]]:
        """The notices that nobody has been given yet."""
        with suppress(IndexError):
            return [self._news.pop()]
        return []

    def warnings(self) -> list[dict[str, str]]:
        """The notices that bear on every turn."""
        found = self.take_news()
        if self.rebuilt:
            found.append(notice("index_rebuilt", "The index was damaged and has been rebuilt. Threads are untouched."))
        if self.unfinished:
            message = "Not all files are indexed yet. Where the documents are, run: quoth index"
            found.append(notice("partial_index", message))
        elif self.vectors_missing:
            message = (
                f"{self.vectors_missing:,} vectors are still to be made, so their passages are found only by keywords. "
                "To finish the index, run: quoth index"
            )
            found.append(notice("partial_index", message))
        if self.language_note:
            found.append(notice("language", self.language_note))
        return found
