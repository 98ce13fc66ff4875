"""Jupyter notebooks, by cell."""

import json
import re

from quoth.decoding import decode
from quoth.documents.cutting.sentences import hide_terminal_codes
from quoth.documents.formats.markdown import read_markdown
from quoth.documents.structure.blocks import Draft
from quoth.documents.structure.extract import Extract

_PLACEHOLDER = re.compile(r"\[?<[^\n]*>\]?\s*")  # such as <Figure size 640x480 with 1 Axes>


def read_notebook(data: bytes) -> Draft:
    """Markdown cells, code cells and their text output. Pictures are passed over."""
    out = Extract()
    for number, cell in enumerate(json.loads(decode(data))["cells"], 1):
        out.place = f"Cell {number}"
        source = _joined(cell.get("source", ""))
        if cell["cell_type"] == "markdown":
            out.add_draft(read_markdown(source))
        else:
            out.add("code", source)
        out.place = f"Cell {number}, output"
        for output in cell.get("outputs", []):
            text = _joined(output.get("text") or output.get("data", {}).get("text/plain", ""))
            if not _PLACEHOLDER.fullmatch(text):
                out.add("code", hide_terminal_codes(text))
    return out.draft()


def _joined(lines: str | list[str]) -> str:
    """JSON can spell half a character, which no database will store."""
    return "".join(lines).replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()
