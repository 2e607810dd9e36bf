# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import random

import pytest
from county import shelved
from crowds import SMALL, corrections, does_not_grow, flip, no_more_memory, nudge, postal, rescanned
from hall import NAMES, Hall, heap, refused
from histories import court_business, looking, official_change

SMITH = "--in smith"
PAPERS = {"pier": heap("5 ivy bo", "2 bo", "1 kit | bo"), "quay": heap("2 al kit", "1 -")}


def in_court(bench):
    hall = Hall(bench).open(**PAPERS)
    hall.queue("petition ward smith")
    return hall


@pytest.mark.case("R9.1", "R9.4", capability="snapshots")
def test_a_petition_keeps_its_base_with_its_withdrawals(bench):
    hall = Hall(bench).open(**PAPERS)
    hall.queue("withdraw ward bo", "declare ward night", "reinstate ward bo", hall.load(pier=["al"]))
    hall.queue("petition ward smith --at night", "petition ward jones --at 9", "withdraw ward kit")
    hall.do(f"count ward {SMITH}", "status ward", refused(f"count ward --at 1 {SMITH}", "usage"))


@pytest.mark.case("R9.2", "R9.5", "F11")
def test_a_closed_petitions_name_starts_afresh(bench):
    hall = in_court(bench)
    hall.queue("petition ward smith", hall.load(SMITH, pier=heap("9 al")), f"count ward {SMITH}")
    hall.queue(
        "dismiss ward smith", "dismiss ward smith", "uphold ward smith", hall.amend(SMITH, pier=["bo"])
    )
    hall.do(
        ("status ward", {"petitions": {}}), "petition ward smith", f"count ward {SMITH}", "uphold ward smith"
    )


@pytest.mark.case("R9.3", "R9.4", capability="snapshots")
def test_every_question_sees_the_findings_and_nobody_else_does(bench):
    hall = in_court(bench)
    hall.queue("petition ward jones", hall.load(SMITH, quay=[], dock=["kit | al", "bo"]))
    hall.queue(hall.amend(SMITH, pier={2: "!", 3: "!", 4: "al", 20: "kit"}), f"rule ward pier 8 2 {SMITH}")
    questions = [f"{verb} ward" for verb in ("boxes", "count", "doubts", "outcomes", "margin", "matter")]
    questions += [
        "papers ward pier --limit 2",
        "papers ward pier --after 7",
        "share ward dock",
        "trace ward pier 2",
    ]
    hall.do(*(question + option for question in questions for option in (f" {SMITH}", " --in jones", "")))


@pytest.mark.case("R9.3", "R1.17")
def test_a_second_scan_in_court_replaces_the_first(bench):
    hall = in_court(bench)
    hall.queue(hall.load(SMITH, quay={7: "bo", 1: "ivy"}), hall.load(SMITH, quay={2: "al kit", 8: "bo"}))
    hall.do(f"papers ward quay {SMITH}", f"boxes ward {SMITH}", "uphold ward smith", "papers ward quay")


@pytest.mark.case("R9.6", "R9.7", capability="conservation")
def test_only_the_findings_are_carried_over(bench):
    hall = in_court(bench)
    hall.queue(hall.load(SMITH, quay=["al kit", "ivy"]), hall.amend(SMITH, pier={1: "al", 30: "al"}))
    hall.queue(hall.amend(SMITH, pier={1: "ivy bo", 30: "!"}), "withdraw ward kit")
    hall.queue(hall.amend(pier={1: "bo", 30: "bo"}, quay={1: "bo", 4: "bo"}))
    upheld, *_ = hall.do(
        "uphold ward smith", "papers ward quay", "papers ward pier", "count ward", "status ward"
    )
    assert upheld["revision"] == 4


@pytest.mark.case("R9.8", "R6.4")
def test_the_first_clash_is_named_until_none_is_left(bench):
    hall = in_court(bench)
    hall.queue(hall.amend(SMITH, quay={1: "!"}, pier={10: "al", 8: "ivy", 2: "bo"}))
    hall.queue(hall.amend(quay={1: "bo"}, pier={10: "bo", 2: "!"}), "rule ward pier 8 1")
    for mending in ({2: "ivy bo"}, {8: "ivy"}, {10: "!"}):
        hall.queue("uphold ward smith", hall.amend(pier=mending))
    clash, _, upheld, _ = hall.do(
        "uphold ward smith", hall.amend(quay=["!"]), "uphold ward smith", "count ward"
    )
    assert (clash["box"], upheld["revision"]) == ("quay", 8)


@pytest.mark.case("R9.6", "R9.8")
def test_two_courts_that_agree_make_one_revision(bench):
    hall = in_court(bench)
    hall.queue("petition ward jones", hall.amend(SMITH, pier=["al"]), hall.amend("--in jones", pier=["al"]))
    assert [answer["revision"] for answer in hall.do("uphold ward smith", "uphold ward jones")] == [2, 2]


