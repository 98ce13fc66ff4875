"""Take keys, tokens and passwords out of what a user typed. Every pattern runs in linear time."""

import re

from quoth.storable import storable as storable

REDACTED = "[redacted]"

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?=\s*(?:\\n)?[\w+/-]{4,}[\w+/:-]{6})"
    r".*?(?:-----END [A-Z ]{0,40}-----|\Z)",
    re.DOTALL,
)
_KNOWN_SHAPES = re.compile(
    r"""(?<![\w-])(?:
        sk-(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}    # OpenAI, Anthropic
      | [sr]k_(?:live|test)_\w{10,}             # Stripe
      | (?:AKIA|ASIA)[A-Z\d]{16}\b              # AWS
      | gh[pousr]_\w{20,} | github_pat_\w{20,} | glpat-[\w-]{16,}
      | xox[a-z]-[\w-]{10,}                     # Slack
      | AIza[\w-]{30,} | ya29\.[\w-]{20,}       # Google
      | (?:hf|npm|gsk|whsec)_[A-Za-z\d]{24,} | lsv2_\w{24,} | pypi-Ag[\w-]{30,}
      | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*       # JSON web tokens
    )""",
    re.VERBOSE | re.ASCII,
)
_IN_ADDRESS = re.compile(r"(://[^\s:/@]{0,200}:)[^\s/]{1,200}(?=@)")
_AFTER_SCHEME = re.compile(r"\b((?i:bearer|authorization: ?basic) +)(?=[\w.~+/-]{0,200}[\d=]|\w{24})[\w.~+/=-]{8,}")
_NAMED = re.compile(
    r"""(?P<mine>\b(?:my|our)\ (?:[\w-]{1,20}\ ){0,2})?
        (?P<name>pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|secret|private|licen[cs]e)[\ _-]?key)
        (?P<link>["']?\s{0,9}[:=]\s{0,9}|\ (?:is|was):?\s{1,9}|\ )
        (?=(?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|“[^”\n]{1,200}”|\S{1,500}))""",
    re.VERBOSE | re.IGNORECASE,
)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+")
_QUANTITY = re.compile(r"[\d.,]{1,5}(?:-?[a-z]{1,10})?", re.IGNORECASE)  # "8", "256-bit", "24h"
_REST_OF_CLAUSE = re.compile(r" +(?!and\b|but\b|so\b)\w")
_NOT_A_PASSWORD = re.compile(
    r"\w+(?:ed|ing|ble)|wrong|(?:in)?correct|(?:in)?valid|(?:in)?secure|(?:un)?safe|weak|strong|short|long|lost|gone"
    r"|stolen|forgotten|unknown|empty|blank|old|bad|good|fine|okay|reset|true|false|none|null|what|where|which"
)
_CLOSERS = ".,;?)"


def redact(text: str) -> str:
    """The text with each secret replaced by `[redacted]`. A question about passwords is left as it is."""
    text = _PRIVATE_KEY.sub(REDACTED, text)
    text = _KNOWN_SHAPES.sub(REDACTED, text)
    text = _IN_ADDRESS.sub(rf"\1{REDACTED}", text)
    text = _AFTER_SCHEME.sub(rf"\1{REDACTED}", text)
    kept, position = [], 0
    for match in _NAMED.finditer(text):
        if match.end() >= position and (length := _secret_length(match)):
            kept += [text[position : match.end()], REDACTED]
            position = match.end() + length
    return "".join(kept) + text[position:]


def redact_for_export(text: str) -> str:
    """`redact`, and email addresses too, for text that leaves the home."""
    return _EMAIL.sub("[email]", redact(text))


def hide_credentials(url: str) -> str:
    """An address that is fit to show: without its user, password, query and fragment."""
    scheme, slashes, rest = url.rpartition("://") if url.count("://") < 2 else url.partition("://")
    if not slashes and "=" in rest:  # PostgreSQL's other form: host=db password=...
        return " ".join(re.findall(r"(?<!\S)(?:host|port|dbname)=[\w./:-]+", rest.partition("'")[0]))
    host = rest.rpartition("@")[2]  # a password may hold any sign, so the last @ counts
    before = rest[: len(rest) - len(host)]
    if re.search(r"[?&]\w+=", before):  # that @ stands in a query
        return scheme + slashes + REDACTED
    return scheme + slashes + re.split(r"[?#]", host, maxsplit=1)[0]


def _secret_length(match: re.Match[str]) -> int:
    """How much of what follows a word like "password" is a secret; 0 if it reads as part of a sentence."""
    value, link = match["value"].rstrip(_CLOSERS), match["link"]
    if not value or value.startswith(REDACTED):
        return 0
    quoted = value[0] in "\"'“"
    ends_clause = value != match["value"] or not _REST_OF_CLAUSE.match(match.string, match.end("value"))
    mixed = len(value) >= 6 and bool(re.search(r"\d|\w[!@#$%^&*]+\w", value)) and not _QUANTITY.fullmatch(value)
    lone_word = len(value) >= 4 and ends_clause and not _NOT_A_PASSWORD.fullmatch(value.lower())
    is_password = match["name"].lower().startswith("p")
    if "=" in link:
        secret = quoted or mixed or (len(value) >= 4 and not _NOT_A_PASSWORD.fullmatch(value.lower()))
    elif ":" in link:
        secret = quoted or mixed or lone_word
    elif link.strip():
        secret = mixed or (quoted and is_password) or (bool(match["mine"]) and (quoted or lone_word))
    else:
        secret = mixed and (is_password or len(value) >= 16)
    return len(value) if secret else 0
