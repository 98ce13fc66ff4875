import json

import pytest

from quoth.documents.citing import excerpts
from quoth.documents.passage import plain_text

ROWS = ["Item: Rope; Price: 4,50", "Item: Tent; Price: 120"]


@pytest.mark.parametrize(
    "text",
    [
        'Item,Price\nRope,"4,50"\nTent,120\n',
        "Item;Price\nRope;4,50\nTent;120",
        "Item\tPrice\n\nRope\t4,50\n\t\nTent\t120\n",
        "sep=|\nItem|Price\nRope|4,50\nTent|120\n",
        '"Item", "Price",\n"Rope", "4,50",\nItem,Price,\n"Tent", 120,\n',
    ],
)
def test_any_separator_gives_the_same_rows(said, text):
    assert said("a.csv", text) == ROWS


def test_a_title_above_the_header_leads_the_rows(read, said):
    assert said("a.csv", "Prices, spring;\n;\nItem;Price\nRope;4,50\nTent;120\n") == ["Prices, spring", *ROWS]
    last = read("a.csv").passages[-1]
    assert (last["lead"], last["line"], last["header"]["line"]) == ("Prices, spring", 5, 3)


def test_row_180_of_200_has_its_header(read):
    row = read("a.csv", "Part,Bin\n" + "".join(f"P{n},{n * 3}\n" for n in range(1, 201))).passages[179]
    assert (row["text"], row["line"], row["header"]["text"]) == ("P180,540", 181, "Part,Bin")


def test_cells_of_several_lines_and_stray_quotes(read):
    passages = read("a.csv", 'Item,Note\nRope,"two\nlines"\nTent,"open\nPeg,fine\n').passages
    assert [(row["line"], row["cells"][1]) for row in passages] == [(2, "two lines"), (4, '"open'), (5, "fine")]


def test_data_is_not_taken_for_a_header_but_years_are(said):
    assert said("a.csv", "Rope,4\nTent,120\n") == ["Rope; 4", "Tent; 120"]
    assert said("a.csv", "Item,2023\nTent,120\n") == ["Item: Tent; 2023: 120"]


def test_a_second_table_has_its_own_header(said):
    text = "Item,Price\nRope,4\n\nPeg,n/a\nTent,9\n\nShop,Staff\nNorth,3\n"
    assert said("a.csv", text)[-2:] == ["Item: Tent; Price: 9", "Shop: North; Staff: 3"]


@pytest.mark.parametrize("indent", [None, 2])
def test_json_is_cut_at_its_records(read, indent):
    shops = [{"name": f"Café {number}", "tags": ["a", "b"], "seats": number} for number in range(20)]
    passages = read("a.json", json.dumps({"region": {"shops": shops}}, indent=indent)).passages
    [passage] = [each for each in passages if "Café 17" in plain_text(each)]
    assert passage["heading"] == "region > shops"
    assert json.loads(passage["text"]) == shops[17]


def test_yaml_keeps_its_comments_and_keys(read):
    text = "# Für alle\nservices:\n" + "".join(f"  s{n}:\n    port: {n}\n    mode: fast  # why\n" for n in range(20))
    passages = read("a.yml", text).passages
    [passage] = [each for each in passages if "port: 7" in each["text"]]
    assert (passage["heading"], passage["line"]) == ("services > s7", 24)
    assert passage["text"].split() == ["s7:", "port:", "7", "mode:", "fast", "#", "why"]
    assert "Für alle" in passages[0]["text"]


def test_a_yaml_template_is_read_as_code(said):
    assert said("a.yaml", "{{- if x }}\nport: [80") == ["{{- if x }}\nport: [80"]


def test_restructured_text(read, said):
    text = (
        "=====\nGuide\n=====\n\n.. _label:\n\nLimits\n------\n\n"
        "Use :func:`~open` with ``a*b``, see `the site <https://example.org>`_. Run::\n\n   make all\n\n"
        ".. a comment\n\n.. only-in-sphinx:: Keys last **90** days.\n\n   * One\n   * Two\n\n"
        "====  =====\nItem  Price\n====  =====\nRope  4,50\n====  =====\n\n"
        "+------+-------+\n| Item | Price |\n+======+=======+\n| Tent | 120   |\n+------+-------+\n"
    )
    assert said("a.rst", text) == [
        *["Use open with a*b, see the site.", "Run:", "   make all", "Keys last 90 days.", "One", "Two"],
        *ROWS,
    ]
    last = read("a.rst").passages[-1]
    assert (last["heading"], last["text"], last["line"]) == ("Guide > Limits", "| Tent | 120   |", 30)


