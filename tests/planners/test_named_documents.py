"""A document that is named in ordinary words limits the answer, and "each" goes through them all."""

import pytest

from tests.planners.folders import asking, codes, in_order, sources
from tests.server.documents import pdf_of


def contract(title, between, *clauses):
    body = "".join(
        f"## {number}. {clause.replace(': ', chr(10) * 2, 1)}\n\n" for number, clause in enumerate(clauses, 1)
    )
    return f"# {title}\n\nThis agreement is made between Wren Theatre Limited and {between}.\n\n{body}"


LIGHTING, PRINTING, PIANO = "deals/lighting.md", "deals/printing.md", "deals/p-2291.md"
DOCUMENTS = {
    LIGHTING: contract(
        "Stage Lighting Agreement",
        'Lumora Rigging Limited (the "Rigger")',
        "Work: The Rigger hangs and focuses the lamps before each show.",
        "Notice: Either party may end this agreement on 60 days' written notice.",
        "Insurance: The Rigger must hold public liability insurance of £2,000,000.",
        "Damage: The Rigger must tell the Theatre of any damage within two days.",
    ),
    PRINTING: contract(
        "Programme Printing Terms",
        'Inkwell Press (the "Printer")',
        "Work: The Printer prints the programmes and posters.",
        "Notice: Either party may end this agreement on 30 days' written notice.",
        "Proofs: Proofs are sent five days before printing.",
    ),
    PIANO: contract(
        "Piano Hire Contract",
        'Halloran Keys (the "Owner")',
        "Hire: The Owner lends one grand piano.",
        "Notice: Either party may end this agreement on 30 days' written notice.",
        "Insurance: The Theatre must insure the piano for £40,000.",
    ),
    "deals/scanned-insurance-schedule.pdf": b"%PDF-1.4 cut off",
    "office.md": "# Office\n\n## Wi-Fi\n\nThe Wi-Fi password is written inside the fuse box.\n\n"
    "## Alarm\n\nThe alarm is serviced by Corvid Systems.\n\nIt must be set by the last person to leave.\n",
    "firms/corvid.md": "# Corvid Systems\n\nCorvid Systems is based in Ludlow.\n",
    "visitors.pdf": pdf_of(
        "The box office opens at noon.", "Prams are left in the cloakroom.", "Guide dogs may sit in the stalls."
    ),
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with asking(DOCUMENTS, tmp_path_factory) as ask:
        yield ask


@pytest.mark.parametrize(
    ("question", "source", "has"),
    [
        ("What is the notice period in the lighting agreement?", LIGHTING, "60 days"),
        ("Under our printing contract, how much notice is needed?", PRINTING, "30 days"),
        ("How much notice does the Halloran contract need?", PIANO, "30 days"),
        ("How much notice ends the agreement with Lumora?", LIGHTING, "60 days"),
        ("How much notice must we give the printer?", PRINTING, "30 days"),
        ("what is the notice period in piano hire contract", PIANO, "30 days"),
    ],
)
def test_a_document_is_known_by_its_title_its_file_or_a_party(ask, question, source, has):
    result = ask(question)
    assert (sources(result), result.only_in, result.limit) == ([source], [source], f"Only in {source}")
    assert has in result.answer


def test_a_silent_document_is_named_and_another_is_offered_under_its_own_name(ask):
    result = ask("How much insurance is needed under the printing terms?")
    assert (result.status, result.limit) == ("refused", f"Only in {PRINTING}")
    assert result.nearest[0].source in (LIGHTING, PIANO)
    assert in_order(result.answer, PRINTING, result.nearest[0].source)


def test_a_name_that_fits_several_says_which_and_is_never_sure(ask):
    result = ask("What is the notice period under the contract?")
    assert (codes(result)[0], result.needs_human_review) == ("several_documents", True)
    assert all(source in result.warnings[0].message for source in (LIGHTING, PRINTING, PIANO))


def test_a_document_that_is_not_there_is_not_answered_from_another(ask):
    for phrase in ("the costume agreement", "the agreement with Brightside"):
        result = ask(f"What is the notice period in {phrase}?")
        assert result.status == "refused"
        assert phrase in result.answer


@pytest.mark.parametrize(
    ("turns", "only_in", "status"),
    [
        (["Summarise the lighting agreement", "What is the notice period?"], [LIGHTING], "answered"),
        (["Summarise the printing terms", "How much insurance is needed?"], [PRINTING], "refused"),
        (["Is insurance needed under the printing terms?", "And the notice period?"], [PRINTING], "answered"),
        (["What is the notice period in the printing terms?", "And the lighting agreement?"], [LIGHTING], "answered"),
        (["Summarise the printing terms", "Must the piano be insured, in any document?"], [], "answered"),
    ],
)
def test_the_last_turns_document_holds_until_another_is_named(ask, turns, only_in, status):
    result = ask(*turns)
    assert (result.only_in, result.status) == (only_in, status)
    assert set(sources(result)) <= set(only_in or DOCUMENTS)


def test_a_question_for_another_kind_of_document_moves_on_and_says_so(ask):
    result = ask("Summarise the printing terms", "Where is the Wi-Fi password written?")
    assert (sources(result), result.limit, codes(result)) == (["office.md"], "", ["other_document"])


def test_both_parts_of_a_message_keep_to_the_one_document_that_it_names(ask):
    result = ask("What does the Rigger hang under the lighting agreement, and what is the notice period?")
    assert (sources(result), "60 days" in result.answer) == ([LIGHTING], True)


def test_the_files_option_holds_for_going_on_and_for_the_list_of_documents(ask):
    first = ("Who services the alarm?", {"length": "brief"})
    for more in ("What else?", "Tell me more", "Go on"):
        assert ask(first, (more, {"files": ["deals"]})).status == "refused"
        assert "last person" in ask(first, (more, {"files": ["office.md"]})).answer
    listing = ask("What documents do you have?", files=["deals"])
    assert (listing.answer.startswith("3 documents"), listing.limit) == (True, "Only in deals")


def test_two_steps_are_linked_within_the_files_option(ask):
    question = "Where is the firm that services the alarm based?"
    assert set(sources(ask(question, files=["office.md", "firms"]))) == {"office.md", "firms/corvid.md"}
    assert "Ludlow" not in ask(question, files=["office.md", "deals"]).answer


def test_each_gives_one_quote_a_document_and_names_the_silent(ask):
    result = ask("What insurance is required in each agreement?")
    assert sources(result) == [LIGHTING, PIANO]
    assert len(result.citations) == 2
    assert f"No answer was found in {PRINTING}." in result.answer
    assert len(ask("What insurance is required in each agreement?", "And the notice period?").citations) == 3


def test_which_keeps_the_documents_that_have_the_figure(ask):
    result = ask("Which contracts can be ended on 30 days' notice?")
    assert sources(result) == [PIANO, PRINTING]
    assert f"Something else stands in {LIGHTING}." in result.answer
    assert ask("How many contracts need 30 days' notice?").computed[0].value == 2


def test_documents_are_not_counted_where_a_quote_may_be_a_no(ask):
    assert ask("How many contracts require insurance?").status == "refused"


def test_two_named_documents_are_set_side_by_side(ask):
    result = ask("Compare the notice period in the lighting agreement and the printing terms")
    assert sources(result) == [LIGHTING, PRINTING]


def test_a_duty_that_runs_the_other_way_is_no_answer(ask):
    assert "two days" in ask("How soon must the Rigger tell the Theatre of damage?").answer
    assert ask("How soon must the Theatre tell the Rigger of damage?").status == "refused"


@pytest.mark.parametrize(
    ("question", "page"),
    [
        ("On which page are prams mentioned?", 2),
        ("Which page of visitors.pdf mentions dogs?", 3),
        ("What page is the box office on?", 1),
        ("What is on page 2 of visitors.pdf?", 2),
        ("What's on page 3?", 3),
        ("What does page 1 say about the box office?", 1),
    ],
)
def test_pages(ask, question, page):
    result = ask(question)
    assert [citation.page for citation in result.citations] == [page]
    assert f"page {page}" in f"{result.limit} {result.answer}".lower()


def test_a_page_that_is_silent_or_missing_is_refused(ask):
    assert ask("Where are prams left, on page 1?").status == "refused"
    assert "no text on page 9" in ask("What is on page 9 of visitors.pdf?").answer


def test_an_unread_file_is_named_only_where_it_may_matter(ask):
    assert codes(ask("Who services the alarm?")) == []
    assert codes(ask("Who won the regatta?", files=["office.md"])) == []
    for question in ("Who won the regatta?", "How much insurance must be held for the piano?"):
        assert codes(ask(question)) == ["skipped_files"]
