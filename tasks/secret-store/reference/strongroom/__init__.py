"""Versioned secrets, delegated grants and a chained audit log."""
