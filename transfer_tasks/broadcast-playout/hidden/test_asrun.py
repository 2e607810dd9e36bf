# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
import functools
import itertools
import random

import pytest
from rig import INDEPENDENT, assert_within, day_number, killed_copies, opened, stalled_ingest
from support import (
    DAY,
    DAY_FRAMES,
    FIRST,
    NEXT,
    Site,
    as_run,
    book,
    entry,
    gap,
    item,
    listing,
    op,
    optout,
    order,
    plan,
    refused,
    region,
    station,
    tc,
)

COMPARE = op("compare", day=DAY)
ALLOWANCE = 12 * 2**20
HEAD = f"ASRUN,network,1\nDAY,{DAY}\n"
GOOD = entry(0, "A", 10)


def aired(bench, *steps):
    site = opened(bench, *steps)
    bench.clock.set("2032-01-01T00:00Z")
    return site


def played(report, origin=FIRST):
    return [None if event["played"] is None else event["played"] - origin for event in report["events"]]


def compared(site, *entries, region="network"):
    assert site.ingest(as_run({DAY: entries}, region))["taken"] == [DAY]
    return site.ask({**COMPARE, "region": region})[0]


def assert_faults(site, faults):
    for log, line in faults.items():
        answer = site.ingest(log)
        assert (answer.get("error"), answer.get("line")) == ("invalid", line), log[:200]


def ingest_cost(site, log, day=DAY):
    def measure():
        twin = site.copy()
        assert twin.ingest(log)["taken"] == [day]
        seconds = twin.last.cpu_seconds
        twin.ask(op("compare", day=day))
        return seconds + twin.last.cpu_seconds

    return measure


def assert_lean(site, log):
    """The answers of ingest and compare, which must need little more than they do for a short log."""
    peaks = []
    for text, copy in ((as_run({DAY: [GOOD]}), site.copy()), (log, site)):
        answer, peak = copy.ingest(text), copy.last.peak_memory
        (report,) = copy.answers(COMPARE)
        peaks.append(max(peak, copy.last.peak_memory))
    assert peaks[1] <= peaks[0] + ALLOWANCE
    return answer, report


@pytest.mark.case("R5.1", "R5.2", "R5.5", capability="parsing")
def test_every_legal_oddity_in_one_file(bench):
    names = ['A, "B"', "C\rD\u2028E\x0cF\x85", "G ", "G"]
    site = aired(bench, plan(*({**item(f"i{n}", 10), "media": name} for n, name in enumerate(names))))
    lines = [f"\ufeff#{'é' * 499}.", '"ASRUN",network,"007"', "", f'DAY,"{DAY}"', '# an "open quote']
    lines += [
        entry(0, '"A, ""B"""', 10),
        entry(10, names[1], 10),
        entry(20, "G ", 10),
        entry(30, '" G"', 10),
        "END,04",
    ]
    assert site.ingest("\r\n".join(lines) + "\n\n# sent")["taken"] == [DAY]
    (report,) = site.ask(COMPARE)
    assert (played(report), report["extra"], report["revision"]) == ([0, 10, 20, None], 1, 7)


@pytest.mark.case("R5.2", "R5.8", capability="parsing")
def test_stray_quotes(bench):
    faults = {f"{HEAD}{entry(0, media, 10)}\n{GOOD}\nEND,2\n": 3 for media in ('A"B', '"A"B', '"A', '""')}
    assert_faults(aired(bench), faults)


@pytest.mark.case("R5.1", "R5.8", capability="parsing")
def test_faults_in_the_bytes_are_found_in_order(bench):
    head = HEAD.encode()
    faults = {head + b"\n# caf\xe9\nEND,0\n": 4, head + b"nonsense\n\xff\n": 3}
    assert_faults(aired(bench), {**faults, f"{HEAD}#{'é' * 500}\nEND,0\n": 3, f"{HEAD} \nEND,0\n": 3})


@pytest.mark.case("R5.3", "R5.8", "R5.9", capability="parsing")
def test_a_file_that_opens_or_closes_wrongly_leaves_nothing(bench):
    site = aired(bench)
    faults = {"": 1, "#\nASRUN,mars,1\nEND,0\n": 2, "ASRUN,network,+1\nEND,0\n": 1, f"{HEAD}{GOOD}": 4}
    assert_faults(site, {**faults, f"{HEAD}{GOOD}\nEND,2\n": 4, f"{HEAD}END,0\n\nEND,0\n": 5})
    assert site.command("ingest", "no-such.log")["error"] == "unknown"
    site.ask(refused("unknown", COMPARE))


