"""Secrets go, and questions about secrets stay."""

import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.tracing.redact import REDACTED, redact, redact_for_export, storable

FILLER = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"  # joined to its prefix here, so that no scanner sees a key
KEYS = [
    *(prefix + FILLER for prefix in ("sk-", "sk-proj-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "hf_")),
    "AIza" + FILLER,
    "AKIA" + FILLER[:16].upper(),
    f"eyJ{FILLER}.eyJ{FILLER}.{FILLER}",
]


@pytest.mark.parametrize(
    ("typed", "secret"),
    [
        ("my password is hunter2, why can't I log in?", "hunter2"),
        ("My wifi password is swordfish. Is that long enough?", "swordfish"),
        ("the password is Tr0ub4dor&3 but it fails", "Tr0ub4dor&3"),
        ('my passphrase is "correct horse battery staple"', '"correct horse battery staple"'),
        ("password: swordfish", "swordfish"),
        ("I log in with password hunter22 every day", "hunter22"),
        ("DB_PASSWORD=swordfish is set", "swordfish"),
        ("AWS_SECRET_ACCESS_KEY = wJal/K7MD+bPx", "wJal/K7MD+bPx"),
        ('{"api_key": "abc def"}', '"abc def"'),
        ("Is my API key: 9f8e7d6c5b4a valid?", "9f8e7d6c5b4a"),
        ("connect to postgresql://ann:s3cr@t@db.example/app", "s3cr@t"),
        ("Authorization: Bearer abc123.def456", "abc123.def456"),
        ("Authorization: Basic YW5uOnB3ZA==", "YW5uOnB3ZA=="),
        *((f"Why is {key} refused?", key) for key in KEYS),
    ],
)
def test_only_the_secret_is_replaced(typed, secret):
    assert redact(typed) == typed.replace(secret, REDACTED)


@pytest.mark.parametrize("end", ["", "\n-----END RSA PRIVATE KEY-----"])
def test_a_private_key_goes_even_if_it_was_cut_short(end):
    assert redact("Use -----BEGIN RSA " + f"PRIVATE KEY-----\n{FILLER}\n{FILLER}{end}") == f"Use {REDACTED}"


@pytest.mark.parametrize(
    "question",
    [
        "How do I reset my password?",
        "My password is expired. What now?",
        "My password is not working",
        "What if my token is invalid?",
        "Which password is required for the admin page?",
        "Password: how long must it be?",
        "The token is 256-bit, or is it 128?",
        "Is the secret key rotated every 90 days?",
        "What does max_tokens=4096 do?",
        "Who is the bearer of responsibility?",
        "Is scikit-learn-intelex-for-windows supported on db.t2.small with 3.11.4?",
        "What changed in commit 9f8e7d6c5b4a39281706f5e4d3c2b1a098765432?",
        "What is at https://example.org:8080/docs?",
        "Is ann@example.org the contact?",
    ],
)
def test_an_ordinary_question_is_left_alone(question):
    assert redact(question) == question


def test_email_addresses_go_only_on_export():
    assert redact_for_export("Ask ann.b+x@mail.example.org.") == "Ask [email]."


PIECES = st.sampled_from(["password", "my ", "token", " is ", "=", ": ", " ", '"', "hunter2", "://a:", "@", ".", *KEYS])


@given(st.lists(PIECES, max_size=12).map("".join))
def test_redacting_twice_uncovers_nothing(text):
    assert len(redact(redact(text)).replace(REDACTED, "")) <= len(redact(text).replace(REDACTED, ""))


@given(st.text(string.printable, max_size=40), st.sampled_from(KEYS), st.text(string.printable, max_size=40))
def test_a_key_goes_whatever_stands_around_it(before, key, after):
    assert key not in redact(f"{before} {key} {after}")


@pytest.mark.timeout(30)
@pytest.mark.parametrize("piece", ["a", "password ", "password=", "sk-", "eyJ", "://a:", "my ", "bearer ", "a@", " "])
def test_long_repeats_do_not_stall_the_patterns(piece):
    assert redact_for_export(piece * 20_000 + " end").endswith(("end", REDACTED))


def test_what_cannot_be_stored_is_replaced():
    assert storable("a\0b\ud800c é") == "a\ufffdb\ufffdc é"
