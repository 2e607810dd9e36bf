import shutil

import pytest
from support import (
    Supplier,
    as_items,
    changes,
    counts,
    error,
    feed,
    stocked,
)

OLD = (1, [("A", "Axe", 100, 5)])


def killed_runs(acme, *arguments):
    """Sends the feed again and again to the same starting data, killed one write later each time."""
    bench = acme.bench
    pristine = shutil.copytree(bench.data, bench.files / "pristine", symlinks=True)
    wire, point = bench.tripwire(), 1
    wire.kill_at(point, "after")
    while (result := acme.send(*arguments, tripwire=wire)).killed:
        yield point
        shutil.rmtree(bench.data)
        shutil.copytree(pristine, bench.data, symlinks=True)
        wire.kill_at(point := point + 1, "after")
    counts(result)


@pytest.mark.case("R3.1", "R3.2", capability="crash-safety")
def test_an_open_shop_file_keeps_its_edition(bench):
    acme = stocked(bench)
    with acme.shop_file.open("rb") as opened:
        counts(acme.load(feed("A,Adze,2,1")))
        assert as_items(opened.read().splitlines()[1:]) == OLD[1]
    assert acme.shop() == (2, [("A", "Adze", 200, 1)])


@pytest.mark.case("R3.2", "R3.3", "R3.4", capability="crash-safety")
def test_a_killed_load_leaves_one_edition_everywhere(bench):
    acme, new = stocked(bench), (2, [("B", "Bat", 200, 1), ("C", "Cup", 300, 1)])
    for _ in killed_runs(acme, "load", feed("B,Bat,2,1", "C,Cup,3,1")):
        shown = acme.shop()
        assert list(acme.shop_file.parent.glob("*.jsonl")) == [acme.shop_file]
        items = acme.export()
        assert (shown, acme.shop()) in [(OLD, OLD), (OLD, new), (new, new)]
        assert items == acme.shop()[1]


@pytest.mark.case("R3.3", "R3.4", capability="crash-safety")
def test_a_killed_first_load_leaves_a_supplier_or_none(bench):
    acme = Supplier(bench)
    for _ in killed_runs(acme, "load", feed("A,Axe,1,5")):
        if acme.status() == "no-supplier":
            assert not acme.shop_file.exists()
        else:
            assert acme.shop() == OLD


@pytest.mark.case("R3.5", capability="crash-safety")
def test_a_deleted_shop_file_comes_back(bench):
    acme = stocked(bench)
    acme.shop_file.unlink()
    assert (acme.status(), acme.shop()) == ((1, 1), OLD)


@pytest.mark.case("R3.6")
def test_a_refused_first_feed_is_not_shown(bench):
    acme = Supplier(bench)
    assert error(acme.load(feed("A,Axe,1,5", "B"))) == "rejected"
    assert not acme.shop_file.exists()


@pytest.mark.case("R3.7")
def test_simultaneous_loads_take_turns(bench):
    files = [bench.write(f"f{n}", feed(f"A,Axe,1,{n}")).name for n in range(3)]
    editions = [counts(job.wait())[0] for job in [bench.start("load", "acme", file) for file in files]]
    assert sorted(editions) == [1, 2, 3]
    assert Supplier(bench).shop() == (3, [("A", "Axe", 100, editions.index(3))])


@pytest.mark.case("R4.9", "R3.4", capability="idempotency")
def test_a_killed_delivery_run_again_counts_once(bench):
    acme, delivery = stocked(bench), ("amend", changes("adjust,A,,,-2"), "--delivery", "d")
    for _ in killed_runs(acme, *delivery):
        assert counts(acme.send(*delivery)) == (2, 0, 1, 0)
        assert acme.shop() == (2, [("A", "Axe", 100, 3)])
