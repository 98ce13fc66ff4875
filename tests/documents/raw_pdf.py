"""PDFs written by hand, for what ReportLab cannot make."""


def pdf(content, catalog="", page="", font="", more=()):
    """One page in Helvetica. Further objects are numbered from 6."""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R {page} "
        "/Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica {font} >>",
        *more,
    ]
    text, offsets = "%PDF-1.7\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(len(text))
        text += f"{number} 0 obj\n{body}\nendobj\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n" + "".join(f"{at:010} 00000 n \n" for at in offsets)
    return f"{text}{table}trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF".encode()


def tagged_pdf(elements):
    """An element is its role, its children, and perhaps a column span. A child is an element, or (x, y, text)."""
    objects, drawn, owners = ["", ""], [], []

    def add(role, children, span=1, *, parent):
        objects.append("")
        number, kids = len(objects) + 5, []
        for child in children:
            if isinstance(child[0], str):
                kids.append(f"{add(*child, parent=number)} 0 R")
            else:
                kids.append(str(len(owners)))
                drawn.append((-child[1], child[0], len(owners), child[2]))
                owners.append(f"{number} 0 R")
        spans = f"/A << /O /Table /ColSpan {span} >>"
        objects[number - 6] = (
            f"<< /Type /StructElem /S /{role} /P {parent} 0 R /Pg 3 0 R /K [{' '.join(kids)}] {spans} >>"
        )
        return number

    root = add("Document", elements, parent=6)
    objects[0] = f"<< /Type /StructTreeRoot /K [{root} 0 R] /ParentTree 7 0 R >>"
    objects[1] = f"<< /Nums [0 [{' '.join(owners)}]] >>"
    # Drawn line by line across the page, so that only the tags know the order.
    content = "\n".join(
        f"/P << /MCID {mark} >> BDC BT /F1 10 Tf {x} {-y} Td ({text}) Tj ET EMC" for y, x, mark, text in sorted(drawn)
    )
    return pdf(content, "/MarkInfo << /Marked true >> /StructTreeRoot 6 0 R", "/StructParents 0", more=objects)
