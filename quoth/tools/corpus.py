"""The tools that look at the corpus. They read the index, never the disk, so no path can lead outside it."""

import difflib
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from langchain_core.tools import BaseTool, StructuredTool, ToolException

from quoth.retrieval.evidence import Evidence
from quoth.retrieval.ranking import Searcher

CORPUS_TOOLS = ("search_documents", "read_document", "list_documents")
MOST_NAMES = 40
MOST_PASSAGES = 20
_LONGEST_NAME = 300


def corpus_tools(searcher: Searcher, most_chars: int, scope: Sequence[str] = ()) -> list[BaseTool]:
    """`search_documents`, `read_document` and `list_documents`. Each returns about `most_chars` at most.

    With a `scope`, they know only those files.
    """

    def in_scope() -> Sequence[str]:
        return scope or searcher.index.sources()

    def search_documents(query: str, source: str = "") -> tuple[str, list[Evidence]]:
        """Search the documents, or only the file named by source."""
        if not any(map(str.isalnum, query)):
            raise ToolException("The query is empty. Give the words to search for.")
        sources = [_known(source, in_scope())] if source else scope
        found = _within(searcher.search(query, sources), most_chars)
        return f"{len(found)} passages found.", found

    def read_document(source: str, start: int = 0) -> tuple[str, list[Evidence]]:
        """Read a file, from passage number start."""
        name = _known(source, in_scope())
        passages = searcher.index.passages(name)
        if not passages:
            raise ToolException(f"{name} has no text. Choose another document.")
        if not 0 <= start < len(passages):
            raise ToolException(f"{name} has {len(passages)} passages; start must be from 0 to {len(passages) - 1}.")
        found = _within([{"passage": p, "scores": {}} for p in passages[start : start + MOST_PASSAGES]], most_chars)
        end = start + len(found)
        more = f" For more, use start={end}." if end < len(passages) else ""
        return f"{len(found)} of {len(passages)} passages read.{more}", found

    def list_documents(containing: str = "") -> str:
        """List the file names, or those containing some text."""
        names = [name for name in in_scope() if _folded(containing) in _folded(name)]
        more = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
        count = f"{len(names)} document{'' if len(names) == 1 else 's'}"
        return f"{count}: {', '.join(names[:MOST_NAMES])}{more}" if names else count

    reads = {"read_only": True}
    return [
        StructuredTool.from_function(search_documents, response_format="content_and_artifact", metadata=reads),
        StructuredTool.from_function(read_document, response_format="content_and_artifact", metadata=reads),
        StructuredTool.from_function(list_documents, metadata=reads),
    ]


def _known(source: str, sources: Sequence[str]) -> str:
    """The document that a name means. Its folder may be left off if no other has that name."""
    if source in sources:
        return source
    wanted = _folded(source[:_LONGEST_NAME]).strip().removeprefix("./")
    matches = [name for name in sources if f"/{_folded(name)}".endswith(f"/{wanted}")]
    if len(matches) == 1:
        return matches[0]
    close = matches[:5] or difflib.get_close_matches(wanted, sources, n=5, cutoff=0.3) or sources[:5]
    raise ToolException(f"That names no single document. The nearest names are: {', '.join(close) or 'none'}.")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").casefold()


def _within(found: list[Evidence], most_chars: int) -> list[Evidence]:
    """As many whole passages as fit, and always the first."""
    fitting = sum(total <= most_chars for total in accumulate(len(item["passage"]["text"]) for item in found))
    return found[: max(fitting, 1)]
