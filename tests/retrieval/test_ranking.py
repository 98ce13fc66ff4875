"""Fusing, reranking and ordering, with word overlap in place of the encoders."""

from hypothesis import given
from hypothesis import strategies as st

from quoth.documents.passage import passage_key
from quoth.questions.query import Query
from quoth.retrieval.evidence import merge
from quoth.retrieval.ordering import candidates_for
from quoth.retrieval.ranking import ROUNDS, Searcher, fuse
from quoth.testing.in_memory import MemoryIndex, OverlapEncoders

CROPS = ["beans", "leeks", "onions", "peas", "turnips", "parsnips", "kale", "chard", "beets", "radishes"]
GARDEN = MemoryIndex({f"{crop}.md": f"Sow {crop} in spring." for crop in CROPS})
PASSAGES = [GARDEN.passages(source)[0] for source in GARDEN.sources()]
rankings = st.lists(st.sampled_from(PASSAGES), unique_by=passage_key)


class CountingReranker(OverlapEncoders):
    scored = 0

    def score(self, query, texts):
        self.scored += len(texts)
        return super().score(query, texts)


def sources(passages):
    return [passage["source"] for passage in passages]


@given(rankings, rankings)
def test_fusion_keeps_each_passage_once(one, other):
    assert sorted(sources(fuse(one, other))) == sorted({*sources(one), *sources(other)})


def test_what_both_searches_find_beats_what_one_puts_first():
    first, second, both = PASSAGES[:3]
    assert fuse([first, both], [second, both])[0] is both


def test_a_page_saved_in_two_formats_is_found_once():
    copies = MemoryIndex({"a.md": "Sow *leeks* in spring.", "a.txt": "Sow leeks\nin spring."})
    assert sources(fuse(copies.passages("a.md"), copies.passages("a.txt"))) == ["a.md"]


def test_reranking_stops_early_only_for_a_clear_winner():
    counts = []
    for question in ("sow leeks", "sow in spring"):
        Searcher(GARDEN, reranker := CountingReranker(), keep=5).search(question)
        counts.append(reranker.scored)
    assert counts == [min(ROUNDS), max(ROUNDS)]


def test_candidates_far_behind_the_likeliest_are_not_reranked_unless_more_are_asked_for():
    counts = []
    for at_least in (0, 6):
        Searcher(GARDEN, reranker := CountingReranker(), keep=5).search("sow leeks kale chard", at_least=at_least)
        counts.append(reranker.scored)
    assert counts == [3, 6]


@given(rankings, rankings)
def test_evidence_keeps_its_number_and_gains_scores(held, found):
    merged = merge(
        [{"passage": each, "scores": {"one": 1.0}} for each in held],
        [{"passage": each, "scores": {"other": 2.0}} for each in found],
    )
    assert [item["passage"] for item in merged[: len(held)]] == held
    for item in merged:
        assert ("one" in item["scores"], "other" in item["scores"]) == (
            item["passage"] in held,
            item["passage"] in found,
        )


def test_a_passage_that_lacks_the_code_goes_behind_unless_a_user_ordered_them():
    faults = MemoryIndex({"a.md": "Fault E13 is a blocked drain.", "b.md": "Fault E31 is a leak."})
    query = Query("What is fault E31?")
    evidence = [
        {"passage": faults.passages(source)[0], "scores": {query.text: score}}
        for source, score in (("a.md", 5.0), ("b.md", 4.0))
    ]
    evidence.append({"passage": PASSAGES[0], "scores": {"another question": 9.0}})
    assert sources(each.passage for each in candidates_for(query, evidence, faults)) == ["b.md", "a.md"]
    assert sources(each.passage for each in candidates_for(query, evidence, faults, True)) == ["a.md", "b.md"]
