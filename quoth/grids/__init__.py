"""Asking the same questions of every document."""
