"""Secrets go, and questions about secrets stay."""

import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.storable import storable
from quoth.tracing.redact import REDACTED, hide_credentials, redact, redact_for_export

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
        ("the password for the router is swordfish", "swordfish"),
        ("The password to our old NAS box was hunter22, is it weak?", "hunter22"),
        ("the API key that I use is 9f8e7d6c5b4a", "9f8e7d6c5b4a"),
        ("I changed my password to hunter22 yesterday", "hunter22"),
        ("password for ann@example.org: swordfish", "swordfish"),
        ("The PIN of the front door is 4821.", "4821"),
        ("SECRET_KEY_BASE=swordfish", "swordfish"),
        ("export PGPASSWORD=swordfish && psql", "swordfish"),
        ("DB_PASS=swordfish", "swordfish"),
        ("API_TOKEN_PROD: swordfish", "swordfish"),
        (f"AccountName=shop;AccountKey={FILLER}==", f"{FILLER}=="),
        (f"STRIPE_KEY={FILLER}", FILLER),
        ("Server=db;Uid=ann;Pwd=swordfish;", "swordfish"),
        (f"https://shop.example/a.txt?sv=2024&sig={FILLER}", FILLER),
        ('password => "two words"', '"two words"'),
        (":password => 'two words',", "'two words'"),
        ('password := "swordfish"', '"swordfish"'),
        ('config["password"] = "swordfish"', '"swordfish"'),
        ("define('DB_PASSWORD', 'swordfish');", "'swordfish'"),
        ('user.setPassword("swordfish")', '"swordfish"'),
        ("**Password:** swordfish", "swordfish"),
        ("<password>two words</password>", "two words"),
        ('<wsse:Password Type="text">swordfish</wsse:Password>', "swordfish"),
        ('<add key="ApiKey" value="swordfish" />', '"swordfish"'),
        ("curl -u ann:swordfish https://shop.example", "swordfish"),
        ("curl -su 'ann:two words' https://shop.example", "two words"),
        ("curl --user=ann@example.org:swordfish x", "swordfish"),
        ("login --password swordfish --verbose", "swordfish"),
        ("mysql -u root -pswordfish shop", "swordfish"),
        ("docker login -u ann -p swordfish", "swordfish"),
        ("CREATE USER ann IDENTIFIED BY 'two words';", "'two words'"),
        ("Cookie: theme=dark; sid=swordfish", "theme=dark; sid=swordfish"),
        (f"git clone https://{FILLER}@git.example/shop", FILLER),
        ("token=" + FILLER * 40, FILLER * 40),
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
        "What is the password for the guest wifi?",
        "The password for the router is printed on its back. Where?",
        "The password for guests is optional.",
        "Do I need a password to log in?",
        "What does PASSWORD_MIN_LENGTH=1024 or token_url=https://a.example/v2 do?",
        "Why does sort_key=name or primary_key=True fail?",
        "Is pin GPIO17 free, and is pin 12 ground?",
        "The pin for the relay is GPIO17. Why?",
        "What does the --password option do?",
        "Does docker run -u 1000:1000 -p 80:80 work?",
        "What is <title>Home</title> for?",
        "Is my boarding pass LH1234 valid?",
        "What happens to my password in 2025?",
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


HOSTILE = [
    "a",
    "A",
    " ",
    "password ",
    "password=",
    "sk-",
    "eyJ",
    "://a:",
    "my ",
    "bearer ",
    "bearer",
    "a@",
    "<a>",
    "<a ",
]
HOSTILE += ["pin for ", "-u ", "mysql ", "cookie:a=", "a.", "'", 'token:"', "-----BEGIN PRIVATE KEY-----"]


@pytest.mark.timeout(30)
@pytest.mark.parametrize("piece", HOSTILE)
def test_long_repeats_do_not_stall_the_patterns(piece):
    assert redact_for_export(piece * (60_000 // len(piece)) + " end").endswith(("end", REDACTED))


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://ann:p@ss/w#rd@db.example:8000/api?key=secret", "https://db.example:8000/api"),
        ("postgresql://db/shop?password=se@cret", "postgresql://[redacted]"),
        ("host=db password='a host=b' port=5432", "host=db"),
        ("ann:secret@db.example", "db.example"),
        ("http://127.0.0.1:8000", "http://127.0.0.1:8000"),
    ],
)
def test_an_address_is_shown_without_its_credentials(url, shown):
    assert hide_credentials(url) == shown


def test_what_cannot_be_stored_is_replaced():
    assert storable("a\0b\ud800c é") == "a\ufffdb\ufffdc é"
