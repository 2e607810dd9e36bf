# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Crew rostering for an airline: limits, knock-on delays, swaps and the old wallboard."""
