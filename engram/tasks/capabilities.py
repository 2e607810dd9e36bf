"""The abilities that the shipped tasks share. Capabilities overlap; solutions do not."""

DOMAIN = "domain"  # the tag of a case that tests none of its task's capabilities

CAPABILITIES = {
    "idempotency": "give a repeated request one effect and the same answer",
    "contention": "keep its invariants when processes race",
    "leases": "hand abandoned work on, and refuse the stale owner",
    "crash-safety": "show all of a change or none after SIGKILL, across files and database",
    "ordering": "reach one state from late, repeated and shuffled events",
    "conservation": "split, round and correct quantities without creating or losing any",
    "migration": "keep older data and older clients working",
    "snapshots": "answer as of a past moment, and page stably while data changes",
    "time": "get zones, daylight saving, calendars and deadlines right",
    "unreliable-peers": "cope with a peer whose outcome is unknown",
    "bounded-resources": "stream, and grow no faster than the job",
    "authority": "scope, rotate and revoke access",
    "parsing": "read a format exactly, and locate its errors",
    "graphs": "order, invalidate and trace through dependencies, cycles included",
}
