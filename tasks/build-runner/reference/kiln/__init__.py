"""Incremental builds from content hashes."""
