"""`quoth check`: from a text to its claims, through the graph, to a report."""
