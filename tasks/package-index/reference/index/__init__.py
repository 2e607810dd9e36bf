"""A package index."""
