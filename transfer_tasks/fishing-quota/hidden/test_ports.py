# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
import random
import shutil
from functools import partial

import pytest
from longhand import standing
from mishaps import in_batches, points, whole_or_nothing
from support import (
    Office,
    Port,
    accepted,
    grant,
    landing,
    open_books,
    radio_call,
    refusal,
    slip,
    transfer,
    void,
)

from testkit import race


def weighings(prefix, count):
    return [slip(f"{prefix}{n}", n % 90 + 1, hour=n % 50) for n in range(count)]


def long_weighings(seed, count):
    """As long as slips can be, and beyond the help of compression."""
    dice = random.Random(seed)

    def word():
        return "".join(dice.choices("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-", k=32))

    return [slip(word(), 10**9 - n, 10**6 - n, word(), 999_999 - n, word()) for n in range(count)]


def port_with(bench, folder, slips):
    port = Port(bench, folder)
    for batch in in_batches(slips):
        port.weigh(*batch)
    return port


def copy_folder(port, target):
    port.server.kill()
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(port.folder, target)
    port.start()


def thrifty_call(caller, called, differing):
    assert sum(map(len, radio_call(caller, called))) <= 3000 * (differing + 1)


def all_have(slips, *offices):
    expected = standing(slips)
    for office in offices:
        assert office.tickets() == expected


@pytest.mark.case("R6.1", "R6.2", "R6.3", "R6.4", "R6.5", "R6.8", "F8", capability="domain")
def test_which_slip_stands(bench):
    winners = [
        slip("B", 0, 10),
        slip("K10", 100),
        slip("K9", 5, hour=10),
        slip("_", 5, holder="ann", stock="a"),
        slip("a", 5, stock="ling"),
    ]
    losers = [slip("B", 80, 9), slip("K10", 99, hour=6), slip("K9", 5, holder="zoe", hour=9)]
    losers += [slip("_", 5, holder="Zoe", stock="z"), slip("a", 5)]
    port = port_with(bench, "quay", losers[:2] + winners[::-1] + winners)
    port.weigh(*losers[2:])
    for flaw in ({"issue": 0}, {"issue": 10**6 + 1}, {"kg": -1}, {"ticket": "K 1"}, {"stock": None}):
        assert refusal(port.send("/slips", {"slips": [slip("new", 1), slip("x", 1) | flaw]})) == "invalid"
    assert refusal(port.send("/radio", {"message": ["hello"]})) == "invalid"
    assert port.tickets() == winners


@pytest.mark.case("R6.6", "R6.2", capability="conservation")
def test_a_corrected_slip_leaves_the_account_that_it_named(bench):
    office = open_books(bench, length=10, carry=50)
    office.file(grant("ann", 0, 100), landing("cy", 0, 1, id="K"))
    office.weigh(slip("K", 70), slip("J", 1))
    assert (office.room("ann", 0), office.short(transfer("ann", "bo", 0, 30))) == (29, ("ann", "cod", 5))
    assert refusal(office.offer(void("J"))) == "unknown"
    office.weigh(slip("K", 8, 3, "bo", 12, "ling"), slip("K", 500, 2), slip("J", 0, 2))
    assert (office.kept_and_lapsed("ann", 10), office.balance("bo", 12, "ling")) == ((50, 50), -8)
    assert office.balance("cy", 0) == -1


@pytest.mark.case("R6.6", "R6.7", "R3.10", capability="conservation")
def test_a_slip_waits_for_both_its_names(bench):
    office = open_books(bench, wired=True)
    office.weigh(slip("A", 10), slip("B", 3, holder="ed"), slip("C", 4, holder="ed"))
    office.weigh(slip("A", 20, 2, "ed", stock="hake"), slip("C", 6, 2, "flo"))
    assert office.balance("ann", 5) == 0

    def look():
        answer = office.get("/balance", holder="ed", stock="cod", hour=5)
        return answer.json().get("balance")

    whole_or_nothing(office, look, -3, "/register", {"holders": ["ed"]})
    for _ in range(2):
        office.post("/register", stocks=[{"id": "hake"}], holders=["ed", "flo"])
        assert (office.balances(5, ["ed", "flo"]), office.balance("ed", 5, "hake")) == ([-3, -6], -20)


