"""Nothing that was true only for a moment is remembered under a file's hash."""

import pytest

from quoth.documents.limits import UnreadableForNow
from quoth.index import freshness
from tests.index.parts import WordEmbedder, texts


@pytest.mark.parametrize("meanwhile", ["The fee is 99 euros.", None])
def test_a_file_that_changes_while_it_is_read_and_changes_back(corpus, local, open_index, monkeypatch, meanwhile):
    monkeypatch.setattr(freshness, "SETTLING_NS", 0)
    corpus.write("other.md", "Kettles boil.")
    folder = corpus.write("fees/a.md", "The fee is 10 euros.").parent
    aside = corpus.folder.with_name("aside")

    def there_and_back(label, done, total):  # moving the folder leaves the file's own times as they were
        if label == "Reading files" and done == 0:
            folder.rename(aside)
            corpus.write("fees/a.md" if meanwhile else "fees/b.md", meanwhile or "")
        elif label == "Reading files" and done == 1:
            folder.rename(aside.with_name("gone"))
            aside.rename(folder)

    first = open_index(local, WordEmbedder(), progress=there_and_back, vectors="skip")
    first.refresh()
    index = open_index(local)
    assert index.refresh().warnings() == []
    assert texts(index.by_keywords("fee", 5)) == ["The fee is 10 euros."]


@pytest.mark.parametrize("slow", [False, True])
def test_a_passing_failure_is_tried_again_but_a_slow_one_only_by_the_index_command(
    corpus, local, open_index, monkeypatch, slow
):
    def parse(data, source, progress):
        if source == "a.md":
            raise UnreadableForNow("It took too long.")
        return real(data, source, progress)

    monkeypatch.setattr(freshness, "SETTLING_NS", 0)
    monkeypatch.setattr(freshness, "_RETRY_AFTER", 10**11 if slow else 0)
    corpus.write("a.md", "Toasters toast.")
    corpus.write("b.md", "Kettles boil.")
    index, real = open_index(local), freshness.parse_document
    with monkeypatch.context() as patch:
        patch.setattr(freshness, "parse_document", parse)
        assert index.refresh().problems == ["a.md"]
    if slow:
        assert index.refresh().problems == open_index(local).refresh().problems == ["a.md"]
        index.verify()
    assert index.refresh().added == ["a.md"]


def test_a_file_that_stays_too_large_does_not_make_each_question_write(corpus, local, open_index, monkeypatch):
    monkeypatch.setattr("quoth.documents.limits.TEXT_BYTES", 50)
    corpus.write("a.md", "Toasters toast. " * 9)
    corpus.write("b.md", "Kettles boil.")
    index = open_index(local)
    assert index.refresh().problems == ["a.md"]
    generation = index.generation
    assert index.refresh().problems == open_index(local).refresh().problems == ["a.md"]
    assert index.generation == generation
    corpus.write("a.md", "Toasters toast.")
    assert index.refresh().added == ["a.md"]
