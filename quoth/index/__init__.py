"""The index, how it is kept fresh, and how passages are ranked."""
