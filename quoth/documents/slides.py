"""PowerPoint presentations, by slide."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

from pptx import Presentation
from pptx.oxml import parse_xml
from pptx.shapes.group import GroupShape

from quoth.documents import limits
from quoth.documents.blocks import Draft
from quoth.documents.extract import Extract
from quoth.documents.office import check_archive

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_FURNITURE = frozenset({"SLIDE_NUMBER", "FOOTER", "DATE", "HEADER"})


def read_slides(data: bytes) -> Draft:
    """Each slide's title, text, tables, chart data, diagrams and speaker's notes."""
    check_archive(data)
    slides = Presentation(BytesIO(data)).slides
    if len(slides) > limits.PAGES:
        raise limits.too_large(f"more than {limits.PAGES:,} slides")
    out = Extract()
    for number, slide in enumerate(slides, 1):
        out.place = f"Slide {number}"
        out.close_sections()
        title = slide.shapes.title
        if title is not None:
            out.add("heading", title.text_frame.text, level=1)
        _shapes(out, [shape for shape in slide.shapes if shape != title])
        for link in slide.part.rels.values():
            if link.reltype.endswith("/diagramData"):
                for paragraph in parse_xml(link.target_part.blob).iter(_A + "p"):
                    out.add("list", "".join(run.text or "" for run in paragraph.iter(_A + "t")))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            out.place = f"Slide {number}, notes"
            out.add("prose", notes.text.replace("\v", "\n"))
    return out.draft()


def _shapes(out: Extract, shapes: Iterable[Any]) -> None:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            _shapes(out, shape.shapes)
        elif getattr(shape, "has_table", False):
            out.add_table([[cell.text for cell in row.cells] for row in shape.table.rows])
        elif getattr(shape, "has_chart", False):
            _chart(out, shape.chart)
        elif shape.has_text_frame and not (shape.is_placeholder and shape.placeholder_format.type.name in _FURNITURE):
            texts = [paragraph.text.replace("\v", "\n") for paragraph in shape.text_frame.paragraphs]
            for text in texts:
                out.add("list" if len(texts) > 1 else "prose", text)


def _chart(out: Extract, chart: Any) -> None:
    if chart.has_title:
        out.add("prose", chart.chart_title.text_frame.text)
    try:
        plots = [(list(plot.categories), [(each.name, each.values) for each in plot.series]) for plot in chart.plots]
    except (ValueError, NotImplementedError):
        out.notes.append(f"{out.place} has a kind of chart that is not read. Add its figures as a table.")
        return
    for categories, series in plots:
        columns = [["", *categories]]
        columns += [[name, *("" if value is None else f"{value:.15g}" for value in values)] for name, values in series]
        out.add_table([list(row) for row in zip(*columns, strict=False)])
