# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
import itertools
import random
from collections import Counter

import pytest
from books import office, worst_case


class Firm:
    def __init__(self, bench, credit=1000, **options):
        self.gateway = office(bench, **options)
        self.credit(credit)

    def credit(self, wh):
        self.gateway.do("credit", account="acme", wh=wh)

    def permit(self, charger="a", **permits):
        for card, wh in permits.items():
            self.gateway.do("permit", card=card, account="acme", charger=charger, wh=wh)

    def list(self, charger="a", **permits):
        self.permit(charger, **permits)
        return self.gateway.do("list", charger=charger)["caps"]

    def report(self, number, version, charger="a", **drawn):
        self.gateway.do("report", charger=charger, number=number, version=version, drawn=drawn)
        return self.exposure()

    def exposure(self):
        return self.gateway.do("exposure", account="acme")["exposure"]

    def open_at(self, card):
        return self.gateway.do("card", card=card)["open_at"]


@pytest.mark.case("R7.2", "R7.3", "R7.4", "R7.5", "F8", capability="authority")
def test_what_the_office_may_not_do(bench):
    firm = Firm(bench)
    firm.list(ida=100)
    firm.list("b", max=100)
    refusal, report = firm.gateway.refusal, {"charger": "a", "number": 1, "version": 1}
    firm.gateway.do("credit", account="other", wh=5)
    assert refusal("permit", card="ida", account="other", charger="b", wh=5) == "conflict"
    assert refusal("report", **report, drawn={"max": 1}) == "unknown"
    firm.report(1, 1, ida=0)
    firm.report(1, 1)
    assert refusal("report", **report, drawn={"ida": 1}) == "conflict"
    for _ in range(2):
        firm.gateway.do("revoke", card="ida")
    assert refusal("permit", card="ida", account="acme", charger="a", wh=5) == "revoked"


@pytest.mark.case("R7.8", "R7.11", "R7.12", "F9", capability="authority")
def test_the_same_money_is_not_promised_twice(bench):
    firm = Firm(bench, 250)
    assert firm.list("b", zoe=100) == {"zoe": 100}
    assert firm.list(max=100, ida=100, zoe=100) == {"ida": 100, "max": 50}
    firm.report(1, 1, ida=30)
    assert firm.list() == {}
    firm.credit(300)
    assert firm.list() == {"ida": 130, "max": 70}
    assert firm.gateway.read("exposure", "credit", "reported", "exposure", account="acme") == (300, 30, 300)


@pytest.mark.case("R7.1", "R7.12", capability="authority")
def test_an_overdrawn_account_keeps_what_is_already_out(bench):
    firm = Firm(bench)
    firm.list(ida=100)
    firm.list(ida=20)
    firm.credit(10)
    assert firm.list(ida=500) == {"ida": 100}
    assert firm.exposure() == 100


@pytest.mark.case("R7.3", "R7.9", "R7.6", capability="authority")
def test_a_stolen_card_is_open_until_each_charger_has_said_otherwise(bench):
    firm = Firm(bench)
    for charger in "cab":
        firm.list(charger, ida=100)
    firm.gateway.do("revoke", card="ida")
    for charger in "abc":
        assert firm.list(charger) == {"ida": 0}
    assert firm.report(1, 0, "a") == 300
    assert firm.open_at("ida") == ["a", "b", "c"]
    firm.report(1, 1, "b", ida=100)
    assert firm.report(5, 2, "c") == 300
    assert firm.open_at("ida") == ["a"]


@pytest.mark.case("R7.13", "R7.14", capability="unreliable-peers")
def test_a_list_undoes_one_that_may_have_arrived(bench):
    firm = Firm(bench)
    firm.list(ida=100, max=100, zoe=100)
    firm.report(1, 1)
    assert firm.list(ida=50) == {"ida": 50}
    firm.permit(max=5)
    assert firm.list(ida=100, max=100) == {"ida": 100}
    assert firm.list() == {"ida": 100}
    firm.report(7, 3)
    firm.report(2, 2)
    assert firm.list() == {}


@pytest.mark.case("R7.6", "R7.7", capability="ordering")
def test_a_missing_report_keeps_its_money_tied_up(bench):
    firm = Firm(bench)
    firm.list(ida=100)
    firm.list(ida=0)
    assert firm.report(2, 2) == 100
    assert firm.report(1, 1, ida=30) == 30


@pytest.mark.case("R7.7", capability="authority")
def test_a_hole_hides_only_the_caps_of_its_own_time(bench):
    firm = Firm(bench)
    for wh in (500, 40, 300, 0):
        firm.list(ida=wh)
    firm.report(1, 2)
    firm.report(3, 2)
    assert firm.report(4, 4) == 40


