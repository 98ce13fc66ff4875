"""A message to its queries. This is the only place that reads the text as it was typed."""

from collections.abc import Sequence
from dataclasses import replace

from quoth.index.protocol import SearchIndex
from quoth.index.terms import content_terms
from quoth.questions.arithmetic import as_expression
from quoth.questions.files import named_files
from quoth.questions.query import Query
from quoth.questions.sentences import one_line, questions_and_background
from quoth.questions.wants import with_wants


def parse(
    message: str, index: SearchIndex, chosen_files: Sequence[str] = (), earlier_value: float | None = None
) -> list[Query]:
    """One query for each part. `earlier_value` is what "that" means in a sum."""
    rest, named = named_files(one_line(message), chosen_files or index.sources())
    queries = []
    questions, background = questions_and_background(rest)
    for question in questions:
        files = tuple(named or chosen_files)
        query = with_wants(Query(question, background, files=files, named=", ".join(named), typed=question))
        expression = as_expression(question, earlier_value)
        # A sum on an unclear "that" is still a sum: a search would take it for the old topic.
        if (expression or as_expression(question, earlier=1)) and not _numbers_are_names(query, index):
            query = replace(query, wants="calculation", expression=expression or "", subject="", sides=())
        queries.append(query)
    return queries


def _numbers_are_names(query: Query, index: SearchIndex) -> bool:
    """Whether the corpus speaks of what looks like a sum: of both "301" and "302", or of "24/7" as written."""
    if query.sides:
        return all(index.knows(term) for side in query.sides for term in content_terms(side))
    written = query.question.rstrip("?.! ").rpartition(" ")[2]
    only_sum = as_expression(written) == as_expression(query.question)
    return only_sum and as_expression(written) is not None and bool(index.containing(written, 1, query.files))
