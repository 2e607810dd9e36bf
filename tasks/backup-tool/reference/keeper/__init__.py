"""Snapshots made of shared pieces. One index file, replaced whole, says which snapshots exist."""


class Declined(Exception):
    """Its argument is the word that the user sees."""
