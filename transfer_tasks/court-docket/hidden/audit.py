# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Holds an office against the rulebook, against its twin, and against a smaller office."""

from datetime import date, timedelta

from rulebook import World, home, tidy, twin_batches, zulu
from support import Office, case, full, granted

YEAR = {"from": "2030-01-01", "to": "2030-12-31"}
INVALID, FORBIDDEN, UNKNOWN = (400, "invalid"), (403, "forbidden"), (404, "unknown")
CONFLICT, CYCLE = (409, "conflict"), (409, "cycle")


def plus(day, days):
    return str(date.fromisoformat(day) + timedelta(days))


def named_part(got, expected):
    """An answer may have more fields than the text names."""
    if isinstance(got, dict) and isinstance(expected, dict):
        return {key: named_part(got[key], value) for key, value in expected.items() if key in got}
    if isinstance(got, list) and isinstance(expected, list) and len(got) == len(expected):
        return [named_part(*pair) for pair in zip(got, expected, strict=True)]
    return got


def agree(got, expected, what=""):
    assert named_part(got, expected) == expected, what


def walk(office, who="clerk", case="cv", cursor=None, **query):
    entries = []
    for _ in range(500):
        page = office.read(f"/cases/{case}/docket", who, cursor=cursor, **query)
        entries += page["entries"]
        if (cursor := page["next"]) is None:
            return entries
    raise AssertionError("the pages do not end")


def names(entries):
    return [entry["id"].split(":")[1] for entry in entries]


class Audited(Office):
    """An office with the case `cv` open, whose batches are remembered."""

    def __init__(self, bench, *items, **options):
        super().__init__(bench, **options)
        self.batches = []
        self.opened = self.enter(case(counsel=["ada", "bob"]), *items)

    def enter(self, *items, who="clerk"):
        at = super().enter(*items, who=who)
        self.remember(at, items)
        return at

    def remember(self, at, items):
        self.batches.append((at, [tidy(item) for item in items]))

    def world(self, who="clerk", as_of=None):
        now = zulu(self.bench.clock.now)
        return World(twin_batches(who, self.batches, now), as_of or now)

    def days(self, *ids, who="clerk", **query):
        return [self.day(id, who, **query) for id in ids]

    def audit(self, who="clerk", as_of=None, since=None):
        """With `since`, histories and moves too."""
        world, what = self.world(who, as_of), f"for {who} as of {as_of}"
        assert self.read("/cases", who, as_of=as_of)["cases"] == list(world.of_kind("case")), what
        listed = world.agenda(*YEAR.values())
        agree(self.read("/agenda", who, as_of=as_of, **YEAR), {"deadlines": listed}, what)
        for id in world.of_kind("case"):
            docket = {"entries": world.docket(id), "total": len(world.docket(id)), "next": None}
            agree(self.read(f"/cases/{id}/docket", who, as_of=as_of, limit=500), docket, what)
            if since:
                moved = self.read(f"/cases/{id}/moved", who, as_of=as_of, since=since)
                agree(moved, {"moved": world.moved(id, since)}, what)
        for id in world.of_kind("deadline").keys() - {item["id"] for item in listed}:
            agree(self.item(id, who, as_of=as_of), world.answer(id), what)
        for id in list(world.items)[-4:] if since else ():
            agree(self.read(f"/items/{id}/history", who, as_of=as_of), {"versions": world.history(id)}, what)

    def audit_question(self, id, first, last, *goals, who="clerk", as_of=None):
        """Gives the days that work."""
        works = self.world(who, as_of).working_days(full(id), first, last, goals)
        for want, place in (("latest", -1), ("earliest", 0)):
            answer = granted(self.ask(id, first, last, *goals, who=who, want=want, as_of=as_of))
            assert answer["day"] == (works[place] if works else None), f"{want} for {goals}"
        return works

    def twin(self, who):
        """It has a clock of its own while it is fed, since no clock goes back."""
        clock = type(self.bench.clock)(self.bench.files / f"clock-{who}")
        batches = twin_batches(who, self.batches, zulu(self.bench.clock.now))
        clock.set(batches[0][0])
        env = {"DATA_DIR": str(self.bench.files / f"twin-{who}"), "CLOCK_FILE": str(clock.path)}
        twin = Office(self.bench, env=env)
        for at, items in batches:
            clock.set(at)
            granted(twin.send(*items))
        clock.set(self.bench.clock.now)
        return twin

    def audit_twin(self, who, *moments):
        twin = self.twin(who)
        ids = list(self.world().items)
        for as_of in (None, *moments):
            alike(self, twin, lambda o, t=as_of: o.get("/cases", who, as_of=t))
            alike(self, twin, lambda o, t=as_of: o.get("/agenda", who, as_of=t, **YEAR))
            for id in sorted({home(id) for id in ids if ":" in id}):
                query = {"as_of": as_of, "since": self.opened}
                alike(self, twin, lambda o, c=id, q=query: o.get(f"/cases/{c}/moved", who, **q))
                query = {"as_of": as_of, "limit": 2}
                while True:
                    page = alike(self, twin, lambda o, c=id, q=query: o.get(f"/cases/{c}/docket", who, **q))
                    query["cursor"] = page.get("next")
                    if not query["cursor"]:
                        break
        for path in (f"/items/{id}{tail}" for id in ids for tail in ("", "/history")):
            alike(self, twin, lambda o, p=path: o.get(p, who))
        return twin


def alike(office, twin, request):
    ours, theirs = request(office), request(twin)
    assert ours.status < 500, f"it answered {ours}"
    assert (ours.status, ours.body) == (theirs.status, theirs.body), "the twin answers otherwise"
    return ours.json()


def assert_flat(bench, build, work, sizes=(30, 3000), rounds=36):
    """`work(office, round, built)` gets what `build(office, size)` gave, or else the size."""
    allowed = None
    for size in sizes:
        office = Office(bench, f"court-{size}")
        office.enter(case())
        built = build(office, size) or size
        work(office, 0, built)
        start = office.server.cpu_seconds
        for turn in range(1, rounds + 1):
            work(office, turn, built)
            spent = office.server.cpu_seconds - start
            assert allowed is None or spent <= allowed, (
                f"{turn} of {rounds} rounds took {spent:.2f} s, and all of them may take {allowed:.2f} s"
            )
        allowed = 3 * spent + 0.3
        office.server.kill()
