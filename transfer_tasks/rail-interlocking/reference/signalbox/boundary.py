# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""Sharing the common sections with the other box.

Each is in the custody of one box, which alone may lock it, work its points, or hand it over. Both boxes
rank all asking routes in the same way, and hand over what the other's winners lack. Stale news can
delay a route, but only custody permits one.

A restore starts a new life of a box, which knows of no custody. Letters count only between the latest
lives that each has heard of, so the other box's table is final by the time that it is believed.
"""

import json

from signalbox.plan import Plan
from signalbox.records import Bulletin, Half, Record
from signalbox.suspicion import suspect_sections

OTHER_SIDE = {"west": "east", "east": "west"}


class Boundary:
    def __init__(self, plan: Plan, record: Record, half: Half) -> None:
        self.plan, self.record, self.half = plan, record, half
        self.custody = half["custody"]

    def _common(self, name: str) -> list[str]:
        held = self.plan.routes[name].sections[self.record["routes"][name]["released"] :]
        return [section for section in held if section in self.custody]

    def _asking(self) -> dict[int, str]:
        routes = self.record["routes"]
        return {holding["ticket"]: name for name, holding in routes.items() if holding["phase"] == "asking"}

    def _locked(self) -> list[str]:
        granted = [name for name, holding in self.record["routes"].items() if holding["phase"] != "asking"]
        doubtful = suspect_sections(self.plan, self.record)
        doubtful.update(self.plan.section_of.get(device, "") for device in self.record["unfenced"])
        guarded = [section for section in sorted(doubtful & self.custody.keys()) if self._keeps(section)]
        return [section for name in granted for section in self._common(name)] + guarded

    def _keeps(self, section: str) -> bool:
        return self.custody[section][1] == self.half["side"]

    def bulletin(self) -> str:
        """It may be sent once the record is saved."""
        told = self.record["told"]
        news = Bulletin(
            life=self.half["life"],
            knows=self.half["knows"],
            stamp=self.half["stamp"],
            asking=[(ticket, self._common(name)) for ticket, name in self._asking().items()],
            locked=self._locked(),
            custody=self.custody,
            told={point: told[point] for point in told if self.plan.section_of.get(point) in self.custody},
        )
        if json.dumps(news) != self.half["said"]:
            news["stamp"] = self.half["stamp"] = self.half["stamp"] + 1
            self.half["said"] = json.dumps(news)
        return self.half["said"]

    def hear(self, letter: str) -> None:
        news: Bulletin = json.loads(letter)
        if news["life"] > self.half["knows"]:
            self.half["knows"], self.half["heard"] = news["life"], None
        if (news["life"], news["knows"]) != (self.half["knows"], self.half["life"]):
            return
        if self.half["heard"] and news["stamp"] <= self.half["heard"]["stamp"]:
            return
        self.half["heard"] = news
        self.record["tickets"] = max([self.record["tickets"], *(ticket for ticket, _ in news["asking"])])
        for section, (handovers, keeper) in news["custody"].items():
            if handovers > self.custody[section][0]:
                if not self.custody[section][1] and keeper == self.half["side"]:
                    self.record["unfenced"] += [
                        point for point, where in self.plan.section_of.items() if where == section
                    ]
                self.custody[section] = handovers, keeper
        for point, theirs in news["told"].items():
            ours = self.record["told"].setdefault(point, {})
            for to, number in theirs.items():
                ours[to] = max(number, ours.get(to, 0))

    def _place_strays(self, heard: Bulletin) -> None:
        """A section whose custody neither box knows goes west, once no lost route of east's can be in it."""
        side = self.half["side"]
        if side == "east":
            doubtful = suspect_sections(self.plan, self.record)
            for section, (_, keeper) in heard["custody"].items():
                if not keeper and not self.custody[section][1] and section not in doubtful:
                    self.custody[section] = 0, "west"
        # A route that was cleared before a split may have been left without such a section.
        for section in set(heard["locked"]).difference(self._locked()):
            if self._keeps(section):
                self.custody[section] = self.custody[section][0] + 1, OTHER_SIDE[side]

    def allot(self) -> None:
        side, heard = self.half["side"], self.half["heard"]
        if heard:
            self._place_strays(heard)
        asking = self._asking()
        queue = [(ticket, side, self._common(name)) for ticket, name in asking.items()]
        spoken_for = set(self._locked())
        if heard:
            queue += [(ticket, OTHER_SIDE[side], sections) for ticket, sections in heard["asking"]]
            spoken_for.update(heard["locked"])
        for ticket, asker, sections in sorted(queue):
            if not spoken_for.isdisjoint(sections):
                continue
            spoken_for.update(sections)
            in_hand = [section for section in sections if self.custody[section][1] == side]
            if asker != side:
                for section in in_hand:
                    self.custody[section] = self.custody[section][0] + 1, asker
            elif in_hand == sections:
                self.record["routes"][asking[ticket]]["phase"] = "waiting"
