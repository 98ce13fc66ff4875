"""Take keys, tokens and passwords out of what a user typed. Every pattern runs in linear time."""

import re

from quoth.tracing.named_secrets import named_secrets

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
# In each of these, what follows the first group is the secret.
_IN_KNOWN_PLACES = [
    re.compile(pattern)
    for pattern in (
        r"(://[^\s:/@]{0,200}:)[^\s/]{1,500}(?=@)",  # scheme://name:secret@host
        r"(https?://)[\w-]{20,200}(?=@)",  # a token in place of the name
        r"(hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]{20,}",
        r"\b((?i:bearer|authorization: ?(?:basic|token|apikey)) +)(?=[\w.~+/-]{0,200}[\d=]|\w{24})[\w.~+/=-]{8,}",
        r"\b((?i:cookie): ?)[\w.-]{1,80}=[^\s;'\"]++(?:; ?[\w.-]{1,80}=[^\s;'\"]++)*+",
        # curl -u name:secret, but not docker run -u 1000:1000
        r"""((?<!\S)(?:-[a-zA-Z]{0,5}[uU] ?|--(?:proxy-)?user[ =]|--auth[ =])(?P<quote>["'])?[\w.@\\+-]{0,100}:)"""
        r"""(?!\d{1,5}(?!\S)|//)(?(quote)[^"'\n]++|\S++)""",
        r"""(\b(?:mysql\w{0,9}|mariadb)\b[^\n|;]{0,200}? -p)(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|\S++)""",
        r"""(\b(?:sshpass|(?:docker|podman|az|oc) login)\b[^\n|;]{0,200}? -p ?|\bredis-cli\b[^\n|;]{0,200}? -a )"""
        r"""(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|\S++)""",
        r"(\b(?i:identified (?:with \w{1,40} )?by|with (?:encrypted )?password) )'[^'\n]{1,200}'",
    )
]
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+")


def redact(text: str) -> str:
    """The text with each secret replaced by `[redacted]`. A question about passwords is left as it is."""
    text = _PRIVATE_KEY.sub(REDACTED, text)
    text = _KNOWN_SHAPES.sub(REDACTED, text)
    for place in _IN_KNOWN_PLACES:
        text = place.sub(rf"\1{REDACTED}", text)
    kept, position = [], 0
    for start, end in sorted(named_secrets(text)):
        if start >= position:
            kept += [text[position:start], REDACTED]
        position = max(position, end)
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
