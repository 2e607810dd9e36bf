# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
import random

import pytest
from costs import costs_in_proportion, costs_the_same
from support import DAY, HOUR, MINUTE, START, Bank, delivery, donation, promise, step
from twin import group_suits, share_out

FAR = START + 300 * DAY
WARD = {"o": "O-", "a": "A-", "b": "B-", "ab": "AB-"}


def minute(n):
    return START + HOUR + n * MINUTE


def shortage(bank, bags, promises, lacking):
    """The promises are accepted with the help of so many bags, which are then thrown away."""
    bank.admit(**WARD)
    extra = [f"gone-{promises[0]['id']}-{n}" for n in range(lacking)]
    bank.book(*bags, *(donation(id, expires=FAR) for id in extra))
    bank.promise(*promises)
    bank.post("/discards", bags=extra)


def plainly(bags, promises, deliveries=()):
    """The outlook, from the cover at every instant at which anything happens."""
    supplies = [*bags, *deliveries]
    ranked = sorted(promises, key=lambda p: p["until"] if p.get("urgent") else FAR + 1)
    lines = {}
    for at in sorted({START, *(p["until"] for p in promises), *(each["at"] for each in deliveries)}):
        fitting = {
            p["id"]: [
                n
                for n, bag in enumerate(supplies)
                if bag.get("at", START) <= at
                and bag["expires"] >= p["until"]
                and bag["ml"] >= p.get("ml", 1)
                and group_suits("red", bag["group"], WARD[p["patient"]])
            ]
            for p in ranked
            if p["until"] > at
        }
        for id, cover in share_out(fitting, {p["id"]: p["count"] for p in ranked}).items():
            line = lines.setdefault(id, [(at, cover)])
            if line[-1][1] != cover:
                line.append((at, cover))
    return [(id, line[0][1], *line[1:]) for id, line in lines.items()]


@pytest.mark.case("R12.1", "R12.2", "R12.3", capability="time")
def test_the_edges_of_lapses_and_deliveries(bench):
    bank = Bank(bench)
    promises = [promise(id, "a", 2, minute(n)) for id, n in (("p", 5), ("twin", 5), ("q", 9))]
    bank.book(donation("z"), donation("z2"))
    bank.work(step("z z2", pool=600))
    shortage(bank, [donation("x", expires=minute(9)), donation("y", expires=minute(9) - 1)], promises, 4)
    bank.describe("a", "A-", antibodies=["K"], avoid=["d-z"])
    useless = [
        delivery(minute(1), antigens=["K"]),
        delivery(minute(1), product="plasma"),
        delivery(minute(9)),
    ]
    outlook = bank.outlook(*useless, delivery(minute(5)), delivery(minute(5), expires=minute(8)))
    assert outlook == [("p", 2), ("twin", 0), ("q", 0, (minute(5), 2))]
    assert bank.outlook(*[delivery(minute(2))] * 2)[1] == ("twin", 0, (minute(2), 2))
    assert bank.outcome("/outlook", deliveries=[delivery(minute(1), expires=minute(1))]) == "invalid"
    assert bank.cover() == [("p", 2, 2), ("twin", 2, 0), ("q", 2, 0)]


@pytest.mark.case("R12.1", "R12.2", "R12.3", capability="graphs")
def test_seeded_shortages_against_the_plain_definition(bench):
    bank, groups = Bank(bench), list(WARD.values())
    for seed in range(10):
        dice = random.Random(seed)

        def terms(dice=dice):
            return {"expires": minute(dice.randint(8, 24)), "ml": dice.choice((200, 300))}

        bags = [donation(f"b{seed}-{n}", dice.choice(groups), **terms()) for n in range(dice.randint(4, 24))]
        promises = [
            promise(
                f"p{seed}-{n}", dice.choice([*WARD, "ab"]), dice.randint(1, 3), minute(dice.randint(1, 20))
            )
            | {"ml": dice.choice((1, 1, 250)), "urgent": dice.random() < 0.2}
            for n in range(14)
        ]
        shortage(bank, bags, promises, sum(each["count"] for each in promises))
        coming = [delivery(minute(dice.randint(0, 7)), dice.choice(groups), **terms()) for _ in range(8)]
        assert bank.outlook() == plainly(bags, promises), seed
        assert bank.outlook(*coming) == plainly(bags, promises, coming), seed
        for each in promises:
            bank.post(f"/promises/{each['id']}/cancel")
        bank.post("/discards", bags=[bag["id"] for bag in bags])


