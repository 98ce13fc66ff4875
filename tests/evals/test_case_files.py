import json

import pytest

from quoth import QuothError
from quoth.evals.case_files import read_cases
from quoth.evals.cases import checked_cases, first_of_each_kind

CASES = [
    {"id": "1", "question": "What does the café charge, in £?", "sources": [["a/b.md"]], "phrases": [["£3", "three"]]},
    {"id": "2", "question": "Who won?", "history": ["Who played?"], "expect": "refuse"},
]
LINES = "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in CASES)
TABLE = (
    "My cases\n\nID;Question;Sources;Phrases;History;Expect;\n"
    '1;What does the café charge, in £?;.\\a\\b.md;"[[""£3"", ""three""]]";;;\n'
    ";;;;;;\n2;Who won?;;;Who played?;Refused;\n"
)


def read(tmp_path, data):
    path = tmp_path / "cases"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return read_cases(path)


@pytest.mark.parametrize(
    "saved",
    [
        LINES.encode("utf-8-sig"),
        LINES.replace("\n", "\r\n").encode("utf-16"),
        LINES.encode("utf-16-be"),
        LINES.encode("cp1252"),
        LINES.replace("\n", "\r"),
        "# my cases\n\n" + LINES.replace("\n", ",\n\n"),
        "\ufeff" + LINES.replace("\n", "\n\ufeff"),
        json.dumps(CASES),
        json.dumps(CASES, indent=2),
        "\n".join(json.dumps(case, indent=2) for case in CASES),
        TABLE.replace("\n", "\r\n").encode("cp1252"),
        TABLE.replace(";", "\t").encode("utf-16"),
    ],
    ids=range(12),
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert read(tmp_path, saved) == checked_cases(("", case) for case in CASES)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("\n\n", "holds no cases"),
        ("[]", "holds no cases"),
        ("Just some prose.", "neither JSON nor a table"),
        (b"\x00\x01\x02\x00\x00\xff\x00", "as text"),
        ('{"question": "a"}\n\n{"question": "b"', "line 3: This case is not valid JSON"),
        ('{"question": "a"}\n"b"', "line 2: A case must be an object"),
        ('{"question": ' + "[" * 100_000, "too deep"),
        ('{"questoin": "a"}', "Did you mean 'question'"),
        ('{"question": "a", "phrase": "b"}', "Did you mean 'phrases'"),
        ('{"question": "a", "gist": "b", "gist": "c"}', "given twice"),
        ('{"id": "a"}', "'question' is not valid"),
        ('{"question": "a", "expect": "maybe"}', "'expect' is not valid"),
        ('{"question": "a", "phrases": "--"}', "no word or number"),
        ('{"question": "a", "number": "1,5"}', "write it as 1234.5"),
        ('{"question": "a", "number": NaN}', "'number' is not valid"),
        ('{"question": "a", "answer": "ten", "match": "numeric"}', "cannot look for 'ten'"),
        ('{"question": "a", "expect": "refuse", "number": 0}', "cannot have 'number'"),
        ('{"question": "a", "options": {"lenght": "brief"}}', "Did you mean 'length'"),
        ('{"question": "a", "id": 1}\n{"question": "b", "id": "1"}', "line 2: The id '1' is used twice"),
        ("question,answer\nWho, and why?,me", "line 2: A cell has no column name"),
    ],
    ids=range(20),
)
def test_a_bad_file_is_refused_in_one_line(tmp_path, saved, message):
    with pytest.raises(QuothError, match=message) as raised:
        read(tmp_path, saved)
    assert "\n" not in str(raised.value)


def test_a_default_id_survives_reordering_and_repeats(tmp_path):
    first = read(tmp_path, "question\nWho?\nWhy?\nWho?")
    second = read(tmp_path, "question\nWhy?\nWho?")
    assert [first[1].id, first[0].id] == [case.id for case in second]
    assert len({case.id for case in first}) == 3


def test_a_limit_counts_each_kind_apart():
    cases = checked_cases(("", {"question": f"{n}?", "kind": kind}) for n, kind in enumerate("aabab"))
    assert [case.question for case in first_of_each_kind(cases, 1)] == ["0?", "2?"]
    with pytest.raises(QuothError, match="leaves no case"):
        first_of_each_kind(cases, 0)
