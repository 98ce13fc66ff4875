"""Stored conversations: list, replay, fork and export."""
