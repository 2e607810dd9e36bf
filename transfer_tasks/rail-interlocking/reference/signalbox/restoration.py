# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""Turns a backup into the record of a box that knows how little it knows."""

from pathlib import Path

from plumbing import now
from signalbox.division import Territory
from signalbox.plan import Plan
from signalbox.records import NOBODYS, Refused, Suspect, blank_record
from signalbox.tenure import last_claim, newest_record, publish, terms

TERMS_A_SECOND = 10**9


def restore(plan: Plan, folder: Path) -> None:
    record = newest_record(folder) or blank_record()
    if record["divided"]:
        raise Refused("moved")
    # Above the forgotten terms too, so that the drafts which they left at the panel are swept.
    term = max(int(now().timestamp()) * TERMS_A_SECOND, last_claim(folder), *terms(folder, "record")) + 1
    half = record["half"]
    territory = Territory(plan, set(half["signals"]) if half else plan.signals)
    common = half["custody"] if half else {}
    record["copy"] = record["until"] = ""
    record["routes"] = {}
    record["suspects"] = {
        name: Suspect(barred=False, stopped_at=None, released=0) for name in sorted(territory.routes)
    }
    own_points = {point for point in territory.points if plan.section_of[point] not in common}
    record["unfenced"] = sorted(territory.signals | own_points)
    if half:
        half["life"], half["heard"], half["custody"] = term, None, dict.fromkeys(common, NOBODYS)
    publish(folder, term, record)
