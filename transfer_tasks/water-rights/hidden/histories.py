# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""A book kept twice, by the program and by the oracle, and seeded histories to put in it."""

import random
import runpy
from collections import Counter
from datetime import timedelta
from functools import cache
from pathlib import Path

from oracle import ZONE, Model, hours_of, identity, logged_figures, staff_figures, start_of
from support import Office, answered, begin, canal, dated, dates, later, noon, point, reading, right

STAFFBOOK = Path(__file__).parents[1] / "stages" / "7-staffbook"


def decree(id, of, first, last=None, signed="2030-01-01T00:00:00Z", **terms):
    period = {"from": dated(first), **({"to": dated(last)} if last else {})}
    return {"kind": "decree", "id": id, "right": of, "signed": signed, **period, **terms}


def deal(of, behind, first="01-01", last=None, **more):
    period = {"from": dated(first), **({"to": dated(last)} if last else {})}
    return {"kind": "agreement", "id": f"{of}-{behind}", "right": of, "behind": behind, **period, **more}


def void(entry, revision):
    names = ("kind", "point", "day") if entry["kind"] == "reading" else ("kind", "id")
    return {**{name: entry[name] for name in names}, "revision": revision, "void": True}


def drains(to, percent):
    return {"returns": {"point": to, "percent": percent}}


def seeps(to, *percents):
    return {"seeps": {"point": to, "percents": list(percents)}}


def holds(capacity, evaporation=0):
    return {"pond": {"capacity": capacity, "evaporation": evaporation}}


def backed(pond, loss=0):
    return {"backed_by": {"pond": pond, "loss": loss}}


def season(first, last):
    return {"season": {"from": first, "to": last}}


def picked(rows, *fields):
    return [tuple(row[field] for field in fields) for row in rows]


def stretch(day, hour, minutes, rates):
    """Samples so many minutes apart, from some hours after the day's start."""
    opens = start_of(dated(day)) + timedelta(hours=hour)
    return [(opens + timedelta(minutes=minutes * n), rate) for n, rate in enumerate(rates)]


def log_file(at, number, samples):
    lines = [f"{moment.astimezone(ZONE):%Y-%m-%d %H:%M} {rate}\n" for moment, rate in samples]
    return f"logger {at} upload {number}\n" + "".join(lines)


def printed(result):
    assert result.code == 0, result
    return result.json()


@cache
def old_program():
    return runpy.run_path(str(STAFFBOOK / "staffbook.py"))["run"]


