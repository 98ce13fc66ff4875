"""A message to its queries."""

import pytest

from quoth.questions.arithmetic import as_expression
from quoth.questions.dates import dates_in
from quoth.questions.files import files_under, named_files
from quoth.questions.names import names_in
from quoth.questions.parse import parse
from quoth.questions.query import Query
from quoth.testing import make_deps

INDEX = make_deps({"a/codes.md": "A 301 is for good. A 302 is for now. The desk is open 24/7."}).searcher.index


def one(message):
    (query,) = parse(message, INDEX)
    return query


@pytest.mark.parametrize(
    ("message", "background"),
    [
        ("Can I keep a dog?", ""),
        ("Hi there! Quick question: Can I keep a dog? Thanks.", ""),
        ("Can I keep a dog, please?", ""),
        ("I moved in last May. Can I keep a dog?", "I moved in last May."),
        ("Can I keep a dog? When I moved in, I had none.", "When I moved in, I had none."),
        ("I am interested in a puppy. Can I keep a dog?", "a puppy."),
        ("Pets: Can I keep a dog?", "Pets:"),
    ],
)
def test_the_question_is_kept_apart_from_background_and_politeness(message, background):
    query = one(message)
    assert (query.question, query.background) == ("Can I keep a dog?", background)


def test_a_colon_in_a_question_is_just_text():
    assert (one("error E5: timeout?").question, one("error E5: timeout?").topic) == ("error E5: timeout?", "")


@pytest.mark.parametrize(
    ("message", "wants", "named"),
    [
        ("When does the ferry leave?", "fact", ""),
        ("Could you tell me how long the crossing is", "fact", ""),
        ("How does the ferry turn?", "explanation", ""),
        ("Is it known why the ferry sank?", "yes-no", ""),
        ("If it rains, does the ferry run?", "yes-no", ""),
        ("I was wondering if dogs are allowed", "yes-no", ""),
        ("How do I book?", "procedure", ""),
        ("List all the ports", "list", ""),
        ("Which ports are served?", "list", ""),
        ("ferry timetable", "look-up", "ferry timetable"),
        ('"what we owe"', "look-up", "what we owe"),
        ("What does clause 2.2 say?", "look-up", "2.2"),
        ("Where is max_retries defined?", "look-up", "max_retries"),
        ("Which files mention the pier?", "mentions", "the pier"),
        ("Please summarise the warranty", "overview", "the warranty"),
        ("what is the sales report about", "overview", "the sales report"),
        ("What documents do you have?", "documents", ""),
        ("tell me more", "more", ""),
        ("Tell me more about that.", "more", ""),
        ("show me an example", "example", ""),
    ],
)
def test_what_is_wanted(message, wants, named):
    assert (one(message).wants, one(message).subject) == (wants, named)


@pytest.mark.parametrize(
    ("message", "sides"),
    [
        ("Tern vs Skua", ("Tern", "Skua")),
        ("How is the Tern different from the Skua?", ("the Tern", "the Skua")),
        ("Compare the speed of the Tern with the Skua", ("the speed of the Tern", "the speed of the Skua")),
        ("What is the difference between 301 and 302?", ("301", "302")),
    ],
)
def test_a_comparison_has_its_sides(message, sides):
    assert (one(message).wants, one(message).sides) == ("comparison", sides)


def test_numbers_are_operands_unless_the_corpus_speaks_of_them():
    assert one("What is the difference between 310 and 320?").expression == "abs(310 - 320)"
    assert (one("What is 24/8?").expression, one("What is 24/7?").expression) == ("24/8", "")
    assert one("What is 302 - 301?").expression == "302 - 301"


def test_only_real_questions_are_split():
    assert [each.question for each in parse("When does it sail, and is it free?", INDEX)] == [
        "When does it sail?",
        "is it free?",
    ]
    assert one("Are dogs and cats allowed?").question == "Are dogs and cats allowed?"


def test_shouting_is_dropped_but_an_abbreviation_is_kept():
    assert (one("WHO  OWNS\nTHE FERRY").question, one("PTO").question) == ("Who owns the ferry", "PTO")


def test_files_are_named_or_chosen():
    sources = ["a/budget.md", "ab/b.md"]
    assert named_files("In Budget.md, who pays?", sources) == ("who pays?", ["a/budget.md"])
    assert [files_under(name, sources) for name in ("a", "./ab/", "ab\\b.md", "b")] == [
        sources[:1],
        sources[1:],
        sources[1:],
        [],
    ]


def test_a_query_survives_json():
    query = one("I am new. In codes.md, compare 301 and 302 in 2024?")
    assert query.files == ("a/codes.md",)
    assert Query.from_json({**query.as_json(), "from_a_later_release": 1}) == query


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        *(
            (day, "2025-03-24")
            for day in ("24 March 2025", "March 24th, 2025", "24/03/2025", "3/24/2025", "x_20250324")
        ),
        ("Mar 2025", "2025-03"),
        ("03/04/2025", "2025"),
        ("31 February 2025", "2025-02"),
        ("12025 or 2025.5", None),
    ],
)
def test_dates_across_spellings(text, iso):
    assert [mention.iso for mention in dates_in(text)] == ([iso] if iso else [])


def test_names_leave_out_the_word_that_opens_a_sentence():
    assert names_in("The Port of Oban lies near Mull's coast.") == ["Port of Oban", "Mull"]


@pytest.mark.parametrize(
    ("question", "expression"),
    [
        ("What's 15% of 340?", "15 / 100 * 340"),
        ("1,200 divided by 3", "1200 / 3"),
        ("What is 10⁵ + 1?", "10 ** 5 + 1"),
        (f"What is {'9' * 700} + 2?", f"{'9' * 700} + 2"),
        ("2024-05-01", None),
        ("3.11", None),
    ],
)
def test_arithmetic_is_told_from_dates_and_versions(question, expression):
    assert as_expression(question) == expression
