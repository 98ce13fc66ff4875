"""The harness still fits the product. No figure is checked, and the peers are not installed."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from benchmarks import disagreeing
from benchmarks.beside_peers import with_filter
from benchmarks.processes import ROOT, BenchmarkError
from benchmarks.releases import Release
from benchmarks.run import main
from benchmarks.scaled import multiply
from quoth.documents.passage import plain_text
from quoth.documents.read import read_document


def test_the_grown_corpus_has_as_many_times_the_passages_all_distinct(sample_corpus, tmp_path):
    def texts(folder):
        return [plain_text(passage) for path in folder.rglob("*.md") for passage in read_document(path, "x").passages]

    shutil.copytree(sample_corpus / "policies", tmp_path / "docs", ignore=shutil.ignore_patterns("delivery-*"))
    multiply(tmp_path / "docs", tmp_path / "grown", 4)
    original, grown = texts(tmp_path / "docs"), texts(tmp_path / "grown")
    assert len(grown) == len(set(grown)) == 4 * len(original)
    assert set(original) < set(grown)


def test_a_measure_without_peers_runs_from_end_to_end(sample_corpus, tmp_path, capsys):
    shutil.copytree(sample_corpus / "policies", tmp_path / "docs")
    shutil.copy(Path(__file__).with_name("golden.jsonl"), tmp_path / "cases.jsonl")
    assert main([str(tmp_path), str(tmp_path), "--only", "freshness,memory", "--sample", "3"]) == 0
    printed = capsys.readouterr().out
    assert "| the freshness check, 5 unchanged files |" in printed
    assert "| reranker |" in printed and "| judge |" in printed
    assert "| peak memory answering on " in printed


def test_haystack_is_given_a_filter_only_for_a_file_of_the_corpus(tmp_path):
    (tmp_path / "lease.md").touch()
    assert with_filter("In lease.md: Pets: may I?", tmp_path) == {"question": "Pets: may I?", "source": "lease.md"}
    for question in ("In short: may I?", "lease.md: may I?", "In lease.md"):
        assert with_filter(question, tmp_path) == {"question": question, "source": None}


def test_a_release_is_asked_a_line_at_a_time_and_an_error_is_never_timed(tmp_path):
    command = shlex.join(["env", "-u", "PYTHONPYCACHEPREFIX", f"PYTHONPATH={ROOT}", sys.executable, "-Bm", "quoth.cli"])
    (tmp_path / "lease.md").write_text("The rent is due on the first of the month.")
    with Release.named(command, tmp_path / "home", tmp_path).batch(tmp_path / "lease.md") as ask:
        assert ask({"question": "When is the rent due?"}) > 0
        with pytest.raises(BenchmarkError, match="Line 2"):
            ask({"questions": []})
    with pytest.raises(BenchmarkError, match="neither a checkout of quoth nor a command"):
        Release.named(str(tmp_path), tmp_path, tmp_path)


def test_warnings_of_disagreement_are_counted_by_kind(tmp_path, capsys):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/lease.md").write_text("The rent is £900 a month.\n\nThe deposit is £500.", encoding="utf-8")
    (tmp_path / "docs/letter.md").write_text("The rent is £950 a month.", encoding="utf-8")
    cases = [
        {"kind": "found", "question": "How much is the rent?", "disagree": True, "phrases": ["£900", "£950"]},
        {"kind": "missed", "question": "How much is the deposit?", "disagree": True, "phrases": ["£500", "£600"]},
        {"kind": "ordinary", "question": "How much is the deposit?"},
    ]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    disagreeing.main([str(tmp_path)])
    assert capsys.readouterr().out.strip().splitlines()[2:] == [
        "| found | 1 | 1 | 0 |",
        "| missed | 1 | 0 | 1 |",
        "| all that disagree | 2 | 1 | 1 |",
        "| ordinary | 1 | 0 |  |",
        "| all that do not | 1 | 0 |  |",
    ]
