"""Lines that only greet or thank, which `quoth chat` answers without a turn."""

import re

_COURTESIES = {
    r"hi|hiya|hello|hey|howdy|greetings|good (morning|afternoon|evening)|how are you|help": (
        "Hello! Ask me something that your documents cover, and I will quote the answer. /help has more."
    ),
    r"((ok|okay|great|perfect|many)\W{1,3})?(thanks|thank you|thx|cheers)": "You're welcome.",
    r"bye|goodbye": "Goodbye. /quit or Ctrl-D leaves.",
}
_AFTER_A_COURTESY = r"(,? (there|quoth|a lot|again|(so|very) much|how are you))?\W*"


def courteous_reply(line: str) -> str | None:
    """The reply to a line that only greets or thanks."""
    replies = (
        reply for words, reply in _COURTESIES.items() if re.fullmatch(f"({words}){_AFTER_A_COURTESY}", line, re.I)
    )
    return next(replies, None)
