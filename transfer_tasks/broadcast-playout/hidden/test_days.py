# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
import json
import math
import random
from datetime import datetime
from fractions import Fraction

import pytest
from rig import INDEPENDENT, assert_atomic, assert_within, cost, day_number, grown, opened
from support import (
    DAY,
    DAY_FRAMES,
    FIRST,
    NEXT,
    Site,
    item,
    listing,
    op,
    plan,
    refused,
    station,
    tc,
    timeline,
)

from testkit import race

SPEEDS = {"25": Fraction(25), "29.97": Fraction(30000, 1001), "59.94": Fraction(60000, 1001)}
NEW_YORK = station("America/New_York", "29.97")


def frame_from(instant, rate="29.97"):
    return math.ceil(int(datetime.fromisoformat(instant).timestamp()) * SPEEDS[rate])


def counted(offset, rate, moved=0):
    """Walks through the minutes from 06:00."""
    nominal, dropped = {"25": (25, 0), "29.97": (30, 2), "59.94": (60, 4)}[rate]
    minute = 360
    while offset >= (length := 60 * nominal - (dropped if minute % 10 else 0)):
        offset, minute = offset - length, minute + 1
    second, frame = divmod(offset + 60 * nominal - length, nominal)
    hour, minute = divmod(minute + moved, 60)
    return f"{hour:02}:{minute:02}:{second:02}{';' if dropped else ':'}{frame:02}"


def assert_labels(site, setup, day, labels):
    there = [op("label", frame=frame) for frame in labels]
    answers = site.ask(setup, *there, *(op("frame", day=day, tc=label) for label in labels.values()))
    assert [(answer["day"], answer["tc"]) for answer in answers[: len(labels)]] == [
        (day, label) for label in labels.values()
    ]
    assert [answer["frame"] for answer in answers[len(labels) :]] == list(labels)


def assert_change_of_clocks(site, zone, rate, day, opening, change, minutes):
    first, jump = frame_from(f"{day}T06:00{opening}", rate), frame_from(change, rate)
    twice = round(-minutes * 60 * SPEEDS[rate] / 6) * 6 if minutes < 0 else 0
    frames = [edge + step for edge in (jump - twice, jump, jump + twice) for step in range(-8, 9)]
    labels = {}
    for frame in frames:
        label = counted(frame - first, rate, minutes if frame >= jump else 0)
        repeated = frame >= jump and label <= counted(jump - 1 - first, rate)
        labels[frame] = label + "B" * repeated
    assert_labels(site, station(zone, rate), day, labels)


@pytest.mark.case("R1.1", "R1.2", capability="parsing")
def test_bad_lines_get_an_answer_each_and_the_desk_goes_on(bench):
    bad = [
        b"{",
        b"[1]",
        b"",
        b'"plan"',
        b"\xff\xfe\xfd",
        b'{"op": "dance"}',
        b'{"op": ["day"]}',
        b'{"op": "day"}',
    ]
    lines = [json.dumps(station()).encode(), *bad, json.dumps(op("day", day=DAY)).encode()]
    result = bench.run("desk", stdin=b"\n".join(lines))
    answers = [json.loads(line) for line in result.output.splitlines()]
    assert [answer.get("error") for answer in answers] == [None, *["invalid"] * len(bad), None]
    assert (result.code, answers[-1]["first"]) == (0, FIRST)


@pytest.mark.case("R1.2", "R1.3", "R1.12", "R1.13", capability="parsing")
def test_a_malformed_plan_leaves_the_old_one(bench):
    wrong = [{"frames": frames} for frames in (0, True, 2.5, "9", 10**7)]
    wrong += [
        {"id": ""},
        {"id": "x" * 65},
        {"id": "a"},
        {"media": " A"},
        {"media": "É"},
        {"media": "M" * 201},
    ]
    wrong += [{"at": tc(9)}, {"at": 500}, {"at": "30:00:00:00"}]
    days = ("2030-02-30", "20300108", "2030-1-8", "2100-01-01", "2030-W02-2")
    (shown,) = Site(bench).ask(
        *(station(), plan(item("old", 7))),
        *(refused("invalid", plan(item("a", 5, at=tc(10)), {**item("b", 5), **fault})) for fault in wrong),
        *(refused("invalid", plan(day=day)) for day in days),
        *(refused("invalid", op("plan", day=DAY, items={})), refused("invalid", plan("a")), listing()),
    )
    assert timeline(shown) == [("old", 0, 7)]


