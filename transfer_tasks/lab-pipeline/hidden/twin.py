# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""The stated rules by brute force: every question replays the whole journal."""

import itertools
from collections import defaultdict
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Stuff:
    held: frozenset = frozenset()
    seen: frozenset = frozenset()
    doses: frozenset = frozenset()
    lasting: bool = False
    level: int = 0

    def touched_by(self, other, loss=0):
        level = max(self.level, other.level - loss)
        return Stuff(
            self.held, self.seen | other.seen, self.doses | other.doses, self.lasting or other.lasting, level
        )

    def mixed_with(self, other):
        return replace(self.touched_by(other), held=self.held | other.held)

    def listed(self):
        lots = sorted({lot for lot, _ in self.doses})
        return {"samples": sorted(self.held), "strays": sorted(self.seen - self.held), "lots": lots}


class Twin:
    def __init__(self, plates):
        self.grids = {
            name: {
                (r, c): f"{name}:{'ABCDEFGHIJKLMNOP'[r]}{c + 1}" for r in range(rows) for c in range(columns)
            }
            for name, (rows, columns) in plates.items()
        }
        self.entries, self.recalls, self.values, self.tolerance = {}, {}, {}, defaultdict(int)

    def apply(self, request):
        if request["op"] in ("record", "amend"):
            self.entries.update({entry["id"]: entry for entry in request["entries"]})
        elif request["op"] == "strike":
            for name in request["ids"]:
                del self.entries[name]
        elif request["op"] == "recall":
            self.recalls[request["id"]] = request
        elif request["op"] == "lift":
            del self.recalls[request["id"]]
        elif request["op"] == "tolerate":
            self.tolerance[request["assay"]] = request["level"]

    def dosed(self, lot, at):
        strengths = [
            recall.get("strength")
            for recall in self.recalls.values()
            if recall["lot"] == lot and recall.get("from", 0) <= at < recall.get("until", 2**40)
        ]
        level = max([0, *filter(None, strengths)])
        return Stuff(doses=frozenset({(lot, at)}), lasting=None in strengths, level=level)

    def replay(self, until=2**40):
        self.stuff, self.ul, self.readings = defaultdict(Stuff), defaultdict(int), {}
        for entry in sorted(self.entries.values(), key=lambda entry: entry["at"]):
            if entry["at"] <= until:
                getattr(self, "_" + entry["kind"])(entry)
        return self

    def _each(self, entry):
        return self.grids[entry["vessel"]].values() if entry["vessel"] in self.grids else [entry["vessel"]]

    def _put(self, entry, stuff):
        for vessel in self._each(entry):
            self.stuff[vessel] = self.stuff[vessel].mixed_with(stuff)
            self.ul[vessel] += entry["ul"]

    def _fill(self, entry):
        self._put(entry, Stuff(frozenset({entry["sample"]}), frozenset({entry["sample"]})))

    def _dose(self, entry):
        self._put(entry, self.dosed(entry["lot"], entry["at"]))

    def _wash(self, entry):
        for vessel in self._each(entry):
            self.stuff[vessel], self.ul[vessel] = Stuff(level=max(0, self.stuff[vessel].level - 4)), 0

    def _pour(self, entry):
        source, target = self.stuff[entry["from"]], self.stuff[entry["to"]]
        tip = self.stuff[entry["tip"]] if entry.get("tip") else Stuff()
        self.stuff[entry["from"]] = source.touched_by(tip, 2)
        self.stuff[entry["to"]] = target.mixed_with(source).touched_by(tip, 2)
        if entry.get("tip"):
            self.stuff[entry["tip"]] = tip.touched_by(source).touched_by(target)
        self.ul[entry["from"]] -= entry["ul"]
        self.ul[entry["to"]] += entry["ul"]

    def _spill(self, entry):
        grid = self.grids[entry["plate"]]
        before = {place: self.stuff[well] for place, well in grid.items()}
        for here, there in itertools.permutations(grid, 2):
            if abs(here[0] - there[0]) + abs(here[1] - there[1]) == 1:
                self.stuff[grid[here]] = self.stuff[grid[here]].touched_by(before[there], 3)

    def _read(self, entry):
        self.readings[entry["id"]] = self.stuff[entry["vessel"]]

    def look(self, vessel, levels):
        stuff = self.stuff[vessel]
        answer = {
            **stuff.listed(),
            "ul": max(0, self.ul[vessel]),
            "tainted": stuff.lasting or stuff.level > 0,
        }
        return {**answer, "level": stuff.level} if levels else answer

    def reach(self, lot):
        def having(places):
            return sorted(name for name, stuff in places.items() if lot in stuff.listed()["lots"])

        return {"vessels": having(self.stuff), "readings": having(self.readings)}

    def spoils(self, stuff, assay):
        return stuff.lasting or stuff.level > self.tolerance[assay] or stuff.seen != stuff.held

    def spoiled(self):
        return sorted(
            name for name, stuff in self.readings.items() if self.spoils(stuff, self.entries[name]["assay"])
        )

    def findings(self, assay, control):
        """Each reading's contents under `spoiled`, `blank` (no value), `high` or `low`."""
        found = {"spoiled": {}, "blank": {}, "high": {}, "low": {}}
        for name, stuff in self.readings.items():
            if self.entries[name]["assay"] == assay and self.entries[name].get("control", False) == control:
                value = self.values.get(name)
                word = "blank" if value is None else "high" if value >= 50 else "low"
                found["spoiled" if self.spoils(stuff, assay) else word][name] = stuff
        return found

    def calls(self, samples):
        table = {sample: {} for sample in samples}
        for assay in ("flu", "rsv"):
            pools = {
                word: [s.held for s in found.values()] for word, found in self.findings(assay, False).items()
            }
            cleared = set().union(*pools["low"])
            for sample in set().union(*itertools.chain(*pools.values())):
                others = [pool - cleared for pool in pools["high"] if sample in pool]
                if sample in cleared:
                    call = "negative" if all(others) else "conflict"
                elif {sample} in others:
                    call = "positive"
                else:
                    call = "pending" if any(sample in pool for pool in pools["blank"]) else "redo"
                table[sample][assay] = call
        return table

    def suspects(self, assay):
        found = self.findings(assay, True)
        good = [dose for stuff in found["low"].values() if not stuff.held for dose in stuff.doses]
        vouched = dict(sorted(good))
        suspected = {
            name: {lot for lot, at in stuff.doses if at > vouched.get(lot, -1)}
            for name, stuff in found["high"].items()
            if not stuff.held
        }
        groups = []
        for name in (name for name in suspected if suspected[name]):
            linked = [group for group in groups if any(suspected[name] & suspected[other] for other in group)]
            groups = [group for group in groups if group not in linked] + [
                sorted([name, *itertools.chain(*linked)])
            ]
        incidents = [explained({name: suspected[name] for name in group}) for group in sorted(groups)]
        return {
            "unexplained": sorted(name for name in suspected if not suspected[name]),
            "incidents": incidents,
            "vouched": {lot: vouched.get(lot) for incident in incidents for lot in incident["lots"]},
        }


def explained(suspected):
    lots = sorted(set().union(*suspected.values()))
    for size in itertools.count(1):
        sets = [
            s
            for s in itertools.combinations(lots, size)
            if all(c.intersection(s) for c in suspected.values())
        ]
        if sets:
            counts = {lot: n for lot in lots if (n := sum(lot in chosen for chosen in sets))}
            return {"controls": sorted(suspected), "size": size, "explanations": len(sets), "lots": counts}
    raise AssertionError


def stated_part(answer):
    """An answer to `suspects`, less any fields of the program's own."""
    keys = ("controls", "size", "explanations", "lots")
    incidents = [{key: incident[key] for key in keys} for incident in answer["incidents"]]
    return {"unexplained": answer["unexplained"], "incidents": incidents, "vouched": answer["vouched"]}
