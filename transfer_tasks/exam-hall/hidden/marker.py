# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""A second marker: works everything out from the accepted requests, by the plain words of the notes."""

import itertools
from bisect import bisect_left
from collections import defaultdict
from fractions import Fraction
from functools import cached_property
from math import floor

from support import BOSS, signed


class Marker:
    def __init__(self, accepted):
        """Each request is (path, body, token, instant). Tokens are those of `Centre.appoint`."""
        self.by_kind = defaultdict(list)
        for path, body, token, instant in accepted:
            steps = path.split("/")
            who = None if token == BOSS else token.removeprefix("token-of-")
            about = steps[2] if len(steps) > 2 else None
            self.by_kind[steps[-1]].append(body | {"_of": about, "_by": who, "_at": instant})
        self.sittings = {
            entry["id"]: entry | {"start": entry.get("start") or request["_at"]}
            for request in self.by_kind["sittings"]
            for entry in request["sittings"]
        }
        self.exams = {exam["id"]: exam for exam in self.by_kind["exams"]}

    def disowned(self, act):
        bosses = {person["id"]: person["_by"] for person in self.by_kind["staff"]}
        chain = [act["_by"]]
        while chain[-1]:
            chain.append(bosses[chain[-1]])
        return any(
            sacking["_of"] in chain and sacking.get("since") is not None and act["_at"] >= sacking["since"]
            for sacking in self.by_kind["dismiss"]
        )

    def standing(self, kind, **match):
        withdrawn = {act["_of"] for act in self.by_kind["withdraw"] if not self.disowned(act)}
        return [
            ruling
            for ruling in self.by_kind[kind]
            if match.items() <= ruling.items() and ruling["id"] not in withdrawn and not self.disowned(ruling)
        ]

    def running(self, name, extra=0):
        sitting = self.sittings[name]
        granted = sum(ruling["amount"] for ruling in self.standing("extensions", sitting=name))
        left = self.exams[sitting["exam"]]["budget"] + granted + extra
        pauses, moves = self.standing("pauses"), self.standing("moves", sitting=name)
        cuts = {pause[edge] for pause in pauses for edge in ("from", "to")} | {move["at"] for move in moves}
        cuts = [sitting["start"], *sorted(cut for cut in cuts if cut > sitting["start"]), 10**20]
        found = []
        for begin, end in itertools.pairwise(cuts):
            made = [(move["at"], move["id"], move["room"]) for move in moves if move["at"] <= begin]
            room = max(made)[2] if made else sitting["room"]
            here = [pause for pause in pauses if pause.get("room") == room or pause.get("sitting") == name]
            if left > 0 and not any(pause["from"] <= begin < pause["to"] for pause in here):
                length = min(left, end - begin)
                left -= length
                if not found or found[-1][1] != begin:
                    found.append([begin, begin])
                found[-1][1] += length
        return found

    @cached_property
    def events(self):
        """By desk, boot and tick; an empty one is spoilt."""
        held = {}
        for request in self.by_kind["events"]:
            for event in request["events"]:
                slot = request["_of"], event["boot"], event["tick"]
                held[slot] = event if held.get(slot, event) == event else {}
        return held

    def is_evidence(self, stamp):
        name, at = stamp["beacon"], stamp["at"]
        keys = [(0, it["secret"]) for it in self.by_kind["beacons"] if it["id"] == name]
        keys += [(it["from"], it["secret"]) for it in self.by_kind["secrets"] if it["_of"] == name]
        if not keys or any(it["from"] <= at < it["to"] for it in self.standing("doubts", beacon=name)):
            return False
        return stamp["mac"] == signed(max(key for key in keys if key[0] <= at)[1], f"{name}:{at}")

    @cached_property
    def placings(self):
        placed = {}
        for desk in self.by_kind["desks"]:
            drifts = [0, *(it["drift"] for it in self.by_kind["drift"] if it["_of"] == desk["id"])]
            slack, earliest = Fraction(drifts[-1], 1000), desk["since"]
            slots = sorted(slot for slot in self.events if slot[0] == desk["id"])
            for _, boot in itertools.groupby(slots, key=lambda slot: slot[1]):
                boot = list(boot)
                stamps = [(slot[2], self.events[slot].get("stamp")) for slot in boot]
                bounds = [(0, earliest), *((t, it["at"]) for t, it in stamps if it and self.is_evidence(it))]
                for slot in boot:
                    earliest = max(at + slot[2] - t - slack * abs(slot[2] - t) for t, at in bounds)
                    placed[slot] = floor(earliest)
        return placed

    @cached_property
    def made(self):
        """Every answer, earliest first."""
        found = [
            ((request["_at"], 0, number, place), answer)
            for number, request in enumerate(self.by_kind["answers"])
            for place, answer in enumerate(request["answers"])
        ]
        for slot, event in self.events.items():
            if "answer" in event:
                found.append(((self.placings[slot], 1, *slot), event["answer"]))
        mixups = self.standing("mixups")

        def owned(answer, at):
            covering = [
                it for it in mixups if it["sitting"] == answer["sitting"] and it["from"] <= at < it["to"]
            ]
            return (
                answer | {"sitting": max(covering, key=lambda it: it["id"])["really"]} if covering else answer
            )

        return [
            (order[0], owned(answer, order[0])) for order, answer in sorted(found, key=lambda pair: pair[0])
        ]

    def script(self, name, extra=0):
        sitting, running = self.sittings[name], self.running(name, extra)
        marks = {it["id"]: it["marks"] for it in self.exams[sitting["exam"]]["questions"]}
        marks |= {
            it["question"]: it["marks"] for it in self.by_kind["regrade"] if it["_of"] == sitting["exam"]
        }
        chosen = dict.fromkeys(marks, "-")
        for at, answer in self.made:
            if answer["sitting"] == name and any(begin <= at < end for begin, end in running):
                chosen[answer["question"]] = answer["choice"]
        return {
            "running": running,
            "deadline": running[-1][1] if running else sitting["start"],
            "answers": {question: chosen[question] for question in marks if chosen[question] != "-"},
            "score": sum(marks[question].get(chosen[question], 0) for question in marks),
        }

    @cached_property
    def scripts(self):
        return {name: self.script(name) for name in self.sittings}

    @cached_property
    def scores(self):
        """Of the ranked sittings of maths."""
        return {
            name: script["score"]
            for name, script in self.scripts.items()
            if self.sittings[name]["exam"] == "maths" and not self.standing("bans", sitting=name)
        }

    @cached_property
    def wishes(self):
        return {
            it["sitting"]: it["courses"] for request in self.by_kind["wishes"] for it in request["wishes"]
        }

    @cached_property
    def places(self):
        return {it["id"]: it["places"] for request in self.by_kind["courses"] for it in request["courses"]}

    @cached_property
    def chairs(self):
        """For each course, one entry for each place: the group that it is kept for, or None."""
        listed = [it for request in self.by_kind["courses"] for it in request["courses"]]
        reserved = {it["id"]: it["reserved"] for it in listed if "reserved" in it}
        return {
            course: [None] * places + [it for it, n in reserved.get(course, {}).items() for _ in range(n)]
            for course, places in self.places.items()
        }

    @cached_property
    def groups(self):
        claims = self.standing("claims")
        return {
            name: {None, *(it["group"] for it in claims if it["sitting"] == name)} for name in self.sittings
        }

    def seated(self, course, names):
        """How many can sit at once: no more than some groups' chairs, and those who could sit elsewhere."""
        chairs = self.chairs[course]
        kinds = set(chairs)
        return min(
            sum(map(chairs.count, full)) + sum(bool(self.groups[it] & kinds.difference(full)) for it in names)
            for size in range(len(kinds) + 1)
            for full in itertools.combinations(kinds, size)
        )

    def is_open(self, course, name, ahead):
        for college in self.by_kind["colleges"]:
            cap = [college, *(it for it in self.by_kind["cap"] if it["_of"] == college["id"])][-1]["cap"]
            if course in college["courses"] and sum(it in college["courses"] for it in ahead.values()) >= cap:
                return False
        there = [other for other in ahead if ahead[other] == course]
        return self.seated(course, [*there, name]) > self.seated(course, there)

    def offers(self, scores):
        given = {}
        for name in sorted(scores, key=scores.get, reverse=True):
            ahead = {other: course for other, course in given.items() if scores[other] > scores[name]}
            still_open = [it for it in self.wishes.get(name, []) if self.is_open(it, name, ahead)]
            given[name] = still_open[0] if still_open else None
        return given

    def table(self):
        rows = [
            (name, score, 1 + sum(it > score for it in self.scores.values()))
            for name, score in self.scores.items()
        ]
        return sorted(rows, key=lambda row: (row[2], row[0]))

    def views(self):
        ranks, offers = {name: rank for name, _, rank in self.table()}, self.offers(self.scores)
        return {
            name: it | {"rank": ranks.get(name), "offer": offers.get(name)}
            for name, it in self.scripts.items()
        }

    def outlook(self, name):
        """(extra, score) at 0, and at each amount that carries the deadline just past an answer."""

        def deadline(extra):
            return [[0, 0], *self.running(name, extra)][-1][1]

        late = {at for at, it in self.made if it["sitting"] == name and at >= self.scripts[name]["deadline"]}
        extras = {0} | {bisect_left(range(2**22), at + 1, key=deadline) for at in late}
        return [(extra, self.script(name, extra)["score"]) for extra in sorted(extras)]
