# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
from collections import Counter

import pytest
from histories import (
    State,
    Twin,
    agree_on_district,
    deal,
    decree,
    log_file,
    picked,
    printed,
    stretch,
    void,
    with_each_kill,
)
from statewide import Statewide, assert_local
from support import answered, canal, later, noon, objects, point, reading, right

# On creek `a`, `first` loses its place when the right that it stands behind, by way of `b`, falls back.
CHAIN = [
    *(point(name) for name in "abcd"),
    right("first", "a", 1880, 1),
    right("second", "a", 1900, 1),
    right("link", "b", 1870, 1),
    right("far", "c", 1860, 1),
    right("late", "d", 1950, 1),
    reading("a", "06-01", 24),
    deal("first", "link"),
    deal("link", "far"),
]


@pytest.mark.case("R10.1", "R10.2", capability="snapshots")
def test_each_version_has_its_own_districts(bench):
    river = Twin(bench, *CHAIN, today="06-03")
    river.add(canal("x", "a", "b", 0), point("e", "b"))
    river.add(void(canal("x", "a", "b", 0), 2), point("c", "e", revision=2))
    for version in (1, 2, 3):
        for at in "abc":
            agree_on_district(river, at, "06-02", version)
    objects(river.get("/sheets/2030-06-02", district="e", as_of=1), "not_found")
    objects(river.get("/sheets/2030-06-02", district="E"), "invalid")
    for at, due in (("a", {"first": 72}), ("b", {})):
        assert (
            answered(river.get("/totals", {"from": "2030-06-01", "to": "2030-06-03"}, district=at))["holders"]
            == due
        )


@pytest.mark.case("R10.4", "R3.13", capability="graphs")
def test_an_agreement_reorders_a_creek_that_it_does_not_name(bench):
    river = Twin(bench, *CHAIN, today="06-08")
    river.agree()
    river.add(deal("far", "late", "06-03", "06-04"))
    agree_on_district(river, "a", "06-03")
    assert river.column("second", "06-02", "06-05") == [0, 24, 24, 0]
    river.add(deal("link", "second", "06-06", "06-06"), void(deal("far", "late"), 2))
    river.agree_on_changes(2, 3)
    river.agree()


@pytest.mark.case("R10.4", "R9.3", "R8.5", "F11", capability="time")
def test_a_survey_of_one_creek_moves_days_on_another(bench):
    river = Twin(bench, *CHAIN, deal("far", "late", "06-03", "06-03"), today="06-08")
    assert river.column("second", "06-03", "06-05") == [24, 0, 0]
    river.add(point("c", "sea", travel=2, revision=2), point("sea"))
    assert river.column("second", "06-03", "06-05") == [0, 0, 24]
    river.add(right("late", "d", 1890, 1, revision=2))
    agree_on_district(river, "a", "06-05")
    river.agree_on_changes(2, 3)
    river.agree(as_of=2)


@pytest.mark.case("R10.4", "R10.5", "R2.13", "F11", capability="snapshots")
def test_creeks_that_were_last_read_on_different_days(bench):
    story = State(bench, 101, "deals decrees voids travel ponds volumes", today="06-03")
    for _ in range(16):
        story.wait_until(later(story.days[-1], 1))
        story.add(*story.any_batch())
        for as_of in (None, story.dice.randint(1, story.latest)):
            agree_on_district(story, f"p{story.dice.randrange(6)}", story.days[-1], as_of)
    story.agree_on_changes(4, 11)
    story.agree()


@pytest.mark.case("R10.1", "R10.3", "R5.15", "F12", capability="snapshots")
def test_changes_of_districts_that_merge_and_split(bench):
    story = State(bench, 102, "digging surveys deals voids travel", today="06-06").unfold(10)
    for older, newer, at in ((0, 3, "p0"), (1, 6, "p4"), (3, 9, "p2"), (5, 11, "p3"), (8, 10, "p1")):
        ours = story.models[newer].district(at)["rights"]
        listed, query = [], {"from": older, "to": newer, "district": at}
        while query:
            page = answered(story.get("/changes", query, limit=5))
            listed += picked(page["changes"], "day", "right", "before", "after")
            query = page["next"] and {"cursor": page["next"]}
        assert listed == [row for row in story.changes_due(older, newer) if row[1] in ours]


@pytest.mark.case("R10.11", "R10.4", "R5.6", capability="conservation")
def test_a_statement_covers_creeks_that_nobody_has_read(bench):
    story = State(bench, 103, "deals decrees voids surveys returns", "06-24", "07-01")
    story.close("2030-06")
    for _ in range(8):
        story.add(*story.any_batch())
    story.wait_until("08-01")
    story.add(story.any_reading())
    story.close("2030-07")


