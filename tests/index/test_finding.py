"""What the index finds, on both back ends."""

import math
import random
from contextlib import closing

import pytest

from quoth.documents.passage import searchable_text
from quoth.documents.read import read_document
from quoth.errors import NotFoundError
from quoth.index.catalog import Catalog
from quoth.index.in_sqlite import SqliteIndex
from quoth.index.packing import packed
from quoth.index.terms import terms
from tests.index.parts import WordEmbedder, texts


def test_identifiers_and_other_scripts_are_found(corpus, index):
    wanted = {
        "3.11.4": "It needs version 3.11.4 or later.",
        "3.4.11": "It broke in version 3.4.11 only.",
        "db.t2.small": "Pick db.t2.small for trials.",
        "c++": "The core is in C++ throughout.",
        "C#": "The shell is in C# throughout.",
        "cloudwatch": "Logs go to CloudWatch.",
        "LogStream": "Each log stream is kept.",
        "退款期限是多久？": "退款的期限为三十天。",
        "猫": "办公室里有一只猫。",
        "営業時間は何時ですか": "店の営業時間は九時からです。",
        "किताब कहाँ है?": "किताब मेज़ पर है।",
        "To be or not": "To be, or not to be.",
    }
    corpus.write("a.md", "The tools are in C throughout.", "कातिब घर पर है।", *wanted.values())
    assert {query: texts(index.by_keywords(query, 1))[0] for query in wanted} == wanted


def test_query_syntax_is_only_text(corpus, index):
    corpus.write("a.md", "Kettles boil.")
    for query in ['"kettles', "kettles AND NOT (", "kettles*\x00", "text:kettles; --", "%s ? kettles \ud800"]:
        assert texts(index.by_keywords(index.corrected(query), 5)) == ["Kettles boil."]
    assert index.by_keywords("?!", 5) == index.by_keywords("", 5) == index.by_keywords("kettles", 0) == []


def test_the_ranking_is_bm25(corpus, index):
    rng = random.Random(1)
    vocabulary = [f"w{number}" for number in range(30)]
    for file in range(4):
        lines = (" ".join(rng.choices(vocabulary, range(1, 31), k=rng.randint(2, 25))) for _ in range(20))
        corpus.write(f"f{file}.md", *lines)
    passages = [passage for source in index.sources() for passage in index.passages(source)]
    bags = [terms(searchable_text(passage)) for passage in passages]
    mean = sum(map(len, bags)) / len(bags)

    def score(bag, query):
        total = 0
        for term in query:
            having, times = sum(term in other for other in bags), bag.count(term)
            rarity = math.log(1 + (len(bags) - having + 0.5) / (having + 0.5))
            total += rarity * times * 2.2 / (times + 1.2 * (0.25 + 0.75 * len(bag) / mean))
        return total

    for _ in range(10):
        query = rng.sample(vocabulary, 3)
        found = [score(terms(searchable_text(passage)), query) for passage in index.by_keywords(" ".join(query), 10)]
        assert found == pytest.approx(sorted((score(bag, query) for bag in bags), reverse=True)[:10], rel=1e-5)


def test_the_real_embedder_finds_a_passage_with_no_word_in_common(corpus, settings, open_index, real_embedder):
    corpus.write("a.md", "Dogs must be kept on a leash.", "Invoices are sent monthly.", "The roof is made of slate.")
    index = open_index(settings, real_embedder)
    index.refresh()
    assert index.by_keywords("billing frequency", 3) == []
    assert texts(index.by_meaning("billing frequency", 1)) == ["Invoices are sent monthly."]


def test_a_search_keeps_to_the_files_named(corpus, index):
    corpus.fill(3, 10)
    index.refresh()
    for search in (index.by_keywords, index.by_meaning):
        found = search("crate c1x4 holds part p1x4", 30, ["shelf1.md", "shelf2.md", "shelf1.md"])
        assert found[0]["text"] == "Crate c1x4 holds part p1x4."
        assert len(found) == 20
        assert "shelf0.md" not in {passage["source"] for passage in found}
        assert search("crate", 5, ["absent.md"]) == []


