# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import random
import struct
import zlib

import pytest
from growth import assert_flat
from paper import Audited, Kicked
from raceday import Day
from support import Tent, boot_frame, frame, mark, mark_frame, piece, reads_frame, ticked

START = boot_frame(1) + mark_frame(0, 1000)


def shingles(count):
    """Good frames, each of which starts inside the one before, so that a walk takes every second one."""
    data = bytearray(b"\xa5\x5a\x09\x0c" + bytes(8)) * (count + 1)
    for start in range(0, 12 * count, 12):
        data[start + 16 : start + 20] = struct.pack(">I", zlib.crc32(data[start + 2 : start + 16]))
    return bytes(data)


@pytest.mark.case("R3.1", "R3.12", "R3.13", capability="parsing")
def test_bad_pieces_and_windows(bench):
    tent = Tent(bench)
    for data in ("", "QQ", "Q Q==", "QQ=é", 5, piece(0, bytes(262_145))["data"]):
        assert tent.error("feed", mat="line", offset=0, data=data) == "invalid"
    for low, high in ((5, 5), (6, 5), (0, 1_000_001)):
        assert tent.error("stream", mat="line", to=high, **{"from": low}) == "invalid"
    assert tent.stream() == ([], [])
    tent.feed(7, bytes(262_144))
    assert tent.stream(0, 1_000_000) == ([], [[7, 262_151]])


@pytest.mark.case("R3.2", "R3.3", "R3.5", "R3.6", "R3.7", "R3.8", capability="parsing")
def test_single_bytes_in_any_order_across_a_restart(bench):
    tent, data = Audited(bench).sprint({1: None, 2: None}), b"\xa5" + START + reads_frame((1, 5), (2, 7))
    order = random.Random(1).sample(range(len(data)), len(data))
    for offset in order:
        tent.feed(offset, data[offset : offset + 1])
        tent.audit_stream()
        if offset == order[30]:
            tent.restart()
    assert tent.times(1, 2) == [1005, 1007]


@pytest.mark.case("R3.2", "R3.13", capability="parsing")
def test_an_absent_byte_is_not_a_zero(bench):
    tent, far, data = Tent(bench), 10**12 - 5000, frame(7, bytes(20))
    tent.feed(far, data[:10])
    tent.feed(far + 11, data[11:])
    assert tent.stream(far - 9, far + 99) == ([], [[far, far + 10], [far + 11, far + 28]])
    tent.feed(far + 10, b"\0")
    assert tent.stream(far - 9, far + 99) == ([[far, far + 28]], [])


@pytest.mark.case("R3.3", "R3.4", capability="parsing")
def test_a_false_header_holds_up_nothing(bench):
    tent = Audited(bench).sprint({1: None})
    tent.feed(0, b"\xa5\x5a\x01\xff" + START + b"\xa5\x5a" + reads_frame((1, 5)) + b"\xa5\x5a\x01")
    assert tent.times(1) == [1005]
    tent.audit_stream()


@pytest.mark.case("R3.4", "R3.5", "R3.10", capability="parsing")
def test_the_last_byte_of_a_long_frame_swallows_those_inside(bench):
    tent = Audited(bench).sprint({1: None})
    data = START + frame(200, reads_frame((1, 5)).ljust(255, b"."))
    tent.feed(0, data[:-1])
    assert tent.times(1) == [1005]
    for last, time in ((data[-1], None), (data[-1] ^ 1, 1005)):
        tent.feed(len(data) - 1, bytes([last]))
        assert tent.times(1) == [time]
        tent.audit_stream()


@pytest.mark.case("R3.3", "R3.5", capability="parsing")
def test_one_byte_flips_a_long_row_of_overlapping_frames(bench):
    tent = Audited(bench)
    tent.feed(0, shingles(700))
    for offset, byte in (
        (0, b"?"),
        (4200, b"?"),
        (4212, b"?"),
        (0, b"\xa5"),
        (4200, b"\xa5"),
        (4212, b"\xa5"),
    ):
        tent.feed(offset, byte)
        tent.audit_stream()


