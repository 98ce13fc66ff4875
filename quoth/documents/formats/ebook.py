"""EPUB, by heading."""

import posixpath
import re
import zipfile
from typing import Any
from urllib.parse import unquote

from quoth.documents import limits
from quoth.documents.formats.html_tree import parse_html
from quoth.documents.formats.markup import descendants, parse_xml
from quoth.documents.formats.office.archive import check_unpacked, open_archive
from quoth.documents.formats.sizes import check_markup
from quoth.documents.formats.webpage import add_page
from quoth.documents.structure.blocks import Draft
from quoth.documents.structure.extract import Extract

# XHTML may close any element at once, which would make an HTML parser take what follows for its content.
_EMPTY_ELEMENT = re.compile(rb"<(?!br\b)(\w++)([^<>]{0,500}+)(?<=/)>")
_CHAPTER_TYPE = re.compile(r"html|dtbook|oeb1-document|^(?:text|application)/xml|^$")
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
    chapters = [_as_text(item, items) for item in chapters if "nav" not in item.get("properties", "")]
    paths = {_beside(package_path, item.get("href", "")): _is_text(item) for item in chapters}
    if len(paths) > limits.PAGES:
        raise limits.too_large(f"more than {limits.PAGES:,} chapters")
    if locked.intersection(paths):
        raise limits.Unreadable("It is copy-protected. Use a copy that is not, or exclude it.")
    check_unpacked(names[path] for path in paths if path in names and paths[path])
    pages = {}
    for path, is_text in paths.items():
        if path not in names:
            out.notes.append(f"Its chapter {path} is missing. Download it again.")
        elif is_text:
            pages[path] = parse_html(_EMPTY_ELEMENT.sub(_opened_and_closed, archive.read(path)))
        else:
            out.leave_out("chapters that are pictures", path)
    check_markup(pages.values())
    for path, root in pages.items():
        add_page(out, root, _css(archive, path, root))
    return out.draft(next((title.text for title in descendants(package, "title")), None))


def _is_text(item: Any) -> bool:
    return bool(_CHAPTER_TYPE.search(item.get("media-type", "").lower()))


def _as_text(item: Any, items: dict[str, Any]) -> Any:
    """A chapter of another type may name one to show in its place."""
    return item if _is_text(item) else items.get(item.get("fallback", ""), item)


def _opened_and_closed(element: re.Match[bytes]) -> bytes:
    return b"<%s%s></%s>" % (element[1], element[2][:-1], element[1])


def _css(archive: zipfile.ZipFile, path: str, root: Any) -> str:
    """The style sheets that a chapter links to."""
    links = (link for link in descendants(root, "link") if "stylesheet" in link.get("rel", "stylesheet").lower())
    paths = list(dict.fromkeys(_beside(path, link.get("href", "")) for link in links))[:10]
    sheets = (archive.open(each).read(_MOST_CSS) for each in paths if each in archive.NameToInfo)
    return b"\n".join(sheets).decode(errors="replace")


def _beside(path: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link.partition("#")[0])))
