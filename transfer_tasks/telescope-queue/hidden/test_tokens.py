# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Tokens, and the holds that they can place."""

import random
from functools import partial

import pytest
from support import Camera, Queue, at, narrow, period, wish
from twin import Twin

from testkit import race


def enrolled(bench, instruments="cam", **options):
    queue = Queue(bench, instruments, **options)
    return queue, queue.do("programme", id="deep")["token"]


def works(queue, token):
    verdict = queue.verdict("balance", token=token)
    assert verdict in ("ok", "denied")
    return verdict == "ok"


def left(queue, token):
    return queue.do("balance", token=token)["left"]


def held(queue, request, seconds=600, **fields):
    return queue.do("hold", request=request, seconds=seconds, **fields)["lease"]


@pytest.mark.case("R6.1", capability="authority")
def test_an_empty_token_is_not_the_operator(bench):
    queue, root = enrolled(bench)
    for token in (None, "", 0, False, [], {}, "deep", "deep~", root + "\n", root.upper(), "é~" + "0" * 64):
        assert queue.offer(wish("a", 1, (0, 9)), token=token) == "denied", token
    assert queue.plan() == []


@pytest.mark.case("R6.2", "R1.6", capability="authority")
def test_a_programme_keeps_its_own_seal(bench):
    queue, root = enrolled(bench)
    other = queue.do("programme", id="wide")["token"]
    queue.restart()
    assert queue.do("programme", id="deep")["token"] == root
    assert works(queue, root) and not works(queue, other.replace("wide", "deep"))
    folder = bench.files / "elsewhere"
    folder.mkdir()
    assert enrolled(bench, env={"DATA_DIR": str(folder)})[1] != root


@pytest.mark.case("R6.3", capability="authority")
def test_caveats_cannot_be_removed_changed_or_reordered(bench):
    queue, root = enrolled(bench)
    seal = narrow(root, "for=ana", "budget=5").split("~")[1]
    assert works(queue, f"deep/for=ana/budget=5~{seal}")
    for path in (
        "deep",
        "deep/for=ana",
        "deep/for=ana/budget=50",
        "deep/budget=5/for=ana",
        "deep/for=ana/budget=05",
    ):
        assert not works(queue, f"{path}~{seal}"), path
    assert works(queue, narrow(root, *["for=x"] * 16)) and not works(queue, narrow(root, *["for=x"] * 17))


@pytest.mark.case("R6.4", capability="authority")
def test_a_caveat_that_is_not_understood_spoils_the_token(bench):
    queue, root = enrolled(bench)
    for caveat in (
        "colour=red",
        "for",
        "for=",
        "for=a b",
        "budget=-1",
        "budget=1234567890",
        "on=cam,",
        "before=soon",
        "before=2031-13-01T00:00:00Z",
        "",
    ):
        assert not works(queue, narrow(root, caveat)), caveat


@pytest.mark.case("R6.4", "R6.5", "R6.6", capability="authority")
def test_later_caveats_only_narrow(bench):
    queue, root = enrolled(bench, "cam spec wide")
    token = narrow(root, "may=submit,probe", "on=cam,spec", "may=submit,probe,cancel", "on=cam,wide")
    queue.book(wish("a", 1, (0, 9)), token=token)
    assert queue.verdict("cancel", id="a", token=token) == "denied"
    for on in ("spec", "wide", "cam spec"):
        assert queue.offer(wish("b", 1, (0, 9), on=on), token=token) == "denied"
        assert queue.verdict("probe", request=wish("b", 1, (0, 9), on=on), token=token) == "denied"


@pytest.mark.case("R6.5", capability="authority")
def test_no_token_runs_the_observatory(bench):
    queue, root = enrolled(bench)
    fields = {"id": "deep", "instrument": "cam", "at": at(0), **period(0, 1)}
    for op in ("instrument", "close", "plan", "shortfalls", "tick", "night", "programme", "rotate", "mount"):
        for token in (root, narrow(root, f"may={op}")):
            assert queue.verdict(op, token=token, **fields) == "denied", op


