# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
import pytest
from airline import LONG, Airline, scales, spend
from support import D, H, M, accepted, at, off, on, on_leg, stamp

CAREER = (60, 2600)


def career(legs, routes=("lis-lis",)):
    """Ines flies every other day, on one aircraft. `early` and `late` are free trips at the two ends."""
    air = Airline()
    for number in range(legs):
        air.add(f"h{number}", at(2 * number, 15), 2 * H, routes[number % len(routes)], "ines", "x")
    place = routes[0][-3:]
    air.add("early", at(20, 19), H, f"{place}-{place}")
    air.add("late", at(2 * legs - 20, 19), H, f"{place}-{place}")
    return air


def wandering(legs):
    return career(legs, ("jfk-mad", "mad-jfk"))


@pytest.mark.case("R2.13", "R2.16", capability="time")
def test_both_ends_of_a_career_at_once_on_two_copies(bench):
    def work(one, other, _):
        for turn in range(24):
            move = (on, off)[turn % 2]
            accepted((one, other)[turn % 2].change(move("ines", "early"), move("ines", "late")))

    scales(bench, career, work, CAREER, copies=2)


@pytest.mark.case("R2.14", "R2.15", capability="time")
def test_a_member_who_never_settles(bench):
    def work(control, legs):
        days = {"from": stamp(at(2 * legs - 20)), "to": stamp(at(2 * legs - 19))}
        for turn in range(24):
            accepted(control.change((on, off)[turn // 2 % 2]("ines", ("early", "late")[turn % 2])))
            assert control.duties("ines", "body", **days) == ["Europe/Lisbon"]
            assert control.breaches() == []

    scales(bench, wandering, work, CAREER)


@pytest.mark.case("R2.15", capability="time")
def test_a_rest_of_decades(bench):
    def build(days):
        air = Airline()
        air.add("first", at(0, 9), H, "lis-jfk", "ines rui marta joao")
        air.add("return", at(days, 9), H, "jfk-lis")
        return air

    def work(control, _):
        for turn in range(20):
            accepted(control.put("return", ["ines", "rui", "marta", "joao"] * (turn % 2)))

    scales(bench, build, work, (5, 24000))


@pytest.mark.case("R3.18", "R8.4", capability="graphs")
def test_an_absorbed_delay_and_a_split_early_in_a_career(bench):
    def work(control, _):
        for turn in range(16):
            assert list(accepted(control.delay("h9", (turn + 1) % 2 * H))["moved"]) == ["h9"]
            accepted(control.change(on_leg("ines", "early", turn % 2 == 0)))

    scales(bench, career, work, CAREER)


def shuttle(legs, tails="x"):
    """No slack anywhere, so a delay at the start reaches the end."""
    air = Airline()
    for number in range(legs):
        for tail in tails:
            air.add(
                f"{tail}{number}", at(0) + number * H, 30 * M, aircraft=tail, trip=f"t{tail}{number // 50}"
            )
    return air


@pytest.mark.case("R3.18", capability="graphs")
def test_a_cause_hidden_behind_a_greater_one_moves_nothing(bench):
    def build(legs):
        air = shuttle(legs)
        air.delays = {"x3": 5 * H}
        return air

    def work(control, legs):
        for turn in range(16):
            assert set(accepted(control.delay("x1", turn + 1))["moved"]) == {"x1", "x2"}
            assert accepted(control.delay(f"x{legs // 2}", turn))["moved"] == {}
            extra = {"id": f"e{turn}", "aircraft": "y", "from": "lis", "to": "lis"}
            times = {"departs": stamp(at(turn)), "arrives": stamp(at(turn, 1))}
            accepted(control.send("/timetable", trips=[{"id": f"e{turn}", "legs": [{**extra, **times}]}]))

    scales(bench, build, work, (40, 5000))


@pytest.mark.case("R3.19", "R3.8", capability="graphs")
def test_a_knock_on_that_splits_and_rejoins_at_every_leg(bench):
    def build(steps):
        air = Airline()
        for number in range(steps):
            for tail, other in ("xy", "yx"):
                crew = f"{tail}{number} {other}{number - 1}"
                air.add(f"{tail}{number}", at(0) + number * H, 30 * M, crew=crew, aircraft=tail)
        return air

    def work(control, steps):
        for delay in (2 * H, 0):
            assert len(accepted(control.delay("x0", delay))["moved"]) == 2 * steps - 1

    scales(bench, build, work, (70, 700), factor=30)


def relay(days=6):
    """Two aircraft and four members, with little slack, round a curfew."""
    air = Airline({"mad": ["23:30", "05:00"]}, rui="mad")
    for day in range(days):
        for tail, crew in (("x", ("ines", "rui")), ("y", ("marta", "joao"))):
            for number, route in enumerate(("lis-mad", "mad-lis")):
                departs = at(day, 7 + 5 * number, 0, 17 * day)
                air.add(
                    f"{tail}{day}{number}", departs, 4 * H, route, crew[day // 2 % 2], tail, f"{tail}{day}"
                )
    return air


@pytest.mark.case("R4.10", "R4.4", capability="graphs")
def test_two_days_of_slack_cost_a_thousand_dry_runs_at_most(bench):
    air = relay()
    control = air.open(bench)
    tries = spend([control.server], lambda: [control.delay("x01", n * H, dry_run=True) for n in range(50)])
    spend([control.server], lambda: control.read("/legs/x01/slack", upto=2 * D), 20 * tries + 0.3)
    air.slack("x01", 2 * D)


@pytest.mark.case("R4.11", capability="graphs")
def test_slack_does_not_pay_for_a_career(bench):
    def work(control, legs):
        for leg in ("h20", "h21", f"h{legs - 20}", f"h{legs - 21}") * 3:
            assert control.read(f"/legs/{leg}/slack", upto=H)["delays"] == [[0, H]]

    scales(bench, wandering, work, CAREER)


@pytest.mark.case("R5.10", "R5.11", capability="graphs")
def test_reasons_do_not_pay_for_a_career_or_for_strangers(bench):
    def build(legs):
        air = career(legs // 2)
        for number in range(legs // 2):
            air.add(f"s{number}", at(legs // 2 - 1, 9), crew=f"s{number}")
        air.add("tight", at(legs // 2, 17, 5), crew="ines")
        return air

    def work(control, legs):
        causes = sorted([f"h{legs // 4}", "tight"])
        for _ in range(8):
            for why in (
                control.read("/crew/ines/why", leg="tight", rule="connection"),
                control.read("/legs/tight/why"),
            ):
                assert sorted(item["trip"] for item in why["assignments"]) == causes

    scales(bench, build, work, (120, 4000))


@pytest.mark.case("R5.12", "R5.7", capability="graphs")
def test_one_delay_matters_in_a_long_chain_of_delays(bench):
    def build(legs):
        air = shuttle(legs)
        air.delays = {**{f"x{n}": 1 + n * 7 % 600 for n in range(legs)}, "x9": H}
        return air

    def work(control, legs):
        assert control.read(f"/legs/x{legs - 1}/why")["delays"] == ["x9"]

    scales(bench, build, work, (200, 2000), factor=30)


WIDE = range(5)


def layers(last_base="lis"):
    """The offer `home`, then seven layers of five, each wanting all of the next, the last wanting `home`."""
    air, wishes = Airline(), {"home": [f"l0-{n}" for n in WIDE]}
    air.add("home", at(1, 11), LONG, crew="home")
    for layer in range(7):
        for n in WIDE:
            name = f"l{layer}-{n}"
            air.bases[name] = last_base if layer == 6 else "lis"
            air.add(name, at(4 + layer, 9, n), crew=name)
            wishes[name] = [f"l{layer + 1}-{other}" for other in WIDE] if layer < 6 else ["home"]
    return air, wishes


def timed_match(bench, air, wishes):
    control, replies = air.open(bench), []
    for name, wants in wishes.items():
        accepted(control.offer(name, name, name, *wants))

    def each_wish():
        for name, wants in wishes.items():
            for trip in wants:
                control.change(off(name, name), on(name, trip), dry_run=True)

    allowed = 3 * spend([control.server], each_wish) + 0.3
    spend([control.server], lambda: replies.append(control.match("home")), allowed)
    return replies[0].json()


@pytest.mark.case("R6.15", capability="graphs")
def test_every_ring_fails_on_a_body_clock_at_its_last_step(bench):
    assert timed_match(bench, *layers("nrt"))["error"] == "no_ring"


@pytest.mark.case("R6.15", capability="graphs")
def test_every_ring_fails_on_a_full_week_at_its_first_step(bench):
    air, wishes = layers()
    for day in range(5):
        air.add(f"full{day}", at(day - 2, 8), LONG, crew="home")
    air.legs["home"] = air.legs["home"]._replace(filed=at(20, 11))
    assert timed_match(bench, air, wishes)["error"] == "no_ring"


@pytest.mark.case("R6.15", "R6.10", "F8", capability="graphs")
def test_old_and_distant_delays_do_not_slow_a_match(bench):
    air, wishes = layers("nrt")
    air.bases["l6-4"] = "lis"
    for layer in range(6):
        wishes.update({f"l{layer}-{n}": [f"l{layer + 1}-{m}" for m in range(4)] for n in range(4)})
    air.add("past", at(-40, 9), crew="home l0-0 l3-2")
    air.add("stranger", at(2, 9), crew="rui")
    air.delays = {"past": H, "stranger": H}
    assert timed_match(bench, air, wishes)["ring"] == ["home", *(f"l{layer}-4" for layer in range(7))]


@pytest.mark.case("R6.16", capability="graphs")
def test_with_late_members_chains_that_lead_nowhere_cost_nothing(bench):
    air, wishes = layers()
    air.add("clash", at(1, 12), crew=" ".join(f"l6-{n}" for n in WIDE))
    for n in WIDE:
        wishes[f"l2-{n}"] += [f"l1-{other}" for other in WIDE]
    air.delays = {"l2-2": H, "home": 60}
    assert timed_match(bench, air, wishes)["error"] == "no_ring"
