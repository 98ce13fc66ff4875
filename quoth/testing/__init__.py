"""For testing one node, or a whole graph, offline and with no download."""

from quoth.testing.factories import make_deps, make_evidence, make_state
from quoth.testing.scripted import ScriptedChatModel

__all__ = ["ScriptedChatModel", "make_deps", "make_evidence", "make_state"]
