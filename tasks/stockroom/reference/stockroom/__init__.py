"""Dated lots, the orders that want them, and what every unit cost."""
