"""A gateway's view of the daemon. Unless a call says otherwise it is about the series `s`."""

import json
from datetime import UTC, datetime

T = 1_893_456_000  # 2030-01-01T00:00:00Z
FIGURES = "n sum min max first last"


def unix(text):  # from stage 3
    return int(datetime.fromisoformat(text + "Z").timestamp())


def pick(message, names):
    values = tuple(message[name] for name in names.split())
    return values if len(values) > 1 else values[0]


class Gateway:
    """The clock starts in 2031. `put`, `read` and `at` count their times from T."""

    def __init__(self, bench, **options):
        self.bench = bench
        bench.clock.set("2031-06-01T00:00:00Z")
        self.daemon = bench.serve(**options)

    def restart(self, **options):
        self.daemon.kill()
        self.daemon = self.bench.serve(**options)

    def at(self, seconds):
        self.bench.clock.set(datetime.fromtimestamp(T + seconds, UTC))

    def send(self, verb, **fields):
        return json.loads(self.daemon.ask(f"{verb} {json.dumps({'series': 's', **fields})}"))

    def do(self, verb, **fields):
        answer = self.send(verb, **fields)
        assert "error" not in answer, f"{verb}: {answer}"
        return answer

    def error(self, verb, **fields):
        return self.send(verb, **fields).get("error")

    def put(self, *entries, series="s"):
        return self.do("put", series=series, samples=[[T + time, *rest] for time, *rest in entries])

    def read(self, names, start=0, step=900, count=1, series="s"):
        answer = self.do("read", series=series, step=step, count=count, **{"from": T + start})
        return [pick(window, names) for window in answer["windows"]]

    def calendar(self, names, zone, date, count=1, unit="day", **more):  # from stage 3
        answer = self.do("calendar", zone=zone, date=date, count=count, unit=unit, **more)
        return [pick(window, names) for window in answer["windows"]]

    def sweep(self, now, **policy):  # from stage 4
        self.at(now)
        self.do("keep", **policy)
        return self.do("sweep")

    def load(self, content, zone="UTC", series="s"):  # from stage 5
        self.bench.write("card.frost", content)
        return self.do("load", path="card.frost", zone=zone, series=series)
