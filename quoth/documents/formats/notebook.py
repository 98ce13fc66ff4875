"""Jupyter notebooks, by cell."""

import json
import re
from typing import Any

from quoth.decoding import decode
from quoth.documents import limits
from quoth.documents.cutting.sentences import hide_terminal_codes
from quoth.documents.formats.markdown import read_markdown
from quoth.documents.structure.blocks import Draft, check_count
from quoth.documents.structure.extract import Extract

_PLACEHOLDER = re.compile(r"\[?<[^\n]*>\]?\s*")  # such as <Figure size 640x480 with 1 Axes>


def read_notebook(data: bytes) -> Draft:
    """Markdown cells, code cells and their text output. Pictures are passed over."""
    out, cells = Extract(), json.loads(decode(data))["cells"]
    check_count(len(cells))
    limits.check_text(sum(len(text) for cell in cells for text in [_joined(cell.get("source", "")), *_outputs(cell)]))
    for number, cell in enumerate(cells, 1):
        out.place = f"Cell {number}"
        source = _joined(cell.get("source", ""))
        if cell["cell_type"] == "markdown":
            out.add_draft(read_markdown(source))
        else:
            out.add("code", source)
        out.place = f"Cell {number}, output"
        for text in _outputs(cell):
            out.add("code", hide_terminal_codes(text))
    return out.draft()


def _outputs(cell: Any) -> list[str]:
    texts = (
        _joined(each.get("text") or each.get("data", {}).get("text/plain", "")) for each in cell.get("outputs", [])
    )
    return [text for text in texts if not _PLACEHOLDER.fullmatch(text)]


def _joined(lines: str | list[str]) -> str:
    """JSON can spell half a character, which no database will store."""
    return "".join(lines).replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()
