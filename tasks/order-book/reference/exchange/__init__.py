"""A deterministic engine in memory, rebuilt at each start from the journal of what it accepted."""
