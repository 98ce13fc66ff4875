"""Stand-ins for the index and the encoders, which go by the words that two texts share."""

import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from quoth.documents.passage import Passage, searchable_text
from quoth.documents.read import read_document
from quoth.errors import NotFoundError
from quoth.index.report import IndexReport
from quoth.index.terms import content_terms, terms
from quoth.models.checker_input import Excerpts
from quoth.models.protocols import Support, Verdict


def overlap(query: str, text: str) -> float:
    """The share of the query's content words that the text has."""
    wanted = set(content_terms(query))
    return len(wanted & set(terms(text))) / max(len(wanted), 1)


class OverlapChecker:
    """A checker for which a claim is as likely as the share of its words that the evidence has."""

    def read(self, claim: str, excerpts: Excerpts) -> Support:
        sentences = [sentence for _, own in excerpts for sentence in own]
        return Support(
            overlap(claim, " ".join(sentences)) ** 3, 0.0, [2 * overlap(claim, each) - 1 for each in sentences]
        )

    def is_name(self, word: str) -> bool:
        return True


class OverlapEncoders:
    """A reranker, a judge and a checker on the real ones' scales: all the words is sure, and none is irrelevant."""

    language = "english"

    @property
    def reranker(self) -> "OverlapEncoders":
        return self

    @property
    def checker(self) -> "OverlapChecker":
        return OverlapChecker()

    @property
    def judge(self) -> "OverlapEncoders":
        return self

    def warnings(self, head: str) -> list[dict[str, str]]:
        return []

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        return [20 * overlap(query, text) - 10 for text in texts]

    def read(self, question: str, context: str, sentences: Sequence[str]) -> Verdict:
        whole = overlap(question, " ".join([context, *sentences]))
        return Verdict(12 * whole - 8, [8 * overlap(question, sentence) - 4 for sentence in sentences])


class MemoryIndex:
    """Documents by name, read by the real readers and held in a dict."""

    def __init__(self, documents: Mapping[str, str]) -> None:
        self._documents = {}
        with tempfile.TemporaryDirectory() as folder:
            for source, text in documents.items():
                path = Path(folder, Path(source).name)
                path.write_text(text, encoding="utf-8")
                self._documents[source] = read_document(path, source)
        self._terms = {term for text in documents.values() for term in terms(text)}

    def refresh(self) -> IndexReport:
        return IndexReport()

    def by_keywords(self, query: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        passages = [passage for source in sources or self.sources() for passage in self.passages(source)]
        return sorted(passages, key=lambda passage: -overlap(query, searchable_text(passage)))[:limit]

    def by_meaning(self, query: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        return []

    def sources(self) -> list[str]:
        return sorted(self._documents)

    def text(self, source: str) -> str:
        if source not in self._documents:
            raise NotFoundError(f"There is no document '{source}'.")
        return self._documents[source].text

    def passages(self, source: str) -> list[Passage]:
        return self._documents[source].passages

    def block(self, source: str, block: int) -> list[Passage]:
        return [passage for passage in self.passages(source) if passage["block"] == block]

    def stretch(self, source: str, first: int, last: int) -> list[Passage]:
        return self.passages(source)[max(first, 0) : last + 1] if source in self._documents else []

    def similarities(self, query: str, passages: Sequence[Passage]) -> list[float]:
        return [0.7 * overlap(query, searchable_text(passage)) for passage in passages]

    def containing(self, text: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        wanted = " ".join(text.casefold().split())
        passages = (passage for source in sources or self.sources() for passage in self.passages(source))
        held = ((each, " ".join(f"{each['heading'] or ''} {each['text']}".casefold().split())) for each in passages)
        return [passage for passage, whole in held if wanted and wanted in whole][:limit]

    def version(self, source: str) -> str:
        return hashlib.sha256(self.text(source).encode()).hexdigest() if source in self._documents else ""

    def rarity(self, terms: Sequence[str]) -> dict[str, float]:
        return dict.fromkeys(terms, 1.0)

    def knows(self, term: str) -> bool:
        return term in self._terms

    def corrected(self, query: str) -> str:
        return query

    def close(self) -> None:
        self._documents.clear()
