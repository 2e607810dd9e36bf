"""Engram measures what a skill bank or a memory does for a coding agent."""
