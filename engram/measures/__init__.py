"""What a trajectory cost and achieved. Each measure is a pure function over events."""