@pytest.mark.case("R3.8", "R3.9", "F7", capability="ordering")
def test_a_late_boot_frame_moves_reads_and_marks_far_behind_it(bench):
    tent = Audited(bench).sprint({1: None, 2: None, 3: None})
    tent.write("reads", reads=[ticked(3, 9, boot=5)])
    tent.write("sync", marks=[mark(0, 100, boot=0), mark(0, 300, boot=6)])
    tent.feed(10**9, reads_frame((1, 5)) + mark_frame(10, 5000) + boot_frame(6) + reads_frame((2, 5)))
    assert tent.times(1, 2, 3) == [2550, 305, None]
    tent.feed(50, boot_frame(5))
    assert tent.times(1, 2, 3) == [4995, 305, 4999]
    tent.feed(10**9 + 40, b"?")
    tent.feed(50, boot_frame(6))
    tent.feed(59, b"?")
    assert tent.times(1, 2, 3) == [2550, 2550, None]


@pytest.mark.case("R3.6", "R3.10", capability="parsing")
def test_frames_that_mean_nothing(bench):
    tent = Audited(bench).sprint({1: None, 2: None})
    odd = [frame(3, b"\0\0\2"), frame(3, b""), frame(2, bytes(13)), frame(1, struct.pack(">III", 102, 1, 0))]
    odd += [frame(1, b""), mark_frame(9, 10**12 + 1), mark_frame(8, 2**64 - 1), frame(0, b"\0\2")]
    tent.feed(0, START + b"".join(odd) + reads_frame((1, 2**32 - 1)))
    assert tent.times(1, 2) == [2**32 + 999, None]
    tent.audit_stream()


@pytest.mark.case("R3.11", "R3.5", capability="idempotency")
def test_a_read_lasts_as_long_as_any_source_holds_it(bench):
    tent = Audited(bench).sprint({1: None, 2: None})
    twice = reads_frame((1, 5), (1, 5), (2, 6))
    tent.feed(0, START)
    for offset in (100, 200, 100, 100):
        tent.feed(offset, twice)
    tent.write("reads", reads=[ticked(2, 6)])
    tent.feed(100, b"?")
    assert tent.times(1, 2) == [1005, 1006]
    tent.feed(200, b"?")
    assert tent.times(1, 2) == [None, 1006]


@pytest.mark.case("R3.7", "R3.11", "R2.9", "F5", capability="idempotency")
def test_a_mark_lasts_as_long_as_any_source_holds_it_and_a_ban_for_ever(bench):
    tent = Audited(bench).sprint({1: None})
    tent.feed(0, boot_frame(1) + reads_frame((1, 0)))
    for offset, at in ((100, 10), (200, 10), (300, 20), (400, 30)):
        tent.feed(offset, mark_frame(0, at))
    tent.write("sync", marks=[mark(0, 20)])
    for offset, time in ((100, 10), (200, 20), (300, 20)):
        tent.feed(offset, b"?")
        assert tent.times(1) == [time]
    tent.write("ban", marks=[mark(0, 10), mark(0, 20)])
    tent.feed(100, mark_frame(0, 10))
    assert tent.times(1) == [30]


@pytest.mark.case("R3.12", "R3.13", capability="parsing")
def test_windows_cut_through_frames_and_damage(bench):
    tent = Audited(bench)
    tent.feed(4000, b"junk" + frame(5, bytes(255)) + b"more")
    tent.feed(4271, b"junk" + START)
    for low, high in ((4002, 4005), (4005, 4269), (4266, 4276), (4004, 4005), (4267, 4275), (0, 4004)):
        tent.audit_stream("line", low, high)


@pytest.mark.case("R3.3", "R3.5", "R3.9", "R3.11", "R3.13", capability="parsing")
def test_random_pieces_with_damage(bench):
    Day(Audited(bench), 4).play(130, "feed", "feed", "feed", "feed", "feed", "feed", "sync", "ban")


