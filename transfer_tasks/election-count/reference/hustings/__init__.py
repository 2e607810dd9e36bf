# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""A transferable-vote count, with its recounts."""
