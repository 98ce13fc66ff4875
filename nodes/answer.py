"""answer: copy what was chosen, check it and cite it."""

from collections import defaultdict
from itertools import zip_longest

from quoth.documents.citing import Excerpt, as_quoted, excerpts, with_addresses
from quoth.documents.passage import Passage
from quoth.judging.confidence import SURE
from quoth.nodes.claims import with_verdict
from quoth.nodes.deps import Deps
from quoth.nodes.state import State, Update
from quoth.nodes.turn import append_trace, finish_turn, queries_of, unread_warnings
from quoth.planners.contract import Answer
from quoth.questions.guards import screen
from quoth.records import notice
from quoth.tools.calculator import as_text
from quoth.writing.contract import Asked

# An answer with one of these warnings is marked for review, whatever its confidence.
DOUBTS = (
    "order_in_doubt",
    "part_unanswered",
    "stripped_citation",
    "unsourced",
    "model_overruled",
    "sources_disagree",
    "several_documents",
)


def answer(state: State, deps: Deps) -> Update:
    """Build the record from the decision. A planner only points, so it cannot add a word to a quote."""
    decision = state["decision"]
    assert decision is not None and decision["action"] == "answer"
    quoted, stripped = _copy(decision, state, any(query.asks_link for query in queries_of(state, deps)))
    for excerpt in quoted if "verdict" in decision else ():  # a check shows each quote by itself
        excerpt.citation.preview = excerpt.plain or None
    steps = [step for at, step in enumerate(state["steps"]) if at in decision.get("results", []) and "value" in step]
    computed = [{"expression": step["arguments"]["expression"], "value": step["value"]} for step in steps]
    computed += decision.get("computed", [])
    own_words = decision.get("text", "") if state["choices"]["retrieval"] != "prefix" else ""
    if not (quoted or computed or own_words):
        return {"reason": "not_answered", "trace": append_trace(state, "answer", "nothing chosen survives the checks")}

    warnings = [*state["warnings"], *decision.get("warnings", []), *_cautions(quoted, stripped, own_words)]
    warnings += _reading_cautions(decision, state)
    warnings += unread_warnings(state, [excerpt.citation.source for excerpt in quoted], deps)
    sums = [f"{each['expression']} = {as_text(each['value'])}" for each in computed]
    quotes = {number: excerpt.plain for number, excerpt in enumerate(quoted, 1) if excerpt.plain}
    text = "\n".join(filter(None, [own_words, *sums, *(f"{plain} [{number}]" for number, plain in quotes.items())]))
    record: Update = {"style": "written" if own_words else "quoted", "model_calls": state["model_calls"]}
    detail: dict[str, object] = {}

    writes = state["choices"]["style"] == "write" and "verdict" not in decision
    if writes and deps.writer is None:
        warnings.append(notice("no_chat_model", "Writing needs a chat model, so this is quoted. Use --model."))
    elif writes and deps.writer and quotes:
        yes_or_no = [query.wants for query in queries_of(state, deps)] == ["yes-no"]
        prose = deps.writer.write(Asked(screen(state["question"]) or "", yes_or_no), quotes, sums)
        record["model_calls"] += len(prose.calls)
        detail = {"calls": prose.calls}
        if prose.text is None:
            trace = append_trace(state, "answer", f"could not write: {prose.reason}", **detail)
            return {**record, "reason": prose.reason, "message": prose.message, "trace": trace}
        if prose.text:
            text, record["style"] = prose.text, "written"
        warnings += prose.warnings

    unanswered = [warning["message"] for warning in warnings if warning["code"] == "part_unanswered"]
    confidence = round(decision.get("confidence", 0.0) * (0.5 if stripped else 1.0), 3)
    record.update(
        {
            "status": "answered",
            "answer": "\n".join([text, *decision.get("notes", []), *unanswered]),
            "short": None if computed else as_quoted(decision.get("short", ""), quoted),
            "citations": [excerpt.citation.model_dump(mode="json") for excerpt in quoted],
            "computed": computed,
            "warnings": warnings,
            "confidence": confidence,
            "needs_human_review": confidence < SURE or any(warning["code"] in DOUBTS for warning in warnings),
            "trace": append_trace(state, "answer", f"{len(quoted)} quoted, {len(computed)} computed", **detail),
        }
    )
    return finish_turn(state, with_verdict(record, state), deps)


