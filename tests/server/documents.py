"""Small documents in each format that the page shows."""

import io


def pdf_of(*pages):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(pdf := io.BytesIO(), pagesize=(600, 800))
    for text in pages:
        canvas.drawString(60, 600, text)
        canvas.showPage()
    canvas.save()
    return pdf.getvalue()


def word_file():
    from docx import Document

    document = Document()
    document.add_heading("Bicycles", 1)
    document.add_paragraph("Bicycles must be ").add_run("folded").bold = True
    document.add_paragraph("Bring a lock", style="List Bullet")
    document.save(file := io.BytesIO())
    return file.getvalue()


def workbook(rows):
    from openpyxl import Workbook

    book = Workbook()
    book.active.title = "Fares"
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()
