"""A replica that follows a change feed."""
