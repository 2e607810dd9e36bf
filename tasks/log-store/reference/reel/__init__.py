"""Append-only logs: values in segment files, and everything about them in one SQLite index."""
