"""Gift cards for a street of shops."""
