"""A reverse proxy that holds customers to their plans."""