@pytest.mark.case("R9.9", capability="crash-safety")
def test_work_in_court_and_judgment_survive_kills(bench):
    hall = in_court(bench)
    for change in (hall.load(SMITH, quay=["bo"], dock=["al"]), "uphold ward smith"):
        hall.all_or_nothing(change, "status ward", f"count ward {SMITH}", "count ward", only="after")


@pytest.mark.case("R9.10", "R8.10", "F10")
def test_a_court_ignores_the_shelf_until_judgment(bench):
    hall = Hall(bench)
    county = shelved(hall, **PAPERS)
    county.does("seal quay")

    def meanwhile():
        hall.queue("petition ward smith", hall.amend(SMITH, quay=["bo"], pier=["al"]), "petition ward jones")
        hall.do("dismiss ward jones", refused("uphold ward smith", "busy"))

    with county.interrupted(0, meanwhile):
        county.run("key pier", "1 ,1")
    county.does("unseal quay")
    assert hall.do("uphold ward smith", "pull ward")[0]["serial"] == 1
    county.does("key pier", "1 1,2")
    county.does("seal quay")
    assert hall.do("uphold ward smith", "pull ward", "status ward")[0]["error"] == "sealed"
    county.does("unseal quay")
    county.agrees("uphold ward smith", "count ward")


@pytest.mark.case("R9.9", "R9.10", "R8.14", capability="crash-safety")
def test_a_killed_judgment_is_closed_just_if_the_shelf_showed_it(bench):
    hall = Hall(bench)
    county = shelved(hall, **PAPERS)
    hall.queue("petition ward smith", hall.amend(SMITH, pier=["al"]))
    for killed in hall.kills("uphold ward smith", "after"):
        county.decides("uphold ward smith", killed)
        county.does("key pier", "1 1,2")
        county.does("pack")
        county.agrees(hall.amend(SMITH, pier={2: "bo"}), "pull ward", "status ward", f"count ward {SMITH}")


@pytest.mark.case("R9.3", "R9.4", "R9.7", "R9.8", capability="snapshots")
def test_a_seeded_season_in_court(bench):
    hall, dice = Hall(bench).open(2, NAMES[:5], **PAPERS), random.Random(9)
    for _ in range(70):
        hall.queue(court_business(dice, hall, 0.2))
        hall.queue(official_change(dice, hall, 0.2), *looking(dice, hall, "doubts ward", "matter ward"))
    hall.do("status ward")


@pytest.mark.case("R9.11", "R9.13", capability="bounded-resources")
def test_short_cases_cost_their_findings(bench):
    def work(hall):
        for step in range(20):
            hall.queue_lightly(f"petition ward p{step}", nudge(hall, step, option=f"--in p{step}"))
            hall.queue_lightly(f"count ward --in p{step}")
            hall.queue((f"dismiss ward p{step}", {"revision": 1}))
        hall.queue("petition ward last", nudge(hall, 0, option="--in last"), "uphold ward last", "count ward")

    does_not_grow(bench, postal, work)


@pytest.mark.case("R9.12", capability="bounded-resources")
def test_going_between_the_contest_and_a_court_far_behind_it(bench):
    def prepare(hall, _):
        hall.queue_lightly("petition ward smith --at night", f"count ward {SMITH}", "count ward")

    def work(hall):
        for step in range(20):
            hall.queue_lightly(nudge(hall, step, option=SMITH), f"count ward {SMITH}")
            corrections(hall, "count ward", times=1)
        hall.queue(f"count ward {SMITH}")

    does_not_grow(bench, rescanned, work, prepare)


@pytest.mark.case("R9.12", "R5.15", capability="bounded-resources")
def test_a_course_that_only_a_court_has_seen_is_remembered(bench):
    def work(hall, times=20):
        for step in range(times):
            hall.queue_lightly(flip(hall, step % 2 + 1, SMITH), f"count ward {SMITH}", "count ward")

    def prepare(hall, _):
        hall.queue("petition ward smith")
        work(hall, 2)

    does_not_grow(bench, postal, work, prepare)


@pytest.mark.case("R9.11", "R5.16", "R3.1", capability="bounded-resources")
def test_a_hundred_thousand_findings_are_upheld_in_the_same_memory(bench):
    hall, runs = Hall(bench), []
    for name, size in (("few", SMALL), ("many", 100_000)):
        lines = "".join(f"{serial}: ivy\n" for serial in range(1, size + 1))
        bench.write(name, f"box postal\n{lines}end {size}\n")
        hall.queue(f"contest {name} 1 ivy bo", f"count {name}", f"petition {name} smith")
        hall.queue(
            (f"amend {name} {name} {SMITH}", {"papers": size}), (f"uphold {name} smith", {"revision": 1})
        )
        hall.do((f"count {name}", {"valid": size}), (f"compare {name} 0 1", {"boxes": {"postal": size}}))
        runs.append(hall.last_run)
    no_more_memory(*runs)
