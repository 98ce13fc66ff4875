"""The harness still fits the product. No figure is checked, and the peers are not installed."""

import shutil
from pathlib import Path

from benchmarks.run import main
from benchmarks.scaled import multiply
from quoth.documents.passage import plain_text
from quoth.documents.read import read_document


def test_the_grown_corpus_has_as_many_times_the_passages_all_distinct(sample_corpus, tmp_path):
    def texts(folder):
        return [plain_text(passage) for path in folder.rglob("*.md") for passage in read_document(path, "x").passages]

    multiply(sample_corpus / "policies", tmp_path / "grown", 4)
    original, grown = texts(sample_corpus / "policies"), texts(tmp_path / "grown")
    assert len(grown) == len(set(grown)) == 4 * len(original)
    assert set(original) < set(grown)


def test_a_measure_without_peers_runs_from_end_to_end(sample_corpus, tmp_path, capsys):
    shutil.copytree(sample_corpus / "policies", tmp_path / "docs")
    shutil.copy(Path(__file__).with_name("golden.jsonl"), tmp_path / "cases.jsonl")
    assert main([str(tmp_path), str(tmp_path), "--only", "freshness", "--sample", "3"]) == 0
    printed = capsys.readouterr().out
    assert "| the freshness check, 3 unchanged files |" in printed
    assert "| reranker |" in printed
