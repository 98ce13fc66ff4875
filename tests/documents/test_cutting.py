import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from quoth.documents.citing import excerpts
from quoth.documents.cutting.passages import cut
from quoth.documents.cutting.pieces import MOST_WORDS
from quoth.documents.passage import plain_text
from quoth.documents.read import parse_appended, parse_document, passages_from_text
from quoth.documents.structure.extract import Extract

SENTENCE = "This sentence has exactly ten short words in it too. "
SCRAPS = [
    *["\n", "\n\n", "\n\n", " ", "  \n", "\t", "\f", "\u2028", "\xa0", ". ", "。", "é", "😀", "word", "Word", "12"],
    *["# ", "- ", "1. ", "> ", "    ", "```", "---", "===", "|", "| a | b |\n|---|---|\n", "*", "**", "_", "`", "\\"],
    *["[", "](x)", "<b>", "<!--", "-->", "&amp;", ",", ";", '"', ": ", "{", "}", "]", "\\u00e9", "::", ".. note:: "],
]
TEXT_FORMATS = ["md", "mdx", "txt", "rst", "csv", "json", "yaml", "py"]
shared_fixture = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize("extension", TEXT_FORMATS)
@shared_fixture
@given(scraps=st.lists(st.sampled_from(SCRAPS), min_size=10, max_size=80), line_end=st.sampled_from(["\n", "\r\n"]))
def test_each_passage_is_the_slice_that_it_names(read, extension, scraps, line_end):
    text = "".join(scraps)
    end = 0
    for position, passage in enumerate(read(f"a.{extension}", text.replace("\n", line_end)).passages):
        assert passage["position"] == position
        assert passage["offset"] >= end
        end = passage["offset"] + len(passage["text"])
        assert passage["text"] == text[passage["offset"] : end]
        assert passage["line"] == text.count("\n", 0, passage["offset"]) + 1
        for sentence in passage["sentences"]:
            assert 0 <= sentence["start"] < sentence["end"] <= len(passage["text"])
            quote = passage["text"][sentence["start"] : sentence["end"]]
            assert sentence["plain"].count("Word") <= quote.count("Word") or passage["kind"] == "row"
        if header := passage.get("header"):
            assert header["text"].split("\n")[0] in text.split("\n")[header["line"] - 1]


@pytest.mark.parametrize("extension", TEXT_FORMATS)
@shared_fixture
@given(joints=st.lists(st.sampled_from([" ", ". ", "\n", "\n\n", "\n- ", "\n# ", ", ", ": ", "\n\n    "]), max_size=60))
def test_no_word_is_lost(read, extension, joints):
    text = "".join(f"Word{number}{joint}" for number, joint in enumerate(joints))
    kept = " ".join(
        f"{plain_text(passage)} {passage['heading']} {passage.get('header')}"
        for passage in read(f"a.{extension}", text).passages
    )
    assert set(re.findall(r"Word\d+", kept)) == set(re.findall(r"Word\d+", text))


def test_a_long_paragraph_is_split_evenly(read):
    passages = read("a.md", SENTENCE * 22).passages
    assert [len(passage["sentences"]) for passage in passages] == [11, 11]
    assert passages[0]["block"] == passages[1]["block"]


def test_tiny_paragraphs_merge_but_not_across_headings(read):
    passages = read("a.md", f"{SENTENCE}\n\n" * 4 + f"# Next\n\n{SENTENCE}").passages
    assert [len(passage["sentences"]) for passage in passages] == [3, 1, 1]


def test_a_long_list_keeps_its_introduction(read):
    paragraph, first, second = read("a.md", SENTENCE * 5 + "Bring these:\n\n" + f"- {SENTENCE}\n" * 30).passages
    assert len(paragraph["sentences"]) == 5
    assert first["text"].startswith("Bring these:\n\n- This")
    assert (first.get("lead"), second["lead"], second["block"]) == (None, "Bring these:", first["block"])


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.py", "a.json", "a.csv", "a.rst", "a.html"])
def test_one_long_line_gives_bounded_passages(read, name):
    lengths = [len(plain_text(passage).split()) for passage in read(name, "and so on " * 20_000).passages]
    assert sum(lengths) == 60_000
    assert max(lengths) <= 2 * MOST_WORDS


