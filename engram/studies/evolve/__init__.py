"""A bank that changes between batches of learning tasks."""
