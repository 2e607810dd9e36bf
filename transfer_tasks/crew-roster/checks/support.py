"""A crew controller's side of the service. Times are seconds since 1970, and day 0 is 1 February 2030."""

import runpy  # from stage 7
from datetime import UTC, datetime
from pathlib import Path  # from stage 7
from urllib.parse import urlencode

from testkit import BenchCase

M, H, D = 60, 3600, 86400
DAY_ZERO = int(datetime(2030, 2, 1, tzinfo=UTC).timestamp())


def at(day, hour=0, minute=0, second=0):
    return DAY_ZERO + day * D + hour * H + minute * M + second


def stamp(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


def filed_leg(name, departs, block, route="lis-lis", aircraft=None):
    origin, destination = route.split("-")
    times = {"departs": stamp(departs), "arrives": stamp(departs + block)}
    return {"id": name, "aircraft": aircraft or name, "from": origin, "to": destination, **times}


def on(crew, trip):
    return {"crew": crew, "trip": trip, "on": True}


def off(crew, trip):
    return {"crew": crew, "trip": trip, "on": False}


def on_leg(crew, leg, on=True):  # from stage 8
    return {"crew": crew, "leg": leg, "on": on}


def breach(crew, duty, rule):
    return {"crew": crew, "duty": duty, "rule": rule}


def accepted(reply):
    assert reply.status == 200, reply
    return reply.json()


def declined(reply, word):
    wanted = 400 if word == "malformed" else 404 if word == "missing" else 409
    assert reply.status == wanted and reply.json()["error"] == word, f"{reply} is not {word}"
    return reply.json()


def wallboard_source():  # from stage 7
    top = Path(__file__).resolve().parents[1]
    return next(top.glob("*/7-wallboard/wallboard.py"))


class NightDesk:  # from stage 7
    """The old program, at work on the board in the data folder."""

    def __init__(self, bench):
        self.bench, self.folder = bench, bench.data / "board"
        self.program = runpy.run_path(str(wallboard_source()))

    def do(self, *words):
        return self.program["desk"](str(self.folder), *words)

    def names(self):
        cards = self.do("show").items()
        return {(name.lower(), trip.lower()) for trip, card in cards for name in card["names"]}

    def sync(self):
        run = self.bench.run("sync")
        assert run.code == 0, run
        return run.json()


class Control:
    def __init__(self, bench, **options):
        self.server = bench.serve("serve", **options)

    def ask(self, path, **query):
        return self.server.request("GET", path + (f"?{urlencode(query)}" if query else ""))

    def read(self, path, **query):
        return accepted(self.ask(path, **query))

    def send(self, path, ticket=None, method="POST", **body):
        return self.server.request(method, path, body, {"Ticket": ticket} if ticket else None)

    def change(self, *moves, **more):
        return self.send("/changes", moves=moves, **more)

    def put(self, trip, crew, **more):
        return self.send(f"/trips/{trip}/crew", method="PUT", crew=crew, **more)

    def crew(self, trip):
        return self.read(f"/trips/{trip}/crew")["crew"]

    def duties(self, crew, field, **query):
        return [duty[field] for duty in self.read(f"/crew/{crew}/duties", **query)["duties"]]

    def breaches(self):
        return self.read("/breaches")["breaches"]

    def delay(self, leg, seconds, **more):  # from stage 3
        return self.send("/disruptions", legs=[{"leg": leg, "delay": seconds}], **more)

    def offer(self, name, crew, gives, *wants, **more):  # from stage 6
        return self.send("/offers", id=name, crew=crew, gives=gives, wants=wants, **more)

    def match(self, offer, **more):  # from stage 6
        return self.send(f"/offers/{offer}/match", **more)

    def status(self, offer):  # from stage 6
        return self.read(f"/offers/{offer}")["status"]

    def shares(self, trip):  # from stage 8
        return self.read(f"/trips/{trip}/shares")["shares"]


class SmallAirline(BenchCase):
    """Three members and no assignments. `pair` is out and back, `long` is a twelve-hour duty from 17:00."""

    def setUp(self):
        super().setUp()
        trips = {
            "pair": [
                filed_leg("out", at(0, 8), H, "lis-mad", "cs-a"),
                filed_leg("back", at(0, 10), H, "mad-lis", "cs-a"),
            ],
            "soon": [filed_leg("soon", at(0, 20), H)],
            "long": [filed_leg("long", at(3, 18), 10 * H + 30 * M)],
        }
        self.control = Control(self.bench)
        accepted(
            self.control.send(
                "/timetable",
                airports=[{"id": "lis", "zone": "Europe/Lisbon"}, {"id": "mad", "zone": "Europe/Madrid"}],
                crew=[{"id": name, "base": "lis"} for name in ("ines", "rui", "marta")],
                trips=[{"id": name, "legs": legs} for name, legs in trips.items()],
            )
        )
