"""All-or-nothing imports of supplier feeds."""
