"""How old a document says that it is."""

from quoth.scope.editions import edition_of, holds_at
from quoth.testing.in_memory import MemoryIndex


def test_of_two_documents_with_one_date_neither_is_newer_though_only_the_rule_lasts():
    folder = MemoryIndex({"rule.md": "Effective 1 May 2031.", "report.md": "Published 1 May 2031."})
    rule, report = (folder.passages(source)[0] for source in ("rule.md", "report.md"))
    assert edition_of(rule, folder) == edition_of(report, folder)
    assert [holds_at(year, rule, folder) for year in ("2030", "2031", "2032")] == [False, True, True]
    assert [holds_at(year, report, folder) for year in ("2030", "2031", "2032")] == [False, True, False]
