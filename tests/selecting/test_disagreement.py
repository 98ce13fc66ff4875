"""Two documents that each answer one question, through the whole graph with the real models."""

import secrets

import pytest

from quoth import Result, build_graph

# A question, and what each document says.
DISAGREE = [
    (
        "How much can I spend on boots each year?",
        "Each gardener has a budget for boots of £80 a year.",
        "You have £120 a year to spend on footwear.",
    ),
    ("How long is a plot held for me?", "A plot is held for three weeks.", "A plot is held for 10 days."),
    ("When does the gate open?", "The gate opens at 7:30.", "The gate opens at 8 am."),
    ("When is the harvest supper?", "The harvest supper is on 3 September.", "The harvest supper is on 3 October."),
    ("When is the plot rent due?", "Plot rent is due on the 1st.", "Plot rent is due on the 15th."),
    ("Who is the treasurer?", "The treasurer is Odile Marsh.", "The treasurer is Kwame Lindt."),
]
AGREE = [
    ("How long may I borrow the mower?", "The mower may be borrowed for 48 hours.", "Borrow the mower for two days."),
    ("How long is the trial period?", "The trial period is four weeks.", "The trial period is one month."),
    ("How soon is a refund paid?", "A refund is paid in 10 working days.", "A refund is paid in two weeks."),
    ("When does the shop shut?", "The shop shuts at 5 pm.", "The shop shuts at 17:00."),
    ("When is the seed swap?", "The seed swap is on 2nd March.", "The seed swap is on March 2."),
    ("Who keeps the bees?", "The bees are kept by Ines Varga.", "The bees are kept by Dr Varga."),
    (
        "Where is the pruning class?",
        "The pruning class is in the orchard, and costs £5.",
        "The pruning class is in the orchard, and a saw costs £9.",
    ),
]


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("allotments")
    for side, name in enumerate(("rules", "leaflet"), 1):
        text = "\n\n".join(f"## {number}\n\n{case[side]}" for number, case in enumerate([*DISAGREE, *AGREE], 1))
        (corpus / f"{name}.md").write_text(f"# Allotment {name}\n\n{text}\n", encoding="utf-8")

    def ask(question):
        config = {"configurable": {"thread_id": secrets.token_hex(4)}}
        return Result.model_validate(graph.invoke({"question": question}, config))

    with build_graph(corpus=corpus, home=tmp_path_factory.mktemp("home")) as graph:
        yield ask


@pytest.mark.parametrize(("question", "one", "other"), DISAGREE)
def test_different_values_are_both_quoted_with_a_warning(ask, question, one, other):
    result = ask(question)
    assert [warning.code for warning in result.warnings] == ["sources_disagree"]
    assert one in result.answer and other in result.answer


@pytest.mark.parametrize(("question", "one", "other"), AGREE)
def test_one_answer_in_two_forms_is_no_disagreement(ask, question, one, other):
    result = ask(question)
    assert result.warnings == []
    assert one in result.answer or other in result.answer
