import pytest
from support import ANNA, BORIS, Till, open_street, refused, shows, start_copy


@pytest.mark.case("R1.1", capability="authority")
def test_nothing_is_done_or_shown_without_the_secret(bench):
    office = open_street(bench)
    for secret in ("", office.secret[:-1], office.secret.upper()):
        stranger = Till(office.server, secret)
        refused(stranger.get(f"/cards/{ANNA}"), 401, "unauthorized")
        refused(stranger.try_hold(5), 401, "unauthorized")
    office.card(available=1000)


@pytest.mark.case("R1.2", "R1.3", "R1.9")
def test_malformed_requests_change_nothing(bench):
    office = open_street(bench)
    for amount in (0, -5, 5.0, "5", True, None, 100_000_001):
        refused(office.post(f"/cards/{ANNA}/loads", amount=amount), 400, "invalid")
    for body in ("{", "[]", b"\xff", {}):
        refused(office.post("/cards", body), 400, "invalid")
    for shop in ("Bakery", "", "bakery\n", 7):
        refused(office.post("/holds", shop=shop, card=ANNA, amount=5), 400, "invalid")
    refused(office.post(f"{office.hold(10)}/captures", amount=5, final="no"), 400, "invalid")
    for path in (f"/cards/{BORIS}", "/holds/nothing", "/captures/nothing"):
        refused(office.get(path), 404, "not_found")
    shows(office.post(f"/cards/{ANNA}/loads", amount=100_000_000, note="unknown field"), 201)
    office.books(issued=100_001_000, held=10, spent=0)


@pytest.mark.case("R1.4", "R1.5", "R1.6")
def test_a_code_is_the_same_however_it_is_typed(bench):
    office = open_street(bench)
    shows(office.post("/cards", code=" boris-0 02", amount=70), 201, code=BORIS, available=70, held=0)
    refused(office.post("/cards", code="Boris002", amount=5), 409, "code_taken")
    for code in ("a-b-c-d-e-f-g", "A" * 21, "straße123", 12345678):
        refused(office.post("/cards", code=code, amount=5), 400, "invalid")
    shows(office.post("/cards/boris%20002/loads", amount=30), 201, code=BORIS, available=100)
    office.hold(40, "b-oris002")
    office.card("boris-002", available=60, held=40)


@pytest.mark.case("R1.7", "R1.8", "R1.9")
def test_holds_close_when_used_up_finished_or_released(bench):
    office = open_street(bench)
    used, finished, released = (office.hold(300) for _ in range(3))
    refused(office.try_hold(101), 409, "insufficient")
    office.capture(used, 100)
    refused(office.post(f"{used}/captures", amount=201, final=True), 409, "too_much")
    shows(office.get(used), 200, shop="bakery", amount=300, captured=100, remaining=200, state="open")
    office.capture(used, 200)
    office.capture(finished, 50, final=True)
    for hold, captured in ((used, 300), (finished, 50), (released, 0), (released, 0)):
        shows(office.post(f"{hold}/release"), 200, captured=captured, remaining=0, state="closed")
        refused(office.post(f"{hold}/captures", amount=1), 409, "closed")
    office.card(available=650, held=0)


@pytest.mark.case("R1.10", "R1.13")
def test_a_forgotten_hold_ends_while_the_service_is_down(bench):
    office = open_street(bench)
    hold = office.hold(1000)
    bench.clock.advance(days=7, seconds=-1)
    office.card(held=1000)
    office.server.kill()
    bench.clock.advance(seconds=1)
    office = start_copy(bench)
    refused(office.post(f"{hold}/captures", amount=1), 409, "closed")
    office.books(available=1000, held=0)
    office.hold(1000)


@pytest.mark.case("R1.10", "F1")
def test_a_capture_leaves_the_shop_at_least_two_days(bench):
    office = open_street(bench)
    early, late = office.hold(100), office.hold(200)
    office.capture(early, 10)
    bench.clock.advance(days=6)
    office.capture(late, 10)
    office.card(held=280)
    bench.clock.advance(days=1)
    office.card(held=190)
    bench.clock.advance(days=1)
    office.card(held=0, available=980)


@pytest.mark.case("R1.11", "R1.12", capability="conservation")
def test_refunds_are_bounded_by_their_own_capture(bench):
    office = open_street(bench)
    hold = office.hold(600)
    first = office.capture(hold, 100)
    office.capture(hold, 200)
    Till(office.server, shop="florist").buy(70)
    office.refund(first, 60)
    refused(office.post(f"{first}/refunds", amount=41), 409, "too_much")
    office.refund(first, 40)
    shows(office.get(first), 200, hold=hold.split("/")[-1], amount=100, refunded=100)
    shows(office.get(hold), 200, remaining=300)
    office.books(issued=1000, available=430, held=300, shops={"bakery": 200, "florist": 70})
