# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import random

import pytest
from county import County, shelved
from crowds import LARGE, SMALL, crowd, no_dearer, postal, ready
from hall import NAMES, Hall, outcomes_are, refused
from histories import court_business, official_change

LOOKS = "papers ward pier", "papers ward quay", "status ward"


def ward(bench):
    """It is at revision 1."""
    return Hall(bench).open(pier=["ivy", "bo", "kit | al | -"], quay=["al", "ivy"])


def rankings(hall, *lines, box="pier"):
    """What is in the box after these commands."""
    page = hall.do(*lines, *LOOKS, f"papers ward {box}")[-1]
    return [" ".join(paper["ranking"]) for paper in page["papers"]]


def upheld(hall, **boxes):
    hall.queue("petition ward smith", hall.amend("--in smith", **boxes), "uphold ward smith")


def second_thoughts(revision, times=20):
    return [f"{verb} ward {revision}" for verb in ("strike", "unstrike")] * times


def at_both_sizes(bench, history):
    """`history` queues what comes first, and gives the lines whose cost must not grow with the papers."""
    made = {}

    def at(size):
        hall = ready(bench, postal, size)
        if size not in made:
            made[size] = history(hall, size), hall.snapshot()
        lines, snapshot = made[size]
        hall.restore(snapshot)
        return hall, lines

    return no_dearer(lambda: at(SMALL), lambda: at(LARGE))


@pytest.mark.case("R12.1", "R12.3", "R12.5", "R5.9", capability="snapshots")
def test_a_strike_adds_to_history_and_leaves_the_rest_of_it(bench):
    hall = ward(bench)
    hall.queue(("status ward", {"struck": []}), hall.amend(pier=["al"]), "declare ward night")
    hall.queue("petition ward smith", "unstrike ward 2", "strike ward night", "strike ward 2", *LOOKS)
    hall.queue(*(f"{verb} ward {at}" for verb in ("strike", "unstrike") for at in (0, 3, 4, "noon")))
    hall.queue("count ward --at night", "papers ward pier --in smith", "compare ward 1 3", "count ward")
    assert rankings(hall, "unstrike ward night", "compare ward 2 4")[0] == "al"


@pytest.mark.case("R12.2", "R5.6")
def test_a_later_amendment_counts_even_where_it_altered_nothing(bench):
    hall = ward(bench)
    hall.queue(hall.amend(pier={1: "al", 2: "!", 3: "bo"}), hall.amend(pier={1: "al", 2: "!"}))
    assert rankings(hall, "strike ward 2") == ["al", "kit"]


@pytest.mark.case("R12.2", "R12.3", "R1.17")
def test_a_rescan_that_made_no_revision_takes_over_from_a_struck_one(bench):
    hall = ward(bench)
    hall.queue(hall.load(pier=["al"], quay=["bo"], dock=["bo"]), hall.load(pier=["al"]))
    hall.queue(hall.load(dock=[]), hall.amend(pier={5: "bo"}), hall.load(pier=["al"]))
    assert rankings(hall, "strike ward 4", "strike ward 5", "strike ward 2", "boxes ward") == ["al"]


@pytest.mark.case("R12.2")
def test_a_struck_load_no_longer_repeats_a_struck_amendment(bench):
    hall = ward(bench)
    hall.queue(hall.amend(pier={1: "al"}), hall.load(pier=["al", "bo", "bo"]))
    assert rankings(hall, "strike ward 2") == ["al", "bo", "bo"]
    assert rankings(hall, "strike ward 3") == ["ivy", "bo", "kit"]


@pytest.mark.case("R12.2", "R12.1")
def test_an_unstruck_change_goes_back_to_its_old_place_in_the_order(bench):
    hall = ward(bench)
    hall.queue(hall.load(pier=["al", "al"]), "strike ward 2", hall.amend(pier={1: "ivy", 9: "bo"}))
    assert rankings(hall, "unstrike ward 2") == ["ivy", "al", "bo"]


