# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""The same commands in a small book and a large one."""

import pytest
from meter import DAY, FEW, MANY, Meter, links, load
from support import Camera, Queue, Staff, at, narrow, partner, wish


def come_and_go(queue, request, **fields):
    queue.book(request, **fields)
    assert queue.show(request["id"], "short", **fields) == 0
    queue.do("cancel", id=request["id"], **fields)


def in_a_growing_chain(queue, work, repeats=40, **more):
    load(queue, links(range(FEW), **more))
    meter = Meter(queue, work, repeats)
    load(queue, links(range(FEW, MANY), **more))
    meter.stays_flat()


def overbook(queue, numbers):
    """A pocket on `spec` for each number, in which the junior of two requests is one short."""
    load(
        queue,
        (wish(f"{age}{n}", 2, (24 * n, 24 * n + 4), on="spec") for n in numbers for age in ("old", "young")),
    )
    for n in numbers:
        queue.close(f"fault{n}", 24 * n, 24 * n + 1, on="spec")


def season(prefix, number, slots, **more):
    return (wish(f"{prefix}{n}", 2, (0, slots), **more) for n in range(number))


@pytest.mark.case("R2.11", "R2.12", capability="domain")
def test_cost_of_changes_in_a_chained_book(bench):
    queue = Queue(bench)

    def work(n):
        slot = 20 + n % 30 * 6
        come_and_go(queue, wish(f"x{n}", 4, (slot, slot + 4)))
        queue.do("amend", request=wish("link9", 1 + n % 2, (54, 68)))
        queue.close("fan", slot, slot + 6)
        assert queue.show("link9", "short") == 0
        queue.do("reopen", id="fan")

    in_a_growing_chain(queue, work)


@pytest.mark.case("R2.12", "R2.10", "R5.11", capability="domain")
def test_cost_of_refusals_and_probes_in_a_chained_book(bench):
    queue = Queue(bench)
    queue.book(wish("pin", 3, (100, 103)))

    def work(n):
        assert queue.offer(wish(f"x{n}", 5, (98, 105))) == "full"
        assert queue.probe(wish(None, 7, (98, 105))) == (4, ["pin"])
        assert queue.verdict("amend", request=wish("link16", 2, (101, 104))) == "full"

    in_a_growing_chain(queue, work, nightly=2)


@pytest.mark.case("R2.12", "R3.16", capability="domain")
def test_cost_among_many_overbooked_pockets(bench):
    queue = Queue(bench, "cam spec")
    Camera(bench)
    load(queue, links(range(FEW)))
    overbook(queue, range(5, 17))

    def work(n):
        queue.tick(n)
        come_and_go(queue, wish(f"x{n}", 1, (100, 140), on="cam spec"))
        queue.do("reopen", id="fault9")
        assert queue.show("young9", "short") == 0
        queue.close("fault9", 216, 217, on="spec")
        assert queue.probe(wish(None, 1, (216, 220), on="spec")) == (0, ["old9", "young9"])

    meter = Meter(queue, work, 30)
    load(queue, links(range(FEW, MANY)))
    overbook(queue, range(17, 500))
    meter.stays_flat()


@pytest.mark.case("R2.13", "R3.16", capability="domain")
def test_cost_in_a_season_of_surveys(bench):
    queue = Queue(bench)
    Camera(bench)
    slots = [6 * FEW]
    load(queue, season("few", FEW, slots[0]))

    def work(n):
        queue.tick(n)
        for copy in "abc":
            come_and_go(queue, wish(f"{copy}{n}", 3, (0, slots[0])))

    meter = Meter(queue, work, 30)
    slots[0] = 6 * MANY
    for n in range(FEW):
        queue.do("cancel", id=f"few{n}")
    load(queue, season("many", MANY, slots[0]))
    meter.stays_flat()


@pytest.mark.case("R5.11", "R2.13", capability="time")
def test_cost_in_a_season_of_surveys_with_nightly_limits(bench):
    queue, slots = Queue(bench), [4 * DAY]
    load(queue, season("few", 2 * FEW, slots[0], nightly=1))

    def work(n):
        for copy in "ab":
            come_and_go(queue, wish(f"{copy}{n}", 2, (0, slots[0]), nightly=1))

    meter = Meter(queue, work)
    slots[0] = 100 * DAY
    for n in range(2 * FEW):
        queue.do("cancel", id=f"few{n}")
    load(queue, season("many", MANY, slots[0], nightly=1))
    meter.stays_flat()


