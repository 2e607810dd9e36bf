import json
from functools import partial
from itertools import permutations

import pytest
from support import ORDERS, Sync, bump, event, patch, put

from testkit import race


def in_every_order(sync, story):
    """Tell the story once for each order of arrival, on keys of its own, one event of it to a file."""
    orders = list(permutations(range(len(story(0, 0)))))
    for turn in range(len(orders[0])):
        sync.apply(*(story(10 * n, 10 * n)[order[turn]] for n, order in enumerate(orders, 1)))
    return [10 * n for n in range(1, len(orders) + 1)]


@pytest.mark.case("R1.1", "R1.2", "R1.3")
def test_keywords_make_fine_names_and_a_refused_track_makes_nothing(bench):
    sync = Sync(bench, "order=group:text,select:int")
    for clash in ["order=select:int,group:text", "b=id:int"]:
        refused = bench.run("track", "fresh=a:int", clash)
        assert (refused.code, bool(refused.stderr)) == (2, True)
    sync.apply(event(1, "put", -5, "order", {"group": "007", "select": 2**62}))
    assert (sync.columns("order"), sync.rows("order")) == ("id group select", [(-5, "007", 2**62)])
    with sync.open() as db:
        assert not db.execute("SELECT name FROM sqlite_master WHERE name = 'fresh'").fetchall()


@pytest.mark.case("R1.4", "R1.8", "R2.5")
def test_bad_lines_are_listed_and_leave_their_lsn_free(sync):
    bad = [
        "{",
        "[]",
        put(0, 1),
        put(True, 1),
        put(1, "1"),
        put(1, 2**63),
        event(1, "put", 1),
        event(1, "melt", 1),
    ]
    bad += [event(1, "delete", 1, "Orders"), put(1, 1) | {"txn": "t"}]
    assert sync.apply("", *bad, put(1, 1)) == (1, 0, list(range(2, 12)))


@pytest.mark.case("R1.5", "R1.9", "R1.12", "F2")
def test_odd_rows_go_in_while_a_report_is_reading(sync):
    events = [put(1, 1, qty=1, note="a"), put(2, 1, qty=2, id=9, colour="red"), put(3, 2, qty=1, note="a")]
    events += [
        patch(4, 2, qty=None),
        put(5, 3, qty="7", note=7),
        put(6, 4, qty=1),
        patch(7, 4, qty=True, note="b"),
    ]
    with sync.open() as report:
        report.execute("BEGIN")
        report.execute("SELECT * FROM orders").fetchall()
        sync.apply(*events, patch(8, 5, qty=1))
    assert sync.rows() == [(1, 2, None), (2, None, "a"), (3, None, None), (4, None, "b")]


@pytest.mark.case("R1.6", "R1.5", capability="ordering")
def test_patches_merge_by_column_in_any_order(sync):
    keys = in_every_order(
        sync,
        lambda at, key: [put(at, key, qty=1), patch(at + 1, key, qty=2, note="b"), patch(at + 2, key, qty=3)],
    )
    assert sync.rows() == [(key, 3, "b") for key in keys]


@pytest.mark.case("R1.6", "R1.5", capability="ordering")
def test_nothing_late_or_partial_revives_a_deleted_row(sync):
    def story(at, key):
        first = [put(at, key, qty=1), event(at + 1, "delete", key), patch(at + 2, key, qty=3)]
        return (
            first
            if key % 20
            else [event(at, "delete", key), patch(at + 1, key, note="x"), put(at + 2, key, qty=5)]
        )

    keys = in_every_order(sync, story)
    assert sync.rows() == [(key, 5, None) for key in keys[1::2]]


@pytest.mark.case("R1.7", "F1", capability="idempotency")
def test_repeats_are_told_from_impostors(sync):
    first = put(5, 1, qty=1, note="a")
    respelled = json.dumps(first, sort_keys=True, separators=(" , ", " : "))
    assert sync.apply(first, put(9, 1, qty=2), first) == (2, 1, [])
    assert sync.apply(put(9, 2), respelled, put(7, 3), put(7, 3, qty=1)) == (1, 1, [1, 4])
    assert sync.rows() == [(1, 2, None), (3, None, None)]


@pytest.mark.case("R1.10", "R1.6")
def test_events_wait_for_their_table(bench):
    sync = Sync(bench)
    sync.apply(patch(2, 1, qty=5), put(1, 1, note="a"), event(3, "delete", 1, "other"))
    sync("track", ORDERS)
    assert (sync.rows(), sync.status()) == ([(1, 5, "a")], (3, 1))