@pytest.mark.case("R5.4", "R5.5", "R5.6", "R5.8", capability="parsing")
def test_entries_and_days_out_of_place(bench):
    faults = {f"ASRUN,network,1\n{GOOD}\nEND,1\n": 2, f"{HEAD}DAY,{DAY}\nEND,0\n": 3}
    faults |= {as_run({DAY: [GOOD, entry(9, "B", 5)]}): 4, as_run({DAY: [entry(0, "A", 0)]}): 3}
    assert_faults(aired(bench), {**faults, as_run({DAY: [entry(DAY_FRAMES, "A", 5)]}): 3})


@pytest.mark.case("R5.4", "R5.6", capability="time")
def test_a_day_is_over_when_the_next_begins(bench):
    site, log = opened(bench), as_run({"2030-01-07": [entry(DAY_FRAMES - 1, "A", 500)], DAY: [GOOD]})
    bench.clock.set(f"{NEXT}T05:59:59Z")
    assert_faults(site, {log: 4})
    bench.clock.advance(seconds=1)
    assert site.ingest(log)["taken"] == ["2030-01-07", DAY]


@pytest.mark.case("R5.5", "R5.6", "R5.7", capability="time")
def test_the_repeated_hour_is_told_apart_by_what_came_before(bench):
    day, site = "2030-11-02", Site(bench)
    items = [item("a", 5, at="25:10:00;00"), item("b", 5, at="25:20:00;00B"), item("c", 5, at="25:40:00;00B")]
    (shown,) = site.ask(station("America/New_York", "29.97"), plan(*items, day=day), listing(day))
    bench.clock.set("2031-01-01T00:00Z")
    entries = ["25:10:00;00,A,00:00:00;00,00:01:00;02", "25:11:00;02,A,00:01:00;02,00:10:00;01"]
    entries += ["25:20:00;00,B,00:00:00;00,00:00:01;00", "25:40:00;00,C,00:00:00;00,00:00:01;00"]
    wrong = "25:20:00;00B,B,00:00:00;00,00:00:01;00", "25:20:00;00,B,00:00:00;00,00:01:00;00"
    assert_faults(site, {as_run({day: [line]}): 3 for line in wrong})
    site.ingest(as_run({day: entries}))
    (report,) = site.ask(op("compare", day=day))
    assert (played(report, 0), report["extra"]) == ([event["start"] for event in shown["events"]], 0)


@pytest.mark.case("R5.7", "R5.13", capability="conservation")
def test_only_an_unbroken_play_from_the_top_delivers(bench):
    names = "pqrst"
    site = aired(
        bench,
        plan(gap("b", 500)),
        *(step for name in names for step in (order(name, 100), book(name, name, "b"))),
    )
    report = compared(
        site,
        *(entry(0, "P", 60), entry(60, "P", 40, cue=60), entry(100, "Q", 60), entry(161, "Q", 40, cue=60)),
        *(entry(201, "R", 100, cue=1), entry(301, "S", 99), entry(400, "T", 150)),
    )
    assert (report["delivered"], played(report), report["extra"]) == (["p", "t"], [0, 100, 201, 301, 400], 1)


@pytest.mark.case("R5.13", "R5.15", capability="conservation")
def test_a_spot_that_the_feed_partly_hides_is_not_delivered(bench):
    site = aired(
        bench,
        *(region("north"), region("dale", "north"), order("o", 30), plan(item("a", 50), item("b", 50))),
        *(optout("x", "north", "a", "b", gap("g", 100)), optout("y", "dale", "b", "b")),
        *(book("s", "o", "g"), book("t", "o", "g")),
    )
    report = compared(site, entry(0, "O", 30), entry(30, "O", 30), region="dale")
    assert (report["delivered"], played(report)) == (["s"], [0, 30])
    site.ask(refused("unknown", {**COMPARE, "region": "north"}))


