import json
import shutil

import pytest

from quoth.cli.main import main

CASES = [
    {"id": "days", "question": "How long is the refund window?", "phrases": "30 days"},
    {"id": "sum\x1b[2J", "question": "What is 47 * 23?", "answer": 11081},
]


@pytest.fixture
def quoth_eval(sample_corpus, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(sample_corpus / "policies", "docs")
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, CASES)))

    def run(*arguments, cases="cases.jsonl"):
        return main(["eval", cases, "--corpus", "docs", "--home", "home", *arguments]), *capsys.readouterr()

    return run


def test_gate_save_compare_and_page(quoth_eval, tmp_path):
    code, out, err = quoth_eval("--min-pass", "90%", "--save", "run.json")
    assert (code, err.splitlines()[-1]) == (1, "quoth: 50.0% passed, and --min-pass asks for 90.0%.")
    assert "FAILED sum [wrong answer: answer missing] What is 47 * 23?" in out
    saved = json.loads((tmp_path / "run.json").read_text())
    assert [(case["verdict"], case["bucket"]) for case in saved["cases"]] == [
        ("pass", None),
        ("answer missing", "wrong answer"),
    ]

    arguments = ["--against", "run.json", "--save", "run.json", "--html", "run.html", "--json"]
    code, out, _ = quoth_eval("--min-pass", "0", "--retrieval", "off", *arguments)
    assert (code, json.loads(out)["changes"]) == (0, [{"id": "days", "change": "broke"}])
    assert "<td>broke</td><td>days</td>" in (tmp_path / "run.html").read_text(encoding="utf-8")


def test_cases_and_reports_inside_the_corpus_are_left_out_and_warned_of(quoth_eval, tmp_path):
    cases = {"question": "Which zebra won the derby?", "note": "The zebra Marty won the derby.", "expect": "refuse"}
    (tmp_path / "docs/my [1] cases.jsonl").write_text(json.dumps(cases))
    (tmp_path / "docs/run.html").write_text("<p>The zebra Marty won the derby.</p>")
    code, out, err = quoth_eval("--min-pass", "1", "--html", "docs/run.html", cases="docs/my [1] cases.jsonl")
    assert code == 0, out
    assert "cases.jsonl is in the corpus" in " ".join(err.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--min-pass", "most"], "not a share"),
        (["--min-pass", "nan"], "not a share"),
        (["--min-pass", "101"], "not a share"),
        (["--limit", "0"], "leaves no case"),
        (["--against", "missing.json"], "Cannot read the saved run"),
        (["--against", "cases.jsonl"], "not a saved run"),
        (["--save", "cases.jsonl"], "would be overwritten"),
        (["--save", "missing/run.json"], "Cannot write"),
        (["--html", "docs"], "Cannot write"),
        (["--baseline"], "needs a chat model"),
    ],
)
def test_a_bad_argument_is_refused_before_any_work(quoth_eval, tmp_path, arguments, message):
    code, out, err = quoth_eval(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not (tmp_path / "home" / "indexes").exists()