def test_copies_share_one_vector(corpus, settings, open_index):
    for name in ("b.md", "a.md"):
        corpus.write(name, "# Kettles", "Descale them monthly.")
    embedder = WordEmbedder()
    index = open_index(settings, embedder)
    assert index.refresh().passages == 2
    assert len(embedder.seen) == 1
    assert [passage["source"] for passage in index.by_meaning("descale", 5)] == ["a.md"]
    assert [passage["source"] for passage in index.by_meaning("descale", 5, ["b.md"])] == ["b.md"]
    (corpus.folder / "a.md").unlink()
    index.refresh()
    assert [passage["source"] for passage in index.by_meaning("descale", 5)] == ["b.md"]


def test_documents_are_read_back_from_the_index(corpus, index):
    path = corpus.write("größen/表.md", "Sizes follow.", "| Size | Litres |\n|---|---|\n| S | 1 |\n| L | 2 |", "Fin.")
    [source] = index.sources()
    passages = index.passages(source)
    assert index.text(source) == path.read_text(encoding="utf-8")
    assert [passage["position"] for passage in passages] == list(range(len(passages)))
    rows = [passage for passage in passages if passage["kind"] == "row"]
    assert len(rows) == 2
    assert index.block(source, rows[0]["block"]) == rows
    for name in ("../docs/" + source, str(path), "\x00"):
        with pytest.raises(NotFoundError):
            index.text(name)


def test_any_stored_text_is_read_back_even_half_a_character():
    stored = {1: {"text": 'Größe "S"\n😀', "line": None}, 2: {"text": "half \ud83d", "offset": 2**40}}
    with closing(SqliteIndex(None)) as database:
        rows = [(key, packed(passage)) for key, passage in stored.items()]
        database.execute_many("INSERT INTO passages (key, block, digest, body) VALUES (?, 0, 0, ?)", rows)
        assert Catalog(database).passages([1, 2]) == stored


def test_rarity(corpus, index):
    corpus.fill(2, 5)
    rarity = index.rarity(["crate", "shelf0", "c0x1", "absent"])
    assert 0 < rarity["crate"] < rarity["shelf0"] < rarity["c0x1"] < rarity["absent"]
    assert index.knows("c0x1")
    assert not index.knows("absent")


def test_typos_are_mended_and_other_words_are_left(corpus, index):
    corpus.write(
        "a.md",
        "The warranty on a kettle covers shipping and separate repairs.",
        "A mouse leaves a stain in Iran.",
        "Planets circle stars.",
    )
    mended = {
        "Is the warrenty long?": "Is the warranty long?",
        "Waht does the  WARRATNY cover": "What does the  WARRANTY cover",
        "kettle's shiping": "kettle's shipping",
        "Seperate repairrs": "Separate repairs",
        "the ketle's warranty": "the kettle's warranty",
    }
    assert {query: index.corrected(query) for query in mended} == mended
    for query in ("A moose in Spain or Iraq", "warrenty_id or warrenty.md", "kettle warranty on plants", "repaired"):
        assert index.corrected(query) == query


def test_an_index_for_one_question_finds_what_chroma_does_and_follows_changes(corpus, local, open_index):
    chance = random.Random(0)
    words = [f"word{number}" for number in range(40)]
    corpus.write("a.md", *(" ".join(chance.choices(words, k=12)) + "." for _ in range(60)))
    usual, hurried = open_index(local), open_index(local, one_question=True)
    for added in ("word1 word2 word3.", "word7 word8 word9."):
        corpus.write("b.md", added)
        hurried.refresh()
        for query in (added, *(" ".join(chance.sample(words, 5)) for _ in range(10))):
            found = [usual.similarities(query, index.by_meaning(query, 5)) for index in (usual, hurried)]
            assert len(found[0]) == 5 and found[1] == pytest.approx(found[0], abs=1e-3)


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Die Lieferung kommt nach drei Tagen und ist nicht teuer.", True),
        ("Przesyłka dociera w ciągu trzech dni roboczych.", True),
        ("货物将在三天内送达，使用 API 查询。", True),
        ("The café in Los Angeles is run by José de la Cruz.", False),
        ("milk, eggs, flour, oat bran", False),
    ],
)
def test_a_corpus_in_another_language_names_the_setting(corpus, local, open_index, text, foreign):
    corpus.write("a.md", text)
    warnings = open_index(local).refresh().warnings()
    assert [warning["code"] for warning in warnings] == ["language"] * foreign
    assert all("QUOTH_LANGUAGE=multilingual" in warning["message"] for warning in warnings)
    assert open_index(local, changes={"language": "multilingual"}).refresh().warnings() == []


