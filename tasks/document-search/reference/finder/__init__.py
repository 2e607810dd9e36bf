"""Full-text search over every revision of a collection."""
