"""The index follows the files, on both back ends."""

import os
import random
import time

import pytest

from quoth.documents.passage import searchable_text
from quoth.errors import QuothError
from quoth.index import embedding, freshness, vectors
from quoth.index.index import Index
from tests.index.parts import BREAK, WordEmbedder, start, texts


def test_making_an_index_touches_nothing(local):
    Index(local, WordEmbedder()).close()
    assert not local.home.exists()


def test_the_report_says_what_changed_and_only_that_is_embedded(corpus, index):
    corpus.fill(3, 4)
    first = index.refresh()
    assert (len(first.added), first.passages, first.embedded) == (3, 12, 12)
    generation = index.generation
    (corpus.folder / "shelf0.md").touch()
    assert index.refresh().unchanged == 3
    assert index.generation == generation

    path = corpus.folder / "shelf1.md"
    path.write_text("A new opening." + BREAK + path.read_text())
    (corpus.folder / "shelf2.md").unlink()
    corpus.write("new.md", "Kettles boil.")
    report = index.refresh()
    assert (report.added, report.changed, report.removed) == (["new.md"], ["shelf1.md"], ["shelf2.md"])
    assert (report.unchanged, report.passages, report.embedded, report.warnings()) == (1, 10, 2, [])
    assert index.generation != generation


@pytest.mark.parametrize("settling_ns", [0, freshness.SETTLING_NS])
def test_an_edit_that_keeps_size_and_time_is_seen(corpus, index, monkeypatch, settling_ns):
    monkeypatch.setattr(freshness, "SETTLING_NS", settling_ns)
    path = corpus.write("a.md", "The fee is 10 euros.")
    before = path.stat()
    index.refresh()
    time.sleep(0.02)  # a tick of the file system's clock
    corpus.write("a.md", "The fee is 25 euros.")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    index.refresh()
    assert texts(index.by_keywords("fee", 5)) == texts(index.by_meaning("fee", 5)) == ["The fee is 25 euros."]


def test_an_edit_within_one_tick_of_the_clock_is_seen(corpus, local, open_index, monkeypatch):
    corpus.write("a.md", "The fee is 10 euros.")
    index = open_index(local)
    listing = index._upkeep._folder.scan()
    monkeypatch.setattr(index._upkeep._folder, "scan", lambda: listing)
    monkeypatch.setattr(freshness, "SETTLING_NS", 10**12)
    index.refresh()
    corpus.write("a.md", "The fee is 25 euros.")
    assert index.refresh().changed == ["a.md"]


def test_unchanged_files_are_not_opened(corpus, settings, open_index, monkeypatch):
    monkeypatch.setattr(freshness, "SETTLING_NS", 0)
    corpus.fill(2, 2)
    open_index(settings).refresh()
    monkeypatch.delattr(freshness.hashlib, "file_digest")
    monkeypatch.delattr(freshness, "load_bytes")
    assert open_index(settings).refresh().unchanged == 2


def test_after_random_edits_the_index_equals_a_fresh_one(corpus, index, local, open_index, tmp_path):
    rng = random.Random(5)
    vocabulary = [f"w{number}" for number in range(25)]
    files = {}
    corpus.write("kept.md", "Always here.")
    for step in range(1, 49):
        name, other = (f"{rng.choice(['', 'sub/'])}f{rng.randrange(4)}.md" for _ in range(2))
        paragraphs = files.setdefault(name, ["# Title"])
        match rng.choice(["add"] * 5 + ["cut", "shuffle", "delete", "rename", "copy"]):
            case "add":
                paragraphs += [" ".join(rng.choices(vocabulary, k=5)) + "." for _ in range(rng.randint(1, 3))]
            case "cut":
                del paragraphs[-1:]
            case "shuffle":
                rng.shuffle(paragraphs)
            case "delete":
                del files[name]
            case "rename":
                files[other] = files.pop(name)
            case "copy":
                files[other] = list(paragraphs)
        if name not in files:
            (corpus.folder / name).unlink(missing_ok=True)
        for source, content in files.items():
            corpus.write(source, *content)
        index.refresh()
        if step % 12 == 0:
            fresh = open_index(local, changes={"home": tmp_path / f"fresh{step}"})
            fresh.refresh()
            queries = [" ".join(rng.sample(vocabulary, 3)) for _ in range(5)]
            assert everything(index, queries) == everything(fresh, queries)


