from functools import partial

import pytest
from support import ANNA, BORIS, OFFICE, Till, open_street, refused, shows, start_copy

from testkit import race


def rotated(by, till, secret, **more):
    shows(by.post(f"/keys/{till.key_id}/rotate", secret=secret, **more), 200)
    return Till(till.server, secret, till.shop, till.key_id)


@pytest.mark.case("R4.1", "R4.2", "R5.1", "R6.1", capability="authority")
def test_each_right_opens_only_its_own_doors(bench):
    office = open_street(bench)
    looker, boss = office.key("looker", ""), office.key("boss", "sell refund manage")
    hold = boss.hold(100)
    capture = boss.capture(hold, 10)
    for path in (f"/cards/{ANNA}", hold, capture):
        shows(looker.get(path), 200)
    for answer in (
        looker.try_hold(1),
        looker.post(f"{hold}/captures", amount=1),
        looker.post(f"{hold}/release"),
        looker.post(f"{capture}/refunds", amount=1),
        looker.post(f"/keys/{looker.key_id}/revoke"),
        boss.get("/books"),
        boss.post("/cards", code=BORIS, amount=1),
        boss.post(f"/cards/{ANNA}/loads", amount=1),
        boss.post(f"/cards/{ANNA}/promotions", amount=1, days=1),
        boss.post(f"/cards/{ANNA}/replace", into=BORIS),
        boss.post("/imports", "Txn,Card,Type,Amount\n"),
    ):
        refused(answer, 403, "forbidden")
    for secret, rights in (("short", []), ("x" * 16, ["office"]), ("x" * 16, "sell")):
        refused(office.post("/keys", secret=secret, shop="bakery", rights=rights), 400, "invalid")


@pytest.mark.case("R4.3", "R4.4", capability="authority")
def test_a_key_stays_within_its_shop_and_its_makers_rights(bench):
    office = open_street(bench)
    baker, florist = office.key("baker", "sell manage"), office.key("florist", "sell refund", "florist")
    hold = office.hold(100)
    capture = baker.capture(hold, 10)
    for path in (hold, capture):
        refused(florist.get(path), 404, "not_found")
    for path in (f"{hold}/captures", f"{hold}/release", f"{capture}/refunds"):
        refused(florist.post(path, amount=1), 404, "not_found")
    refused(florist.post("/holds", shop="bakery", card=ANNA, amount=1), 403, "forbidden")
    for shop, rights in (("florist", ["sell"]), ("bakery", ["sell", "refund"])):
        refused(baker.post("/keys", secret="x" * 16, shop=shop, rights=rights), 403, "forbidden")


@pytest.mark.case("R4.5", "R4.8", capability="authority")
def test_a_limit_covers_everyone_below_for_the_utc_day(bench):
    bench.clock.set("2030-03-01T23:00:00Z")
    office = open_street(bench)
    capture = office.buy(1000)
    owner = office.key("owner", "refund manage", daily_refunds=100)
    manager = owner.key("manager", "refund manage")
    boy = manager.key("boy", "refund", daily_refunds=500)
    boy.refund(capture, 70)
    refused(boy.post(f"{capture}/refunds", amount=31), 403, "over_limit")
    shows(owner.post(f"/keys/{boy.key_id}/revoke"), 200)
    owner = rotated(office, owner, "owners-second-secret")
    manager.refund(capture, 30)
    refused(owner.post(f"{capture}/refunds", amount=1), 403, "over_limit")
    bench.clock.advance(hours=1)
    refused(
        owner.key("none", "refund", daily_refunds=0).post(f"{capture}/refunds", amount=1), 403, "over_limit"
    )
    assert owner.refund(capture, 100)["refunded"] == 200


@pytest.mark.case("R4.5", "R2.1", capability="contention")
def test_staff_racing_at_two_copies_share_one_limit(bench):
    office, other = open_street(bench), start_copy(bench)
    owner = office.key("owner", "refund manage", daily_refunds=100)
    staff = [owner.key("one", "refund"), owner.key("two", "refund").via(other)] * 5
    other.card()
    answers = race(*(partial(till.post, f"{office.buy(50)}/refunds", amount=30) for till in staff))
    assert sorted(answer.status for answer in answers) == [201] * 3 + [403] * 7
    office.books(spent=410)


@pytest.mark.case("R4.1", "R4.6", capability="authority")
def test_secrets_are_never_stored_or_used_twice(bench):
    office = open_street(bench)
    first = office.key("first", "sell", once="make")
    second = rotated(office, first, "the-second-secret-77", once="turn")
    second.hold(5, once="hold")
    shows(office.post(f"/keys/{first.key_id}/revoke"), 200)
    secrets = (first.secret, second.secret, OFFICE)
    for secret in secrets:
        refused(office.post("/keys", secret=secret, shop="florist", rights=[]), 409, "secret_taken")
    office.server.kill()
    stored = b"".join(path.read_bytes() for path in bench.data.rglob("*") if path.is_file())
    assert not [secret for secret in secrets if secret.encode() in stored]


