"""How much one file may ask of us, and the error for a file that is not read."""

from quoth.errors import QuothError

MEGABYTE = 1_000_000
TEXT_BYTES = 20 * MEGABYTE
BINARY_BYTES = 200 * MEGABYTE  # PDF, Office files and notebooks, which are mostly pictures
UNPACKED_BYTES = 100 * MEGABYTE  # the text parts of an Office file
PDF_MEMORY_BYTES = 1_000 * MEGABYTE
PDF_SECONDS = 300
PAGE_IMAGE_SECONDS = 20
PAGES = 5_000
PAGE_WORDS = 20_000
PASSAGES = 200_000
COLUMNS = 1_000
CELLS = 10_000_000  # in one table or sheet, empty ones included
MESSAGES = 20_000
GROUPS = 1_000  # on a canvas
PICTURE_PIXELS = 50_000_000
RECOGNISED_PAGES = 500  # pages or pictures of one file
NESTING = 100  # of folders, lists and elements


class Unreadable(QuothError):
    """A file that cannot be read. The message gives the reason and the fix, and leaves the name to the caller."""


class UnreadableForNow(Unreadable):
    """The fault is not in the file's bytes: it is absent or closed to us, or the machine was too busy. Try again."""


def too_large(what: str) -> Unreadable:
    """The error for a file past a limit, such as "more than 5,000 pages"."""
    return Unreadable(f"It has {what}. Split it into smaller files, or exclude it.")


def too_slow(seconds: int) -> UnreadableForNow:
    return UnreadableForNow(f"It took over {seconds} seconds to read. Split it, or exclude it.")


def check_text(characters: int) -> None:
    """Stop a reader that has found too much text."""
    if characters > TEXT_BYTES:
        raise too_large(f"more than {TEXT_BYTES // MEGABYTE} MB of text")


def check_cells(cells: int) -> None:
    """Stop a reader before a few repeated or merged cells fill the memory."""
    if cells > CELLS:
        raise too_large(f"more than {CELLS:,} cells in one table")
