"""The old bot's logs."""

import re
from collections import Counter

from mergeq.messages import Event, Invalid, counting, instant
from mergeq.records import Records

EVENT_TYPES = {"sync": "push", "r+": "approve", "r-": "withdraw", "closed": "close"}
RECORD = re.compile(r"\s*\[([^\]]*)\]\s*(sync|r\+|r-|closed|red|landed)(?!\S)(.*)", re.IGNORECASE)
WALL_TIME = re.compile(r"(\S+) (\d\d:\d\d:\d\d)(?: ([+-]\d\d)([0-5]\d))?")


def moment(stamp: str) -> float:
    if re.fullmatch("[0-9]{1,11}", stamp):
        return float(stamp)
    if parts := WALL_TIME.fullmatch(stamp):
        return instant("{}T{}{}:{}".format(parts[1], parts[2], parts[3] or "+00", parts[4] or "00"))
    raise Invalid(stamp)


def take(records: Records, at: float, verb: str, rest: str) -> str:
    shape = "#(?P<change>[0-9]{1,20})"
    shape += "" if verb == "landed" else "/(?P<seq>[0-9]{1,20})"
    shape += r" (?P<head>[^\s\ufffd]+)" if verb in ("sync", "landed") else ""
    words = re.fullmatch(shape, rest)
    if words is None:
        raise Invalid(rest)
    number = counting(int(words["change"]))
    if verb == "landed":
        change = records.change(number)
        if change.state == "merged":
            return "known" if change.head == words["head"] else "mismatch"
        records.land(number, words["head"])
        return "added"
    seq = counting(int(words["seq"]))
    if verb == "red":
        return "added" if records.blame(number, seq, "failed", judge="bot") else "known"
    return records.hear(Event(number, seq, at, EVENT_TYPES[verb], words.groupdict().get("head")))


def absorb(records: Records, log: bytes) -> dict[str, object]:
    outcomes = {}
    for position, raw in enumerate(log.split(b"\n"), 1):
        if record := RECORD.match(re.sub(r"\x1b\[[0-9;]*m", "", raw.decode("utf-8-sig", "replace"))):
            stamp, verb, rest = (" ".join(part.split()) for part in record.groups())
            try:
                outcomes[position] = take(records, moment(stamp), verb.lower(), rest)
            except Invalid:
                outcomes[position] = "invalid"
    tally = Counter(outcomes.values())
    rejected = [position for position, outcome in outcomes.items() if outcome in ("invalid", "mismatch")]
    return {"added": tally["added"], "known": tally["known"], "rejected": rejected}
