"""Databases, migrations, locks, the checkpointer and memory."""
