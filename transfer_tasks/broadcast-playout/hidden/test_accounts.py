# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
import pytest
from paper import History
from rig import INDEPENDENT, assert_within, cost, day_number, grown, killed_copies, opened
from support import (
    DAY,
    NEXT,
    Site,
    as_run,
    book,
    caps,
    entry,
    gap,
    item,
    listing,
    op,
    optout,
    order,
    plan,
    refused,
    region,
    sell,
    station,
    tc,
)

from testkit import race

LATER, LAST = day_number(10), day_number(11)
MAP = (region("north"), region("south"), region("dale", "north"), order("o", 10))
ACCOUNT = op("account", order="o")
THREE_BREAKS = [gap("a", 10), gap("b", 10), gap("c", 10)]


def invoice(id, order="o"):
    return op("invoice", id=id, order=order)


def makegood(id, order="o"):
    return op("makegood", id=id, order=order)


def figures(account, *names):
    return {market: tuple(row[name] for name in names) for market, row in account["markets"].items()}


def places(answer):
    return [spot["break"] for spot in answer["booked"]]


def report(site, spots, region="network", revision=1):
    log = as_run({DAY: [entry(10 * n, "O", 10) for n in range(spots)]}, region, revision)
    assert site.ingest(log)["taken"] == [DAY]


def three_aired(bench, *steps):
    site = opened(bench, *MAP, plan(*THREE_BREAKS), *(book(name, "o", name) for name in "abc"), *steps)
    bench.clock.advance(days=3)
    return site


@pytest.mark.case("R6.1", "R6.2")
def test_terms_are_given_once(bench):
    wrong = [{"spots": 0}, {"cents": -1}, {"markets": {}}, {"markets": {"north": 0}}, {"until": "soon"}]
    Site(bench).ask(
        *(
            station(),
            *MAP,
            *(refused("unknown", request) for request in (ACCOUNT, invoice("i"), makegood("m"))),
        ),
        *(refused("invalid", {**sell("o", 1), **fault}) for fault in wrong),
        *(refused("unknown", sell("o", 1, mars=1)), refused("unknown", sell("p", 1))),
        *(sell("o", 2, north=1, south=2), sell("o", 2, south=2, north=1), order("o", 10)),
        *(refused("conflict", sell("o", 2, north=2, south=4)), invoice("i")),
    )


@pytest.mark.case("R6.3", "F7", capability="conservation")
def test_odd_cents_go_to_those_that_lost_most(bench):
    tie, vast = Site(bench).ask(
        *(station(), *MAP, order("p", 5), sell("o", 1, 10, south=1, north=1, network=3, dale=1)),
        *(
            sell("p", 1, 10**15 - 1, north=999_999, south=1_000_000, dale=2),
            ACCOUNT,
            op("account", order="p"),
        ),
    )
    assert figures(tie, "share") == {"network": (5,), "dale": (2,), "north": (2,), "south": (1,)}
    shares = {"north": (499_999_250_000_374,), "south": (499_999_750_000_125,), "dale": (999_999_500,)}
    assert figures(vast, "share") == shares


@pytest.mark.case("R6.1", "R6.4", "R6.5", "R6.6", "R6.2", capability="conservation")
def test_each_market_has_its_own_count(bench):
    site = three_aired(bench, optout("x", "north", "c", "c"))
    report(site, 1, "north")
    report(site, 3, "south")
    (account,) = site.ask(sell("o", 2, 303, north=1, south=1, dale=1), ACCOUNT)
    assert figures(account, "delivered", "pending", "owed", "earned", "billed") == {
        "north": (1, 0, 1, 50, 0),
        "south": (3, 0, 0, 101, 0),
        "dale": (0, 2, 0, 0, 0),
    }


@pytest.mark.case("R6.5", "R4.9", capability="conservation")
def test_a_spot_that_moves_up_under_an_opt_out_is_owed_again(bench):
    answers = Site(bench).ask(
        *(station(), *MAP, order("p", 10), sell("o", 1, dale=1), plan(item("a", 5), item("b", 50))),
        *(
            optout("x", "north", "a", "b", gap("g", 55)),
            book("first", "p", "g"),
            book("s", "o", "g"),
            ACCOUNT,
        ),
        *(optout("y", "dale", "a", "a"), ACCOUNT, op("cancel", id="first"), ACCOUNT),
    )
    assert [figures(answer, "pending", "owed")["dale"] for answer in answers] == [(1, 0), (1, 0), (0, 1)]


