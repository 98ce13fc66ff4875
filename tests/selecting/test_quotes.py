"""From the judge's odds to quotes. The odds are given, so no model runs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.judging.confidence import Grounds
from quoth.judging.scoring import ScoredPassage
from quoth.questions.query import Query
from quoth.retrieval.ordering import Candidate
from quoth.selecting.finding import Finding, Quote
from quoth.selecting.quotes import CLOSE, main_quotes, with_rivals
from quoth.selecting.sections import section_named
from quoth.selecting.sentences import best_sentences
from quoth.selecting.units import expand_quote
from quoth.testing.in_memory import MemoryIndex

CLUB = MemoryIndex(
    {
        "boats.md": "The club owns six dinghies. The Osprey is the oldest. It was built in 1962. "
        "Masts come down in May.",
        "fees.md": "Members pay £40 a year.",
        "kit.md": "# Kit\n\n## Racing\n\nBring the following:\n\n- a whistle\n- a knife\n- a bailer\n\n"
        "## Shop\n\nIt sells rope.",
    }
)
BOATS, FEES = (CLUB.passages(source)[0] for source in ("boats.md", "fees.md"))


def scored(passage, sentences, merit=0.0):
    return ScoredPassage(Candidate(passage, 0.0, 0.0, 0.0), sentences, merit, Grounds("judged"))


@given(st.lists(st.floats(0, 1), min_size=4, max_size=4), st.integers(0, 30))
def test_the_likeliest_sentence_is_always_quoted_and_the_rest_fit_the_room(chances, room):
    quote = best_sentences(BOATS, chances, room)
    assert chances.index(max(chances)) in quote.sentences and quote.sentences == sorted(set(quote.sentences))
    assert quote.words <= room or len(quote.sentences) == 1


def test_a_sentence_that_points_back_brings_the_one_before():
    assert (
        best_sentences(BOATS, [0.3, 0.1, 0.9, 0.3], room=11).plain == "The Osprey is the oldest. It was built in 1962."
    )


def test_length_chooses_one_sentence_or_the_whole_passage():
    best, query = scored(BOATS, [0.9, 0.1, 0.1, 0.1]), Query("How many dinghies are there?")
    brief, full = (main_quotes(best, query, length, CLUB).quotes[0] for length in ("brief", "full"))
    assert (list(brief.sentences), list(full.sentences)) == ([0], [0, 1, 2, 3])


def test_a_rival_is_quoted_once_and_only_if_it_is_close():
    best = scored(BOATS, [0.9, 0.1, 0.1, 0.1], merit=5.0)
    for behind, expected in ((CLOSE / 2, ["boats.md", "fees.md"]), (CLOSE * 2, ["boats.md"])):
        quotes = with_rivals([Quote(BOATS, [0])], [best, scored(FEES, [0.9], 5.0 - behind)], CLUB)
        assert [quote.passage["source"] for quote in quotes] == expected


def test_a_lead_in_brings_its_whole_list_however_little_room_there_is():
    quotes, note = expand_quote(Quote(CLUB.passages("kit.md")[0], [0]), 0, "fact", CLUB)
    text = " ".join(quote.plain for quote in quotes)
    assert all(item in text for item in ("whistle", "knife", "bailer")) and "rope" not in text and not note


def test_a_section_is_found_by_its_name_and_says_how_well():
    passages = CLUB.passages("kit.md")
    (exact, fully), (_, partly) = (section_named(subject, passages) for subject in ("racing", "racing rules"))
    assert exact.path[-1] == "Racing" and fully == 1 > partly > 0


def test_a_finding_comes_back_whole_from_the_state():
    finding = Finding(
        "why", Grounds("table", {"named": 1.0}), [Quote(FEES, [0], [], "fees")], None, 40, "", "", [], ("sum", 4)
    )
    assert Finding.from_json(finding.as_json()) == finding


def test_a_long_numbered_clause_stands_by_itself():
    clause = "The hirer shall leave the hall, the kitchen and the yard as clean as they were found, " * 2
    contract = MemoryIndex({"hire.md": "".join(f"{number}. {clause}and no later.\n" for number in (1, 2, 3))})
    (passage,) = contract.passages("hire.md")
    quotes, _ = expand_quote(Quote(passage, [1]), 40, "yes-no", contract)
    assert passage["kind"] == "list" and [list(quote.sentences) for quote in quotes] == [[1]]


@pytest.mark.parametrize(
    ("items", "quoted"),
    [
        (["The hall closes at ten.", "No smoking is allowed.", "Either side may cancel."], [1]),
        (["Unplug the urn.", "Empty the water.", "Wipe the lid."], [0, 1, 2]),
    ],
)
def test_a_short_numbered_clause_stands_by_itself_and_a_step_does_not(items, quoted):
    rules = MemoryIndex({"hall.md": "".join(f"{number}. {item}\n" for number, item in enumerate(items, 1))})
    (passage,) = rules.passages("hall.md")
    quotes, _ = expand_quote(Quote(passage, [1]), 40, "fact", rules)
    assert [list(quote.sentences) for quote in quotes] == [quoted]


def test_code_is_quoted_whole_however_long_its_lines():
    line = f"print({', '.join(f'value{number}' for number in range(30))})"
    guide = MemoryIndex({"guide.md": f"```python\n{line}\n\n{line}\n\n{line}\n```\n"})
    (passage,) = guide.passages("guide.md")
    quotes, _ = expand_quote(Quote(passage, [0]), 10, "fact", guide)
    assert quotes[0].plain.count("print(") == 3
