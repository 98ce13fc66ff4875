"""Limiting a query to the page that it names."""

import re
from dataclasses import replace

from quoth.questions.query import Query
from quoth.questions.wants import with_wants
from quoth.scope.matching import FEW_FILES, Shelf
from quoth.scope.wording import listed

_PAGE = r"(?:\b(?:on|in|from|at) )?\b(?:page|p\.) ?(\d{1,5})\b(?: of(?: the \w+)?(?=\W*$| say| about))?,?"


def with_page(query: Query, shelf: Shelf) -> Query:
    """The query as it is, unless it names a page and some file in its scope has pages."""
    found, sources = re.search(_PAGE, query.question, re.I), query.files or shelf.sources
    if not found or len(sources) > FEW_FILES:
        return query
    paged = [source for source in sources if any(each["page"] for each in shelf.index.stretch(source, 0, 0))]
    if not paged:
        return query
    if len(paged) > 1:
        return replace(query, unknown=f"Page {found[1]} could be in {listed(paged)}. Name the file.")
    passages = shelf.index.passages(paged[0])
    # A person goes by the number that is printed on the page, where there is one.
    printed = [each for each in passages if each.get("page_label") == found[1]]
    if not (page := printed or [each for each in passages if each["page"] == int(found[1])]):
        return replace(
            query, files=tuple(paged), unknown=f"{paged[0]} has no text on page {found[1]}. Name another page."
        )
    is_subject = query.question[: found.start()].lower().endswith(("does ", "did "))
    rest = f"{query.question[: found.start()]} {'the document' if is_subject else ''} {query.question[found.end() :]}"
    question = re.sub(r" (?=[?.!]$)", "", " ".join(rest.split()))
    stretch = (page[0]["position"], page[-1]["position"])
    return with_wants(replace(query, question=question, files=tuple(paged), stretch=stretch, part=f"page {found[1]}"))