@pytest.mark.case("R1.11", "R2.1", capability="idempotency")
def test_a_file_killed_anywhere_counts_once_when_applied_again(bench, sync):
    sync.apply(put(1, 1, qty=0), put(2, 2, qty=0))
    wire = bench.tripwire()
    for point in range(1, 40):
        file = sync.file(bump(10 * point, 1, qty=1), bump(10 * point + 1, 2, qty=1))
        wire.kill_at(point)
        bench.run("apply", file, tripwire=wire)
        assert len({qty for _, qty, _ in sync.rows()}) == 1
        if not wire.tripped:
            break
        sync("apply", file)
    assert sync.rows() == [(1, point, None), (2, point, None)]


@pytest.mark.case("R1.11", "R1.7", "R2.1", capability="idempotency")
def test_one_file_applied_three_times_at_once(sync):
    file = sync.file(put(1, 1, qty=0), *(bump(lsn, 1, qty=1) for lsn in range(2, 202)))
    answers = race(*[partial(sync, "apply", file)] * 3)
    assert (sum(answer["new"] for answer in answers), sync.rows()) == (201, [(1, 200, None)])


@pytest.mark.case("R2.1", "F3", capability="ordering")
def test_a_late_patch_swallows_only_the_bumps_before_it(sync):
    sync.apply(
        put(2, 1, qty=10, note="a"),
        bump(3, 1, qty=1),
        bump(5, 1, qty=-4, note="b"),
        put(7, 2),
        bump(8, 2, qty=6),
    )
    sync.apply(patch(4, 1, qty=100), bump(1, 1, qty=50), bump(6, 1, qty="1"), bump(9, 3, qty=1))
    assert sync.rows() == [(1, 96, "a"), (2, 6, None)]


@pytest.mark.case("R2.2", "R2.3", capability="ordering")
def test_late_events_follow_a_row_through_its_moves(sync):
    def story(at, key):
        moves = [event(at + 2, "move", key, to=key + 1), event(at + 3, "move", key + 1, to=key + 2)]
        return [put(at, key, qty=1), patch(at + 1, key, note="a"), *moves]

    keys = in_every_order(sync, story)
    assert sync.rows() == [(key + 2, 1, "a") for key in keys]


@pytest.mark.case("R2.2", "R2.3", capability="ordering")
def test_a_late_delete_undoes_a_move_and_uncovers_its_victim(sync):
    moves = event(5, "move", 1, to=2), event(6, "move", 2, to=2)
    sync.apply(put(1, 1, qty=1), put(2, 2, qty=2), *moves, bump(7, 2, qty=10))
    assert sync.rows() == [(2, 11, None)]
    sync.apply(event(4, "delete", 1))
    assert sync.rows() == [(2, 12, None)]


@pytest.mark.case("R2.4", capability="ordering")
def test_a_clear_removes_what_came_before_it_whenever_that_arrives(bench):
    sync = Sync(bench, ORDERS, "other=a:int")
    sync.apply(put(1, 1), put(9, 2), patch(8, 1, qty=1), event(2, "put", 1, "other", {}))
    sync.apply(event(5, "clear"))
    sync.apply(put(4, 3), put(6, 4))
    assert ([row[0] for row in sync.rows()], sync.rows("other")) == ([2, 4], [(1, None)])


@pytest.mark.case("R2.6", "R2.8", capability="idempotency")
def test_a_repeat_does_not_complete_a_transaction(sync):
    debit, credit = (e | {"txn": "t", "of": 2} for e in (bump(3, 1, qty=-5), bump(4, 2, qty=5)))
    sync.apply(put(1, 1, qty=9), put(2, 2, qty=0), debit, debit, patch(5, 2, qty=70))
    assert (sync.rows(), sync.status()) == ([(1, 9, None), (2, 70, None)], (4, 1))
    sync.apply(credit, debit)
    assert sync.rows() == [(1, 4, None), (2, 70, None)]


@pytest.mark.case("R2.7", "R2.5", "R1.10", capability="ordering")
def test_a_transaction_waits_for_all_its_tables(sync):
    sync.apply(*(e | {"txn": "t", "of": 2} for e in (put(1, 1), event(2, "put", 1, "items", {"a": 1}))))
    assert sync.rows() == []
    sync("track", ORDERS, "items=a:int")
    assert (sync.rows(), sync.rows("items")) == ([(1, None, None)], [(1, 1)])