@pytest.mark.case("R6.7", "F8", capability="authority")
def test_a_token_runs_out_and_its_requests_stay(bench):
    queue, root = enrolled(bench)
    token = narrow(root, "before=2030-01-07T10:10:00+01:00", f"before={at(50)}")
    queue.go(0, 599)
    queue.book(wish("a", 1, (0, 9)), token=token)
    queue.go(1)
    assert not works(queue, token)
    assert queue.show("a", token=root) == "queued"


@pytest.mark.case("R6.8", capability="authority")
def test_reach_runs_down_the_path_only(bench):
    queue, root = enrolled(bench)
    anabel = narrow(root, "for=anabel")
    queue.book(wish("hers", 1, (0, 9)), token=anabel)
    queue.book(wish("ours", 1, (0, 9)))
    stranger = queue.do("programme", id="dee")["token"]
    for token in (
        narrow(root, "for=ana"),
        narrow(anabel, "for=x"),
        narrow(root, "for=x", "for=anabel"),
        stranger,
    ):
        assert queue.verdict("status", id="hers", token=token) == "unknown"
        assert queue.verdict("cancel", id="hers", token=token) == "unknown"
        assert queue.verdict("amend", request=wish("hers", 2, (0, 9)), token=token) == "unknown"
    assert queue.verdict("status", id="ours", token=root) == "unknown"
    queue.do("cancel", id="hers", token=root)


@pytest.mark.case("R6.9", "R6.12", capability="authority")
def test_a_retry_is_the_same_path_and_is_free(bench):
    queue, root = enrolled(bench)
    token, request = narrow(root, "budget=2"), wish("a", 2, (0, 9))
    for _ in range(2):
        queue.book(request, token=token)
    assert queue.offer(request, token=root) == queue.offer(request) == "conflict"
    assert left(queue, token) == 0


@pytest.mark.case("R6.10", capability="authority")
def test_a_probe_names_only_what_the_token_covers(bench):
    queue, root = enrolled(bench)
    ana = narrow(root, "for=ana", "budget=1")
    for id, fields in (("ours", {}), ("theirs", {"token": root}), ("hers", {"token": ana})):
        queue.book(wish(id, 1, (0, 5)), **fields)
    assert queue.probe(wish(None, 5, (0, 5)), token=ana) == (2, ["hers"])
    assert queue.probe(wish(None, 5, (0, 5)), token=root) == (2, ["hers", "theirs"])


@pytest.mark.case("R6.11", capability="authority")
def test_an_amendment_from_above_stays_within_the_owner_s_caveats(bench):
    queue, root = enrolled(bench, "cam spec")
    ana = narrow(root, "on=cam", "budget=3")
    queue.book(wish("a", 1, (0, 9)), token=ana)
    for fields in ({"token": root}, {}):
        assert queue.verdict("amend", request=wish("a", 4, (0, 9)), **fields) == "budget"
        assert queue.verdict("amend", request=wish("a", 1, (0, 9), on="spec"), **fields) == "denied"
    queue.do("amend", request=wish("a", 3, (0, 9)), token=root)
    assert (left(queue, ana), queue.show("a", "count", token=ana)) == (0, 3)


@pytest.mark.case("R6.12", "R6.14", capability="authority")
def test_budgets_nest_and_siblings_share_the_parent_s(bench):
    queue, root = enrolled(bench)
    group = narrow(root, "budget=10")
    ana, ben = narrow(group, "for=ana", "budget=7"), narrow(group, "for=ben", "budget=7")
    queue.book(wish("a", 6, (0, 99)), token=ana)
    assert queue.offer(wish("b", 3, (0, 99)), wish("c", 2, (0, 99)), token=ben) == "budget"
    assert queue.offer(wish("b", 3, (0, 2)), token=ben) == "full"
    others = [narrow(root, "budget=1"), narrow(ana, "budget=500"), root]
    assert [left(queue, token) for token in (group, ana, ben, *others)] == [4, 1, 4, 1, 1, None]