@pytest.mark.case("R6.8", "R6.9", "R6.13", capability="unreliable-peers")
def test_hundreds_of_the_longest_slips_cross_in_both_directions(bench):
    ours, theirs = long_weighings(1, 150), long_weighings(2, 120)
    one, other, empty = port_with(bench, "a", ours), port_with(bench, "b", theirs), Port(bench, "c")
    thrifty_call(one, other, 270)
    thrifty_call(empty, other, 270)
    all_have(ours + theirs, one, other, empty)
    thrifty_call(one, empty, 0)


@pytest.mark.case("R6.13", "R6.12", capability="unreliable-peers")
def test_a_copied_port_pays_only_for_what_differs_among_ten_thousand(bench):
    common = weighings("K", 10_000)
    one = port_with(bench, "a", common)
    copy_folder(one, bench.files / "b")
    other = Port(bench, "b")
    thrifty_call(one, other, 0)
    news = long_weighings(3, 1) + [slip(f"K{n}", 7, 2) for n in (17, 5000, 9990)]
    one.weigh(news[0])
    thrifty_call(other, one, 1)
    one.weigh(news[1])
    other.weigh(*news[2:])
    thrifty_call(one, other, 3)
    all_have(common + news, one, other)


@pytest.mark.case("R6.13", "R6.2", capability="unreliable-peers")
def test_strangers_who_typed_the_same_slips_have_little_to_say(bench):
    common = long_weighings(4, 900) + [slip("often", 9, issue) for issue in range(1, 600)]
    ours, theirs = slip("often", 9, 600), common[450] | {"kg": 10**9}
    one, other = port_with(bench, "a", [ours, *common]), port_with(bench, "b", [*common[::-1], theirs])
    thrifty_call(one, other, 2)
    all_have([*common, ours, theirs], one, other)


@pytest.mark.case("R6.9", "R6.4", "F8", capability="conservation")
def test_slips_with_swapped_weights_do_not_pass_for_the_same(bench):
    ours, theirs = (
        [slip("A", 10), slip("B", 20), slip("C1", 23)],
        [slip("A", 20), slip("B", 10), slip("C", 123)],
    )
    head, port = open_books(bench), port_with(bench, "quay", theirs)
    head.weigh(*ours)
    radio_call(head, port)
    all_have(ours + theirs, head, port)
    assert head.balance("ann", 5) == -186