@pytest.mark.case("R3.5", "R1.5", "R1.7", capability="idempotency")
def test_a_repair_killed_at_every_point_and_a_resent_bad_piece(bench):
    tent, data = Kicked(bench).sprint({1: None}), START + reads_frame((1, 5))
    tent.write("feed", key="bad", **piece(0, b"?" + data[1:]))
    tent.kicking = True
    tent.feed(0, data[:1])
    assert tent.ask("feed", key="bad", **piece(0, b"?" + data[1:]))["version"] == 4
    assert tent.times(1) == [1005]


def patches(tent, size):
    """Garble a frame somewhere in the stream, and mend it."""

    def step(round):
        offset = round * 7919 % size() * 16
        tent.feed(offset, b"?")
        tent.feed(offset, b"\xa5")

    return step


@pytest.mark.case("R3.14", capability="bounded-resources")
def test_cost_of_a_patch_among_frames(bench):
    tent, frames = Tent(bench), [reads_frame((n, n)) for n in range(12_000)]
    sizes = [300]
    tent.feed(0, b"".join(frames[:300]))

    def grow():
        sizes.append(len(frames))
        tent.feed(0, b"".join(frames))

    assert_flat(tent, patches(tent, lambda: sizes[-1]), grow)


@pytest.mark.case("R3.14", capability="bounded-resources")
def test_cost_of_a_patch_in_noise_with_no_frame_to_hold_on_to(bench):
    tent, noise = Tent(bench), b"\xa5\x5a\x01\x40" + bytes(range(60))
    sizes = [1600]
    tent.feed(0, noise * 400)

    def grow():
        sizes.append(96_000)
        for block in range(6):
            tent.feed(block * 256_000, noise * 4000)

    assert_flat(tent, patches(tent, lambda: sizes[-1]), grow)


@pytest.mark.case("R3.14", "R3.2", capability="bounded-resources")
def test_cost_of_a_patch_before_a_trail_of_crumbs(bench):
    tent = Tent(bench)
    tent.feed(0, frame(7, bytes(8)) * 4)

    def scatter(crumbs):
        for crumb in crumbs:
            tent.feed(100 + 9 * crumb, b"\xa5\x5a\x01\xff")

    scatter(range(50))
    assert_flat(tent, patches(tent, lambda: 4), lambda: scatter(range(50, 1600)), rounds=60)


@pytest.mark.case("R3.14", "R3.9", capability="bounded-resources")
def test_cost_of_a_boot_frame_that_changes_no_boot(bench):
    tent, frames = Tent(bench), [reads_frame((n, n)) for n in range(12_000)]
    tent.feed(0, boot_frame(1) * 2 + b"".join(frames[:300]))

    def step(round):
        tent.feed(10, b"?")
        tent.feed(10, b"\xa5")
        tent.feed(10**7 - 16 * round, reads_frame((1, 10**6 + round)))

    assert_flat(tent, step, lambda: tent.feed(20, b"".join(frames)), rounds=70)


@pytest.mark.case("R3.15", "R3.5", capability="bounded-resources")
def test_memory_with_a_whole_card_sent_backwards(bench):
    tent, size = Tent(bench).sprint({1: None}), 250_000
    noise = random.Random(2).randbytes(size)
    for block in range(128, 0, -1):
        tent.feed(block * size, reads_frame((1, block)) + noise[16 + block :] + noise[:block])
        if block == 125:
            early = tent.server.peak_memory
    tent.feed(0, START)
    assert tent.times(1) == [1001]
    assert tent.server.peak_memory - early <= 17 * 2**20


@pytest.mark.case("R3.15", "R3.9", capability="bounded-resources")
def test_memory_when_the_boot_frame_of_a_whole_card_comes_last(bench):
    tent, filler = Tent(bench).sprint({1: None}), frame(9, bytes(248)) * 976
    for block in range(128):
        tent.feed(10 + block * (16 + len(filler)), reads_frame((1, 200 - block)) + filler)
        if block == 3:
            early = tent.server.peak_memory
    tent.write("sync", marks=[mark(0, 1000)])
    assert tent.times(1) == [None]
    tent.feed(0, boot_frame(1))
    assert tent.times(1) == [1073]
    assert tent.server.peak_memory - early <= 17 * 2**20
