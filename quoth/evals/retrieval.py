"""Whether the search found what a case needs, judged from the same labels as the answer."""

from collections.abc import Callable, Sequence
from functools import partial

from quoth.documents.passage import Passage
from quoth.evals.cases import Case
from quoth.evals.checks import holds_any
from quoth.evals.matching import holds_gist
from quoth.evals.results import Ranking

Need = Callable[[Sequence[Passage]], bool]


def needs_of(case: Case) -> list[Need]:
    """What must be retrieved: each group of phrases, the gist, and each group of files that these do not imply."""
    groups = list(case.phrases)
    if case.answer and not case.tool and (case.sources or case.within):  # otherwise it may be in no document
        groups.append(case.answer)
    needs: list[Need] = [partial(_has_phrase, case, group) for group in groups]
    if case.gist:
        needs.append(partial(_has_gist, case))
    if len(case.sources) > 1 or not needs:
        needs += [partial(_has_source, group) for group in case.sources]
    if case.within and not needs:
        needs.append(lambda passages: bool(_admissible(case, passages)))
    return needs


def suffices(case: Case, passages: Sequence[Passage]) -> bool:
    """Whether a right answer could have been quoted from these passages."""
    return all(need(passages) for need in needs_of(case))


def ranking(case: Case, retrieved: Sequence[Passage], k: int) -> Ranking | None:
    """How the first k passages measure up; None if the case does not say what to find."""
    needs, top = needs_of(case), retrieved[:k]
    if not needs:
        return None
    ranks = [rank for rank, passage in enumerate(top, 1) if any(need([passage]) for need in needs)]
    recall = sum(need(top) for need in needs) / len(needs)
    return Ranking(first=min(ranks, default=None), precision=len(ranks) / k, recall=recall)


def _has_phrase(case: Case, group: list[str], passages: Sequence[Passage]) -> bool:
    return any(holds_any(text, group, case) for text in _admissible(case, passages))


def _has_gist(case: Case, passages: Sequence[Passage]) -> bool:
    text = " ".join(_admissible(case, passages))
    return any(holds_gist(text, reference) for reference in case.gist)


def _has_source(group: list[str], passages: Sequence[Passage]) -> bool:
    return any(passage["source"] in group for passage in passages)


def _admissible(case: Case, passages: Sequence[Passage]) -> list[str]:
    """What could be quoted from those passages that stand in a labelled file."""
    files = {source for group in case.sources for source in group}
    return [
        f"{passage['header']['text']}\n{passage['text']}" if "header" in passage else passage["text"]
        for passage in passages
        if (not files or passage["source"] in files) and passage["source"].startswith(tuple(case.within) or "")
    ]
