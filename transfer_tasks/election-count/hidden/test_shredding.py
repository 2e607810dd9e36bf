# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import random

import pytest
from clerk import fits
from county import shelved
from crowds import LARGE, MAIN, corrections, crowd, does_not_grow, rescanned
from hall import NAMES, Hall, heap
from histories import court_business, looking, official_change

SLACK = 256 * 1024


def worked_over(bench):
    """Revision 2 is declared, 4 is a petition's base, and 6 is the newest."""
    hall = Hall(bench).open(pier=heap("20 ivy bo", "9 bo", "3 kit | al", "4 kit"), quay=heap("2 al kit"))
    hall.queue(hall.amend(quay={3: "ivy"}), "declare ward night", hall.amend(quay={3: "!", 4: "ivy kit"}))
    hall.queue("withdraw ward al", "petition ward smith", hall.amend("--in smith", pier=["bo"]))
    hall.queue("reinstate ward al", "count ward", hall.amend(quay={4: "ivy", 1: "al kit ivy"}))
    return hall


def bytes_held(hall):
    hall.do()
    return sum(path.stat().st_size for path in hall.bench.data.rglob("*") if path.is_file())


@pytest.mark.case("R10.1", "R10.2", capability="snapshots")
def test_unclaimed_revisions_are_gone_wherever_they_are_asked_for(bench):
    hall = worked_over(bench)
    shredded, *_ = hall.do(
        "shred ward",
        *(f"{verb} ward --at {number}" for verb in ("count", "boxes", "doubts") for number in range(8)),
        "compare ward 2 3",
        "petition ward jones --at 5",
        hall.amend(pier=["al"]),
    )
    assert shredded["kept"] == [2, 4, 6]


@pytest.mark.case("R10.2", "R10.3", capability="snapshots")
def test_a_second_shred_lets_go_of_what_the_first_kept(bench):
    hall = worked_over(bench)
    hall.queue("shred ward", "compare ward night 6", "compare ward 4 2", "count ward --in smith")
    hall.queue("papers ward quay --at 4", "uphold ward smith", "count ward --at 6", "shred ward")
    hall.do("count ward --at 4", "count ward --at 6", "compare ward 7 2", "share ward quay --at night")


@pytest.mark.case("R10.4", capability="conservation")
def test_a_count_does_not_build_on_a_revision_that_is_gone(bench):
    hall = worked_over(bench)
    hall.do("shred ward", "count ward", hall.amend(quay={9: "ivy"}), "count ward", "outcomes ward")


@pytest.mark.case("R10.1", "R10.3", "R1.4", capability="snapshots")
def test_another_contest_keeps_its_history(bench):
    hall = worked_over(bench)
    hall.queue("contest yard 1 bo ivy", *(f"load yard {hall.scan(pier=[name])}" for name in ("bo", "ivy")))
    hall.do("shred ward", "count yard --at 1", "shred yard", "count yard --at 1", "count ward --at 4")


@pytest.mark.case("R10.2", "R10.3", "R10.4", capability="snapshots")
def test_a_seeded_year_with_shredding(bench):
    hall, dice = Hall(bench).open(3, NAMES[:5]), random.Random(10)
    for step in range(60):
        hall.queue(court_business(dice, hall, 0.1), official_change(dice, hall, 0.1))
        hall.queue(*["shred ward"] * (step % 7 == 6), *looking(dice, hall, "doubts ward"))
    hall.do("compare ward {} {}".format(*dice.sample(list(hall.ward.kept), 2)))


@pytest.mark.case("R10.5", capability="bounded-resources")
def test_the_space_comes_back(bench):
    papers = crowd(LARGE)
    hall = Hall(bench).open(3, MAIN, postal=papers[:1000])
    hall.queue("count ward")
    fresh = bytes_held(hall)
    hall.queue("petition ward smith", hall.load("--in smith", postal=papers[17_000:]), "dismiss ward smith")
    hall.queue(hall.load(postal=papers[1:8000]), hall.load(postal=papers[:1000]), "shred ward")
    assert bytes_held(hall) <= 2 * fresh + SLACK


