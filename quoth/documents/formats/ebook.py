"""EPUB, by heading."""

import posixpath
import re
from urllib.parse import unquote

from quoth.documents import limits
from quoth.documents.formats.html_tree import parse_html
from quoth.documents.formats.markup import descendants, parse_xml
from quoth.documents.formats.office.archive import open_archive
from quoth.documents.formats.webpage import add_page
from quoth.documents.structure.blocks import Draft
from quoth.documents.structure.extract import Extract

# XHTML may close these at once, which would make an HTML parser take the rest of the chapter for their content.
_EMPTY_ELEMENT = re.compile(rb"<(?:title|script|style|textarea|iframe)\b[^<>]{0,500}/>")
_MOST_CSS = 200_000


def read_ebook(data: bytes) -> Draft:
    """The chapters in reading order."""
    archive, out = open_archive(data), Extract()
    names = archive.NameToInfo
    package_path = next(descendants(parse_xml(archive.read("META-INF/container.xml")), "rootfile")).get("full-path")
    package = parse_xml(archive.read(package_path))
    items = {item.get("id"): item for item in descendants(package, "item")}
    locked = set()
    if "META-INF/encryption.xml" in names:
        references = descendants(parse_xml(archive.read("META-INF/encryption.xml")), "CipherReference")
        locked = {unquote(reference.get("URI", "")) for reference in references}
    chapters = [items[each.get("idref")] for each in descendants(package, "itemref") if each.get("idref") in items]
    paths = [
        _beside(package_path, item.get("href", "")) for item in chapters if "nav" not in item.get("properties", "")
    ]
    if len(paths) > limits.PAGES:
        raise limits.too_large(f"more than {limits.PAGES:,} chapters")
    if locked.intersection(paths):
        raise limits.Unreadable("It is copy-protected. Use a copy that is not, or exclude it.")
    for path in dict.fromkeys(paths):
        if path not in names:
            out.notes.append(f"Its chapter {path} is missing. Download it again.")
        elif path.lower().endswith(("html", ".htm", ".xml")):
            root = parse_html(_EMPTY_ELEMENT.sub(b"", archive.read(path)))
            links = dict.fromkeys(_beside(path, link.get("href", "")) for link in descendants(root, "link"))
            sheets = [
                archive.open(link).read(_MOST_CSS)
                for link in list(links)[:10]
                if link in names and link.endswith(".css")
            ]
            add_page(out, root, b"\n".join(sheets).decode(errors="replace"))
        else:
            out.leave_out("chapters that are pictures", path)
    return out.draft(next((title.text for title in descendants(package, "title")), None))


def _beside(path: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link.partition("#")[0])))
