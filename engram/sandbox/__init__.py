"""Isolation for agents and submissions."""