@pytest.mark.case("R12.4", "R12.2", "F12")
def test_a_ruling_goes_with_the_ranking_that_the_officer_chose(bench):
    hall = ward(bench)
    hall.queue(hall.amend(pier={3: "bo | ivy | al", 1: "bo | kit"}, quay={7: "bo | al"}))
    hall.queue("rule ward pier 3 3", "rule ward pier 1 2", "rule ward quay 7 1")
    assert rankings(hall, "strike ward 2", "doubts ward") == ["ivy", "bo", "al"]
    hall.queue("strike ward 3", "rule ward pier 3 3")
    assert rankings(hall, "unstrike ward 2") == ["kit", "bo", "bo"]
    assert rankings(hall, "strike ward 2", "unstrike ward 3") == ["ivy", "bo", "al"]


@pytest.mark.case("R12.2", "R5.4")
def test_a_withdrawal_lapses_if_it_would_have_left_nobody(bench):
    hall = Hall(bench).open(1, NAMES[:3], pier=["ivy", "bo"])
    hall.queue("withdraw ward ivy", "withdraw ward ivy", "strike ward 2", "withdraw ward bo")
    hall.queue("reinstate ward ivy", "withdraw ward kit", "strike ward 4", "status ward", "count ward")
    assert hall.do("strike ward 3", "status ward")[1]["withdrawn"] == ["ivy", "kit"]


@pytest.mark.case("R12.2", "R1.1", "R9.3", "F9")
def test_what_was_refused_or_done_in_court_is_not_given_again(bench):
    hall = ward(bench)
    hall.queue("petition ward smith", hall.amend("--in smith", pier={1: "kit"}), hall.amend(pier=["al"] * 3))
    hall.queue("uphold ward smith", "rule ward pier 3 2", hall.load("--in smith", pier=["bo"]))
    hall.queue(refused(hall.amend(pier=["bo", "nobody"]), "malformed", line=3))
    assert rankings(hall, "strike ward 2") == ["ivy", "bo", "kit"]


@pytest.mark.case("R12.2", "R12.3", "R9.8")
def test_one_clash_brings_down_a_judgment_and_those_that_stood_on_it(bench):
    hall = ward(bench)
    hall.queue(hall.amend(pier={1: "al"}))
    upheld(hall, pier={1: "bo"}, quay={1: "kit | bo"})
    hall.queue("rule ward quay 1 2")
    upheld(hall, pier={2: "!"}, quay={1: "ivy"})
    assert rankings(hall, "strike ward 2") == ["ivy", "bo", "kit"]
    assert rankings(hall, "unstrike ward 2") == ["bo", "kit"]


@pytest.mark.case("R12.2", "R12.3", "R9.7")
def test_a_judgment_that_altered_nothing_comes_into_its_own(bench):
    hall = ward(bench)
    hall.queue("petition ward smith", hall.amend("--in smith", pier={1: "al", 2: "bo"}))
    hall.queue(hall.amend(pier={1: "al", 2: "kit"}), "uphold ward smith", "dismiss ward smith")
    assert rankings(hall, "strike ward 2") == ["al", "bo", "kit"]


@pytest.mark.case("R12.2", "R4.7", "R5.3")
def test_a_file_from_the_inbox_is_a_change_like_any_other(bench):
    hall = ward(bench)
    hall.do()
    for file, papers in (("a.box", ["al", "al"]), ("b.fix", {2: "al"})):
        hall.clerk.answer(hall.drop(file, pier=papers))
    hall.do(outcomes_are("ward/a.box done", "ward/b.fix done"))
    (bench.data / "done/ward/b.fix").unlink()
    assert rankings(hall, "strike ward 2", outcomes_are()) == ["ivy", "al", "kit"]


@pytest.mark.case("R12.6", "R8.9", "R8.7", "F10")
def test_a_strike_pulls_first_reaches_the_shelf_and_heeds_seals_only_now(bench):
    hall = Hall(bench)
    county = shelved(hall, pier=["ivy", "bo"], quay=["al"])
    hall.queue(hall.amend(pier={1: "kit", 2: "kit"}), hall.amend(quay=["bo"]))
    county.does("key pier", "2 ,,,1\n5 1")
    county.does("seal quay")
    county.agrees("strike ward 2", *LOOKS, refused("strike ward 3", "sealed"), *LOOKS)
    county.agrees("strike ward 4", *LOOKS, "unstrike ward 2", *LOOKS)


