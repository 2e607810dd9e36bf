import pytest
from support import Counter, line, some


def entry(docket, path, body):
    return {"docket": docket, "path": path, "body": body}


def upload(shop, *entries):
    return [(got["status"], got["body"]) for got in shop.post("/uploads", {"entries": entries})["results"]]


@pytest.mark.case("R3.1", "R3.2", capability="idempotency")
def test_a_repeat_gets_the_answer_of_the_time(bench, shop):
    pallet, wish = {"lines": [line("A", 5, 50)]}, {"lines": {"BRIE": 2}}
    for docket in ("a", "A", None, None, "a"):
        shop.post("/deliveries", pallet, docket)
    assert shop.refused("/deliveries", pallet, "two words") == "invalid"
    placed = shop.post("/orders", wish, "b")
    shipped = shop.post(f"/orders/{placed['id']}/ship", None, "c")
    shop.copy.kill()
    bench.clock.advance(days=400)
    shop = Counter(bench)
    assert shop.post("/orders", wish, "b") == placed
    assert shop.post(f"/orders/{placed['id']}/ship", None, "c") == shipped
    assert shop.books("units") == [20, 18, 2, 0]


@pytest.mark.case("R3.3", "R1.1", capability="idempotency")
def test_a_docket_stands_for_one_request(shop):
    shop.deliver(line("A", 9), line("C", 9, sku="COPPA"))
    placed = shop.post("/orders", {"lines": {"BRIE": 1, "COPPA": 2}}, "a")
    assert shop.post("/orders", '{ "lines":{"COPPA":2,\n"BRIE":1} }', "a") == placed
    assert shop.refused("/orders", {"lines": {"BRIE": 2, "COPPA": 1}}, "a") == "docket_reused"
    one, other = shop.order(1), shop.order(1)
    shipped = shop.post(f"{one}/ship", None, "b")
    assert shop.refused(f"{other}/ship", None, "b") == "docket_reused"
    assert shop.post(f"{one}/ship", {}, "b") == shipped


@pytest.mark.case("R3.4", "F2", capability="idempotency")
def test_a_refusal_leaves_its_docket_unused(shop):
    wish = {"lines": {"BRIE": 2}}
    assert shop.refused("/orders", wish, "a") == shop.refused("/orders", wish, "b") == "short"
    shop.post("/deliveries", {"lines": [line("A", 4)]}, "b")
    assert shop.post("/orders", wish, "a") == shop.post("/orders", wish, "a")
    assert shop.stock("reserved") == [2]


@pytest.mark.case("R3.6", capability="idempotency")
def test_a_delivery_killed_anywhere_is_booked_once(kills):
    def deliver(shop, n):
        shop.post("/deliveries", {"lines": [line("A", 1), line("C", 1, sku="COPPA")]}, f"d{n}")

    def check(shop, n):
        assert shop.stock("on_hand") == shop.stock("on_hand", sku="COPPA")
        deliver(shop, n)
        assert shop.stock("on_hand") == [n]

    kills(deliver, check)


@pytest.mark.case("R3.7", "R3.2", "R3.3", capability="idempotency")
def test_a_queue_sent_again_and_longer(shop):
    pallet = entry("1", "/deliveries", {"lines": [line("A", 5, 50)]})
    alone = shop.post(pallet["path"], pallet["body"], "1")
    waste = entry("2", "/write-offs", some("A", 1))
    first = upload(shop, pallet, waste, waste)
    assert first[0] == (200, alone) and first[1] == first[2]
    again = upload(shop, pallet, waste, waste, waste | {"docket": "1"}, waste | {"docket": "3"})
    assert again[:3] == first and [status for status, _ in again[3:]] == [409, 200]
    assert shop.post("/write-offs", some("A", 1), "3") == again[4][1]
    assert shop.stock("on_hand") == [3]


@pytest.mark.case("R3.7", "R3.8", "R1.4")
def test_a_refused_entry_leaves_nothing_behind(shop):
    good = entry("1", "/deliveries", {"lines": [line("A", 5)]})
    for bad in (good | {"docket": ""}, good | {"path": "/uploads"}, good | {"body": []}, 7):
        assert shop.refused("/uploads", {"entries": [good, bad]}) == "invalid"
    assert shop.refused("/uploads", {"entries": [good] * 501}) == "invalid"
    assert shop.stock("on_hand") == [0]
    half = entry("2", "/deliveries", {"lines": [line("B", 3), line("A", 1, expires="2030-09-09")]})
    greedy, modest = (entry(f"o{n}", "/orders", {"lines": {"BRIE": n}}) for n in (6, 4))
    results = upload(shop, good, half, greedy, modest)
    assert [body.get("error") for _, body in results] == [None, "lot_mismatch", "short", None]
    assert shop.stock("on_hand", "reserved") == [5, 4]


@pytest.mark.case("R3.9", capability="idempotency")
def test_an_upload_killed_anywhere_can_be_sent_again(kills):
    def send(shop, n):
        return upload(
            shop,
            entry(f"in{n}", "/deliveries", {"lines": [line("A", 3)]}),
            entry(f"out{n}", "/write-offs", some("A", 1)),
        )

    def check(shop, n):
        assert [status for status, _ in send(shop, n)] == [200, 200]
        assert shop.books("units") == [3 * n, 2 * n, 0, n]

    kills(send, check)


@pytest.mark.case("R3.1", "R3.2", "R4.5", "R5.1", "R5.5", capability="idempotency")
def test_later_kinds_of_request_honour_dockets(shop):
    delivery, order = shop.deliver(line("A", 10, 100)), shop.order(4)
    shop.post(f"{order}/ship")
    opening = ("/counts", {"sku": "BRIE", "lot": "A"}, "open")
    count = shop.post(*opening)
    requests = [
        (f"{delivery}/charges", {"amount": 100}, "bill"),
        (f"{order}/returns", some("A", 1), "back"),
        (f"/counts/{count['id']}/result", {"counted": 5}, "result"),
    ]
    answers = [shop.post(*request) for request in requests]
    assert [shop.post(*request) for request in [opening, *requests]] == [count, *answers]
    assert shop.books("value") == [200, 120, 60, 20]
