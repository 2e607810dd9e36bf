import gzip

import pytest
from support import (
    HEAD,
    Supplier,
    counts,
    error,
    feed,
    problems,
)

CAP = 48 * 2**20


def packed(text):
    return gzip.compress(text.encode(), 1)


@pytest.mark.case("R2.1", "R3.1", capability="bounded-resources")
def test_a_catalogue_larger_than_memory_goes_in_and_out(bench):
    acme = Supplier(bench)
    title = "t" * 1900
    loaded = acme.load(feed(*(f"S{n:05},{title},1,1" for n in range(20_000))))
    assert counts(loaded) == (1, 20_000, 0, 0)
    exported = bench.run("export", "acme")
    assert exported.output.count(b'"sku"') == 20_000
    assert max(loaded.peak_memory, exported.peak_memory) <= CAP


@pytest.mark.case("R2.2", capability="bounded-resources")
def test_problems_are_counted_and_not_hoarded(bench):
    result = Supplier(bench).load(HEAD + ",,,\n" * 50_000)
    assert (len(problems(result)), result.json()["count"]) == (20, 200_000)
    assert result.peak_memory <= CAP


@pytest.mark.case("R2.1", "R2.3", "R2.5", capability="bounded-resources")
def test_an_endless_record_is_not_swallowed(bench):
    for start, filler in (('A,"open\n', "B,x,1,1\n"), ("A,", "xxxxxxxx")):
        result = Supplier(bench).load(packed(HEAD + start) + packed(filler * 2**17) * 60)
        assert problems(result) == ["2 too-long"]
        assert result.peak_memory <= CAP


@pytest.mark.case("R2.3", capability="parsing")
def test_the_record_limit_is_in_bytes_and_exact(bench):
    fits = "A,x,1,1," + "é" * 32_763 + "x\n"
    assert problems(Supplier(bench).load(HEAD[:-1] + ",note\n" + fits + "B" + fits)) == ["3 too-long"]


@pytest.mark.case("R2.4", capability="bounded-resources")
def test_time_keeps_in_step_with_rows(bench):
    seconds = []
    for size in (1000, 12_000):
        result = Supplier(bench, f"s{size}").load(feed(*(f"S{n * 7919 % size},x,1,1" for n in range(size))))
        assert counts(result) == (1, size, 0, 0)
        seconds.append(result.cpu_seconds)
    assert seconds[1] < 25 * max(seconds[0], 0.05)


@pytest.mark.case("R2.5", "R2.7", capability="parsing")
def test_gzip_members_join_in_the_middle_of_a_record(bench):
    assert counts(bench.run("load", "acme", "-", stdin=packed(HEAD + "A,A") + packed("xe,1,1\n"))) == (
        1,
        1,
        0,
        0,
    )


@pytest.mark.case("R2.6", capability="parsing")
def test_good_rows_in_damaged_gzip_are_not_taken(bench):
    acme, whole = Supplier(bench), packed(feed("A,x,1,1"))
    assert error(acme.load(whole[:-8])) == "damaged"
    assert error(acme.load(whole[:-8] + bytes(4) + whole[-4:])) == "damaged"
    assert acme.status() == "no-supplier"


@pytest.mark.case("R2.8", capability="bounded-resources")
def test_old_editions_do_not_pile_up(bench):
    sizes = []
    for edition in range(1, 7):
        rows = (f"S{n},{f'{n}-{edition} ' * 150},1,1" for n in range(300))
        assert counts(Supplier(bench).load(feed(*rows)))[0] == edition
        sizes.append(sum(file.stat().st_size for file in bench.data.rglob("*") if file.is_file()))
    assert sizes[-1] < 1.4 * max(sizes[:3])
