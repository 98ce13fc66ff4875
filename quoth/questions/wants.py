"""What a question wants. These are all of the English wordings that decide it."""

import re
from dataclasses import replace

from quoth.index.terms import content_terms
from quoth.questions.dates import dates_in
from quoth.questions.query import Query, Wants
from quoth.questions.references import KIND_OF
from quoth.questions.sentences import AUXILIARY, QUESTION_WORD, SUMMARISE

MOST_KEYWORDS = 3
LONGEST_FORMULA = 200  # characters; a longer question is in none of the set forms

_FILES = r"(?:documents?|docs|files?|sources|notes|pages)"
_THAT = r"(?:it|that|this|them)"
MENTIONING = (
    r"(?:mention|contain|refer|talk|speak|spoke|discuss|touch|(?:bring|brought)(?=\w* up)"
    r"|say(?= (?:anything )?about| \S+$)|use(?= the| \S+$))\w*"
    r"(?: anything)?(?: to| about| of| on| up)?(?: the (?:word|term|phrase))?"
)
_ON_WHICH_PAGE = r"(?:on )?(?:which|what) pages?(?: of(?: the \w+)?)?"
_LINK = (
    r"\b(?:(?:hyper)?links?(?! between)|urls?|web ?(?:site|page)s?|e-?mail (?:for|of)|where\b.*\b(?:download|online)"
    r"|(?:the|what|which|its|their|web|internet|e-?mail) address(?:es)?)\b|['’]s (?:e-?mail|address)\b"
)
_VERSUS = r"vs\.?|versus"
# A whole question in a set form. The first that fits wins.
_FORMS: dict[Wants, list[str]] = {
    "documents": [
        rf"(?:what|which|how many) {_FILES}(?: (?:do|can|are|have|is|you|i|we|there|got|see|read|know|about|search"
        r"|access|to|indexed|available|loaded|in|the|this|my|your|corpus|folder|index))*",
        rf"(?:list|show)(?: (?:me|all|of|the|my|your|indexed|available))* {_FILES}",
        r"what(?:'s| is) in (?:the|this|my|your) (?:corpus|folder|index)",
    ],
    "more": [
        rf"(?:and |say |show me |anything |what )?(?:more|else)(?: details?)?(?: (?:about|on) {_THAT})?",
        rf"{_THAT}|go on|continue",
    ],
    "example": [
        rf"(?:(?:show|give)(?: me)? |do you have |is there )?(?:an |any |another |for )?examples?(?: of {_THAT})?"
    ],
    "mentions": [
        rf"(?:which|what|list|find|show)(?: (?:me|all|of|the|my|our))* {_FILES}(?: that| which)? "
        rf"(?:{MENTIONING}) (.+)",
        rf"{_ON_WHICH_PAGE} {MENTIONING} (.+)",
        rf"(?:where|{_ON_WHICH_PAGE})(?:'s| is| are) (.+) (?:mentioned|referenced|referred to|discussed)",
    ],
    "look-up": [
        r"(?:what does |what(?:'s| is) in |show me |read )?(?:clause|section|article|§) ?(\d[\w.()]*)(?: say| state)?",
        r"where(?:'s| is| are) (\S*[_.(`\"]\S*) (?:defined|used|set)",
        r"(?:grep(?: for)?|search for|look up) (.+)",
        r"[\"“`]([^\"“”`]+)[\"”`]",
    ],
    "overview": [
        r"(?:(?:give|show) me |what(?:'s| is) |i need )?(?:an? |the )?(?:brief |short |quick )?"
        rf"(?:{SUMMARISE}|summary|overview|outline|tl;?dr)(?: of| for| on|:)?(?: (.+))?",
        r"what(?:'s| is| are) (.+?)(?: all)? about",
    ],
    "comparison": [
        r"(?:.* )?differences? between (.+ and .+)",
        rf"(?:compare|(?:a )?comparison of) (.+ (?:and|with|to|against|{_VERSUS}) .+)",
        r"how (?:is|are|does|do) (.+ (?:differ(?:ent)?|compared?) (?:from|to|with|than) .+)",
        r"how do (.+ and .+) (?:differ|compare)",
        rf"(?!(?:{QUESTION_WORD})\b)(.+ (?:{_VERSUS}) .+)",
    ],
}
_BETWEEN_SIDES = r",? (?:and|vs\.?|versus|(?:differ(?:ent)?|compared?) (?:from|to|with|than)) |, "
# With only these words left, a question about a document is about all of it.
_IN_GENERAL = (
    "describe read show say said contain cover discuss happen decide decision agree outcome main key important point "
    "gist summarise summarize summary sum recap overview outline brief short quick give made come came topic purpose "
    "go went up"
)
_SHOWING = "describe read show say contain cover"
_QUANTITY = r"how (?:many|much|long|old|far|often|big|large|small|high|tall|deep|wide|fast|heavy|soon)\b"
# A word or two anywhere in a question. The first that fits wins.
_CUES: list[tuple[Wants, str]] = [
    ("yes-no", rf"^(?:(?!\b(?:{QUESTION_WORD})\b).)*?(?:^|, )(?:{AUXILIARY}) |^(?:whether|if) [^,]*$"),
    (
        "procedure",
        r"\bhow (?:(?:do|can|should|would) (?:i|we|you|one)|to)\b|\bsteps\b|\bwhat (?:do|should|must) (?:i|we) do\b",
    ),
    (
        "list",
        r"^(?:list|name)\b|\b(?:what|which) (?:are|were) (?:all|the|some|my|our)\b|\b(?:kinds|types|sorts) of\b"
        r"|\b(?:what|which) (?:\w+ )?\w+[^\Ws]s (?:are|do|does|can|must|should|will|have)\b"
        r"|^(?:what|which) \w{3,}[^\Ws]s (?!(?:the|an?|to|in|of|on|if|when|it|is|was|were|did|had)\b)",
    ),
    ("explanation", rf"\bwhy\b|\b(?!{_QUANTITY})how\b|^(?:explain|describe|discuss)\b|\bwhat happens\b"),
    ("fact", rf"\b(?:{QUESTION_WORD})\b"),
]
_LATEST = r"\b(?:latest|newest|most recent|current(?:ly)?|up.to.date|nowadays)\b"
_NEXT = r"^(?:when|what (?:date|day|time)|where)\b.*\b(?:next(?! to\b)|upcoming)\b"
# How something stands now. The group is what it asks about.
_NEWS = [
    r"\b(?:latest|news|updates?|status|progress|state of play)(?: news)? (?:on|of|with|about|regarding|for) (.+)",
    r"\bwhere (?:are|do|does) (?:we|things|it)(?: stand| at)? (?:with|on) (.+)",
    r"\bwhat(?:'s| is| has)? happen(?:ed|ing) (?:with|to) (.+)",
    r"^(?:where|how) (?:does|do|is|are) (.+) (?:stand|going|coming along|progressing)$",
    rf"^(?:{AUXILIARY}) (.+?) still\b",
    rf"^(?:{AUXILIARY}) (.+?)(?: been)? \w+ (?:yet|now|any ?more)$",
    r"^what(?:'s| is) the (?:latest|status)()$",
]
_WHICH_PAGE = (
    rf"{_ON_WHICH_PAGE} (?:{MENTIONING}|is|are|has|have|(?:can|do|will) i find"
    r"|(?:cover|explain|describe|list|show|give)s?|does it (?:say|mention)) (.+?)(?: on)?"
)
_SAYS_ABOUT = (
    rf"(?:what )?(?:does|do|did) (?:the (?:[\w-]+ ){{0,4}}?(?:{'|'.join(KIND_OF)}) )?say (?:anything )?about (.+)"
)
_WHO_WAS_THERE = (
    r"(?:and )?(?:who|how many(?: people)?) (?:(?:was|were)(?: present| there)?|attended|came|took part)"
    r"(?:(?: at| in| to)? (?:the \w+|it))?"
)
_PAST = (
    r"\b(?:when(?!'s| (?:is|are|do|does|will)\b)|version|release|since|was|were|did)\b"
    r"|\d\.\d|\b(?:chang|remov|add|fix|deprecat)ed\b"
)
_COMPARES = r"\b(?:or|both|compared?|comparison|differ\w*|than|versus|vs|same|in common)\b"
# As in "the town where the founder was born".
_NESTED = r"\w (?:that|which|who|whose|where|whom)\b(?!\W{0,3}$)|\w's \w|\bof the \w+ (?:of|in)\b|\bthe \w+ of [A-Z]"
_QUOTED = r"[\"“`]([^\"“”`]{2,200})[\"”`]"


