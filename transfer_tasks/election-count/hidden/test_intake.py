# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import pytest
from hall import Hall, file_text, outcomes_are

from testkit import race

ANY_INTAKE = ("intake", lambda found: "files" in found)


def early(bench):
    return Hall(bench, revisions=False).open(pier=["ivy"])


@pytest.mark.case("R4.1", "R4.2", "R4.3")
def test_files_are_taken_by_contest_and_name(bench):
    hall = early(bench)
    hall.do(outcomes_are(), "contest town 1 bo")
    late, first = hall.drop("9.box", pier=["bo", "bo"]), hall.drop("10.box", pier=["kit"], quay=["al"])
    for change in (first, late, hall.drop("z.box", "town", pier=["bo"])):
        hall.clerk.answer(change)
    bench.write("data/inbox/ward/11.box.part", "box pi")
    taken = outcomes_are("town/z.box done", "ward/10.box done", "ward/9.box done")
    hall.do(taken, "boxes ward", "boxes town", outcomes_are())
    assert hall.tray("inbox") == ["ward/11.box.part"]
    assert (bench.data / "done/ward/9.box").read_text() == file_text({"pier": ["bo", "bo"]})


@pytest.mark.case("R4.4", capability="parsing")
def test_a_bad_file_is_set_aside_and_the_next_is_taken(bench):
    hall = early(bench)
    hall.drop("a.box", quay=["al"], pier=["nobody"])
    hall.clerk.answer(hall.drop("b.box", dock=["bo"]))
    hall.do(outcomes_are("ward/a.box malformed", "ward/b.box done"), "boxes ward")
    assert (hall.tray("bad"), hall.tray("done"), hall.tray("inbox")) == (["ward/a.box"], ["ward/b.box"], [])


@pytest.mark.case("R4.5", "F6")
def test_files_wait_for_their_contest(bench):
    hall = early(bench)
    change = hall.drop("a.box", "town", pier=["bo"])
    hall.do(outcomes_are())
    assert hall.tray("inbox") == ["town/a.box"]
    hall.queue("contest town 1 bo")
    hall.clerk.answer(change)
    hall.do(outcomes_are("town/a.box done"), "boxes town")


@pytest.mark.case("R4.7", "R4.3")
def test_the_same_file_again_is_a_new_arrival(bench):
    hall = early(bench)
    for _ in range(2):
        hall.clerk.answer(hall.drop("a.box", pier=["bo", "kit"]))
        hall.do(outcomes_are("ward/a.box done"), "papers ward pier", hall.load(pier=["al"]))


@pytest.mark.case("R4.6", capability="crash-safety")
def test_a_killed_intake_never_undoes_a_later_scan(bench):
    hall = early(bench)
    hall.drop("a.box", pier=["bo", "bo"])
    better = hall.load(pier=["al"] * 3)
    for _ in hall.kills("intake", "after"):
        seen, _, _, end = hall.batch(["boxes ward", better, "intake", "boxes ward"])
        assert (seen["boxes"], end["boxes"]) in [({"pier": 2}, {"pier": 3}), ({"pier": 1}, {"pier": 2})]
        assert (hall.tray("done"), hall.tray("inbox")) == (["ward/a.box"], [])


@pytest.mark.case("R4.6", "R4.7", "R4.8", capability="crash-safety")
def test_a_name_is_reused_while_intake_lies_dead(bench):
    hall = early(bench)
    hall.drop("a.box", pier=["bo", "bo"])
    for _ in hall.kills("intake", "after"):
        hall.clerk.answer(hall.drop("a.box", pier=["al", "al"]))
        hall.do(ANY_INTAKE, "papers ward pier")
        assert (bench.data / "done/ward/a.box").read_text() == file_text({"pier": ["al", "al"]})


@pytest.mark.case("R4.8", capability="crash-safety")
def test_a_name_is_reused_while_intake_is_at_work(bench):
    hall = early(bench)
    hall.drop("a.box", pier=["bo", "bo"])
    for thaw in hall.holds("intake", "before"):
        hall.clerk.answer(hall.drop("a.box", pier=["al", "al"]))
        thaw()
        hall.do(ANY_INTAKE, "papers ward pier")


@pytest.mark.case("R4.9")
def test_racing_intakes_share_the_files_out(bench):
    hall = early(bench)
    hall.do()
    for number in range(8):
        hall.clerk.answer(hall.drop(f"{number}.box", pier=["bo"] * (number + 2)))
    answers = race(*[lambda: bench.run("intake").json()] * 3)
    assert sorted(f["file"] for answer in answers for f in answer["files"]) == [f"{n}.box" for n in range(8)]
    hall.do("boxes ward")
