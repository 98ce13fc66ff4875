"""The `wikipedia` tool: the paragraphs of one article that bear on a question, with the address of its revision."""

import re
import time
from collections import Counter

from langchain_core.tools import BaseTool, StructuredTool, ToolException

from quoth.documents.cutting.sentences import visible
from quoth.documents.limits import Unreadable
from quoth.documents.passage import plain_text
from quoth.index.terms import content_terms, terms
from quoth.settings import Settings
from quoth.tools.mediawiki import MediaWiki

_CANDIDATES = 5
_LONGEST_SEARCH = 300  # characters
_SEARCH_SYNTAX = re.compile(r"""["“”*?~!:\\()|&,;/<>\[\]{}-]|['’]s\b|\.(?!\w)""")
_APPARATUS = frozenset(  # classes of what stands around an article's own text
    {"reference", "references", "reflist", "mw-editsection", "navbox", "hatnote", "ambox", "sidebar", "noprint"}
    | {"mw-empty-elt", "shortdescription", "metadata"}
)


def wikipedia_tool(settings: Settings) -> BaseTool:
    """Two requests a call: a search, then the best article. No match is an empty result, not a failure."""
    wiki = MediaWiki(settings)

    def wikipedia(query: str) -> tuple[str, dict[str, str]]:
        """Look a question up on Wikipedia. Use it only when the documents do not answer."""
        deadline = time.monotonic() + settings.tool_timeout
        if not (words := _search_words(query)) or (page_id := _best_page(wiki, words, deadline)) is None:
            return "", {}
        page = wiki.article(page_id, deadline)
        provenance = {"title": page["title"], "url": wiki.permanent_url(int(page["revid"]))}
        return _bearing_on(query, _paragraphs(page["text"]), settings.tool_output_chars), provenance

    return StructuredTool.from_function(
        wikipedia, response_format="content_and_artifact", metadata={"read_only": True, "lookup": True}
    )


def _search_words(query: str) -> str:
    """The search wants every word to match, and reads punctuation and capital AND, OR and NOT as operators."""
    words = _SEARCH_SYNTAX.sub(" ", query).lower().split()
    wanted = " ".join([word for word in words if content_terms(word)] or words)
    return wanted if len(wanted) <= _LONGEST_SEARCH else wanted[:_LONGEST_SEARCH].rsplit(" ", 1)[0]


def _best_page(wiki: MediaWiki, words: str, deadline: float) -> int | None:
    pages = wiki.pages(
        deadline, generator="search", gsrsearch=words, gsrlimit=_CANDIDATES, prop="pageprops", ppprop="disambiguation"
    )
    articles = [page for page in pages if "disambiguation" not in page.get("pageprops", {})]
    # A generator's pages come in no useful order. `index` is the search's own.
    return int(min(articles, key=lambda page: page["index"])["pageid"]) if articles else None


def _paragraphs(html: str) -> list[str]:
    """The article's paragraphs, list items and table rows, with its opening paragraph first."""
    from quoth.documents.cutting.passages import cut
    from quoth.documents.formats.html_tree import parse_html
    from quoth.documents.formats.webpage import add_page
    from quoth.documents.structure.extract import Extract

    out = Extract()
    try:
        root = parse_html(html.encode(errors="replace"), "utf-8")
        for element in () if root is None else root.xpath("//*[@class]"):
            classes = element.get("class").split()
            if not _APPARATUS.isdisjoint(classes):
                element.clear(keep_tail=True)
            elif "mwe-math-mathml-a11y" in classes:  # hidden in favour of a picture of the equation
                element.attrib.pop("style", None)
        add_page(out, root)
        draft = out.draft()
        rows = {passage["offset"]: plain_text(passage) for passage in cut(draft, "", "") if passage["kind"] == "row"}
    except Unreadable:
        raise ToolException("The article is too large or too deeply nested to read.") from None
    blocks = [block for block in draft.blocks if block.kind != "heading"]
    opening = next((block for block in blocks if block.kind == "prose" and block.view.endswith(".")), None)
    return [
        rows.get(block.start) or visible(block.view) for block in sorted(blocks, key=lambda each: each is not opening)
    ]


def _bearing_on(query: str, paragraphs: list[str], room: int) -> str:
    """The opening paragraph, then those with the query's rarest words, as far as they fit; in the article's order."""
    wanted = set(content_terms(query))
    shared = [wanted.intersection(terms(paragraph)) for paragraph in paragraphs]
    spread = Counter(term for held in shared for term in held)
    kept = []
    for at in sorted(range(len(paragraphs)), key=lambda at: (at > 0, -sum(1 / spread[term] for term in shared[at]))):
        if (at == 0 or shared[at]) and len(paragraphs[at]) <= room:
            kept.append(at)
            room -= len(paragraphs[at]) + 2
    return "\n\n".join(paragraphs[at] for at in sorted(kept))