@pytest.mark.case("R6.12", "R1.5", capability="authority")
def test_racing_holders_cannot_overspend(bench):
    queue, root = enrolled(bench)
    group = narrow(root, "budget=7")
    calls = [
        partial(queue.aside, "submit", requests=[wish(f"r{n}", 2, (0, 99))], token=narrow(group, f"for=s{n}"))
        for n in range(8)
    ]
    assert sum("refused" not in reply for reply in race(*calls)) == 3
    assert left(queue, group) == 1


@pytest.mark.case("R6.13", "R3.14", capability="authority")
def test_a_charge_shrinks_as_the_facts_come_in(bench):
    (queue, root), camera = enrolled(bench), Camera(bench)
    token = narrow(root, "budget=10")
    queue.book(wish("a", 5, (0, 9)), wish("b", 3, (20, 30)), token=token)
    queue.tick(0)
    camera.fate = "spoilt"
    queue.tick(1)
    queue.do("cancel", id="a")
    assert left(queue, token) == 5
    queue.tick(2)
    assert left(queue, token) == 6
    queue.go(30)
    assert left(queue, token) == 9


@pytest.mark.case("R6.15", "F7", capability="authority")
def test_revocation_takes_a_branch_and_its_requests(bench):
    queue, root = enrolled(bench)
    paths = {
        "self": ["for=a_b"],
        "child": ["for=a_b", "for=c"],
        "longer": ["for=a_bc"],
        "dash": ["for=a_b-"],
        "like": ["for=axb", "for=c"],
        "upper": ["for=A_B", "for=c"],
    }
    for id, caveats in paths.items():
        queue.book(wish(id, 1, (0, 9)), token=narrow(root, *caveats))
    queue.do("revoke", path="deep/for=a_b", token=root)
    assert [queue.show(id) for id in paths] == ["cancelled"] * 2 + ["queued"] * 4
    assert [works(queue, narrow(root, *caveats)) for caveats in paths.values()] == [False] * 2 + [True] * 4


@pytest.mark.case("R6.15", capability="authority")
def test_who_may_revoke_what(bench):
    queue, root = enrolled(bench)
    ana = narrow(root, "for=ana")
    for path in ("deep", "deep/for=anabel", "deep/for=ben"):
        assert queue.verdict("revoke", path=path, token=ana) == "denied"
    assert queue.verdict("revoke", path="deep//for=a") == "invalid"
    assert queue.verdict("revoke", path="ghost/for=a") == "unknown"
    queue.do("revoke", path="deep/for=ana/for=unborn", token=ana)
    assert not works(queue, narrow(ana, "for=unborn", "budget=1"))
    queue.do("revoke", path="deep/for=ana", token=ana)
    assert not works(queue, ana)


@pytest.mark.case("R6.15", "F7", "R1.6", "R6.13", capability="crash-safety")
def test_a_killed_revocation_is_all_or_nothing(bench):
    wire = bench.tripwire()
    queue, root = enrolled(bench, tripwire=wire)
    for point in range(1, 200):
        group = narrow(root, f"for=g{point}", "budget=9")
        token, ids = narrow(group, "for=ana"), [f"{letter}{point}" for letter in "abc"]
        queue.book(*(wish(id, 1, (0, 999)) for id in ids), token=token)
        wire.kill_at(point)
        try:
            queue.do("revoke", path=token.split("~")[0])
        except OSError:
            queue.restart()
        wire.disarm()
        found = works(queue, token), {queue.show(id) for id in ids}, left(queue, group)
        assert found == (False, {"cancelled"}, 9) or (wire.tripped and found == (True, {"queued"}, 6))
        if not wire.tripped:
            break


@pytest.mark.case("R6.16", capability="authority")
def test_rotation_changes_seals_and_nothing_else(bench):
    queue, old = enrolled(bench)
    queue.book(wish("a", 2, (0, 9)), token=narrow(old, "budget=5"))
    queue.do("revoke", path="deep/for=ben")
    new = queue.do("rotate", id="deep")["token"]
    assert not any(works(queue, token) for token in (old, narrow(old, "budget=5"), narrow(new, "for=ben")))
    assert (left(queue, narrow(new, "budget=5")), queue.show("a", token=new)) == (3, "queued")
    assert queue.do("programme", id="deep")["token"] == new
    assert queue.verdict("rotate", id="ghost") == "unknown"


