"""Recognising a question that is arithmetic and nothing else."""

import re
import unicodedata

from quoth.number_words import UP_TO_TWELVE

LONGEST_SUM = 300  # characters; a longer one must be written in digits and signs alone

_NUMBER = r"(?<![\d.])-?(?:\d++(?:\.\d*+)?|\.\d++)(?:e[-+]?\d++)?"
_EARLIER_VALUE = r"\b(?:(?:that|this|the) (?:result|answer|number|total)|that|it|this)\b"
_POLITE = (
    r"^(?:(?:and|now|then|ok|okay|so|please|can you|could you|tell me|what'?s|what is|what are|what does|how much is"
    r"|calculate|compute|evaluate|work out|the result of|the value of|the)\b[\s,:]*)+"
    r"|(?:[\s?!.=]|\bplease\b|\bequals?\b){1,12}$"
)
_REWRITES = (
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r"(?<=\d),(?=\d{1,2}\b)", "."),
    (r"[$€£]", ""),
    (r"^multiply (.+?) (?:by|with|and) (.+)", r"\1 * \2"),
    (r"^divide (.+?) by (.+)", r"\1 / \2"),
    (r"^add (.+?) to (.+)", r"\2 + \1"),
    (r"^(?:subtract|take) (.+?) (?:away )?from (.+)", r"\2 - \1"),
    (r"^(?:add|sum of) (.+) and (.+)", r"\1 + \2"),
    (r"^product of (.+?) and (.+)", r"\1 * \2"),
    (r"^difference between (.+?) and (.+)", r"abs(\1 - \2)"),
    (r"^(?:double|twice) (.+)", r"\1 * 2"),
    (r"^triple (.+)", r"\1 * 3"),
    (r"^(?:halve|half of) (.+)", r"\1 / 2"),
    (rf"square root of ({_NUMBER})", r"sqrt(\1)"),
    (r"^square (.+)", r"(\1) ** 2"),
    (rf"({_NUMBER}) ([-+]|plus|minus) ({_NUMBER}) ?(?:%|per ?cent)$", r"\1 * (1 \2 \3 / 100)"),
    (rf"({_NUMBER}) ?(?:%|per ?cent) of\b", r"\1 / 100 *"),
    (r"\b(?:times|multiplied by)\b|[×·]|(?<=[\d)]) ?x ?(?=[\d(])", " * "),
    (r"\b(?:divided by|over)\b|÷", " / "),
    (r"\bplus\b", " + "),
    (r"\bminus\b|[−–]", " - "),
    (r"\bmod(?:ulo)?\b", " % "),
    (r"\bto the power of\b|\^", " ** "),
    (r"\bsquared\b", " ** 2"),
    (r"\bcubed\b", " ** 3"),
    (r"\s+", " "),
)
# Dates, ranges of years and codes are made of digits and signs too.
_NOT_A_SUM = r"\d+([-/.])\d+\1\d+|(?:19|20)\d\d[-/]\d{2,4}|.*(?<![\d.])0\d.*"


def as_expression(question: str, earlier: int | float | None = None) -> str | None:
    """The calculator expression that a question amounts to, if any. "That" means the `earlier` value."""
    text = question.casefold().replace("’", "'")
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0>", text)  # or else 10⁵ would become 105
    text = re.sub(_POLITE, "", " ".join(unicodedata.normalize("NFKC", text).split()))
    if len(text) > LONGEST_SUM:
        return _if_only_arithmetic(text)
    if re.fullmatch(_NOT_A_SUM, re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)):
        return None
    for word, value in {"zero": 0, **UP_TO_TWELVE}.items():
        text = re.sub(rf"\b{word}\b", str(value), text)
    if earlier is not None:
        value_text = f"({earlier})" if earlier < 0 else str(earlier)
        text = re.sub(_EARLIER_VALUE, value_text, text)
        text = re.sub(r"^(multiply|divide) by\b", rf"\1 {value_text} by", text)
        text = re.sub(rf"^add ({_NUMBER})$", r"plus \1", text)
        text = re.sub(rf"^subtract ({_NUMBER})$", r"minus \1", text)
        text = re.sub(r"^(?=times|plus|minus|divided by|multiplied by|squared|[*/+×÷])", f"{value_text} ", text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text).strip()
    return _if_only_arithmetic(text)


def _if_only_arithmetic(text: str) -> str | None:
    only_arithmetic = re.fullmatch(r"(?:[\d.()+\-*/% ]|(?<=\d)e(?=[-+\d])|sqrt|abs)+", text)
    operates = re.search(r"[\d)] ?(?:[-+*/%]|\*\*|//) ?[-\d(.sa]|sqrt\(", text)
    return text if only_arithmetic and operates else None
