"""Holding one claim against the documents: its evidence, its exact details and its verdict."""
