"""The reference memory: findings about a repository, with evidence, review and recall.

A study runs it inside the agent's sandbox, where the rest of Engram is hidden. So it imports nothing
of Engram but itself and `engram.errors`.
"""
