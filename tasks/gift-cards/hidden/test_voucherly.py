from functools import partial

import pytest
from support import ANNA, BORIS, CLEO, open_street, refused, shows, start_copy

from testkit import race


def upload(office, *rows, **report):
    return shows(office.post("/imports", "\n".join(["Txn;Card;Type;Amount", *rows])), 200, **report)


@pytest.mark.case("R6.1", "R6.2", "R6.8")
def test_exports_are_read_as_excel_leaves_them(bench):
    office = open_street(bench)
    titled = "Export, March; all shops\r\n\r\n AMOUNT ;Note;type;Card;txn\r\n"
    titled += f'7,5;"one; two\r\nthree";spend;{BORIS};2\r\n;; ;;\r\n\r\n 20 ;; Sale ;boris-002; 1 \r\n'
    shows(office.post("/imports", titled), 200, taken=2, duplicates=0, bad=0, shortfall=0)
    marked = f'\ufeff"Txn","Card","Type","Amount"\n3,{BORIS},RETURN,"1,000.25"'
    shows(office.post("/imports", marked), 200, taken=1, bad=0)
    latin = f"Txn,Card,Type,Amount,Note\n4,{BORIS},SALE,1,café\n".encode("latin-1")
    for body in (latin, f"Txn,Card,Amount\n5,{BORIS},1\n"):
        refused(office.post("/imports", body), 400, "invalid")
    office.card(BORIS, cash=101275)


@pytest.mark.case("R6.3", capability="conservation")
def test_amounts_are_read_to_the_cent(bench):
    office = open_street(bench)
    good = {"1.234,5": 123450, "€1,234.50": 123450, "19.99 EUR": 1999, "1.234": 123400, "EUR 0,29": 29}
    good |= {"1,000,000": 100_000_000, "8.2 €": 820}
    bad = ["-5", "1e3", "1.234.50", "12,34,56", "0,00", "1000000.01", "NaN", "$5", "1.2345"]
    rows = [f"{n + 1};CARD{n:04};SALE;{amount}" for n, amount in enumerate([*good, *bad])]
    upload(office, *rows, taken=len(good), bad=len(bad))
    for n, cents in enumerate(good.values()):
        office.card(f"CARD{n:04}", cash=cents)


@pytest.mark.case("R6.4", "R6.5", capability="idempotency")
def test_overlapping_exports_take_each_transaction_once(bench):
    office = open_street(bench)
    bad = [f"11;{ANNA};FEE;1", f";{ANNA};SALE;1", "12;4,47E+11;SALE;1", f"13;{ANNA}"]
    upload(office, f"0010;{ANNA};TOPUP;1", f"10;{ANNA};TOPUP;1", *bad, taken=1, duplicates=1, bad=4)
    later = [f"010;{CLEO};SALE;9", f"12;{ANNA};TOPUP;2", f"100;{ANNA};TOPUP;4", f"10;{ANNA};FEE;1"]
    upload(office, *later, taken=2, duplicates=1, bad=1)
    refused(office.get(f"/cards/{CLEO}"), 404, "not_found")
    office.books(issued=1700)


@pytest.mark.case("R6.6", capability="conservation")
def test_rows_are_netted_on_the_card_that_now_has_the_money(bench):
    office = open_street(bench)
    office.post(f"/cards/{ANNA}/replace", into=BORIS)
    office.post(f"/cards/{BORIS}/replace", into=CLEO)
    upload(office, f"1;{ANNA};SPEND;25", f"2;{CLEO};TOPUP;8", f"3;{BORIS};RETURN;9", taken=3, shortfall=0)
    office.card(CLEO, cash=200)
    office.books(issued=200)


@pytest.mark.case("R6.7", "F5", capability="conservation")
def test_a_shortfall_spares_holds_and_promotions_and_is_forgiven(bench):
    office = open_street(bench)
    hold = office.hold(600)
    office.promote(ANNA, 300, days=5)
    upload(office, f"1;{ANNA};SPEND;9", f"2;{BORIS};SPEND;0,25", shortfall=525)
    office.card(cash=0, promo=300, held=600)
    office.card(BORIS, available=0)
    office.post(f"{hold}/release")
    upload(office, f"3;{ANNA};TOPUP;1", shortfall=0)
    office.card(cash=700)
    office.books(issued=1000)


@pytest.mark.case("R6.9", "R6.5", capability="contention")
def test_one_export_sent_to_two_copies_counts_once(bench):
    offices = [open_street(bench), start_copy(bench)]
    offices[1].card()
    rows = [f"{n};CARD{n % 20:04};TOPUP;1" for n in range(1, 301)]
    reports = race(*(partial(upload, office, *rows) for office in offices * 2))
    assert sorted(report["taken"] for report in reports) == [0, 0, 0, 300]
    offices[0].books(issued=31000)
