# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import pytest
from growth import assert_flat, in_batches
from raceday import OLD_PROGRAM, Volunteers, chipless, dial, loan
from support import Tent, boot_frame, mark, mark_frame, protest, reads_frame, runner, seen, ticked

ROUNDS = 12


def there_and_back(tent, versions, bib, without, with_them):
    for op, time in (("withdraw", without), ("reinstate", with_them)):
        tent.write(op, versions=versions)
        assert tent.times(bib) == [time]


def crowd(tent, bibs, read=lambda bib: seen(bib, 5000 + bib)):
    in_batches(tent, "enter", "runners", map(runner, bibs))
    in_batches(tent, "reads", "reads", map(read, bibs))


@pytest.mark.case("R12.8", "R12.9", "R12.11", "R9.7", capability="bounded-resources")
def test_cost_of_taking_back_an_early_read_and_an_early_gun(bench):
    tent = Tent(bench).sprint({1: 900})
    read, gun = tent.write("reads", reads=[seen(1, 400)]), tent.write("regun", wave="red", gun=30)

    def step(round):
        since = tent.write("reads", reads=[])
        there_and_back(tent, [read], 1, 870, 370)
        there_and_back(tent, [gun], 1, 400, 370)
        assert tent.ask("changes", since=since)["bibs"] == []
        assert tent.ask("fates", versions=[read])["fates"] == ["counts"]

    crowd(tent, range(2, 40))
    assert_flat(tent, step, lambda: crowd(tent, range(40, 1240)), ROUNDS)


@pytest.mark.case("R12.8", "R12.9", capability="bounded-resources")
def test_cost_when_a_long_list_takes_over_from_a_withdrawn_entry(bench):
    tent, early = Tent(bench).sprint({}), [0, 0]

    def enter_twice(bib, size):
        tent.write("reads", reads=[seen(bib, 700)])
        early[:] = bib, tent.write("enter", runners=[runner(bib)])
        tent.write("enter", runners=[runner(other) for other in range(bib, bib + size)])

    enter_twice(1, 60)
    assert_flat(
        tent,
        lambda _: there_and_back(tent, early[1:], early[0], 700, 700),
        lambda: enter_twice(500, 2000),
        ROUNDS,
    )


@pytest.mark.case("R12.8", "R12.9", capability="bounded-resources")
def test_cost_of_the_first_and_last_of_many_rulings_and_corrections(bench):
    tent, ends = Tent(bench).sprint({1: 500}), []
    tent.write("enter", runners=[chipless(1)])
    first = tent.uphold(protest("p", 1, "penalty", ms=7))

    def dither(count):
        for n in range(count):
            tent.rule("upheld" if n == count - 1 else "dismissed", "p")
            tent.write("enter", runners=[runner(1)])
        tent.write("withdraw", versions=[tent.rule("open", "p") for _ in range(count)])
        ends[:] = [tent.rule("dismissed", "p")]

    def step(round):
        there_and_back(tent, [first], 1, 500, 500)
        there_and_back(tent, ends, 1, 507, 500)

    dither(8)
    assert_flat(tent, step, lambda: dither(250), ROUNDS)


@pytest.mark.case("R12.8", "R12.9", "R10.11", capability="bounded-resources")
def test_cost_of_a_lapse_that_spreads_a_short_way_along_a_busy_chip(bench):
    tent = Tent(bench).sprint({1: 500, 2: None})
    late = tent.write("enter", runners=[chipless(3)])
    tent.write("lend", loans=[loan(900, 5, 3), loan(101, 0, 2)])
    unlent = tent.write("unlend", loans=[loan(900, 5)])

    def pass_round(count):
        for _ in range(count):
            tent.write("lend", loans=[loan(900, 5)])
            tent.write("unlend", loans=[loan(900, 5)])
        tent.write("lend", loans=[loan(900, 5 + n) for n in range(3 * count)])
        tent.write("unlend", loans=[loan(900, 5)])

    def step(round):
        tent.write("withdraw", versions=[late])
        assert (tent.ask("fates", versions=[unlent])["fates"], tent.times(1)) == (["lapsed"], [500])
        tent.write("reinstate", versions=[late])

    pass_round(10)
    assert_flat(tent, step, lambda: pass_round(320), ROUNDS)


@pytest.mark.case("R12.9", "R12.10", capability="bounded-resources")
def test_cost_of_a_ring_among_other_peoples_protests(bench):
    tent = Tent(bench).sprint({1: 100, 2: 200})
    tent.write("protest", protests=[protest("a", 2, "behind", other=1)])
    cleared = tent.rule("dismissed", "a")
    tent.uphold(protest("b", 1, "behind", other=2))

    def quarrel(bibs):
        in_batches(tent, "enter", "runners", map(chipless, bibs))
        lodged = (protest(f"p{bib}", bib, "behind", other=bib - 1) for bib in bibs[1:])
        in_batches(tent, "protest", "protests", lodged)

    quarrel(range(10, 50))
    assert_flat(
        tent,
        lambda _: there_and_back(tent, [cleared], 1, 100, 201),
        lambda: quarrel(range(200, 1500)),
        ROUNDS,
    )


