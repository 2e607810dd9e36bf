"""Signed, ordered webhook delivery."""
