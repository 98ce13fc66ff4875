"""A reader for each format. Each gives a `Draft`: the file's text, and its blocks."""
