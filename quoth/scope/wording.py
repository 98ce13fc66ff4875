"""What a reader is told of a turn's scope."""

from collections.abc import Sequence

from quoth.questions.query import Query
from quoth.records import notice

MOST_NAMED = 4


def listed(names: Sequence[str], most: int = MOST_NAMED) -> str:
    """ "a, b and c", or "a, b, c and 5 more"."""
    shown = [*names] if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def limit_of(queries: Sequence[Query], chosen: Sequence[str], sources: int) -> tuple[list[str], str]:
    """The files or folders that a turn is limited to, and a line that says so. `chosen` is the option."""
    searched = [query for query in queries if query.wants != "calculation"]
    if not searched or not all(query.files for query in searched):
        return [], ""
    files = list(dict.fromkeys(file for query in searched for file in query.files))
    parts = list(dict.fromkeys(query.part for query in searched))
    if chosen and not any(query.has_own_scope for query in searched):
        files = list(chosen)
    elif len(files) == sources > 1:
        return [], ""
    return files, f"Only in {listed(files)}" + (f", {listed(parts)}" if all(parts) else "")


def cautions(query: Query) -> list[dict[str, str]]:
    """What may make an answer other than the one that was meant."""
    if query.fits_several:
        message = f"“{query.named}” fits {listed(query.files, 10)}. Name the one that you mean."
        return [notice("several_documents", message)]
    if query.left:
        return [notice("other_document", f"This is not from “{query.left}”, which does not seem to speak of it.")]
    return []


def silence(query: Query, elsewhere: str) -> str:
    """For a refusal. `elsewhere` is another file that comes closer, or empty."""
    place = listed(query.files) + (f", {query.part}" if query.part else "")
    if elsewhere:
        return (
            f"I found no answer in {place}. The nearest passage of another document is in {elsewhere}. "
            "To look everywhere, add “in any document”."
        )
    return f"I found no answer in {place}. Ask in other words, or about another document."
