"""The tools that look at the corpus. They read the index, never the disk, so no path can lead outside it."""

import difflib
from collections.abc import Sequence

from langchain_core.tools import BaseTool, StructuredTool, ToolException

from quoth.search.evidence import Evidence
from quoth.search.ranking import Searcher

CORPUS_TOOLS = ("search_documents", "read_document", "list_documents")
MOST_NAMES = 40
MOST_PASSAGES = 20


def corpus_tools(searcher: Searcher) -> list[BaseTool]:
    """`search_documents`, `read_document` and `list_documents`."""

    def search_documents(query: str, source: str = "") -> tuple[str, list[Evidence]]:
        """Search the documents for passages about a query; give source to search one file only."""
        found = searcher.search(query, [_known(source, searcher.index.sources())] if source else [])
        return f"{len(found)} passages found.", found

    def read_document(source: str, start: int = 0) -> tuple[str, list[Evidence]]:
        """Read a document by its file name, from passage number start."""
        passages = searcher.index.passages(_known(source, searcher.index.sources()))
        if not 0 <= start < len(passages):
            raise ToolException(f"{source} has {len(passages)} passages; start must be from 0 to one less than that.")
        found: list[Evidence] = [{"passage": p, "scores": {}} for p in passages[start : start + MOST_PASSAGES]]
        return f"Reading from passage {start} of {len(passages)}.", found

    def list_documents(containing: str = "") -> str:
        """List the file names of the documents, or only those containing some text."""
        names = [name for name in searcher.index.sources() if containing.casefold() in name.casefold()]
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
    if source in sources:
        return source
    close = difflib.get_close_matches(source, sources, n=5, cutoff=0.3) or sources[:5]
    raise ToolException(f"There is no document '{source}'. The nearest names are: {', '.join(close)}.")
