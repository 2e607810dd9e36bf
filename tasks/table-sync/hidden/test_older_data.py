import pytest
from support import ORDERS, alter, bump, event, patch, put


def under(schema, *events):
    return [item | {"schema": schema} for item in events]


def adopt(sync, *lines):
    answer = sync("adopt", "orders", sync.file(*(line.replace("|", "\t") for line in lines)))
    return answer["read"], answer["rejected"]


@pytest.mark.case("R4.1", "R4.2", "R4.3")
def test_steps_run_in_order_and_impossible_ones_are_skipped(sync):
    impossible = "drop id", "add id int", "rename qty note", "add note int", "scale note 2", "drop ghost"
    steps = "add price int 5", "scale price 3", "rename qty units", "scale units 2", "add tag text"
    malformed = [
        alter(3, 2, "add a float"),
        alter(3, 2, "scale qty 0"),
        alter(3, 2, "rename qty Q"),
        alter(3, 1),
    ]
    answer = sync.apply(*malformed, put(1, 1, qty=4, note="a"), put(2, 2), alter(3, 2, *impossible, *steps))
    assert (answer, sync.columns()) == ((3, 0, [1, 2, 3, 4]), "id units note price tag")
    assert sync.rows() == [(1, 8, "a", 15, None), (2, None, None, 15, None)]


@pytest.mark.case("R4.4", "R4.2", capability="migration")
def test_late_events_are_carried_through_the_alters_that_they_missed(sync):
    second, third = (
        alter(10, 2, "rename qty cents", "scale cents 100", "add fee int 2"),
        alter(20, 3, "scale fee 10"),
    )
    sync.apply(second, third, *under(3, bump(21, 1, cents=1, fee=1)))
    sync.apply(put(1, 1, qty=3), bump(2, 1, qty=1, fee=7), *under(2, put(11, 2, cents=5), put(12, 3, fee=4)))
    assert sync.rows() == [(1, 401, None, 21), (2, 5, None, None), (3, None, None, 40)]


@pytest.mark.case("R4.5", "R4.4", "R4.7", capability="migration")
def test_a_name_that_comes_back_is_another_column(sync):
    sync.apply(put(1, 1, qty=1, note="old"), alter(10, 2, "drop note", "rename qty note", "add qty text new"))
    sync.apply(patch(2, 1, note="late", qty=2))
    assert (sync.columns(), sync.rows()) == ("id note qty", [(1, 2, "new")])
    assert (sync.columns("orders__v1"), sync.rows("orders__v1")) == ("id qty note", [(1, 2, None)])


@pytest.mark.case("R4.6", "R2.7", capability="migration")
def test_the_future_waits_for_the_missing_alter(sync):
    together = [item | {"txn": "t", "of": 2} for item in (patch(9, 1, qty=7), *under(2, put(11, 2, a=2)))]
    sync.apply(put(1, 1, qty=1), alter(20, 3, "rename a b"), *under(3, put(21, 3, b=3)), *together)
    assert (sync.rows(), sync.status()) == ([(1, 1, None)], (5, 4))
    sync.apply(alter(10, 2, "rename qty a", "drop note"))
    assert (sync.columns(), sync.rows()) == ("id b", [(1, 7), (2, 2), (3, 3)])


@pytest.mark.case("R4.7", "F5", "R1.3", capability="migration")
def test_each_old_view_keeps_its_names_and_units(sync):
    assert sync.columns("orders__v1") == "id qty note"
    sync.apply(
        alter(1, 2, "rename qty dimes", "scale dimes 10"), alter(2, 3, "scale dimes 10", "rename dimes cents")
    )
    sync("track", ORDERS)
    sync.apply(*under(3, put(3, 1, cents=1299, note="a"), put(4, 2, cents=-1299)))
    views = [
        (sync.columns(f"orders__v{n}").split()[1], [row[1] for row in sync.rows(f"orders__v{n}")])
        for n in (1, 2, 3)
    ]
    assert views == [("qty", [12, -12]), ("dimes", [129, -129]), ("cents", [1299, -1299])]


@pytest.mark.case("R4.8", "R1.7", capability="migration")
def test_an_alter_killed_anywhere_scales_once(bench, sync):
    sync.apply(put(1, 1, qty=1))
    wire = bench.tripwire()
    for point in range(1, 40):
        file = sync.file(alter(point + 1, point + 1, "scale qty 2", f"add c{point} int"))
        wire.kill_at(point)
        bench.run("apply", file, tripwire=wire)
        [(_, qty, _, *added)] = sync.rows()
        assert qty == 2 ** len(added)
        assert sync.rows(f"orders__v{len(added) + 1}") == sync.rows()
        if not wire.tripped:
            break
        sync("apply", file)
    assert qty == 2**point


@pytest.mark.case("R6.2", "R6.3", capability="migration")
def test_a_dump_is_read_as_it_was_written(sync):
    lines = [
        "\ufeffNote|by|_LSN|Qty|ID\r",
        "a\\tb\\nc\\\\n\\d|x|1| +3.00 |1\r",
        "\r",
        "\\N|x|1||2",
        "|x|1|\\N|-3",
    ]
    assert adopt(sync, *lines, '\\\\N "q\u2028|x|1|-4|4', "\\.", "(4 rows)") == (4, [])
    assert sync.rows() == [(-3, None, ""), (1, 3, "a\tb\nc\\n\\d"), (2, None, None), (4, -4, '\\N "q\u2028')]


@pytest.mark.case("R6.1", "R6.2", "R6.4", "R6.5")
def test_bad_dumps_and_bad_lines(bench, sync):
    assert bench.run("adopt", "other", sync.file("id\t_lsn", "1\t1")).code == 2
    assert bench.run("adopt", "orders", sync.file("id\tqty", "1\t1")).code == 2
    bad = ["1|5|1", "1|5|1|f|x", "\\N|5|1|f", "1|0|1|f", "1|1/G|1|f", "1|5|1.5|f", "1|5|1|maybe"]
    assert adopt(sync, "id|_lsn|qty|_gone", *bad, "2|5|1|FALSE", "3|5|1|\\N") == (2, list(range(2, 9)))
    assert sync.rows() == [(2, 1, None), (3, 1, None)]


@pytest.mark.case("R6.6", "R6.4", "R4.4", capability="migration")
def test_each_dumped_row_enters_history_at_its_own_point(sync):
    far = 2**32 + 42
    events = [
        bump(20, 1, qty=100),
        bump(21, 1, qty=1),
        event(15, "move", 2, to=5),
        put(5, 3),
        put(6, 6, qty=6),
    ]
    sync.apply(*events, bump(far, 4, qty=100), alter(far + 1, 2, "rename qty cents", "scale cents 10"))
    adopt(sync, "id|_lsn|qty|_gone", "1|20|2|f", "1|0/A|9|f", "2|10|3|", "3|30|\\N|T", "4|1/2a|4|0")
    assert sync.rows() == [(1, 30, None), (4, 40, None), (5, 30, None), (6, 60, None)]


@pytest.mark.case("R6.7", "R6.6", capability="idempotency")
def test_adopting_again_undoes_nothing(sync):
    dump = "id|_lsn|qty", "1|10|1", "2|10|2"
    adopt(sync, *dump)
    assert sync.apply(put(10, 3), bump(11, 1, qty=5), event(12, "delete", 2)) == (3, 0, [])
    adopt(sync, *dump)
    assert (sync.rows(), sync.status()) == ([(1, 6, None), (3, None, None)], (3, 0))
