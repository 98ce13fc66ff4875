"""What the index finds, on both back ends."""

import math
import random

import pytest

from quoth.documents.passage import searchable_text
from quoth.errors import NotFoundError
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
