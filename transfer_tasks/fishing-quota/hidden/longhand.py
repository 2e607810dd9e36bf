# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""The books worked out in longhand: every hour walked, every set of deals tried."""

from collections import Counter, defaultdict
from itertools import combinations


def rank(slip):
    return slip["issue"], slip["kg"], slip["hour"], slip["holder"], slip["stock"]


def standing(slips):
    best = {slip["ticket"]: slip for slip in sorted(slips, key=rank)}
    return [best[ticket] for ticket in sorted(best)]


def legs(transfer):
    yield transfer["from"], transfer["to"], transfer["hour"]
    if transfer.get("until"):
        yield transfer["to"], transfer["from"], transfer["until"]


def leeways(walk):
    """For each step of a walk: a landing may take what every later step has, or what lapses before it."""
    found, least = [], float("inf")
    for balance, lapsed in reversed(walk):
        least = min(least, max(0, balance) + lapsed)
        found.append(least - lapsed)
    return found[::-1]


class Longhand:
    """It follows hours up to `horizon`, which must lie two turns past the last entry."""

    def __init__(self, stocks, holders, horizon):
        self.stocks, self.holders, self.horizon = stocks, holders, horizon
        self.live = {}
        self.settled = []
        self.waiting = []
        self.slips = []
        self.dockets = []
        self.rules = defaultdict(list)
        self.periods = defaultdict(list)

    def account(self, holder, hour):
        pools = [pool for start, pool in self.periods[holder] if start <= hour]
        return pools[-1] if pools and pools[-1] else holder

    def postings(self, papers):
        for paper in papers:
            stock, kg = paper["stock"], paper["kg"]
            if "from" in paper:
                for giver, taker, hour in legs(paper):
                    yield self.account(giver, hour), stock, hour, "traded", -kg
                    yield self.account(taker, hour), stock, hour, "traded", kg
            else:
                figure = "granted" if paper.get("kind") == "grant" else "landed"
                yield self.account(paper["holder"], paper["hour"]), stock, paper["hour"], figure, kg

    def papers(self, live=None):
        entries = (self.live if live is None else live).values()
        return [*entries, *self.settled, *standing(self.slips), *self.dockets]

    def figures(self, papers=None):
        sums = Counter()
        for holder, stock, hour, figure, kg in self.postings(self.papers() if papers is None else papers):
            sums[holder, stock, hour // self.stocks[stock][0], figure] += kg
        return sums

    def cap(self, sums, holder, stock, season):
        rules = [(0, self.stocks[stock][1], "granted"), *self.rules[stock]]
        _, carry, basis = [rule for rule in rules if rule[0] <= season][-1]
        kilos = sums[holder, stock, season, "granted"]
        if basis == "held":
            kilos = max(0, kilos + sums[holder, stock, season, "traded"])
        return kilos * carry // 100

    def walk(self, papers=None):
        """For each account, its balance and what has lapsed at each hour."""
        papers = self.papers() if papers is None else papers
        sums, walks = self.figures(papers), {}
        nets = defaultdict(lambda: [0] * (self.horizon + 1))
        for holder, stock, hour, figure, kg in self.postings(papers):
            nets[holder, stock][hour] += -kg if figure == "landed" else kg
        for holder in self.holders:
            for stock, (length, _) in self.stocks.items():
                balance, lapsed, walks[holder, stock] = 0, 0, []
                for hour, net in enumerate(nets[holder, stock]):
                    if hour and hour % length == 0 and balance > 0:
                        over = max(0, balance - self.cap(sums, holder, stock, hour // length - 1))
                        balance, lapsed = balance - over, lapsed + over
                    balance += net
                    walks[holder, stock].append((balance, lapsed))
        return walks

    def harms(self, before, papers):
        """All that `short` could name, if the books that walked as `before` became `papers`."""
        found = [
            (holder, stock, hour)
            for (holder, stock), hours in self.walk(papers).items()
            for hour, (balance, _) in enumerate(hours)
            if balance < 0 and balance < before[holder, stock][hour][0]
        ]
        earliest = min((harm[2] for harm in found), default=None)
        return [harm for harm in found if harm[2] == earliest]

    def file(self, batch):
        """Its harms. If there are none, it goes in."""
        with_facts = self.live | {each["id"]: each for each in batch if "holder" in each}
        struck = [each["of"] for each in batch if each["kind"] == "void"]
        for id in struck:
            if with_facts[id]["kind"] == "landing":
                del with_facts[id]
        whole = {id: each for id, each in with_facts.items() if id not in struck}
        whole |= {each["id"]: each for each in batch if each["kind"] == "transfer"}
        found = self.harms(self.walk(self.papers(with_facts)), self.papers(whole))
        if not found:
            self.live = whole
        return found

    def draws(self, deal):
        return {
            (self.account(giver, hour), transfer["stock"])
            for transfer in deal["transfers"]
            for giver, taker, hour in legs(transfer)
            if self.account(giver, hour) != self.account(taker, hour)
        }

    def settle(self):
        before, draws = self.walk(), [self.draws(deal) for deal in self.waiting]
        places = range(len(draws))
        for chosen in (each for size in range(len(draws), -1, -1) for each in combinations(places, size)):
            if any(
                draws[late] & draws[early] for late in chosen for early in range(late) if early not in chosen
            ):
                continue
            transfers = [transfer for place in chosen for transfer in self.waiting[place]["transfers"]]
            if not self.harms(before, self.papers() + transfers):
                break
        ids = [self.waiting[place]["id"] for place in chosen]
        self.settled += transfers
        self.waiting = [deal for deal in self.waiting if deal["id"] not in ids]
        return ids

    def statement(self, walks, holder, stock, season):
        sums, length, hours = self.figures(), self.stocks[stock][0], walks[holder, stock]
        opening = (
            min(hours[season * length - 1][0], self.cap(sums, holder, stock, season - 1)) if season else 0
        )
        closing = hours[min(self.horizon, (season + 1) * length - 1)][0]
        cap = self.cap(sums, holder, stock, season)
        figures = {figure: sums[holder, stock, season, figure] for figure in ("granted", "traded", "landed")}
        return {
            "opening": opening,
            **figures,
            "closing": closing,
            "cap": cap,
            "lapsing": max(0, closing - cap),
        }