@pytest.mark.case("R1.5")
def test_the_station_is_set_once(bench):
    Site(bench).ask(
        refused("unready", op("day", day=DAY)),
        *(refused("invalid", station(zone)) for zone in ("Mars/Olympus", "America", "")),
        *(refused("invalid", station(rate=rate)) for rate in ("30", 25)),
        *(station(), station(), refused("conflict", station(rate="29.97")), refused("conflict", NEW_YORK)),
    )


@pytest.mark.case("R1.6", "R1.7", capability="time")
def test_days_meet_without_a_frame_to_spare(bench):
    days = [f"2099-06-{number:02}" for number in range(1, 30)]
    answers = Site(bench).ask(station("Asia/Kathmandu", "59.94"), *(op("day", day=day) for day in days))
    firsts = [frame_from(f"{day}T06:00+05:45", "59.94") for day in days]
    assert [answer["first"] for answer in answers] == firsts
    assert [answer["first"] + answer["frames"] for answer in answers[:-1]] == firsts[1:]


@pytest.mark.case("R1.8", "R1.9", "R1.11", capability="time")
@pytest.mark.parametrize("rate", ["29.97", "59.94"])
def test_labels_run_past_thirty_hours_until_the_day_ends(bench, rate):
    first, stop = (frame_from(f"{day}T06:00-05:00", rate) for day in (DAY, NEXT))
    offsets = [*range(1797, 1803), *range(3596, 3603), *range(17980, 17984), *range(35962, 35966)]
    offsets += [*range(stop - first - 8, stop - first), *random.Random(1).sample(range(stop - first), 20)]
    labels = {first + offset: counted(offset, rate) for offset in offsets}
    assert_labels(Site(bench), station("America/New_York", rate), DAY, labels)


@pytest.mark.case("R1.9", "R1.11", capability="parsing")
def test_labels_that_no_frame_has(bench):
    labels = ["06:01:00;01", "06:00:00:00", "06:00:00;30", "06:60:00;00", "05:59:59;29", "30:00:00;03"]
    labels += ["6:00:00;00", "07:00:00;00B", "06:00:00;00\n", "٠6:00:00;00"]
    Site(bench).ask(NEW_YORK, *(refused("invalid", op("frame", day=DAY, tc=label)) for label in labels))


@pytest.mark.case("R1.10", "R1.11", capability="time")
def test_the_repeated_hour_is_out_of_step_with_drop_frame(bench):
    assert_change_of_clocks(
        Site(bench), "America/New_York", "29.97", "2030-11-02", "-04:00", "2030-11-03T06:00Z", -60
    )


@pytest.mark.case("R1.10", "R1.11", capability="time")
def test_the_skipped_hour(bench):
    site = Site(bench)
    assert_change_of_clocks(
        site, "America/New_York", "59.94", "2030-03-09", "-05:00", "2030-03-10T07:00Z", 60
    )
    site.ask(
        *(
            refused("skipped", op("frame", day="2030-03-09", tc=label))
            for label in ("26:30:00;00", "27:00:00;00")
        ),
        op("frame", day="2030-03-09", tc="26:00:00;00"),
    )


@pytest.mark.case("R1.10", capability="time")
def test_half_hour_and_midnight_changes(bench):
    island, andes = Site(bench, "island"), Site(bench, "andes")
    assert_change_of_clocks(
        island, "Australia/Lord_Howe", "29.97", "2023-04-01", "+11:00", "2023-04-01T15:00Z", -30
    )
    assert_change_of_clocks(andes, "America/Santiago", "25", "2023-04-01", "-03:00", "2023-04-02T03:00Z", -60)