class Twin(Office):
    def __init__(self, bench, *entries, first="06-01", today="06-20"):
        begin(bench, first, today)
        super().__init__(bench)
        self.first, self.days = dated(first), dates(first, today)
        self.entries, self.uploads, self.staffed, self.closed = {}, [], {}, []
        self.logged = {}
        self.models = [Model(self.first, [])]
        if entries:
            self.add(*entries)

    @property
    def latest(self):
        return len(self.models) - 1

    def wait_until(self, today):
        noon(self.bench, today)
        self.days = dates(self.first, today)

    def new_version(self):
        figures = {**self.logged, **self.staffed}
        self.models.append(Model(self.first, list(self.entries.values()), figures))

    def note(self, *entries):
        """Tell the oracle alone."""
        keyed = {(identity(entry), entry.get("revision", 1)): entry for entry in entries}
        if keyed.keys() - self.entries.keys():
            self.entries.update(keyed)
            self.new_version()

    def add(self, *entries):
        self.note(*entries)
        assert self.enter(*entries) == self.latest

    def agree(self, days=None, as_of=None):
        """Only the fields that this river's entries bring into play are compared."""
        version = self.latest if as_of is None else as_of
        model = self.models[version]
        used = {field for entry in model.rights.values() for field in entry}
        idle = {"returned": "returns", "released": "pond", "used": "volume"}
        for day in map(dated, days or self.days):
            sheet = self.sheet(day, as_of=as_of)
            assert (sheet["day"], sheet["version"], sheet["hours"]) == (day, version, hours_of(day))
            for part, rows in model.sheet(day).items():
                assert sheet[part].keys() == rows.keys()
                for name, row in rows.items():
                    due = {f: value for f, value in row.items() if f not in idle or idle[f] in used}
                    assert {f: sheet[part][name].get(f) for f in due} == due, (
                        f"{name}, {day}, version {version}"
                    )

    def column(self, name, first, last, field="taken"):
        read = self.points if field in ("inflow", "flow", "seepage") else self.rights
        return [read(day, field)[name] for day in dates(first, last)]

    def agree_on_totals(self, first, last, as_of=None):
        due = Counter()
        for (_, _, holder), volume in (
            self.models[-1 if as_of is None else as_of].deliveries(dates(first, last)).items()
        ):
            due[holder] += volume
        totals = answered(self.get("/totals", {"from": dated(first), "to": dated(last)}, as_of=as_of))
        assert (totals["version"], totals["holders"]) == (self.latest if as_of is None else as_of, dict(+due))

    def changes_due(self, older, newer):
        before, after = (
            {key[:2]: volume for key, volume in self.models[version].deliveries(self.days).items()}
            for version in (older, newer)
        )
        return [
            (*key, before.get(key, 0), after[key])
            for key in sorted(after)
            if before.get(key, 0) != after[key]
        ]

    def agree_on_changes(self, older, newer, limit=50, between_pages=lambda: None):
        due = self.changes_due(older, newer)
        query = {"from": older, "to": None if newer == self.latest else newer}
        while True:
            page = answered(self.get("/changes", query, limit=limit))
            assert (page["from"], page["to"]) == (older, newer)
            assert picked(page["changes"], "day", "right", "before", "after") == due[:limit]
            due = due[limit:]
            assert (page["next"] is None) == (not due)
            if not due:
                return
            query = {"cursor": page["next"]}
            between_pages()

    def close(self, month, **body):
        statement = answered(self.post("/closings", {"month": month, **body}), 201)
        self.audit(month, statement)
        return statement

    def audit(self, month, statement):
        owing = Counter()
        for (day, *who), volume in self.models[-1].deliveries(d for d in self.days if d[:7] <= month).items():
            owing[day[:7], *who] += volume
        for earlier in self.closed:
            for row in earlier["lines"]:
                owing[earlier["month"], row["right"], row["holder"]] -= row["volume"]
            for row in earlier["adjustments"]:
                owing[row["month"], row["right"], row["holder"]] -= row["volume"]
        due = sorted((*key, volume) for key, volume in owing.items() if volume)
        assert (statement["month"], statement["version"]) == (month, self.latest)
        assert picked(statement["lines"], "right", "holder", "volume") == [
            r[1:] for r in due if r[0] == month
        ]
        adjustments = picked(statement["adjustments"], "month", "right", "holder", "volume")
        assert adjustments == [row for row in due if row[0] < month]
        self.closed.append(statement)

    def drop(self, at, number, samples):
        """Files are named in the order in which they are dropped."""
        self.bench.write(f"data/inbox/{len(self.uploads):04}.log", log_file(at, number, samples))
        self.uploads.append((at, number, samples))
        self.logged = logged_figures(self.uploads, self.days)
        self.new_version()

    def collect(self):
        tally = printed(self.bench.run("collect"))
        return tally["done"], tally["rejected"], tally["waiting"]

    def walt(self, *commands):
        for command in commands:
            words = [word.replace("_", " ") for word in command.split()]
            said = old_program()(str(self.bench.data / "staffbook"), *words)
        return said

    def note_staffbook(self, listing):
        figures = staff_figures(listing, self.models[-1].points, self.days)
        if figures != self.staffed:
            self.staffed = figures
            self.new_version()

    def mirror(self):
        """The old program lists afterwards, because a run of it repairs its files."""
        before = {path.name: path.read_bytes() for path in (self.bench.data / "staffbook").iterdir()}
        said = printed(self.bench.run("mirror"))
        assert {path.name: path.read_bytes() for path in (self.bench.data / "staffbook").iterdir()} == before
        self.note_staffbook(self.walt("list"))
        assert said["version"] == self.latest
        return said["unmatched"]


