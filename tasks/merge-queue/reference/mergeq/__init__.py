"""A merge queue."""