@pytest.mark.case("R10.6", capability="bounded-resources")
def test_twenty_declarations_share_their_papers(bench):
    hall = Hall(bench).open(3, MAIN, postal=crowd(LARGE)[:3000])
    hall.queue("declare ward first")
    one = bytes_held(hall)
    for step in range(1, 11):
        hall.queue(hall.amend(postal={step: "bo"}), f"petition ward p{step}")
        hall.queue(hall.amend(f"--in p{step}", postal={step + 50: "al"}), f"declare ward d{step}")
    assert bytes_held(hall) <= 2 * one + SLACK
    hall.queue("shred ward", "count ward --at d5")
    assert bytes_held(hall) <= 2 * one + SLACK


@pytest.mark.case("R10.6", capability="bounded-resources")
def test_twenty_declarations_of_sixty_rounds_stay_small(bench):
    names, dice = [f"candidate-{n}" for n in range(60)], random.Random(60)
    papers = [" ".join(dice.sample(names, 8)) for _ in range(1000)]
    hall = Hall(bench).open(3, names, postal=papers)
    hall.queue(("declare ward d1", {"revision": 1}))
    one = bytes_held(hall)
    for number in range(2, 21):
        # A paper's last choice is dropped, which seldom alters the course.
        hall.queue(hall.amend(postal={number: papers[number - 1].rpartition(" ")[0]}))
        hall.queue((f"declare ward d{number}", {"revision": number}))
    assert bytes_held(hall) <= 2 * one + SLACK
    hall.queue(("shred ward", {"kept": list(range(1, 21))}))
    assert bytes_held(hall) <= 2 * one + SLACK


@pytest.mark.case("R10.7", capability="crash-safety")
def test_a_killed_shred_takes_all_or_none(bench):
    looks = [f"count ward --at {number}" for number in (1, 3, 5, 4, 6)]
    worked_over(bench).all_or_nothing(
        "shred ward", *looks, "shred ward", "count ward --in smith", only="after"
    )


@pytest.mark.case("R10.8", "R3.13", capability="snapshots")
def test_a_frozen_count_wakes_after_its_revision_was_shredded(bench):
    hall = worked_over(bench)
    for thaw in hall.holds("count ward", "before"):
        old = hall.wanted("count ward")
        hall.do(hall.amend(quay={4: "ivy bo", 5: "ivy"}), "shred ward")
        woken = thaw()
        assert fits(woken, old) or fits(woken, hall.wanted("count ward")), woken
        hall.do("count ward", "count ward --at 6", "count ward --in smith")


@pytest.mark.case("R10.9", "R8.7", capability="snapshots")
def test_shredding_pulls_and_the_shelf_carries_on(bench):
    hall = Hall(bench)
    county = shelved(hall, pier=heap("3 ivy bo", "1 bo | kit"))
    hall.queue(hall.amend(pier={2: "al kit"}))
    county.does("key pier", "8 ,,1")
    assert county.agrees("shred ward")[0]["kept"] == [3]
    county.does("key pier", '9 "')
    county.agrees(hall.amend(pier={1: "!"}), "papers ward pier", "count ward")


@pytest.mark.case("R10.4", "R5.18", "R7.10", capability="bounded-resources")
def test_recounts_and_declared_counts_are_cheap_after_a_shred(bench):
    def prepare(hall, _):
        hall.queue_lightly("shred ward", "count ward")

    looks = "count ward --at night", "margin ward --at night", "count ward"
    does_not_grow(bench, rescanned, lambda hall: corrections(hall, *looks, times=20), prepare)


@pytest.mark.case("R10.5", "R10.7", "R4.6", capability="crash-safety")
def test_a_shred_after_a_killed_intake_neither_keeps_nor_loses_its_file(bench):
    hall = Hall(bench).open(pier=["ivy"])
    hall.queue("count ward")
    fresh = bytes_held(hall)
    bench.write("data/inbox/ward/a.box", f"#{'x' * 999}\n" * 2000 + "box pier\n1: bo\n2: bo\nend 2\n")
    wire = bench.tripwire()
    wire.kill_at(1, "after commit")
    bench.run("intake", tripwire=wire)
    hall.batch(["shred ward"])
    trays = [bench.data / name / file for name in ("inbox", "done", "bad") for file in hall.tray(name)]
    assert bytes_held(hall) - sum(path.stat().st_size for path in trays) <= 2 * fresh + SLACK
    assert hall.batch(["intake", "boxes ward"])[1]["boxes"] == {"pier": 2}
