"""Scoring candidates with the real judge, and without one."""

from contextlib import closing

import pytest

from quoth.judging.confidence import PROBABLE
from quoth.judging.scoring import JUDGED_WITHIN, MOST_JUDGED, PassageScorer
from quoth.models.encoders import Encoders
from quoth.questions.query import Query
from quoth.retrieval.ordering import Candidate
from quoth.settings import Settings
from quoth.testing.in_memory import MemoryIndex

HIRE = MemoryIndex(
    {
        "hall.md": "# Hall hire\n\nThe hall seats ninety. A booking may be cancelled without charge up to ten days "
        "before the event. The kitchen has two ovens.",
        "keys.md": "# Keys\n\nThe hirer collects the keys from the caretaker on the day of the booking.",
        "2031.md": "# Fair\n\nThe 2031 fair raised £410.",
        "2032.md": "# Fair\n\nThe 2032 fair raised £655.",
        "hirer.md": "# Damage\n\nThe tenant pays for broken windows.",
        "owner.md": "# Damage\n\nThe landlord pays for a leaking roof.",
    }
)
CANCELLING = "How late can I call off my booking for free?"


@pytest.fixture(scope="module")
def encoders():
    with closing(Encoders(Settings())) as loaded:
        yield loaded


def candidate(source, relevance=3.0):
    return Candidate(HIRE.passages(source)[0], reranker=0.0, cosine=0.4, adjusted_relevance=relevance)


def scored(question, candidates, encoders):
    return PassageScorer(Query(question), HIRE, encoders).score_best(candidates)


def test_the_judge_finds_the_passage_and_its_sentence_in_other_words(encoders):
    best, other = scored(CANCELLING, [candidate("keys.md", 3.5), candidate("hall.md")], encoders)
    assert best.passage["source"] == "hall.md" and best.sentences.index(max(best.sentences)) == 1
    assert other.confidence < PROBABLE < best.confidence


def test_a_passage_on_the_topic_is_not_taken_for_an_answer(encoders):
    (best,) = scored("How much does it cost to hire the hall?", [candidate("hall.md")], encoders)
    assert best.confidence < PROBABLE


@pytest.mark.parametrize(
    ("question", "wrong", "right"),
    [
        ("How much did the 2032 fair raise?", "2031.md", "2032.md"),
        ("What does the landlord have to pay for?", "hirer.md", "owner.md"),
    ],
)
def test_another_year_or_party_is_another_matter(encoders, question, wrong, right):
    best, other = scored(question, [candidate(wrong), candidate(right)], encoders)
    assert best.passage["source"] == right and other.confidence < PROBABLE


def test_only_candidates_that_can_still_win_are_judged(encoders):
    far_behind = [candidate("keys.md"), candidate("hall.md", 2.9 - JUDGED_WITHIN)]
    assert [each.passage["source"] for each in scored(CANCELLING, far_behind, encoders)] == ["keys.md"]
    assert len(scored(CANCELLING, [candidate("keys.md")] * 9, encoders)) == MOST_JUDGED


def test_with_no_judge_none_is_recorded_and_the_words_choose_the_sentence():
    with closing(Encoders(Settings(judge=False))) as encoders:
        (best,) = scored("How many ovens has the kitchen?", [candidate("hall.md")], encoders)
    assert best.grounds.kind == "unjudged_english" and "judge" not in best.grounds.signals
    assert best.sentences.index(max(best.sentences)) == 2


def test_a_long_background_does_not_change_the_judges_verdict(encoders):
    story = "My aunt turns eighty in June, and the whole family is coming over from Canada for a week. " * 2
    bare, told = (PassageScorer(Query(CANCELLING, background), HIRE, encoders) for background in ("", story))
    assert bare.score(candidate("hall.md")).confidence == told.score(candidate("hall.md")).confidence


def test_a_loose_match_counts_for_less_in_a_large_folder_unless_its_document_was_named(encoders, monkeypatch):
    def off_subject(files=()):
        scorer = PassageScorer(Query(CANCELLING, files=files), HIRE, encoders)
        return scorer.score(candidate("hall.md", 1.0)).grounds.signals["off_subject"]

    assert off_subject() == 0
    monkeypatch.setattr(HIRE, "rarity", lambda terms: dict.fromkeys(terms, 9.0))
    assert off_subject() > off_subject(files=("hall.md",)) == 0


def test_a_rule_holds_in_a_later_year_but_a_report_does_not(encoders):
    folder = MemoryIndex(
        {
            "fees.md": "# Fees\n\nEffective 1 May 2031.\n\n## Stalls\n\nA stall costs £15.",
            "fair-2031.md": "# Fair\n\nA report.\n\n## Takings\n\nThe fair raised £410.",
        }
    )

    def says(question, source):
        found = Candidate(folder.passages(source)[-1], reranker=0.0, cosine=0.4, adjusted_relevance=3.0)
        return PassageScorer(Query(question), folder, encoders).score(found).grounds.signals["judge"]

    assert says("What did a stall cost in 2032?", "fees.md") > 0 > says("What did a stall cost in 2029?", "fees.md")
    raised = "How much did the fair raise in {}?"
    assert says(raised.format(2031), "fair-2031.md") > 0 > says(raised.format(2032), "fair-2031.md")


@pytest.mark.parametrize(
    ("line", "answered", "unanswered"),
    [
        ("Supplier: Acme Ltd", "Who is the supplier?", "Who is the buyer?"),
        ("Due date: 3 May 2031", "When is it due?", "When was it paid?"),
    ],
)
def test_a_label_with_its_value_answers_as_a_sentence_does(encoders, line, answered, unanswered):
    form = MemoryIndex({"order.txt": line})
    found = Candidate(form.passages("order.txt")[0], reranker=0.0, cosine=0.4, adjusted_relevance=3.0)
    yes, no = (PassageScorer(Query(each), form, encoders).score(found).confidence for each in (answered, unanswered))
    assert no < PROBABLE < yes
