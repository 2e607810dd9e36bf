import pytest
from support import HEADER, Bank, Desk, holds, problem


@pytest.mark.case("R6.1", "R6.2", "R6.4", "R6.5")
def test_an_export_is_read_as_the_spreadsheet_saved_it(bench):
    desk = Desk(bench).register("ada")
    desk.must("PUT /sellers/ada/reserve", {"bp": 5000, "days": 9})
    lines = [
        "\ufeffExport;for treasury",
        "",
        " AMOUNT ;no;Memo;type;seller;account;Status;reference",
        '50;1;"a;b\r\nc";Credit; ada ;OTHER',
        " ;;;",
        "7;2;;payout;bo;FIRST;Failed;x",
        "20;3;;PAYOUT;bo;SECOND;OK;y",
        "23;;;Total",
        "",
    ]
    holds(desk.must("POST /old-ledger", "\r\n".join(lines)), taken=3, repeated=0, doubtful={})
    desk.seller("ada", account="acct-ada", available=5000, reserved=0)
    desk.seller("bo", account="FIRST", available=-2000, paid=2000)
    desk.books(collected=5000, fees=0)


@pytest.mark.case("R6.3", capability="conservation")
def test_amounts_from_both_countries_are_exact(bench):
    desk = Desk(bench)
    amounts = {
        "1.234,5": 123450,
        "1,234.50": 123450,
        "1.234": 123400,
        "1 000 000,07": 100000007,
        "19.99": 1999,
    }
    amounts |= {"(0,29)": -29, "1,005-": -100500, "-8.2": -820}
    total = sum(amounts.values())
    rows = [f"{n};CREDIT;s{n};A;{text}" for n, text in enumerate(amounts, 1)]
    desk.load(*rows, f";TOTAL;;;{total // 100}.{total % 100:02}")
    assert [desk.seller(f"s{n}")["available"] for n in range(1, 9)] == list(amounts.values())
    for text in ("1.23.4", "1,234,56", "12,3456", "1.234,567", "-(5)", "1e3", ""):
        holds(desk.load(f"99;CREDIT;s1;A;{text}", ";TOTAL;;;0", status=422), problem="bad_row", line=2)


@pytest.mark.case("R6.6", "R3.2", "R4.7", capability="unreliable-peers")
def test_old_timeouts_are_looked_up_by_their_old_reference(bench):
    bank, desk = Bank(bench), Desk(bench)
    bank.outcomes |= {"PM 29/1?#%41": "paid", "Zürich": "rejected"}
    rows = ["1;CREDIT;ada;A;100", "2;PAYOUT;ada;A;60;PM 29/1?#%41;Timeout", "3;PAYOUT;bo;B;5;Zürich"]
    ids = desk.load(*rows, ";TOTAL;;;35")["doubtful"]
    desk.seller("ada", available=4000, in_flight=6000)
    desk.payout(ids["Zürich"], state="doubtful", seller="bo", cents=500)
    assert {desk.work(), desk.work()} == {(ids["PM 29/1?#%41"], "paid"), (ids["Zürich"], "rejected")}
    desk.seller("bo", available=0, blocked=True)
    assert bank.orders == []


@pytest.mark.case("R6.7", "R4.7", capability="unreliable-peers")
def test_an_old_transfer_is_given_a_day_and_never_sent_by_us(bench):
    bank, desk = Bank(bench), Desk(bench)
    old = desk.load("1;CREDIT;ada;A;100", "2;PAYOUT;ada;A;60;PM1", ";TOTAL;;;40")["doubtful"]["PM1"]
    [new] = desk.cut()
    bench.clock.advance(hours=24, seconds=-20)
    assert [desk.work(), desk.work()] == [(old, "doubtful"), None]
    bench.clock.advance(seconds=20)
    assert [desk.work() for _ in range(3)] == [(old, "cancelled"), (new["id"], "paid"), None]
    assert ([payout["cents"] for payout in desk.cut()], bank.payments) == ([6000], [("A", 4000)])


@pytest.mark.case("R6.8", "R6.9", capability="conservation")
def test_overlapping_exports_count_each_entry_once(bench):
    desk = Desk(bench)
    first = ["007;CREDIT;ada;A;10", "7;CREDIT;ada;A;10", "8;PAYOUT;ada;A;4;PM1"]
    holds(desk.load(*first, ";TOTAL;;;6", status=422), problem="bad_total")
    holds(desk.load(*first, ";TOTAL;;;16"), taken=2, repeated=1)
    second = ["08;PAYOUT;ada;A;4;PM1;ok", "70;CREDIT;ada;A;1", ";TOTAL;;;3-"]
    holds(desk.load(*second), taken=1, repeated=1, doubtful={})
    desk.books(collected=1100, available=700, in_flight=400, paid=0)


@pytest.mark.case("R6.10", "R6.1")
def test_the_first_bad_row_is_located_and_nothing_is_taken(bench):
    desk = Desk(bench)
    sound = ['1;CREDIT;ada;A;10;"two\nlines"', ""]
    for row in ("x;CREDIT;a;A;1", "2;FEE;a;A;1", "2;CREDIT;a b;A;1", "2;CREDIT;a;;1", "2;PAYOUT;a;A;-1;r;ok"):
        holds(desk.load(*sound, row, "also bad", status=422), problem="bad_row", line=5)
    for row in ("2;PAYOUT;a;A;1;r;maybe", "2;PAYOUT;a;A;1;;timeout"):
        holds(desk.load(*sound, row, ";TOTAL;;;9", status=422), problem="bad_row", line=5)
    holds(desk.load(*sound, ";TOTAL;;;10", "2;CREDIT;a;A;0", status=422), problem="bad_row", line=6)
    for text in ("", HEADER.replace(";Status", "")):
        assert problem(desk.ask("POST /old-ledger", text)) == (422, "malformed")
    assert problem(desk.ask("GET /sellers/ada")) == (404, "unknown")
