# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Seeded histories, with every answer compared to the books in longhand."""

import random

import pytest
from longhand import Longhand, leeways
from ministry import Ministry
from mishaps import whole_or_nothing
from support import (
    HOLDERS,
    Auction,
    accepted,
    deal,
    entry,
    grant,
    landing,
    open_books,
    periods_body,
    refusal,
    rules_body,
    slip,
    terms,
    void,
)

HOURS = 24


class History:
    def __init__(self, bench, seed, length, carry, leases=False, kills=False):
        self.office = open_books(bench, wired=kills, length=length, carry=carry)
        self.paper = Longhand({"cod": (length, carry), "ling": (10**6, 0)}, HOLDERS, HOURS + 3 * length)
        self.dice, self.leases, self.kills = random.Random(seed), leases, kills
        self.seasons = HOURS // length + 1
        self.auction = Auction(bench.data / "tally")
        self.serial = 0
        self.submit([grant(holder, self.hour(), 60, self.stock()) for holder in HOLDERS * 3])

    def hour(self):
        return self.dice.randrange(HOURS)

    def stock(self):
        return self.dice.choice(["cod"] * 5 + ["ling"])

    def some_terms(self, most):
        hour = self.hour()
        until = self.dice.randint(hour + 1, HOURS) if self.leases and self.dice.random() < 0.4 else None
        chosen = terms(*self.dice.sample(HOLDERS, 2), hour, self.dice.randint(1, most), self.stock())
        return chosen | {"until": until} if until else chosen

    def request(self, path, body, method="POST"):
        """The longhand books must have had the request already."""
        self.serial += 1
        if not self.kills:
            return self.office.send(path, body, method)
        key, walks = f"k{self.serial}", self.paper.walk()
        places = [(holder, hour, stock) for holder, stock in walks for hour in (HOURS // 2, HOURS)]
        after = [walks[holder, stock][hour] for holder, hour, stock in places]

        def look():
            return [self.office.kept_and_lapsed(*place) for place in places]

        whole_or_nothing(self.office, look, after, path, body, method, key)
        return self.office.keyed(key, path, body, method)

    def submit(self, batch):
        harms = self.paper.file(batch)
        answer = self.request("/entries", {"entries": batch})
        if harms:
            assert refusal(answer) == "short", batch
            assert tuple(answer.json()[field] for field in ("holder", "stock", "hour")) in harms, batch
        else:
            assert accepted(answer)["filed"] == len(batch)

    def facts(self):
        make = self.dice.choice((grant, grant, landing))
        self.submit([make(self.dice.choice(HOLDERS), self.hour(), self.dice.randint(1, 70), self.stock())])

    def trades(self):
        self.submit([entry("transfer", **self.some_terms(15)) for _ in range(self.dice.randint(1, 3))])

    def voids(self):
        batch = [void(id) for id in self.dice.sample(list(self.paper.live), self.dice.randint(1, 2))]
        batch += [grant(self.dice.choice(HOLDERS), self.hour(), 30)]
        self.submit(batch + [entry("transfer", **self.some_terms(9))] * self.dice.randint(0, 1))

    def room(self):
        asked = self.some_terms(1)
        lease = {"to": asked["to"], "until": asked.get("until")} if self.leases else {}
        kg = self.office.room(asked["from"], asked["hour"], asked["stock"], **lease)
        before, papers = self.paper.walk(), self.paper.papers()
        assert not self.paper.harms(before, [*papers, asked | {"kg": kg}]), asked
        assert kg == 10**9 or self.paper.harms(before, [*papers, asked | {"kg": kg + 1}]), asked
        if 0 < kg < 10**9:
            self.submit([entry("transfer", **asked | {"kg": kg + self.dice.choice((0, 1, 1))})])

    def deals(self):
        while len(self.paper.waiting) > 2:
            self.request(f"/deals/{self.paper.waiting.pop(0)['id']}/withdraw", {})
        new = []
        for n in range(3):
            first = self.some_terms(12)
            onward = first | {
                "from": first["to"],
                "to": self.dice.choice([h for h in HOLDERS if h != first["to"]]),
            }
            new += [deal(f"d{self.serial}-{n}", first), deal(f"o{self.serial}-{n}", onward)][: 2 - n // 2]
        self.dice.shuffle(new)
        self.office.lodge(*new)
        self.paper.waiting += new
        expected = self.paper.settle()
        assert accepted(self.request("/settlements", {}))["settled"] == expected

    def rules(self):
        seasons = sorted(self.dice.sample(range(self.seasons), 2))
        bases = ("held", self.dice.choice(("held", "granted")))
        rules = [
            (season, self.dice.choice((7, 33, 80, 100)), basis)
            for season, basis in zip(seasons, bases, strict=True)
        ]
        self.paper.rules["cod"] = rules
        accepted(self.request("/stocks/cod/rules", rules_body(*rules), "PUT"))

    def pools(self):
        member, *others = self.dice.sample(HOLDERS, 4)
        hours = sorted(self.dice.sample(range(HOURS), self.dice.randint(1, 3)))
        self.paper.periods[member] = periods = [(hour, self.dice.choice([*others, None])) for hour in hours]
        accepted(self.request(f"/holders/{member}/pools", periods_body(*periods), "PUT"))

    def slips(self):
        ticket, kg, issue = self.dice.choice("ABC"), self.dice.randrange(30), self.dice.randint(1, 4)
        self.paper.slips.append(new := slip(ticket, kg, issue, self.dice.choice(HOLDERS), self.hour()))
        accepted(self.request("/slips", {"slips": [new]}))

    def dockets(self):
        self.auction.do(
            f"sell PD7 {self.hour()} {self.dice.choice(HOLDERS)}",
            f"land {self.dice.choice('ABC')} PD7 cod {self.hour()} {self.dice.randrange(30)}g",
        )
        fields = ("docket", "holder", "stock", "hour", "kg")
        self.paper.dockets = [dict(zip(fields, row, strict=True)) for row in self.auction.show()]
        accepted(self.request("/tally/pull", {}))

    def sailings(self):
        walks, papers, holder = self.paper.walk(), self.paper.papers(), self.dice.choice(HOLDERS)
        of_account = {name: leeways(walks[name, "cod"]) for name in HOLDERS}
        leeway = [of_account[self.paper.account(holder, hour)][hour] for hour in range(HOURS + 5)]
        first, last = sorted(self.dice.choices(range(HOURS + 5), k=2))
        kg = max(leeway[first : last + 1])
        best = leeway.index(kg, first)
        assert self.office.haul(holder, first, last) == (kg, best)
        assert not self.paper.harms(walks, [*papers, landing(holder, best, kg)])
        assert self.paper.harms(walks, [*papers, landing(holder, best, kg + 1)])
        wanted = self.dice.randint(1, kg + 3)
        hours = (hour for hour in range(first, last + 1) if leeway[hour] >= wanted)
        assert self.office.sailing(holder, wanted, first, last) == next(hours, None)

    def compare(self, holder):
        walks, hour, season = self.paper.walk(), self.hour(), self.dice.randrange(self.seasons + 1)
        assert self.office.kept_and_lapsed(holder, hour) == walks[holder, "cod"][hour]
        assert self.office.statement(holder, season) == self.paper.statement(walks, holder, "cod", season)

    def play(self, rounds, steps):
        for _ in range(rounds):
            for step in self.dice.sample(steps.split(), len(steps.split())):
                getattr(self, step)()
            self.compare(self.dice.choice(HOLDERS))
        kept = sum(sum(self.office.kept_and_lapsed(holder, 999_999)) for holder in HOLDERS)
        signs = {"granted": 1, "landed": -1, "traded": 0}
        assert kept == sum(signs[key[3]] * kg for key, kg in self.paper.figures().items() if key[1] == "cod")


@pytest.mark.case("R2.6", "R2.7", "R2.9", "R2.10", "R2.12", "R3.4", "F2", "F3", capability="conservation")
def test_a_history_of_sales_and_voids(bench):
    History(bench, 21, length=4, carry=60).play(25, "facts facts trades voids room room")


@pytest.mark.case("R4.2", "R4.3", "R4.8", "R4.9", "R4.10", "R4.11", capability="conservation")
def test_a_history_of_leases_and_settlements(bench):
    History(bench, 41, length=6, carry=45, leases=True).play(18, "facts facts trades room deals")


@pytest.mark.case("R8.4", "R8.6", "R8.7", "R8.8", "R8.9", capability="conservation")
def test_a_history_of_changing_rules(bench):
    History(bench, 81, length=3, carry=20, leases=True).play(
        16, "facts facts voids room room room deals rules"
    )


@pytest.mark.case("R9.3", "R9.6", "R9.7", "R9.8", "R9.9", "R9.10", "R9.11", "F10", capability="migration")
def test_a_history_of_pools_with_everything_else(bench):
    history = History(bench, 91, length=5, carry=50, leases=True)
    history.play(14, "facts facts trades voids room room deals rules pools slips dockets")


@pytest.mark.case("R3.10", "R4.12", "R7.9", "R8.5", "R9.12", "R9.13", capability="idempotency")
def test_a_history_with_a_kill_at_every_write(bench):
    history = History(bench, 7, length=6, carry=50, leases=True, kills=True)
    history.play(1, "voids deals rules pools slips dockets")
    figures = {key: kg for key, kg in history.paper.figures().items() if key[3] != "granted"}
    assert Ministry(bench).run(figures) == 0


@pytest.mark.case("R10.1", "R10.2", "R10.3", "R10.5", capability="conservation")
def test_a_history_of_skippers_who_ring_up(bench):
    history = History(bench, 101, length=3, carry=70, leases=True)
    history.play(10, "facts facts trades voids rules pools slips dockets sailings sailings sailings")