def test_a_log_that_grows_is_read_only_at_its_end_and_equals_a_fresh_one(corpus, index, local, open_index, monkeypatch):
    rng = random.Random(3)

    def lines(count):
        return "".join(f"INFO café pump w{rng.randrange(25)} {'ran ' * rng.randrange(30)}\n" for _ in range(count))

    path = corpus.write("plant.log", lines(900))
    corpus.write("kept.md", "Always here.")
    index.refresh()
    with monkeypatch.context() as patch:
        patch.delattr(freshness, "parse_document")
        for added in (lines(1), "WARN half a li", "ne\n", lines(300), "\n", lines(2)):
            with path.open("a", encoding="utf-8") as log:
                log.write(added)
            assert index.refresh().changed == ["plant.log"]
    fresh = open_index(local, changes={"home": local.home / "fresh"})
    fresh.refresh()
    queries = ["w3 pump", "half a line", "li w7 warn"]
    assert everything(index, queries) == everything(fresh, queries)
    path.write_text("An edit at the top.\n" + path.read_text(encoding="utf-8") + lines(1), encoding="utf-8")
    before = set(texts(index.passages("plant.log")))
    embedded = index.refresh().embedded
    changed = set(texts(index.passages("plant.log"))) - before
    assert embedded == len(changed)  # docs/indexing.md: "Only passages that changed are embedded again"
    assert 0 < len(changed) < len(before) / 10  # that would be an empty promise if one edit changed them all
    assert index.text("plant.log") == path.read_text(encoding="utf-8")


def everything(index, queries):
    table = index._upkeep.table
    return {
        "documents": {source: (index.text(source), index.passages(source)) for source in index.sources()},
        "keywords": [index.by_keywords(query, 7) for query in queries],
        "meaning": [sorted(map(searchable_text, index.by_meaning(query, 500))) for query in queries],
        "nearest": [searchable_text(index.by_meaning(query, 1)[0]) for query in queries],
        "rarity": index.rarity(" ".join(queries).split()),
        "vectors": (table.space().size, len(table._store.nearest(*table.samples()[0], 500))),
    }


def test_an_unreadable_file_is_named_and_its_old_text_is_gone(corpus, index):
    corpus.write("good.md", "Kettles boil.")
    path = corpus.write("bad.md", "Toasters toast.")
    corpus.write(".hidden.md", "Nobody wants to hear of this.")
    assert index.refresh().unread == []
    path.write_bytes(bytes(range(256)) * 4)
    for report in (index.refresh(), index.refresh()):
        assert set(report.skipped) == {"bad.md", ".hidden.md"}
        assert report.unread == ["bad.md"]
    assert index.sources() == ["good.md"]
    assert index.by_keywords("toasters", 5) == []


def test_an_emptied_corpus_is_an_error(corpus, local, open_index):
    path = corpus.write("a.md", "Kettles boil.")
    index = open_index(local)
    index.refresh()
    path.unlink()
    with pytest.raises(QuothError, match=r"no text to answer from.*--corpus"):
        index.refresh()
    assert index.by_keywords("kettles", 5) == index.by_meaning("kettles", 5) == []


def test_a_home_that_cannot_be_written_is_one_line(corpus, local, open_index):
    path = corpus.write("a.md", "Kettles boil.")
    with pytest.raises(QuothError, match=r"Cannot write .*--home"):
        open_index(local, changes={"home": path / "home"}).refresh()


def test_other_patterns_have_an_index_of_their_own(corpus, settings, index, open_index):
    corpus.fill(2, 1)
    index.refresh()
    assert open_index(settings, changes={"exclude": ("shelf0.md",)}).sources() == ["shelf1.md"]
    assert index.refresh().unchanged == 2


