"""No message, however repetitive, takes long to parse. Work is counted in steps, which a busy machine leaves alone."""

import _thread
import gc
import itertools
import re
import signal
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.nodes.plan import plan
from quoth.nodes.retrieve import retrieve
from quoth.questions.follow_ups import Earlier, in_context, with_other_subject
from quoth.questions.guards import screen
from quoth.questions.parse import parse
from quoth.testing import make_deps, make_state

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGUSR1"), reason="steps are counted by a signal")
DEPS = make_deps(
    {"ferry.md": "# Ferry\n\nThe ferry (FY) leaves at 7 on 4 March 2025.\n\n## 1.2.0 (2025-03-04)\n\n- Fixed."}
)
PIECES = [*'91,.-( "?Aa', "9.", "1,", "and ", "A of ", "what ", "please ", "to ", " and is ", "hi, ", "May 1 ", "x vs "]
MOST_STEPS = 600_000


def steps(work):
    """Calls and loops in Python, and every few thousand steps of a regular expression: each looks for a signal.

    One is kept pending by a handler that is made of built-ins alone, since Python code in it would set it off again.
    """
    ticks = itertools.count()
    signals = itertools.compress(itertools.repeat(signal.SIGUSR1), map((-1).__lt__, ticks))
    again = map({None: ""}.get, map(_thread.interrupt_main, signals))
    ticker = type("Ticker", (), {"tick": property(partial(next, again))})()
    before = signal.signal(signal.SIGUSR1, partial("{0.tick}".format, ticker))
    gc.disable()  # or the finalisers of what earlier tests left would be counted too
    try:
        _thread.interrupt_main(signal.SIGUSR1)
        work()
    finally:
        gc.enable()
        signal.signal(signal.SIGUSR1, before if callable(before) else lambda *_: None)
    return next(ticks)


def understand(message):
    for query in parse(screen(message) or "", DEPS.searcher.index, earlier_value=2):
        in_context(query, Earlier(query, message))
        with_other_subject(query, Earlier(query, message))


def test_steps_see_a_pattern_that_backtracks():
    pattern = re.compile(r"(?:a|a)*b")
    assert steps(lambda: pattern.match("a" * 20)) > 50 * steps(lambda: pattern.match("a" * 5))


@pytest.mark.parametrize("piece", PIECES)
@pytest.mark.parametrize("frame", ["What is {} + 2?", "compare {}", "{}!"])
def test_twice_the_length_takes_about_twice_the_work(frame, piece):
    for size in (980, 1970):  # compiles the patterns, of which some are only for long messages
        understand(frame.format(piece * (size // len(piece))))
    half, whole = (steps(partial(understand, frame.format(piece * (size // len(piece))))) for size in (990, 1980))
    assert whole < min(3 * half + 1_000, MOST_STEPS)


@given(
    st.lists(st.sampled_from([*PIECES, "ferry", "FY", "summarise ", "latest ", "2025-03-04", "v1.2.0", "\n", "ſ", "²"]))
)
def test_any_message_gets_a_decision(pieces):
    state = make_state("".join(pieces))
    state |= retrieve(state, DEPS)
    assert state["reason"] or plan(state, DEPS)["decision"]["action"] in ("tool", "answer", "refuse")
