"""Who does what to whom. The judge sees that the parties and the act are there, and often not which way round."""

import re

from quoth.index.terms import terms

_DOES = r"(?i)\b(?:must|can|may|shall|should|does|do|did|will) (?:the )?(\w+) (?:(?:have|need) to )?(\w+)"
_EITHER = {"either", "each", "both", "neither"}


def is_reversed(question: str, sentence: str) -> bool:
    """Whether the one who acts in the question is, in the sentence, the one whom another does that to."""
    asked, said = re.search(_DOES, question), terms(sentence)
    if not asked or not (actor := terms(asked[1])) or not (act := terms(asked[2])) or act[0] not in said:
        return False
    before, after = said[: said.index(act[0])], said[said.index(act[0]) + 1 :]
    is_object = actor[0] in [term for term in after[:3] if term not in ("the", "to")][:1]
    is_named = re.search(rf"\b{re.escape(asked[1].capitalize())}\b", sentence) and asked[1].lower() not in (
        "i",
        "we",
        "you",
    )
    return bool(is_named and is_object and before and actor[0] not in before and _EITHER.isdisjoint(before))
