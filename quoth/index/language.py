"""Whether a document is in a language that the English models cannot read."""

import re

from quoth.documents.passage import Document, plain_text
from quoth.index.stopwords import ENGLISH, EUROPEAN

_SAMPLED_PASSAGES = 8
_FEWEST_WORDS = 3
_WORD = re.compile(r"[^\W\d_]{2,}")
_LAST_LATIN = "\u024f"


def is_foreign(document: Document) -> bool:
    """Whether the text shows signs of another language. A lack of English stop words is none: tables lack them too."""
    prose = [passage for passage in document.passages if passage["kind"] != "code"]
    sample = prose[:: max(1, len(prose) // _SAMPLED_PASSAGES)]
    words = _WORD.findall(" ".join(plain_text(passage)[:300] for passage in sample))
    words = [word for word in words if not word.istitle()]  # a name says little about the text around it
    beyond_ascii = [word for word in words if not word.isascii()]
    if 3 * sum(len(word) for word in beyond_ascii if word[0] > _LAST_LATIN) > sum(map(len, words)):
        return True
    signs = len(beyond_ascii) + sum(word in EUROPEAN for word in words)
    return len(words) >= _FEWEST_WORDS and signs > max(sum(word in ENGLISH for word in words), len(words) / 12)