@pytest.mark.case("R7.6", "R7.7", capability="authority")
def test_a_later_drawing_shows_how_little_a_hole_hid(bench):
    firm = Firm(bench)
    for wh in (500, 40, 0):
        firm.list(ida=wh)
    assert firm.report(2, 2) == 500
    assert firm.report(3, 3, ida=10) == 40


@pytest.mark.case("R7.6", "R7.7", capability="conservation")
def test_drawings_after_a_hole_come_on_top_of_what_it_hid(bench):
    firm = Firm(bench)
    firm.list(ida=100)
    firm.report(2, 1)
    firm.list(ida=400)
    firm.list(ida=0)
    assert firm.report(3, 3, ida=25) == 125


@pytest.mark.case("R7.6", "R7.7", capability="conservation")
def test_a_drawing_at_the_edge_of_a_hole_is_not_counted_twice(bench):
    firm = Firm(bench)
    firm.list(ida=300)
    firm.list(ida=100)
    firm.report(2, 2)
    firm.list(ida=0)
    assert firm.report(4, 3, ida=25) == 100


@pytest.mark.case("R7.10", "R7.15", "R7.13", capability="authority")
def test_a_kill_at_each_write_of_a_list(bench):
    firm, version = Firm(bench, 10**6, tripwire=bench.tripwire()), 0
    for point in itertools.count(1):
        firm.permit(ida=1000 * point)
        reply = firm.gateway.cut_off_at(point, "list", charger="a")
        exposure = firm.exposure()
        firm.permit(ida=0)
        after = firm.gateway.do("list", charger="a")
        made = after["version"] == version + 2
        assert made or (after["version"] == version + 1 and not reply)
        assert (exposure, after["caps"]) == ((1000 * point, {"ida": 0}) if made else (0, {}))
        version = after["version"]
        firm.report(point, version)
        if reply:
            break


def a_season(bench, seed, chargers, losing):
    dice, credit, cards = random.Random(seed), 60, ("ida", "max")
    firm = Firm(bench, credit)
    places = list(itertools.product(chargers, cards))
    caps, permits, totals, fresh = {place: [0] for place in places}, Counter(), Counter(), Counter()
    held, written, heard, flying = Counter(), Counter(), {charger: {} for charger in chargers}, []

    def worst(charger, card):
        return worst_case(caps[charger, card], {n: (v, d[card]) for n, (v, d) in heard[charger].items()})

    worsts = dict.fromkeys(places, 0)
    for _ in range(110):
        (charger, card), roll = dice.choice(places), dice.random()
        if roll < 0.35:
            permits[charger, card] = dice.choice([0, 2, 5, 14])
            told, patch = firm.list(charger, **{card: permits[charger, card]}), {}
            floor = max((version for version, _ in heard[charger].values()), default=0)
            for card in cards:
                place = charger, card
                reported = sum(drawn[card] for _, drawn in heard[charger].values())
                reach = worsts[place] + max(credit - sum(worsts.values()), 0)
                caps[place].append(min(permits[place] and reported + permits[place], reach))
                worsts[place] = max(worsts[place], caps[place][-1])
                if len(set(caps[place][floor:])) > 1:
                    patch[card] = caps[place][-1]
            assert told == patch
        elif roll < 0.75:
            drawn = min(
                dice.randint(0, 2), max(caps[charger, card][held[charger]] - totals[charger, card], 0)
            )
            totals[charger, card] += drawn
            fresh[charger, card] += drawn
            held[charger] = max(held[charger], len(caps[charger, card]) - dice.randint(1, 2))
            written[charger] += 1
            drawings = {card: fresh.pop((charger, card), 0) for card in cards}
            if dice.random() > losing:
                flying.append((charger, written[charger], held[charger], drawings))
        elif flying:
            charger, number, version, drawings = flying.pop(dice.randrange(len(flying)))
            heard[charger][number] = version, drawings
            worsts.update({(charger, card): worst(charger, card) for card in cards})
            assert firm.report(number, version, charger, **drawings) == sum(worsts.values())


@pytest.mark.case("R7.6", "R7.8", "R7.12", "R7.13", "R7.14", "F9", capability="ordering")
def test_a_season_of_shuffled_reports(bench):
    a_season(bench, 71, "ab", 0)


@pytest.mark.case("R7.7", "R7.12", "R7.14", "F9", capability="authority")
def test_a_season_of_lost_reports(bench):
    a_season(bench, 72, "a", 0.3)