@pytest.mark.case("R10.11", "R2.15", capability="snapshots")
def test_a_kill_leaves_no_creek_behind_the_others(bench):
    river, turns = Twin(bench, *CHAIN, today="06-03"), Counter()

    def prepare():
        turns["all"] += 1
        turn = turns["all"]
        return [
            deal("far", "late", f"06-0{1 + turn % 3}", revision=turn),
            reading("d", "06-01", turn, revision=turn),
        ]

    def settle(batch, answer):
        if answer is not None or river.version() > river.latest:
            river.note(*batch)
        for at in "ad":
            agree_on_district(river, at, "06-02")
        river.agree()

    with_each_kill(river, prepare, lambda batch: river.enter(*batch), settle)


@pytest.mark.case("R10.5", "R10.6", capability="ordering")
def test_a_correction_costs_one_creek(bench):
    def work(book, turn):
        book.correct(turn)
        book.look(2, as_of=turn + 1)
        answered(book.get("/totals", {"from": "2030-06-03", "to": "2030-06-09"}, district="top0"))

    assert_local(bench, work)


@pytest.mark.case("R10.6", capability="graphs")
def test_the_creek_that_all_stand_behind_pays_only_for_itself(bench):
    def work(book, turn):
        book.enter(
            decree("d", "b0", "06-02", rate=turn % 3, revision=turn + 1),
            reading("top0", "06-03", turn, revision=turn + 1),
        )
        book.enter(deal("a0", "c0", f"06-0{1 + turn % 5}", revision=turn + 1))
        book.enter(deal("b1", "c0", f"06-0{1 + turn % 5}", revision=turn + 1))
        book.look(0)
        book.look(1)

    assert_local(bench, work, turns=12)


@pytest.mark.case("R10.5", "R10.6", capability="time")
def test_new_days_on_other_creeks_can_wait(bench):
    def work(book, turn):
        book.today = later(book.today, 3)
        noon(bench, book.today)
        book.enter(reading("top1", book.today, turn))
        book.look()
        book.look(2, as_of=1)

    assert_local(bench, work)


@pytest.mark.case("R10.8", "R10.5", capability="snapshots")
def test_changes_cost_the_creeks_that_were_reached(bench):
    def work(book, turn):
        book.today = later(book.today, 1)
        noon(bench, book.today)
        version = book.correct(turn)
        changes = answered(book.get("/changes", {"from": version - 1}))["changes"]
        assert {row["right"][1:] for row in changes} == {"1"}
        assert len(answered(book.get("/changes", {"from": 0}, district="top2", limit=10))["changes"]) == 10

    assert_local(bench, work)


@pytest.mark.case("R10.10", "R10.9", capability="snapshots")
def test_a_fresh_copy_and_a_logger_do_not_go_through_the_state(bench):
    def work(book, turn):
        book.today = later(book.today, 10)
        noon(bench, book.today)
        bench.write(
            f"{book.folder}/inbox/a.log", log_file("top1", turn + 1, stretch("06-04", 0, 360, [turn] * 5))
        )
        result = bench.run("collect", env=book.env)
        assert printed(result)["done"] == 1
        book.spent += result.cpu_seconds + book.server.cpu_seconds
        book.restart()
        assert book.look()["points"]["top1"]["inflow"] == 24 * turn

    assert_local(bench, work, turns=4)


def assert_cheaper_than_opening(book, batches):
    before = book.cpu()
    for entry in batches:
        book.enter(entry)
        sheet = book.sheet(book.today)
    spent = book.cpu() - before
    assert spent <= book.opening + 0.25, f"the book took {book.opening:.2f} s, and the batches {spent:.2f} s"
    return {name: row["taken"] for name, row in sheet["rights"].items()}


@pytest.mark.case("R10.7", "R10.13", capability="graphs")
def test_a_new_canal_does_not_redo_the_state(bench):
    batches = [canal("x", "top1", "end2", 1), right("b0", "end0", 1900, 2, revision=2)]
    batches += [right("c5", "top5", 1870, 1, revision=2), point("top7", "end7", travel=2, revision=2)]
    assert assert_cheaper_than_opening(Statewide(bench, 300, first="2030-04-10"), batches)["c5"] == 24


@pytest.mark.case("R10.12", "R10.13", capability="graphs")
def test_standings_move_everywhere_and_ranks_on_one_creek(bench):
    def more(n, creeks):
        return [right("odd", "top9", 1903, 1)] if n == 9 else []

    batches = [right("b0", "end0", 1901, 1, revision=2), deal("b0", "odd")]
    batches += [void(deal("b0", "odd"), 2), deal("b0", "odd", "04-15", revision=3)]
    taken = assert_cheaper_than_opening(Statewide(bench, 300, first="2030-04-10", more=more), batches)
    assert (taken["a8"], taken["odd"], taken["a9"]) == (24, 24, 2)
