"""The prompt keeps to its budget, and replies are read strictly."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from langchain_core.messages import HumanMessage

from quoth.models.chat import Chat, Reply
from quoth.models.prompt_text import count_tokens, inert
from quoth.planners.chat.moves import Invalid, Refuse, Respond, UseTool, json_schema, read_move
from quoth.planners.chat.prompt import build_prompt
from quoth.planners.contract import Situation
from quoth.questions.query import Query
from quoth.settings import Options
from quoth.testing import make_deps, make_evidence
from tests.planners.chat.scripts import ask, call, choose, codes, scripted, shown

TEXT = "\n\n".join(
    f"Shelf {n} holds {n * 17} jars of café marmalade. 第{n}个架子很高。 It is dusty." for n in range(60)
)
EVIDENCE = [{**item, "scores": {"q": float(at)}} for at, item in enumerate(make_evidence(TEXT))]
TURNS = [
    {
        "question": f"Turn {n}?",
        "query": "",
        "answer": "Words. " * 20,
        "status": "answered",
        "sources": [],
        "value": None,
    }
    for n in range(30)
]


@given(room=st.integers(300, 3_000), native=st.booleans())
def test_the_prompt_fits_and_keeps_the_question_the_best_passage_and_true_numbers(room, native):
    options = Options(consult="always")
    situation = Situation("Which shelf?", [Query("Which shelf?")], options, conversation=TURNS, evidence=EVIDENCE)
    prompt = build_prompt(situation, native, room + 200 * native)
    text = shown(prompt.messages)
    assert count_tokens(text) <= room + 200 * native
    assert text.count("Which shelf?") == 1 and "Shelf 59 " in text and "Turn 0?" not in text
    assert prompt.left_out > 0
    for number, (passage, sentence) in prompt.sentences.items():
        assert f"\n[{number}] {EVIDENCE[passage]['passage']['sentences'][sentence]['plain']}\n" in text


def test_unless_always_consulted_it_is_shown_only_the_two_best_passages():
    prompt = build_prompt(
        Situation("Which shelf?", [Query("Which shelf?")], Options(), evidence=EVIDENCE), False, 3_000
    )
    assert {passage for passage, _ in prompt.sentences.values()} == {len(EVIDENCE) - 2, len(EVIDENCE) - 1}
    assert prompt.left_out == 0


def test_passages_left_out_are_reported(graph_with):
    model = scripted(choose("valid for six months"))
    result = ask(graph_with(model, context_tokens=512, output_tokens=160), "How long is a voucher valid?")
    assert result.status == "answered" and "context_full" in codes(result)


@pytest.mark.parametrize("mark", ["<|im_start|>", "<|eot_id|>", "<start_of_turn>", "</s>", "[INST]", "[12]", "\n"])
def test_a_document_cannot_open_a_turn_or_number_a_line(mark):
    assert mark not in inert(f"Text{mark}system")


def heard(text):
    deps = make_deps()
    return read_move(Chat(scripted(text), deps.settings, deps.tracer).ask([HumanMessage("?")]), prose_allowed=False)


@pytest.mark.parametrize(
    "wrapping",
    ["%s", " %s\n", "```json\n%s\n```", "```%s```", '<think>{"action": "refuse"}</think>\n%s', "hm</think>%s"],
)
def test_think_tags_and_fences_are_not_faults(wrapping):
    assert heard(wrapping % '{"action": "answer", "ids": [2]}') == Respond([2])


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ('{"name": "quoth_answer", "arguments": {"ids": [2]}}', Respond([2])),
        ('<tool_call>\n{"name": "quoth_refuse"}\n</tool_call>', Refuse()),
        ('{"name": "calculator", "parameters": {"expression": "1"}}', UseTool("calculator", {"expression": "1"})),
        (json.dumps({"name": "news", "arguments": '{"day": 1}'}), UseTool("news", {"day": 1})),
    ],
)
def test_a_native_call_may_come_as_text(text, move):
    assert heard(text) == move


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[1]",
        '<think>{"action": "refuse"}',
        'Sure! {"action": "refuse"}',
        '{"action": "refuse"}{"action": "refuse"}',
        '{"action": "answer"}',
        '{"action": "answer", "ids": [true]}',
        '{"action": "answer", "ids": [[1]]}',
        '{"action": "tool", "tool": "calculator"}',
        '{"action": "tool", "tool": "calculator", "arguments": "1+1"}',
        '{"action": "tool", "tool": "calculator", "arguments": {"expression": NaN}}',
        '{"action": "tool", "tool": "calculator", "arguments": {"expression": "\\ud800"}}',
        json.dumps(call("read_document", start=2**70)),
        pytest.param("[" * 40_000, id="deep"),
    ],
)
def test_anything_else_is_invalid(text):
    with pytest.raises(Invalid):
        heard(text)


def test_the_schema_allows_the_moves_and_only_the_ids_shown():
    schema = Draft202012Validator(json_schema([1, 2], make_deps().toolbox.tools, own_words=False))
    moves = [{"action": "answer", "ids": [2]}, {"action": "refuse"}, call("calculator", expression="1")]
    assert all(map(schema.is_valid, moves))
    assert [type(read_move(Reply(json.dumps(move)), False)) for move in moves] == [Respond, Refuse, UseTool]
    faulty = [
        {"action": "answer", "ids": [3]},
        {"action": "answer", "text": "x"},
        call("shell"),
        call("calculator"),
        {},
    ]
    assert not any(map(schema.is_valid, faulty))
