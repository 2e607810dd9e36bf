"""Leases addresses and subnets from nested pools."""
