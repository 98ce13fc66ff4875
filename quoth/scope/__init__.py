"""Each document as a thing with a name and a date, and the documents that a query is limited to."""
