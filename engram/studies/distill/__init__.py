"""A model reads learning trajectories, and writes skills."""
