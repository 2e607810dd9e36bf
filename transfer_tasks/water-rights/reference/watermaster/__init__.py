# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Shares a river by seniority, and remembers what it said."""
