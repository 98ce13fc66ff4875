"""Redaction and OpenTelemetry spans."""
