"""Secrets that have no known shape, and are told by the name before them. Every pattern runs in linear time."""

import re
from collections.abc import Iterator

_VALUE = r"""(?=(?P<value>"[^"\n]{1,500}"|'[^'\n]{1,500}'|`[^`\n]{1,500}`|“[^”\n]{1,500}”|\S{1,500}))"""
_IDENTIFIER = r"(?<![\w.-])(?P<name>[\w.-]++)"
_IN_CODE = re.compile(
    rf"""{_IDENTIFIER}
        (?P<link>["']?\ value=|["'],\s{{0,9}}"value":\s{{0,9}}      # key="Password" value="x"
          | ["'\]*]{{0,2}}\s{{0,40}}+(?:=>|:=|==?|:(?!//)\*{{0,2}}|->)\s{{0,40}}+
          | (?:["'],\s?|\()(?=["'])                                 # define('PASSWORD', 'x'), setPassword("x")
          | [ \t]{{1,40}}+)
        {_VALUE}""",
    re.VERBOSE,
)
_IN_ELEMENT = re.compile(
    r"<(?:\w++:)?(?P<name>[\w.-]++)(?:\s[^<>]{0,200})?>\s*+(?:<!\[CDATA\[)?(?P<value>[^<]++)(?=</)"
)
_IN_PROSE = re.compile(
    r"""(?P<set>\b(?:changed|set|reset)\ (?:the\ )?)?
        (?P<mine>\b(?:my|our)\ (?:[\w-]{1,20}\ ){0,2})?
        (?P<name>pass(?:word|wd|phrase|code)|\bpwd?|\bpin(?:\ code|\ number)?|secret|token
          | (?:api|access|secret|private|licen[cs]e|account|encryption|recovery|wi-?fi)[\ _-]?key)
        (?:\ (?:for|of|to|on|at|in|from|(?:that\ )?(?:I|we))(?:\ [^\s,?!]{1,40}(?<!\.)){1,6}?)??
        (?P<link>\ (?:is|was|(?:is|was)\ (?:now|still|set\ to)|(?(set)to(?=\ \S{0,40}[\d\"'])|is)):?\s{1,9}
          | ['’]s\ |\ ?[:=]\s{1,9})
        """
    + _VALUE,
    re.VERBOSE | re.IGNORECASE,
)

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PASSWORD = re.compile(r"pass(?:word|wd|phrase|code)\b|\b(?:pwd?|psk)\b|\w pass\b")
_OTHER_SECRET = re.compile(
    r"(?:secret|token|credentials?)\b|\b(?:sig|signature|auth|session ?id)$"
    r"|(?:api|app|access|account|auth|client|encryption|licen[cs]e|master|private|secret|shared|signing|subscription)"
    r" ?key\b"
)
_ABOUT_A_SECRET = re.compile(  # PASSWORD_MIN_LENGTH, token_url
    r"\b(?:min|max|length|len|size|count|limit|ttl|age|days|timeout|lifetime|expir\w+|file|path|dir|url|uri|endpoint"
    r"|name|type|policy|reset|required|enabled|method|mode|header|field|hashers?|validators?|authentication)\b"
)
_QUANTITY = re.compile(r"[\d.,]{1,5}(?:-?[a-z]{1,10})?", re.IGNORECASE)  # "8", "256-bit", "24h"
_REST_OF_CLAUSE = re.compile(r" +(?!and\b|but\b|so\b)\w")
_NOT_A_PASSWORD = re.compile(
    r"\w+(?:ed|ing|ble)|wrong|(?:in)?correct|(?:in)?valid|(?:in)?secure|(?:un)?safe|weak|strong|short|long|lost|gone"
    r"|stolen|forgotten|unknown|empty|blank|old|bad|good|fine|okay|reset|true|false|none|null|what|where|which"
    r"|optional|mandatory|necessary|temporary|unique|private|confidential|different|(?:case-)?sensitive|enough|here"
)
_CLOSERS = ".,;?)"
_REST_OF_WORD = re.compile(r"\S*")


def named_secrets(text: str) -> Iterator[tuple[int, int]]:
    """Where each such secret starts and ends. They may overlap."""
    for match in _IN_ELEMENT.finditer(text):
        if _kind(match["name"]):
            yield match.start("value"), match.start("value") + len(match["value"].rstrip())
    for pattern, is_secret in ((_IN_CODE, _is_secret_in_code), (_IN_PROSE, _is_secret_in_prose)):
        end = 0
        for match in pattern.finditer(text):
            value = match["value"].rstrip(_CLOSERS)
            if value and match.end() >= end and is_secret(match, value):
                rest = _REST_OF_WORD.match(text, match.end()) if len(match["value"]) == 500 else None
                end = rest.end() if rest else match.end() + len(value)
                yield match.end(), end


def _kind(identifier: str) -> str | None:
    """What a name such as `DB_PASS` or `AccountKey` holds: a "password", another "secret", or neither."""
    words = " ".join(_WORD.findall(identifier[-80:])).lower()
    if _ABOUT_A_SECRET.search(words):
        return None
    return "password" if _PASSWORD.search(words) else "secret" if _OTHER_SECRET.search(words) else None


def _is_secret_in_code(match: re.Match[str], value: str) -> bool:
    name, link = match["name"], match["link"].strip()
    if name.lower().rpartition("_")[2] == "pin":  # it may as well be a chip's
        return value.isdigit() and _is_lone_word(match, value)
    if not (kind := _kind(name)):
        return bool(link) and name.lower().endswith("key") and len(value) >= 20 and _is_mixed(value)
    if not link:
        if name.startswith("--"):
            return not value.startswith("-") and (_is_quoted(value) or _is_mixed(value) or _is_lone_word(match, value))
        if kind == "password":
            return _is_mixed(value) or (_is_quoted(value) and name.isupper())
        return _is_mixed(value) and len(value) >= 16
    if _is_quoted(value) or _is_mixed(value):
        return True
    if link.rstrip("*").endswith(":"):
        return _is_lone_word(match, value)
    return len(value) >= 4 and not _NOT_A_PASSWORD.fullmatch(value.lower())


def _is_secret_in_prose(match: re.Match[str], value: str) -> bool:
    is_password, mine = bool(_PASSWORD.search(match["name"].lower())), bool(match["mine"])
    if match["name"].lower().startswith("pin"):
        return value.isdigit() and _is_lone_word(match, value)
    if _is_mixed(value) or (_is_quoted(value) and (is_password or mine)):
        return True
    return _is_lone_word(match, value) and (mine or (is_password and not match["value"].endswith("?")))


def _is_quoted(value: str) -> bool:
    return value[0] in "\"'“`"


def _is_mixed(value: str) -> bool:
    """Whether it has digits or signs as a secret does, and is not just an amount."""
    return len(value) >= 6 and bool(re.search(r"\d|\w[!@#$%^&*]++\w", value)) and not _QUANTITY.fullmatch(value)


def _is_lone_word(match: re.Match[str], value: str) -> bool:
    """Whether it ends its clause, and is not a word that people say of passwords."""
    ends_clause = value != match["value"] or not _REST_OF_CLAUSE.match(match.string, match.end("value"))
    return len(value) >= 4 and ends_clause and not _NOT_A_PASSWORD.fullmatch(value.lower())
