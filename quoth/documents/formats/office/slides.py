"""PowerPoint presentations, by slide."""

from collections.abc import Iterable
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape

from quoth.documents import limits
from quoth.documents.formats.markup import attribute, child, descendants, name_of, parse_xml
from quoth.documents.formats.office.archive import usual_package
from quoth.documents.formats.office.drawings import Drawings, text_of
from quoth.documents.formats.scans import Recogniser
from quoth.documents.structure.blocks import Draft
from quoth.documents.structure.extract import Extract

_FURNITURE = frozenset({"sldNum", "ftr", "dt", "hdr"})


def read_slides(data: bytes, recogniser: Recogniser | None) -> Draft:
    """Each shown slide's title, text, tables, chart data, diagrams and speaker's notes, then the comments."""
    deck: Any = Presentation(usual_package(data))
    if len(deck.slides) > limits.PAGES:
        raise limits.too_large(f"more than {limits.PAGES:,} slides")
    out = Extract()
    drawings = Drawings(out)
    people = (author for part in _linked(deck.part, "/commentAuthors", "/authors") for author in part)
    authors = {author.get("id"): author.get("name") for author in people}
    for number, slide in enumerate(deck.slides, 1):
        if slide.element.get("show") in ("0", "false"):
            out.leave_out("hidden slides", str(number))
            continue
        out.place = f"Slide {number}"
        out.close_sections()
        _take_first_choices(slide.element)
        title = slide.shapes.title
        if title is not None and not _is_hidden(title):
            out.add("heading", text_of(child(title.element, "txBody"), slide.part), level=1)
        _add_shapes(out, drawings, [shape for shape in slide.shapes if shape != title])
        for part in _linked(slide.part, "/comments"):
            for comment in descendants(part, "cm", "reply"):
                text = comment.findtext("{*}text") or text_of(child(comment, "txBody"))
                out.add_comment(text, authors.get(comment.get("authorId")))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
            out.place = f"Slide {number}, notes"
            out.add("prose", text_of(child(notes.element, "txBody"), notes.part))
    drawings.pictures.write(out, recogniser)
    return out.draft()


def _take_first_choices(slide: Any) -> None:
    """A shape with an equation is saved beside a picture of it for older programs, and python-pptx sees neither."""
    for choices in list(descendants(slide, "AlternateContent")):
        if name_of(choices.getparent()) in ("spTree", "grpSp") and len(choices):
            for shape in list(choices[0]):
                choices.addprevious(shape)


def _add_shapes(out: Extract, drawings: Drawings, shapes: Iterable[Any]) -> None:
    for shape in sorted(shapes, key=_position):
        if _is_hidden(shape):
            out.leave_out("hidden shapes", out.place or "")
        elif isinstance(shape, GroupShape):
            _add_shapes(out, drawings, shape.shapes)
        elif attribute(next(descendants(shape.element, "ph"), None), "type") not in _FURNITURE:
            drawings.add_text(child(shape.element, "txBody"), shape.part)
            drawings.add_objects(shape.element, shape.part)


def _position(shape: Any) -> tuple[int, int]:
    return (0, 0) if name_of(shape.element) == "contentPart" else (shape.top or 0, shape.left or 0)


def _is_hidden(shape: Any) -> bool:
    return attribute(next(descendants(shape.element, "cNvPr"), None), "hidden") in ("1", "true")


def _linked(part: Any, *kinds: str) -> list[Any]:
    links = (link for link in part.rels.values() if link.reltype.endswith(kinds) and not link.is_external)
    return [parse_xml(link.target_part.blob) for link in links]