def grows_gently(bench, scene, large):
    """`scene(size, dice)` gives bags, promises, the bags lacking and deliveries.

    The large outlook is then checked by letting a part of it come to pass.
    """
    last = {}

    def build(bank, size):
        bags, promises, lacking, deliveries = scene(size, random.Random(12))
        shortage(bank, bags, promises, lacking)
        last.update(bank=bank, deliveries=deliveries)

        def turn(n):
            # Something changes each time, so that no answer can be kept for the next.
            bank.book(donation(f"fresh{n}", expires=START + 1 + n))
            if n:
                last["outlook"] = bank.outlook(*deliveries)

        return turn

    costs_in_proportion(bench, build, large, ratio=16)
    bank, lines = last["bank"], {id: line for id, *line in last["outlook"]}
    instants = sorted(at for _, *changes in lines.values() for at, _ in changes)
    then = instants[len(instants) // 2]
    bank.wait(then - bank.now)
    bank.switch_on()
    if come := [each for each in last["deliveries"] if each["at"] <= then]:
        bank.book(*(donation(f"come{n}", expires=each["expires"]) for n, each in enumerate(come)))
    for id, _, cover in bank.cover():
        first, *changes = lines[id]
        assert cover == [first, *(later for at, later in changes if at <= then)][-1], id


def red(prefix, group, expiries):
    return [donation(f"{prefix}{n}", group, expires=expires) for n, expires in enumerate(expiries)]


def wishes(prefix, patient, untils):
    return [promise(f"{prefix}{n}", patient, until=until) for n, until in enumerate(untils)]


@pytest.mark.case("R12.4", capability="graphs")
def test_four_groups_with_ranks_and_dates_at_random(bench):
    def scene(size, dice):
        groups = list(WARD.values())
        dates = [minute(dice.randrange(size // 2, size + size // 4)) for _ in range(size // 2)]
        bags = [donation(f"b{n}", dice.choice(groups), expires=date) for n, date in enumerate(dates)]
        untils = map(minute, dice.sample(range(size), size))
        return (
            bags,
            [promise(f"p{n}", dice.choice([*WARD]), until=at) for n, at in enumerate(untils)],
            size,
            [],
        )

    grows_gently(bench, scene, 960)


@pytest.mark.case("R12.4", capability="graphs")
def test_each_lapse_is_weighed_against_another_groups_staircase(bench):
    """The AB promises straddle the A bags and the top of a staircase of B bags, of which none is spare."""

    def scene(size, dice):
        part = size // 3
        stairs = [minute(part + n) for n in range(part)]
        bags = red("a", "A-", [FAR] * part) + red("b", "B-", [*stairs[1:], FAR])
        promises = wishes("pa", "a", map(minute, range(part))) + wishes("pb", "b", stairs[::-1])
        return bags, promises + wishes("pab", "ab", stairs[-1:] * part), part, []

    grows_gently(bench, scene, 1800)


@pytest.mark.case("R12.4", capability="graphs")
def test_a_few_great_promises_gain_one_bag_at_a_time(bench):
    def scene(size, dice):
        half = size // 2
        bags = red("b", "O-", [minute(size + n) for n in range(half)])
        great = [promise(f"g{n}", id, half // 2, minute(size + n * half // 2)) for n, id in enumerate("ab")]
        return bags, wishes("p", "ab", map(minute, dice.sample(range(half), half))) + great, half, []

    grows_gently(bench, scene, 1600)


@pytest.mark.case("R12.5", capability="graphs")
def test_each_delivery_shifts_a_whole_staircase(bench):
    def scene(size, dice):
        part = size // 3
        stairs = [minute(n) for n in range(2 * part)]
        promises = wishes("p", "a", stairs[:0:-1]) + wishes("q", "b", stairs[:1] * part)
        bags = red("b", "O-", stairs[1:])
        return bags, promises, part, [delivery(START + 1 + n, expires=FAR - n) for n in range(part)]

    grows_gently(bench, scene, 1500)


@pytest.mark.case("R12.6", "R6.1")
def test_an_outlook_costs_nothing_for_promises_and_bags_that_are_over(bench):
    def build(bank, size):
        shortage(bank, [], wishes("old", "o", [bank.now + 1] * size), size)
        bank.wait(1)
        bank.book(donation("x"))
        bank.promise(promise("p", "o"))

        def turn(n):
            bank.book(donation(f"b{n}"))
            assert bank.outlook(delivery(bank.now + 9)) == [("p", 1)]

        return turn

    costs_the_same(bench, build, 1000, turns=30)