def test_containing_finds_what_grep_finds(corpus, index):
    corpus.write("b.md", "Use the\nSTRASSE   entrance.", 'Type "C:\\temp" && wait.', "Not to be missed.")
    corpus.write("a.md", "# To be\n\nCafe\u0301s open at nine.")
    assert [found["source"] for found in index.containing("TO  be", 9)] == ["a.md", "b.md"]
    assert texts(index.containing("to be", 1)) == texts(index.containing("afé", 9)) == ["Cafe\u0301s open at nine."]
    assert texts(index.containing("to be", 9, ["b.md", "gone.md"])) == ["Not to be missed."]
    assert texts(index.containing("the straße ent", 9)) == ["Use the\nSTRASSE   entrance."]
    assert texts(index.containing(':\\temp" &&', 9)) == ['Type "C:\\temp" && wait.']
    for absent in ("position", "entrance the", " ", "\0", "\ud800", "%"):
        assert index.containing(absent, 9) == []


def test_a_stretch_is_cut_to_its_file(corpus, index):
    corpus.fill(3, 5)
    whole = index.passages("shelf1.md")
    for first, last in [(1, 3), (2, 2), (-4, 1), (3, 10**30), (3, 2), (-3, -1), (7, 9), (1 << 24, 1 << 25)]:
        assert index.stretch("shelf1.md", first, last) == [each for each in whole if first <= each["position"] <= last]
    assert index.stretch("gone.md", 0, 3) == []


def test_similarities_use_stored_vectors_and_embed_only_what_has_none(corpus, settings, open_index):
    corpus.fill(1, 3)
    embedder = WordEmbedder()
    index = open_index(settings, embedder)
    index.refresh()
    stored = index.passages("shelf0.md")
    passages = [stored[2], {**stored[0], "title": "Elsewhere"}, stored[2], stored[1]]
    embedder.seen.clear()
    expected = [embedder.embed_query("part p0x1") @ embedder.embed_query(searchable_text(each)) for each in passages]
    assert index.similarities("part p0x1", passages) == pytest.approx(expected, abs=0.002)
    assert embedder.seen == [searchable_text(passages[1])]
    assert index.similarities("part", []) == []


def test_a_search_in_a_large_file_keeps_to_it(corpus, local, open_index, monkeypatch):
    corpus.fill(4, 40)
    index = open_index(local)
    index.refresh()
    queries = ["shelf1 crate c1x7", "shelf0 crate holds part"]
    exact = [index.by_meaning(query, 3, ["shelf1.md"]) for query in queries]
    monkeypatch.setattr("quoth.index.vectors._COMPARED_ALL", 10)
    assert [index.by_meaning(query, 3, ["shelf1.md"]) for query in queries] == exact
    monkeypatch.delattr("quoth.index.vectors.VectorTable._compare_all")
    assert index.by_meaning(queries[0], 3, ["shelf1.md"]) == exact[0]


def test_a_wide_table_is_stored_whole_and_small(corpus, index):
    rows = [[f"r{row}", *(str(row) if column == row else "" for column in range(1, 900))] for row in range(1, 41)]
    lines = [["id", *(f"column_{column}" for column in range(1, 900))], *rows]
    path = corpus.write("wide.csv", "\n".join(map(",".join, lines)))
    assert index.passages("wide.csv") == read_document(path, "wide.csv").passages
    assert index.by_keywords("r7", 1)[0]["header"]["cells"] == lines[0]
    sizes = [
        index._upkeep._database.execute(f"SELECT SUM(length(body)) FROM {table}") for table in ("passages", "headers")
    ]
    assert sum(size for [(size,)] in sizes) < path.stat().st_size


def test_a_version_and_a_path_follow_the_file(corpus, index):
    path = corpus.write("a.md", "Kettles boil.")
    before = index.version("a.md")
    corpus.write("b.md", "Toasters toast.")
    index.refresh()
    assert (index.version("a.md"), index.version("gone.md"), index.path("a.md")) == (before, "", path)
    corpus.write("a.md", "Kettles sing.")
    index.refresh()
    assert index.version("a.md") not in (before, "")
    with pytest.raises(NotFoundError):
        index.path("../a.md")