def _copy(decision: Answer, state: State, asks_link: bool) -> tuple[list[Excerpt], bool]:
    """The chosen text, each piece once, and whether a choice pointed at nothing."""
    # By passage. Sentences that stand under a label of their own, such as another date, are kept apart.
    chosen: dict[tuple[int, str], list[int]] = defaultdict(list)
    cells: dict[tuple[int, str], list[int]] = defaultdict(list)
    labels: dict[tuple[int, str], list[str]] = defaultdict(list)
    stripped = False
    for pick in decision.get("picks", []):
        position = pick["evidence"]
        held = state["evidence"][position]["passage"]["sentences"] if 0 <= position < len(state["evidence"]) else []
        real = [sentence for sentence in pick["sentences"] if 0 <= sentence < len(held)]
        stripped |= len(real) < len(pick["sentences"])
        if real:
            label = pick.get("label", "")
            alike = (key for key in chosen if key[0] == position and (not label or set(real) & set(chosen[key])))
            key = next(alike, (position, label))
            chosen[key] += real
            cells[key] += pick.get("cells", [])
            labels[key] += [label] if label else []
    by_document = any(labels.values())
    distinct: dict[object, Excerpt] = {}
    for key, sentences in chosen.items():
        label = ", ".join(dict.fromkeys(labels[key]))
        passage = state["evidence"][key[0]]["passage"]
        # A link may stand in any cell of a row, so all are shown.
        for excerpt in excerpts(with_addresses(passage) if asks_link else _showing(passage, cells[key]), sentences):
            if label and excerpt.plain:
                excerpt, label = excerpt._replace(plain=f"{label}: {excerpt.plain}"), ""
            # Copies are shown once, unless each document's words stand under its name.
            owner = excerpt.citation.source if by_document or not excerpt.plain else ""
            distinct.setdefault((owner, excerpt.plain or excerpt.citation.quote), excerpt)
    return list(distinct.values()), stripped


def _showing(row: Passage, cells: list[int]) -> Passage:
    """A row that reads as only these cells, each under its column's name. Its citation is still the whole row."""
    if not cells or "cells" not in row:
        return row
    names = row["header"]["cells"] if "header" in row else []
    named = list(zip_longest(names, row["cells"], fillvalue=""))
    shown = [named[at] for at in sorted(set(cells)) if 0 <= at < len(named)]
    plain = "; ".join(f"{name.rstrip(':')}: {cell}" if name else cell for name, cell in shown if cell)
    return {**row, "sentences": [{**row["sentences"][0], "plain": plain}]} if plain else row


def _cautions(quoted: list[Excerpt], stripped: bool, own_words: str) -> list[dict[str, str]]:
    cautions = []
    if stripped:
        cautions.append(notice("stripped_citation", "A choice that pointed at no retrieved text was dropped."))
    if own_words:
        cautions.append(notice("unsourced", "This is the chat model's own answer. It rests on no document or tool."))
    tools = {excerpt.citation.source for excerpt in quoted if excerpt.citation.kind == "tool"} - {"list_documents"}
    if tools:
        cautions.append(notice("outside_source", f"This quotes {', '.join(sorted(tools))}, not your documents."))
    return cautions


def _reading_cautions(decision: Answer, state: State) -> list[dict[str, str]]:
    """Warn of quotes that may differ from what a person sees on the page."""
    positions = {pick["evidence"] for pick in decision.get("picks", [])}
    passages = [item["passage"] for at, item in enumerate(state["evidence"]) if at in positions]
    cautions = []
    if scans := sorted({passage["source"] for passage in passages if passage.get("ocr")}):
        message = f"The text of {', '.join(scans)} was recognised from a picture. Check figures against the page."
        cautions.append(notice("recognised_text", message))
    if jumbled := sorted({passage["source"] for passage in passages if passage.get("order_in_doubt")}):
        message = f"The quoted page of {', '.join(jumbled)} may have been read in the wrong order. Look at the page."
        cautions.append(notice("order_in_doubt", message))
    if marred := sorted({passage["source"] for passage in passages if passage.get("unread")}):
        message = f"Part of the quoted passage in {', '.join(marred)} could not be read, and is marked in brackets."
        cautions.append(notice("unread_part", message))
    return cautions