@pytest.mark.case("R4.7", "R4.8", capability="authority")
def test_revocation_reaches_down_and_every_copy_at_once(bench):
    office, other = open_street(bench), start_copy(bench)
    owner = office.key("owner", "sell manage")
    manager, peer = owner.key("manager", "sell manage"), owner.key("peer", "sell")
    boy = manager.key("deputy", "sell manage").key("boy", "sell").via(other)
    hold = boy.hold(100)
    for key in (owner, peer):
        refused(manager.post(f"/keys/{key.key_id}/revoke"), 404, "not_found")
        refused(manager.post(f"/keys/{key.key_id}/rotate", secret="y" * 16), 404, "not_found")
    newer = rotated(owner, boy, "boys-second-secret")
    for _ in range(2):
        shows(owner.post(f"/keys/{manager.key_id}/revoke"), 200)
    office.post(f"/keys/{boy.key_id}/rotate", secret="z" * 16)
    for till in (manager, boy, newer, Till(other.server, "z" * 16)):
        refused(till.get(hold), 401, "unauthorized")
    peer.capture(hold, 100)


@pytest.mark.case("R4.8", "F4", capability="authority")
def test_each_replaced_secret_has_ten_minutes_of_trading_only(bench):
    office = open_street(bench)
    first = office.key("first", "sell refund manage")
    second = rotated(first, first, "the-second-secret")
    bench.clock.advance(minutes=6)
    third = rotated(second, second, "the-third-secret-x")
    bench.clock.advance(minutes=4, seconds=-1)
    first.refund(first.buy(10), 5)
    refused(first.post(f"/keys/{first.key_id}/rotate", secret="y" * 16), 403, "forbidden")
    refused(second.post("/keys", secret="y" * 16, shop="bakery", rights=[]), 403, "forbidden")
    bench.clock.advance(seconds=1)
    refused(first.try_hold(1), 401, "unauthorized")
    second.hold(1)
    bench.clock.advance(minutes=6)
    refused(second.try_hold(1), 401, "unauthorized")
    third.key("new", "sell")


@pytest.mark.case("R4.9", capability="idempotency")
def test_idempotency_keys_are_per_shop(bench):
    office = open_street(bench)
    baker, florist = office.key("baker", "sell"), office.key("florist", "sell", "florist")
    holds = [till.hold(100, once="1") for till in (office, baker, florist)]
    assert len(set(holds)) == 3
    assert office.key("colleague", "sell").hold(100, once="1") == holds[1]
    shows(florist.post("/reversals", key="1"), 200)
    assert baker.hold(100, once="1") == holds[1]
    assert [office.get(hold).json()["state"] for hold in holds] == ["open", "open", "closed"]


@pytest.mark.case("R4.9", capability="authority")
def test_a_repeat_needs_the_right_but_not_the_allowance(bench):
    office = open_street(bench)
    capture = office.buy(500)
    clerk, seller = office.key("clerk", "refund", daily_refunds=100), office.key("seller", "sell")
    first = clerk.refund(capture, 60, once="r")
    assert clerk.refund(capture, 60, once="r") == first
    clerk.refund(capture, 40)
    refused(seller.post(f"{capture}/refunds", once="r", amount=60), 403, "forbidden")
    office.post(f"/keys/{clerk.key_id}/revoke")
    refused(clerk.post(f"{capture}/refunds", once="r", amount=60), 401, "unauthorized")


@pytest.mark.case("R4.10", capability="authority")
def test_a_reversal_is_no_way_round_the_refund_rules(bench):
    office = open_street(bench)
    seller, clerk = office.key("seller", "sell"), office.key("clerk", "sell refund", daily_refunds=100)
    hold = seller.hold(500)
    big = seller.capture(hold, 150, once="big")
    refused(office.key("looker", "").post("/reversals", key="unused"), 403, "forbidden")
    refused(seller.post("/reversals", key="big"), 403, "forbidden")
    refused(clerk.post("/reversals", key="big"), 403, "over_limit")
    assert seller.capture(hold, 150, once="big") == big
    office.refund(big, 60)
    for _ in range(2):
        shows(clerk.post("/reversals", key="big"), 200)
    small = seller.capture(hold, 50)
    refused(clerk.post(f"{small}/refunds", amount=11), 403, "over_limit")
    clerk.refund(small, 10)
