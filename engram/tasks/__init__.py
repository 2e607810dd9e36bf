"""Tasks: their format, the shipped catalogue, and the workspace that each stage gives an agent."""
