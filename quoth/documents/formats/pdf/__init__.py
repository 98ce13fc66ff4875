"""PDF: from what is drawn on a page to headings, paragraphs and tables in reading order."""