@pytest.mark.case("R12.8", "R12.9", "R3.14", capability="bounded-resources")
def test_cost_of_a_piece_on_a_heap_of_repeats(bench):
    tent, top = Tent(bench).sprint({1: None}), []
    start = boot_frame(1) + mark_frame(0, 1000)
    bottom = tent.feed(0, start + reads_frame((1, 5)))

    def repeat(count):
        for n in range(count):
            tent.feed(len(start), reads_frame((1, 7)) + bytes(n % 300))
        tent.write(
            "withdraw", versions=[tent.feed(len(start), bytes(16 + n % 300)) for n in range(count // 2)]
        )
        top[:] = [tent.feed(len(start), reads_frame((1, 9)))]
        for n in range(count // 2):
            tent.feed(len(start) + 16, bytes([n % 100]))

    def step(round):
        there_and_back(tent, top, 1, 1007, 1009)
        there_and_back(tent, [bottom], 1, None, 1009)

    repeat(6)
    assert_flat(tent, step, lambda: repeat(200), ROUNDS)


@pytest.mark.case("R12.8", "R4.11", capability="bounded-resources")
def test_cost_of_withdrawals_that_leave_a_clock_as_it_was(bench):
    tent = Tent(bench).sprint({})
    tent.feed(0, boot_frame(1) + mark_frame(0, 1000))
    synced = tent.write("sync", marks=[mark(0, 1000)])
    wrong = tent.write("sync", marks=[mark(0, 900)])
    banned = tent.write("ban", marks=[mark(0, 900)])
    garbled, mended = tent.feed(0, boot_frame(2)), tent.feed(0, boot_frame(1))

    def card(bibs):
        in_batches(tent, "enter", "runners", map(runner, bibs))
        tent.feed(100 * bibs[0], b"".join(reads_frame((bib, bib)) for bib in bibs))
        in_batches(tent, "reads", "reads", (ticked(bib, bib + 9) for bib in bibs))

    def step(round):
        for versions in ([synced], [banned, wrong], [mended, garbled]):
            there_and_back(tent, versions, 1, 1001, 1001)

    card(range(1, 31))
    assert_flat(tent, step, lambda: card(range(31, 950)), 6)


def long_chute(bench):
    tent = Tent(bench).sprint({1: None})
    tent.write("sync", marks=[mark(0, 0, boot=0)])
    crew = Volunteers(tent)

    def write_down(*texts):
        with crew.log.open("a", newline="") as log:
            log.writelines(OLD_PROGRAM["seal"](text) + "\r\n" for text in texts)

    def lengthen(bibs):
        write_down(*(text for bib in bibs for text in (f"T {dial(9)}", f"B {bib}")))
        return tent.write("chute", mat="line")

    return tent, write_down, lengthen


@pytest.mark.case("R12.8", "R12.11", "R7.9", capability="bounded-resources")
def test_cost_of_withdrawing_a_poll_of_a_long_chute_and_polling_on(bench):
    tent, write_down, lengthen = long_chute(bench)

    def step(round):
        write_down(f"T {dial(10 + round)}", "B 1")
        tent.write("withdraw", versions=[tent.write("chute", mat="line")])
        assert tent.times(1) == [900 + 100 * round if round else None]
        tent.write("chute", mat="line")
        assert tent.times(1) == [1000 + 100 * round]

    lengthen(range(10, 130))
    assert_flat(tent, step, lambda: lengthen(range(130, 4000)), 20)


@pytest.mark.case("R12.8", "R12.9", "R12.5", capability="bounded-resources")
def test_cost_of_falling_back_over_a_chute_that_was_shifted_and_mended(bench):
    tent, write_down, lengthen = long_chute(bench)
    polls = []

    def slip(bibs):
        lengthen(bibs)
        write_down(f"T {dial(20)}", "B 1")
        tent.write("chute", mat="line")
        write_down(*["XB 1"] * len(bibs))
        shifted = tent.write("chute", mat="line")
        write_down(*["U"] * len(bibs), f"T {dial(30)}", "B 1")
        polls[:] = shifted, tent.write("chute", mat="line")

    def step(round):
        there_and_back(tent, polls[:1], 1, 3000, 3000)
        there_and_back(tent, polls, 1, 2000, 3000)

    slip(range(10, 70))
    assert_flat(tent, step, lambda: slip(range(70, 2000)), ROUNDS)