def test_html_is_read_as_a_browser_shows_it(read, said):
    text = (
        "<title>Shop</title><script>var x</script><nav>Home</nav><div role=navigation>Next</div><h1>Gear</h1>"
        "<p>Fish &amp; <b>chips</b>\ncost 10<sup>2</sup>.<br>Daily<p hidden>Old<ul><li>One<li><p>Two</ul>"
        "<table><tr><th>Item<th>Price<tr><td rowspan=2>Rope<td>4,50<tr><td>5</table></body></html>Late."
    )
    assert said("a.HTML", text) == [
        *["Fish & chips cost 10².", "Daily", "One", "Two"],
        *["Item: Rope; Price: 4,50", "Item: Rope; Price: 5", "Late."],
    ]
    first = read("a.HTML").passages[0]
    assert (first["title"], first["heading"], first["line"]) == ("Shop", "Gear", None)


def test_a_notebook_is_cited_by_cell(read):
    output = {"output_type": "execute_result", "data": {"text/plain": ["42"], "image/png": "AAAA"}}
    cells = [
        {"cell_type": "markdown", "source": ["# Trial\n", "We ran **six** times."]},
        {"cell_type": "code", "source": "6 * 7", "outputs": [output]},
    ]
    passages = read("a.ipynb", json.dumps({"cells": cells, "nbformat": 4})).passages
    assert [(each["heading"], each["text"]) for each in passages] == [
        ("Cell 1 > Trial", "We ran **six** times."),
        ("Cell 2 > Trial", "6 * 7"),
        ("Cell 2, output > Trial", "42"),
    ]


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.rst", "a.log", "a.csv", "a.html"])
def test_colour_codes_are_not_read_as_text(said, name):
    assert said(name, "\x1b[32mThe build passed\x1b[0m today.") == ["The build passed today."]


REFERENCES = {
    "a.rst": """Kettles
=======

.. class:: Kettle(size)

   Holds water.

   .. method:: boil(minutes)

      Heats it.

   It is not thread-safe.

.. function:: pour()

   Empties it.

Use them with care.
""",
    "a.html": """<h1>Kettles</h1><div class="toctree-wrapper"><ul><li><a href="b.html">Teapots</a></ul></div>
<dl><dt id="k">Kettle(size)</dt><dd><p>Holds water.</p>
<dl><dt id="b">boil(minutes)</dt><dd><p>Heats it.</p></dd></dl><p>It is not thread-safe.</p></dd>
<dt id="p">pour()</dt><dd>Empties it.</dd></dl><p>Use them with care.</p>""",
}


@pytest.mark.parametrize("name", REFERENCES)
def test_each_entry_of_a_reference_heads_its_own_passages(read, name):
    assert [(each["heading"], plain_text(each)) for each in read(name, REFERENCES[name]).passages] == [
        ("Kettles > Kettle", "Kettle(size) Holds water."),
        ("Kettles > Kettle > boil", "boil(minutes) Heats it."),
        ("Kettles > Kettle", "It is not thread-safe."),
        ("Kettles > pour", "pour() Empties it."),
        ("Kettles", "Use them with care."),
    ]


def test_a_note_before_a_definition_does_not_run_into_it(said):
    page = "<dl><dt>pour()</dt><dd><em>Since 2.0.</em><p>Empties it.</p></dd></dl>"
    assert said("a.html", page) == ["pour()", "Since 2.0.", "Empties it."]


def test_code_reads_without_its_margin_and_is_quoted_with_it(read):
    code = read("a.rst", "Run::\n\n    if hot:\n        pour()\n").passages[-1]
    [excerpt] = excerpts(code, [0])
    assert (excerpt.plain, excerpt.citation.quote) == ("if hot:\n    pour()", "if hot:\n        pour()")


