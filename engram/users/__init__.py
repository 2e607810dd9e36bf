"""The users that an agent works for: a scripted one, and one that a model plays."""
