"""Skill banks in the Agent Skills format."""
