"""The agents that can take the seat."""
