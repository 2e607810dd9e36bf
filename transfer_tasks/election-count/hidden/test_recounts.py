# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import random

import pytest
from clerk import fits
from crowds import (
    TAIL,
    corrections,
    crowd,
    does_not_grow,
    flip,
    no_dearer,
    nudge,
    postal,
    ready,
    rescanned,
    streets,
    worn,
)
from hall import NAMES, Hall, heap, outcomes_are, refused
from histories import looking, official_change


def ward(bench):
    return Hall(bench).open(pier=heap("7 ivy bo", "2 bo", "3 kit al"), quay=heap("2 al kit", "1 -"))


@pytest.mark.case("R5.1", "R5.2", "R5.7")
def test_an_amendment_alters_adds_and_removes(bench):
    hall = ward(bench)
    hall.queue(hall.amend(pier={2: "kit", 3: "!", 40: "al", 41: "!"}, dock=["bo"], quay=["!"] * 3))
    removing = refused(hall.load(pier=["ivy", "!"]), "malformed", line=3)
    mixed = refused(hall.amend(pier=["! ivy"]), "malformed", line=2)
    hall.do(removing, mixed, "boxes ward", "papers ward pier", "count ward")


@pytest.mark.case("R5.3", "R4.2")
def test_fixes_and_scans_arrive_in_one_order(bench):
    hall = ward(bench)
    for file, papers in (("1.fix", {1: "al"}), ("2.box", ["bo", "bo"]), ("3.fix", {1: "!"})):
        hall.clerk.answer(hall.drop(file, pier=papers))
    taken = outcomes_are("ward/1.fix done", "ward/2.box done", "ward/3.fix done")
    hall.do(taken, "papers ward pier", "papers ward pier --at 2")


@pytest.mark.case("R5.4", "R5.11")
def test_withdrawals_repeat_and_leave_somebody_standing(bench):
    withdrawals = [f"withdraw ward {name}" for name in ("al", "al", "zoe", "ivy", "kit", "bo", "kit")]
    ward(bench).do(*withdrawals, "status ward", "reinstate ward bo", "reinstate ward al", "status ward")


@pytest.mark.case("R5.5", "F7", capability="conservation")
def test_papers_for_the_withdrawn_alone_become_invalid(bench):
    hall = ward(bench)
    hall.queue("count ward", "withdraw ward bo", hall.amend(quay={9: "bo kit"}), "papers ward quay")
    count, *_ = hall.do(
        "count ward", "trace ward pier 8", "share ward pier", "reinstate ward bo", "count ward"
    )
    assert count["invalid"] == 3


@pytest.mark.case("R5.6", "R5.7", capability="snapshots")
def test_a_change_that_alters_nothing_makes_no_revision(bench):
    hall = ward(bench)
    same = hall.load(quay={3: "ivy=bo", 2: "al kit al", 1: "al kit bo=ivy"}, dock=[])
    answers = hall.do(same, hall.amend(pier={1: "ivy bo", 99: "!"}), "reinstate ward al", "status ward")
    assert [answer["revision"] for answer in answers] == [1] * 4


@pytest.mark.case("R5.8", capability="snapshots")
def test_every_question_can_be_asked_of_the_past(bench):
    hall = ward(bench)
    hall.queue(hall.load(pier=heap("4 al")), "withdraw ward kit", hall.amend(quay=["!"] * 3, pier={9: "bo"}))
    for question in ("count ward", "boxes ward", "papers ward pier", "share ward quay", "trace ward pier 9"):
        hall.queue(*(f"{question} --at {revision}" for revision in (4, 0, 2, 5, 1, 3)))
    hall.do(refused("count ward --at -1", "usage"), refused("status ward --at 1", "usage"))


@pytest.mark.case("R5.8", capability="snapshots")
def test_pages_of_one_revision_fit_together_under_corrections(bench):
    hall = ward(bench)
    for after in range(0, 12, 3):
        hall.queue(f"papers ward pier --at 1 --after {after} --limit 3")
        hall.queue(hall.amend(pier={after + 4: "!", after + 5: "al", 50 + after: "bo"}))
    hall.do("papers ward pier")


@pytest.mark.case("R5.9", "R5.10", "R5.11", "F8", capability="snapshots")
def test_a_label_stays_with_its_revision(bench):
    hall = ward(bench)
    hall.queue("declare ward night", "declare ward night", "withdraw ward ivy", "declare ward night")
    hall.queue("declare ward dawn", hall.load(pier=[]), "count ward --at noon", "status ward")
    hall.do("count ward --at night", "share ward pier --at night", "trace ward pier 1 --at dawn")


@pytest.mark.case("R5.12", capability="snapshots")
def test_compare_sees_only_the_net_difference(bench):
    hall = ward(bench)
    hall.queue("declare ward night", hall.amend(pier={1: "al", 2: "!", 3: "al"}, dock=["bo"], quay={3: "!"}))
    hall.queue(hall.amend(pier={1: "ivy bo", 2: "ivy bo", 3: "kit"}, dock=["!"]), "withdraw ward al")
    hall.do(*(f"compare ward {pair}" for pair in ("night 4", "4 1", "2 3", "3 4", "0 2", "2 2", "1 5")))


