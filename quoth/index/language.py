"""Whether documents are in a language that the English models cannot read, and what to tell a user then."""

import re
from collections.abc import Iterable

from quoth.documents.passage import Document, plain_text
from quoth.index.stopwords import ENGLISH, EUROPEAN
from quoth.models.protocols import ModelChoice

_NOT_ENGLISH = "These documents are mostly not in English"
CHOSE_MULTILINGUAL = f"{_NOT_ENGLISH}, so the multilingual models read them. The setting `language` can change that."

_SAMPLED_PASSAGES = 8
_FEWEST_WORDS = 3
_MOST_COUNTED = 100  # passages of one file, so that one long table does not decide for the folder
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


def is_mostly_foreign(files: Iterable[tuple[int, bool]]) -> bool:
    """Whether most of the text is, given each file's number of passages and whether it is foreign."""
    counted = [(min(passages, _MOST_COUNTED), foreign) for passages, foreign in files]
    return 2 * sum(passages for passages, foreign in counted if foreign) > sum(passages for passages, _ in counted)


def wrong_language_note(choice: ModelChoice) -> str:
    """What to say if the English models read a corpus that is mostly not in English."""
    if choice.obstacle:
        return f"{_NOT_ENGLISH}, but the English models must read them. {choice.obstacle}"
    return f"{_NOT_ENGLISH}. For better answers, start quoth again with QUOTH_LANGUAGE=multilingual."