class Story(Twin):
    """A random river with the named features, and random things that happen to it."""

    def __init__(self, bench, seed, features="", first="06-01", today="06-12"):
        super().__init__(bench, first=first, today=today)
        self.dice, self.features = random.Random(seed), features.split()
        self.revisions = iter(self.dice.sample(range(2, 5000), 2000))
        points = [self.any_point(n) for n in range(6)]
        shape = Model(self.first, points)
        rights = []
        for number in range(8):
            rights.append(self.any_right(number, Model(self.first, points + rights)))
        gauged = [reading(name, self.first, self.dice.randrange(45)) for name in shape.points]
        self.add(*points, *rights, *gauged, *(self.any_reading() for _ in self.days))

    def likely(self, feature, chance=0.5):
        return feature in self.features and self.dice.random() < chance

    def any_point(self, number):
        if not number:
            return point("p0")
        travel = {"travel": self.dice.randrange(3)} if "travel" in self.features else {}
        return point(f"p{number}", f"p{self.dice.randrange(max(0, number - 3), number)}", **travel)

    def any_right(self, number, model):
        dice, more = self.dice, {"holder": self.dice.choice("hijk")}
        at = f"p{dice.randrange(6)}"
        if "ponds" in self.features and number < 2:
            more |= holds(dice.randrange(40, 200), dice.choice([0, 15, 200]))
            return right(f"r{number}", f"p{dice.randrange(3, 6)}", 1899 + dice.randrange(2), 3, **more)
        if self.likely("ponds"):
            more |= backed(f"r{dice.randrange(2)}", dice.choice([0, 7, 35]))
            at = dice.choice(model.course(model.rights[more["backed_by"]["pond"]]["point"]))
        if at != "p0" and self.likely("returns", 0.7):
            more |= drains(dice.choice(model.course(at)[1:]), dice.choice([10, 33, 50, 85, 100]))
        if self.likely("seasons", 0.4):
            more |= season(dice.choice(self.days)[5:], dice.choice(self.days)[5:])
        if self.likely("volumes"):
            more["volume"] = dice.randrange(20 * len(self.days))
        return right(f"r{number}", at, 1900 + dice.randrange(3), dice.randrange(1, 4), **more)

    def any_reading(self):
        dice = self.dice
        volume = dice.choice([0, dice.randrange(30), dice.randrange(90)])
        return reading(f"p{dice.randrange(6)}", dice.choice(self.days), volume, revision=next(self.revisions))

    def any_entry(self):
        dice, model, revision = self.dice, self.models[-1], next(self.revisions)
        first = later(dice.choice(self.days), dice.randrange(-2, 4))
        last = dice.choice([None, first, later(first, 2), later(first, 6)])
        one, other = dice.sample(sorted(model.rights), 2)
        if self.likely("voids", 0.2):
            return void(
                dice.choice([e for e in self.entries.values() if e["kind"] not in ("point", "right")]),
                revision,
            )
        if self.likely("decrees", 0.35):
            terms = {"rate": dice.randrange(5), "holder": dice.choice("hijk")}
            if "volumes" in self.features:
                terms["volume"] = dice.choice([None, dice.randrange(200)])
            chosen = dict(dice.sample(sorted(terms.items()), dice.randint(1, 2)))
            signed = f"2030-01-01T0{dice.randrange(3)}:00:00{dice.choice(['Z', '-01:00'])}"
            return decree(f"d{dice.randrange(12)}", one, first, last, signed, revision=revision, **chosen)
        if self.likely("deals"):
            return deal(one, other, first, last, id=f"a{dice.randrange(14)}", revision=revision)
        return self.any_reading()

    def any_survey(self):
        while True:
            number = self.dice.randrange(1, 6)
            entry = self.dice.choice([self.any_point(number), self.any_right(number + 3, self.models[-1])])
            entry["revision"] = 5000 + self.latest
            if Model(self.first, [*self.entries.values(), entry]).is_sound():
                return entry

    def any_batch(self):
        survey = [self.any_survey()] if self.likely("surveys", 0.4) else []
        return survey + [self.any_entry() for _ in range(self.dice.randint(1, 5))]

    def any_upload(self):
        dice = self.dice
        rates = [dice.randrange(5) for _ in range(dice.randrange(1, 20))]
        samples = stretch(
            dice.choice(self.days[:-6]), dice.randrange(-6, 18), dice.choice([170, 300, 360]), rates
        )
        self.drop(dice.choice(["p4", "p5"]), next(self.revisions), samples)

    def unfold(self, batches, days_between=0):
        """A read follows each batch, so that whatever the program keeps has a chance to go stale."""
        for _ in range(batches):
            self.wait_until(later(self.days[-1], days_between))
            self.add(*self.any_batch())
            self.agree([self.dice.choice(self.days), self.days[-1]])
        return self


