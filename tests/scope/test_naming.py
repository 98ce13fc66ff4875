"""Profiles and names, with no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.questions.dates import days_ahead, without_date
from quoth.questions.parse import parse
from quoth.questions.query import Query
from quoth.scope.matching import FEW_FILES, Shelf
from quoth.scope.naming import with_scope
from quoth.scope.profiles import profile_of
from quoth.testing.in_memory import MemoryIndex

DOCUMENTS = {
    "elm-road.txt": "RESIDENTIAL LEASE\n\nDated 3 June 2021\n\nLandlord: Ira Stone\n\nTenant: Noor Malik\n\n"
    "The property is 4 Elm Road.\n",
    "shop-lease.md": "# Shop Lease\n\nThis lease is between Ira Stone and Fig Tree Limited.\n",
    "shop-lease-amendment.md": "# Amendment to the Shop Lease\n\nThe rent rises.\n",
    "cleaning.md": "# Cleaning Agreement\n\nThe Cleaner mops on Fridays.\n",
    "editing.md": "# Editing a bucket policy\n\nOpen the console.\n",
    "log-file.md": "# Rotating the log file\n\nIt is rotated at night.\n",
    "board-1.md": "# Board meeting, 2 May 2024\n\n## Present\n\n- Ira\n- Noor\n\n## Roof\n\nIt leaks.\n",
    "barn.txt": "BARN TENANCY\n\nIra Stone (the Landlord) lets the barn to Bo and Kit Yarrow (the Tenants).\n",
    "a.txt": "From: Ira Stone\nTo: Noor Malik\nDate: 1 March 2024\nSubject: Keys\n\nThey are cut.\n",
    "b.txt": "From: Noor Malik\nTo: Ira Stone\nDate: 2 March 2024\nSubject: Re: Keys\n\nThank you.\n",
    "board-2.md": "# Board meeting, 6 June 2024\n\nPresent: Ira\n\nThe next meeting is on 4 July.\n",
}
INDEX = MemoryIndex(DOCUMENTS)


def scoped(question, index=INDEX):
    return with_scope(parse(question, index)[0], Shelf(index))


def test_a_profile_has_the_kind_date_parties_and_series():
    lease, first, second = (profile_of(name, INDEX) for name in ("elm-road.txt", "board-1.md", "board-2.md"))
    assert (lease.kinds, lease.date) == ({"lease", "contract"}, "2021-06-03")
    assert lease.parties == ("Ira Stone", "Noor Malik", "Elm Road")
    assert (first.parties, first.date, first.series) == (("Ira", "Noor"), "2024-05-02", second.series)


@pytest.mark.parametrize(
    ("question", "files", "asked"),
    [
        ("What is the rent under the Elm Road lease?", ["elm-road.txt"], "What is the rent?"),
        ("When does Noor's lease end?", ["elm-road.txt"], "When does the lease end?"),
        ("Who mends the roof at Elm Road?", ["elm-road.txt"], "Who mends the roof?"),
        ("When does the cleaner's contract end?", ["cleaning.md"], "When does the contract end?"),
        ("What is the rent in the shop lease?", ["shop-lease-amendment.md", "shop-lease.md"], "What is the rent?"),
        ("How much is the rent on the barn?", ["barn.txt"], "How much is the rent?"),
        ("We signed the cleaning agreement. Who mops?", ["cleaning.md"], "Who mops?"),
        ("May the Yarrows keep hens?", ["barn.txt"], "May the Yarrows keep hens?"),
        ("What was cut in Ira's email?", ["a.txt"], "What was cut?"),
        ("What did Ira offer in his last email?", ["a.txt"], "What did Ira offer?"),
        ("What was agreed on 2 May?", ["board-1.md"], "What was agreed?"),
        ("What were the actions from 6 June?", ["board-2.md"], "What were the actions?"),
        ("How many were present on 6 June?", ["board-2.md"], "How many were present?"),
        ("What was cut in the email that Ira sent?", ["a.txt"], "What was cut?"),
        ("What was cut in the original email?", ["a.txt"], "What was cut?"),
        ("Who spoke at the May meeting?", ["board-1.md"], "Who spoke at the meeting?"),
        ("Who spoke in the last two meetings?", ["board-1.md", "board-2.md"], "Who spoke?"),
    ],
)
def test_the_name_becomes_the_scope(question, files, asked):
    query = scoped(question)
    assert (list(query.files), query.question) == (files, asked)


@pytest.mark.parametrize(
    "question",
    [
        "Which lease has the highest rent?",
        "What is the total rent across all leases?",
        "How large may the bucket policy be?",
        "What is written in the log file?",
        "What are the payment terms?",
        "Can I end a lease early?",
        "When is the next meeting?",
        "Must I come to every meeting?",
        "How many meetings must we hold?",
        "Which documents do I need?",
        "How do I change the name of each file?",
    ],
)
def test_words_that_only_look_like_a_name_limit_nothing(question):
    query = scoped(question)
    assert (query.files, query.has_own_scope, query.question) == ((), False, question)


def test_a_name_is_found_in_a_folder_too_large_to_read_through():
    index = MemoryIndex({**DOCUMENTS, **{f"{n}.md": f"Item {n}.\n" for n in range(FEW_FILES)}})
    assert scoped("What is the rent in the Elm Road lease?", index).files == ("elm-road.txt",)
    assert scoped("Summarise the last meeting", index).files == ("board-2.md",)


WORDS = "the each which how many last two May 4 of with lease meetings Ira's shop page in and one terms ? , ( \\ *"


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9), st.sets(st.sampled_from(sorted(DOCUMENTS))))
def test_no_words_lead_outside_the_chosen_files_and_the_state_keeps_the_query(words, chosen):
    files = sorted(chosen)
    query = with_scope(parse(" ".join(words), INDEX, files)[0], Shelf(INDEX, files))
    assert set(query.files) <= set(files or DOCUMENTS)
    assert query.files or not files
    assert Query.from_json(query.as_json()) == query


def test_a_date_may_lack_its_year():
    assert without_date("the meeting of 8 September")[1] == ("", "09", "08")
    assert without_date("we may meet")[1] is None
    assert days_ahead("Held on 1 May 2020. Next on 3 February.", "2024-11-05") == ["2025-02-03"]


LEASES = MemoryIndex(
    {
        "one.md": "# Lease\n\nAgreed 9 March 2022 for a flat in Truro.\n\nThe rent is £500.\n",
        "two.md": "# Lease\n\nAgreed 4 July 2024 for a flat in Bath.\n\nThe rent is £700.\n",
    }
)
WEEKS = MemoryIndex({f"2024-05-{day:02}.md": "Open tickets: 4\n" for day in (3, 10, 17)})


@pytest.mark.parametrize(
    ("question", "file", "asked"),
    [
        ("What is the rent in the newest lease?", "two.md", "What is the rent?"),
        ("What is the rent under the lease signed in March 2022?", "one.md", "What is the rent?"),
        ("What is the rent on the Bath flat?", "two.md", "What is the rent on the flat?"),
    ],
)
def test_a_lease_is_known_by_the_day_and_the_place_that_it_opens_with(question, file, asked):
    query = scoped(question, LEASES)
    assert (query.files, query.question) == ((file,), asked)


def test_each_week_means_each_note_only_in_a_folder_of_notes():
    query = scoped("How many tickets were there each week?", WEEKS)
    assert (query.across, len(query.files), query.question) == ("each", 3, "How many tickets were there?")
    assert not scoped("How many tickets were there each week?").across


@pytest.mark.parametrize("question", ["Which notes bring up tickets?", "In which weeks do tickets come up?"])
def test_other_words_for_mentioning(question):
    query = scoped(question, WEEKS)
    assert (query.wants, query.subject) == ("mentions", "tickets")
