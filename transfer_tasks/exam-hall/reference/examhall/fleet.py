# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""All desks and beacons: takes events in, and keeps each boot's bounds equal to the evidence."""

from collections import defaultdict
from collections.abc import Iterable

from examhall.beacons import Beacon, Sighting
from examhall.bodies import Event
from examhall.boots import News
from examhall.desks import Desk
from examhall.past import ERA, Past
from examhall.refusals import Unknown


class Fleet:
    def __init__(self) -> None:
        self.desks: dict[str, Desk] = {}
        self.news: News = defaultdict(list)
        self._beacons: dict[str, Beacon] = {}
        self._shaken: set[Desk] = set()

    def add_desk(self, name: str, secret: str, since: int) -> None:
        self.desks[name] = Desk(name, secret, since, self.news)

    def beacon(self, name: str) -> Beacon:
        if name not in self._beacons:
            self._beacons[name] = Beacon(name)
        return self._beacons[name]

    def registered_beacon(self, name: str) -> Beacon:
        if name not in self._beacons or not self._beacons[name].registered:
            raise Unknown(name)
        return self._beacons[name]

    def receive(self, desk: Desk, events: list[Event]) -> None:
        self._shaken.add(desk)
        # Stamps go first, so that they need not look for sittings that this upload touches anyway.
        for event in sorted(events, key=lambda event: event["stamp"] is None):
            slot = event["boot"], event["tick"]
            if slot not in desk.events:
                desk.events[slot] = event
                desk.spoilt[slot] = Past(ERA.writing, False)
                self._admit(desk, event)
            elif (held := desk.events[slot]) and held != event:
                desk.events[slot] = None
                desk.spoilt[slot].becomes(ERA.writing, True)
                self._spoil(desk, held)

    def _admit(self, desk: Desk, event: Event) -> None:
        boot = desk.reach(event["boot"], event["tick"])
        if answer := event["answer"]:
            boot.add_answer(answer["sitting"], answer["question"], event["tick"], answer["choice"])
        elif stamp := event["stamp"]:
            beacon = self.beacon(stamp["beacon"])
            sighting = Sighting(stamp["at"], desk.name, boot.number, event["tick"], stamp["mac"])
            beacon.file(sighting)
            self.weigh(beacon, [sighting])

    def _spoil(self, desk: Desk, event: Event) -> None:
        if answer := event["answer"]:
            desk.boots[event["boot"]].remove_answer(answer["sitting"], answer["question"], event["tick"])
        elif stamp := event["stamp"]:
            sighting = Sighting(stamp["at"], desk.name, event["boot"], event["tick"], stamp["mac"])
            self.beacon(stamp["beacon"]).take_out(sighting)
            self._count_as(sighting, evidence=False)

    def weigh(self, beacon: Beacon, sightings: Iterable[Sighting]) -> None:
        verdicts = [(sighting, beacon.vouches_for(sighting)) for sighting in sightings]
        # Gains before losses: a boot that swaps one stamp for another never falls back in between.
        for sighting, verdict in sorted(verdicts, key=lambda pair: not pair[1]):
            self._count_as(sighting, evidence=verdict)

    def _count_as(self, sighting: Sighting, evidence: bool) -> None:
        desk = self.desks[sighting.desk]
        if evidence == desk.boots[sighting.boot].has_bound(sighting.tick):
            return
        self._shaken.add(desk)
        if evidence:
            desk.shake(sighting.boot).add_bound(sighting.tick, sighting.at)
        else:
            desk.shake(sighting.boot).remove_bound(sighting.tick)

    def set_drift(self, desk: Desk, drift: int) -> None:
        desk.set_drift(drift)
        self._shaken.add(desk)

    def line_up(self) -> None:
        while self._shaken:
            self._shaken.pop().line_up()
