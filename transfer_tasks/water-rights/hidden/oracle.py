# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""The stages' rules done the slow way: every day from the first, a unit at a time."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction
from functools import cache
from itertools import accumulate, product
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("America/Denver")


@cache
def shifted(day, days):
    return str(date.fromisoformat(day) + timedelta(days))


def start_of(day):
    return datetime.combine(date.fromisoformat(day), time(6), ZONE).astimezone(UTC)


@cache
def hours_of(day):
    return (start_of(shifted(day, 1)) - start_of(day)) // timedelta(hours=1)


def identity(entry):
    return entry["kind"], (entry["point"], entry["day"]) if entry["kind"] == "reading" else entry["id"]


def in_force(entry, day):
    return entry["from"] <= day <= entry.get("to", "9999")


@cache
def standings(priorities, pairs):
    behind = set(pairs)
    while more := {(a, d) for a, b in behind for c, d in behind if b == c} - behind:
        behind |= more
    standing = {name: (priority, 0) for name, priority in priorities}
    while True:
        before = dict(standing)
        for a, b in pairs:
            standing[a] = max(standing[a], (standing[b][0], standing[b][1] + ((b, a) not in behind)))
        if standing == before:
            return standing


class Model:
    """The book at one version. `figures` are those of the loggers and the staff book, by point and day."""

    def __init__(self, first, entries, figures=None):
        self.first = first
        counting = {identity(e): e for e in sorted(entries, key=lambda e: e.get("revision", 1))}
        self.points, self.rights, readings, self.decrees, self.deals, self.canals = (
            {key: e for (kind, key), e in counting.items() if kind == wanted and not e.get("void")}
            for wanted in ("point", "right", "reading", "decree", "agreement", "canal")
        )
        self.figures = {**(figures or {}), **{key: e["volume"] for key, e in readings.items()}}
        self.rows, self.gauged, self.next_slug = {}, {}, first
        self.carried, self.seepage = {}, Counter()

    def course(self, point):
        below = self.points[point].get("downstream")
        return [point, *(self.course(below) if below else [])]

    def is_sound(self):
        """For rivers without loops or unknown names."""
        for right in self.rights.values():
            if "returns" in right and right["returns"]["point"] not in self.course(right["point"])[1:]:
                return False
            if "seeps" in right and self.lead(right["seeps"]["point"]) > self.lead(right["point"]):
                return False
            if "backed_by" in right:
                pond = self.rights[right["backed_by"]["pond"]]
                if "pond" not in pond or right["point"] not in self.course(pond["point"]):
                    return False
        return all(self.lead(c["outfall"]) <= self.lead(c["intake"]) for c in self.canals.values())

    def district(self, point):
        links = [{name, p["downstream"]} for name, p in self.points.items() if "downstream" in p]
        links += [{canal["intake"], canal["outfall"]} for canal in self.canals.values()]
        points = {point}
        while more := {end for link in links if link & points for end in link} - points:
            points |= more
        return {
            "points": points,
            "rights": {name for name, right in self.rights.items() if right["point"] in points},
            "canals": {name for name, canal in self.canals.items() if canal["intake"] in points},
        }

    def lead(self, point):
        return sum(self.points[name].get("travel", 0) for name in self.course(point))

    def inflow(self, point, day):
        while day >= self.first and (point, day) not in self.figures:
            day = shifted(day, -1)
        return self.figures[point, day] if day >= self.first else 0

    def terms(self, name, day):
        terms = dict(self.rights[name])
        for decree in sorted(
            self.decrees.values(), key=lambda d: (datetime.fromisoformat(d["signed"]), d["id"])
        ):
            if decree["right"] == name and in_force(decree, day):
                terms.update({term: decree[term] for term in ("rate", "holder", "volume") if term in decree})
        terms["need"] = self.need(terms, day)
        return terms

    def need(self, terms, day):
        opens, closes = terms.get("season", {"from": "01-01", "to": "12-31"}).values()
        tests = [opens <= day[5:], day[5:] <= closes]
        in_season = all(tests) if opens <= closes else any(tests)
        return terms["rate"] * hours_of(day) * (in_season and day >= self.first)

    def share(self, slug):
        own = {point: shifted(slug, -self.lead(point)) for point in self.points}
        course = {point: self.course(point) for point in self.points}
        inflow = {point: self.inflow(point, own[point]) for point in self.points}
        new = {point: inflow[point] + self.seepage[point, slug] for point in self.points}
        flow = {point: sum(new[p] for p in self.points if point in course[p]) for point in self.points}
        terms, rows, want = {}, {}, {}
        for name, right in self.rights.items():
            day = own[right["point"]]
            terms[name] = self.terms(name, day)
            yesterday = self.rows.get((name, shifted(day, -1)), {})
            used = 0 if day.endswith("10-01") else yesterday.get("used", 0)
            row = {"holder": terms[name]["holder"], "taken": 0, "returned": 0, "released": 0, "used": used}
            rows[name] = self.rows[name, day] = row
            limits = [terms[name]["need"]]
            if terms[name].get("volume") is not None:
                limits.append(terms[name]["volume"] - used)
            if "pond" in right:
                held = yesterday.get("stored", 0)
                lost = (held * right["pond"]["evaporation"] + 999) // 1000
                row.update(evaporated=lost, sent=0, stored=held - lost)
                limits.append(right["pond"]["capacity"] - row["stored"])
            want[name] = min(limits)
        deals = [d for d in self.deals.values() if in_force(d, own[self.rights[d["right"]]["point"]])]
        standing = standings(
            tuple((name, right["priority"]) for name, right in self.rights.items()),
            frozenset((deal["right"], deal["behind"]) for deal in deals),
        )

        gates, limits, refused = [], [], set()
        for name, canal in sorted(self.canals.items()):
            day = own[canal["intake"]]
            used = (
                0 if day.endswith("10-01") else self.carried.get((name, shifted(day, -1)), {}).get("used", 0)
            )
            self.carried[name, day] = {"carried": 0, "used": used}
            gates.append((self.carried[name, day], course[canal["intake"]], course[canal["outfall"]]))
            limits.append(min(self.need(canal, day), canal.get("volume", 10**20) - used))

        def reset_gates(lowered):
            """One more unit goes one way, so it moves no canal by more than one. Least first."""
            moves = [
                [step for step in (-1, 0, 1) if 0 <= row["carried"] + step <= limit]
                for (row, _, _), limit in zip(gates, limits, strict=True)
            ]
            for move in sorted(product(*moves), key=lambda move: (sum(move), move)):
                trial = dict(flow)
                for step, (_, drawn, fed) in zip(move, gates, strict=True):
                    for point in drawn if step else ():
                        trial[point] -= step
                    for point in fed if step else ():
                        trial[point] += step
                if all(trial[point] >= (point in lowered) for point in trial):
                    flow.update(trial)
                    for step, (row, _, _) in zip(move, gates, strict=True):
                        row["carried"] += step
                        row["used"] += step
                    return True
            return False

        def take_a_unit(name):
            row, drain = rows[name], terms[name].get("returns")
            back = (row["taken"] + 1) * drain["percent"] // 100 - row["returned"] if drain else 0
            lowered = course[terms[name]["point"]]
            if back:
                lowered = lowered[: lowered.index(drain["point"])]
            if name in refused or not (all(map(flow.get, lowered)) or (gates and reset_gates(lowered))):
                refused.add(name)
                return False
            for point in lowered:
                flow[point] -= 1
            row["taken"] += 1
            row["returned"] += back
            return True

        for place in sorted(set(standing.values())):
            rank = [name for name in rows if standing[name] == place]
            while True:
                queue = [(rows[n]["taken"] / terms[n]["rate"], n) for n in rank if rows[n]["taken"] < want[n]]
                if not any(take_a_unit(name) for _, name in sorted(queue)):
                    break
        for row in rows.values():
            row["used"] += row["taken"]
            if "stored" in row:
                row["stored"] += row["taken"]
        for name in sorted(rows, key=lambda name: (standing[name], name)):
            if backing := terms[name].get("backed_by"):
                pond, short = rows[backing["pond"]], terms[name]["need"] - rows[name]["taken"]
                arrivals = [min(short, n * (100 - backing["loss"]) // 100) for n in range(pond["stored"] + 1)]
                rows[name]["released"] = arrivals[-1]
                pond["sent"] += arrivals.index(arrivals[-1])
                pond["stored"] -= arrivals.index(arrivals[-1])
                for point in set(course[terms[backing["pond"]]["point"]]) - set(course[terms[name]["point"]]):
                    flow[point] += arrivals[-1]
        for point in self.points:
            self.gauged[point, own[point]] = {"inflow": inflow[point], "flow": flow[point]}
            if any("seeps" in right for right in self.rights.values()):
                self.gauged[point, own[point]]["seepage"] = self.seepage[point, slug]
        for name, right in self.rights.items():
            if seeps := right.get("seeps"):
                risen = [rows[name]["taken"] * share // 100 for share in accumulate([0, *seeps["percents"]])]
                for delay in range(1, len(risen)):
                    self.seepage[seeps["point"], shifted(slug, delay)] += risen[delay] - risen[delay - 1]

    def sheet(self, day):
        while any((point, day) not in self.gauged for point in self.points):
            self.share(self.next_slug)
            self.next_slug = shifted(self.next_slug, 1)
        rights = {name: self.rows[name, day] for name in self.rights}
        sheet = {"rights": rights, "points": {point: self.gauged[point, day] for point in self.points}}
        return sheet | (
            {"canals": {name: self.carried[name, day] for name in self.canals}} if self.canals else {}
        )

    def deliveries(self, days):
        """By day, right and holder."""
        return {
            (day, name, row["holder"]): row["taken"] + row["released"]
            for day in days
            for name, row in self.sheet(day)["rights"].items()
        }


def logged_figures(uploads, days):
    """`uploads` are (point, number, [(instant, rate)]). Minute by minute."""
    figures = {}
    for point in {upload[0] for upload in uploads}:
        own = [(number, samples) for name, number, samples in uploads if name == point]
        counting = sorted(
            (int(at.timestamp()) // 60, rate)
            for number, samples in own
            for at, rate in samples
            if not any(other > number and span[0][0] <= at <= span[-1][0] for other, span in own)
        )
        minutes = {}
        for (at, rate), (until, _) in zip(counting, counting[1:], strict=False):  # noqa: RUF007
            if until - at <= 360:
                minutes.update(dict.fromkeys(range(at, until), rate))
        for day in days:
            opens = int(start_of(day).timestamp()) // 60
            whole_day = range(opens, opens + 60 * hours_of(day))
            if all(map(minutes.__contains__, whole_day)):
                figures[point, day] = sum(map(minutes.get, whole_day)) // 60
    return figures


def staff_figures(listing, points, days):
    """From the lines that the old program prints."""
    sums, counts = Counter(), Counter()
    for line in listing:
        point, (day, clock, *flow) = "-".join(line[:20].lower().split()), line[20:].split()
        day = shifted(day, -1) if clock < "06:00" else day
        if flow and point in points and day in days:
            sums[point, day] += Fraction(flow[0])
            counts[point, day] += 1
    return {key: int(sums[key] / counts[key] * Fraction("101.94") * hours_of(key[1])) for key in counts}
