"""The proof of a task: what can be read from its files, and what running its programs shows."""