@pytest.mark.case("R2.14", "R5.11", capability="time")
@pytest.mark.parametrize("nightly", [None, 1])
def test_cost_of_a_ten_year_window(bench, nightly):
    queue, days = Queue(bench), [10]

    def work(n):
        end = days[0] * DAY
        come_and_go(queue, wish(f"a{n}", 3, (0, end), nightly=nightly))
        queue.close("rebuild", 1, end - 1)
        assert queue.offer(wish(f"b{n}", 3, (0, end), nightly=nightly)) == "full"
        come_and_go(queue, wish(f"b{n}", 2, (0, end), nightly=nightly))
        queue.do("reopen", id="rebuild")

    meter = Meter(queue, work, 20)
    days[0] = 3650
    meter.stays_flat()


@pytest.mark.case("R2.15", capability="crash-safety")
def test_cost_of_a_long_past(bench):
    queue = Queue(bench)

    def restarted():
        queue.restart()
        assert queue.show("link0") == "expired"
        return queue.server.cpu_seconds

    def work(n):
        come_and_go(queue, wish(f"x{n}", 1, (90_000, 90_009)))
        assert queue.shorts() == {} and queue.plan() == []

    load(queue, links(range(2 * FEW)))
    queue.go(600)
    meter = Meter(queue, work)
    young = restarted()
    load(queue, links(range(100, 2 * MANY)))
    queue.go(30_000)
    meter.stays_flat()
    assert restarted() <= 4 * young + 0.1


@pytest.mark.case("R6.17", capability="authority")
def test_cost_of_tokens_in_a_large_programme(bench):
    queue = Queue(bench)
    group = narrow(queue.do("programme", id="deep")["token"], "budget=999999")

    def enlist(numbers):
        for n in numbers:
            queue.book(*links(range(4 * n, 4 * n + 4)), token=narrow(group, f"for=s{n}", "budget=9"))
            queue.do("revoke", path=f"deep/budget=999999/for=gone{n}")

    def work(n):
        token = narrow(group, f"for=t{n}", "budget=5")
        queue.book(wish(f"x{n}", 1, (0, 99)), token=token)
        assert queue.do("balance", token=token)["left"] == 4
        queue.do("revoke", path=token.split("~")[0], token=group)

    enlist(range(FEW // 4))
    meter = Meter(queue, work, 60)
    enlist(range(FEW // 4, MANY // 4))
    meter.stays_flat()


@pytest.mark.case("R7.12", capability="leases")
def test_cost_of_many_waiting_holds(bench):
    queue = Queue(bench)

    def reserve(numbers):
        for request in links(numbers):
            queue.do("hold", request=request, seconds=20_000)

    def work(n):
        lease = queue.do("hold", request=wish("grb", 1, (50, 60)), seconds=1)["lease"]
        queue.do("renew", id="grb", lease=lease, seconds=2)
        queue.go(0, 2 * n)
        assert queue.show("grb") == "lapsed"

    reserve(range(FEW))
    meter = Meter(queue, work, 60)
    reserve(range(FEW, MANY))
    meter.stays_flat()


@pytest.mark.case("R8.13", capability="domain")
def test_cost_of_a_long_sheet(bench):
    staff, queue, _ = Staff(bench), Queue(bench, "cam spec"), Camera(bench)
    queue.book(wish("a", 100, (0, 400)))

    def sign(numbers):
        # Written as signup.py would, which itself reads the whole sheet for each.
        with staff.sheet.open("a") as sheet:
            for n in numbers:
                night = at(DAY * (2 + n // 10))[2:10].replace("-", "")
                sheet.write(f"\nbook {1000 * n} spec {night} {13 + n % 10}00 {13 + n % 10}30 1 ines ;")

    def work(n):
        sign([n + (100 if n < 32 else 6000)])
        queue.tick(n)
        assert queue.show("a", "good") == n - 1

    sign(range(1, 100))
    meter = Meter(queue, work, 30)
    sign(range(200, 5000))
    meter.stays_flat()


@pytest.mark.case("R9.18", "R2.11", capability="unreliable-peers")
def test_cost_of_loans_in_a_chained_book(bench):
    north, _ = partner(bench, "north", "cam"), partner(bench, "south", "wide")

    def work(n):
        assert north.do("lend", id="link9", to="south", instruments=["wide"], until=at(99))["state"] == "away"
        north.do("sync")
        assert north.do("recall", id="link9")["state"] == "queued"

    in_a_growing_chain(north, work, 25)


@pytest.mark.case("R10.9", "R8.13", "R3.16", capability="domain")
def test_cost_of_ticks_and_signatures_on_a_shared_telescope(bench):
    staff, queue = Staff(bench), Queue(bench, "cam spec")
    Camera(bench), Camera(bench, "spec")
    queue.mount("cam spec", "big")

    def work(n):
        reference = staff("book spec 300108 1200 1300 ines")
        queue.tick(n)
        come_and_go(queue, wish(f"x{n}", 2, (150, 180), on="spec"))
        staff(f"drop {reference}")

    in_a_growing_chain(queue, work, 25, on="cam spec")
