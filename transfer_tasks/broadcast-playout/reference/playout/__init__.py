# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Frame-exact schedules for a television network."""
