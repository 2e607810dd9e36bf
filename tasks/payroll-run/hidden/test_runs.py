import random
from collections import Counter
from decimal import Decimal

import pytest
from support import ANA, W1, W2, W3, W4, W5, back, feed, run, shift, week


@pytest.mark.case("R3.1", "R3.2", capability="time")
def test_a_week_can_be_run_once_it_has_ended_in_the_westmost_home(bench):
    bench.clock.set("2029-11-05T07:59:59Z")
    feed(bench, *ANA, "hire Zed America/Los_Angeles", f"run {W4}", (f"run {W5}", "too_early"))
    bench.clock.advance(seconds=1)
    feed(
        bench,
        *((f"run {monday}", "out_of_order") for monday in (W3, W4, "2029-11-05")),
        (f"run {W5}", {"slips": [{"worker": "Zed", "earned": "0.00"}, {"worker": "ana", "back": []}]}),
    )


@pytest.mark.case("R3.3", "R3.4", "R3.6", capability="conservation")
def test_each_backdated_raise_is_paid_once(bench):
    feed(
        bench,
        *ANA,
        *(shift(day, "09:00-10:00") for day in (1, 8, 15)),
        f"run {W1}",
        "rate ana 2029-07-01 66",
        run(W2, earned="66.00", back=back((W1, "6.00")), pay="72.00", owed="0.00"),
        "rate ana 2029-07-01 67",
        week(W1, gross="67.00"),
        run(W3, back=back((W1, "1.00"), (W2, "1.00")), pay="69.00"),
        "holiday 2029-10-08",
        run(W4, back=back((W2, "67.00"))),
        run(W5, back=[], pay="0.00"),
    )


@pytest.mark.case("R3.4", "R2.2", capability="conservation")
def test_a_late_sunday_shift_changes_the_following_week_too(bench):
    feed(bench, *ANA, shift(7, "22:00-02:00"), f"run {W1}", f"run {W2}")
    feed(bench, shift(7, "08:00-14:00"), run(W3, back=back((W1, "360.00"), (W2, "60.00")), pay="420.00"))


@pytest.mark.case("R3.5", "R3.4", "R3.9")
def test_back_pay_reaches_a_late_hire_and_not_the_bureaus_weeks(bench):
    feed(
        bench,
        f"run {W2}",
        *ANA,
        shift(1, "09:00-10:00"),
        shift(7, "23:00-00:30"),
        (f"slip ana {W2}", "no_slip"),
        run(W3, back=back((W2, "33.00")), pay="33.00"),
        (f"slip ana {W4}", "no_slip"),
    )


@pytest.mark.case("R3.7", "R3.6", "F3", capability="conservation")
def test_an_overpayment_is_recovered_gently_and_in_full(bench):
    feed(
        bench,
        *ANA,
        shift(1, "09:00-10:40", "wrong"),
        f"run {W1}",
        "void wrong",
        f"rate ana {W2} 60.03",
        shift(8, "09:00-10:00"),
        run(W2, earned="60.03", back=back((W1, "-100.00")), pay="45.03", owed="85.00"),
        shift(2, "09:00-10:00"),
        run(W3, back=back((W1, "60.00")), pay="0.00", owed="25.00"),
        shift(22, "09:00-11:00"),
        run(W4, back=[], pay="95.06", owed="0.00"),
    )


@pytest.mark.case("R3.8", "R3.4", "R1.3", capability="conservation")
def test_a_moved_shift_moves_its_cost(bench):
    feed(
        bench,
        *ANA,
        shift(1, "09:00-10:00", "s", department="kitchen"),
        (f"run {W1}", {"charges": {"kitchen": "60.00"}}),
        shift(1, "09:00-10:00", "s", department="laundry"),
        shift(8, "09:00-10:00", department="kitchen"),
        (f"run {W2}", {"charges": {"laundry": "60.00"}, "slips": [{"back": []}]}),
        "hire bo UTC",
        "rate bo 2029-01-01 59.95",
        shift(1, "09:00-10:00", "s", "bo", "laundry"),
        (f"run {W3}", {"charges": {"laundry": "-0.05"}, "slips": [{"owed": "60.00"}, {"pay": "59.95"}]}),
    )


@pytest.mark.case("R3.9", capability="snapshots")
def test_an_issued_slip_never_changes(bench):
    *_, issued = feed(bench, *ANA, "levy 2029 5 9000", shift(1, "09:00-10:00", "s"), f"run {W1}")
    [slip] = issued["slips"]
    named = ("worker", "earned", "back", "pay", "owed", "paid_on", "levy", "net", "transfers")
    feed(
        bench,
        "void s",
        "holiday 2029-10-12",
        "levy 2029 9 9000",
        "accounts ana other:1",
        f"run {W2}",
        (f"slip ana {W1}", {field: slip[field] for field in named}),
    )


@pytest.mark.case("R3.4", "R3.6", "R3.7", "R3.8", "R4.4", "R4.6", capability="conservation")
def test_every_cent_is_accounted_for_after_many_corrections(bench):
    dice, weeks = random.Random(11), [W1, W2, W3, W4, W5]
    steps = [*ANA, "hire bo Europe/Lisbon", "rate bo 2029-01-01 13.37", "accounts bo a:3 b:7 c:1"]
    for monday in weeks:
        for _ in range(25):
            day, who = dice.randint(1, 31), dice.choice(["ana", "bo"])
            start = f"{dice.randint(12, 20)}:{dice.randrange(60):02}"
            hours = f"{start}-0{dice.randint(3, 9)}:{dice.randrange(60):02}"
            steps.append(shift(day, hours, f"{who}{day}", who, dice.choice("xyz")))
        steps.append(
            f"rate ana 2029-10-{dice.randint(1, 20):02} {dice.randint(11, 30)}.{dice.randint(10, 99)}"
        )
        steps += [f"levy 2029 {dice.randint(3, 9)}.35 8000", f"run {monday}"]
    answers = feed(bench, *steps, *(f"week {who} {monday}" for who in ("ana", "bo") for monday in weeks))
    runs = [answer for step, answer in zip(steps, answers, strict=False) if step.startswith("run")]
    costs = Counter()
    for n, truth in enumerate((answers[-10:-5], answers[-5:])):
        slips = [each["slips"][n] for each in runs]
        paid = sum(Decimal(part) for slip in slips for part in (slip["levy"], *slip["transfers"].values()))
        assert paid - Decimal(slips[-1]["owed"]) == sum(Decimal(each["gross"]) for each in truth) > 0
        for each in truth:
            costs.update({name: Decimal(cost) for name, cost in each["departments"].items()})
    assert {name: sum(Decimal(each["charges"].get(name, 0)) for each in runs) for name in "xyz"} == costs