@pytest.mark.case("R6.6", "R6.7", "R6.8", "R6.9", capability="conservation")
def test_invoices_follow_revisions_down_and_up_to_the_price(bench):
    site = three_aired(bench, sell("o", 3, 200, network=1, south=1), order("p", 5), sell("p", 1))
    lines = []
    for revision, spots in enumerate((2, 1, 3)):
        report(site, spots, revision=revision)
        lines.append(site.ask(invoice(f"i{revision}"))[0]["lines"])
    assert lines == [{"network": cents, "south": 0} for cents in (66, -33, 67)]
    again, empty, account = site.ask(
        invoice("i1"), refused("conflict", invoice("i1", "p")), invoice("i3"), ACCOUNT
    )
    assert (again["total"], empty["total"], figures(account, "billed")["network"]) == (-33, 0, (100,))


@pytest.mark.case("R6.9", "R1.4", capability="conservation")
def test_racing_desks_bill_and_make_good_once(bench):
    site = three_aired(bench, sell("o", 3, 300), plan(*THREE_BREAKS, day=LATER))
    report(site, 2)

    def desk(name):
        return lambda: Site(bench).ask(invoice(name), makegood(name))

    answers = race(*map(desk, "xyz"))
    assert sorted(bill["total"] for bill, _ in answers) == [0, 0, 200]
    assert sorted(places(made) for _, made in answers) == [[], [], ["a"]]


@pytest.mark.case("R6.9", "R6.14", "R1.3", capability="conservation")
def test_a_kill_and_a_retry_bill_and_make_good_once(bench):
    site = three_aired(bench, sell("o", 3, 300), plan(*THREE_BREAKS, day=LATER))
    report(site, 1)
    requests = [invoice("i"), makegood("i")]
    for twin, _ in killed_copies(site, lambda twin, wire: twin.desk(requests, wire)):
        before, bill, made, after = twin.ask(ACCOUNT, *requests, ACCOUNT)
        assert figures(before, "billed", "pending")["network"] in ((0, 0), (100, 0), (100, 2))
        assert (bill["total"], places(made)) == (100, ["a", "b"])
        assert figures(after, "billed", "pending") == {"network": (100, 2)}


@pytest.mark.case("R6.11", "R6.13")
def test_make_goods_pass_over_breaks_that_cannot_have_them(bench):
    breaks = [gap("short", 9), gap("own", 30), gap("capped", 10), gap("good", 30, at=tc(500))]
    site = opened(
        bench,
        *(
            caps((100, 15)),
            *MAP,
            sell("o", 9, until=LATER),
            *(plan(gap("x", 30), day=day) for day in (DAY, LAST)),
        ),
        *(plan(*breaks, day=NEXT), book("s", "o", "own", NEXT), plan(gap("final", 30), day=LATER)),
    )
    bench.clock.advance(days=1)
    made, shown = site.ask(makegood("m"), listing(LATER))
    assert [(spot["day"], spot["break"]) for spot in made["booked"]] == [(NEXT, "good"), (LATER, "final")]
    assert shown["events"][0]["id"] == made["booked"][1]["id"] != made["booked"][0]["id"]
    (account,) = site.ask(op("cancel", id=made["booked"][0]["id"]), ACCOUNT)
    assert figures(account, "pending", "owed") == {"network": (2, 7)}


@pytest.mark.case("R6.11", "R6.12", capability="conservation")
def test_no_market_gets_a_make_good_that_it_is_not_owed(bench):
    site = three_aired(
        bench,
        *(sell("o", 3, north=1, south=1), plan(*THREE_BREAKS, day=LATER)),
        optout("x", "south", "b", "b", gap("southern", 10), day=LATER),
        optout("y", "dale", "a", "a", gap("dales", 10), day=LATER),
        optout("z", "north", "c", "c", gap("northern", 10), day=LATER),
    )
    report(site, 0, "north")
    made, account = site.ask(makegood("m"), ACCOUNT)
    assert places(made) == ["b", "northern"]
    assert figures(account, "pending", "owed") == {"north": (2, 1), "south": (3, 0)}


