from quoth.cli.context import show_in_context
from quoth.documents.citing import cite_whole
from quoth.testing.in_memory import MemoryIndex


def test_a_quote_is_shown_in_its_place_only_while_it_stands(capsys):
    citation = cite_whole(MemoryIndex({"a.md": "The fee is £50"}).passages("a.md")[0])
    show_in_context(citation, MemoryIndex({"a.md": "# Fees\n\nThe fee is £50"}))
    assert "> The fee is £50" in capsys.readouterr().out
    for changed in ("The fee is £500", ""):
        show_in_context(citation, MemoryIndex({"a.md": changed}))
        assert "no longer has this text" in capsys.readouterr().out
