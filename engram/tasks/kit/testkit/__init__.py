"""Runs a program as a black box, for checks and tests. Start with `Bench`."""

from plumbing import Request, Response
from testkit.bench import Bench, BenchCase
from testkit.clients import Connection, Server
from testkit.peers import Gate, Peer
from testkit.processes import Process, Result
from testkit.tripwire import Tripwire
from testkit.waiting import Pending, background, eventually, race

__all__ = [
    "Bench",
    "BenchCase",
    "Connection",
    "Gate",
    "Peer",
    "Pending",
    "Process",
    "Request",
    "Response",
    "Result",
    "Server",
    "Tripwire",
    "background",
    "eventually",
    "race",
]
