"""PowerPoint presentations, by slide."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape

from quoth.documents import limits
from quoth.documents.formats.markup import attribute, child, descendants, name_of, parse_xml
from quoth.documents.formats.office.archive import usual_package
from quoth.documents.formats.office.drawings import Drawings, text_of
from quoth.documents.formats.office.slide_layout import FIGURE, Shape, add_in_order
from quoth.documents.formats.scans import Recogniser
from quoth.documents.formats.sizes import check_markup
from quoth.documents.structure.blocks import Draft
from quoth.documents.structure.extract import Extract

_FURNITURE = frozenset({"sldNum", "ftr", "dt", "hdr"})


def read_slides(data: bytes, recogniser: Recogniser | None) -> Draft:
    """Each shown slide's title, text, tables, chart data, diagrams and speaker's notes, then the comments."""
    deck: Any = Presentation(usual_package(data))
    if len(deck.slides) > limits.PAGES:
        raise limits.too_large(f"more than {limits.PAGES:,} slides")
    check_markup(slide.element for slide in deck.slides)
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
        shapes = _placed(out, [shape for shape in slide.shapes if shape != title])
        add_in_order(out, list(shapes), partial(_add_shape, drawings))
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


def _add_shape(drawings: Drawings, shape: Any) -> None:
    drawings.add_text(child(shape.element, "txBody"), shape.part)
    drawings.add_objects(shape.element, shape.part)


def _placed(out: Extract, shapes: Iterable[Any]) -> Iterator[Shape]:
    """The shapes that are shown, with those of each group."""
    for shape in shapes:
        if _is_hidden(shape):
            out.leave_out("hidden shapes", out.place or "")
        elif isinstance(shape, GroupShape):
            yield from (_out_of_group(member, shape.element) for member in _placed(out, shape.shapes))
        elif name_of(shape.element) == "contentPart":  # ink
            continue
        elif attribute(next(descendants(shape.element, "ph"), None), "type") not in _FURNITURE:
            box = (shape.left or 0, shape.top or 0, shape.width or 0, shape.height or 0)
            yield Shape(*box, _words(shape.element), shape)


def _words(element: Any) -> str:
    lines = ("".join(text.text or "" for text in descendants(each, "t")) for each in descendants(element, "p"))
    return "\n".join(filter(None, map(str.strip, lines))) or (FIGURE if name_of(element) == "graphicFrame" else "")


def _out_of_group(member: Shape, group: Any) -> Shape:
    """A group places its members in measures of its own, which it then moves and stretches."""

    def measure(name: str, key: str) -> float:
        return float(attribute(child(group, "grpSpPr", "xfrm", name), key) or 0)

    across, down = (
        (measure("ext", key) or 1) / (measure("chExt", key) or measure("ext", key) or 1) for key in ("cx", "cy")
    )
    return member._replace(
        left=measure("off", "x") + (member.left - measure("chOff", "x")) * across,
        top=measure("off", "y") + (member.top - measure("chOff", "y")) * down,
        width=member.width * across,
        height=member.height * down,
    )


def _is_hidden(shape: Any) -> bool:
    return attribute(next(descendants(shape.element, "cNvPr"), None), "hidden") in ("1", "true")


def _linked(part: Any, *kinds: str) -> list[Any]:
    links = (link for link in part.rels.values() if link.reltype.endswith(kinds) and not link.is_external)
    return [parse_xml(link.target_part.blob) for link in links]
