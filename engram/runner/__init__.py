"""Runs a graph of durable jobs on Ray actors. It knows no study."""
