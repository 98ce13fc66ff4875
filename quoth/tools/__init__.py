"""The registry and the read-only tools."""
