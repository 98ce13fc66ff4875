import sqlite3
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.index.terms import PUNCTUATION_IN_TERMS, content_terms, terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Refunds", "refunded"),
        ("café", "CAFE"),
        (unicodedata.normalize("NFD", "Zürich"), "Zurich"),
        ("Straße", "STRASSE"),
        ("Łódź", "lodz"),
        ("the owner’s", "the owner"),
        ("OWNER'S", "owners'"),
        ("1,250,000", "1250000"),
        ("1'250", "1250"),
        ("12,50,000", "1250000"),
        ("ｆｕｌｌ １２", "full 12"),
        ("ﬁle", "file"),
        ("hy\u00adphen", "hyphen"),
        ("Kettle™", "kettle"),
        ("U.S.A.", "USA"),
        ("كَتَبَ", "كتب"),
    ],
)
def test_spellings_of_one_thing_give_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3.11.4.", ["3.11.4", "3", "11", "4"]),
        ("(db.t2.small)", ["db.t2.small", "db", "t2", "small"]),
        ("C++, C# and C", ["c++", "c#", "and", "c"]),
        ("gpt-4", ["gpt-4", "gpt", "4"]),
        ("max_depth", ["max_depth", "max", "depth"]),
        ("HTTPServer", ["httpserver", "http", "server"]),
        ("10GB", ["10gb", "10", "gb"]),
        ("1,2,3", ["1", "2", "3"]),
        ("page#top", ["page", "top"]),
        ("用Go写的", ["用", "go", "写", "的", "写的"]),
        ("किताबें पढ़ो।", ["किताबें", "पढ़ो"]),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


def test_content_terms_leave_out_grammar_but_not_its_english_lookalikes():
    assert content_terms("Why doesn't the kettle boil?") == terms("kettle boil")
    assert content_terms("¿Cuándo fue la boda?") == ["boda"]
    assert content_terms("Did his son die in the US war in May?") == terms("son die US war May")


@given(st.text() | st.text("aZ9._-+#,' é東क"))
def test_fts5_keeps_every_term_as_it_is_given(text):
    connection = sqlite3.connect(":memory:")
    connection.execute(
        f"CREATE VIRTUAL TABLE t USING fts5(x, tokenize = \"ascii tokenchars '{PUNCTUATION_IN_TERMS}'\")"
    )
    connection.execute("CREATE VIRTUAL TABLE v USING fts5vocab(t, instance)")
    connection.execute("INSERT INTO t VALUES (?)", [" ".join(terms(text))])
    assert [term for (term,) in connection.execute("SELECT term FROM v ORDER BY offset")] == terms(text)
    assert set(content_terms(text)) <= set(terms(text))
    connection.close()
