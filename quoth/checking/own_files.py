"""Which files of the corpus are the checked text itself, and so may not be its evidence."""

import re
from collections.abc import Sequence

from quoth.checking.reading import Text
from quoth.checking.report import TITLE
from quoth.checking.splitting import Statement
from quoth.documents.passage import plain_text
from quoth.index.protocol import SearchIndex
from quoth.settings import Settings

HITS = 10
MOST_REPORTS = 80
ALL_OF_IT = 0.9  # a copy has this share of the text's words in its sentences, and hardly any more


def own_files(text: Text, statements: Sequence[Statement], index: SearchIndex, settings: Settings) -> list[str]:
    """The file itself, any copy of it in whatever format, and the reports that earlier checks saved."""
    own = []
    if text.path and text.path.is_relative_to(settings.corpus):
        own.append(text.path.relative_to(settings.corpus).as_posix() if text.path != settings.corpus else text.name)
    claims = [_letters(each.plain) for each in statements if each.readings]
    if len(claims) > 1:  # a single sentence is no copy of a document, however short that is
        longest = max((each.plain for each in statements if each.readings), key=len)
        sources = dict.fromkeys(hit["source"] for hit in index.by_keywords(longest, HITS))
        everything = sum(len(_letters(each.plain)) for each in statements)
        own += [source for source in sources if _is_copy(source, claims, everything, index)]
    own += [hit["source"] for hit in index.by_keywords(TITLE, MOST_REPORTS) if hit["title"].startswith(TITLE)]
    return list(dict.fromkeys(own))


def _is_copy(source: str, claims: Sequence[str], length: int, index: SearchIndex) -> bool:
    held = _letters(" ".join(map(plain_text, index.stretch(source, 0, 2 * len(claims) + HITS))))
    shared = sum(len(claim) for claim in claims if claim in held)
    return shared >= ALL_OF_IT * sum(map(len, claims)) and length >= ALL_OF_IT * len(held)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
