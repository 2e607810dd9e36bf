"""Papers, and a way to hand them in. An id without a case is in the case `cv`."""

from urllib.parse import urlencode

from testkit import BenchCase


def full(id):
    return id if id is None or ":" in id else f"cv:{id}"


def case(id="cv", zone="UTC", **more):
    return {"kind": "case", "id": id, "title": "Marsh v. Holt", "zone": zone, **more}


def entry(id, filed="2030-01-07", **more):
    filed += "" if "T" in filed else "T12:00:00Z"
    return {"kind": "entry", "id": full(id), "title": "Paper", "filed": filed, **more}


def closure(day, **more):  # from stage 2
    return {"kind": "closure", "id": day, **more}


def deadline(id, days, *anchors, **more):  # from stage 2
    return {"kind": "deadline", "id": full(id), "days": days, "from": list(map(full, anchors)), **more}


def stay(id, begins, ends, *holds, **more):  # from stage 3
    bounds = {"begins": full(begins), "ends": full(ends)}
    return {"kind": "stay", "id": full(id), **bounds, "holds": list(map(full, holds)), **more}


def seal(id, *covered, **more):  # from stage 5
    return {"kind": "seal", "id": full(id), "covers": list(map(full, covered)), **more}


def goal(id, **bounds):  # from stage 6
    return {"deadline": full(id), **bounds}


def granted(response):
    assert response.status == 200, f"it answered {response}"
    return response.json()


def refused(response):
    assert response.status != 200, f"it answered {response}"
    return response.status, response.json()["error"]


class Office:
    def __init__(self, bench, folder="office", **options):
        self.bench = bench
        self.options = {"env": {"DATA_DIR": str(bench.files / folder)}, **options}
        self.server = bench.serve("office", **self.options)

    def restart(self):
        self.server.kill()
        self.server = self.bench.serve("office", **self.options)

    def call(self, method, target, body=None, who="clerk"):
        return self.server.request(method, target, body, {"X-User": who} if who else {})

    def send(self, *items, who="clerk"):
        return self.call("POST", "/items", {"items": items}, who)

    def enter(self, *items, who="clerk"):
        """Gives the instant of the batch, and lets a second pass."""
        granted(self.send(*items, who=who))
        instant = f"{self.bench.clock.now:%Y-%m-%dT%H:%M:%SZ}"
        self.bench.clock.advance(seconds=1)
        return instant

    def get(self, path, who="clerk", **query):
        text = urlencode({name: value for name, value in query.items() if value is not None})
        return self.call("GET", f"{path}?{text}" if text else path, who=who)

    def read(self, path, who="clerk", **query):
        return granted(self.get(path, who, **query))

    def item(self, id, who="clerk", **query):
        return self.read(f"/items/{full(id)}", who, **query)

    def day(self, id, who="clerk", **query):  # from stage 2
        return self.item(id, who, **query)["day"]

    def ask(self, id, first, last, *goals, who="clerk", **more):  # from stage 6
        question = {"entry": full(id), "from": first, "to": last, "goals": goals, **more}
        return self.call("POST", "/questions", question, who)

    def order(self, *ids, who="clerk"):  # from stage 11
        return self.call("POST", "/expunge", {"ids": ids}, who)


class OfficeCase(BenchCase):
    def open(self, *items, **options):
        office = Office(self.bench, **options)
        office.enter(case(counsel=["ada"]), *items)
        return office
