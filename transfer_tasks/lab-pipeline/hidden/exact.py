# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Shares as exact fractions, and slips found by trying each one."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

from twin import Twin


class MixingTwin(Twin):
    def __init__(self):
        super().__init__({"P": (3, 4)})
        self.limits = {}

    def replay(self, until=2**40):
        self.shares, self.faint = defaultdict(dict), {}
        return super().replay(until)

    def _arrive(self, vessel, ul, shares):
        there, old = max(0, self.ul[vessel]), self.shares[vessel]
        if ul:
            self.shares[vessel] = {
                sample: Fraction(old.get(sample, 0) * there + shares.get(sample, 0) * ul, there + ul)
                for sample in old | shares
            }

    def _put(self, entry, stuff):
        for vessel in self._each(entry):
            self._arrive(vessel, entry["ul"], dict.fromkeys(stuff.held, 1))
        super()._put(entry, stuff)

    def _pour(self, entry):
        self._arrive(entry["to"], entry["ul"], self.shares[entry["from"]])
        super()._pour(entry)

    def _wash(self, entry):
        self.shares.update({vessel: {} for vessel in self._each(entry)})
        super()._wash(entry)

    def _read(self, entry):
        super()._read(entry)
        parts, shares = self.limits.get(entry["assay"]), self.shares[entry["vessel"]]
        held = self.stuff[entry["vessel"]].held if parts else ()
        assert not any(0.99999 < shares.get(sample, 0) * parts < 1 for sample in held), "too close to tell"
        self.faint[entry["id"]] = {sample for sample in held if shares.get(sample, 0) * parts < 1}

    def findings(self, assay, control):
        """A low reading is no better than a spoiled one for its faint samples."""
        found = super().findings(assay, control)
        found["spoiled"].update(found["low"])
        found["low"] = {
            name: replace(stuff, held=stuff.held - self.faint[name]) for name, stuff in found["low"].items()
        }
        return found


def _outcomes(twin, entries):
    """For each reading of that journal, whether it is spoiled and what it holds."""
    standing, twin.entries = twin.entries, {entry["id"]: entry for entry in entries}
    spoiled = twin.replay().spoiled()
    twin.entries = standing
    return {name: (name in spoiled, stuff.held) for name, stuff in twin.readings.items()}


def hinges_by_trial(twin):
    entries = list(twin.entries.values())
    actual = _outcomes(twin, entries)
    found = {name: [] for name in actual}
    for struck in sorted(twin.entries):
        for name, (spoiled, _) in _outcomes(twin, [one for one in entries if one["id"] != struck]).items():
            if spoiled != actual[name][0]:
                found[name].append(struck)
    return found


def lapses_by_trial(twin, vessels):
    entries = sorted(twin.entries.values(), key=lambda entry: entry["at"])
    actual = _outcomes(twin, entries)
    found = {name: set() for name in actual}
    for position, following in enumerate(entries):
        for vessel in vessels:
            extra = {"id": "extra", "kind": "wash", "vessel": vessel, "at": following["at"]}
            for name, outcome in _outcomes(twin, [*entries[:position], extra, *entries[position:]]).items():
                if actual[name][0] and outcome == (False, actual[name][1]):
                    found[name].add(vessel)
    return {name: sorted(names) for name, names in found.items()}
