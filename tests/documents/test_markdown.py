import pytest
from markdown_it import MarkdownIt

from quoth.documents.cutting.sentences import visible
from quoth.documents.formats.markdown_inline import hide_markup


@pytest.mark.parametrize(
    "source",
    [
        r"Version 1\.2 \(beta\) costs \*5\* \_each\_ \[net\]",
        "**Bold *and* slanted** or ***both*** or __this__ and _that_",
        "snake_case_name, 2 * 3 * 4 and a_b",
        "`*raw* \\. [a](b)` and ``a ` b``",
        '[a *link*](https://example.org/a_(b) "Title") and <https://example.org/a_b_c>',
        '<a name="top"></a>Fish &amp; chips<!-- not shown --> &copy; &#233; AT&T',
        "[not a link] and array[0] and f(x)[1] and [x](not a target)",
        "[**Bold** `code`](page.md#part), a < b > c",
        "*one* and *two*, **three.** Four",
        "_a_b_ and *a **b** c*",
    ],
)
def test_inline_markup_is_hidden_as_markdown_it_would_render_it(source):
    tokens = MarkdownIt("commonmark").parseInline(source)[0].children
    view = hide_markup(source)
    assert len(view) == len(source)
    assert visible(view) == "".join(token.content for token in tokens if token.type in ("text", "code_inline"))


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ('A <span class="note hidden-xs">small</span> <span title="a hidden fee">fee</span>', "A small fee"),
        ('<p style="overflow: hidden">A fee</p>', "A fee"),
        ('A <span id="x" hidden>no</span><span class="y" style="color: red; display:none">no</span>fee', "A fee"),
        ('A <a name="top"><b>fee</b> <img src=x> is <font color=red>due</font>', "A fee is due"),
        ("<center><b>A fee", "A fee"),
        ("Use the <table> element, or <ID=5> for one.", None),
        ("If a <b and c> d, then x<y and z=3 or w>2.", None),
        ("Send <name>Bob</name>", None),
    ],
)
def test_inline_html_hides_its_tags_and_no_words(source, shown):
    assert " ".join(visible(hide_markup(source)).split()) == (shown or source)


def test_a_passage_knows_its_place(read):
    text = "# Refunds\n\n## Time limits<a name='t'></a>\n\nRefunds take **30 days**\nat most\\. Ask us.\n"
    [passage] = read("a.md", text).passages
    assert (passage["line"], passage["heading"], passage["title"]) == (5, "Refunds > Time limits", "Refunds")
    assert passage["sentences"][0] == {"start": 0, "end": 34, "plain": "Refunds take 30 days at most."}


def test_hard_breaks_end_sentences_and_quote_marks_are_not_read(said):
    assert said("a.md", "> Type: text  \n> Needed: yes, in\n> all cases<br>Size: 4") == [
        "Type: text",
        "Needed: yes, in all cases",
        "Size: 4",
    ]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: 'Front'\n---\n# Head\n\nBody.", "Front"),
        ("Head\n====\n\nBody.", "Head"),
        ("Body.", "my first note"),
    ],
)
def test_the_title(read, text, title):
    [passage] = read("my_first-note.MD", text).passages
    assert (passage["title"], passage["text"]) == (title, "Body.")


def test_front_matter_and_lone_headings_are_not_lost(said):
    assert said("a.md", "---\nowner: Billing\n---\n# Shop\n## Closed on Sundays\n## Hours\nNine to five.") == [
        "owner: Billing",
        "Closed on Sundays",
        "Nine to five.",
    ]


def test_every_row_keeps_its_header(read):
    text = "Prices:\n\n|  | Cost |\n|---|---|\n| Plans | |\n| `a\\|b` | **4** | extra |\n"
    _, label, row = read("a.md", text).passages
    assert label["sentences"][0]["plain"] == "Plans"
    assert row["sentences"][0]["plain"] == "a|b; Cost: 4; extra"
    assert row["header"] == {"text": "|  | Cost |", "line": 3, "cells": ["", "Cost"]}
    assert (row["line"], row["lead"], row["block"]) == (6, "Prices:", label["block"])


def test_code_in_a_list_keeps_its_lines(read):
    first, code, second = read("a.md", "1. Run this:\n   ```\n   make\n   make test\n   ```\n2. Wait.").passages
    assert (code["kind"], code["line"], code["text"], code["lead"]) == ("code", 3, "   make\n   make test", "Run this:")
    assert first["block"] == second["block"]


def test_an_embedded_picture_stays_out_of_quotes(read):
    passages = read("a.md", f"Before. ![](data:image/png;base64,{'A' * 50_000}) After.").passages
    assert [passage["text"] for passage in passages] == ["Before.", "After."]


def test_mdx_loses_its_code_and_keeps_its_prose(said):
    text = "import T from './T'\n\n<Note>\nKeys last <Badge color={1}>90 days</Badge>.\n</Note>\n\n{/* draft */}"
    assert said("a.mdx", text) == ["Keys last 90 days."]


def test_a_note_is_read_for_what_it_means(read, said):
    text = (
        '---\naliases:\n  - Billing rewrite\n  - "K2"\nowner: "[[Ada Quill]]"\n---\n# Kestrel\n\n'
        "Led by [[People/Ada|Ada]]. ^a1b2c3\n\n> [!warning] Deadline\n> Finish by June.\n\n"
        "budget:: 14000\nstage:: two\n\n%% The party\n\nis a secret. %%\n\n![[Risks]]\n\nIt is 100%% sure.\n"
    )
    assert said("a.md", text) == [
        *["aliases: Billing rewrite, K2", "owner: Ada Quill", "Led by Ada.", "Warning: Deadline", "Finish by June."],
        *["budget: 14000", "stage: two", "It is 100%% sure."],
    ]
    assert read("a.md").passages[-1]["title"] == "Kestrel (Billing rewrite, K2)"


@pytest.mark.parametrize(
    ("fields", "about"),
    [
        ("date: 2023-01-05T09:00\neffective: 1 March 2024\nversion: '2.10'", {"date": "2024-03-01", "version": "2.10"}),
        ("updated: 2023-01-05\nstatus: Superseded", {"date": "2023-01-05", "superseded": True}),
        ("date: 01/02/2024\nstatus: supersedes the last", {}),
    ],
)
def test_a_documents_own_date_and_version_are_on_each_passage(read, fields, about):
    for passage in read("a.md", f"---\n{fields}\n---\nBody.").passages:
        assert {key: passage[key] for key in ("date", "version", "superseded") if key in passage} == about
