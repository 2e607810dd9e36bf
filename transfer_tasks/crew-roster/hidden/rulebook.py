# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""The requirements worked out from their plain definitions, with no thought for speed."""

from collections import defaultdict, namedtuple
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import pairwise
from zoneinfo import ZoneInfo

from support import D, H, M

ZONES = {
    "lis": "Europe/Lisbon",
    "opo": "Europe/Lisbon",
    "mad": "Europe/Madrid",
    "jfk": "America/New_York",
    "bos": "America/New_York",
    "yyz": "America/Toronto",
    "nrt": "Asia/Tokyo",
    "ldh": "Australia/Lord_Howe",
}
# Every curfew and every offset in these cases is a whole number of quarter hours.
QUARTER = 15 * M
Flight = namedtuple("Flight", "filed id block origin to aircraft trip")


@cache
def face(zone, quarter):
    return datetime.fromtimestamp(quarter * QUARTER, ZoneInfo(zone)).strftime("%H:%M")


@cache
def night_of(zone, day):
    evening = date(1970, 1, 1) + timedelta(day)
    ends = (evening, time(22)), (evening + timedelta(1), time(8))
    return tuple(datetime.combine(*end, ZoneInfo(zone)).timestamp() for end in ends)


def common(one, other):
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def nights_in(zone, span):
    days = range(span[0] // D - 2, min(span[1] // D + 2, span[0] // D + 9))
    return sum(common(span, night_of(zone, day)) >= 8 * H for day in days)


def owed(length):
    return min(max(length, 10 * H), 16 * H)


def gap(first, second):
    return second.filed - first.filed - first.block


def closed(curfews, airport, moment):
    if airport not in curfews:
        return False
    (shut, reopened), shown = curfews[airport], face(ZONES[airport], moment // QUARTER)
    return shut <= shown < reopened if shut < reopened else shown >= shut or shown < reopened


class Outlook:
    """Expected times and duties, for given seats (member, leg) and delays."""

    def __init__(self, airline, seats, delays):
        self.bases, self.leaves, self.lines = airline.bases, {}, defaultdict(list)
        aboard, last_flown = defaultdict(list), {}
        for crew, leg in seats:
            aboard[leg].append(crew)
        for leg in sorted(airline.legs.values()):
            bounds = [leg.filed + delays.get(leg.id, 0)]
            if inbound := last_flown.get(leg.aircraft):
                bounds.append(self.lands(inbound) + (30 * M if inbound.to == leg.origin else 3 * H))
            for crew in aboard[leg.id]:
                line = self.lines[crew]
                if line and gap(line[-1][-1], leg) < 6 * H:
                    bounds.append(self.lands(line[-1][-1]) + 20 * M)
                    line[-1].append(leg)
                    continue
                if line:
                    report, release = self.span(line[-1])
                    bounds.append(release + owed(release - report) + H)
                line.append([leg])
            moment = max(bounds)
            while True:
                if closed(airline.curfews, leg.origin, moment):
                    moment += QUARTER - moment % QUARTER
                elif closed(airline.curfews, leg.to, moment + leg.block):
                    moment += QUARTER - (moment + leg.block) % QUARTER
                else:
                    break
            self.leaves[leg.id], last_flown[leg.aircraft] = moment, leg

    def lands(self, leg):
        return self.leaves[leg.id] + leg.block

    def span(self, duty):
        return self.leaves[duty[0].id] - H, self.lands(duty[-1]) + 30 * M

    def duties(self, crew):
        body, rests, spans, flying, stay, listed = ZONES[self.bases[crew]], [], [], [], [], []
        for before, duty in pairwise([None, *self.lines.get(crew, [])]):
            report, release = self.span(duty)
            if before:
                zone, rest = ZONES[before[-1].to], (spans[-1][1], report)
                stay = [*(stay if stay and stay[0][0] == zone else []), (zone, nights_in(zone, rest))]
                if sum(nights for _, nights in stay) >= 3:
                    body = zone
            else:
                zone, rest = ZONES[duty[0].origin], (0, report)
            rests.append((zone, rest))
            spans.append((report, release))
            flying += [(self.leaves[leg.id], self.lands(leg)) for leg in duty]
            limit = 13 * H if "06:00" <= face(body, report // QUARTER) < "18:00" else 11 * H
            limit -= min(30 * M * len(duty[2:]), 2 * H)
            week = (release - 168 * H, release)
            inside = [(zone, (max(start, week[0]), end)) for zone, (start, end) in rests if end > week[0]]
            months = [(self.lands(leg) - 672 * H, self.lands(leg)) for leg in duty]
            tests = {
                "connection": any(gap(a, b) < 20 * M for a, b in pairwise(duty)),
                "length": release - report > limit,
                "month": any(sum(common(month, part) for part in flying) > 100 * H for month in months),
                "place": any(a.to != b.origin for a, b in pairwise((before or [])[-1:] + duty)),
                "recovery": not any(s[1] - s[0] >= 36 * H and nights_in(zone, s) >= 2 for zone, s in inside),
                "rest": before
                and gap(before[-1], duty[0]) - 90 * M
                < owed(before[-1].filed + before[-1].block - before[0].filed + 90 * M),
                "week": sum(common(week, part) for part in spans) > 60 * H,
            }
            legs, breaks = [leg.id for leg in duty], [rule for rule in tests if tests[rule]]
            listed.append((legs, report, release, body, limit, breaks))
        return listed

    def breaches(self):
        return {
            (crew, duty[0][0], rule) for crew in self.lines for duty in self.duties(crew) for rule in duty[-1]
        }

    def shows(self, crew, leg, rule):
        return any(leg in duty[0] and rule in duty[-1] for duty in self.duties(crew))
