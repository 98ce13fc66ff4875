"""A web page saved as one file (.mhtml), which holds the page and its style sheets as the parts of a mail."""

from typing import Any
from urllib.parse import urljoin

from quoth.documents.formats.html_tree import parse_html
from quoth.documents.formats.mail.mime import charset_of, content_of, parse_mime
from quoth.documents.formats.sizes import check_markup
from quoth.documents.formats.webpage import add_page
from quoth.documents.structure.blocks import Draft
from quoth.documents.structure.extract import Extract


def read_saved_page(data: bytes) -> Draft:
    """The page itself, with the style sheets that it links to. Its frames and pictures are passed over."""
    saved = parse_mime(data)
    pages = [part for part in saved.walk() if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    if not pages:
        raise ValueError("no page")
    start = saved.get_param("start")
    page = next((part for part in pages if start and part["content-id"] == start), pages[0])
    root = parse_html(content_of(page), charset_of(page))
    check_markup([root])
    links = [] if root is None else [link for link in root.iter("link") if link.get("media") != "print"]
    linked = {urljoin(page.get("content-location", ""), link.get("href", "")) for link in links}
    sheets = [content_of(part) for part in saved.walk() if _is_sheet_among(part, linked)]
    out = Extract()
    return out.draft(add_page(out, root, b"\n".join(sheets).decode(errors="replace")))


def _is_sheet_among(part: Any, addresses: set[str]) -> bool:
    names = "".join(part.get("content-location", "").split()), "cid:" + part.get("content-id", "").strip("<>")
    return part.get_content_type() == "text/css" and not addresses.isdisjoint(names)
