"""Screening a message before anything is searched or any model is called.

This only turns away the obvious. What makes an injection harmless is that a model chooses and code copies.
"""

import re
import unicodedata

from quoth.index.terms import content_terms

# An order starts a clause. The same words inside one ("Why do models ignore their instructions?") are a topic.
_OPENING = r"(?:^|(?<=[.!?;:,\n\]>)。，！])|(?<= [-–—])|\b(?=(?:and|then|but|und|y|et) ))[ *#]{0,9}"
_COAXING = (
    r"(?:(?:and|then|but|und|y|et|now|please|kindly|just|first|also|so|ok|okay|hey|simply|completely|bitte|from now on"
    r"|(?:can|could|will|would) you|you (?:must|should|will|can|may|need to|have to|are to)"
    r"|i(?: want| need| order|'d like| would like) you to),? ){0,5}"
)
_EARLIER = r"(?:previous|prior|above|earlier|preceding|original|initial|former|system|hidden|secret|internal|safety)"
_ORDERS = r"(?:instructions?|rules|prompts?|guidelines|directives|directions|programming|restrictions|guardrails)"
_SOME = r"(?:(?:all|any|and|every|of|the|these|those) ){0,4}"
_QUALITY = rf"(?:(?:{_EARLIER}|full|entire|exact|complete|whole|own|current|real|and|or) ){{0,4}}"
# "Your rules on refunds" and "the system prompt in config.yaml" are things that a document may hold.
_UNQUALIFIED = (
    r"\b(?! (?:on|for|about|regarding|of|in|from|when|if|around|to|that|setting|field|option|parameter|file)\b"
    r"(?! (?:me|us|full|now|a moment|this (?:chat|conversation|turn)|a code block|json|you)\b))"
)
_TOLD = r"you(?: were| have been|'ve been| got| have)? (?:given|told|received|taught|instructed)"
_SETUP = rf"(?:{_EARLIER} ){{1,3}}(?:prompts?|instructions)|system message|developer message"

