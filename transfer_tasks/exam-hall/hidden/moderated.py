# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""A centre whose every accepted request also goes to the second marker, and seeded days in its life."""

import contextlib
import itertools
import random

from marker import Marker
from support import BOSS, Centre, click, content, heard, pick, sec

TIMING = ("running", "deadline", "answers", "score")
RANKED = (*TIMING, "rank")
EVERYTHING = (*RANKED, "offer")
GROUPS = ["local", "bursary", "care", "sport"]


class Moderated(Centre):
    def __init__(self, bench, fields=TIMING, **options):
        self.fields = fields
        self.accepted = []
        self.moments = {}  # revision: how many requests had been accepted
        super().__init__(bench, **options)

    def entry(self, path, body, token):
        return path, body, token, int(self.bench.clock.now.timestamp()) * 1000

    def send(self, path, body, token=BOSS, key=None):
        if path.endswith("/events"):
            return self.as_desk(path.split("/")[2], "events", body)
        return self.post(path, body, token, key)

    def do(self, path, body, token=BOSS, key=None):
        revision = content(self.send(path, body, token, key))["revision"]
        self.accepted.append(self.entry(path, body, token))
        self.moments[revision] = len(self.accepted)
        return revision

    def marker(self, revision=None):
        return Marker(self.accepted[: self.moments.get(revision)])

    def expected(self, marker):
        return {name: tuple(view[field] for field in self.fields) for name, view in marker.views().items()}

    def shown(self, marker, revision=None):
        return {name: self.see(name, *self.fields, revision=revision) for name in marker.sittings}

    def moderate(self, revision=None):
        marker = self.marker(revision)
        assert self.shown(marker, revision) == self.expected(marker), self.accepted[-1]
        if "rank" in self.fields:
            assert self.table(revision=revision) == marker.table()

    def moderate_placings(self):
        for (desk, boot, tick), at in self.marker().placings.items():
            assert self.placed(tick / 1000, boot, desk) == at, (desk, boot, tick)

    def moderate_appeals(self, names, courses=(), revision=None):
        marker = self.marker(revision)
        for name in names:
            outlook = marker.outlook(name)
            for wanted in {score + more for _, score in outlook for more in (0, 1)}:
                least = next((extra for extra, score in outlook if score >= wanted), None)
                assert self.appeal(name, score=wanted, revision=revision) == least, (name, wanted, revision)
            wishes = marker.wishes.get(name, [])
            for course in set(courses).intersection(wishes):
                enough = wishes[: wishes.index(course) + 1]
                helps = (
                    extra
                    for extra, score in outlook
                    if name in marker.scores and marker.offers(marker.scores | {name: score})[name] in enough
                )
                assert self.appeal(name, course=course, revision=revision) == next(helps, None), (
                    name,
                    course,
                )

    def do_under_fire(self, wire, path, body, token):
        """Send it, killed at its first write, then at its second, until it has happened."""
        key = f"key{len(self.accepted)}"
        before, after = self.marker(), Marker([*self.accepted, self.entry(path, body, token)])
        for point in itertools.count(1):
            wire.kill_at(point)
            with contextlib.suppress(OSError):
                self.send(path, body, token, key)
            wire.disarm()
            if not wire.tripped:
                break
            self.restart()
            assert self.shown(before) in (self.expected(before), self.expected(after)), (path, point)
        self.do(path, body, token, key)
        self.moderate()