@pytest.mark.case("R6.9", capability="contention")
def test_slips_and_other_calls_come_between_the_messages(bench):
    sets = [weighings(prefix, 60) + weighings("all", 100) for prefix in "abc"]
    one, other, third = (port_with(bench, name, slips) for name, slips in zip("abc", sets, strict=True))
    given = [each for slips in sets for each in slips]

    def meanwhile(count):
        if count <= 8:
            given.extend(news := weighings(f"new{count}-", 9))
            (one, other)[count % 2].weigh(*news)
            radio_call(third, (one, other)[count // 2 % 2], most=count)
            radio_call(other, one, most=2)

    radio_call(one, other, between=meanwhile)
    for office in (one, other):
        tickets = office.tickets()
        assert [each for each in sets[0] + sets[1] if each not in tickets] == []
        assert [each for each in tickets if each not in given] == []


@pytest.mark.case("R6.9", "R6.3", capability="contention")
@pytest.mark.parametrize("direction", [1, -1])
def test_a_slip_is_outranked_while_it_is_being_asked_for(bench, direction):
    old = long_weighings(5, 60)
    offices = [port_with(bench, "a", old), Port(bench, "b")]

    def reweigh(count):
        if count <= 6:
            offices[0].weigh(*(each | {"kg": 10**9} for each in old[count::6]))

    radio_call(*offices[::direction], between=reweigh)
    for office in offices:
        assert [each["ticket"] for each in office.tickets()] == sorted(each["ticket"] for each in old)


@pytest.mark.case("R6.10", "R6.6", capability="idempotency")
def test_old_messages_turn_up_at_every_office(bench):
    slips, dice = weighings("K", 50), random.Random(6)
    head, port, stranger = open_books(bench), port_with(bench, "quay", slips[:40]), Port(bench, "far")
    head.weigh(*slips[30:])
    echoes = radio_call(port, head, most=2) + radio_call(head, port)
    slips += [slip(f"K{n}", 0, 2) for n in range(0, 50, 2)]
    head.weigh(*slips[50:])
    for message in dice.choices(echoes, k=25):
        for office in (head, port, stranger):
            if reply := office.hear(message):
                dice.choice((head, port, stranger)).hear(reply)
    assert [each for each in stranger.tickets() if each not in slips] == []
    radio_call(port, head)
    all_have(slips, head, port)
    assert head.balance("ann", 99) == -sum(each["kg"] for each in standing(slips))


@pytest.mark.case("R6.11", "R6.6", capability="unreliable-peers")
def test_head_office_is_killed_at_each_write_of_a_call(bench):
    head, port = open_books(bench, wired=True), Port(bench, "quay")
    head.weigh(slip("own", 1000))
    for point in points():
        slips = [slip("own", 1000), slip("A", 10 * point, point), slip("B", point, point)]
        port.weigh(*slips[1:])
        head.wire.kill_at(point)
        try:
            radio_call(port, head)
        except OSError:
            assert head.wire.tripped
        head.wire.disarm()
        if not head.wire.tripped:
            break
        head.restart()
        assert head.balance("ann", 5) == -sum(each["kg"] for each in head.tickets())
        radio_call(head, port)
        all_have(slips, head, port)
    assert head.balance("ann", 5) == -1000 - 11 * point


@pytest.mark.case("R6.12", "R6.9", "R6.13", capability="unreliable-peers")
def test_a_restored_port_gets_its_own_slips_back(bench):
    early, lost, fresh = weighings("early", 300), weighings("lost", 3), weighings("fresh", 3)
    head, port = open_books(bench), port_with(bench, "quay", early)
    copy_folder(port, bench.files / "backup")
    port.weigh(*lost)
    radio_call(port, head)
    port.server.kill()
    shutil.rmtree(port.folder)
    shutil.copytree(bench.files / "backup", port.folder)
    port.start()
    port.weigh(*fresh)
    thrifty_call(port, head, 6)
    all_have(early + lost + fresh, head, port)


@pytest.mark.case("R6.14", capability="unreliable-peers")
def test_each_call_in_bad_weather_gets_something_through(bench):
    common, news = weighings("K", 1500), long_weighings(7, 400)
    one, other = port_with(bench, "a", common + news[:200]), port_with(bench, "b", common + news[200:])
    for _ in news:
        if len(radio_call(one, other, most=30)) < 30:
            break
    all_have(common + news, one, other)
    other.weigh(last := slip("K700", 1, 2))
    radio_call(one, other, most=30)
    all_have([*common, *news, last], one, other)


@pytest.mark.case("R6.6", "R6.9", "R3.9", capability="contention")
def test_two_copies_of_head_office_hear_of_the_same_tickets_at_once(bench):
    copies = [open_books(bench), Office(bench)]
    issues = [[slip(f"K{n}", issue, issue) for n in range(40)] for issue in (1, 2, 3)]
    ports = [port_with(bench, f"quay{n}", issues[n + 1]) for n in range(2)]
    calls = [partial(radio_call, port, copy) for port, copy in zip(ports, copies, strict=True)]
    race(*calls, partial(copies[1].weigh, *issues[0]))
    all_have(issues[2], *copies)
    assert copies[0].balance("ann", 5) == -120


@pytest.mark.case("R3.6", "R3.7", "R6.8", capability="idempotency")
def test_keys_hold_for_slips_and_the_radio(bench):
    head = open_books(bench)
    accepted(head.keyed("s", "/slips", {"slips": [slip("A", 5)]}))
    opening = accepted(head.keyed("r", "/radio", {}))
    head.weigh(slip("B", 6))
    assert accepted(head.keyed("r", "/radio", {})) == opening
    assert refusal(head.keyed("s", "/slips", {"slips": [slip("C", 7)]})) == "conflict"
    assert head.balance("ann", 5) == -11
