# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Judging the answer to a call: by trying every answer, or by finding no exchange that betters it."""

from collections import Counter
from itertools import accumulate, product

from oracle import in_force, shifted, standings
from support import answered, dated, dates


class Call:
    """`sheet` gives a day's figures, if the model is too slow for them."""

    def __init__(self, model, at, first, last, width, owed, sheet=None):
        self.query = {"point": at, "from": dated(first), "to": dated(last), "days": width, "volume": owed}
        self.width, self.owed, self.flows, self.able = width, owed, [], []
        sheet = sheet or model.sheet
        priorities = tuple((name, right["priority"]) for name, right in model.rights.items())
        ahead = {name: model.lead(right["point"]) - model.lead(at) for name, right in model.rights.items()}
        above = {name for name in model.points if at in model.course(name)}
        for day in dates(first, last):
            own = {name: shifted(day, -days) for name, days in ahead.items()}
            deals = [deal for deal in model.deals.values() if in_force(deal, own[deal["right"]])]
            standing = standings(priorities, frozenset((deal["right"], deal["behind"]) for deal in deals))
            able = []
            for name, right in model.rights.items():
                if right["point"] in above and own[name] >= model.first:
                    row = sheet(own[name])["rights"][name]
                    back = row["returned"] if right.get("returns", {}).get("point") in above else 0
                    able.append((standing[name], name, own[name], row["taken"] - back))
            self.able.append(sorted((source for source in able if source[3]), reverse=True))
            self.flows.append(sheet(day)["points"][at]["flow"])
        self.most = [sum(source[3] for source in able) for able in self.able]
        self.standings = sorted({source[0] for able in self.able for source in able})
        self.lacks = [
            min(owed - flow, most)
            for flow, most in zip(self.runs(self.flows), self.runs(self.most), strict=True)
        ]

    def runs(self, figures):
        sums = [0, *accumulate(figures)]
        return [sums[n + self.width] - sums[n] for n in range(len(sums) - self.width)]

    def spread(self, amounts):
        for able, amount in zip(self.able, amounts, strict=True):
            for standing, name, day, volume in able:
                if amount > 0:
                    yield day, name, min(amount, volume), standing
                amount -= volume

    def surplus(self, amounts):
        return [given - lack for given, lack in zip(self.runs(amounts), self.lacks, strict=True)]

    def by_trying_all(self):
        def hardship(amounts):
            lost = Counter()
            for *_, volume, standing in self.spread(amounts):
                lost[standing] += volume
            return [lost[standing] for standing in self.standings], amounts

        every = product(*(range(most + 1) for most in self.most))
        best = min((amounts for amounts in every if min(self.surplus(amounts)) >= 0), key=hardship)
        return sorted(cut[:3] for cut in self.spread(best))

    def exchanges(self, amounts):
        """One unit more on a day fills the runs from one boundary to another, and one less empties them."""
        count, moves = len(amounts), []
        weight = {s: (count + 2) ** (n + 2) for n, s in enumerate(reversed(self.standings))}
        for day, amount in enumerate(amounts):
            low, high = max(0, day - self.width + 1), min(len(self.lacks), day + 1)
            for standing, *_, volume in self.able[day]:
                price = weight[standing] + count - day
                moves += [(low, high, price)] * (0 <= amount < volume)
                moves += [(high, low, -price)] * (0 < amount <= volume)
                amount -= volume
        for run, spare in enumerate(self.surplus(amounts)):
            moves += [(run + 1, run, 0)] + [(run, run + 1, 0)] * (spare > 0)
        return moves

    def can_be_bettered(self, amounts):
        moves = self.exchanges(amounts)
        sweep = sorted(m for m in moves if m[0] < m[1]) + sorted(
            (m for m in moves if m[0] > m[1]), reverse=True
        )
        gain, source = [0] * (len(self.lacks) + 1), {}
        while True:
            before = list(gain)
            for start, end, price in sweep:
                if gain[start] + price < gain[end]:
                    gain[end], source[end] = gain[start] + price, start
            if gain == before:
                return False
            walked = {}
            for origin in source:
                place = origin
                while place in source and place not in walked:
                    walked[place], place = origin, source[place]
                if walked.get(place) == origin:
                    return True

    def judge(self, answer):
        cuts = [(cut["day"], cut["right"], cut["volume"]) for cut in answer["cuts"]]
        given = {cut[:2]: cut[2] for cut in cuts}
        amounts = [sum(given.get((day, name), 0) for _, name, day, _ in able) for able in self.able]
        assert cuts == sorted(cut[:3] for cut in self.spread(amounts)), "a slug is cut from the wrong rights"
        assert min(self.surplus(amounts)) >= 0, "a run is left short"
        assert not self.can_be_bettered(amounts), "another answer spares a senior, or cuts later"
        return cuts


def called(twin, at, first, last, width, owed, as_of=None):
    version = twin.latest if as_of is None else as_of
    call = Call(twin.models[version], at, first, last, width, owed)
    answer = answered(twin.get("/calls", call.query, as_of=as_of))
    assert answer["version"] == version
    return [(day[5:], name, volume) for day, name, volume in call.judge(answer)]
