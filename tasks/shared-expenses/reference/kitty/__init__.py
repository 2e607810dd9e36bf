"""A book of shared expenses."""
