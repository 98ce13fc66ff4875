"""Minutes and mail are a timeline, in which a later word overtakes an earlier one."""

import pytest

from tests.planners.folders import asking, in_order, sources

# The names do not sort by date.
JANUARY, APRIL, JULY = "minutes/winter.md", "minutes/spring.md", "minutes/summer.txt"


def mail(day, sender, text):
    return f"From: {sender} <a@example.org>\nDate: {day} 10:00 +0000\nSubject: Re: Skip hire\n\n{text}\n"


DOCUMENTS = {
    JANUARY: "# Allotment society meeting, 9 January 2023\n\nPresent: Thea, Viktor, Wen\n\n"
    "## Water tank (job 81)\n\nThe water tank is paused until the spring.\n\n"
    "## Seed swap\n\nThe seed swap will be on 4 March 2023.\n\n## Offices\n\nThea is treasurer.\n",
    APRIL: "# Allotment society meeting, 17 April 2023\n\nPresent: Thea, Wen\n\nApologies: Viktor\n\n"
    "## Water tank (job 81)\n\nA plumber has been booked.\n\n## Seed swap\n\nWen has the hall for 2 March next time.\n",
    JULY: "Allotment society meeting, 3 July 2023\n\nPresent: Viktor, Wen\n\n"
    "The water tank was fitted last week and is in use.\n\nWen takes over as treasurer.\n\n"
    "It was agreed to raise the plot rent to £35.\n\nThe centenary dinner is on 5 May 2099.\n",
    "mail/b.eml": mail("Mon, 6 Feb 2023", "Thea Rao", "The skip is delayed because the lane is closed."),
    "mail/a.eml": mail("Tue, 21 Feb 2023", "Dale Orr", "Delivered this morning, and you may keep it for a fortnight."),
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with asking(DOCUMENTS, tmp_path_factory) as ask:
        yield ask


@pytest.mark.parametrize(
    "turns",
    [
        ["What's the latest on the water tank?"],
        ["Is the water tank still paused?"],
        ["Has the water tank been fitted yet?"],
        ["Where are we with the tank?"],
        ["What did the January meeting say about the water tank?", "Is it still paused?"],
    ],
)
def test_the_newest_mention_comes_first_with_its_date(ask, turns):
    result = ask(*turns)
    assert sources(result) == [JULY, APRIL, JANUARY]
    assert result.answer.startswith("3 July 2023: The water tank was fitted")
    assert "Earlier, 9 January 2023: The water tank is paused" in result.answer


@pytest.mark.parametrize("question", ["Is the water tank paused?", "Is Thea still treasurer?", "Who is the treasurer?"])
def test_an_overtaken_statement_is_never_first(ask, question):
    assert sources(ask(question))[0] == JULY


def test_a_reply_belongs_to_its_thread_though_it_does_not_repeat_the_subject(ask):
    assert in_order(ask("What is the latest on the skip?").answer, "21 February 2023: Delivered", "delayed")


def test_no_timeline_is_made_up_for_a_subject_that_is_not_there(ask):
    assert ask("What is the latest on the greenhouse?").status == "refused"


@pytest.mark.parametrize(
    ("question", "source", "has"),
    [
        ("What was decided at the last meeting?", JULY, "£35"),
        ("Summarise the most recent", JULY, "£35"),
        ("Summarise the first meeting", JANUARY, "paused"),
        ("What happened at the meeting of 17 April?", APRIL, "plumber"),
        ("Who was at the April meeting?", APRIL, "Present: Thea, Wen"),
        ("When was the last meeting?", JULY, "3 July 2023"),
        ("What did the last email say?", "mail/a.eml", "Delivered"),
        ("What did Thea's email say?", "mail/b.eml", "delayed"),
    ],
)
def test_a_time_chooses_the_document(ask, question, source, has):
    result = ask(question)
    assert (sources(result), result.only_in) == ([source], [source])
    assert has in result.answer


def test_a_meeting_that_was_never_held_is_refused(ask):
    assert "the meeting of 18 April" in ask("What was agreed at the meeting of 18 April?").answer


def test_a_time_chooses_an_entry_in_one_long_file(tmp_path_factory):
    running = "# Choir minutes\n\n## 2 May 2024\n\nWe bought ten stands.\n\n## 4 April 2024\n\nWe chose the anthem.\n"
    with asking({"choir.md": running}, tmp_path_factory) as ask:
        result = ask("What was decided at the last meeting?")
    assert ([each.quote for each in result.citations], result.limit) == (
        ["We bought ten stands."],
        "Only in choir.md, 2 May 2024",
    )


def test_meetings_are_listed_in_order_and_counted_as_documents(ask):
    assert sources(ask("Which meetings discussed the water tank?")) == [JANUARY, APRIL, JULY]
    assert ask("How many meetings discussed the seed swap?").computed[0].value == 2
    viktor = ask("How many meetings did Viktor attend?")
    assert (viktor.computed[0].value, sources(viktor)) == (2, [JANUARY, JULY])
    assert ask("How many meetings did Viktor chair?").status == "refused"


def test_a_year_is_not_answered_with_anothers_date(ask):
    assert "4 March 2023" in ask("When is the 2023 seed swap?").answer
    for question in ("When is the 2026 seed swap?", "What is the plot rent in 2019?"):
        assert ask(question).status == "refused"


def test_the_next_one_is_the_one_announced_last_and_may_have_passed(ask):
    swap = ask("When is the next seed swap?")
    assert sources(swap) == [APRIL]
    assert "That date, 2 March 2024, has passed" in swap.answer
    dinner = ask("When is the next dinner?").answer
    assert ("5 May 2099" in dinner, "passed" in dinner) == (True, False)


def test_a_date_that_was_moved_comes_with_the_move(tmp_path_factory):
    notes = {
        "2023-05-02.md": "# Crew notes\n\nThe crew picnic will be on 10 June at the weir.\n",
        "2023-05-09.md": "# Crew notes\n\nThe picnic has moved to 24 June because of the regatta.\n",
    }
    with asking(notes, tmp_path_factory) as ask:
        assert "24 June" in ask("When is the crew picnic?").answer


def test_a_thread_of_several_files_is_summed_up_as_one_thing(ask):
    result = ask("Can you sum up the skip hire thread?")
    assert (sources(result), result.warnings) == (["mail/b.eml", "mail/a.eml"], [])