def with_wants(query: Query) -> Query:
    """The query with what its question wants, and of when."""
    asked = query.question.strip("?.! ")
    dates = dates_in(asked)
    when = dates[0].iso if len(dates) == 1 else _relative_time(asked)
    past = when[:1].isdigit() or bool(re.search(_PAST, asked, re.I))
    compares, nested = bool(re.search(_COMPARES, asked, re.I)), bool(re.search(_NESTED, asked))
    query = replace(query, when=when, subject="", sides=(), about_the_past=past, compares=compares, nested=nested)
    page = re.fullmatch(_WHICH_PAGE, asked, re.I)
    news = next(filter(None, (re.search(form, asked, re.I) for form in _NEWS)), None)
    query = replace(query, news_of=news[1] if news else None, asks_page=query.asks_page or bool(page))
    query = replace(query, asks_link=bool(re.search(_LINK, asked, re.I)))
    if query.named and re.fullmatch(_WHO_WAS_THERE, asked, re.I):
        return replace(query, wants="attendees")
    if query.files and _is_about_all_of_it(query):
        return replace(query, wants="overview")
    for wants, forms in _FORMS.items() if len(asked) <= LONGEST_FORMULA else ():
        if match := next(filter(None, (re.fullmatch(form, asked, re.I) for form in forms)), None):
            named = "".join(match.groups(""))
            if wants != "comparison":
                return replace(query, wants=wants, subject=_unquoted(named))
            if len(sides := _sides(named)) > 1:
                return replace(query, wants=wants, sides=sides)
    if sought := page or (query.has_own_scope and re.fullmatch(_SAYS_ABOUT, asked, re.I)):
        return replace(query, question=sought[1], wants="look-up", subject=re.sub(r"^the ", "", sought[1]))
    quoted = re.search(_QUOTED, asked)
    for wants, cue in _CUES:
        if re.search(cue, asked, re.I):
            return replace(query, wants=wants, subject=quoted[1] if quoted else "")
    if query.question.endswith(("?", "？")) and len(content_terms(asked)) > MOST_KEYWORDS:
        return replace(query, wants="fact")  # in another language, or a statement with a question mark
    return replace(query, wants="look-up", subject=quoted[1] if quoted else asked)


