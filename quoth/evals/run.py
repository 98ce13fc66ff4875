"""`evaluate`: ask every case, check the replies, and say which layer each failure comes from."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel

from quoth.errors import QuothError
from quoth.evals.asking import Attempt, Sandbox
from quoth.evals.baseline import baseline_fields
from quoth.evals.buckets import diagnose
from quoth.evals.case_files import read_cases
from quoth.evals.cases import Case, checked_cases, first_of_each_kind
from quoth.evals.checks import PASS, Originals, quoted_text, verdict
from quoth.evals.judge import ChatJudge
from quoth.evals.matching import words
from quoth.evals.report import Report
from quoth.evals.results import CaseOutcome, Reply
from quoth.evals.retrieval import ranking, suffices
from quoth.evals.strictness import replies_by_level
from quoth.graph.compiled import QuothGraph
from quoth.models.chat import Chat
from quoth.models.chat_choice import open_chat
from quoth.progress import Progress, silent
from quoth.threads.marked_cases import KIND_PREFIX

_NAMED = 3


def evaluate(
    graph: QuothGraph,
    cases: str | os.PathLike[str] | Iterable[Mapping[str, Any] | Case],
    *,
    limit: int | None = None,
    judge: str | BaseChatModel | None = None,
    baseline: bool | str | BaseChatModel = False,
    advise: bool = False,
    progress: Progress = silent,
) -> Report:
    """Score a graph on a file of cases, or on a list of them. No thread and no memory of the run is kept.

    `limit` keeps the first cases of each kind. `judge` and `baseline` each take an Ollama name or a chat model;
    `baseline=True` takes the one that the settings name. `advise` also asks each case at each strictness, to say which
    suits them; exported marks always are.
    """
    if not isinstance(graph, QuothGraph):
        raise QuothError("evaluate needs the graph that build_graph returns. Give that, then the cases.")
    chosen = first_of_each_kind(_loaded(cases), limit)
    settings, index = graph.app.settings, graph.app.index
    if baseline is True and not settings.model:
        raise QuothError("The baseline needs a chat model. Give --model NAME, or in Python baseline=the_model.")
    warnings = [warning["message"] for warning in index.refresh().warnings()]
    warnings += _label_warnings(chosen, graph)
    if isinstance(cases, str | os.PathLike) and _is_indexed(Path(cases), graph):
        warnings.append(f"{cases} is in the corpus, so answers may quote it. Move it out, or exclude it.")

    # The chat models go first, so that one that cannot be reached stops the run before it has cost anything.
    chat_judge = ChatJudge(_chat(graph, judge), _name(judge)) if judge else None
    trial = chat_judge.trial(progress) if chat_judge else None
    bare_model = settings.model if isinstance(baseline, bool) else baseline
    alone = baseline_fields(_chat(graph, bare_model), chosen, progress) if baseline and bare_model else {}
    if baseline and not alone:
        warnings.append("No case can score the baseline. Give some of them phrases, a gist, an answer or a number.")

    advise = advise or any(case.kind.startswith(KIND_PREFIX) for case in chosen)
    scorer, outcomes = _Scorer(graph), []
    for done, case in enumerate(chosen):
        progress("Asking the cases", done, len(chosen))
        outcomes.append(scorer.outcome(case).model_copy(update=alone.get(case.id)))
        if advise:
            outcomes[-1].by_strictness = replies_by_level(partial(scorer.reply_at, case))
    progress("Asking the cases", len(chosen), len(chosen))
    if chat_judge:  # afterwards, so that Ollama does not swap two models in and out for every case
        _add_opinions(chat_judge, chosen, outcomes, progress)
    model = settings.model or ("given in Python" if graph.app.deps.writer else None)
    about = {"corpus": settings.corpus_key, "model": model, "k": settings.passages}
    return Report.model_validate({**about, "warnings": warnings, "judge": trial, "cases": outcomes})


class _Scorer:
    def __init__(self, graph: QuothGraph) -> None:
        self._searcher = graph.app.searcher
        self._k = graph.app.settings.passages
        self._sandbox = Sandbox(graph.app)
        self._originals = Originals(graph.app.settings.corpus if graph.app.reads_files else None, self._searcher.index)

    def outcome(self, case: Case) -> CaseOutcome:
        asked = self._sandbox.ask([*case.history, case.question], case.options, case.history_options)
        result, found = asked.result, verdict(case, asked.result, self._originals)
        bucket, line = None, None
        if found != PASS:
            bucket, line = diagnose(case, asked, found, lambda: self._memory_at_fault(case, asked))
        return CaseOutcome(
            **case.model_dump(include={"id", "kind", "question", "expect"}),
            **result.model_dump(include=set(CaseOutcome.model_fields) - {"verdict"}),
            passed=found == PASS,
            verdict=found,
            bucket=bucket,
            trace_line=line,
            cited=[citation.place for citation in result.citations],
            words=len(words(quoted_text(result))),
            ranking=ranking(case, asked.retrieved, self._k),
        )

    def reply_at(self, case: Case, strictness: float) -> Reply:
        options = {**case.options, "strictness": strictness}
        result = self._sandbox.ask([*case.history, case.question], options, case.history_options).result
        if result.status != "answered":
            return "refused"
        return "right" if verdict(case, result, self._originals) == PASS else "wrong"

    def _memory_at_fault(self, case: Case, asked: Attempt) -> bool:
        """The earlier turns did harm, if the question passes without them; or went unused, if they find the answer."""
        alone = self._sandbox.ask([case.question], case.options)
        if verdict(case, alone.result, self._originals) == PASS:
            return True
        if suffices(case, asked.evidence):
            return False
        found = self._searcher.search(f"{case.history[-1]} {case.question}")
        return suffices(case, [item["passage"] for item in found])


def _chat(graph: QuothGraph, model: str | BaseChatModel) -> Chat:
    if isinstance(model, str):
        return open_chat(graph.app.settings.model_copy(update={"model": model}), graph.app.tracer, None)
    return open_chat(graph.app.settings, graph.app.tracer, model)


def _name(model: str | BaseChatModel) -> str:
    return model if isinstance(model, str) else str(getattr(model, "model", None) or type(model).__name__)


def _add_opinions(judge: ChatJudge, cases: Sequence[Case], outcomes: Sequence[CaseOutcome], progress: Progress) -> None:
    for done, (case, outcome) in enumerate(zip(cases, outcomes, strict=True)):
        progress("Judging the answers", done, len(cases))
        if outcome.status == "answered":
            outcome.judged = judge.opinion(case, outcome.answer)
    progress("Judging the answers", len(cases), len(cases))


def _loaded(cases: str | os.PathLike[str] | Iterable[Mapping[str, Any] | Case]) -> list[Case]:
    if isinstance(cases, str | os.PathLike):
        return read_cases(Path(cases))
    entries = [cases] if isinstance(cases, Mapping | Case) else cases
    if loaded := checked_cases((f"Case {number}", entry) for number, entry in enumerate(entries, 1)):
        return loaded
    raise QuothError('There are no cases. Give a file of them, or a list such as [{"question": "..."}].')


def _is_indexed(path: Path, graph: QuothGraph) -> bool:
    indexed = (graph.app.settings.corpus / source for source in graph.app.index.sources())
    return graph.app.reads_files and path.expanduser().resolve() in indexed


def _label_warnings(cases: Sequence[Case], graph: QuothGraph) -> Iterator[str]:
    """Warnings of labels that are ignored or that no reply could satisfy, which would look like quoth's faults."""
    if unknown := [key for case in cases for key in case.model_extra or ()]:
        yield f"These keys of the cases are not checked: {_some(unknown)}. An expected text goes under 'answer'."
    tools = graph.app.deps.toolbox.tools
    known = {*graph.app.index.sources(), *tools}
    lost = [case.id for case in cases if any(map(known.isdisjoint, case.sources))]
    lost += [case.id for case in cases if case.within and not any(s.startswith(tuple(case.within)) for s in known)]
    if lost and graph.app.index.sources():  # a retriever lists none
        yield f"These cases name files that are not in the corpus: {_some(lost)}. Check --corpus and their paths."
    if lost := [case.id for case in cases if case.tool and case.tool not in tools]:
        yield f"These cases expect a tool that is not there: {_some(lost)}. To see the tools, run: quoth tools"


def _some(ids: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(ids))
    return ", ".join(distinct[:_NAMED]) + (f" and {len(distinct) - _NAMED:,} more" if distinct[_NAMED:] else "")
