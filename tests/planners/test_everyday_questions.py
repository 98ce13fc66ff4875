"""Each kind of question, through the whole graph with the real models, over a small handbook."""

import secrets

import pytest

from quoth import Result, build_graph

STEPS = "".join(
    f"{number}. Check that locker number {number} is shut and that its key is back.\n" for number in range(1, 41)
)
DOCUMENTS = {
    "handbook.md": f"""# Staff handbook

## Terms

Paid time off (PTO) covers holidays and personal days.

## Holiday

Staff get 25 days of paid time off a year. Requests go to your manager at least two weeks ahead.

### Carrying over

Up to five days of paid time off may be carried over to the next year.

## Pets

Dogs are welcome in the Leeds office.

However, they must stay out of the kitchen and the laboratory.

## Laptops

To get a new laptop, do the following:

1. Open a ticket with the help desk.
2. Have your manager approve it.
3. Collect the laptop from reception.

## Why we pair

We pair on hard changes for three reasons. First, two people catch more mistakes than one does, and they catch them
while they are still cheap to mend, before anything has been built on top of them.

Second, knowledge of the code spreads through the team.

Finally, newcomers learn our habits sooner.

## Closing up

The last person out goes round the lockers:

{STEPS}""",
    "codes.md": "# Gate codes\n\n## 410\n\nA 410 gate is shut for good.\n\n## 423\n\nA 423 gate is shut until noon.\n",
    "settings.md": "# Settings\n\n## `retry_limit`\n\nHow often a failed upload is tried again.\n\n"
    "## Uploads\n\nUploads obey `retry_limit`, and are sent at night.\n\n## Logging\n\nLogs are kept for a week.\n\n"
    "To read them from a script:\n\n```python\nimport locker\nprint(locker.logs())\n```\n",
    "CHANGELOG.md": "# Changelog\n\n## 1.10.0 (2 May 2026)\n\n- Added dark mode.\n- Removed the beep.\n\n"
    "## 1.9.0 (3 June 2024)\n\n- Logs are kept for a day.\n",
    "mileage-2024.md": "# Mileage policy\n\nEffective 1 April 2024.\n\n## Rate\n\nThe rate is 40 pence a mile.\n",
    "mileage-2026.md": "# Mileage policy\n\nEffective 1 April 2026.\n\n## Rate\n\nDrivers claim 47 pence a mile.\n",
    "rota.md": "---\ndescription: Cleaning rota\nstatus: paused\n---\n# Cleaning rota\n\nTeams clean in turn.\n",
    **{f"bills/{n}.txt": f"Invoice number {n}. Total due: £{n - 7000}.\n" for n in (7311, 7312, 7313)},
    "zip.md": "# Squeezing\n\nAt -2 the tool is quick, and at -8 it is thorough.\n\n"
    "| Level | Seconds |\n| --- | --- |\n| 2 | 11 |\n| 8 | 64 |\n",
    "notice.md": "# Leaving\n\nThe notice period for resigning is four weeks.\n",
    "memo.md": "# Memo to all staff\n\nThe notice period for resigning is six weeks.\n",
    "vans/tern.md": "# The Tern van\n\nThe Tern carries a load of 900 kg.\n",
    "vans/skua.md": "# The Skua van\n\nThe Skua carries a load of 1,400 kg.\n",
    "diary/2026-02-09.md": "## Log\n\nMet the plumber about the boiler.\n",
    "diary/2026-02-10.md": "## Log\n\nMet the auditor about the accounts.\n",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("handbook")
    for name, text in DOCUMENTS.items():
        (corpus / name).parent.mkdir(exist_ok=True)
        (corpus / name).write_text(text, encoding="utf-8")

    def ask(*questions, **options):
        config = {"configurable": {"thread_id": secrets.token_hex(4)}}
        result = [Result.model_validate(graph.invoke({"question": q, "options": options}, config)) for q in questions][
            -1
        ]
        for citation in result.citations:
            first, last = citation.lines
            assert citation.quote in "\n".join(DOCUMENTS[citation.source].split("\n")[first - 1 : last])
            assert citation.quote.count("\n") == last - first
        return result

    with build_graph(corpus=corpus, home=tmp_path_factory.mktemp("home")) as graph:
        yield ask


def codes(result):
    return [warning.code for warning in result.warnings]


@pytest.mark.parametrize(
    "message",
    [
        "How many days of holiday do staff get?",
        "How much holiday do I get?",
        "I joined in May and I am planning a trip to Peru. How much holiday do I get?",
        "How much holiday do I get? My sister is getting married.",
        "Hi! Could you please tell me how much holiday I get? Thanks.",
        "Do I get 25 days of holiday?",
        "holiday days",
    ],
)
def test_however_it_is_put_the_answer_is_the_same(ask, message):
    assert "Staff get 25 days" in ask(message).citations[0].quote


@pytest.mark.parametrize(
    ("questions", "has", "lacks"),
    [
        (["Can I bring my dog to the office?"], ["Dogs are welcome", "out of the kitchen"], []),
        (["How do I get a new laptop?"], ["Open a ticket", "approve it", "from reception"], []),
        (["Why do we pair?"], ["more mistakes", "spreads through the team", "newcomers"], []),
        (["Summarise holiday"], ["25 days", "Carrying over:", "five days"], ["Dogs"]),
        (["what is the staff handbook about"], ["Holiday:", "Pets:", "Laptops:", "This is an overview"], ["number 40"]),
        (["What is the difference between 410 and 423?"], ["410: A 410 gate", "423: A 423 gate"], ["= 13"]),
        (["What is the difference between -2 and -8?"], ["is thorough"], ["= 0"]),
        (["Compare the load of the Tern and the Skua"], ["900 kg", "1,400 kg"], []),
        (["Summarise the cleaning rota"], ["clean in turn"], ["description"]),
        (["What is the status of the cleaning rota?"], ["paused"], []),
        (["What is the total due on invoice 7312?"], ["£312"], ["£311", "£313"]),
        (["retry_limit"], ["failed upload"], ["at night"]),
        (['"sent at night"'], ["Uploads obey"], []),
        (["ogs are kep"], ["Logs are kept"], []),
        (["Which files mention notice period?"], ["memo.md: ", "notice.md: "], ["handbook"]),
        (["How many PTO days can be carried over?"], ["five days"], []),
        (["Who did I meet on 10 February 2026?"], ["auditor"], ["plumber"]),
        (["What happened on Feb 9th, 2026?"], ["plumber"], ["auditor"]),
        (["What is the latest version?"], ["1.10.0", "dark mode", "the beep"], ["1.9.0"]),
        (["What changed in 1.9.0?"], ["for a day"], ["dark mode"]),
        (["What is the current mileage rate?"], ["47 pence"], ["40 pence"]),
        (["What was the mileage rate in 2025?"], ["40 pence"], ["47 pence"]),
        (["What load does the Tern carry?", "and the Skua?"], ["1,400 kg"], []),
        (["Quick question: what is the Tern?", "What load does it carry?"], ["900 kg"], []),
        (["How much holiday do I get?", "tell me more"], ["carried over"], ["25 days"]),
        (["retry_limit", "show me an example"], ["locker.logs()"], []),
    ],
)
def test_kinds_of_question(ask, questions, has, lacks):
    answer = ask(*questions).answer
    assert [text for text in has if text not in answer] + [text for text in lacks if text in answer] == [], answer


def test_a_list_that_is_cut_short_says_how_much_more_there_is_and_where(ask):
    result = ask("What must the last person out do with the lockers?")
    shown = sum(citation.quote.count("Check that") for citation in result.citations)
    line = DOCUMENTS["handbook.md"].split("\n").index(STEPS.split("\n")[shown]) + 1
    assert f"{40 - shown} more lines, from handbook.md:{line}." in result.answer


def test_an_old_changelog_entry_does_not_beat_the_guide(ask):
    result = ask("How long are logs kept?")
    assert (result.citations[0].source, codes(result)) == ("settings.md", [])


def test_two_editions_are_both_quoted_the_newer_first(ask):
    result = ask("What is the mileage rate?")
    assert [citation.source for citation in result.citations] == ["mileage-2026.md", "mileage-2024.md"]
    assert (codes(result), result.needs_human_review) == (["sources_disagree"], True)
    assert "(2026-04-01)" in result.answer and "(2024-04-01)" in result.answer


def test_undated_documents_that_disagree_are_not_put_in_order(ask):
    (warning,) = ask("What is the notice period for resigning?").warnings
    assert warning.code == "sources_disagree" and "newer" not in warning.message


@pytest.mark.parametrize("question", ["What load does the Tern carry?", "What load does a van carry?"])
def test_two_things_with_their_own_values_are_no_disagreement(ask, question):
    result = ask(question)
    assert (result.status, codes(result)) == ("answered", [])


def test_a_question_can_be_limited_to_files(ask):
    question = "What is the notice period for resigning?"
    assert [citation.source for citation in ask(question, files=["memo.md"]).citations] == ["memo.md"]
    assert ask(question, files=["vans"]).status == "refused"
    assert "'lorries'" in ask(question, files=["lorries"]).answer


def test_a_refusal_that_came_close_shows_its_guess_first_and_whole(ask):
    question = "Why do we pair?"
    answer, refusal = ask(question), ask(question, strictness=1)
    guess, *others = refusal.nearest
    assert (refusal.status, refusal.citations, guess.guess) == ("refused", [], True)
    assert guess.lines == answer.citations[0].lines and guess.preview.endswith("built on top of them.")
    assert not any(other.guess for other in others)


def test_a_refusal_that_was_never_in_doubt_makes_no_guess(ask):
    refusal = ask("Who won the football match in Leeds?")
    assert refusal.nearest and not any(passage.guess for passage in refusal.nearest)


def test_a_refusal_never_says_that_nothing_was_found_above_related_passages(ask):
    near, far = ask("Which brand are the laptops?"), ask("Who painted the Sistine Chapel?")
    assert (near.reason, far.reason, far.nearest) == ("not_answered", "no_evidence", [])
    assert near.nearest[0].preview.startswith("To get a new laptop, do the following: Open a ticket")
