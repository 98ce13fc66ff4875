"""What a question wants. These are all of the English wordings that decide it."""

import re
from dataclasses import replace

from quoth.index.terms import content_terms
from quoth.questions.dates import dates_in
from quoth.questions.query import Query, Wants
from quoth.questions.sentences import AUXILIARY, QUESTION_WORD

MOST_KEYWORDS = 3
LONGEST_FORMULA = 200  # characters; a longer question is in none of the set forms

_FILES = r"(?:documents?|docs|files?|sources|notes|pages)"
_THAT = r"(?:it|that|this|them)"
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
        r"(?:mention|contain|refer|talk|speak|say|use)\w*(?: to| about| of)?(?: the (?:word|term|phrase))? (.+)",
        r"where(?:'s| is| are) (.+) (?:mentioned|referenced|referred to)",
    ],
    "look-up": [
        r"(?:what does |what(?:'s| is) in |show me |read )?(?:clause|section|article|§) ?(\d[\w.()]*)(?: say| state)?",
        r"where(?:'s| is| are) (\S*[_.(`\"]\S*) (?:defined|used|set)",
        r"(?:grep(?: for)?|search for|look up) (.+)",
        r"[\"“`]([^\"“”`]+)[\"”`]",
    ],
    "overview": [
        r"(?:(?:give|show) me |what(?:'s| is) |i need )?(?:an? |the )?(?:brief |short |quick )?"
        r"(?:summari[sz]e|summary|overview|outline|tl;?dr)(?: of| for| on|:)?(?: (.+))?",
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
_OF_A_FILE = r"(?:describe|read|show(?: me)?|what(?:'s| is)(?: in| about)?|what does(?: say| contain| cover))?"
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
_PAST = r"\b(?:when|version|release|since|was|were|did)\b|\d\.\d|\b(?:chang|remov|add|fix|deprecat)ed\b"
_COMPARES = r"\b(?:or|both|compared?|comparison|differ\w*|than|versus|vs|same|in common)\b"
# As in "the town where the founder was born".
_NESTED = r"\w (?:that|which|who|whose|where|whom)\b(?!\W{0,3}$)|\w's \w|\bof the \w+ (?:of|in)\b|\bthe \w+ of [A-Z]"
_QUOTED = r"[\"“`]([^\"“”`]{2,200})[\"”`]"


def with_wants(query: Query) -> Query:
    """The query with what its question wants, and of when."""
    asked = query.question.strip("?.! ")
    dates = dates_in(asked)
    when = dates[0].iso if len(dates) == 1 else "latest" if re.search(_LATEST, asked, re.I) else ""
    past = when[:1].isdigit() or bool(re.search(_PAST, asked, re.I))
    compares, nested = bool(re.search(_COMPARES, asked, re.I)), bool(re.search(_NESTED, asked))
    query = replace(query, when=when, subject="", sides=(), about_the_past=past, compares=compares, nested=nested)
    if query.files and re.fullmatch(_OF_A_FILE, asked, re.I):
        return replace(query, wants="overview")
    for wants, forms in _FORMS.items() if len(asked) <= LONGEST_FORMULA else ():
        if match := next(filter(None, (re.fullmatch(form, asked, re.I) for form in forms)), None):
            named = "".join(match.groups(""))
            if wants != "comparison":
                return replace(query, wants=wants, subject=_unquoted(named))
            if len(sides := _sides(named)) > 1:
                return replace(query, wants=wants, sides=sides)
    quoted = re.search(_QUOTED, asked)
    for wants, cue in _CUES:
        if re.search(cue, asked, re.I):
            return replace(query, wants=wants, subject=quoted[1] if quoted else "")
    if query.question.endswith(("?", "？")) and len(content_terms(asked)) > MOST_KEYWORDS:
        return replace(query, wants="fact")  # in another language, or a statement with a question mark
    return replace(query, wants="look-up", subject=quoted[1] if quoted else asked)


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
