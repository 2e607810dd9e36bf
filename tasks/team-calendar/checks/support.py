"""A user of the calendar service. Short times such as "03-04T08:00" are in 2030."""

from urllib.parse import urlencode

from testkit import BenchCase


def good(answer, status=200):
    assert answer.status == status, f"expected {status}, got {answer!r}"
    return answer.json() if answer.body else None


def refused(answer, status, word, **details):
    body = good(answer, status)
    assert {name: body.get(name) for name in ("error", *details)} == {"error": word, **details}, body


def short(instant):
    assert instant.endswith(":00Z"), instant
    return instant.removeprefix("2030-").removesuffix(":00Z")


def ics(*events):  # from stage 5
    """A file with one VEVENT for each text, whose lines are separated by |."""
    lines = "".join(f"BEGIN:VEVENT|{event}|END:VEVENT|" for event in events)
    return f"BEGIN:VCALENDAR|{lines}END:VCALENDAR|".replace("|", "\r\n").encode()


class Office:
    def __init__(self, bench, **options):
        self.server = bench.serve(**options)
        self.send = self.server.request

    @classmethod
    def founded(cls, bench, *rooms):
        """With the calendars berlin and york."""
        office = cls(bench)
        good(office.send("PUT", "/calendars/berlin", {"zone": "Europe/Berlin"}), 201)
        good(office.send("PUT", "/calendars/york", {"zone": "America/New_York"}), 201)
        for room in rooms:  # from stage 4
            good(office.send("PUT", f"/rooms/{room}", {}), 201)
        return office

    def propose(self, start, repeat=None, calendar="berlin", **fields):
        event = {"title": "Meeting", "start": start if start[2] != "-" else f"2030-{start}"}
        event |= {} if "days" in fields else {"minutes": 60}
        event |= {"repeat": repeat} if repeat else {}  # from stage 2
        return self.send("POST", f"/calendars/{calendar}/events", event | fields)

    def add(self, start, repeat=None, **fields):
        return good(self.propose(start, repeat, **fields), 201)["id"]

    def event(self, id):
        return good(self.send("GET", f"/events/{id}"))

    def edit(self, method, id, body=None, slot=None, version=None):
        """With the current version, unless one is given."""
        path = f"/events/{id}"
        if slot:  # from stage 3
            path += f"/occurrences/2030-{slot}" + "/split" * (method == "POST")
        return self.send(method, path, body, {"If-Match": str(version or self.event(id)["version"])})

    def agenda(self, opens="2030-01-01T00:00", closes="2031-01-01T00:00", of="calendars/berlin"):
        window = urlencode({"from": f"{opens}:00Z", "to": f"{closes}:00Z"})
        return good(self.send("GET", f"/{of}/agenda?{window}"))["occurrences"]

    def starts(self, *window, **where):
        return [short(entry["start"]) for entry in self.agenda(*window, **where)]

    def spans(self, *window, **where):
        return [(short(entry["start"]), short(entry["end"])) for entry in self.agenda(*window, **where)]

    def upload(self, content, calendar="berlin"):  # from stage 5
        return self.send("POST", f"/calendars/{calendar}/import", content)

    def imported(self, content, calendar="berlin"):  # from stage 5
        return good(self.upload(content, calendar))["events"]

    def move(self, zone, day, calendar="berlin"):  # from stage 6
        return self.send("POST", f"/calendars/{calendar}/moves", {"zone": zone, "from": f"2030-{day}"})


class OfficeCase(BenchCase):
    def setUp(self):
        super().setUp()
        self.office = Office.founded(self.bench)
