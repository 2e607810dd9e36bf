"""The one meter: all model traffic passes here, and is retried, counted and priced."""