class State(Story):
    """Three random streams of two points. Canals run to lower numbers, as rivers do."""

    def any_point(self, number):
        if number < 3:
            return point(f"p{number}")
        travel = {"travel": self.dice.randrange(3)} if "travel" in self.features else {}
        below = self.dice.randrange(number) if self.latest else number - 3
        return point(f"p{number}", f"p{below}", **travel)

    def any_right(self, number, model):
        while True:
            try:
                entry = super().any_right(number, model)
                break
            except IndexError:  # a return flow was drawn for a mouth
                continue
        spare = 100 - entry.get("returns", {}).get("percent", 0)
        if "pond" not in entry and self.likely("seeps", 0.7):
            to = self.dice.choice([p for p in model.points if model.lead(p) <= model.lead(entry["point"])])
            entry |= seeps(to, *(self.dice.choice([0, spare // 7, spare // 4]) for _ in range(4)))
        return entry

    def any_canal(self, number):
        dice, model = self.dice, self.models[-1]
        while True:
            low, high = sorted(dice.sample(range(6), 2))
            if model.lead(f"p{low}") <= model.lead(f"p{high}"):
                break
        more = {"volume": dice.randrange(15 * len(self.days))} if self.likely("volumes") else {}
        if self.likely("seasons", 0.3):
            more |= season(dice.choice(self.days)[5:], dice.choice(self.days)[5:])
        return canal(
            f"c{number}", f"p{high}", f"p{low}", dice.choice([1, 1, 2]), revision=10000 + self.latest, **more
        )

    def dig(self, count):
        self.add(*(self.any_canal(number) for number in range(count)))
        return self

    def any_batch(self):
        if self.likely("digging", 0.4):
            entry = self.any_canal(self.dice.randrange(2))
            return [void(entry, entry["revision"]) if self.dice.random() < 0.4 else entry, self.any_entry()]
        return super().any_batch()


def agree_on_district(twin, at, day, as_of=None):
    model = twin.models[-1 if as_of is None else as_of]
    sheet = answered(twin.get(f"/sheets/{dated(day)}", district=at, as_of=as_of))
    for part, names in model.district(at).items():
        assert sheet[part].keys() == names
        for name in names:
            due = model.sheet(dated(day))[part][name]
            assert {field: sheet[part][name].get(field) for field in due} == due, f"{name}, {day}"


def with_each_kill(office, prepare, send, settle):
    """Kill a copy at its first write, then at its second, and so on, each time in a fresh request."""
    for number in range(1, 200):
        wire = office.bench.tripwire()
        office.restart(wire)
        office.version()
        request = prepare()
        wire.kill_at(number)
        try:
            answer = send(request)
        except OSError:
            assert wire.tripped
            answer = None
        office.restart()
        settle(request, answer)
        if not wire.tripped:
            return
    raise AssertionError("the request never stops writing")
