import pytest

from quoth.documents.cutting.sentences import LONGEST_SENTENCE, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Okoro met J. R. Hale at 3.30 p.m. on Friday.", "It rained."],
        ["Use a tool, e.g. Pliers.", "See Fig. 3 and No. 12."],
        ["They moved to the U.S.", "The U.S. Navy hired them."],
        ["Version 3.11.4 is out!", "Is it stable?", "“Yes.”", "(Mostly.)", "Good."],
        ["1. Open the lid.", "It holds 12.", "Close it."],
        ["Am 3. Oktober ist z. B. Ruhetag.", "Danach nicht."],
        ["the parcel arrived.", "nobody was home."],
        ["It was built in 1901.[4]", "It still stands."],
        ["यह पहला वाक्य है।", "यह दूसरा है।"],
    ],
)
def test_sentences_end_where_a_reader_would_stop(sentences):
    assert [each["plain"] for each in split_sentences(" ".join(sentences))] == sentences


def test_chinese_needs_no_spaces_and_gains_none_at_a_wrap():
    assert [each["plain"] for each in split_sentences("他说：“可以。”期限是\n三十天！")] == [
        "他说：“可以。”",
        "期限是三十天！",
    ]


@pytest.mark.parametrize("unit", ["word ", "x", "字"])
def test_an_endless_sentence_is_cut_and_nothing_is_lost(unit):
    pieces = [each["plain"] for each in split_sentences(unit * 5_000)]
    assert max(map(len, pieces)) <= LONGEST_SENTENCE
    assert "".join(pieces).count(unit.strip()) == 5_000
