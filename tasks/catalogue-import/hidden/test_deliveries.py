import gzip

import pytest
from support import (
    HEAD,
    Supplier,
    changes,
    counts,
    error,
    feed,
    problems,
    stocked,
)

ID = ("--delivery", "q-1")


@pytest.mark.case("R4.1")
def test_there_must_be_a_catalogue_to_amend(bench):
    assert error(Supplier(bench).amend(changes("put,A,Axe,1,1"))) == "no-supplier"


@pytest.mark.case("R4.2", "R4.4", "R4.5")
def test_amendments_build_on_each_other_and_are_counted_net(bench):
    acme = stocked(bench, "A,Axe,1,5", "B,Bat,1,1", "C,Cup,1,1")
    rows = ["put,N,Net,2,1", "adjust,n,,junk,+4", "put,T,Tmp,1,1", "drop,T,,,", "drop,A,,,", "put,A,Axe,1,5"]
    assert counts(acme.amend(changes(*rows, "drop,B,,,junk"))) == (2, 1, 0, 1)
    assert acme.shop() == (2, [("A", "Axe", 100, 5), ("C", "Cup", 100, 1), ("N", "Net", 200, 5)])


@pytest.mark.case("R4.2", "R4.3", "R4.4")
def test_a_bad_amendment_has_no_effect_on_later_ones(bench):
    acme = stocked(bench)
    rows = [
        "adjust,A,,,-6",
        "adjust,A,,,-5",
        "adjust,A,,,3",
        "sell,,,,",
        "put,B,,1,1",
        "drop,B,,,",
        "drop,A,,,",
    ]
    found = problems(acme.amend(changes(*rows, "adjust,A,,,+1")))
    assert found == ["2 range", "4 stock", "5 action", "6 title", "7 unknown", "9 unknown"]
    assert acme.export() == [("A", "Axe", 100, 5)]


@pytest.mark.case("R4.6", "R4.7", capability="idempotency")
def test_a_late_repeat_does_not_bring_old_prices_back(bench):
    acme, morning = Supplier(bench), feed("A,Axe,1,5")
    counts(acme.load(morning, *ID))
    counts(acme.load(feed("A,Axe,2,5")))
    assert counts(acme.load(gzip.compress(morning.encode()), "--force", *ID)) == (1, 1, 0, 0)
    assert acme.shop() == (2, [("A", "Axe", 200, 5)])


@pytest.mark.case("R4.7", capability="idempotency")
def test_an_id_stands_for_one_command_and_one_content(bench):
    acme, text = Supplier(bench), changes("put,A,Axe,1,1")
    counts(acme.load(text, *ID))
    assert error(acme.amend(text, *ID)) == error(acme.load(text + '"', *ID)) == "reused"
    assert counts(Supplier(bench, "other").load(HEAD, *ID)) == (1, 0, 0, 0)


@pytest.mark.case("R4.8", capability="idempotency")
def test_a_delivery_that_changed_nothing_is_remembered(bench):
    acme, same = stocked(bench), changes("put,A,Axe,1,5")
    first = counts(acme.amend(same, *ID))
    counts(acme.amend(changes("adjust,A,,,-1")))
    assert counts(acme.amend(same, *ID)) == first
    assert acme.shop()[1] == [("A", "Axe", 100, 4)]


@pytest.mark.case("R4.8", "F4", capability="idempotency")
def test_a_refused_delivery_leaves_its_id_free(bench):
    acme = stocked(bench)
    assert error(acme.amend(changes("adjust,A,,,-9"), *ID)) == "rejected"
    assert counts(acme.amend(changes("adjust,A,,,-1"), *ID)) == (2, 0, 1, 0)


@pytest.mark.case("R4.9", capability="idempotency")
def test_a_delivery_run_thrice_at_once_counts_once(bench):
    acme = stocked(bench)
    bench.write("noon", changes(*["adjust,A,,,+1"] * 1000))
    jobs = [bench.start("amend", "acme", "noon", *ID) for _ in range(3)]
    assert {counts(job.wait()) for job in jobs} == {(2, 0, 1, 0)}
    assert acme.shop() == (2, [("A", "Axe", 100, 1005)])