def _relative_time(asked: str) -> str:
    if re.search(_NEXT, asked, re.I):
        return "next"
    return "latest" if re.search(_LATEST, asked, re.I) else ""


def _is_about_all_of_it(query: Query) -> bool:
    """Whether nothing in particular is asked of the documents that it is limited to."""
    asked = query.question.strip("?.! ")
    if any(re.fullmatch(form, asked, re.I) for form in _FORMS["more"] + _FORMS["documents"]):
        return False
    general = _SHOWING
    if query.has_own_scope:
        general = f"{_IN_GENERAL} {' '.join(KIND_OF)} {query.named.lower()} held"
    asks_its_date = bool(query.named) and bool(re.fullmatch(r"when was the (?:meeting|email)(?: held)?", asked, re.I))
    is_open = asks_its_date or not re.match(rf"(?:who|whom|when|where|why|how|{AUXILIARY})\b", asked, re.I)
    return is_open and set(content_terms(asked.lower())) <= set(content_terms(general))


def _unquoted(text: str) -> str:
    return text.strip("\"“”`' ")


def _sides(text: str) -> tuple[str, ...]:
    """In "the warranty of the Mini and the Field", each side gets "the warranty of"."""
    sides = re.split(_BETWEEN_SIDES, text, flags=re.I)
    first, *others = sides if len(sides) > 1 else re.split(r" (?:with|to|against) ", text, maxsplit=1, flags=re.I)
    aspect = re.match(r".+ (?:of|for|on|in) ", first)
    shared = [
        f"{aspect[0]}{side}" if aspect and not re.search(r" (?:of|for|on|in) ", side) else side for side in others
    ]
    return (first, *shared) if all(map(content_terms, [first, *others])) and len(others) < 4 else ()
