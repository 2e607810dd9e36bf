"""Engram's own agent: a shell, a file editor and a loop."""

from engram.agents.builtin.agent import BuiltinAgent

__all__ = ["BuiltinAgent"]
