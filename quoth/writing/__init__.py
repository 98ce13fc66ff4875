"""Prose over quotes, and its checks."""