@pytest.mark.case("R5.12", "F5")
def test_how_close_is_close_enough(bench):
    site = aired(bench, plan(*(item(name, 9, at=tc(10_000 * n)) for n, name in enumerate("abcd", 1))))
    starts = {"A": 6400, "B": 16_399, "C": 33_600, "D": 43_601}
    report = compared(site, *(entry(start, media, 9) for media, start in starts.items()))
    assert (played(report), report["extra"]) == ([6400, None, 33_600, None], 2)


@pytest.mark.case("R5.12", "R5.14", capability="conservation")
def test_one_delivery_outweighs_many_pairs(bench):
    site = aired(bench, order("o", 10), plan(item("a", 10), item("b", 10), gap("g", 10)), book("s", "o", "g"))
    report = compared(site, entry(0, "O", 10), entry(10, "A", 10), entry(20, "B", 10), entry(30, "O", 9))
    assert (report["delivered"], played(report), report["extra"]) == (["s"], [None, None, 0], 3)


@pytest.mark.case("R5.12", "R5.13", "R5.14", "F5", capability="conservation")
def test_random_days_are_paired_as_well_as_can_be(bench):
    dice, steps, schedules, logs = random.Random(5), [order("x", 500), order("y", 500)], {}, {}
    for day in map(day_number, range(25)):
        items, schedules[day], logs[day], clock = [], [], [], 0
        for n in range(12):
            media, is_spot = dice.choice("xyz"), dice.random() < 0.6
            is_spot &= media != "z"
            items.append(
                {**(gap if is_spot else item)(f"i{n}", 500, at=tc(1100 * n)), "media": media.upper()}
            )
            schedules[day].append((1100 * n, media.upper(), is_spot))
        steps.append(plan(*items, day=day))
        steps += [
            book(day + each["id"], each["media"].lower(), each["id"], day)
            for each in items
            if "break" in each
        ]
        for _ in range(14):
            clock += dice.randint(501, 1500)
            logs[day].append((clock, dice.choice("XYZ"), dice.choice([500, 500, 499])))
    site = aired(bench, *steps)
    site.ingest(as_run({day: [entry(*play) for play in plays] for day, plays in logs.items()}))
    for day, report in zip(logs, site.ask(*(op("compare", day=day) for day in logs)), strict=True):
        assert_best(schedules[day], logs[day], report)