def test_embedders_never_mix(corpus, settings, index, open_index):
    corpus.fill(1, 6)
    index.refresh()
    other = open_index(settings, WordEmbedder("other", size=48))
    assert other.by_meaning("crate", 5) == []
    assert other.refresh().embedded == 6
    corpus.write("new.md", "Kettles boil.")
    for each in (other, index):
        assert each.refresh().embedded == 1
        assert texts(each.by_meaning("kettles boil", 1)) == ["Kettles boil."]


def test_the_vectors_of_an_embedder_that_nobody_uses_go(corpus, local, open_index, monkeypatch):
    corpus.fill(1, 2)
    for name in ("old", "used", "new"):
        open_index(local, WordEmbedder(name)).refresh()
    today = vectors._today()
    for days, name in ((vectors.KEPT_DAYS, "used"), (vectors.KEPT_DAYS + 1, "new")):
        monkeypatch.setattr(vectors, "_today", lambda days=days: today + days)
        assert open_index(local, WordEmbedder(name)).refresh().embedded == 0
    assert [open_index(local, WordEmbedder(name)).refresh().embedded for name in ("used", "old")] == [0, 2]


def test_progress_can_be_asked_for_while_the_work_lasts(corpus, local, open_index):
    corpus.fill(2, 1)
    seen = []
    index = open_index(local, progress=lambda *told: seen.append((told, index.progress)))
    index.refresh()
    assert {told[0] for told, now in seen if told == now} == {"Reading files", "Embedding passages"}
    assert index.progress is None


@pytest.mark.parametrize("version", ["quoth.documents.read.READER_VERSION", "quoth.index.freshness.TERMS_VERSION"])
def test_a_new_version_reads_again_and_keeps_the_vectors(corpus, local, open_index, monkeypatch, version):
    monkeypatch.setattr(freshness, "SETTLING_NS", 0)
    corpus.fill(2, 2)
    open_index(local).refresh()
    monkeypatch.setattr(version, 999)
    report = open_index(local).refresh()
    assert (len(report.changed), report.embedded) == (2, 0)


def test_rebuilding_embeds_everything_and_another_index_follows(corpus, settings, index, open_index):
    corpus.fill(2, 3)
    index.refresh()
    assert open_index(settings).rebuild().embedded == 6
    assert len(index.by_meaning("crate", 10)) == 6
    assert index.refresh().embedded == 0


def test_slow_vectors_are_skipped_without_importing_chroma(corpus, local):
    corpus.fill(2, 400)
    assert start(local, "ask_without_vectors").wait() == 0


def test_quick_vectors_are_not_skipped(corpus, settings, open_index):
    corpus.fill(2, 30)
    report = open_index(settings, vectors="skip").refresh()
    assert (report.embedded, report.vectors_missing) == (60, 0)


def test_the_background_finishes_what_a_question_skipped(corpus, settings, open_index, monkeypatch):
    monkeypatch.setattr(embedding, "PATIENCE", 0.0)
    monkeypatch.setattr(embedding, "_QUIET", 0.0)
    corpus.fill(2, 40)
    embedder = WordEmbedder()
    index = open_index(settings, embedder, vectors="background")
    [warning] = index.refresh().warnings()
    assert warning["code"] == "partial_index"
    assert "quoth index" in warning["message"]
    while index.refresh().vectors_missing:
        time.sleep(0.02)
    assert len(index.by_meaning("crate", 100)) == len(embedder.seen) == 80


def test_a_question_does_not_wait_for_a_long_run_elsewhere(corpus, settings, index, open_index):
    corpus.fill(1, 300)
    with index._upkeep._database.lock("vectors", 0):
        assert open_index(settings, vectors="skip").refresh().vectors_missing == 300


def test_a_deleted_passage_is_not_returned_while_its_vector_lingers(corpus, settings, index, open_index, monkeypatch):
    corpus.fill(2, 20)
    index.refresh()
    monkeypatch.setattr(embedding, "PATIENCE", 0.0)
    corpus.write("shelf0.md", "Kettles boil.")
    hasty = open_index(settings, vectors="skip")
    assert hasty.refresh().vectors_missing == 1
    assert [passage["source"] for passage in hasty.by_meaning("shelf0 c0x1 p0x1", 5)] == ["shelf1.md"] * 5
