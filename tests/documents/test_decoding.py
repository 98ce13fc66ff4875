import pytest

from quoth.documents.decoding import decode
from quoth.documents.read import Unreadable

TEXT = "Le café coûte 3 € à Zürich — “très” cher.\nÇa dépend.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_text(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["退款期限为三十天。一律如此。\n", "Срок возврата 30 дней.", "a"])
def test_unmarked_utf16_in_any_script(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", [TEXT, "The shop opens at nine.", "退款期限为三十天，一律如此，没有任何例外的情况。"])
@pytest.mark.parametrize("tail", ["a", "ab"])  # only an even length could be UTF-16
def test_a_stray_nul_reads_as_a_space(text, tail):
    assert decode(f"{text}\0{tail}".encode()) == f"{text} {tail}"


def test_accents_are_left_as_they_were_saved():
    assert decode("cafe\u0301".encode()) == "cafe\u0301"


def test_one_stray_byte_does_not_garble_a_utf8_file():
    assert decode(TEXT.encode() * 3 + b"it\x92s") == TEXT * 3 + "it’s"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Срок возврата составляет тридцать дней.", "cp1251"),
        ("退款期限为三十天。", "gbk"),
        ("返金の期限は三十日です。", "shift_jis"),
        ("Zwrot pieniędzy był możliwy w ciągu miesiąca.", "cp1250"),
    ],
)
def test_other_legacy_encodings_are_refused_rather_than_garbled(text, encoding):
    with pytest.raises(Unreadable, match="Save it as UTF-8"):
        decode(text.encode(encoding))


@pytest.mark.parametrize("data", [bytes(range(256)) * 4, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"one two\0three four"])
def test_binary_is_refused(data):
    with pytest.raises(Unreadable, match="binary"):
        decode(data)
