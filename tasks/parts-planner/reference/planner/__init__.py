"""Bills of materials, by date and by edition."""
