"""Notebooks that are sets of changes. The notes are a function of the set, so order cannot matter."""
