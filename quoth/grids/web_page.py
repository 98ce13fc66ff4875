"""A grid as one HTML file, with no script and nothing to fetch."""

from html import escape

from quoth.grids.records import STANDINGS, Cell, Grid, Row

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { margin: 2rem; font: 15px/1.45 system-ui, sans-serif; color: #211e19; background: #fff; }
table { border-collapse: collapse; } th, td { min-width: 9rem; max-width: 28rem; padding: .45rem .7rem;
  border: 1px solid #e0dbd0; text-align: start; vertical-align: top; overflow-wrap: anywhere; }
thead th { position: sticky; top: 0; background: #f2efe8; } summary { cursor: pointer; }
small, cite, .silent, .failed { color: #5c564b; } small, cite { display: block; font: .85rem system-ui, sans-serif; }
.doubtful { background: #fdf3d7; } .wrong { background: #fbe9e6; } .corrected, .confirmed { background: #e4f3e8; }
blockquote { margin: .4rem 0; font-family: Georgia, serif; white-space: pre-line; }
"""


def as_html(grid: Grid) -> bytes:
    """Each answer opens to show its quote. Every text in it is escaped."""
    headings = "".join(map(_heading, grid.labels, grid.questions))
    notes = "".join(f"<p>{escape(warning.message)}</p>" for warning in grid.warnings)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>Grid</title>'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><style>{_STYLE}</style></head>\n'
        f"<body><h1>Grid</h1><p>{escape(grid.summary)}. Click an answer to see its quote.</p>{notes}\n"
        f'<table><thead><tr><th scope="col">Document</th>{headings}</tr></thead>\n'
        f"<tbody>\n{''.join(map(_row, grid.rows))}</tbody></table></body></html>\n"
    ).encode("utf-8", "replace")


def _heading(label: str, question: str) -> str:
    below = "" if label == question else f"<small>{escape(question)}</small>"
    return f'<th scope="col" dir="auto">{escape(label)}{below}</th>'


def _row(row: Row) -> str:
    if row.problem:
        cells = f'<td class="failed" colspan="{len(row.cells)}">Not read. {escape(row.problem)}</td>'
    else:
        cells = "".join(map(_cell, row.cells))
    return f'<tr><th scope="row" dir="auto">{escape(row.source)}</th>{cells}</tr>\n'


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return f'<td class="failed">{STANDINGS["failed"]}</td>'
    content = escape(cell.text)
    if cell.quote:
        quote = f"<blockquote>{escape(cell.quote)}<cite>{escape(cell.places)}</cite></blockquote>"
        content = f"<details><summary>{content}</summary>{quote}</details>"
    below = "".join(f"<small>{escape(remark)}</small>" for remark in [cell.remark, *cell.notes] if remark)
    return f'<td class="{cell.standing}" dir="auto">{content}{below}</td>'
