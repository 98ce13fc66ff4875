"""The built-in planner's rules for reading a question and sizing a quote."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.judging.confidence import threshold
from quoth.models.protocols import Span
from quoth.questions.arithmetic import as_expression
from quoth.questions.follow_ups import Earlier, in_context, is_follow_up
from quoth.questions.parts import named_files, split_parts, tidy
from quoth.questions.wording import Asked, names_in
from quoth.selecting.excerpts import excerpt
from quoth.tables.amounts import only_figure
from quoth.testing import make_deps, make_evidence


def asked(query):
    return Asked.of(query, make_deps().searcher.index)


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ("When does the ferry leave?", "fact"),
        ("how long is the crossing", "fact"),
        ("How does the ferry turn?", "explanation"),
        ("Is it known why the ferry sank?", "yes-no"),
        ("If it rains, does the ferry run?", "yes-no"),
        ("ferry timetable", "topic"),
    ],
)
def test_kinds(query, kind):
    assert asked(query).kind == kind


def test_names_take_their_spelling_from_the_passage():
    assert asked("who owns ada ferries").as_sentence("Ada Ferries runs two ferries.") == "Who owns Ada ferries?"


def test_names_leave_out_the_word_that_opens_a_sentence():
    assert names_in("The Port of Oban lies near Mull's coast.") == ["Port of Oban", "Mull"]


@pytest.mark.parametrize(
    ("before", "question", "resolved"),
    [
        (Earlier("When was Ada Ferries founded?"), "Where does it sail?", "Where does Ada Ferries sail?"),
        (Earlier("when was ada ferries founded", "So Ada Ferries began."), "and its fleet?", "Ada Ferries's fleet?"),
        (Earlier("Who founded Ada Ferries?", "It was Jo Marsh."), "When was she born?", "When was Jo Marsh born?"),
        (Earlier("Which ship is fastest?", "That is the Tern."), "How old is it?", "How old is Tern?"),
        (Earlier("How long does the crossing take?"), "What does it cost?", "What does crossing cost?"),
        (Earlier("How long is the Tern?"), "what about the Skua?", "How long is the Skua?"),
        (Earlier("What did the Tern carry in 2020?"), "and in 2021?", "What did the Tern carry in 2021?"),
        (Earlier("How long is the Tern?"), "Is it safe to swim?", "Tern: Is it safe to swim?"),
        (Earlier("How long is the Tern?"), "How wide is the Tern?", None),
    ],
)
def test_a_follow_up_gets_its_topic(before, question, resolved):
    assert in_context(question, before) == resolved


def test_a_pronoun_after_a_name_does_not_point_back():
    assert is_follow_up("When did it open?")
    assert not is_follow_up("When did Oban open its harbour?")


@pytest.mark.parametrize(
    ("typed", "tidied"),
    [("Thanks! Can you tell me about the Tern, please?", "the Tern?"), ("WHO  OWNS\nIT", "Who owns it")],
)
def test_small_talk_and_shouting_are_dropped(typed, tidied):
    assert tidy(typed) == tidied


def test_only_real_questions_are_split():
    assert split_parts("When does it sail, and is it free?") == ["When does it sail?", "is it free?"]
    assert split_parts("Are dogs and cats allowed?") == ["Are dogs and cats allowed?"]


def test_a_named_file_becomes_the_scope():
    assert named_files("In Budget.md, who pays?", ["a/budget.md", "b.md"]) == ("who pays?", ["a/budget.md"])


@pytest.mark.parametrize(
    ("question", "expression"),
    [
        ("What's 15% of 340?", "15 / 100 * 340"),
        ("1,200 divided by 3", "1200 / 3"),
        ("2024-05-01", None),
        ("3.11", None),
    ],
)
def test_arithmetic_is_told_from_dates_and_versions(question, expression):
    assert as_expression(question) == expression


def test_a_fact_gets_its_sentence_and_an_explanation_its_paragraph():
    first = "The harbour was dredged in the spring of that very wet year, at great cost."
    second = "The ferry leaves at seven each morning from the north end of the long pier."
    passage = make_evidence(f"{first} {second}")[0]["passage"]
    span = Span(len(first) + 21, len(first) + 26, margin=12)
    assert excerpt(passage, asked("When does the ferry leave?"), span, room=80).plain == second
    assert excerpt(passage, asked("Why does the ferry leave?"), span, room=80).sentences == [0, 1]


@given(st.floats(0, 1), st.floats(0, 1))
def test_stricter_never_asks_for_less(one, other):
    assert 0 <= threshold(min(one, other)) <= threshold(max(one, other)) < 1


@given(st.text(max_size=80), st.text(max_size=80))
def test_any_text_gives_a_query_and_no_crash(before, question):
    resolved = in_context(question, Earlier(before, before))
    assert resolved is None or resolved.strip() or not question.strip()
    assert split_parts(tidy(question))


@pytest.mark.parametrize(
    ("text", "figure"),
    [
        ("It costs £1,250.50.", 1250.5),
        ("The grant ($3 million) was paid.", 3_000_000),
        ("It works down to -40 °C.", -40),
        ("It costs £6, or £8 abroad.", None),
        ("Version 3.11.4 fixes it.", None),
        ("The cell is an LFP-18650.", None),
        ("It is free.", None),
    ],
)
def test_the_only_figure_in_a_quote(text, figure):
    assert only_figure(text) == figure
