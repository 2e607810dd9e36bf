# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
import pytest
from support import accepted, grant, landing, open_books, refusal, transfer


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R1.4", "R1.6", "F1", capability="domain")
def test_a_malformed_batch_leaves_no_trace(bench):
    office = open_books(bench)
    good = grant("ann", 0, 50)
    for body in (b"{", [], {}, {"entries": None}, {"entries": {}}, {"entries": [good, 7]}):
        assert refusal(office.send("/entries", body)) == "invalid", body
    flaws = [{"kg": kg} for kg in (0, -1, 5.0, True, "5", None, 10**9 + 1)]
    flaws += [{"hour": -1}, {"hour": 10**6}, {"kind": "gift"}, {"kind": ["grant"]}, {"holder": 3}]
    flaws += [{"id": id} for id in ("", "x" * 33, "a b", "a\n", "å", good["id"])]
    for flaw in flaws:
        assert refusal(office.offer(good, grant("bo", 0, 5) | flaw)) == "invalid", flaw
    assert refusal(office.offer(good, transfer("ann", "ann", 1, 5))) == "invalid"
    assert refusal(office.offer(*(grant("ann", 0, 1) for _ in range(5001)))) == "invalid"
    for hour in (None, "", "-1", "1.0", "1_0", "1000000"):
        assert refusal(office.get("/balance", holder="ann", stock="cod", hour=hour)) == "invalid", hour
    assert office.balances(999_999) == [0, 0, 0, 0]
    assert office.file() == 0
    assert office.file(good | {"note": [1.5]}, grant("bo", 999_999, 10**9, id="x" * 32)) == 2


@pytest.mark.case("R1.2", "R1.3", "R1.4", "R1.5", "R2.1", capability="domain")
def test_names_must_be_registered_and_keep_their_terms(bench):
    office = open_books(bench, length=10, carry=5)
    for stranger in (grant("Ann", 0, 5), grant("ann", 0, 5, "hake"), transfer("ann", "ed", 0, 5)):
        assert refusal(office.offer(grant("ann", 0, 9), stranger)) == "unknown"
    clash = {"holders": ["ed"], "stocks": [{"id": "hake"}, {"id": "cod", "length": 10}]}
    assert refusal(office.send("/register", clash)) == "conflict"
    for flaw in ({"length": 0}, {"length": 10**6 + 1}, {"carry": 101}, {"carry": False}):
        assert refusal(office.send("/register", {"stocks": [{"id": "hake", **flaw}]})) == "invalid"
    assert refusal(office.get("/balance", holder="ed", stock="cod", hour=0)) == "unknown"
    assert refusal(office.get("/balance", holder="ann", stock="hake", hour=0)) == "unknown"
    office.file(grant("ann", 0, 9))
    office.post("/register", stocks=[{"id": "ling", "length": 10**6, "carry": 0}], holders=["ann", "Ann"])
    accepted(office.send("/register", {"stocks": None}))
    assert office.balances(0, ["ann", "Ann"]) == [9, 0]


@pytest.mark.case("R1.7", "R1.8", "R1.9", "R1.10", "R1.14", capability="conservation")
def test_paper_in_any_order_gives_the_same_balances_after_a_restart(bench):
    office = open_books(bench)
    office.file(landing("ann", 30, 70))
    office.file(*(grant("ann", 20, 10**9) for _ in range(9)), grant("ann", 10, 4, "ling"))
    office.file(transfer("ann", "bo", 20, 10**9), landing("bo", 19, 1))
    office.restart()
    assert [office.balance("ann", hour) for hour in (19, 20, 30)] == [0, 8 * 10**9, 8 * 10**9 - 70]
    assert [office.balance("bo", hour) for hour in (18, 19, 999_999)] == [0, -1, 10**9 - 1]
    assert office.balances(10, stock="ling") == [4, 0, 0, 0]


@pytest.mark.case("R1.11", "R1.12", "R1.13", capability="conservation")
def test_a_batch_is_one_change_on_top_of_its_facts(bench):
    office = open_books(bench)
    office.file(landing("ann", 0, 40))
    assert (
        office.file(transfer("ann", "bo", 5, 9), transfer("bo", "cy", 5, 9), transfer("cy", "ann", 5, 9)) == 3
    )
    # The grant is a fact, so it lessens the debt first, and the sale then deepens what is left.
    assert office.short(transfer("ann", "bo", 7, 10), grant("ann", 7, 30)) == ("ann", "cod", 7)
    office.file(grant("bo", 0, 50))
    assert office.short(transfer("bo", "cy", 3, 50), landing("bo", 900_000, 1)) == ("bo", "cod", 900_000)
    late, early = transfer("bo", "di", 60, 51), transfer("di", "cy", 59, 1, "ling")
    assert office.short(late, early) == ("di", "ling", 59)
    assert office.file(transfer("ann", "cy", 8, 10), transfer("bo", "ann", 8, 11)) == 2
    assert office.balances(999_999) == [-39, 39, 10, 0]
