# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""A controller for a site full of car chargers."""
