import pytest

from quoth.questions.conversation import last_topics
from quoth.questions.follow_ups import Earlier, in_context, is_follow_up, with_other_subject
from quoth.questions.query import Query


@pytest.mark.parametrize(
    ("before", "answer", "question", "resolved"),
    [
        ("When was Ada Ferries founded?", "", "Where does it sail?", "Where does Ada Ferries sail?"),
        ("when was ada ferries founded", "So Ada Ferries began.", "and its fleet?", "Ada Ferries's fleet?"),
        ("Who founded Ada Ferries?", "It was Jo Marsh.", "When was she born?", "When was Jo Marsh born?"),
        ("Which ship is fastest?", "That is the Tern.", "How old is it?", "How old is Tern?"),
        ("How long does the crossing take?", "", "What does it cost?", "What does crossing cost?"),
        ("How much holiday do I get?", "", "Can I sell it?", "Can I sell holiday?"),
        ("How long is the Tern?", "", "Is it safe to swim?", "Tern: Is it safe to swim?"),
        ("How long is the Tern?", "", "How wide is the Tern?", None),
    ],
)
def test_a_follow_up_gets_its_topic(before, answer, question, resolved):
    query = in_context(Query(question), Earlier(Query(before), answer))
    assert (query and query.text) == resolved


@pytest.mark.parametrize(
    ("before", "question", "resolved"),
    [
        ("How long is the Tern?", "what about the Skua?", "How long is the Skua?"),
        ("How long is the warranty on the Field?", "and for the Mini?", "How long is the warranty on the Mini?"),
        ("What did the Tern carry in 2020?", "and in 2021?", "What did the Tern carry in 2021?"),
        ("What do senior nurses earn?", "and junior nurses?", "What do junior nurses earn?"),
        ("What is the fare for adults?", "and for children?", "What is the fare for children?"),
        ("How long is the Tern?", "and who built the pier?", None),
    ],
)
def test_another_subject_keeps_the_rest(before, question, resolved):
    query = with_other_subject(Query(question), Earlier(Query(before)))
    assert (query and query.text) == resolved


def test_a_pronoun_after_a_name_does_not_point_back():
    assert is_follow_up("When did it open?")
    assert not is_follow_up("When did Oban open its harbour?")


def test_a_turn_stored_with_no_parsed_query_still_gives_its_topic():
    stored = {"question": "", "query": "How old is the Tern?", "answer": "", "sources": ["a.md"], "status": "answered"}
    assert in_context(Query("Who built it?"), *last_topics([stored])).text == "Who built Tern?"
