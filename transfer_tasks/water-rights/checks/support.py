"""The commissioner at one copy of the service. A date written MM-DD is in 2030."""

from datetime import date, timedelta  # from stage 2
from urllib.parse import urlencode

from testkit import BenchCase


def dated(day):
    return f"2030-{day}" if len(day) == 5 else day


def later(day, days):  # from stage 2
    return str(date.fromisoformat(dated(day)) + timedelta(days))


def dates(first, last):  # from stage 2
    count = (date.fromisoformat(dated(last)) - date.fromisoformat(dated(first))).days
    return [later(first, n) for n in range(count + 1)]


def point(id, downstream=None, **more):
    return {"kind": "point", "id": id, **({"downstream": downstream} if downstream else {}), **more}


def right(id, at, year, rate, **more):
    priority = f"{year}-01-01"
    return {"kind": "right", "id": id, "holder": id, "point": at, "priority": priority, "rate": rate, **more}


def reading(at, day, volume, **more):
    return {"kind": "reading", "point": at, "day": dated(day), "volume": volume, **more}


def canal(id, intake, outfall, rate, **more):  # from stage 9
    return {"kind": "canal", "id": id, "intake": intake, "outfall": outfall, "rate": rate, **more}


def answered(response, status=200):
    assert response.status == status, f"expected {status}, got {response}"
    return response.json()


def objects(response, word):
    status = {"invalid": 400, "not_found": 404}.get(word, 409)
    assert answered(response, status).get("error") == word, f"expected {word}, got {response}"


def noon(bench, day):
    bench.clock.set(f"{dated(day)}T19:00:00Z")


def begin(bench, first="06-01", today="06-20"):
    bench.env["FIRST_DAY"] = dated(first)
    noon(bench, today)


class Office:
    def __init__(self, bench, tripwire=None, env=None):
        self.bench, self.env = bench, env
        self.server = bench.serve("serve", tripwire=tripwire, env=env)

    def restart(self, tripwire=None):
        self.server.kill()
        self.server = self.bench.serve("serve", tripwire=tripwire, env=self.env)

    def get(self, path, query=None, **more):
        given = {name: value for name, value in {**(query or {}), **more}.items() if value is not None}
        return self.server.request("GET", f"{path}?{urlencode(given)}" if given else path)

    def post(self, path, body):
        return self.server.request("POST", path, body)

    def offer(self, *entries):
        return self.post("/entries", {"entries": entries})

    def enter(self, *entries):
        return answered(self.offer(*entries))["version"]

    def sheet(self, day, **query):
        return answered(self.get(f"/sheets/{dated(day)}", query))

    def version(self):
        return self.sheet((self.env or self.bench.env)["FIRST_DAY"])["version"]

    def rights(self, day, field="taken", **query):
        return {name: row.get(field) for name, row in self.sheet(day, **query)["rights"].items()}

    def points(self, day, field="flow", **query):
        return {name: row.get(field) for name, row in self.sheet(day, **query)["points"].items()}

    def canals(self, day, field="carried", **query):  # from stage 9
        return {name: row.get(field) for name, row in self.sheet(day, **query)["canals"].items()}


class RiverCase(BenchCase):
    def setUp(self):
        super().setUp()
        begin(self.bench)
        self.office = Office(self.bench)

    def assert_like_a_fresh_book(self, entries, days):  # from stage 2
        """A second book that gets all the entries in one batch must have the same figures."""
        fresh = Office(self.bench, env={"DATA_DIR": str(self.bench.files / "fresh")})
        fresh.enter(*entries)
        for day in days:
            ours, theirs = self.office.sheet(day), fresh.sheet(day)
            self.assertEqual((day, ours["rights"], ours["points"]), (day, theirs["rights"], theirs["points"]))