@pytest.mark.case("R5.14", "R2.7", "R2.11", capability="conservation")
def test_a_recount_on_the_same_course_revalues_untouched_papers(bench):
    hall = Hall(bench).open(4, NAMES[:6], pier=heap("61 ivy bo kit al", "33 bo kit max", "24 kit di", "9 al"))
    for step in range(1, 9):
        hall.queue("count ward", hall.amend(quay={step: NAMES[step % 3]}), "trace ward pier 1")
    hall.do("count ward", "count ward --at 3", "share ward pier")


@pytest.mark.case("R5.6", "R5.8", "R5.15", capability="snapshots")
def test_a_seeded_night_of_recounts(bench):
    hall, dice = Hall(bench).open(3, NAMES[:6]), random.Random(5)
    for step in range(90):
        hall.queue(official_change(dice, hall), *looking(dice, hall))
        if step % 45 == 44:
            hall.do(f"compare ward {step // 3} {step // 2}", "status ward")


@pytest.mark.case("R3.7", "R5.1", "R5.9", capability="crash-safety")
def test_a_seeded_history_with_a_kill_at_every_write(bench):
    hall, dice = ward(bench), random.Random(11)
    hall.queue("count ward")
    for change in (official_change(dice, hall), "declare ward night", "withdraw ward ivy"):
        probes = ["status ward", "count ward", "count ward --at night", "count ward --at 2"]
        hall.all_or_nothing(change, *probes, only="after")


@pytest.mark.case("R3.13", "R5.7", "R5.14", capability="snapshots")
def test_a_frozen_recount_wakes_after_its_revision_was_overtaken(bench):
    hall = ward(bench)
    hall.queue("count ward", hall.amend(quay={7: "ivy"}))
    for thaw in hall.holds("count ward", "after"):
        hall.do(hall.amend(quay={7: "!", 8: "ivy kit"}), "declare ward night", hall.amend(quay={9: "ivy"}))
        woken = thaw()
        assert woken["revision"] >= 2 and fits(woken, hall.wanted(f"count ward --at {woken['revision']}"))
        hall.do("count ward", "count ward --at 2", "count ward --at night")


@pytest.mark.case("R5.13", "R5.14", "R3.9", capability="bounded-resources")
def test_correcting_the_postal_vote_costs_the_correction(bench):
    def work(hall):
        corrections(hall, "count ward", "status ward")
        hall.queue("count ward")

    does_not_grow(bench, postal, work)


@pytest.mark.case("R5.13", "R5.14", capability="bounded-resources")
def test_a_recount_does_not_visit_every_box(bench):
    does_not_grow(bench, streets, lambda hall: corrections(hall, "count ward", "share ward s2", box="s1"))


@pytest.mark.case("R5.14", "R5.15", capability="bounded-resources")
def test_a_course_that_flips_back_is_cheap_again(bench):
    def work(hall, times=30):
        for step in range(times):
            hall.queue_lightly(flip(hall, step), "count ward")

    does_not_grow(bench, postal, work, lambda hall, _: work(hall, len(TAIL)))


@pytest.mark.case("R5.13", "R5.15", capability="bounded-resources")
def test_withdrawing_and_reinstating_return_to_known_courses(bench):
    def work(hall, times=14):
        for step in range(times):
            hall.queue_lightly("withdraw ward bo", "count ward", "reinstate ward bo", nudge(hall, step))
            hall.queue_lightly("count ward")

    does_not_grow(bench, postal, work, lambda hall, _: work(hall, 1))


@pytest.mark.case("R5.14", "R5.15", "R5.17", capability="bounded-resources")
def test_looking_back_over_uncounted_revisions_is_cheap(bench):
    def work(hall):
        corrections(hall, times=10)
        for revision in (9, 2, 11, 4, 7) * 2:
            hall.queue_lightly(f"count ward --at {revision}", f"trace ward postal 77 --at {revision - 1}")
            hall.queue_lightly(f"share ward close --at {13 - revision}")
            hall.queue(*[(f"compare ward 1 {revision}", lambda found: "postal" in found["boxes"])] * 4)

    does_not_grow(bench, postal, work)


@pytest.mark.case("R5.18", capability="bounded-resources")
def test_the_declared_count_stays_cheap_and_makes_nothing_dearer(bench):
    looks = "count ward --at night", "count ward", "trace ward postal 500 --at night"
    does_not_grow(bench, rescanned, lambda hall: corrections(hall, *looks, times=24))


@pytest.mark.case("R5.16", "R5.17", capability="bounded-resources")
def test_a_rescan_that_differs_by_one_paper_is_one_changed_paper(bench):
    def prepare(hall, size):
        hall.queue(hall.load(postal=[*crowd(size), "ivy"]))

    def work(hall):
        for _ in range(20):
            hall.queue_lightly("count ward", "count ward --at 1")
            hall.queue(("compare ward 1 2", {"boxes": {"postal": 1}}))

    does_not_grow(bench, postal, work, prepare)


@pytest.mark.case("R5.13", capability="bounded-resources")
def test_a_correction_costs_no_more_after_hundreds_of_them(bench):
    def after(revisions):
        hall = ready(bench, worn, revisions)
        cycle = [nudge(hall, step) for step in range(6)]
        return hall, [*cycle, "withdraw ward bo", "status ward", "reinstate ward bo"] * 3

    no_dearer(lambda: after(2), lambda: after(400))