@pytest.mark.case("R1.13", "R1.14", "R1.15")
def test_hard_starts_cut_off_and_leave_black(bench):
    items = [item("a", 30, at=tc(10)), item("b", 30), item("lost", 5), item("c", 9, at=tc(50))]
    items += [item("none", 9, at=tc(80)), item("d", 9, at=tc(80)), item("z", 99, at=tc(DAY_FRAMES - 4))]
    shown, empty = Site(bench).ask(station(), plan(*items), listing(), listing(NEXT))
    assert timeline(shown) == [
        ("a", 10, 30),
        ("b", 40, 10),
        ("c", 50, 9),
        ("d", 80, 9),
        ("z", DAY_FRAMES - 4, 4),
    ]
    assert [(event["media"], event["tc"]) for event in shown["events"][:2]] == [("A", tc(10)), ("B", tc(40))]
    assert (shown["black"], empty["black"], empty["events"]) == (DAY_FRAMES - 62, DAY_FRAMES, [])


@pytest.mark.case("R1.13", "F1", capability="time")
def test_a_hard_start_in_the_skipped_hour(bench):
    items = [item("a", 50, at="26:45:00;02"), item("b", 50, at="26:30:00;00"), item("c", 50)]
    (shown,) = Site(bench).ask(NEW_YORK, plan(*items, day="2030-03-09"), listing("2030-03-09"))
    assert timeline(shown, frame_from("2030-03-10T07:00Z")) == [("b", 0, 50), ("c", 50, 50)]


@pytest.mark.case("R1.10", "R1.13", "R1.15", capability="time")
def test_hard_starts_go_by_frame_in_the_repeated_hour(bench):
    day, early, late = "2030-11-02", item("a", 10**6, at="25:50:00;00"), item("b", 10**6, at="25:10:00;00B")
    (shown,) = Site(bench).ask(
        NEW_YORK, refused("invalid", plan(late, early, day=day)), plan(early, late, day=day), listing(day)
    )
    a, b = shown["events"]
    assert (a["frames"], b["tc"]) == (2 * 17982, "25:10:00;00B")
    assert b["start"] + b["frames"] == frame_from("2030-11-03T06:00-05:00")


@pytest.mark.case("R1.16")
def test_items_come_back_as_given(bench):
    items = [item("b", 5, title="Café ☕", crew={"sound": [1, None]}), item("a", 5, at=tc(2))]
    site = opened(bench, plan(item("old", 1)), plan(*items))
    assert [answer["items"] for answer in site.ask(op("items", day=DAY), op("items", day=NEXT))] == [
        items,
        [],
    ]


@pytest.mark.case("R1.17", capability="time")
def test_a_day_begins_at_six_by_the_local_clock(bench):
    site = Site(bench)
    bench.clock.set("2030-03-10T09:59:59.999Z")
    site.ask(NEW_YORK, plan(day="2030-03-10"), refused("aired", plan(day="2030-03-09")))
    bench.clock.set("2030-03-10T10:00:00Z")
    site.ask(refused("aired", plan(day="2030-03-10")), plan(day="2030-03-11"))


@pytest.mark.case("R1.4", "R1.5")
def test_first_desks_start_together(bench):
    def desk(number):
        return lambda: Site(bench).ask(station(), plan(item("a", number + 1), day=day_number(number)))

    race(*map(desk, range(4)))
    shown = Site(bench).ask(*(listing(day_number(number)) for number in range(4)))
    assert [answer["events"][0]["frames"] for answer in shown] == [1, 2, 3, 4]


@pytest.mark.case("R1.3")
def test_a_kill_in_the_very_first_requests(bench):
    def view(answers):
        return [answer.get("error") or timeline(answer) for answer in answers]

    assert_atomic(Site(bench), [station(), plan(item("a", 5), item("b", 5))], [listing()], view)


@pytest.mark.case("R1.18", capability="bounded-resources")
def test_other_days_cost_nothing(bench):
    items = [item(f"i{number}", 500) for number in range(100)]
    small = opened(bench, plan(*items))
    large = grown(small, *(plan(*items, day=day_number(number)) for number in range(1, 200)))
    steps = [plan(*items[:9]), listing()] * 10
    assert_within(INDEPENDENT, cost(small, *steps), cost(large, *steps))
