"""Faults of set-up. What goes wrong with one question is a record, never an exception."""


class QuothError(Exception):
    """Something the user must put right. The message is one line with the cause and the fix."""


class InvalidInputError(QuothError):
    """A text that cannot be checked as it is, or an option that is not valid."""


class NotFoundError(QuothError):
    """A thread, turn, checkpoint or document that does not exist, or is another owner's."""


class UnavailableError(QuothError):
    """A store or server that did not answer in time. Trying again later may work."""


class NotWipedError(QuothError):
    """Something was deleted, and cannot be read through quoth any more, but its text is still on disk."""
