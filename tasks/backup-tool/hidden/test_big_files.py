import gzip

import pytest
from support import KIB, MIB, Dump, contents, do, fill, noise, tarball, vault_size, words


def cost_of_saving_again(bench, before, after):
    """Beyond the allowance."""
    fill(bench, "a", before)
    fill(bench, "b", after)
    do(bench, "save s a")
    size = vault_size(bench)
    do(bench, "save s b", "restore s@2 back")
    assert contents(bench, "back") == after, "the restored file differs"
    return vault_size(bench) - size - 257 * KIB - sum(map(len, after.values())) // 100


def peak(bench, *commands):
    result = bench.run(*words(commands))
    assert result.code == 0, result
    return result.peak_memory


@pytest.mark.case("R2.1", "R2.5", capability="bounded-resources")
def test_a_big_image_is_streamed_and_its_zeros_cost_little(bench):
    bench.write("tiny/x", b"1")
    image = bench.write("big/x", b"boot" + bytes(28 * MIB) + b"end")
    small = peak(bench, "save t tiny", "check", "restore t@1 t")
    size = vault_size(bench)
    assert peak(bench, "save b big", "check", "restore b@1 b") < small + 16 * MIB
    assert vault_size(bench) - size < MIB + 545 * KIB
    assert (bench.files / "b/x").read_bytes() == image.read_bytes(), "the restored file differs"


@pytest.mark.case("R2.2", "R2.3", capability="bounded-resources")
def test_overwriting_and_appending_cost_what_changed(bench):
    image, log = noise(1, 5 * MIB // 2), noise(2, 5 * MIB // 2).replace(b"\n", b" ")
    after = {"disk": image[: 2 * MIB] + b"patch" + image[2 * MIB + 5 :], "log": log + b"more"}
    assert cost_of_saving_again(bench, {"disk": image, "log": log}, after) < 2 * MIB


@pytest.mark.case("R2.4", capability="bounded-resources")
def test_rows_inserted_in_a_dump_do_not_store_it_again(bench):
    text = noise(3, 2 * MIB).hex().encode()
    rows = [
        b"INSERT INTO t VALUES ('%s');\n" % text[at : at + 90 + at % 61] for at in range(0, len(text), 120)
    ]
    edited = [*rows[:20], b"INSERT INTO t VALUES ('new');\n", *rows[20:30_000], *rows[30_003:]]
    assert cost_of_saving_again(bench, {"mon.sql": b"".join(rows)}, {"tue.sql": b"".join(edited)}) < 2 * MIB


@pytest.mark.case("R2.1", "R5.1", capability="bounded-resources")
def test_a_long_dump_is_drained_in_little_memory(bench):
    peaks = []
    for size in (10, 28 * MIB):
        dump = Dump(bench, "db", f"pipe{size}")
        dump.send(b"x" * size)
        assert dump.end()["bytes"] == size
        peaks.append(dump.result.peak_memory)
    assert peaks[1] < peaks[0] + 16 * MIB


@pytest.mark.case("R2.1", "R6.1", capability="bounded-resources")
def test_a_big_archive_is_adopted_in_little_memory(bench):
    for folder, size in (("tiny", 1), ("big", 28 * MIB)):
        bench.write(f"{folder}/20290101-0000.full.tar.gz", gzip.compress(tarball(("x", bytes(size))), 1))
    small = peak(bench, "adopt t tiny")
    result = bench.run("adopt", "b", "big")
    assert list(result.json()["archives"].values()) == ["adopted"]
    assert result.peak_memory < small + 16 * MIB