@pytest.mark.case("R7.1", "R7.2", "R7.4", capability="leases")
def test_a_hold_keeps_its_room_until_the_instant_that_it_lapses(bench):
    queue = Queue(bench)
    for seconds in (0, 21601, None):
        assert queue.verdict("hold", request=wish("grb", 2, (5, 7)), seconds=seconds) == "invalid"
    assert queue.do("hold", request=wish("grb", 2, (5, 7)), seconds=90)["until"] == at(0, 90)
    queue.go(0, 89)
    assert queue.verdict("hold", request=wish("b", 1, (5, 7)), seconds=9) == "full"
    queue.go(0, 90)
    queue.book(wish("b", 1, (5, 7)))
    assert queue.show("grb") == "lapsed"


@pytest.mark.case("R7.3", "R3.7", "R3.8", capability="leases")
def test_a_hold_yields_the_current_slot_and_keeps_the_next(bench):
    queue, camera = Queue(bench), Camera(bench)
    held(queue, wish("grb", 1, (0, 2)), 3000)
    queue.book(wish("pin", 1, (1, 2)), wish("filler", 1, (0, 9)))
    queue.tick(0)
    assert (camera.taken, queue.shorts()) == ([(0, "filler")], {"pin": 1})
    queue.tick(1)
    assert (camera.taken[1:], queue.shorts()) == ([(1, "pin")], {"grb": 1})


@pytest.mark.case("R7.4", "R1.6", capability="leases")
def test_what_came_first_decides_after_a_long_outage(bench):
    queue = Queue(bench, "cam spec wide")
    for on, seconds in (("cam", 1199), ("spec", 1200), ("wide", 1201)):
        held(queue, wish(on, 1, (0, 2), on=on), seconds)
    queue.server.kill()
    queue.go(900)
    queue.restart()
    assert [queue.show(id) for id in queue.instruments] == ["lapsed", "lapsed", "expired"]


@pytest.mark.case("R7.5", "F9", capability="leases")
def test_renewals_never_shorten_and_stop_after_a_day(bench):
    queue = Queue(bench)
    lease = held(queue, wish("grb", 1, (0, 999)), 21600)
    assert queue.do("renew", id="grb", lease=lease, seconds=60)["until"] == at(36)
    for slot in (30, 60, 90, 120):
        queue.go(slot)
        lease = queue.do("takeover", id="grb")["lease"]
        reply = queue.do("renew", id="grb", lease=lease, seconds=21600)
        assert (reply["lease"], reply["until"]) == (lease, at(min(slot + 36, 144)))
    queue.go(144)
    assert queue.verdict("renew", id="grb", lease=lease, seconds=60) == "stale"


@pytest.mark.case("R7.6", "R7.2", capability="leases")
def test_a_short_hold_is_confirmed_in_its_place(bench):
    queue, request = Queue(bench), wish("grb", 2, (5, 8))
    lease = held(queue, request)
    queue.book(wish("young", 1, (5, 8)))
    queue.close("fan", 5, 7)
    queue.do("confirm", id="grb", lease=lease)
    queue.go(3)
    queue.book(request)
    assert (queue.show("grb"), queue.shorts()) == ("queued", {"grb": 1, "young": 1})
    queue.do("cancel", id="grb")
    queue.do("confirm", id="grb", lease=lease)
    assert queue.show("grb") == "cancelled"