@pytest.mark.case("R6.10", "R6.13", "R6.14", capability="conservation")
def test_a_corrected_log_takes_make_goods_back(bench):
    site = three_aired(bench, sell("o", 3), plan(gap("soon", 10), day=LATER), plan(*THREE_BREAKS, day=LAST))
    report(site, 0)
    (made,) = site.ask(makegood("m1"))
    ids = [spot["id"] for spot in made["booked"]]
    bench.clock.set(f"{LATER}T06:00Z")
    report(site, 3, revision=2)
    again, undone, account = site.ask(book("ours", "o", "c", LAST), makegood("m1"), makegood("m2"), ACCOUNT)
    assert (places(made), again["booked"], again["cancelled"]) == (["soon", "a", "b"], made["booked"], [])
    assert (undone["cancelled"], undone["booked"]) == ([ids[2], ids[1]], [])
    assert figures(account, "delivered", "pending") == {"network": (3, 2)}


@pytest.mark.case("R6.13", "F4")
def test_new_ids_steer_clear_of_ours(bench):
    site = opened(bench, *MAP, order("p", 1), sell("o", 2), plan(*THREE_BREAKS, gap("d", 99)))
    taken = [spot["id"] for spot in site.copy().ask(makegood("m"))[0]["booked"]]
    (made,) = site.ask(*(book(name, "p", "d") for name in taken), op("cancel", id=taken[1]), makegood("m"))
    assert len({*taken, *(spot["id"] for spot in made["booked"])}) == 4


@pytest.mark.case("R6.5", "R6.10", "R6.11", "R6.12", capability="conservation")
def test_random_histories_with_make_goods(bench):
    History(61, regions=True, makegoods=True).play(Site(bench), 160)


@pytest.mark.case("R6.15", capability="bounded-resources")
def test_an_account_does_not_pay_for_long_days_or_other_orders(bench):
    days = [day_number(number) for number in range(8)]

    def planned(name, songs):
        items = [gap("b", 4000), *(item(f"i{n}", 2000) for n in range(songs))]
        steps = [step for day in days for step in (plan(*items, day=day), book(day, "o", "b", day))]
        steps += [book(f"p{n}", "p", "b", days[n % 8]) for n in range(songs)]
        return opened(bench, *MAP, order("p", 5), sell("o", 8, 800, network=1, north=1), *steps, name=name)

    sites = {songs: planned(f"site{songs}", songs) for songs in (2, 700)}
    bench.clock.advance(days=20)
    for songs, site in sites.items():
        entries = [entry(0, "O", 10), *(entry(4000 + 2000 * n, f"I{n}", 2000) for n in range(songs))]
        site.ingest(as_run(dict.fromkeys(days, entries)))
    steps = [step for n in range(25) for step in (ACCOUNT, invoice(f"i{n}"))]
    assert_within(INDEPENDENT, *(cost(site, *steps) for site in sites.values()))


@pytest.mark.case("R6.16", capability="bounded-resources")
def test_a_make_good_stops_looking_when_nothing_is_owed(bench):
    breaks = [gap(f"b{n}", 900) for n in range(60)]
    orders = [step for n in range(30) for step in (order(f"p{n}", 5), sell(f"p{n}", 2))]
    small = opened(bench, *orders, plan(*breaks))
    large = grown(small, *(plan(*breaks, day=day_number(number)) for number in range(1, 130)))
    steps = [makegood(f"{again}{n}", f"p{n}") for again in "xy" for n in range(30)]
    assert_within(INDEPENDENT, cost(small, *steps), cost(large, *steps))


@pytest.mark.case("R6.16", capability="bounded-resources")
def test_hundreds_of_make_goods_at_once(bench):
    breaks = [gap(f"b{n}", 900) for n in range(10)]
    site = opened(
        bench,
        *(
            caps((900, 100)),
            *MAP,
            order("p", 10),
            sell("o", 80, north=1, south=1),
            sell("p", 640, north=1, south=1),
        ),
        *(plan(*breaks, day=day_number(number)) for number in range(64)),
    )
    assert_within(2 * 8, cost(site, makegood("m")), cost(site, makegood("m", "p")))
