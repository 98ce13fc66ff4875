"""Telling a model that can judge a passage from one that guesses, by questions whose answers are known."""

import threading

from quoth.planners.chat.calls import Calls
from quoth.planners.chat.yes_no import odds_of_yes, yes_no_prompt

# Shared words point the wrong way in each. One coin tosser in sixteen would pass.
TESTS = (
    ("Who designed the bridge?", "The bridge was opened in 1932, and is painted grey.", False),
    ("When does the library close?", "Visitors may use the library from 9 am until 6 pm.", True),
    ("How much does parking cost?", "Parking is behind the main building.", False),
    ("Can I bring my dog?", "Dogs and other pets are welcome in every room.", True),
)


class Reliability:
    """Whether one model's judgement counts. It is tested once, and only when it would change an outcome."""

    def __init__(self, trusted: bool) -> None:
        self._passed: bool | None = True if trusted else None
        self._lock = threading.Lock()

    @property
    def failed(self) -> bool:
        """Whether it is known to guess."""
        return self._passed is False

    def passes(self, calls: Calls) -> bool:
        """Test it, as far as its first mistake, unless that has been done."""
        with self._lock:
            if self._passed is None:
                self._passed = all(_is_right(calls, *test) for test in TESTS)
            return self._passed


def _is_right(calls: Calls, question: str, text: str, answers: bool) -> bool:
    odds = odds_of_yes(calls.ask(yes_no_prompt(question, text), one_word=True))
    return odds > 0 if answers else odds < 0
