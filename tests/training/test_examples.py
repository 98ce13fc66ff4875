"""The training data stays readable, and the parts of training that need no PyTorch do what they say."""

import random

import pytest

from training.examples import EXAMPLES, HELD_OUT, read_folder
from training.swaps import swapped
from training.twins import OTHER_LANGUAGES, TWINS, read_block, twin_groups

WITH_DOCUMENTS = sorted(
    path.relative_to(EXAMPLES) for path in EXAMPLES.glob("*/*.txt") if path.with_name("docs").exists()
)


@pytest.mark.parametrize("path", WITH_DOCUMENTS, ids=str)
def test_every_label_stands_in_its_document(path, tmp_path):
    folder = read_folder(EXAMPLES / path.parent, tmp_path, path.name)
    places = [place for example in folder.examples for place in example.answers]
    assert places and all(place.start < place.end for place in places)


def test_every_held_out_kind_exists():
    assert set(HELD_OUT) <= {path.name for path in EXAMPLES.iterdir()}


def test_a_label_that_stands_twice_is_an_error(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "a.md").write_text("Rent is due. Rent is high.")
    (tmp_path / "questions.txt").write_text("## a.md\nWhen do I pay? | Rent is\n")
    with pytest.raises(ValueError, match="exactly once"):
        read_folder(tmp_path, tmp_path)


def pair_of(sentence):
    return {"source": "a.md", "context": "Lease", "sentences": [sentence], "answers": True, "marks": [True]}


@pytest.mark.parametrize(
    ("question", "sentence", "twin"),
    [
        ("What must the tenant mend?", "The Tenant mends the fence.", "The Landlord mends the fence."),
        ("What does the Osprey cost?", "The Osprey costs £9.", "The Curlew costs £9."),
    ],
)
def test_a_twin_differs_in_what_was_asked_and_answers_nothing(question, sentence, twin):
    made = [swapped(question, pair_of(sentence), ["Osprey", "Curlew"], random.Random(seed)) for seed in range(9)]
    assert {(each["sentences"][0], each["answers"]) for each in made if each} == {(twin, False)}


def test_a_yes_or_no_question_has_no_twin():
    assert swapped("Is the rent 900?", pair_of("The rent is 900."), [], random.Random(0)) is None


@pytest.mark.parametrize("folder", [TWINS, OTHER_LANGUAGES], ids=["english", "others"])
def test_the_twins_follow_their_format_and_some_are_held_out(folder):
    taught, held_out = ([*twin_groups(held_out, folder)] for held_out in (False, True))
    assert len(taught) > 10 * len(held_out) > 0
    assert not {str(each["pairs"]) for each in taught} & {str(each["pairs"]) for each in held_out}


def test_a_twin_question_has_one_right_passage_and_its_short_answer_stands_there():
    passages = "A: Lease > Rent :: It is due monthly. // It is £9.\nB: Lease > Keys :: A key costs £2.\n"
    (group,) = read_block(f"{passages}A2 How much is the rent? | £9", "leases")
    assert [(pair["context"], pair["marks"], pair.get("short")) for pair in group["pairs"]] == [
        ("Lease. Rent", [False, True], (1, "£9")),
        ("Lease. Keys", [False], None),
    ]
    with pytest.raises(ValueError, match="does not stand"):
        list(read_block(f"{passages}A2 How much is the rent? | £2", "leases"))