@pytest.mark.parametrize(
    ("head", "title"), [("Kettles | Acme", "Kettles"), ("Catalogue", "Catalogue"), ("", "Kettles")]
)
def test_a_pages_title(read, head, title):
    assert read("a.html", f"<title>{head}</title><h1><b>Kettles</b></h1><p>They boil.").passages[0]["title"] == title


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("a.html", "Now $<del>50</del><ins>40</ins><sup><a>1</a></sup> for CO<sub>2</sub>", "Now $40¹ for CO₂"),
        (
            "a.html",
            "<style>.x{display:none}.s{text-decoration:line-through}</style><i class=x>9</i><i class=s>3</i>5",
            "5",
        ),
        ("a.html", "<style>.t{display:none} .t.on{display:block}</style><p class='t on'>Open<p class=t>Shut", "Open"),
        ("a.html", "10<span style='vertical-align: super'>5</span> <font face=Symbol>m</font>g", "10⁵ μg"),
        ("a.html", "<math><mn>2</mn><mfrac><mn>1</mn><mn>3</mn></mfrac></math> full", "2 1/3 full"),
        ("a.html", "<input type=checkbox checked>Tea <select><option>S<option selected>L</select>", "☒ Tea L"),
        ("a.html", "<ol type=i start=4><li>The end.</ol>", "iv. The end."),
        ("a.html", '<meta charset="iso-8859-2">třicet'.encode("iso-8859-2"), "třicet"),
        ("a.html", '<meta charset="iso-8859-1">€5'.encode("cp1252"), "€5"),
        ("a.html", '<meta charset="nonsense">€5'.encode(), "€5"),
        ("a.html", '<meta charset="utf-8"><p>It costs €5 a day.'.encode("utf-16"), "It costs €5 a day."),
        ("a.md", "It takes ~~30~~60 days or <s>3</s>5 weeks.", "It takes 60 days or 5 weeks."),
        ("a.md", "10<sup>5</sup> of H<sub>2</sub>O for $40[^1], 2<sup>n-1</sup>", "10⁵ of H₂O for $40¹, 2^(n-1)"),
        ("a.md", "Keep `~~this~~`, <span hidden>not this, </span>==and== a == b.", "Keep ~~this~~, and a == b."),
        ("a.md", "1986. A good year.", "1986. A good year."),
        ("a.rst", r"10\ :sup:`5` cells", "10⁵ cells"),
        ("a.txt", "The o\ufb03ce is open.", "The office is open."),
        ("a.rtf", rb"{\rtf1\ansi 10{\super 5} caf\'e9 {\strike 3}\u8364?6{\v  no}}", "10⁵ café €6"),
    ],
)
def test_a_line_reads_as_it_is_shown(said, name, text, shown):
    assert said(name, text) == [shown]


@pytest.mark.parametrize(
    "text",
    [
        "Telephone:\n(415) 555-0142",
        "The hall that we hired for the day holds no more than\n30. Others must wait.",
        "Keep it at a temperature that is never any lower than, or at\n- 5 degrees.",
        "This is subject to what is laid down for members in paragraph\n(b) of the rules.",
    ],
)
def test_a_number_that_starts_a_wrapped_line_is_no_list_marker(said, text):
    assert " ".join(said("a.txt", text)) == text.replace("\n", " ")


LEASE = [("Tenant", "Ada Quill"), ("Landlord", "Bo Marsh"), ("Start date", "1 May 2025"), ("Rent", "£950")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "".join(f"{label},{value}\n" for label, value in LEASE)),
        ("a.html", "<table>" + "".join(f"<tr><td>{label}<td>{value}" for label, value in LEASE)),
        ("a.md", "".join(f"|{label}|{value}|\n" for label, value in LEASE).replace("\n", "\n|-|-|\n", 1)),
    ],
)
def test_labels_and_values_have_no_header(said, name, text):
    assert said(name, text) == [f"{label}: {value}" for label, value in LEASE]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Country,Capital\nFrance,Paris\nPeru,Lima\n", "Country: Peru; Capital: Lima"),
        ("Region,Revenue\nNorth,120\nSouth,80\nWest,pending\n", "Region: West; Revenue: pending"),
        ("Name,City,Amount\n,,$\nAda,Leeds,12.50\n", "Name: Ada; City: Leeds; Amount $: 12.50"),
        ("Time,Depth\ns,m\n1,4\n2,9\n", "Time s: 2; Depth m: 9"),
    ],
)
def test_a_header_stays_one_and_takes_its_units(said, text, last):
    assert said("a.csv", text)[-1] == last


def test_a_cell_across_columns_stands_in_each(said):
    page = "<table><tr><th>Item<th>Basic<th>Pro<tr><td>Setup<td colspan=2>Free<tr><td>Seats<td>1<td>9</table>"
    assert said("a.html", page)[0] == "Item: Setup; Basic: Free; Pro: Free"


def test_the_rows_of_a_table_share_one_header(read):
    first, second = read("a.csv", "Item,Price\nRope,4\nTent,9\n").passages
    assert first["header"] is second["header"]
