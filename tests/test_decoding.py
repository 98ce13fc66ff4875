import pytest

from quoth.decoding import NotTextError, decode

TEXT = "Le café coûte 3 € à Zürich — “très” cher.\nÇa dépend.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_text(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


@pytest.mark.parametrize(
    "text",
    ["name,price\nJosé,£5\n", "50 µg at 20°C", "Qual è il prezzo?", "Smørrebrød på Ærø", "x " * 150_000 + "café."],
    ids=lambda text: text[:9],
)
@pytest.mark.parametrize(
    "before", ["", "The shop opens at nine, and closes at five.\n" * 9, "12,7.50,2024-01-02\n" * 99], ids=len
)
def test_windows_1252_with_little_to_go_by(text, before):
    text = before + text
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Срок возврата составляет тридцать дней. ", "cp1251"),
        ("退款期限为三十天。", "gbk"),
        ("返金の期限は三十日です。", "shift_jis"),
        ("退款期限为三十天。一律如此。\n", "utf-16-le"),
        ("cafe\u0301", "utf-8"),
        ("\x1b[31mERROR\x1b[0m disk\n" * 3, "utf-8"),
        ("Two litres\x1b]0;title\x07 of water.\f\n", "utf-8"),
        ("", "utf-8"),
    ],
)
def test_other_scripts_and_terminal_colours(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_stray_nul_reads_as_a_space():
    assert decode(f"{TEXT * 5}\0a".encode()) == f"{TEXT * 5} a"


@pytest.mark.parametrize("data", [bytes(range(256)) * 4, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"])
def test_binary_is_refused(data):
    with pytest.raises(NotTextError, match="binary"):
        decode(data)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Opłata za parking wynosi 12 zł. Prosimy o zachowanie biletu aż do wyjazdu z osiedla.", "cp1250"),
        ("Otopark ücreti günlük yüz liradır. Lütfen çıkışta biletinizi görevliye gösteriniz.", "cp1254"),
        ("Automobilių stovėjimas kainuoja du eurus. Prašome išsaugoti bilietą iki išvažiavimo.", "cp1257"),
        ("José Muñoz,£5\nZoë Brontë,£7\nFrançois Müller,£9\n" * 20, "cp1252"),
    ],
)
def test_another_latin_code_page_is_believed_only_of_its_own_languages(text, encoding):
    assert decode(text.encode(encoding)) == text