class Day:
    """Draws requests on a coarse grid, so that ties and shared edges are common."""

    def __init__(self, centre, seed, names="abcd"):
        self.centre, self.dice, self.names = centre, random.Random(seed), list(names)
        self.rulings = []
        self.tokens = [BOSS]
        self.serial = itertools.count()
        for name in names:
            centre.seat(name, room=self.room(), start=sec(self.dice.choice([0, 0, 10, 30])))

    def room(self):
        return self.dice.choice(["gym", "attic"])

    def moment(self):
        return self.dice.randrange(0, 160, 5) + self.dice.choice([0, 0, 0, 0.001])

    def choice(self):
        return (
            self.dice.choice(self.names),
            self.dice.choice("AABC-"),
            self.dice.choice(["q1", "q1", "q2", "q3"]),
        )

    def ruling(self, path, token=None, **body):
        name, token = f"{self.dice.choice('mxB')}{next(self.serial)}", token or self.dice.choice(self.tokens)
        self.rulings.append((name, token))
        return path, {"id": name, **body}, token

    def stretch(self):
        begin = self.moment()
        return {"from": sec(begin), "to": sec(begin + self.dice.choice([5, 10, 40]))}

    def typed(self):
        self.centre.bench.clock.advance(seconds=self.dice.choice([0, 5, 10]))
        return "/answers", {"answers": [pick(*self.choice()) for _ in range(4)]}, BOSS

    def pause(self):
        what = {"room": self.room()} if self.dice.random() < 0.7 else {"sitting": self.choice()[0]}
        return self.ruling("/pauses", **what, **self.stretch())

    def extension(self):
        amount = self.dice.choice([-120, -40, -15, 5, 20, 50]) * 1000
        return self.ruling("/extensions", sitting=self.choice()[0], amount=amount)

    def move(self):
        return self.ruling("/moves", sitting=self.choice()[0], room=self.room(), at=sec(self.moment()))

    def ban(self):
        return self.ruling("/bans", sitting=self.choice()[0])

    def doubt(self):
        return self.ruling("/doubts", BOSS, beacon="wall", **self.stretch())

    def withdrawal(self):
        if not self.rulings:
            return self.pause()
        name, author = self.dice.choice(self.rulings)
        # The staff are one chain, so everybody listed before the author is above them.
        allowed = self.tokens[: self.tokens.index(author) + 1] if author in self.tokens else [BOSS]
        return f"/rulings/{name}/withdraw", {}, self.dice.choice(allowed)

    def appointment(self):
        name = f"p{next(self.serial)}"
        self.tokens.append(f"token-of-{name}")
        return "/staff", {"id": name, "token": self.tokens[-1], "rooms": ["gym", "attic"]}, self.tokens[-2]

    def dismissal(self):
        if len(self.tokens) < 3:
            return self.appointment()
        place = self.dice.randrange(1, len(self.tokens))
        name = self.tokens[place].removeprefix("token-of-")
        del self.tokens[place:]
        since = self.centre.entry("", {}, "")[3] - self.dice.choice([0, 10_000, 90_000])
        return f"/staff/{name}/dismiss", {"since": since}, BOSS

    def upload(self):
        events = []
        for _ in range(self.dice.randint(2, 5)):
            boot = self.dice.choice([1, 2, 5])
            tick = self.dice.randrange(0, 45) + self.dice.choice([0, 0, 0.001, 0.333])
            if self.dice.random() < 0.3:
                secret = self.dice.choice(["wall-secret", "wall-secret", "later-secret"])
                events.append(heard(tick, self.dice.randrange(0, 40 + 20 * boot, 5), boot, secret=secret))
            else:
                events.append(click(tick, *self.choice(), boot=boot))
        return f"/desks/{self.dice.choice(['d1', 'd2'])}/events", {"events": events}, BOSS

    def beacon_secret(self):
        secret = self.dice.choice(["wall-secret", "later-secret"])
        return (
            "/beacons/wall/secrets",
            {"secret": secret, "from": sec(int(self.moment())) - next(self.serial)},
            BOSS,
        )

    def drift(self):
        return (
            f"/desks/{self.dice.choice(['d1', 'd2'])}/drift",
            {"drift": self.dice.choice([0, 7, 133, 200])},
            BOSS,
        )

    def regrade(self):
        marks = {choice: self.dice.randint(-2, 3) for choice in self.dice.sample("ABC-", 3)}
        return "/exams/maths/regrade", {"question": self.choice()[2], "marks": marks}, BOSS

    def places(self):
        courses = [{"id": course, "places": self.dice.randint(0, 2)} for course in ("art", "law", "vet")]
        return "/exams/maths/courses", {"courses": courses}, BOSS

    def wishes(self):
        wishes = [
            {"sitting": name, "courses": self.dice.sample(["art", "law", "vet"], self.dice.randint(1, 3))}
            for name in self.dice.sample(self.names, len(self.names) // 2 + 1)
        ]
        return "/wishes", {"wishes": wishes}, BOSS

    def mixup(self):
        begin = self.moment()
        stretch = {"from": sec(begin), "to": sec(begin + self.dice.choice([5, 20, 60]))}
        return self.ruling(
            "/mixups", sitting=self.dice.choice(self.names[:3]), really=self.choice()[0], **stretch
        )

    def claim(self):
        return self.ruling("/claims", sitting=self.choice()[0], group=self.dice.choice(GROUPS))

    def reserves(self):
        reserved = {group: self.dice.choice([0, 1, 1, 2]) for group in self.dice.sample(GROUPS, 3)}
        course = {"id": self.dice.choice(["art", "law", "vet"]), "places": self.dice.randint(0, 1)}
        return "/exams/maths/courses", {"courses": [course | {"reserved": reserved}]}, BOSS

    def cap(self):
        return "/colleges/kings/cap", {"cap": self.dice.randint(1, 6)}, BOSS

    def draw(self, kinds):
        return getattr(self, self.dice.choice(kinds.split()))()

    def live(self, kinds, steps, every=3):
        for step in range(steps):
            self.centre.do(*self.draw(kinds))
            if step % every == every - 1:
                self.centre.moderate()