def test_plain_text_tells_wraps_from_lines(read, said):
    text = (
        "Harbour Office\n12 Quay Street\nPhone 555 0100\n\n"
        "The office answers letters within a week, and those from the\nHarbour Master on the day they arrive.\n"
        "- Bring a pen.\n- Bring your\n  own paper.\n"
    )
    assert said("a.txt", text)[1:] == [
        "12 Quay Street",
        "Phone 555 0100",
        "The office answers letters within a week, and those from the Harbour Master on the day they arrive.",
        "Bring a pen.",
        "Bring your own paper.",
    ]
    assert read("a.txt").passages[0]["title"] == "Harbour Office"


def test_a_tools_text_has_no_lines():
    [passage] = passages_from_text("It is noon. It is *warm*.", "clock")
    assert (passage["source"], passage["line"], plain_text(passage)) == ("clock", None, "It is noon. It is *warm*.")


def log(count, line="2025-03-04 12:00:{0} INFO worker {1} finished job {0} in good time\n"):
    return "".join(line.format(number, number % 7) for number in range(count))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.log", log(2_000)),
        ("a.txt", log(2_000)),
        ("a.md", log(2_000, "- Job {0} was done by worker {1}.\n")),
        ("a.md", log(2_000, "Job {0} was done by worker {1}.\n\n")),
    ],
    ids=["log", "text", "list", "paragraphs"],
)
def test_a_line_added_at_the_top_changes_only_nearby_passages(read, name, text):
    before = {passage["text"] for passage in read(name, text).passages}
    last_entry = re.search(r".+\n+\Z", text[-200:])[0]
    after = {passage["text"] for passage in read(name, last_entry + text).passages}
    assert len(before) > 50 and len(after - before) < len(before) / 10


@pytest.mark.parametrize("more", ["one more line\n", "", log(90)], ids=len)
@pytest.mark.parametrize("cut_off", [0, 9])
def test_only_the_tail_of_a_log_that_grew_is_parsed(more, cut_off):
    text = log(500)
    old = parse_document(text[: len(text) - cut_off].encode(), "a.log")
    tail = parse_appended((text + more).encode(), "a.log", old.text, old.passages[-64:])
    whole = parse_document((text + more).encode(), "a.log")
    assert tail.text == whole.text and tail.passages[0]["position"] > 30
    assert tail.passages == whole.passages[tail.passages[0]["position"] :]


def test_a_citation_knows_whether_its_quote_stands_twice(read):
    first, _ = read("a.md", "# A\nIt is free. Ask Bo.\n# B\nIt is free.").passages
    assert [excerpts(first, chosen)[0].citation.unique for chosen in ([0], [1], [0, 1])] == [False, True, True]


@pytest.mark.parametrize("extension", ["txt", "md"])
@pytest.mark.parametrize(
    ("opening", "lead"), [("Dr. Ada Quill (Chair): ", "Dr. Ada Quill (Chair):"), ("At 9:30 ", None)]
)
def test_the_later_parts_of_a_long_turn_know_who_speaks(read, extension, opening, lead):
    first, *later, other = read(f"a.{extension}", f"{opening}{SENTENCE * 50}\n\nBen Oake: {SENTENCE * 4}\n").passages
    assert len(later) == 2 and {passage.get("lead") for passage in later} == {lead}
    assert "lead" not in first and "lead" not in other


def test_a_mark_for_something_unread_is_never_a_sentence_by_itself():
    out = Extract()
    for text in ("[unread line]", "The fee is due in May.\n[unread line]\nIt is [unread symbol]40."):
        out.add("prose", text)
    [passage] = cut(out.draft(), "a.pdf", "A")
    assert [each["plain"] for each in passage["sentences"]] == ["The fee is due in May.", "It is [unread symbol]40."]
    assert passage["unread"]