@pytest.mark.case("R7.7", "R7.8", "R1.6", capability="leases")
def test_a_takeover_fences_the_old_broker(bench):
    queue = Queue(bench)
    old = held(queue, wish("grb", 1, (0, 9)))
    queue.go(0, 300)
    reply = queue.do("takeover", id="grb")
    assert reply["until"] == at(1)
    queue.restart()
    assert queue.verdict("renew", id="grb", lease=old, seconds=900) == "stale"
    queue.do("confirm", id="grb", lease=reply["lease"])
    assert queue.verdict("confirm", id="grb", lease=old) == "stale"
    assert queue.verdict("renew", id="grb", lease=reply["lease"], seconds=900) == "stale"
    assert queue.verdict("takeover", id="grb") == "conflict"


@pytest.mark.case("R7.9", "R7.1", "R7.8", capability="leases")
def test_a_lease_does_not_carry_over_to_the_id_s_next_life(bench):
    queue, leases = Queue(bench), []
    for slot in range(3):
        queue.go(slot)
        leases += [held(queue, wish("grb", 1, (0, 9))), queue.do("takeover", id="grb")["lease"]]
        assert queue.verdict("hold", request=wish("grb", 1, (0, 9)), seconds=600) == "conflict"
        if slot == 1:
            queue.restart()
    assert len(set(leases)) == 6
    assert {queue.verdict("confirm", id="grb", lease=lease) for lease in leases[:-1]} == {"stale"}


@pytest.mark.case("R7.9", "R7.11", "R1.4", capability="leases")
def test_a_lapsed_id_starts_afresh_with_another_owner(bench):
    queue, root = enrolled(bench)
    ana, ben = narrow(root, "for=ana", "budget=4"), narrow(root, "for=ben", "budget=4")
    lease = held(queue, wish("grb", 3, (5, 9)), token=ana)
    queue.book(wish("other", 1, (5, 9)))
    queue.go(1)
    assert queue.offer(wish("grb", 4, (5, 9)), token=ben) == "full"
    assert queue.show("grb", "state count", token=ana) == ("lapsed", 3)
    queue.book(wish("grb", 2, (5, 9)), token=ben)
    assert queue.verdict("confirm", id="grb", lease=lease) == "stale"
    queue.do("revoke", path="deep/for=ana/budget=4/for=x")
    queue.close("fan", 5, 7)
    assert (left(queue, ana), left(queue, ben), queue.shorts()) == (4, 2, {"grb": 1})
    queue.do("revoke", path="deep/for=ana")
    assert queue.show("grb") == "queued"


@pytest.mark.case("R7.10", "R7.8", "F7", capability="leases")
def test_a_hold_is_cancelled_or_revoked_without_its_lease(bench):
    queue, root = enrolled(bench)
    request = wish("a", 1, (0, 9))
    leases = {"a": held(queue, request), "b": held(queue, wish("b", 1, (0, 9)), token=root)}
    assert queue.offer(request) == queue.verdict("amend", request=request) == "conflict"
    queue.do("cancel", id="a")
    queue.do("revoke", path="deep")
    queue.go(2)
    for id, lease in leases.items():
        assert (queue.verdict("confirm", id=id, lease=lease), queue.show(id)) == ("stale", "cancelled")


@pytest.mark.case("R7.11", "R7.2", capability="authority")
def test_a_lease_is_no_substitute_for_a_token(bench):
    queue, root = enrolled(bench, "cam spec")
    ana, ben = narrow(root, "on=cam", "budget=3"), narrow(root, "for=ben")
    lease = held(queue, wish("grb", 2, (0, 9)), token=ana)
    assert queue.verdict("hold", request=wish("b", 2, (0, 9)), seconds=9, token=ana) == "budget"
    assert queue.verdict("hold", request=wish("b", 1, (0, 9), on="spec"), seconds=9, token=ana) == "denied"
    for op in ("renew", "confirm", "takeover"):
        assert queue.verdict(op, id="grb", lease=lease, seconds=9, token=ben) == "unknown"
    queue.do("confirm", id="grb", lease=lease, token=root)
    assert queue.show("grb", token=ana) == "queued"


@pytest.mark.case("R7.2", "R7.3", "R7.4", "R7.6", "R3.8", capability="leases")
def test_seeded_nights_with_holds(bench):
    Twin(bench, random.Random(41), "holds ticks nightly").play(90)
