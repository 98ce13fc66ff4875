"""Lists, procedures, rows and overviews come whole."""

import re

import pytest

from tests.planners.folders import asking, in_order

BANS = [
    "light a fire or a barbecue",
    "keep a cockerel, a goat or a pig",
    "put up a shed that is taller than two metres, or that stands within one metre of the fence of another plot",
    "use a hose, a sprinkler or any other device that is left running while nobody stands beside it",
    "bring in carpet, tyres or rubble",
    "sell what is grown",
    "sublet the plot",
]
CHECKS = [f"Open valve number {n} and wait until the water in it runs clear." for n in range(1, 41)]
PADDING = " ".join(f"Sample {n} was weighed, dried and weighed again on the bench." for n in range(12))
DOCUMENTS = {
    "rules.md": "# Plot rules\n\n## Bans\n\nA plot holder must not:\n\n"
    + "".join(f"({letter}) {ban};\n\n" for letter, ban in zip("abcdefg", BANS, strict=True)),
    "pump.md": "# Pump\n\n## Priming the pump\n\n### Step 1: Isolate\n\nSwitch the power off.\n\n"
    "### Step 2: Fill\n\nPour water into the priming port of the pump until it is primed.\n\n"
    "### Step 3: Restart\n\nScrew the cap on and switch on.\n\n"
    "## Flushing\n\nTo flush the pipes, do the following:\n\n"
    + "".join(f"{number}. {check}\n" for number, check in enumerate(CHECKS, 1)),
    "logger.md": "# Logger\n\n## Resetting\n\nTo reset the logger:\n\n1. Unplug it.\n\n```\nlogger stop\n```\n\n"
    "Wait for the light to go out.\n\n2. Hold the reset button of the logger.\n\n"
    "```\nlogger start\n```\n\n3. Plug it in.\n",
    "prizes.csv": "Prize,Holder,Season\nMarrow Medal,Ola Berg,2021\nLeek Bowl,Sami Aho,2022\n"
    "Onion Vase,Ida Roos,2022\n",
    "paper.md": "# Mulch and moisture\n\nA. Berg, S. Aho\n\n## Abstract\n\n"
    "In this paper we study whether straw mulch keeps soil moist through a dry summer.\n\n"
    f"## Method\n\n### Sampling\n\n{PADDING}\n\n### Weighing\n\n{PADDING.replace('Sample', 'Core')}\n\n"
    "## Conclusion\n\nWe found that mulched beds held 31% more water than bare ones.\n\n"
    "## References\n\nRoos, I. Straw in gardens. 1999.\n",
    "kettles.md": "# Kettles\n\n## The Heron\n\nThe Heron holds two litres. The Heron costs £30.\n",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with asking(DOCUMENTS, tmp_path_factory) as ask:
        yield ask


@pytest.mark.parametrize("question", ["What is a plot holder not allowed to do?", "Can I sublet the plot?"])
def test_a_lettered_list_comes_whole_with_its_lead_in(ask, question):
    assert in_order(ask(question).answer, "must not", *BANS)


def test_steps_come_in_order_across_headings_and_code(ask):
    assert in_order(ask("How do I prime the pump?").answer, "Step 1", "power off", "Pour water", "Screw the cap")
    assert in_order(ask("How do I reset the logger?").answer, "Unplug", "logger stop", "Hold the", "Plug it in")


def test_going_on_gives_all_the_rest_of_a_long_procedure_once(ask):
    turns, quoted = ["How do I flush the pipes?"], []
    while "cut short" in (answer := ask(*turns).answer):
        quoted += re.findall(r"Open valve.*?clear\.", answer)
        assert f"{len(CHECKS) - len(quoted)} more line" in answer
        turns.append("Go on")
    assert quoted + re.findall(r"Open valve.*?clear\.", answer) == CHECKS


@pytest.mark.parametrize(
    "question", ["Who won the Leek Bowl?", "Who has the Leek Bowl?", "Which season was the Leek Bowl won, and by whom?"]
)
def test_a_row_keeps_the_cell_that_was_asked_for_in_other_words(ask, question):
    assert "Sami Aho" in ask(question).answer


def test_an_overview_has_the_purpose_and_the_finding_and_no_bare_heading(ask):
    result = ask("Summarise the paper")
    assert in_order(result.answer, "we study whether", "31% more water")
    assert not re.search(r"Roos|A\. Berg|Mulch and moisture", result.answer)
    assert all(citation.quote.endswith(".") for citation in result.citations)


def test_a_refused_question_does_not_break_the_next_follow_up(ask):
    for refused in ("Who directed Casablanca?", "Does it come in purple?"):
        assert "£30" in ask("How much does the Heron hold?", refused, "What does it cost?").answer


def test_one_numbered_clause_is_no_list_cut_short(tmp_path_factory):
    clauses = [
        "TERM. The hire lasts a year. It may be renewed.",
        "FEE. The fee is £40 a month. Cash is not taken.",
        "FIRES. Bonfires are forbidden. Stoves need a permit.",
        "KEYS. Two keys are issued. A lost one costs £9.",
    ]
    text = "\n\n".join(f"{number}. {clause}" for number, clause in enumerate(clauses, 1))
    with asking({"hut.txt": f"HUT HIRE\n\nThe hut is hired on the terms below.\n\n{text}\n"}, tmp_path_factory) as ask:
        answer = ask("Are bonfires allowed?").answer
    assert "Bonfires are forbidden" in answer
    assert "lasts a year" not in answer
    assert "cut short" not in answer
