"""A mailing list server."""