@pytest.mark.case("R12.6", "R8.3")
def test_striking_a_joining_brings_back_our_own_box(bench):
    hall = ward(bench)
    county = County(hall)
    county.does("key pier", "1 1\n2 ,,,1")
    county.agrees("shelve ward", "strike ward 2", *LOOKS, "unstrike ward 2", "strike ward 1", *LOOKS)


@pytest.mark.case("R12.6", "R8.13", "R12.5", capability="crash-safety")
def test_a_killed_strike_is_remembered_only_if_tallyman_shows_it(bench):
    hall = Hall(bench)
    county = shelved(hall, pier=["ivy", "bo"], quay=["al"])
    hall.queue(hall.amend(pier={1: "kit"}))
    upheld(hall, pier={1: "al"}, quay={1: "bo"})
    for killed in hall.kills("strike ward 2", "after commit"):
        county.decides("strike ward 2", killed)
        county.agrees("pull ward", "status ward", "strike ward 3", *LOOKS, "unstrike ward 3", *LOOKS)


@pytest.mark.case("R12.2", "R8.13", "R8.14", capability="crash-safety")
def test_a_killed_amendment_that_never_happened_is_not_given_again(bench):
    hall = Hall(bench)
    county = shelved(hall, pier=["ivy", "bo"])
    hall.queue(hall.amend(pier={1: "kit", 2: "kit"}))
    change = hall.amend(pier={1: "al", 2: "kit"})
    for killed in hall.kills(change, "after commit"):
        county.decides(change, killed)
        county.agrees("strike ward 2", *LOOKS)


@pytest.mark.case("R12.7", "R10.1", capability="snapshots")
def test_a_shred_settles_strikes_and_later_ones_start_from_it(bench):
    hall = ward(bench)
    hall.queue(hall.amend(pier={1: "al"}), "declare ward night", "withdraw ward bo", "petition ward smith")
    hall.queue(hall.amend("--in smith", pier={1: "kit"}), "strike ward 2", hall.amend(pier={2: "al"}))
    hall.queue("shred ward", ("status ward", {"struck": []}), "unstrike ward night", "strike ward 5")
    hall.queue(hall.load(pier=["al"]), "uphold ward smith", "reinstate ward bo", "strike ward 8")
    assert rankings(hall, "strike ward 6") == ["ivy", "al", "kit"]


@pytest.mark.case("R12.2", "R12.3", "R12.4", "R12.7", "F12", capability="conservation")
def test_a_seeded_year_of_second_thoughts(bench):
    hall, dice = Hall(bench).open(2, NAMES[:3]), random.Random(12)
    for step in range(70):
        hall.queue(court_business(dice, hall, 0.4), official_change(dice, hall, 0.4))
        if step % 50 == 49:
            hall.queue("shred ward")
        elif recent := hall.ward.strikable()[-8:]:
            number = dice.choice(recent)
            hall.queue(f"{'unstrike' if number in hall.ward.struck else 'strike'} ward {number}")
        hall.queue(*LOOKS, "papers ward dock", *["count ward"] * (step % 5 == 0))
    hall.do()


@pytest.mark.case("R12.9", "R12.8", "R12.10", capability="bounded-resources")
def test_striking_a_rescan_of_the_postal_vote_costs_what_it_told_us(bench):
    def history(hall, size):
        hall.queue(hall.amend(postal={3: "bo"}), hall.load(postal=["al", "al", "bo", *crowd(size)[3:]]))
        return [
            *second_thoughts(3, 12),
            "strike ward 2",
            "strike ward 3",
            "count ward",
            "compare ward 1 3",
            "status ward",
        ]

    *_, compared, status = at_both_sizes(bench, history)
    assert (compared["boxes"], status["revision"]) == ({"postal": 3}, 28)


@pytest.mark.case("R12.8", capability="bounded-resources")
def test_a_large_judgment_is_not_gone_through_while_it_stands(bench):
    def history(hall, size):
        hall.queue("petition ward smith", hall.amend("--in smith", postal=["rex xan"] * (size // 6)))
        hall.queue(hall.amend(postal={1: "rex xan"}, close={4: "bo"}), "uphold ward smith")
        return second_thoughts(2, 25)

    assert at_both_sizes(bench, history)[-1]["revision"] == 53
