"""The leakage audit: capabilities may overlap, solutions may not."""
