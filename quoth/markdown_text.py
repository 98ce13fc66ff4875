"""Putting text from users and documents into Markdown, so that it stays text."""

import re

# With the direction overrides, which can make a quote read as something that it does not say.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*_<&|~#$]|(?<=\])[(:]|^[ ]*(?:[-+=>]|\d+[.)](?= ))", re.MULTILINE)


def markdown_text(text: str) -> str:
    """Escaped, so that a link, image or tag in a question or a document shows as the characters it is."""
    unindented = "\n".join(line.strip() for line in _CONTROL.sub("", text).split("\n"))
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", unindented)


def markdown_line(text: str) -> str:
    """The same on one line, as a heading or a table's cell must be."""
    return markdown_text(" ".join(text.split()))
