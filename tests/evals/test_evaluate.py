import json
import socket

import pytest

from quoth import QuothError, Threads, build_graph, evaluate
from quoth.evals.asking import Attempt
from quoth.evals.buckets import diagnose
from quoth.evals.cases import Case
from quoth.records import Result
from quoth.testing import ScriptedChatModel

REFUNDS = "How long is the refund window?"
RIGHT = {"question": REFUNDS, "sources": "policies/refunds.md", "phrases": "30 days"}
ABSENT = {"question": "Who composed The Magic Flute?", "expect": "refuse"}


def test_a_run_neither_leaves_nor_uses_anything_of_the_users(sample_corpus, tmp_path):
    with build_graph(corpus=sample_corpus / "policies", home=tmp_path, max_episodes=1) as graph:
        threads = Threads(graph)
        graph.invoke({"question": "What is 2 + 2?"}, {"configurable": {"thread_id": "mine"}})
        threads.remember("retrieval", "off")
        before = threads.list(), threads.memory()
        report = evaluate(graph, [{"question": REFUNDS, "history": "Is a zeppelin slow?", "phrases": "30 days"}])
        assert report.pass_rate == 1, str(report)
        assert (threads.list(), threads.memory()) == before
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"zeppelin" in path.read_bytes()]


def test_history_is_asked_in_the_cases_own_thread_and_no_other(sample_graph):
    follow_up = {"question": "Multiply that by 3", "answer": 126}
    report = evaluate(sample_graph, [{**follow_up, "history": "What is 6 * 7?"}, follow_up])
    assert [case.passed for case in report.cases] == [True, False]


@pytest.mark.parametrize(
    ("case", "bucket", "line"),
    [
        ({**ABSENT, "expect": "answer", "phrases": "Mozart"}, "retrieval", "retrieve: "),
        ({**RIGHT, "phrases": "all its parts", "options": {"length": "brief"}}, "selection", "plan: answer"),
        ({**ABSENT, "expect": "answer"}, "wrong refusal", "retrieve: "),
        ({"question": REFUNDS, "expect": "refuse"}, "wrong answer", "plan: answer"),
        ({"question": "What is 47 * 23?", "answer": 11081}, "wrong answer", "plan: answer"),
        ({**RIGHT, "tool": "calculator"}, "tool", "plan: answer"),
        ({"question": "What is 1 / 0?", "answer": 0}, "tool", "act: calculator"),
        ({"history": "What is 6 * 7?", "question": "Multiply that by 3", "expect": "refuse"}, "memory", "retrieve: "),
    ],
)
def test_a_failure_goes_in_its_bucket_with_its_trace_line(sample_graph, case, bucket, line):
    (failure,) = evaluate(sample_graph, [case]).failures
    assert failure.bucket == bucket
    assert failure.trace_line.startswith(line)


def test_a_loop_that_was_cut_short_is_blamed_on_the_loop():
    trace = [{"node": node, "decision": "budget"} for node in ("retrieve", "plan", "act", "observe", "plan", "refuse")]
    asked = Attempt(Result(status="refused", reason="not_answered", answer="", trace=trace), [], [], "budget")
    assert diagnose(Case(**RIGHT), asked, "refused", lambda: False) == ("loop", "observe: budget")


def test_a_chat_model_that_is_down_earns_no_right_refusal(sample_corpus, tmp_path):
    model = ScriptedChatModel(replies=[ConnectionError("down")] * 3)
    with build_graph(corpus=sample_corpus / "policies", home=tmp_path, model=model, checkpointer=None) as graph:
        (failure,) = evaluate(
            graph, [{"question": REFUNDS, "expect": "refuse", "options": {"consult": "always"}}]
        ).cases
    assert (failure.verdict, failure.bucket) == ("broke down: model_unavailable", "model")


def test_labels_that_cannot_work_are_pointed_out(sample_graph):
    case = {"id": "typo", "question": "What is 1 + 1?", "sources": "no.md", "tool": "calc", "ground_truth": 2}
    keys, files, tools = evaluate(sample_graph, [case]).warnings
    assert "not checked: ground_truth" in keys
    assert "not in the corpus: typo" in files
    assert "a tool that is not there: typo" in tools


def test_a_lenient_judge_is_exposed_and_changes_no_verdict(sample_graph):
    judge = ScriptedChatModel(replies=[{"verdict": "right"}] * 13)
    report = evaluate(sample_graph, [{**RIGHT, "phrases": "90 days"}, ABSENT], judge=judge)
    assert (report.judge.changed_number, report.judge.missing_part) == ((4, 4), (4, 4))
    assert [(case.passed, case.judged) for case in report.cases] == [(False, "right"), (True, None)]
    assert "judged right, but fails" in str(report)


def test_a_judge_that_checks_the_facts_lets_nothing_through(sample_graph):
    def careful(messages):
        shown = json.loads(messages[-1].content)
        return {"verdict": "right" if all(f" {fact}" in shown["answer"] for fact in shown["facts"]) else "wrong"}

    report = evaluate(sample_graph, [RIGHT], judge=ScriptedChatModel(replies=[*[careful] * 12, "Hard to say."]))
    trial = report.judge
    assert (trial.changed_number, trial.missing_part, trial.right_answers) == ((0, 4), (0, 4), (4, 4))
    assert (report.cases[0].passed, report.cases[0].judged) == (True, "failed")


def test_the_baseline_sees_no_document_and_is_held_to_the_content(sample_graph):
    model = ScriptedChatModel(replies=["Usually 14 days.", "I don’t know.", "42", "That makes 126."])
    product = {"history": "What is 6 * 7?", "question": "Multiply that by 3", "number": 126}
    only_files = {"question": "How is wind measured?", "sources": "reference/specifications.md"}
    report = evaluate(sample_graph, [RIGHT, ABSENT, product, only_files], baseline=model)
    assert [case.baseline_passed for case in report.cases] == [False, True, True, None]
    assert [message.content for message in model.prompts[0][1:]] == [REFUNDS]
    assert [message.content for message in model.prompts[3][1:]] == ["What is 6 * 7?", "42", "Multiply that by 3"]
    assert "+33 points on 3 cases" in str(report)


@pytest.mark.parametrize("role", ["judge", "baseline"])
def test_a_named_model_that_cannot_be_reached_stops_the_run(sample_corpus, tmp_path, role):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        graph = build_graph(corpus=sample_corpus / "policies", home=tmp_path, ollama_url=url)
        with graph, pytest.raises(QuothError, match=f"The {role} .* ollama serve"):
            evaluate(graph, [RIGHT], **{role: "some-model"})
