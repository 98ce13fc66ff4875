"""A document as the web page shows it."""