def assert_best(events, plays, report):
    def worth(event, play):
        if event[1] != play[1] or abs(event[0] - play[0]) > 3600:
            return -(10**15)
        return (event[2] and play[2] == 500) * 10**9 + 10**6 - abs(event[0] - play[0])

    @functools.cache
    def best(e, p):
        if e == len(events) or p == len(plays):
            return 0
        return max(best(e + 1, p), best(e, p + 1), best(e + 1, p + 1) + worth(events[e], plays[p]))

    by_start = {play[0]: play for play in plays}
    starts = played(report, report["events"][0]["start"])
    pairs = [
        (event, by_start[start]) for event, start in zip(events, starts, strict=True) if start is not None
    ]
    assert all(earlier[1] < later[1] for earlier, later in itertools.pairwise(pairs))
    assert sum(itertools.starmap(worth, pairs)) == best(0, 0)
    assert (len(report["delivered"]), report["extra"]) == (best(0, 0) // 10**9, len(plays) - len(pairs))


@pytest.mark.case("R5.10", "F6")
def test_the_highest_revision_stands_day_by_day(bench):
    site = aired(bench, region("north"))
    site.ingest(as_run({DAY: [GOOD]}, revision=10))
    answers = [site.ingest(as_run({DAY: [], NEXT: []}, revision=revision)) for revision in (9, 10)]
    assert [(answer["taken"], answer["stale"]) for answer in answers] == [([NEXT], [DAY])] * 2
    assert site.ingest(as_run({DAY: []}, "north", 0))["taken"] == [DAY]
    reports = site.ask(COMPARE, op("compare", day=NEXT))
    assert [(report["revision"], report["extra"]) for report in reports] == [(10, 1), (10, 0)]


@pytest.mark.case("R5.9", "R5.10", "R5.11")
def test_a_stalled_log_holds_nobody_up_and_can_be_overtaken(bench):
    site = aired(bench)
    process, pipe = stalled_ingest(site, f"{HEAD}{GOOD}\nDAY,{NEXT}\n")
    with pipe:
        site.ask(plan(item("a", 5), day="2033-01-01"), refused("unknown", COMPARE))
        assert site.ingest(as_run({DAY: []}, revision=2))["taken"] == [DAY]
        pipe.write("END,1\n")
    answer = process.wait().json()
    assert (answer["taken"], answer["stale"]) == ([NEXT], [DAY])
    assert site.ask(COMPARE)[0]["extra"] == 0


@pytest.mark.case("R5.9", "R5.11")
def test_an_ingest_killed_in_mid_file_leaves_nothing_for_the_next(bench):
    site = aired(bench, plan(item("a", 10)))
    process, pipe = stalled_ingest(site, f"{HEAD}{GOOD}\nDAY,{NEXT}\n")
    with pipe:
        process.kill()
    report = compared(site, entry(50, "B", 5))
    assert (played(report), report["extra"]) == ([None], 1)


@pytest.mark.case("R5.16", capability="bounded-resources")
def test_a_machine_that_stutters_all_day_fits_in_memory(bench):
    name = "L" * 200
    items = [{**item(f"i{n}", 9, at=tc(7000 * n)), "media": name} for n in range(9)]
    site = aired(bench, plan(*items))
    _, report = assert_lean(
        site, as_run({DAY: [f"{tc(n)},{name},00:00:00:00,00:00:00:01" for n in range(57_000)]})
    )
    assert (played(report), report["extra"]) == ([7000 * n for n in range(9)], 57_000 - 9)


@pytest.mark.case("R5.16", capability="bounded-resources")
def test_unscheduled_media_are_not_remembered(bench):
    days = {day_number(d): [entry(n, f"{d}-{n}".ljust(950, "."), 1) for n in range(600)] for d in range(30)}
    answer, report = assert_lean(aired(bench), as_run(days))
    assert (answer["taken"], report["extra"]) == (list(days), 600)


@pytest.mark.case("R5.1", "R5.16", capability="bounded-resources")
def test_a_line_that_never_ends_is_not_swallowed(bench):
    answer, _ = assert_lean(aired(bench), HEAD.encode() + b"#" * 40_000_000)
    assert (answer["error"], answer["line"]) == ("invalid", 3)


@pytest.mark.case("R5.17", capability="bounded-resources")
def test_one_trailer_all_night(bench):
    def day(count, name):
        return plan(*({**item(f"i{n}", 400), "media": "T"} for n in range(count)), day=name)

    def log(count, name):
        return as_run({name: [entry(400 * n + 150, "T", 400) for n in range(count) if n % 50]})

    site = aired(bench, day(600, DAY), day(4800, NEXT))
    assert_within(2 * 8, ingest_cost(site, log(600, DAY)), ingest_cost(site, log(4800, NEXT), NEXT))


@pytest.mark.case("R5.18", capability="bounded-resources")
def test_old_logs_do_not_slow_a_new_one(bench):
    items, entries = (
        [item(f"i{n}", 4000) for n in range(150)],
        [entry(4000 * n, f"I{n}", 4000) for n in range(150)],
    )
    small = aired(bench, *(plan(*items, day=day_number(number)) for number in range(50)))
    large = small.copy()
    large.ingest(as_run({day_number(number): entries for number in range(1, 50)}))
    log = as_run({DAY: entries})
    assert_within(INDEPENDENT, ingest_cost(small, log), ingest_cost(large, log))


@pytest.mark.case("R5.9", "R6.4", capability="conservation")
def test_a_kill_never_takes_half_a_file_or_half_its_deliveries(bench):
    steps = [step for day in (DAY, NEXT) for step in (plan(gap("b", 10), day=day), book(day, "a", "b", day))]
    site = aired(
        bench,
        order("a", 10),
        op("sell", order="a", spots=2, cents=2, markets={"network": 1}, until=NEXT),
        *steps,
    )
    site.ingest(as_run({DAY: []}))
    path = bench.write("two.log", as_run({DAY: [GOOD], NEXT: [GOOD]}, revision=2))
    for twin, _ in killed_copies(
        site, lambda twin, wire: bench.run("ingest", path, env=twin.env, tripwire=wire)
    ):
        first, second, account = twin.answers(COMPARE, op("compare", day=NEXT), op("account", order="a"))
        state = first["delivered"], second.get("delivered"), account["markets"]["network"]["delivered"]
        assert state in (([], None, 0), ([DAY], [NEXT], 2))
    assert state[2] == 2
