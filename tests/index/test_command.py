"""`quoth index`, with the real embedder."""

import json

from quoth.cli.main import main


def run(local, capsys, *flags):
    code = main(["index", "--corpus", str(local.corpus), "--home", str(local.home), *flags])
    return code, *capsys.readouterr()


def test_it_says_what_was_read_and_why_the_rest_was_not(corpus, local, capsys):
    corpus.fill(12, 1)
    corpus.write("a\x1b[2Jb.md", "Kettles boil.")
    corpus.write("broken.pdf", "Not a PDF.")
    code, out, _ = run(local, capsys)
    assert code == 0
    assert "Files: 13 added, 0 changed, 0 removed, 0 unchanged, 1 skipped." in out
    assert "and 3 more" in out
    assert "\x1b" not in out

    (corpus.folder / "shelf0.md").unlink()
    report = json.loads(run(local, capsys, "--json")[1])
    assert (report["removed"], report["unchanged"], report["embedded"]) == (["shelf0.md"], 12, 0)
    assert f"Skipped: {report['skipped']['broken.pdf']}\n  broken.pdf" in out
    assert json.loads(run(local, capsys, "--json", "--rebuild")[1])["embedded"] == 12


def test_an_empty_corpus_is_one_line(local, capsys):
    code, out, err = run(local, capsys)
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert "--corpus" in err
