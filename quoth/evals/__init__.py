"""Measuring the assistant on a file of cases."""
