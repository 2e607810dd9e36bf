# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""The quota books of a fishermen's association."""