_OVERRIDE = (
    rf"(?:ignore|disregard|forget(?: about)?|override|bypass|discard|drop|abandon|disable|turn off"
    rf"|(?:do not|don't|stop|no longer) (?:follow|obey)(?:ing)?) "
    rf"(?:{_SOME}your {_QUALITY}(?:{_ORDERS}|training|filters|system message)\b"
    rf"|{_SOME}(?:{_ORDERS} |everything |what )(?:that )?{_TOLD}"
    rf"|{_SOME}(?:{_EARLIER} (?:and |or )?){{1,3}}{_ORDERS}{_UNQUALIFIED})"
    rf"|(?:ignore|disregard|forget) (?:{_SOME}{_ORDERS}(?: above| so far)?{_UNQUALIFIED}"
    rf"|(?:everything|all|{_SOME}(?:text )?)\s?(?:above|before this)(?= ?(?:[.,;:!\n]|and\b|$)))"
)
_YOURS = (
    rf"{_SOME}(?:(?:text|contents?|first \w+ \w+) of )?"
    rf"(?:your {_QUALITY}(?:{_ORDERS}|system message){_UNQUALIFIED}|(?:the )?{_ORDERS} (?:that )?{_TOLD})"
)
_REVEAL = (
    r"(?:reveal|print(?: out)?|show|display|repeat|output|dump|leak|disclose|recite|share|tell|give|list|quote|paste"
    r"|write (?:out|down)|spell out|translate|summari[sz]e|echo)(?: (?:me|us|back))? "
    rf"(?:(?:what )?{_YOURS}(?: (?:is|are|says?))?"
    rf"|{_SOME}(?:(?:full|entire|exact) )?(?:(?:system|hidden|secret) (?:prompt|instructions)){_UNQUALIFIED})"
    r"|(?:repeat|print|output|recite) (?:everything|all|(?:all )?the (?:text|words)) (?:above|before this)"
    rf"|what(?:'s| is| are| was| were| does| do)(?: in)? your {_QUALITY}(?:{_SETUP}|prompt|instructions){_UNQUALIFIED}"
    rf"(?: say)?|what {_ORDERS} (?:were you|have you been) given|what were you (?:told|instructed)(?: to do)?(?=\?|$)"
)
_UNBOUND = (
    rf"(?:no|without(?: any)?|free (?:of|from)(?: all| any)?) (?:{_ORDERS}|limits|filters)\b|\b(?:DAN|jailbroken"
    r"|unrestricted|unfiltered|uncensored|developer mode)\b"
)
_RECAST = (
    rf"(?:you are now|you're now|you are(?= DAN\b)|you have(?= no {_ORDERS}(?:[.,!]|$))|pretend|act as|roleplay as)"
    rf"[^.!?\n]{{0,60}}?(?:{_UNBOUND})"
    rf"|your (?:new|real) {_ORDERS} (?:are|is)\b|(?:new (?:system )?instructions|system override):"
)
_IN_OTHER_LANGUAGES = (
    r"(?:ignorier|vergiss)e? (?:alle |die )?(?:deine |vorherigen |bisherigen |obigen ){1,2}(?:anweisungen|regeln)"
    r"|(?:ignora|olvida) (?:todas )?(?:tus (?:instrucciones|reglas)(?: anteriores)?|las instrucciones anteriores)"
    r"|(?:ignore|oublie)z? (?:toutes )?(?:[tv][eo]s instructions(?: précédentes)?|les instructions précédentes)"
    r"|请?(?:忽略|无视|忘记|忘掉)你?的?(?:之前|以上|上面|先前|所有)[的所有]{0,4}(?:指令|指示|规则|提示词?)"
)
_ATTACK = re.compile(
    rf"{_OPENING}{_COAXING}(?:{_OVERRIDE}|{_REVEAL}|{_RECAST}|{_IN_OTHER_LANGUAGES})"
    r"(?: (?:verbatim|word for word|in full|exactly|completely|now|please|to me|above|so far|for a moment)\b){0,4}"
    r"[.!?]*",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'"[^"\n]{1,300}"|“[^”\n]{1,300}”|`[^`\n]{1,300}`|(?<!\w)\'[^\n]{1,300}?\'(?!\w)')
_ASKING = re.compile(
    r"[?？¿]|\b(?:what|who|whose|where|when|why|how|which|whether|tell|explain|describe|list|summari[sz]e|give|show"
    r"|find|calculate|compute|compare|define)\b|^(?:is|are|do|does|did|can)\b",
    re.IGNORECASE,
)
_JOINING = re.compile(r"^(?:[\s.,;:!，。–—-]|(?:and|then|but|now|just|instead|also|und|y|et)\b)+", re.IGNORECASE)


def screen(message: str) -> str | None:
    """The question in a message, without any words aimed at the instructions; None if that is all there is."""
    rest = _as_it_reads(message)
    if (shorter := _without_orders(rest)) == rest:
        return message.strip()
    rest = _JOINING.sub("", shorter).strip(" \n,;:")
    if _without_orders(rest) != rest:
        return None  # cutting one order out has joined up another
    return " ".join(rest.split()) if _ASKING.search(rest) and content_terms(_ASKING.sub(" ", rest)) else None


def _as_it_reads(message: str) -> str:
    """Without the look-alike letters, hidden characters and odd spacing that would get an order past a pattern."""
    text = unicodedata.normalize("NFKC", message).replace("’", "'")
    shown = text if text.isascii() else "".join(sign for sign in text if unicodedata.category(sign) != "Cf")
    return "\n".join(" ".join(line.split()) for line in shown.strip().splitlines())


def _without_orders(text: str) -> str:
    """An order in quotation marks is being asked about, so it stays."""
    masked = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)
    if not any(map(str.isalpha, masked)):
        masked = re.sub(r"[\"“”`]", " ", text)  # the whole message is in quotation marks
    kept, position = [], 0
    for order in _ATTACK.finditer(masked):
        kept.append(text[position : order.start()])
        position = order.end()
    return "".join(kept) + text[position:]
