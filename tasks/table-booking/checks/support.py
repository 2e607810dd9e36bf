"""The app's view of a venue. The clock starts on Monday 7 January 2030, at 09:00 UTC."""

FRIDAY = "2030-01-11"
HEADING = "Ref,Date,Time,Covers,Name,Status\n"  # from stage 6


def plan(id="soho", tables="a:1-2", opens="18:00", closes="23:00", **more):
    """Open daily, with two-hour stays. `tables` reads like "a:1-2 b:3-6"."""
    sizes = [table.replace(":", "-").split("-") for table in tables.split()]
    week = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
    return {
        "id": id,
        "zone": "Europe/London",
        "tables": [{"name": name, "min": int(low), "max": int(high)} for name, low, high in sizes],
        "stays": [{"up_to": 2, "minutes": 120}],
        "hours": {day: [{"open": opens, "close": closes}] for day in week},
        **more,
    }


def expect(response, code, /, **fields):
    assert response.status == code, f"expected {code}, got {response}"
    body = response.json() if response.body else {}
    assert all(body.get(name) == value for name, value in fields.items()), f"expected {fields}, got {body}"
    return body


def declined(response, word):
    expect(response, {"invalid": 400, "not_found": 404, "key_reused": 422}.get(word, 409), error=word)


def when(start):
    """A bare time of day is on Friday."""
    return start if "T" in start else f"{FRIDAY}T{start}"


class App:
    def __init__(self, server, venue="soho"):
        self.server, self.venue = server, venue

    def call(self, method, path, body=None, key=None):
        headers = {"Idempotency-Key": key} if key else None
        return self.server.request(method, f"/venues/{self.venue}/{path}", body, headers)

    def ask_for(self, start, party=2, key=None, at="bookings", **more):
        return self.call("POST", at, {"guest": "Ada", "party": party, "start": when(start), **more}, key)

    def book(self, start, party=2, **more):
        return expect(self.ask_for(start, party, **more), 201)

    def look(self, booking, **fields):
        return expect(self.call("GET", f"bookings/{booking['id']}"), 200, **fields)

    def cancel(self, booking, key=None):
        return self.call("POST", f"bookings/{booking['id']}/cancel", key=key)

    def change(self, booking, key=None, **fields):  # from stage 3
        return self.call("PATCH", f"bookings/{booking['id']}", {"version": booking["version"], **fields}, key)

    def slots(self, date=FRIDAY, party=2, field="start"):
        answer = expect(self.call("GET", f"availability?date={date}&party={party}"), 200)
        return [slot[field][11:16] for slot in answer["slots"]]

    def sheet(self, date=FRIDAY):
        return expect(self.call("GET", f"sheet?date={date}"), 200)["bookings"]

    def set_joins(self, *joins):  # from stage 4
        """Each is (tables, min, max), with one-letter table names."""
        listed = [{"tables": list(tables), "min": low, "max": high} for tables, low, high in joins]
        return self.call("PUT", "joins", {"joins": listed})

    def queue(self, start, party=2):  # from stage 5
        return expect(self.ask_for(start, party, at="waitlist"), 201, status="waiting")

    def poll(self, entry, status, **fields):  # from stage 5
        return expect(self.call("GET", f"waitlist/{entry['id']}"), 200, status=status, **fields)

    def reply(self, entry, verb, key=None):  # from stage 5
        return self.call("POST", f"waitlist/{entry['id']}/{verb}", key=key)

    def upload(self, text):  # from stage 6
        return expect(self.call("POST", "diary", text), 200)["results"]


def open_venue(server, **details):
    venue = plan(**details)
    expect(server.request("POST", "/venues", venue), 201)
    return App(server, venue["id"])
